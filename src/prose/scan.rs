//! Finds maths and `[[links]]`, which must be lifted out before Markdown reads their `*`, `_`, `\` and `|`.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::tables::cell_borders;

pub(super) const OPTIONS: Options = Options::ENABLE_TABLES.union(Options::ENABLE_FOOTNOTES);

/// How many dollars inside braces, as in `\text{if $x$}`, one formula may hold.
const MOST_INNER_DOLLARS: usize = 16;
const LONGEST_LINK: usize = 500;

/// The ends of the environments that are displays even without dollars around them.
const DISPLAY_ENDS: &[&str] = &[
    "\\end{equation}",
    "\\end{equation*}",
    "\\end{align}",
    "\\end{align*}",
    "\\end{alignat}",
    "\\end{alignat*}",
    "\\end{gather}",
    "\\end{gather*}",
    "\\end{multline}",
    "\\end{multline*}",
    "\\end{eqnarray}",
    "\\end{eqnarray*}",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    InlineMaths,
    DisplayMaths,
    Link,
    /// A key of the bibliography.
    Reference,
    /// A bracket around such keys, and what is shown for it.
    Bracket(&'static str),
}

/// A stretch of the text, with its delimiters (`whole`) and without (`inner`).
#[derive(Clone, Debug)]
pub(super) struct Found {
    pub kind: Kind,
    pub whole: Range<usize>,
    pub inner: Range<usize>,
}

/// Each formula of a Markdown text: its range with its delimiters, its range without, and whether it is a display.
pub fn maths_ranges(text: &str) -> impl Iterator<Item = (Range<usize>, Range<usize>, bool)> {
    let maths = find(text).into_iter().filter(|found| found.kind != Kind::Link);
    maths.map(|found| (found.whole, found.inner, found.kind == Kind::DisplayMaths))
}

/// Whether a text holds any of some signs. It is quick if their first bytes are rare in it.
pub(super) fn has_any<const N: usize>(text: &str, signs: [&str; N]) -> bool {
    let stands_at = |sign: &str, at: usize| text.as_bytes()[at..].starts_with(sign.as_bytes());
    signs.iter().any(|sign| memchr::memchr_iter(sign.as_bytes()[0], text.as_bytes()).any(|at| stands_at(sign, at)))
}

pub(super) fn find(text: &str) -> Vec<Found> {
    let mut found = Vec::new();
    if !has_any(text, ["$", "\\(", "\\[", "[[", "\\begin{", "\\eqref{"]) {
        return found;
    }
    let mut start = 0;
    let mut barriers = [barriers(text), cell_borders(text)].concat();
    barriers.sort_by_key(|barrier| barrier.start);
    for barrier in barriers.into_iter().chain(std::iter::once(text.len()..text.len())) {
        if barrier.start >= start {
            find_in(text, start..barrier.start, &mut found);
        }
        start = start.max(barrier.end);
    }
    found
}

/// Code and link addresses, in order: nothing is found in or across them.
fn barriers(text: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    // A `<` before a space opens no address, as in `$a < b$`.
    let may_open_address = memchr::memchr_iter(b'<', text.as_bytes()).any(|at| !text[at + 1..].starts_with(' '));
    if !may_open_address && !has_any(text, ["`", "\t", "~~~", "]("]) && !text.contains("    ") {
        return ranges;
    }
    for (event, range) in Parser::new_ext(text, OPTIONS).into_offset_iter() {
        match event {
            Event::Code(_) | Event::Start(Tag::CodeBlock(_) | Tag::Link { link_type: LinkType::Autolink, .. }) => {
                ranges.push(range);
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                // `$a[i](x)$` is a formula, so only what has the look of an address is set aside.
                let address = text[range.clone()].rfind("](").map(|at| range.start + at + 2..range.end);
                ranges.extend(address.filter(|address| text[address.clone()].contains("://")));
            }
            _ => {}
        }
    }
    ranges
}

/// Searches a paragraph at a time: a blank line ends any formula.
fn find_in(text: &str, range: Range<usize>, found: &mut Vec<Found>) {
    let (mut start, mut at) = (range.start, range.start);
    for line in text[range.clone()].split_inclusive('\n') {
        let whole_line = at == 0 || text.as_bytes()[at - 1] == b'\n';
        at += line.len();
        if at == range.end || (whole_line && line.trim_start_matches([' ', '\t', '>']) == "\n") {
            Scanner { text: &text[..at], unclosed: Vec::new() }.run(start, found);
            start = at;
        }
    }
}

struct Scanner<'a> {
    text: &'a str,
    /// Closers that the rest of the paragraph lacks, so that each is looked for once.
    unclosed: Vec<&'static str>,
}

