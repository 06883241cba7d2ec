//! Escaping text, and reading back the markup that encyclo made itself, in which every `<` opens a tag.

use std::io::{self, Write};

/// Escapes for HTML, XML and quoted attributes, as Tera calls it.
pub fn escape(text: &str, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(crate::prose::escape(text).as_bytes())
}

/// Each stretch of text with the tag that follows it; the last may have no tag.
pub fn pieces(mut html: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        // In a formula, one tag mostly follows another.
        let open = if html.starts_with('<') { 0 } else { memchr::memchr(b'<', html.as_bytes()).unwrap_or(html.len()) };
        let close = html[open..].bytes().position(|byte| byte == b'>').map_or(html.len(), |at| open + at + 1);
        let piece = (&html[..open], &html[open..close]);
        html = &html[close..];
        (close > 0).then_some(piece)
    })
}

/// The name of the element that some markup starts with. An end tag has none.
pub fn name(html: &str) -> &str {
    html.strip_prefix('<').and_then(|rest| rest.split([' ', '\n', '>', '/']).next()).unwrap_or_default()
}

/// Each value of an attribute.
pub fn values<'h>(html: &'h str, attribute: &str) -> impl Iterator<Item = &'h str> + use<'h> {
    let opening = format!(" {attribute}=\"");
    pieces(html).filter_map(move |(_, tag)| tag.split_once(&opening)?.1.split('"').next())
}

/// Gives the element that some markup starts with an attribute. A `class` or `style` that it has already is kept.
pub fn with(html: &str, attribute: &str, value: &str) -> String {
    let opening = format!(" {attribute}=\"");
    let tag = &html[..html.find('>').unwrap_or(0)];
    match (tag.find(&opening).map(|at| html.split_at(at + opening.len())), attribute) {
        (Some((head, rest)), "class") => [head, value, " ", rest].concat(),
        (Some((head, rest)), "style") => [head, value, "; ", rest].concat(),
        (Some(_), _) => html.into(),
        (None, _) => {
            let (head, rest) = html.split_at(1 + name(html).len());
            [head, &opening, value, "\"", rest].concat()
        }
    }
}

/// Appends the text that a reader sees.
pub fn push_text(html: &str, out: &mut String) {
    push_text_until(html, out, |_| false);
}

/// As [`push_text`], but it may stop once the text so far is `enough`.
pub fn push_text_until(html: &str, out: &mut String, enough: impl Fn(&str) -> bool) {
    const BREAKS: [&str; 8] = ["</p>", "</li>", "</td>", "</th>", "</mtd>", "<br", "</h", "</div>"];
    let (mut hidden, mut layout) = (false, Layout::default());
    for (text, tag) in pieces(html) {
        if !hidden && !text.is_empty() {
            push_unescaped(text, out);
        }
        if enough(out) {
            return;
        }
        hidden = tag.starts_with("<annotation");
        layout.follow(tag, out);
        if BREAKS.iter().any(|name| tag.starts_with(name)) && !out.ends_with([' ', '\n']) {
            out.push(' ');
        }
    }
}

fn push_unescaped(mut text: &str, out: &mut String) {
    const ENTITIES: [(&str, char); 6] =
        [("amp;", '&'), ("lt;", '<'), ("gt;", '>'), ("quot;", '"'), ("#39;", '\''), ("nbsp;", ' ')];
    while let Some(at) = memchr::memchr(b'&', text.as_bytes()) {
        let (before, after) = (&text[..at], &text[at + 1..]);
        let known = ENTITIES.iter().find_map(|(name, c)| Some((*c, after.strip_prefix(name)?)));
        let (c, rest) = known.unwrap_or(('&', after));
        out.push_str(before);
        out.push(c);
        text = rest;
    }
    out.push_str(text);
}

/// The open elements of a formula, so that plain text can keep what its layout says: `10^(−3)`, not `10−3`.
#[derive(Default)]
struct Layout {
    /// For each open element, the signs that go before its children still to come, and what goes after it.
    open: Vec<(&'static [&'static str], &'static str)>,
    /// A script or a fraction has just ended, and must not run into a letter or digit.
    needs_gap: bool,
}

/// Ends an element with a space, if anything but an operator follows it.
const GAP: &str = " ";

