//! A book's glossary and chapters: definitions, numbered equations, sources tables and prose.

use super::lines::{Kind, Line, extent, joined, lines, paragraphs, plain, section_end};
use super::table::{Table, tables};
use crate::prose::maths_ranges;

#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    pub headword: String,
    pub text: String,
    pub lines: (u32, u32),
}

/// Each paragraph that starts `**HEADWORD.** `.
pub fn glossary(text: &str) -> Vec<Definition> {
    let definition = |paragraph: &[Line]| {
        let text = joined(paragraph);
        let (headword, rest) = text.trim_start().strip_prefix("**")?.split_once(".**")?;
        rest.starts_with(char::is_whitespace).then(|| Definition {
            headword: headword.split_whitespace().collect::<Vec<_>>().join(" "),
            text: rest.trim().to_owned(),
            lines: extent(paragraph),
        })
    };
    paragraphs(&lines(text)).filter_map(definition).collect()
}

#[derive(Clone, Debug, Default)]
pub struct ChapterText {
    pub number: String,
    /// Its first heading, in Markdown, and that heading's line.
    pub heading: Option<(String, u32)>,
    /// Its headings and paragraphs without markup, one to a line. Code and the sources section are left out.
    pub prose: String,
    pub equations: Vec<NumberedEquation>,
    pub sources: Vec<SourceRow>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NumberedEquation {
    pub tag: String,
    /// Without its `\tag`, unless it has several.
    pub tex: String,
    pub lines: (u32, u32),
    /// Its own paragraph and the one on each side, without markup.
    pub context: String,
}

/// A row of a sources table. Cells are Markdown.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceRow {
    pub place: String,
    pub numbers: String,
    pub source: String,
    pub lines: (u32, u32),
}

/// Without `sources_heading`, a sources table is one whose headers say that it is.
pub fn chapter(path: &str, text: &str, sources_heading: Option<&str>) -> ChapterText {
    let mut lines = lines(text);
    let heading = lines.iter().find_map(|line| Some((line.heading()?.to_owned(), line.number)));
    let number =
        heading.as_ref().and_then(|(words, _)| number_in_heading(&plain(words))).or_else(|| number_in_name(path));
    let equations = equations(&lines);
    let sources = take_sources(&mut lines, sources_heading);
    let headings = lines.iter().filter_map(Line::heading).map(plain);
    let prose: Vec<String> = headings.chain(paragraphs(&lines).map(|run| plain(&joined(run)))).collect();
    ChapterText { number: number.unwrap_or_default(), heading, prose: prose.join("\n"), equations, sources }
}

/// `8` or `A`, from `08` or `a`.
fn as_number(word: &str) -> Option<String> {
    let letter = word.len() == 1 && word.starts_with(|c: char| c.is_ascii_alphabetic());
    if letter { Some(word.to_uppercase()) } else { word.parse::<u32>().ok().map(|number| number.to_string()) }
}

const DIVISIONS: &[&str] = &["chapter", "appendix", "primer", "part", "lecture", "chap", "ch"];

fn number_in_heading(heading: &str) -> Option<String> {
    let mut words = heading.split([' ', ':']).map(|word| word.trim_end_matches('.'));
    match words.next()? {
        first if DIVISIONS.iter().any(|division| first.eq_ignore_ascii_case(division)) => as_number(words.next()?),
        first => as_number(first).filter(|_| first.len() <= 2 && first.starts_with(|c: char| c.is_ascii_digit())),
    }
}

fn number_in_name(path: &str) -> Option<String> {
    let name = path.rsplit('/').next()?.to_lowercase();
    let after_division = DIVISIONS.iter().find_map(|division| name.strip_prefix(division));
    let word = after_division.unwrap_or(&name).trim_start_matches(['_', '-']).split(['_', '-', '.', ' ']).next()?;
    let set_apart = after_division.is_some_and(|rest| rest.starts_with(['_', '-']));
    as_number(word).filter(|_| set_apart || word.starts_with(|c: char| c.is_ascii_digit()))
}

