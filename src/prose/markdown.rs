//! CommonMark to pieces. It keeps no stack of its own calls, so nesting costs no more than length.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

use pulldown_cmark::{Alignment, CowStr, Event, HeadingLevel, LinkType, Parser, Tag, TagEnd};
use rustc_hash::{FxHashMap, FxHashSet};

use super::anchors::Anchors;
use super::html::{Address, escape, tex_as_code};
use super::scan::{self, Found, Kind};
use super::tex::Tex;
use super::{Bibliography, Labels, Piece, Prose, citing, stray};
use crate::finding::{Code, Fault};
use crate::git::Digest;

/// A lifted stretch is replaced by its number between two of these, a noncharacter.
const MARK: char = '\u{fdd0}';

pub(super) fn render(tex: &Tex, bibliography: Option<&Bibliography>, text: &str) -> Prose {
    if is_plain(text) {
        return Prose { pieces: vec![Piece::Html(["<p>", &escape(text.trim_end()), "</p>\n"].concat())] };
    }
    let text = match text.contains(MARK) || text.contains('\r') {
        true => Cow::Owned(text.replace(MARK, "\u{fffd}").replace("\r\n", "\n")),
        false => Cow::Borrowed(text),
    };
    let mut lifted = scan::find(&text);
    if let Some(bibliography) = bibliography {
        citing::add(&text, bibliography, &mut lifted);
    }
    let marked = with_marks(&text, &lifted);
    let labels = Labels::of(lifted.iter().map(|found| &text[found.inner.clone()]));
    let state = State { html: String::with_capacity(2 * text.len() + 64), ..State::default() };
    let mut writer = Writer { tex, source: &text, lifted: &lifted, labels, state };
    if marked.starts_with(char::is_alphabetic) && marked.split(MARK).all(has_no_sign) {
        writer.put("<p>");
        writer.text(marked.trim_end());
        writer.put("</p>\n");
        return writer.finish();
    }
    writer.state.anchors = Anchors::of(&marked, |words| writer.restored(words));
    for (event, range) in Parser::new_ext(&marked, scan::OPTIONS).into_offset_iter() {
        writer.keep_what_markdown_drops(&event, &marked, range);
        writer.event(event);
    }
    writer.finish()
}

/// One line that no rule of Markdown applies to, as most short fields are.
fn is_plain(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && has_no_sign(text)
}

fn has_no_sign(text: &str) -> bool {
    let is_plain = |byte: u8| {
        byte.is_ascii_alphanumeric() | matches!(byte, b' '..=b'"' | b'%' | b'\''..=b')' | b'+'..=b';' | b'=' | b'?')
    };
    // A pass that never stops early takes many bytes at a time.
    text.bytes().fold(true, |all, byte| all & is_plain(byte))
}

fn with_marks<'a>(text: &'a str, lifted: &[Found]) -> Cow<'a, str> {
    if lifted.is_empty() {
        return Cow::Borrowed(text);
    }
    let (mut marked, mut at) = (String::with_capacity(text.len()), 0);
    for (number, found) in lifted.iter().enumerate() {
        let _ = write!(marked, "{}{MARK}{number}{MARK}", &text[at..found.whole.start]);
        at = found.whole.end;
    }
    Cow::Owned(marked + &text[at..])
}

struct Writer<'a> {
    tex: &'a Tex,
    source: &'a str,
    lifted: &'a [Found],
    labels: Labels<'a>,
    state: State,
}

#[derive(Default)]
struct State {
    pieces: Vec<Piece>,
    /// What follows the last piece; inside a link, the link's own text.
    html: String,
    /// The outermost open link or image, and how many are open.
    link: Option<OpenLink>,
    link_depth: usize,
    in_code_block: bool,
    /// The levels of the headings that the text stands under.
    headings: Vec<HeadingLevel>,
    alignments: Vec<Alignment>,
    column: usize,
    /// Where the last cell ended.
    cell_end: usize,
    anchors: Anchors,
    in_table_head: bool,
    footnotes: Footnotes,
}

struct OpenLink {
    address: Address,
    is_image: bool,
    title: String,
    /// The HTML before it.
    before: String,
}

#[derive(Default)]
struct Footnotes {
    /// Comes from the text, so that two texts on a page use different ids.
    prefix: Option<String>,
    numbers: FxHashMap<String, usize>,
    defined: FxHashSet<usize>,
}

impl<'a> Writer<'a> {
    fn finish(mut self) -> Prose {
        self.flush();
        Prose { pieces: self.state.pieces }
    }

