//! The last check on MathML: only known elements and attributes, balanced, with no link and no id.

use super::html::is_forbidden;

/// A box is typeset as a colour that nobody picks, and that colour is then turned into a border.
pub(super) const BOX_TEX: &str = "\\color[RGB]{1,2,3}";
const BOX_COLOUR: &str = "color:#010203;";
const BOX_STYLE: &str = "border:1px solid;padding:.25em .35em;";

const DEEPEST: usize = 256;

fn is_known_element(name: &str) -> bool {
    matches!(
        name,
        "mi" | "mo"
            | "mn"
            | "mrow"
            | "mspace"
            | "msub"
            | "msup"
            | "mtext"
            | "math"
            | "msubsup"
            | "mfrac"
            | "mover"
            | "munder"
            | "munderover"
            | "msqrt"
            | "mroot"
            | "mtable"
            | "mtr"
            | "mtd"
            | "mpadded"
            | "menclose"
            | "mphantom"
            | "mstyle"
            | "mmultiscripts"
            | "mprescripts"
            | "b"
            | "i"
            | "em"
            | "code"
            | "span"
            | "u"
            | "s"
    )
}

fn is_known_attribute(name: &str) -> bool {
    matches!(
        name,
        "lspace"
            | "rspace"
            | "stretchy"
            | "form"
            | "mathvariant"
            | "display"
            | "style"
            | "class"
            | "width"
            | "height"
            | "depth"
            | "voffset"
            | "minsize"
            | "maxsize"
            | "symmetric"
            | "largeop"
            | "movablelimits"
            | "accent"
            | "accentunder"
            | "linethickness"
            | "displaystyle"
            | "scriptlevel"
            | "columnspan"
            | "rowspan"
            | "mathsize"
            | "notation"
    )
}

pub(super) fn checked(mut mathml: &str) -> Result<String, String> {
    let refuse = || "it holds markup, which is not typeset".to_owned();
    let (mut safe, mut open) = (String::with_capacity(mathml.len()), Vec::with_capacity(16));
    while let Some((text, rest)) = split_at_sign(mathml, b'<') {
        put_text(&mut safe, text);
        let from_tag = &mathml[text.len()..];
        if !rest.starts_with(|c: char| c == '/' || c.is_ascii_alphabetic()) {
            safe.push_str("&lt;");
            mathml = rest;
            continue;
        }
        let (tag, rest) = split_at_sign(rest, b'>').ok_or_else(refuse)?;
        mathml = rest;
        if let Some(name) = tag.strip_prefix('/') {
            open.pop().filter(|last| *last == name).ok_or_else(refuse)?;
            if name != "a" {
                safe.push_str(&from_tag[..from_tag.len() - rest.len()]);
            }
            continue;
        }
        let (name, attributes) =
            tag.split_at(tag.bytes().position(|byte| matches!(byte, b' ' | b'/')).unwrap_or(tag.len()));
        if !tag.ends_with('/') {
            open.push(name);
        }
        if open.len() > DEEPEST {
            return Err(format!("it is nested past the limit of {DEEPEST} elements"));
        }
        if name != "a" {
            put_tag(&mut safe, name, attributes).ok_or_else(refuse)?;
        }
    }
    if open.is_empty() { Ok(safe) } else { Err(refuse()) }
}

/// As `split_once` at an ASCII sign, and quicker over the few bytes of a tag.
fn split_at_sign(text: &str, sign: u8) -> Option<(&str, &str)> {
    let at = text.bytes().position(|byte| byte == sign)?;
    Some((&text[..at], &text[at + 1..]))
}

/// The characters of checked MathML, with `_` and `^` lost.
pub(super) fn words(mathml: &str) -> String {
    let text: String = mathml.split('<').filter_map(|rest| Some(rest.split_once('>')?.1)).collect();
    let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&nbsp;", " "), ("&amp;", "&")];
    entities.iter().fold(text, |text, (entity, character)| text.replace(entity, character))
}

fn put_tag(safe: &mut String, name: &str, mut attributes: &str) -> Option<()> {
    safe.push('<');
    safe.push_str(is_known_element(name).then_some(name)?);
    while let Some(at) = attributes.as_bytes().windows(2).position(|pair| pair == b"=\"") {
        let (value, rest) = split_at_sign(&attributes[at + 2..], b'"')?;
        let key = attributes[..at].trim();
        if is_known_attribute(key) && !value.contains(['<', '&', '\\', '/']) && !value.contains("url") {
            safe.extend([" ", key, "=\"", if value == BOX_COLOUR { BOX_STYLE } else { value }, "\""]);
        }
        attributes = rest;
    }
    if attributes.ends_with('/') {
        safe.push('/');
    }
    safe.push('>');
    Some(())
}

/// The converter escapes most text, but writes some single characters as they are.
fn put_text(safe: &mut String, text: &str) {
    for (at, c) in text.char_indices() {
        match c {
            '&' if !["&amp;", "&lt;", "&gt;", "&quot;", "&nbsp;"].iter().any(|name| text[at..].starts_with(name)) => {
                safe.push_str("&amp;");
            }
            '>' => safe.push_str("&gt;"),
            _ => safe.push(if is_forbidden(c) { '\u{fffd}' } else { c }),
        }
    }
}