fn equations(lines: &[Line]) -> Vec<NumberedEquation> {
    // A heading counts as a paragraph, so that no context reaches into another section.
    let blocks = lines.chunk_by(|a, b| a.kind == Kind::Text && b.kind == Kind::Text);
    let runs: Vec<&[Line]> = blocks.filter(|run| matches!(run[0].kind, Kind::Text | Kind::Heading(_))).collect();
    let mut found = Vec::new();
    for (n, run) in runs.iter().enumerate().filter(|(_, run)| run.iter().any(|line| line.text.contains("\\tag"))) {
        let unquoted: Vec<&str> = run.iter().map(|line| unquoted(line.text, run[0].text)).collect();
        let text = unquoted.join("\n");
        let around = runs[n.saturating_sub(1)..runs.len().min(n + 2)].iter();
        let context = around.map(|run| plain(&joined(run))).collect::<Vec<_>>().join("\n");
        let breaks: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        let line_at = |at: usize| run[breaks.partition_point(|line_end| *line_end < at)].number;
        for (whole, inner, _) in maths_ranges(&text).filter(|(.., display)| *display) {
            let (tex, lines) = (&text[inner], (line_at(whole.start), line_at(whole.end - 1)));
            let tags = tags(tex);
            for (tag, spelling) in &tags {
                let tex = if tags.len() == 1 { tex.replacen(spelling, " ", 1) } else { tex.to_owned() };
                found.push(NumberedEquation {
                    tag: (*tag).to_owned(),
                    tex: tex.trim().to_owned(),
                    lines,
                    context: context.clone(),
                });
            }
        }
    }
    found
}

/// A line without its indent, and without its `>` if the paragraph's first line shows it to be quoted.
fn unquoted<'a>(line: &'a str, first: &str) -> &'a str {
    if first.trim_start().starts_with('>') { line.trim_start_matches([' ', '>']) } else { line.trim_start() }
}

/// Each tag of a display, and the whole command that sets it.
fn tags(tex: &str) -> Vec<(&str, &str)> {
    let tag = |(at, command): (usize, &str)| {
        let inside = tex[at + command.len()..].trim_start_matches(['*', ' ']).strip_prefix('{')?;
        let end = inside.bytes().take(100).position(|byte| byte == b'}')?;
        Some((inside[..end].trim(), &tex[at..tex.len() - inside.len() + end + 1]))
    };
    tex.match_indices("\\tag").filter_map(tag).collect()
}

/// Reads the sources tables, and hides the lines that are not the chapter's prose.
fn take_sources(lines: &mut [Line], heading: Option<&str>) -> Vec<SourceRow> {
    let Some(wanted) = heading.map(|heading| plain(heading.trim_start_matches('#')).to_lowercase()) else {
        let found = tables(lines).tables;
        let sources = found.iter().filter(|table| named_columns(table).iter().all(Option::is_some));
        let rows: Vec<SourceRow> = sources.flat_map(source_rows).collect();
        rows.iter().for_each(|row| lines[row.lines.0 as usize - 1].kind = Kind::Hidden);
        return rows;
    };
    let mut rows = Vec::new();
    for at in 0..lines.len() {
        if lines[at].heading().is_some_and(|words| plain(words).to_lowercase().contains(&wanted)) {
            let end = section_end(lines, at);
            rows.extend(tables(&lines[at..end]).tables.iter().flat_map(source_rows));
            lines[at..end].iter_mut().for_each(|line| line.kind = Kind::Hidden);
        }
    }
    rows
}

fn named_columns(table: &Table) -> [Option<usize>; 3] {
    [["section", "where"], ["number", "value"], ["source", "record"]]
        .map(|names| table.column(|header| names.iter().any(|name| header.starts_with(name))))
}

fn source_rows(table: &Table) -> Vec<SourceRow> {
    let [place, numbers, source] = match named_columns(table) {
        [Some(place), Some(numbers), Some(source)] => [place, numbers, source],
        _ => [0, 1, 2],
    };
    let row = |row: &super::table::Row| SourceRow {
        place: row.cell(place).to_owned(),
        numbers: row.cell(numbers).to_owned(),
        source: row.cell(source).to_owned(),
        lines: (row.line, row.last_line),
    };
    table.rows.iter().map(row).collect()
}