    fn put(&mut self, html: &str) {
        self.state.html.push_str(html);
    }

    /// The piece is a copy, which has no room to spare: it stays in memory until the site is written.
    fn flush(&mut self) {
        if !self.state.html.is_empty() {
            self.state.pieces.push(Piece::Html(self.state.html.clone()));
            self.state.html.clear();
        }
    }

    fn add_placeholder(&mut self, piece: Piece) {
        self.flush();
        self.state.pieces.push(piece);
    }

    /// Adds a piece that shows nothing, even from inside a link.
    fn add_invisible(&mut self, piece: Piece) {
        match &mut self.state.link {
            Some(link) => self.state.pieces.extend([Piece::Html(std::mem::take(&mut link.before)), piece]),
            None => self.add_placeholder(piece),
        }
    }

    fn add_fault(&mut self, code: Code, typed: &str, problem: &str, hint: &'static str) {
        let fault = Fault::new(code, format!("`{typed}` {problem}"), hint);
        self.add_invisible(Piece::Flaw { typed: typed.to_owned(), fault });
    }

    /// Shows the cells that lie beyond a table's header, and names a formula or link that was not found as one.
    fn keep_what_markdown_drops(&mut self, event: &Event, marked: &str, range: Range<usize>) {
        match event {
            Event::End(TagEnd::TableCell) => self.state.cell_end = range.end,
            Event::End(TagEnd::TableRow) => {
                let beyond = marked.get(self.state.cell_end..range.end).unwrap_or_default();
                for cell in beyond.split('|').map(str::trim).filter(|cell| !cell.is_empty()) {
                    self.put("<td>");
                    self.text(cell);
                    self.put("</td>");
                }
            }
            Event::Text(_) if !self.state.in_code_block => self.name_strays(marked, range),
            _ => {}
        }
    }

    fn name_strays(&mut self, marked: &str, range: Range<usize>) {
        const NO_FORMULA: &str = "makes no formula here, and is shown as text";
        if let Some(opener) = stray::display_opener(marked, range.clone()) {
            let hint = "close it before any blank line; an environment may need `$$` around it";
            self.add_fault(Code::MathInvalid, opener, NO_FORMULA, hint);
        } else if let Some(formula) = stray::spaced_formula(marked, range.clone()) {
            let hint = "leave no space just inside its dollars, or write `\\$` for the sign";
            self.add_fault(Code::MathInvalid, &self.restored(formula), NO_FORMULA, hint);
        }
        if let Some(address) = stray::spaced_address(marked, range) {
            let (problem, hint) = ("makes no link or image, and is shown as text", "write `%20` for a space in a name");
            self.add_fault(Code::CitationUnresolved, &self.restored(address), problem, hint);
        }
    }

