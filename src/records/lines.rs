//! The outline of a Markdown file, line by line, so that whatever is quoted keeps its line numbers.

use pulldown_cmark::{Event, Parser};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Blank,
    Text,
    /// With its level.
    Heading(usize),
    /// A fenced block, with its fences.
    Code,
    /// Front matter, a comment, or the rule under a heading.
    Hidden,
}

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: u32,
    pub text: &'a str,
    pub kind: Kind,
}

impl Line<'_> {
    /// A heading's words, still in Markdown.
    pub fn heading(&self) -> Option<&str> {
        let words = self.text.trim().trim_start_matches('#').trim_start();
        let unclosed = words.trim_end_matches('#');
        let words = if unclosed.ends_with(' ') { unclosed.trim_end() } else { words };
        // Pandoc's `{#id}` and `{.unnumbered}`.
        let attributes =
            words.rfind(" {").filter(|at| words.ends_with('}') && words[at + 2..].starts_with(['#', '.', '-']));
        matches!(self.kind, Kind::Heading(_)).then(|| &words[..attributes.unwrap_or(words.len())])
    }
}

pub fn lines(text: &str) -> Vec<Line<'_>> {
    let line = |(text, number)| Line { number, text, kind: Kind::Text };
    let mut lines: Vec<Line> = text.lines().zip(1..).map(line).collect();
    let mut at = front_matter(&lines);
    lines[..at].iter_mut().for_each(|line| line.kind = Kind::Hidden);
    // A fence or a comment that is never closed hides nothing.
    let (mut unclosed, mut comments_close) = (Vec::new(), true);
    while at < lines.len() {
        let (text, rest) = (lines[at].text.trim(), &lines[at..]);
        let fence = fence(text).filter(|fence| !unclosed.iter().any(|shorter| fence.starts_with(shorter)));
        let (kind, length) = if let Some(fence) = fence {
            let closes = |line: &Line| {
                line.text.trim().starts_with(fence) && line.text.trim().trim_matches(['`', '~']).is_empty()
            };
            let end = rest[1..].iter().position(closes);
            unclosed.extend(end.is_none().then_some(fence));
            end.map_or((Kind::Text, 1), |before| (Kind::Code, before + 2))
        } else if text.starts_with("<!--") && comments_close {
            let end = rest.iter().enumerate().find_map(|(end, line)| Some((end, line.text.split_once("-->")?.1)));
            comments_close = end.is_some();
            match end {
                None => (Kind::Text, 1),
                Some((end, after)) if after.trim().is_empty() => (Kind::Hidden, end + 1),
                Some((end, after)) => {
                    lines[at + end].text = after.trim_start();
                    (Kind::Hidden, end)
                }
            }
        } else if text.is_empty() {
            (Kind::Blank, 1)
        } else if let Some(level) = underlined(&lines, at) {
            lines[at - 1].kind = Kind::Heading(level);
            (Kind::Hidden, 1)
        } else {
            let level = text.bytes().take_while(|byte| *byte == b'#').count();
            let heading = (1..=6).contains(&level) && text[level..].starts_with([' ', '\t']);
            (if heading { Kind::Heading(level) } else { Kind::Text }, 1)
        };
        lines[at..at + length].iter_mut().for_each(|line| line.kind = kind);
        at += length;
    }
    lines
}

/// How many lines the YAML at the top of the file takes.
fn front_matter(lines: &[Line]) -> usize {
    let is_rule = |line: &Line| line.text.trim_end() == "---";
    match lines {
        [first, rest @ ..]
            if is_rule(first)
                && rest.first().is_some_and(|key| key.text.contains(':') && !key.text.starts_with('|')) =>
        {
            rest.iter().position(is_rule).map_or(0, |before| before + 2)
        }
        _ => 0,
    }
}

fn fence(text: &str) -> Option<&str> {
    let mark = text.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let info = text.trim_start_matches(mark);
    (text.len() - info.len() >= 3 && !info.contains('`')).then(|| &text[..text.len() - info.len()])
}

/// The level of the one-line heading that line `at` underlines.
fn underlined(lines: &[Line], at: usize) -> Option<usize> {
    let rule = lines[at].text.trim();
    let level = ['=', '-'].into_iter().position(|mark| rule.len() > 1 && rule.trim_matches(mark).is_empty())?;
    let (above, earlier) = lines[..at].split_last()?;
    let alone = earlier.last().is_none_or(|line| line.kind != Kind::Text);
    (alone && above.kind == Kind::Text && !above.text.trim_start().starts_with(['|', '-', '>'])).then_some(level + 1)
}

/// Each run of adjacent lines of text.
pub fn paragraphs<'a, 't>(lines: &'a [Line<'t>]) -> impl Iterator<Item = &'a [Line<'t>]> {
    lines.split(|line| line.kind != Kind::Text).filter(|run| !run.is_empty())
}

/// Where the section whose heading is `lines[at]` ends.
pub fn section_end(lines: &[Line], at: usize) -> usize {
    let Kind::Heading(level) = lines[at].kind else { return at + 1 };
    let closes = |line: &Line| matches!(line.kind, Kind::Heading(next) if next <= level);
    lines[at + 1..].iter().position(closes).map_or(lines.len(), |before| at + 1 + before)
}

pub fn joined(lines: &[Line]) -> String {
    lines.iter().map(|line| line.text).collect::<Vec<_>>().join("\n")
}

/// The first and last line numbers of a run that is not empty.
pub fn extent(lines: &[Line]) -> (u32, u32) {
    (lines[0].number, lines[lines.len() - 1].number)
}

/// The words of some inline Markdown, without markup, with single spaces between them.
pub fn plain(markdown: &str) -> String {
    let mut words = String::with_capacity(markdown.len());
    if markdown.contains(['*', '_', '`', '[', '<', '\\', '&']) {
        // The `x` keeps a leading `1.` or `-` from starting a list.
        for event in Parser::new(&format!("x {}", markdown.replace('\n', " "))) {
            match event {
                Event::Text(text) | Event::Code(text) => words.push_str(&text),
                Event::InlineHtml(tag) if tag.starts_with("<br") => words.push(' '),
                _ => {}
            }
        }
    }
    words.strip_prefix('x').unwrap_or(markdown).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A file's first heading, in Markdown.
pub fn first_heading(text: &str) -> Option<String> {
    lines(text).iter().find_map(|line| line.heading().map(str::to_owned))
}
