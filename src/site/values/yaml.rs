//! Quarto's `_variables.yml`. Quarto reads each value as Markdown, so what Markdown would act on is escaped.

use super::{Values, WRITTEN_BY, one_line};

pub fn file(values: &Values) -> String {
    let mut out = format!("# {WRITTEN_BY} Run it again rather than edit this file.\n");
    for (kind, group) in values.groups() {
        out += &format!("{kind}:{}\n", if group.is_empty() { " {}" } else { "" });
        for (id, fields) in group {
            out += &format!("  {}:\n", key(id));
            out.extend(
                fields.iter().map(|(name, field)| format!("    {}: {}\n", key(name), quoted(&markdown(&field.text())))),
            );
        }
    }
    out
}

/// An id or a name, in quotes if YAML would take it for a number, a flag or a null.
fn key(name: &str) -> String {
    const WORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    let is_plain = name.starts_with(char::is_alphabetic) && !WORDS.iter().any(|word| word.eq_ignore_ascii_case(name));
    if is_plain { name.to_owned() } else { quoted(name) }
}

fn quoted(line: &str) -> String {
    serde_json::Value::from(line).to_string()
}

/// Markdown that reads as exactly this text. A number such as `-0.5` or `50.9%` is left as it is.
fn markdown(text: &str) -> String {
    let line = one_line(text);
    let first_word_end = line.find(' ').unwrap_or(line.len());
    let (mut out, mut previous) = (String::new(), None);
    for (at, c) in line.char_indices() {
        let may_start_a_block = at + 1 == first_word_end && "-+.):".contains(c);
        let is_doubled = "-.:".contains(c) && (previous == Some(c) || line[at + 1..].starts_with(c));
        if "\\`*_{}[]<>$&~^@#|\"'".contains(c) || may_start_a_block || is_doubled || (at, c) == (0, '%') {
            out.push('\\');
        }
        out.push(c);
        previous = Some(c);
    }
    out
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn escaped_text_is_only_text_in_markdown(text in "([ -~\n≥]|1\\. |--|\\.\\.\\.|<b>|&amp;){0,10}") {
            let mut read = String::new();
            for event in Parser::new_ext(&markdown(&text), Options::all()) {
                match event {
                    Event::Text(words) => read += &words,
                    other => prop_assert!(matches!(other, Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph))),
                }
            }
            prop_assert_eq!(read, one_line(&text));
        }
    }
}
