//! Puts the body of a short component in place of each call to it, since Tera takes longer over the call than the body.
//!
//! This is for the built-in templates alone, and only if a project overrides none. The pages stay the same.

use std::collections::BTreeMap;

use super::tags::{blank_strings, is_name, pieces};

/// Each copy of a body has to be compiled, so one of more bytes than this is still called.
const LONGEST_BODY: usize = 400;

/// Rewrites the text of each named template. No component may call itself.
pub fn expand_calls(templates: &mut [(String, String)]) {
    let texts: Vec<String> = templates.iter().map(|(_, text)| with_space_trimmed(text)).collect();
    let components = texts.iter().flat_map(|text| text.split("{% component ").skip(1)).filter_map(Component::parse);
    let components = components.map(|component| (component.name, component)).collect();
    for ((_, expanded), text) in templates.iter_mut().zip(&texts) {
        expanded.clear();
        expand(text, &components, expanded);
    }
}

/// Does what the `-` in a tag asks, which must not reach the text around a call once the body stands there.
fn with_space_trimmed(text: &str) -> String {
    let (mut out, mut trims_next) = (String::with_capacity(text.len()), false);
    for (before, tag) in pieces(text) {
        let (open, code, close) = parts(tag);
        let before = if trims_next { before.trim_start() } else { before };
        out += if code.starts_with('-') { before.trim_end() } else { before };
        trims_next = code.ends_with('-');
        out.extend([open, code.trim_matches('-'), close]);
    }
    out
}

/// What opens a tag, what it holds and what closes it.
fn parts(tag: &str) -> (&str, &str, &str) {
    if tag.is_empty() { ("", "", "") } else { (&tag[..2], &tag[2..tag.len() - 2], &tag[tag.len() - 2..]) }
}

fn expand(text: &str, components: &BTreeMap<&str, Component>, out: &mut String) {
    for (before, tag) in pieces(text) {
        *out += before;
        match Call::parse(tag).and_then(|call| components.get(call.name)?.body_for(&call)) {
            Some(body) => expand(&body, components, out),
            None => *out += tag,
        }
    }
}

/// `{{ <name key={value} /> }}`, where each value is a path such as `entry.equations[0]`, or `true` or `false`.
struct Call<'a> {
    name: &'a str,
    arguments: Vec<(&'a str, &'a str)>,
}

impl<'a> Call<'a> {
    fn parse(tag: &'a str) -> Option<Self> {
        let mut words = tag.strip_prefix("{{ <")?.strip_suffix(" /> }}")?.split(' ');
        let argument = |word: &'a str| {
            let (key, value) = word.strip_suffix('}')?.split_once("={")?;
            value.chars().all(|c| is_name(c) || matches!(c, '.' | '[' | ']')).then_some((key, value))
        };
        Some(Self { name: words.next()?, arguments: words.map(argument).collect::<Option<_>>()? })
    }
}

struct Component<'a> {
    name: &'a str,
    /// Each with its default.
    parameters: Vec<(&'a str, Option<&'a str>)>,
    body: &'a str,
}

impl<'a> Component<'a> {
    /// Reads from a component's name on. `None` if its body is too long, or sets a variable that the caller would see.
    fn parse(text: &'a str) -> Option<Self> {
        let (head, body) = text.split_once("{% endcomponent %}")?.0.split_once(") %}")?;
        let (name, parameters) = head.split_once('(')?;
        let parameter = |text: &'a str| text.split_once('=').map_or((text, None), |(key, value)| (key, Some(value)));
        let parameters = parameters.split_terminator(", ").map(parameter).collect();
        (body.len() <= LONGEST_BODY && !body.contains("{% set")).then_some(Self { name, parameters, body })
    }

