//! The TeX of a BibTeX value, as plain words.

use biblatex::{Bibliography, Chunk, Pair, RawBibliography, RawChunk, RawEntry, Spanned};

use crate::prose::next_command;
use crate::prose::tex::Tex;

/// The most bytes of a value that are shown. It also bounds how deep the decoder calls itself.
pub const LONGEST: usize = 1000;

/// Commands that only choose a font or a box.
const STYLES: &str = "bf em emph enquote ensuremath it mbox mkbibemph mkbibquote protect relax rm sc sf sl text textbf \
    textit textnormal textrm textsc textsf textsl textsubscript textsuperscript texttt textup tt url pkg proglang code";

/// A command that is not known stays as it is typed.
pub fn plain(value: &str, tex: &Tex) -> String {
    let head = &value[..value.floor_char_boundary(LONGEST)];
    let prepared = prepared(head);
    let words = decoded(&prepared, tex).unwrap_or_else(|| prepared.replace(['{', '}'], ""));
    let words = words.split_whitespace().collect::<Vec<_>>().join(" ").replace("``", "“").replace("''", "”");
    if head.len() < value.len() { words + "…" } else { words }
}

/// An address or an identifier, in which some programs escape TeX's special characters and others do not.
pub fn verbatim(value: &str) -> String {
    let value = value.replace("\\url", "").replace("\\textunderscore", "_");
    let value = value.replace("\\textless", "<").replace("\\textgreater", ">").replace("\\textasciitilde", "~");
    value.chars().filter(|c| !c.is_whitespace() && !"\\{}".contains(*c)).collect()
}

/// Replaces what the decoder would print as TeX or misread: fonts, spaces, and letters that stand alone.
fn prepared(mut value: &str) -> String {
    let mut prepared = String::with_capacity(value.len());
    while let Some((before, name, rest)) = next_command(value) {
        prepared += &before.replace('~', " ");
        let replacement = match name {
            "i" => Some("ı"),
            "o" => Some("ø"),
            " " | "\n" | "," | "\\" => Some(" "),
            "/" => Some(""),
            _ => STYLES.split(' ').any(|style| style == name).then_some(""),
        };
        prepared.extend(replacement.map_or(["\\", name], |text| [text, ""]));
        let eats_spaces = replacement.is_some() && name.starts_with(char::is_alphabetic);
        value = if eats_spaces { rest.trim_start() } else { rest };
    }
    prepared + &value.replace('~', " ")
}

/// The crate decodes accents and dashes only as a part of reading a record.
fn decoded(value: &str, tex: &Tex) -> Option<String> {
    let field = Pair::new(Spanned::zero("title"), Spanned::zero(vec![Spanned::zero(RawChunk::Normal(value))]));
    let entry = RawEntry { key: Spanned::zero("key"), kind: Spanned::zero("misc"), fields: vec![field] };
    let raw = RawBibliography { preamble: String::new(), entries: vec![Spanned::zero(entry)], abbreviations: vec![] };
    let chunks = Bibliography::from_raw(raw).ok()?.into_vec().pop()?.remove("title")?;
    let words = |chunk: Spanned<Chunk>| match chunk.v {
        Chunk::Normal(text) | Chunk::Verbatim(text) => text,
        Chunk::Math(formula) => tex.spelled(&formula),
    };
    Some(chunks.into_iter().map(words).collect())
}

/// The parts of a value between the separators that stand outside braces. None is empty.
pub fn split(value: &str, is_separator: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    let (mut depth, mut is_escaped) = (0_usize, false);
    let splits = move |c: char| {
        let was_escaped = std::mem::take(&mut is_escaped);
        match c {
            _ if was_escaped => {}
            '\\' => is_escaped = true,
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => return depth == 0 && is_separator(c),
        }
        false
    };
    value.split(splits).map(str::trim).filter(|part| !part.is_empty())
}
