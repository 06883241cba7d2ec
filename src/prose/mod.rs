//! Users' Markdown and TeX, parsed once into safe HTML with holes for whatever needs the audit.

mod anchors;
mod bibliography;
mod cells;
mod citing;
mod html;
mod macros;
mod markdown;
mod mathml;
mod references;
mod respell;
mod scan;
mod stray;
mod synonyms;
mod tables;
#[cfg(test)]
mod tests;
mod tex;

pub use bibliography::{Bibliography, Work};
pub use html::{escape, percent_decoded, tex_as_code};
pub use macros::{argument, next_command};
pub use references::Labels;
pub use scan::maths_ranges;

use std::sync::Arc;

use crate::finding::{Fault, Finding, Typed};
use crate::memo::Memo;

/// Parsed text. It depends only on the text, the site's macros and the bibliography.
#[derive(Clone, Debug, Default)]
pub struct Prose {
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Debug)]
pub enum Piece {
    /// Balanced with the other pieces, and safe to put in a page.
    Html(String),
    /// `[[id]]` or `[[id|words]]`.
    Link { id: String, words: Option<String> },
    /// A key of the bibliography, which may be unknown; `typed` is `@key`, or `-@key` for the year alone.
    Reference { key: String, typed: String },
    /// A code span outside any link, which may be a citation.
    Code(String),
    /// `` `= EXPRESSION` ``, with its format if it has one; without the `=`.
    Live(String),
    /// A link with a relative address; `inner` is its safe HTML.
    Relative { address: String, inner: String },
    /// An image with a relative address; `inner` is the safe HTML of its description.
    Image { address: String, inner: String },
    /// Something that is not shown as its author meant it, and where it is typed.
    Flaw { typed: String, fault: Fault },
    /// TeX that could not be typeset. The HTML around it shows it as code.
    BadMath { tex: String, problem: String },
}

/// Turns text into [`Prose`] and TeX into MathML, with the site's macros.
#[derive(Default)]
pub struct Typesetter {
    tex: tex::Tex,
    /// Without one, `[@key]` is text like any other.
    pub bibliography: Option<Bibliography>,
    /// Set by a process that will meet the same texts again.
    pub remembered: Option<Arc<Typeset>>,
}

/// What has been typeset with one set of macros and one bibliography.
#[derive(Default)]
pub struct Typeset {
    prose: Memo<String, Prose>,
    displays: Memo<String, Result<String, String>>,
}

impl Typesetter {
    /// The findings are about macros that cannot be used.
    pub fn new(macros: &[(String, Typed)]) -> (Self, Vec<Finding>) {
        let (tex, findings) = tex::Tex::new(macros);
        (Self { tex, ..Self::default() }, findings)
    }

    /// Text as blocks.
    pub fn prose(&self, text: &str) -> Prose {
        let make = || markdown::render(&self.tex, self.bibliography.as_ref(), text);
        self.remembered.as_ref().map_or_else(make, |known| known.prose.get(text, make))
    }

    /// As [`Self::prose`], but a single paragraph is not wrapped in `<p>`.
    pub fn inline(&self, text: &str) -> Prose {
        let mut prose = self.prose(text);
        prose.unwrap_paragraph();
        prose
    }

    /// The text of a table's cell, where a leading `-`, `#`, `>` or `1.` starts no block.
    pub fn cell(&self, text: &str) -> Prose {
        const LEAD: &str = "x ";
        let text = text.trim().replace(['\n', '\r'], " ");
        if text.is_empty() {
            return Prose::default();
        }
        let mut prose = self.inline(&format!("{LEAD}{text}"));
        if let Some(Piece::Html(html)) = prose.pieces.first_mut()
            && html.starts_with(LEAD)
        {
            html.drain(..LEAD.len());
        }
        prose
    }

    /// Text with its formulas in ordinary characters, for a title: `$\kappa_C$` becomes `κ_C`.
    pub fn spelled(&self, text: &str) -> String {
        let (mut spelled, mut at) = (String::new(), 0);
        for (whole, inner, _) in maths_ranges(text) {
            spelled.extend([&text[at..whole.start], self.tex.spelled(&text[inner]).trim()]);
            at = whole.end;
        }
        spelled + &text[at..]
    }

    /// The work that has a key in the bibliography.
    pub fn work(&self, key: &str) -> Option<Work> {
        self.bibliography.as_ref()?.work(key, &self.tex)
    }

    /// Whether a command, named without its backslash, is neither built in nor a macro.
    pub fn lacks(&self, command: &str) -> bool {
        self.tex.typeset(&format!("\\{command}{{x}}"), true).is_err_and(|problem| problem.starts_with(tex::UNKNOWN))
    }

    /// Display MathML, or what is wrong with the TeX. Delimiters around it are allowed.
    pub fn display(&self, tex: &str) -> Result<String, String> {
        let tex = tex.trim();
        let inside = |(open, close)| tex.strip_prefix(open)?.strip_suffix(close);
        let bare = [("$$", "$$"), ("\\[", "\\]"), ("\\(", "\\)"), ("$", "$")].into_iter().find_map(inside);
        let make = || self.tex.typeset(bare.unwrap_or(tex), true);
        self.remembered.as_ref().map_or_else(make, |known| known.displays.get(tex, make))
    }
}

impl Prose {
    fn unwrap_paragraph(&mut self) {
        let [Piece::Html(first), ..] = &self.pieces[..] else { return };
        let [others @ .., Piece::Html(last)] = &self.pieces[..] else { return };
        let Some(inner) = last.strip_suffix("</p>\n").filter(|_| first.starts_with("<p>")) else { return };
        let closes = |piece: &Piece| matches!(piece, Piece::Html(html) if html.contains("</p>"));
        if inner.contains("</p>") || others.iter().any(closes) {
            return;
        }
        if let Some(Piece::Html(last)) = self.pieces.last_mut() {
            last.truncate(last.len() - "</p>\n".len());
        }
        if let Some(Piece::Html(first)) = self.pieces.first_mut() {
            first.drain(.."<p>".len());
        }
    }
}
