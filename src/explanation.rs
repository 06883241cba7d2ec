//! What each finding's code means, as plain text. It is read from the manual's own page, so the two cannot differ.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};

use crate::finding::Code;

/// Each code has a section there: "### `code`", its meaning, and paragraphs that start with the labels below in bold.
const MANUAL: &str = include_str!("../docs/findings.md");
const EXAMPLE: &str = "Example.";
const WAY_OUT: &str = "Way out.";
/// A disclosure has this label in place of [`WAY_OUT`], since most cannot be undone.
const WHAT_TO_DO: &str = "What to do.";

/// One code's section. A paragraph is one line, a blank line parts paragraphs, and code stands in backticks.
#[derive(Debug, Default)]
pub struct Explanation {
    pub meaning: String,
    pub example: String,
    /// For a disclosure, what an honest researcher does.
    pub way_out: String,
    /// The pages that the section links to, such as `docs/audit.md#timing`.
    pub further_reading: Vec<String>,
}

impl Explanation {
    pub fn of(code: Code) -> &'static Self {
        static SECTIONS: LazyLock<BTreeMap<String, Explanation>> = LazyLock::new(|| sections(MANUAL));
        SECTIONS.get(code.word()).expect("a test holds the manual to a section for each code")
    }

    /// The first sentence of the meaning.
    pub fn summary(&self) -> &str {
        let paragraph = self.meaning.lines().next().unwrap_or_default();
        paragraph.find(". ").map_or(paragraph, |stop| &paragraph[..=stop])
    }

    /// Reads the events between a code's heading and the next heading.
    fn read<'a>(events: impl Iterator<Item = Event<'a>>) -> Self {
        let mut section = Self::default();
        let mut part = &mut section.meaning;
        for event in events {
            match event {
                Event::Text(text) if &*text == EXAMPLE => part = &mut section.example,
                Event::Text(text) if [WAY_OUT, WHAT_TO_DO].contains(&&*text) => part = &mut section.way_out,
                Event::Text(text) => part.push_str(&text),
                Event::Code(code) => part.extend(["`", &code, "`"]),
                Event::SoftBreak => part.push(' '),
                Event::End(TagEnd::Paragraph) => part.push_str("\n\n"),
                Event::Start(Tag::Link { dest_url, .. }) => section.further_reading.push(format!("docs/{dest_url}")),
                _ => {}
            }
        }
        for part in [&mut section.meaning, &mut section.example, &mut section.way_out] {
            *part = part.trim().to_owned();
        }
        section
    }
}

/// The sections of the third level, by their headings.
fn sections(page: &str) -> BTreeMap<String, Explanation> {
    let is_heading = |event: &Event| matches!(event, Event::Start(Tag::Heading { .. }));
    let (mut events, mut sections) = (Parser::new(page).peekable(), BTreeMap::new());
    while events.any(|event| matches!(event, Event::Start(Tag::Heading { level: HeadingLevel::H3, .. }))) {
        if let Some(Event::Code(heading) | Event::Text(heading)) = events.next() {
            let body = std::iter::from_fn(|| events.next_if(|event| !is_heading(event)));
            sections.insert(heading.into_string(), Explanation::read(body));
        }
    }
    sections
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::finding::Severity;

    #[test]
    fn every_code_has_a_meaning_an_example_and_a_way_out() {
        for code in Code::ALL {
            let section = Explanation::of(*code);
            for part in [section.summary(), &section.meaning, &section.example, &section.way_out] {
                assert!(part.len() > 20 && part.ends_with('.'), "{code}: {part:?}");
            }
        }
    }

    #[test]
    fn every_section_is_a_code_and_stands_under_its_severity() {
        let (mut severity, mut found) = (None, Vec::new());
        for line in MANUAL.lines() {
            match line {
                "## Errors" => severity = Some(Severity::Error),
                "## Warnings" => severity = Some(Severity::Warning),
                "## Disclosures" => severity = Some(Severity::Disclosure),
                _ => found.extend(line.strip_prefix("### ").map(|heading| (heading.trim_matches('`'), severity))),
            }
        }
        assert_eq!(found, Vec::from_iter(Code::ALL.iter().map(|code| (code.word(), Some(code.severity())))));
    }

    #[test]
    fn markup_becomes_plain_text_with_either_kind_of_line_end() {
        let page = "### `a`\n\nOne [link](b.md#c). Two\nlines.\n\nMore.\n\n**Example.** `x`.\n\n**Way out.** Go.\n\n## B\n\nNo.\n";
        for page in [page.to_owned(), page.replace('\n', "\r\n")] {
            let section = &sections(&page)["a"];
            assert_eq!(section.meaning, "One link. Two lines.\n\nMore.");
            assert_eq!([section.summary(), &section.example, &section.way_out], ["One link.", "`x`.", "Go."]);
            assert_eq!(section.further_reading, ["docs/b.md#c"]);
        }
    }
}
