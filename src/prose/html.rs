//! Text and addresses made safe for a page.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

/// Text for an element or a quoted attribute. Characters that HTML or XML forbids become U+FFFD.
pub fn escape(text: &str) -> Cow<'_, str> {
    // Nearly all text is plain, and a pass that never stops early takes many bytes at a time.
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~' | b'\n') & !matches!(byte, b'&' | b'<' | b'>' | b'"' | b'\'');
    if text.bytes().fold(true, |all, byte| all & is_plain(byte)) {
        return Cow::Borrowed(text);
    }
    let (mut safe, mut copied) = (String::new(), 0);
    let others = text.bytes().enumerate().filter(|(_, byte)| !is_plain(*byte));
    for (at, c) in others.filter_map(|(at, _)| Some((at, text.get(at..)?.chars().next()?))) {
        if let Some(spelling) = replacement(c) {
            safe.reserve(text.len() - copied + 16);
            safe.extend([&text[copied..at], spelling]);
            copied = at + c.len_utf8();
        }
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(safe + &text[copied..]) }
}

fn replacement(c: char) -> Option<&'static str> {
    match c {
        '&' => Some("&amp;"),
        '<' => Some("&lt;"),
        '>' => Some("&gt;"),
        '"' => Some("&quot;"),
        '\'' => Some("&#39;"),
        _ => is_forbidden(c).then_some("\u{fffd}"),
    }
}

/// Control characters other than white space, and Unicode's noncharacters.
pub(super) fn is_forbidden(c: char) -> bool {
    (c.is_control() && !matches!(c, '\n' | '\t' | '\r'))
        || matches!(c, '\u{fdd0}'..='\u{fdef}')
        || u32::from(c) & 0xfffe == 0xfffe
}

/// How TeX that cannot be typeset is shown.
pub fn tex_as_code(tex: &str) -> String {
    format!("<code class=\"tex\">{}</code>", escape(tex.trim()))
}

/// Where a link leads.
#[derive(Debug, PartialEq)]
pub(super) enum Address {
    /// `http`, `https` or `mailto`, ready for an attribute.
    Outside(String),
    Relative(String),
    Refused,
}

impl Address {
    pub fn of(address: &str) -> Self {
        // Browsers skip these characters, so `java\tscript:` is a scheme to them.
        let address: String = address.trim().chars().filter(|c| !is_forbidden(*c) && !c.is_control()).collect();
        let address = address.trim_start();
        let head = address.split(['/', '\\', '?', '#']).next().unwrap_or_default();
        match head.split_once(':') {
            Some((scheme, _)) if ["http", "https", "mailto"].iter().any(|safe| scheme.eq_ignore_ascii_case(safe)) => {
                Self::Outside(escape(&percent_encoded(address)).into_owned())
            }
            Some((scheme, _)) if scheme.eq_ignore_ascii_case("doi") => {
                let doi = percent_encoded(address[scheme.len() + 1..].trim_start_matches([' ', '/']));
                Self::Outside(format!("https://doi.org/{}", escape(&doi.replace('#', "%23").replace('?', "%3F"))))
            }
            // `notes.md:12` is a file and a line, not a scheme.
            Some((name, lines)) if name.contains('.') && lines.starts_with(|c: char| c.is_ascii_digit()) => {
                Self::Relative(format!("./{address}"))
            }
            Some(_) => Self::Refused,
            None if address.is_empty() || address.bytes().take_while(|b| b"/\\".contains(b)).count() > 1 => {
                Self::Refused
            }
            None => Self::Relative(address.to_owned()),
        }
    }
}

/// An address with each `%20` and its like replaced by what it stands for.
pub fn percent_decoded(address: &str) -> String {
    percent_decode_str(address).decode_utf8_lossy().into_owned()
}

/// Encodes only what no address may hold, so an escape that the author typed stays as it is.
fn percent_encoded(address: &str) -> String {
    const FORBIDDEN: &AsciiSet =
        &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'\\').add(b'^').add(b'`').add(b'{').add(b'|').add(b'}');
    utf8_percent_encode(address, FORBIDDEN).to_string()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn each_character_is_escaped_by_itself(text in "[a<>&\"'\n\t\0\x7f\u{85}é音\u{fdd0}\u{1ffff}😀]{0,12}") {
            let spelled = |c: char| replacement(c).map_or_else(|| c.to_string(), str::to_owned);
            prop_assert_eq!(escape(&text), text.chars().map(spelled).collect::<String>());
        }
    }
}
