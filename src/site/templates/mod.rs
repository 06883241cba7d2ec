//! The built-in templates and a project's overrides: compiling them and running them.

mod faults;
mod inlining;
mod meter;
mod optional_keys;
mod tags;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use tera::{Context, ErrorKind, Kwargs, Map, State, Tera, TeraResult, Value};

pub use self::faults::Fault;
use self::faults::source_of;
use super::{assets, markup};
use crate::finding::{Finding, Span};

/// The folder `templates`, which `src/build.rs` copies without editors' files.
static EMBEDDED: Dir = include_dir!("$OUT_DIR/templates");

/// The text of each file that a project may override, by its path inside `templates`.
static BUILT_IN: LazyLock<BTreeMap<&str, &str>> = LazyLock::new(|| {
    let (mut files, mut folders) = (BTreeMap::new(), vec![&EMBEDDED]);
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        files.extend(folder.files().filter_map(|file| file.path().to_str().zip(file.contents_utf8())));
    }
    files.retain(|name, _| can_be_overridden(name));
    files
});

/// `confinement.html` keeps the browser that prints a PDF off the network, so no project may replace it.
fn can_be_overridden(name: &str) -> bool {
    (is_tera(name) || name.ends_with(".css") || name.ends_with(".js")) && name != "confinement.html"
}

const LARGEST_PAGE: usize = 64 << 20;

pub struct Templates<'a> {
    overrides: BTreeMap<&'a str, &'a str>,
    /// The variable of that name, which every template gets.
    site: Value,
    /// `None` if the project overrides none of Tera's templates.
    own: Option<Compiled>,
}

/// The built-in templates with a project's overrides.
struct Compiled {
    as_typed: Tera,
    /// With a meter in each override.
    metered: Tera,
}

/// The built-in templates alone. They are compiled when a page first needs them, and serve every later site too.
static BUILT_IN_ALONE: LazyLock<Tera> =
    LazyLock::new(|| compile(Tera::new(), Vec::new()).expect("the built-in templates are sound"));

impl<'a> Templates<'a> {
    pub fn new(files: &'a BTreeMap<String, String>, site: Value) -> Result<Self, Vec<Finding>> {
        let mut templates = Self { overrides: custom_templates(files).collect(), site, own: None };
        let own: Vec<(&str, &str)> =
            templates.overrides.clone().into_iter().filter(|(name, _)| is_tera(name)).collect();
        if own.is_empty() {
            return Ok(templates);
        }

        // Tera stops at the first syntax error, so each file is tried alone to report them all.
        let alone = own.iter().filter_map(|(name, text)| Some((name, Tera::new().add_raw_template(name, text).err()?)));
        let unparsed = alone.filter(|(_, error)| matches!(error.kind(), ErrorKind::SyntaxError(_)));
        let findings: Vec<Finding> = unparsed.flat_map(|(name, error)| templates.findings_of(name, &error)).collect();
        if !findings.is_empty() {
            return Err(findings);
        }
        let plain = own.iter().map(|(name, text)| (*name, optional_keys::guard(text))).collect();
        let compiled = |mut tera: Tera, own| {
            // A project's component may take `site` as an implicit argument, and then has no page's context.
            tera.global_context().insert_value("site", templates.site.clone());
            compile(tera, own).map_err(|error| templates.findings_of("", &error))
        };
        let as_typed = compiled(Tera::new(), plain)?;
        let metered = own.iter().map(|(name, text)| {
            let text = optional_keys::guard(text);
            let refuse = |at| vec![meter::refusal(&Span { file: source_of(name, &text), range: at })];
            Ok((*name, meter::instrument(&text).map_err(refuse)?))
        });
        let metered = compiled(meter::tera(), metered.collect::<Result<_, Vec<Finding>>>()?)?;
        templates.own = Some(Compiled { as_typed, metered });
        Ok(templates)
    }

    /// Whether any template is the project's own, and so must be tried before it is trusted.
    pub fn need_trial(&self) -> bool {
        self.own.is_some()
    }

    pub fn is_overridden(&self, name: &str) -> bool {
        self.overrides.contains_key(name)
    }

