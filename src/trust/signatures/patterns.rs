//! OpenSSH's lists of patterns, such as `*@example.org,!guest@example.org`.

/// Whether a pattern of the list matches, and none that starts with `!`.
pub fn list_matches(list: &str, text: &str) -> bool {
    let is_excluded = list.split(',').filter_map(|item| item.strip_prefix('!')).any(|item| matches(item, text));
    !is_excluded && list.split(',').any(|item| !item.starts_with('!') && matches(item, text))
}

/// `*` stands for any bytes and `?` for one. Unlike in a glob, nothing else is special.
fn matches(pattern: &str, text: &str) -> bool {
    let text = text.as_bytes();
    // For each length, whether the pattern so far matches that much of the text.
    let mut matched = vec![false; text.len() + 1];
    matched[0] = true;
    for wanted in pattern.bytes() {
        if wanted == b'*' {
            (0..text.len()).for_each(|at| matched[at + 1] |= matched[at]);
        } else {
            (0..text.len()).rev().for_each(|at| matched[at + 1] = matched[at] && [b'?', text[at]].contains(&wanted));
            matched[0] = false;
        }
    }
    matched[text.len()]
}
