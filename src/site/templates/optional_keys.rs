//! Lets a project's template print a key of a value that may be `none`, as in `{{ entry.status.word }}`.
//!
//! Such a value must stay false in an `if`, and Tera refuses to print a key of `none`. So those tags are rewritten.

use super::tags::{next_tag, raw_end};

/// The documented variables that are `none` on some pages, and have keys on the others.
const OPTIONAL: [&str; 3] = ["status", "previous", "next"];

/// The same template, line for line, in which such a tag prints nothing where the value is `none`.
pub fn guard(source: &str) -> String {
    let (mut out, mut copied, mut at) = (String::new(), 0, 0);
    while let Some(tag) = next_tag(source, at) {
        let (opening, inner) = (&source[tag.start..tag.start + 2], &source[tag.start + 2..tag.end - 2]);
        let is_padding = |c: char| c == '-' || c.is_whitespace();
        let code = inner.trim_matches(is_padding);
        at = if opening == "{%" && code == "raw" { raw_end(source, tag.end) } else { tag.end };
        if let Some(condition) = condition(code).filter(|_| opening == "{{") {
            let end = tag.start + 2 + inner.trim_end_matches(is_padding).len();
            out.extend([&source[copied..end], " if ", &condition, " else none "]);
            copied = end;
        }
    }
    out + &source[copied..]
}

/// For a plain path through optional values, the test that they all exist.
fn condition(path: &str) -> Option<String> {
    let is_plain = path.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '.'));
    let prefixes = path.match_indices('.').map(|(at, _)| &path[..at]);
    let is_optional = |prefix: &&str| prefix.rsplit_once('.').is_some_and(|(_, key)| OPTIONAL.contains(&key));
    let optional: Vec<&str> = prefixes.filter(is_optional).collect();
    (is_plain && !optional.is_empty()).then(|| optional.join(" and "))
}