    /// The text of a stylesheet or script, which is copied and not filled in.
    pub fn text(&self, name: &str) -> String {
        self.overrides.get(name).copied().or_else(|| built_in(name)).unwrap_or_default().replace("\r\n", "\n")
    }

    pub fn render(&self, name: &str, mut context: Context, trial: bool) -> Result<Vec<u8>, Fault> {
        context.insert_value("site", self.site.clone());
        self.run(name, trial, 16 << 10, |tera, out| tera.render_to(name, &context, out))
    }

    pub fn component(&self, name: &str, context: &Context, trial: bool) -> Result<String, Fault> {
        let bytes = self.run(name, trial, 256, |tera, out| tera.render_component_to(name, context, None, true, out))?;
        Ok(String::from_utf8(bytes).unwrap_or_default())
    }

    fn run(
        &self,
        asked: &str,
        trial: bool,
        capacity: usize,
        render: impl Fn(&Tera, &mut CappedBuffer) -> TeraResult<()>,
    ) -> Result<Vec<u8>, Fault> {
        let fault = |error| Fault { asked: asked.into(), error };
        let attempt = |tera, most| {
            let mut out = CappedBuffer { bytes: Vec::with_capacity(capacity), most };
            render(tera, &mut out).map(|()| out.bytes)
        };
        let Some(Compiled { as_typed, metered }) = self.own.as_ref().filter(|_| trial) else {
            return attempt(self.own.as_ref().map_or_else(|| &*BUILT_IN_ALONE, |own| &own.as_typed), usize::MAX)
                .map_err(fault);
        };
        meter::start();
        attempt(metered, LARGEST_PAGE).map_err(|error| {
            // Short of a limit, the template as typed fails at the same step, and with a better message.
            let plainer = (!meter::ran_out()).then(|| attempt(as_typed, LARGEST_PAGE).err());
            fault(plainer.flatten().unwrap_or(error))
        })
    }
}

/// The name and text of each of a project's templates, styles and scripts that is no copy of a built-in one.
pub fn custom_templates(files: &BTreeMap<String, String>) -> impl Iterator<Item = (&str, &str)> {
    let files = files.iter().map(|(name, text)| (name.as_str(), text.as_str()));
    let embedded = |name: &str| EMBEDDED.get_file(name)?.contents_utf8();
    files.filter(move |(name, text)| embedded(name).is_none_or(|own| !own.lines().eq(text.lines())))
}

/// A sentence on each of a project's templates that replaces none, defines no component and is named by no other.
pub fn unused_templates(files: &BTreeMap<String, String>) -> impl Iterator<Item = String> {
    let is_named = |name: &str| files.values().any(|text| text.contains(name));
    let unused = custom_templates(files).filter(move |(name, text)| {
        built_in(name).is_none() && !assets::is_published(name) && !text.contains("endcomponent") && !is_named(name)
    });
    unused.map(|(name, _)| {
        let near = crate::text::did_you_mean(name, BUILT_IN.keys().copied());
        format!("`templates/{name}` is not used: {}", near.as_deref().unwrap_or("no built-in template has that name"))
    })
}

fn built_in(name: &str) -> Option<&'static str> {
    BUILT_IN.get(name).copied()
}

fn is_tera(name: &str) -> bool {
    [".html", ".xml", ".svg"].iter().any(|ending| name.ends_with(ending))
}

/// Adds `own` and the built-in templates. One that is overridden can still be extended, as `builtin/NAME`.
fn compile(mut tera: Tera, own: Vec<(&str, String)>) -> TeraResult<Tera> {
    tera.autoescape_on([".html", ".xml", ".svg"]);
    tera.set_escape_fn(markup::escape);
    tera.register_filter("group_by", group_by);
    let built_in = BUILT_IN.iter().filter(|(name, _)| is_tera(name)).filter_map(|(name, text)| {
        if !own.iter().any(|(own, _)| own == name) {
            return Some(((*name).to_owned(), compact(text)));
        }
        (!name.starts_with("parts/")).then(|| (format!("builtin/{name}"), compact(text)))
    });
    let mut all: Vec<(String, String)> = built_in.collect();
    if own.is_empty() {
        inlining::expand_calls(&mut all);
    }
    all.extend(own.into_iter().map(|(name, text)| (name.to_owned(), text)));
    tera.add_raw_templates(all)?;
    Ok(tera)
}

