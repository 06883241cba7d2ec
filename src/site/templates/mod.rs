//! The built-in templates and a project's overrides: compiling them, and saying where one is at fault.

mod inlining;
mod meter;
mod optional_keys;
mod tags;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::{LazyLock, OnceLock};

use include_dir::{Dir, include_dir};
use tera::{Context, ErrorKind, Kwargs, Map, State, Tera, TeraResult, Value};

use super::{assets, markup};
use crate::finding::{Code, Finding, SourceFile, Span};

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

/// What went wrong while a template ran.
pub struct Fault {
    /// The template, or the component, that was asked for.
    asked: String,
    error: tera::Error,
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the template `{}` failed: {}", self.asked, self.error)
    }
}

pub struct Templates<'a> {
    overrides: BTreeMap<&'a str, &'a str>,
    /// The variable of that name, which every template gets.
    site: Value,
    /// The built-in templates alone cannot fail, so they are compiled when the first page needs them, if one does.
    tera: OnceLock<Tera>,
    /// The same templates with a meter in each override, if there is any.
    metered: Option<Tera>,
}

impl<'a> Templates<'a> {
    pub fn new(files: &'a BTreeMap<String, String>, site: Value) -> Result<Self, Vec<Finding>> {
        let mut templates =
            Self { overrides: custom_templates(files).collect(), site, tera: OnceLock::new(), metered: None };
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
        let compiled =
            |tera, own| compile(tera, own, &templates.site).map_err(|error| templates.findings_of("", &error));
        let tera = compiled(Tera::new(), plain)?;
        let metered = own.iter().map(|(name, text)| {
            let text = optional_keys::guard(text);
            let refuse = |at| vec![meter::refusal(&Span { file: source_of(name, &text), range: at })];
            Ok((*name, meter::instrument(&text).map_err(refuse)?))
        });
        let metered = compiled(meter::tera(), metered.collect::<Result<_, Vec<Finding>>>()?)?;
        (templates.tera, templates.metered) = (tera.into(), Some(metered));
        Ok(templates)
    }

    /// Whether any template is the project's own, and so must be tried before it is trusted.
    pub fn need_trial(&self) -> bool {
        self.metered.is_some()
    }

    pub fn is_overridden(&self, name: &str) -> bool {
        self.overrides.contains_key(name)
    }

    /// The text of a stylesheet or script, which is copied and not filled in.
    pub fn text(&self, name: &str) -> String {
        self.overrides.get(name).copied().or_else(|| built_in(name)).unwrap_or_default().replace("\r\n", "\n")
    }

    pub fn render(&self, name: &str, context: &Context, trial: bool) -> Result<Vec<u8>, Fault> {
        self.run(name, trial, 16 << 10, |tera, out| tera.render_to(name, context, out))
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
        let built_in = || compile(Tera::new(), Vec::new(), &self.site).expect("the built-in templates are sound");
        let as_typed = self.tera.get_or_init(built_in);
        let fault = |error| Fault { asked: asked.into(), error };
        let attempt = |tera, most| {
            let mut out = CappedBuffer { bytes: Vec::with_capacity(capacity), most };
            render(tera, &mut out).map(|()| out.bytes)
        };
        let Some(metered) = self.metered.as_ref().filter(|_| trial) else {
            return attempt(as_typed, usize::MAX).map_err(fault);
        };
        meter::start();
        attempt(metered, LARGEST_PAGE).map_err(|error| {
            // Short of a limit, the template as typed fails at the same step, and with a better message.
            let plainer = (!meter::ran_out()).then(|| attempt(as_typed, LARGEST_PAGE).err());
            fault(plainer.flatten().unwrap_or(error))
        })
    }

    pub fn findings(&self, fault: &Fault) -> Vec<Finding> {
        self.findings_of(&fault.asked, &fault.error)
    }

    fn findings_of(&self, asked: &str, error: &tera::Error) -> Vec<Finding> {
        let text = error.to_string();
        match error.kind() {
            ErrorKind::Io(_) => {
                let message = format!("the template passes the limit of {} MiB for one page", LARGEST_PAGE >> 20);
                vec![self.finding(&message, self.named_in(asked, ""), 1)]
            }
            ErrorKind::Msg(_) if text.contains("recursion depth") => {
                vec![self.finding("components call each other past the limit of 20 deep", self.named_in(asked, ""), 1)]
            }
            _ => {
                let reports = format!("\n{text}");
                let reports = reports.split("\nerror: ").filter(|report| !report.trim().is_empty());
                reports.map(|report| self.finding_in_report(asked, report.trim())).collect()
            }
        }
    }

    /// Tera gives several faults as one text: each a message, then places that end in `NAME:LINE:COLUMN`.
    fn finding_in_report(&self, asked: &str, report: &str) -> Finding {
        let place = report.lines().skip(1).find_map(|line| {
            let (name, line) = line.rsplit_once(':')?.0.rsplit_once(':')?;
            let own = self.overrides.keys().find(|own| name.strip_suffix(**own).is_some_and(|s| s.ends_with(' ')))?;
            Some((*own, line.parse().ok()?))
        });
        let message = report.lines().next().unwrap_or_default();
        let (name, line) = place.unwrap_or_else(|| (self.named_in(asked, message), 1));
        self.finding(message, name, line)
    }

    /// The override that is most likely at fault when Tera names no line of one.
    fn named_in(&self, asked: &str, message: &str) -> &'a str {
        let names = || self.overrides.keys().copied().filter(|name| is_tera(name));
        let named = names().find(|name| *name == asked || message.contains(&format!("'{name}'")));
        named.or_else(|| names().next()).unwrap_or("base.html")
    }

    fn finding(&self, message: &str, name: &str, line: usize) -> Finding {
        let file = source_of(name, self.overrides.get(name).copied().unwrap_or_default());
        let (message, known) = message.split_once(" Available ").unwrap_or((message, ""));
        let hint = match known.split_once(": ") {
            Some((_, names)) => {
                let mut names: Vec<&str> = names.split(", ").collect();
                names.sort_unstable();
                let near = crate::text::did_you_mean(message.split('`').nth(1).unwrap_or_default(), names.clone());
                near.unwrap_or_else(|| format!("the names here are {}", names.join(", ")))
            }
            None => "mend the template, or delete it to use the built-in one".into(),
        };
        Finding::new(Code::Config, &Span::of_line(&file, line), message.trim_end_matches('.'), hint)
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

fn source_of(name: &str, text: &str) -> std::sync::Arc<SourceFile> {
    SourceFile::new(format!("templates/{name}"), text)
}

/// Adds `own` and the built-in templates. One that is overridden can still be extended, as `builtin/NAME`.
fn compile(mut tera: Tera, own: Vec<(&str, String)>, site: &Value) -> TeraResult<Tera> {
    tera.global_context().insert_value("site", site.clone());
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