impl Scanner<'_> {
    fn run(&mut self, mut at: usize, found: &mut Vec<Found>) {
        let bytes = self.text.as_bytes();
        while let Some(skip) = bytes.get(at..).and_then(|rest| memchr::memchr3(b'$', b'\\', b'[', rest)) {
            at += skip;
            let (hit, step) = match (bytes[at], bytes.get(at + 1)) {
                (b'$', Some(b'$')) => (self.delimited(at, "$$", Kind::DisplayMaths), 2),
                (b'$', _) => (self.dollars(at), 1),
                (b'\\', Some(b'(')) => (self.delimited(at, "\\)", Kind::InlineMaths), 2),
                (b'\\', Some(b'[')) => (self.brackets(at), 2),
                (b'\\', Some(b'b')) => (self.environment(at), 2),
                (b'\\', Some(b'e')) => (self.reference(at), 2),
                (b'\\', _) => (None, 2),
                (_, Some(b'[')) => (self.link(at), 1),
                _ => (None, 1),
            };
            at = hit.as_ref().map_or(at + step, |hit| hit.whole.end);
            found.extend(hit);
        }
    }

    fn delimited(&mut self, start: usize, closer: &'static str, kind: Kind) -> Option<Found> {
        if self.unclosed.contains(&closer) {
            return None;
        }
        let (bytes, mut at) = (self.text.as_bytes(), start + 2);
        while at < bytes.len() {
            if bytes[at..].starts_with(closer.as_bytes()) {
                let found = Found { kind, whole: start..at + closer.len(), inner: start + 2..at };
                return (!self.text[start + 2..at].trim().is_empty()).then_some(found);
            }
            at += if bytes[at] == b'\\' { 2 } else { 1 };
        }
        self.unclosed.push(closer);
        None
    }

    /// `\[1, 2\]` and `\[sic\]` are Markdown's escaped brackets.
    fn brackets(&mut self, start: usize) -> Option<Found> {
        let found = self.delimited(start, "\\]", Kind::DisplayMaths)?;
        let inner = &self.text[found.inner.clone()];
        let longest_word = inner.split(|c: char| !c.is_alphabetic()).map(|word| word.chars().count()).max();
        let is_remark = inner.chars().all(|c| c.is_alphanumeric() || " ,;.:-–&".contains(c))
            && !inner.starts_with(' ')
            && !matches!(longest_word, Some(1 | 2));
        (!is_remark).then_some(found)
    }

    fn environment(&mut self, start: usize) -> Option<Found> {
        let name = self.text[start..].strip_prefix("\\begin")?;
        let closer = DISPLAY_ENDS.iter().find(|closer| name.starts_with(&closer["\\end".len()..]))?;
        let found = self.delimited(start, closer, Kind::DisplayMaths)?;
        Some(Found { inner: found.whole.clone(), ..found })
    }

    /// `\eqref{…}` needs no dollars. A `\ref{…}` among words more often names a section or a figure.
    fn reference(&self, start: usize) -> Option<Found> {
        let label = self.text[start..].strip_prefix("\\eqref{")?;
        let length = label.bytes().take(LONGEST_LINK).position(|byte| byte == b'}')?;
        let whole = start..self.text.len() - label.len() + length + 1;
        Some(Found { kind: Kind::InlineMaths, inner: whole.clone(), whole })
    }

    fn dollars(&self, start: usize) -> Option<Found> {
        let first = self.text[start + 1..].chars().next().filter(|c| !c.is_whitespace() && *c != ')')?;
        let end = self.next_dollar(start + 1)?;
        let after_space = self.text[..end].ends_with(char::is_whitespace);
        // `$5-$10` is two prices.
        let prices = first.is_ascii_digit() && self.text[end + 1..].starts_with(|c: char| c.is_ascii_digit());
        // So is `5$|9$`, in a table's row.
        let cells = first == '|' && self.text[..start].ends_with(|c: char| c.is_ascii_digit());
        // `cor(df$a,df$b)` and `$HOME/$USER` are code.
        let is_letter = |c: char| c.is_ascii_alphabetic();
        let inner = &self.text[start + 1..end];
        let names = is_letter(first)
            && self.text[end + 1..].starts_with(is_letter)
            && (inner.ends_with('/') || (self.text[..start].ends_with(is_letter) && inner.contains([',', ' '])));
        (!after_space && !prices && !cells && !names).then_some(Found {
            kind: Kind::InlineMaths,
            whole: start..end + 1,
            inner: start + 1..end,
        })
    }

    /// The next dollar of this block that is outside braces, or else the very next.
    fn next_dollar(&self, mut at: usize) -> Option<usize> {
        let bytes = self.text.as_bytes();
        let (mut depth, mut first, mut passed) = (0_usize, None, 0);
        while at < bytes.len() && passed <= MOST_INNER_DOLLARS {
            match bytes[at] {
                b'\\' => at += 1,
                b'{' => depth += 1,
                b'}' => depth = depth.saturating_sub(1),
                b'$' if depth == 0 => return if passed % 2 == 0 { Some(at) } else { first },
                b'$' => {
                    first = first.or(Some(at));
                    passed += 1;
                }
                b'\n' if starts_block(&self.text[at + 1..]) => break,
                _ => {}
            }
            at += 1;
        }
        first
    }

    fn link(&self, start: usize) -> Option<Found> {
        let rest = &self.text.as_bytes()[start + 2..];
        let length = rest.iter().take(LONGEST_LINK).position(|byte| b"[]".contains(byte))?;
        let inner = start + 2..start + 2 + length;
        let id = self.text[inner.clone()].split('|').next()?.trim();
        // `[[0.1, 0.2]]` is a matrix and `[[1]](address)` an ordinary link.
        let worded = id.contains(char::is_alphabetic) && !id.contains([',', '\n', '$', '"', '\'']);
        let numbered = !id.is_empty()
            && id.bytes().all(|byte| byte.is_ascii_digit() || b"._-".contains(&byte))
            && !rest[length..].starts_with(b"]](");
        (rest[length..].starts_with(b"]]") && (worded || numbered)).then(|| Found {
            kind: Kind::Link,
            whole: start..inner.end + 2,
            inner,
        })
    }
}

/// Whether a line opens a list item, a heading or a table's row.
fn starts_block(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '>']);
    let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    ["- ", "* ", "# ", "##", "| "].iter().any(|sign| line.starts_with(sign))
        || (numbered.len() < line.len() && numbered.starts_with(". "))
}