/// Tera's filter of this name, with the groups in order of appearance. Tera's own order differs from run to run.
fn group_by(items: &[Value], arguments: Kwargs, _: &State) -> TeraResult<Value> {
    let attribute = arguments.must_get::<&str>("attribute")?;
    let (mut groups, mut places) = (Vec::new(), BTreeMap::new());
    for item in items {
        let missing = || tera::Error::message(format!("an item has no attribute `{attribute}`"));
        let key = item.get_from_path(attribute).ok_or_else(missing)?;
        if !key.is_none() {
            let place = *places.entry(key).or_insert_with(|| {
                groups.push((key, Vec::new()));
                groups.len() - 1
            });
            groups[place].1.push(item.clone());
        }
    }
    Ok(Map::from_iter(groups.into_iter().map(|(key, items)| (key.to_string().into(), items.into()))).into())
}

/// A built-in template without its indentation, or the line ends after lines that hold only Tera's own tags.
fn compact(text: &str) -> String {
    let is_tag = |line: &str| line.starts_with("{%") && line.ends_with("%}") || line.ends_with("#}");
    text.lines().map(str::trim).flat_map(|line| [line, if is_tag(line) { "" } else { "\n" }]).collect()
}

/// A buffer that refuses to grow past a size.
struct CappedBuffer {
    bytes: Vec<u8>,
    most: usize,
}

impl Write for CappedBuffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.bytes.len() + bytes.len() > self.most {
            meter::run_out();
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_template_also_compiles_as_a_metered_override() {
        let edited = BUILT_IN.iter().map(|(name, text)| ((*name).to_owned(), format!("{text}{{# edited #}}")));
        let files = edited.collect();
        let compiled =
            Templates::new(&files, Value::none()).map_err(|found| found[0].message.clone() + &found[0].at.file.name);
        assert!(compiled.unwrap().need_trial());
    }

    #[test]
    fn the_texts_that_are_holes_in_an_entry_s_stencil_are_only_printed_or_tested() {
        let files = BUILT_IN
            .iter()
            .filter(|(name, _)| ["entry.html", "base.html"].contains(name) || name.starts_with("parts/"));
        // No entry has this plot, which compares its title.
        let parts =
            files.flat_map(|(_, text)| text.split("{% component ")).filter(|text| !text.starts_with("bar_plot("));
        let mut printed = 0;
        for (_, tag) in parts.flat_map(tags::pieces).filter(|(_, tag)| !tag.starts_with("{#")) {
            let code = tag.trim_matches(['{', '}', '%', '-']);
            let mut keys = code.split('.').skip(1).filter_map(|rest| rest.split(|c| !tags::is_name(c)).next());
            if keys.any(crate::site::pages::entry::is_only_printed) || code.contains("path") {
                let is_plain = code.chars().all(|c| tags::is_name(c) || matches!(c, '.' | ' '));
                assert!(is_plain && !code.contains(" is ") && !code.contains(" in "), "{tag}");
                printed += 1;
            }
        }
        assert!(printed > 50);
    }

    #[test]
    fn only_pages_styles_and_scripts_can_be_overridden() {
        for name in ["base.html", "feed.xml", "parts/codes.html", "styles/base.css", "scripts/search.js"] {
            assert!(built_in(name).is_some(), "{name}");
        }
        assert_eq!([built_in("confinement.html"), built_in("paper/macros.tex")], [None, None]);
    }

    #[test]
    fn a_copy_of_a_file_that_cannot_be_overridden_is_remarked_on_only_if_it_differs() {
        let project = |text: &str| BTreeMap::from([("confinement.html".to_owned(), text.to_owned())]);
        let copy = project(include_str!("../../../templates/confinement.html"));
        assert_eq!((custom_templates(&copy).count(), unused_templates(&copy).count()), (0, 0));
        assert_eq!(unused_templates(&project("<p>")).count(), 1);
    }

    #[test]
    fn a_copy_of_a_built_in_template_is_no_override() {
        let files = BUILT_IN.iter().map(|(name, text)| ((*name).to_owned(), (*text).to_owned())).collect();
        assert!(!Templates::new(&files, Value::none()).ok().unwrap().need_trial());
    }
}
