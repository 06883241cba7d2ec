//! Escaping text, and reading back the markup that encyclo made itself, in which every `<` opens a tag.

use std::io::{self, Write};

/// Escapes for HTML, XML and quoted attributes. Characters that XML forbids become U+FFFD.
pub fn escape(text: &str, out: &mut dyn Write) -> io::Result<()> {
    let (bytes, mut start) = (text.as_bytes(), 0);
    for (at, byte) in bytes.iter().enumerate() {
        let (written, length) = match byte {
            b'&' => ("&amp;", 1),
            b'<' => ("&lt;", 1),
            b'>' => ("&gt;", 1),
            b'"' => ("&quot;", 1),
            b'\'' => ("&#39;", 1),
            0..=8 | 11 | 12 | 14..=31 | 127 => ("\u{fffd}", 1),
            0xef if matches!(bytes[at + 1..], [0xbf, 0xbe | 0xbf, ..]) => ("\u{fffd}", 3),
            _ => continue,
        };
        out.write_all(&bytes[start..at])?;
        out.write_all(written.as_bytes())?;
        start = at + length;
    }
    out.write_all(&bytes[start..])
}

/// Each stretch of text with the tag that follows it; the last may have no tag.
fn pieces(mut html: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let open = html.find('<').unwrap_or(html.len());
        let close = html[open..].find('>').map_or(html.len(), |at| open + at + 1);
        let piece = (&html[..open], &html[open..close]);
        html = &html[close..];
        (close > 0).then_some(piece)
    })
}

/// Appends the text that a reader sees.
pub fn push_text(html: &str, out: &mut String) {
    const ENTITIES: [(&str, char); 6] =
        [("amp;", '&'), ("lt;", '<'), ("gt;", '>'), ("quot;", '"'), ("#39;", '\''), ("nbsp;", ' ')];
    const BREAKS: [&str; 8] = ["</p>", "</li>", "</td>", "</th>", "</mtd>", "<br", "</h", "</div>"];
    let mut hidden = false;
    for (text, tag) in pieces(html) {
        let mut runs = text.split('&').filter(|_| !hidden);
        out.push_str(runs.next().unwrap_or_default());
        for run in runs {
            let known = ENTITIES.iter().find_map(|(name, c)| Some((*c, run.strip_prefix(name)?)));
            let (c, rest) = known.unwrap_or(('&', run));
            out.push(c);
            out.push_str(rest);
        }
        hidden = tag.starts_with("<annotation");
        if BREAKS.iter().any(|name| tag.starts_with(name)) && !out.ends_with([' ', '\n']) {
            out.push(' ');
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