    /// The body with arguments for parameters. `None` if a variable of one of its loops would hide either.
    fn body_for(&self, call: &Call) -> Option<String> {
        let given = |key| call.arguments.iter().find(|(own, _)| *own == key).map(|(_, value)| *value);
        let values = self.parameters.iter().map(|(key, default)| Some((*key, given(*key).or(*default)?)));
        let values: BTreeMap<&str, &str> = values.collect::<Option<_>>()?;
        let is_needed =
            |name: &str| values.iter().any(|(key, value)| *key == name || names(value).any(|(_, n)| n == name));
        let mut body = String::with_capacity(2 * self.body.len());
        for (before, tag) in pieces(self.body) {
            body += before;
            if let Some((variables, _)) = tag.strip_prefix("{% for ").and_then(|rest| rest.split_once(" in "))
                && variables.split(", ").chain(["loop"]).any(is_needed)
            {
                return None;
            }
            let mut copied = 0;
            for (at, name) in names(&blank_strings(tag)) {
                if let Some(value) = values.get(name) {
                    body.extend([&tag[copied..at], value]);
                    copied = at + name.len();
                }
            }
            body += &tag[copied..];
        }
        Some(body)
    }
}

/// The place and text of each word that may be a variable: it is no key, argument's name or component's name.
fn names(code: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    code.split_inclusive(|c| !is_name(c)).filter_map(move |piece| {
        let (at, name) = (next, piece.trim_end_matches(|c| !is_name(c)));
        next += piece.len();
        let is_argument = piece.ends_with('=') && !code[next..].starts_with('=');
        (!name.is_empty() && !is_argument && !code[..at].ends_with(['.', '<'])).then_some((at, name))
    })
}

#[cfg(test)]
mod tests {
    use tera::{Context, Tera};

    use super::*;

    const COMPONENTS: &str = r#"
        {% component word(it, loud=false) -%} {{ it.it }}{% if loud and it.it != "it" %}!{% endif -%} {% endcomponent %}
        {% component words(it) %} {%- for one in it %}{{ <word it={one} loud={loop.last} /> }} {% endfor -%} {% endcomponent %}
        {% component joined(it, sep) %}{{ it | join(sep=sep) }}{% endcomponent %}
        {% component setting() %}{% set one = 1 %}{{ one }}{% endcomponent %}"#;

    /// The page as it is expanded, once it is seen to give what it gave before.
    fn expanded(page: &str) -> String {
        let render = |templates: &[(String, String)]| {
            let (mut tera, mut context) = (Tera::new(), Context::new());
            tera.add_raw_templates(templates.to_vec()).unwrap();
            context.insert("one", &serde_json::json!({ "all": [{ "it": "<a>" }, { "it": "b" }], "numbers": [1, 2] }));
            context.insert("it", &[serde_json::json!({ "it": "it" })]);
            context.insert("dash", "-");
            tera.render("page.html", &context).unwrap()
        };
        let mut templates = [("page.html", page), ("parts.html", COMPONENTS)].map(|(a, b)| (a.into(), b.into()));
        let before = render(&templates);
        expand_calls(&mut templates);
        assert_eq!(render(&templates), before, "{}", templates[0].1);
        templates[0].1.clone()
    }

    #[test]
    fn a_call_gives_way_to_the_body_with_its_arguments() {
        let body = r#"{{ one.all[0].it }}{% if false and one.all[0].it != "it" %}!{% endif %}"#;
        assert_eq!(expanded("a {{ <word it={one.all[0]} /> }} b"), format!("a {body} b"));
        assert_eq!(expanded("{{ <joined it={one.numbers} sep={dash} /> }}"), "{{ one.numbers | join(sep=dash) }}");
    }

    #[test]
    fn space_is_trimmed_only_where_it_was() {
        for page in ["a {{ <words it={it} /> }} b", "a {{- <words it={it} /> -}} b {#- c -#} d {# e #} f"] {
            assert!(!expanded(page).contains("<word"), "{page}");
        }
    }

    #[test]
    fn a_call_stays_if_the_body_would_hide_or_set_a_variable() {
        for page in ["{{ <words it={one.all} /> }}", "{{ <setting /> }}{{ one.numbers[1] }}"] {
            assert_eq!(expanded(page), page);
        }
    }
}
