//! Users' Markdown and TeX, parsed once into safe HTML with holes for whatever needs the audit.

/// Parsed text. It depends only on the text and the site's macros.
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
    /// A code span outside any link, which may be a citation.
    Code(String),
    /// `` `= EXPRESSION` ``, with its format if it has one; without the `=`.
    Live(String),
    /// A link with a relative address; `inner` is its safe HTML.
    Relative { address: String, inner: String },
    /// TeX that could not be typeset. The HTML around it shows it as code.
    BadMath { tex: String, problem: String },
}