impl Layout {
    fn follow(&mut self, tag: &str, out: &mut String) {
        if tag.starts_with("</m") {
            let end = self.open.pop().map_or("", |(_, end)| end);
            self.needs_gap = end == GAP || (self.needs_gap && end.is_empty() && tag != "</math>");
            return out.push_str(if end == GAP { "" } else { end });
        }
        let Some(name) = tag.strip_prefix("<m").and_then(|rest| rest.split([' ', '>', '/']).next()) else { return };
        let sign = self.open.last_mut().and_then(|(signs, _)| signs.split_off_first());
        let runs_on = std::mem::take(&mut self.needs_gap) && !matches!(name, "o" | "td" | "tr")
            || name == "frac" && out.ends_with(char::is_alphanumeric);
        out.push_str(sign.unwrap_or(if runs_on { &GAP } else { &"" }));
        let (start, signs, end): (_, &[&str], _) = match name {
            "over" | "under" if tag.contains("accent") => ("", &[], ""),
            "sub" | "under" => ("", &["", "_"], GAP),
            "sup" | "over" => ("", &["", "^"], GAP),
            "subsup" | "underover" => ("", &["", "_", "^"], GAP),
            "root" => ("(", &["", ")^(1/"], ")"),
            "enclose" => ("cancel(", &[], ")"),
            "frac" if tag.contains("linethickness") => ("", &["", " "], ""),
            "frac" if sign.is_some() => ("(", &["", "/"], ")"),
            "frac" => ("", &["", "/"], GAP),
            "sqrt" => ("√(", &[], ")"),
            "row" if sign.is_some() => ("(", &[], ")"),
            _ => ("", &[], ""),
        };
        if !tag.ends_with("/>") {
            out.push_str(start);
            self.open.push((signs, end));
        }
    }
}

/// Rewrites every `id` and `href`. `change` gets the attribute's name and value; `None` drops the attribute.
pub fn retag(html: &str, change: impl Fn(&str, &str) -> Option<String>) -> String {
    let mut out = String::with_capacity(html.len());
    for (text, mut tag) in pieces(html) {
        out.push_str(text);
        while let Some((before, (value, after))) =
            tag.split_once("=\"").and_then(|(before, rest)| Some((before, rest.split_once('"')?)))
        {
            let (head, name) = before.rsplit_once(char::is_whitespace).unwrap_or(("", before));
            let value = if matches!(name, "id" | "href") { change(name, value) } else { Some(value.into()) };
            match value {
                Some(value) => out.extend([before, "=\"", &value, "\""]),
                None => out.push_str(head),
            }
            tag = after;
        }
        out.push_str(tag);
    }
    out
}

/// At most `most` bytes of a text, cut after a word if one ends near, with an ellipsis if anything is left out.
pub fn shorten(text: &str, most: usize) -> String {
    let text = text.trim();
    if text.len() <= most {
        return text.into();
    }
    let head = &text[..text.floor_char_boundary(most)];
    let end = head.rfind(' ').filter(|at| at + 16 > most).unwrap_or(head.len());
    [head[..end].trim_end(), "…"].concat()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn escaped(text: &str) -> String {
        let mut bytes = Vec::new();
        escape(text, &mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn escaped_text_reads_back_and_is_never_retagged(text in "([<>&\"'; é音]|amp| id=\"|href=){0,12}") {
            let mut read = String::new();
            push_text(&escaped(&text), &mut read);
            prop_assert_eq!(&read, &text);
            let html = format!("<b title=\"{0}\">{0}</b>", escaped(&text));
            prop_assert_eq!(retag(&html, |_, _| None), html);
        }
    }

    #[test]
    fn a_formula_keeps_its_meaning_as_text() {
        let mut text = String::new();
        let tex = r"10^{-3} < \frac{a_i+1}{2} < \sqrt{x}";
        push_text(&crate::prose::Typesetter::default().display(tex).unwrap(), &mut text);
        assert_eq!(text.trim(), "10^(−3)<(a_i+1)/2<√(x)");
        text.clear();
        let tex = r"\sqrt[3]{V} = 2\frac12 = \max_k y";
        push_text(&crate::prose::Typesetter::default().display(tex).unwrap(), &mut text);
        assert_eq!(text.trim(), "(V)^(1/3)=2 1/2=max_k y");
    }

    #[test]
    fn characters_that_xml_forbids_are_replaced() {
        assert_eq!(escaped("a\0\u{ffff}\tb"), "a\u{fffd}\u{fffd}\tb");
    }

    #[test]
    fn ids_and_addresses_are_rewritten_or_dropped() {
        let change = |name: &str, value: &str| (name == "id").then(|| format!("x-{value}"));
        assert_eq!(retag("<a href=\"b\" id=\"c\"> id=\"d\"</a>", change), "<a id=\"x-c\"> id=\"d\"</a>");
    }

    #[test]
    fn shortening_keeps_characters_whole() {
        assert_eq!(
            [shorten("one two three", 9), shorten("音楽音楽", 7), shorten("one", 3)],
            ["one two…", "音楽…", "one"]
        );
    }
}