    fn event(&mut self, event: Event) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::Text(text) if self.state.in_code_block => self.put(&escape(&self.restored(&text))),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.text(&text),
            Event::Code(code) => self.code(self.restored(&code)),
            Event::FootnoteReference(label) => {
                let (id, number) = self.footnote(&label);
                self.put(&match self.state.link {
                    Some(_) => format!("<sup>{number}</sup>"),
                    None => format!("<sup class=\"footnote-reference\"><a href=\"#{id}\">{number}</a></sup>"),
                });
            }
            Event::SoftBreak => self.put("\n"),
            Event::HardBreak => self.put("<br>\n"),
            Event::Rule => self.put("<hr>\n"),
            Event::InlineMath(_) | Event::DisplayMath(_) | Event::TaskListMarker(_) => {}
        }
    }

    fn start(&mut self, tag: Tag) {
        match tag {
            Tag::Paragraph | Tag::HtmlBlock => self.put("<p>"),
            Tag::Heading { level, .. } => {
                self.state.headings.retain(|above| *above < level);
                self.state.headings.push(level);
                let id = self.state.anchors.next_attribute();
                self.put(&format!("<h{}{id}>", self.heading_level()));
            }
            Tag::BlockQuote(_) => self.put("<blockquote>\n"),
            Tag::CodeBlock(_) => {
                self.state.in_code_block = true;
                self.put("<pre tabindex=\"0\"><code>");
            }
            Tag::List(None) => self.put("<ul>\n"),
            Tag::List(Some(1)) => self.put("<ol>\n"),
            Tag::List(Some(first)) => self.put(&format!("<ol start=\"{first}\">\n")),
            Tag::Item => self.put("<li>"),
            Tag::FootnoteDefinition(label) => {
                let (id, number) = self.footnote(&label);
                let id =
                    if self.state.footnotes.defined.insert(number) { format!(" id=\"{id}\"") } else { String::new() };
                self.put(&format!("<div class=\"footnote\"{id}><sup>{number}</sup> "));
            }
            Tag::Table(alignments) => {
                self.state.alignments = alignments;
                self.put("<div class=\"scroll\" tabindex=\"0\"><table>");
            }
            Tag::TableHead | Tag::TableRow => {
                self.state.in_table_head = tag == Tag::TableHead;
                self.state.column = 0;
                self.put(if self.state.in_table_head { "<thead><tr>" } else { "<tr>" });
            }
            Tag::TableCell => self.start_cell(),
            Tag::Emphasis => self.put("<em>"),
            Tag::Strong => self.put("<strong>"),
            Tag::Link { link_type: LinkType::Email, dest_url, title, .. } => {
                self.start_link(&format!("mailto:{dest_url}"), &title, false);
            }
            Tag::Link { dest_url, title, .. } => self.start_link(&dest_url, &title, false),
            Tag::Image { dest_url, title, .. } => self.start_link(&dest_url, &title, true),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Paragraph | TagEnd::HtmlBlock => self.put("</p>\n"),
            TagEnd::Heading(_) => self.put(&format!("</h{}>\n", self.heading_level())),
            TagEnd::BlockQuote(_) => self.put("</blockquote>\n"),
            TagEnd::CodeBlock => {
                self.state.in_code_block = false;
                self.put("</code></pre>\n");
            }
            TagEnd::List(ordered) => self.put(if ordered { "</ol>\n" } else { "</ul>\n" }),
            TagEnd::Item => self.put("</li>\n"),
            TagEnd::FootnoteDefinition => self.put("</div>\n"),
            TagEnd::Table => self.put("</tbody></table></div>\n"),
            TagEnd::TableHead => self.put("</tr></thead>\n<tbody>"),
            TagEnd::TableRow => self.put("</tr>\n"),
            TagEnd::TableCell => self.put(if self.state.in_table_head { "</th>" } else { "</td>" }),
            TagEnd::Emphasis => self.put("</em>"),
            TagEnd::Strong => self.put("</strong>"),
            TagEnd::Link | TagEnd::Image => self.end_link(),
            _ => {}
        }
    }

    /// Headings start at `h3` and skip no level.
    fn heading_level(&self) -> usize {
        (self.state.headings.len() + 2).min(6)
    }

    fn start_cell(&mut self) {
        self.put(if self.state.in_table_head { "<th scope=\"col\"" } else { "<td" });
        self.put(match self.state.alignments.get(self.state.column) {
            Some(Alignment::Center) => " style=\"text-align:center\">",
            Some(Alignment::Right) => " style=\"text-align:right\">",
            _ => ">",
        });
        self.state.column += 1;
    }

    fn start_link(&mut self, typed: &str, title: &str, is_image: bool) {
        self.state.link_depth += 1;
        let (typed, title) = (self.restored(typed), self.restored(title));
        let address = Address::of(&typed);
        if address == Address::Refused && !typed.is_empty() {
            let hint = "only `http`, `https`, `mailto`, `doi` and relative addresses become links";
            self.add_fault(Code::CitationUnresolved, &typed, "is left out", hint);
        } else if self.state.link.is_some() && matches!(address, Address::Relative(_)) {
            self.add_fault(
                Code::CitationUnresolved,
                &typed,
                "is inside a link, and is left out",
                "put it beside the link",
            );
        }
        if self.state.link.is_none() {
            self.state.link = Some(OpenLink { address, is_image, title, before: std::mem::take(&mut self.state.html) });
        }
    }

    fn end_link(&mut self) {
        self.state.link_depth -= 1;
        let outermost = self.state.link_depth == 0;
        let Some(link) = self.state.link.take_if(|_| outermost) else { return };
        let inner = std::mem::replace(&mut self.state.html, link.before);
        let unnamed = inner.trim().is_empty();
        match link.address {
            // An image from elsewhere is a link to itself: a page loads nothing that it does not carry.
            Address::Outside(address) => {
                let title =
                    if link.title.is_empty() { String::new() } else { format!(" title=\"{}\"", escape(&link.title)) };
                self.put(&format!("<a href=\"{address}\"{title}>{}</a>", if unnamed { &address } else { &inner }));
            }
            Address::Relative(address) => {
                let inner = if unnamed { escape(&address).into_owned() } else { inner };
                match self.state.anchors.target(&address) {
                    _ if link.is_image => self.add_placeholder(Piece::Image { address, inner }),
                    Some(id) => self.put(&format!("<a href=\"#{id}\">{inner}</a>")),
                    None => self.add_placeholder(Piece::Relative { address, inner }),
                }
            }
            Address::Refused => self.put(&inner),
        }
    }

    fn footnote(&mut self, label: &CowStr) -> (String, usize) {
        let notes = &mut self.state.footnotes;
        let next = notes.numbers.len() + 1;
        let number = *notes.numbers.entry(label.to_lowercase()).or_insert(next);
        let prefix = notes.prefix.get_or_insert_with(|| Digest::of(self.source.as_bytes()).to_string()[..8].to_owned());
        (format!("note-{prefix}-{number}"), number)
    }

    fn code(&mut self, code: String) {
        if self.state.link.is_some() {
            return self.put(&format!("<code>{}</code>", escape(&code)));
        }
        let live = code.strip_prefix('=').filter(|rest| rest.starts_with(char::is_whitespace)).map(str::trim);
        self.add_placeholder(match live.filter(|expression| !expression.is_empty()) {
            Some(expression) => Piece::Live(expression.to_owned()),
            None => Piece::Code(code),
        });
    }

    /// The parts of `text` between marks, each with what it stands for if it is a lifted stretch's number.
    fn parts<'t>(&self, text: &'t str) -> impl Iterator<Item = (&'t str, Option<&'a Found>)> + use<'t, 'a> {
        let lifted = self.lifted;
        let stands_for = move |part: &str| lifted.get(part.parse::<usize>().ok()?);
        text.split(MARK).enumerate().map(move |(n, part)| (part, if n % 2 == 1 { stands_for(part) } else { None }))
    }

    /// Text as it was typed.
    fn restored(&self, text: &str) -> String {
        self.parts(text).map(|(part, found)| found.map_or(part, |found| &self.source[found.whole.clone()])).collect()
    }

    fn text(&mut self, text: &str) {
        for (part, found) in self.parts(text) {
            match found {
                None => self.put(&escape(part)),
                Some(found) if found.kind == Kind::Link => self.entry_link(&self.source[found.inner.clone()]),
                Some(found) if found.kind == Kind::Reference => self.reference(found),
                Some(Found { kind: Kind::Bracket(shown), .. }) => self.put(shown),
                Some(found) => self.maths(found),
            }
        }
    }

    fn entry_link(&mut self, inner: &str) {
        let (id, words) = inner.split_once('|').unwrap_or((inner, ""));
        let (id, words) = (id.trim_end_matches('\\').trim(), Some(words.trim()).filter(|words| !words.is_empty()));
        match self.state.link {
            Some(_) => self.put(&escape(words.unwrap_or(id))),
            None => self.add_placeholder(Piece::Link { id: id.to_owned(), words: words.map(str::to_owned) }),
        }
    }

    fn reference(&mut self, found: &Found) {
        let [key, typed] = [&found.inner, &found.whole].map(|range| self.source[range.clone()].to_owned());
        match self.state.link {
            Some(_) => self.put(&escape(&typed)),
            None => self.add_placeholder(Piece::Reference { key, typed }),
        }
    }

    fn maths(&mut self, found: &Found) {
        let mut tex = Cow::Borrowed(&self.source[found.inner.clone()]);
        if tex.contains("\n>") || tex.contains(" > ") && tex.contains('\n') {
            let line = self.source[..found.whole.start].rsplit('\n').next().unwrap_or_default();
            if line.trim_start().starts_with('>') {
                let unquoted =
                    |(n, line): (usize, &'a str)| if n == 0 { line } else { line.trim_start_matches([' ', '>']) };
                let lines: Vec<_> = self.source[found.inner.clone()].split('\n').enumerate().map(unquoted).collect();
                tex = Cow::Owned(lines.join("\n"));
            }
        }
        let (resolved, faults) = self.labels.resolve(&tex);
        faults.into_iter().for_each(|fault| self.add_invisible(Piece::Flaw { typed: tex.trim().to_owned(), fault }));
        match self.tex.typeset(&resolved, found.kind == Kind::DisplayMaths) {
            Ok(mathml) => self.put(&mathml),
            Err(problem) => {
                self.put(&tex_as_code(&tex));
                self.add_invisible(Piece::BadMath { tex: tex.trim().to_owned(), problem });
            }
        }
    }
}
