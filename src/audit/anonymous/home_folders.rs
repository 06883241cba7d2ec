//! Logs and results hold paths from the machine that ran them, and a home folder is named after its user.

use std::borrow::Cow;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

const WITHHELD: &str = "withheld";
/// How far back the start of a path is looked for, and how far on the end of a name, in bytes.
const REACH: usize = 100;

/// JSON doubles a backslash, and doubles it again in a text that was quoted before.
static HOMES: LazyLock<AhoCorasick> = LazyLock::new(|| {
    AhoCorasick::new(["/home/", "/Users/", r":\Users\", r":\\Users\\", r":\\\\Users\\\\"])
        .expect("a few short patterns")
});

/// Only the user's name goes, since the rest of a path may tell a reader which file was meant.
pub fn hide_in(text: &str) -> Cow<'_, str> {
    let (mut hidden, mut copied) = (String::new(), 0);
    for found in HOMES.find_iter(text) {
        let is_windows = text[found.start()..].starts_with(':');
        let name = name_at(&text[found.end()..], is_windows);
        if found.start() >= copied && !name.is_empty() && (is_windows || ends_in_a_path(&text[..=found.start()])) {
            hidden.extend([&text[copied..found.end()], WITHHELD]);
            copied = found.end() + name.len();
        }
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(hidden + &text[copied..]) }
}

/// On Windows a name may have spaces, so it runs to the next backslash.
fn name_at(text: &str, is_windows: bool) -> &str {
    let text = &text[..text.floor_char_boundary(REACH)];
    let up_to = |also: &str| text.split(|c: char| !c.is_alphanumeric() && !also.contains(c)).next().unwrap_or_default();
    let spaced = up_to("._-@ ");
    let is_folder = is_windows && text[spaced.len()..].starts_with('\\') && !spaced.contains("  ");
    let is_escape = text[spaced.len()..].starts_with("\\\"");
    if is_folder && !is_escape { spaced } else { up_to("._-@").trim_end_matches('.') }
}

/// Whether the last word is an absolute path, as opposed to a web address, a link or a path in a repository.
fn ends_in_a_path(text: &str) -> bool {
    let near = &text[text.floor_char_boundary(text.len().saturating_sub(REACH))..];
    let word = near.rsplit(|c: char| c.is_whitespace() || "\"'`>([=;".contains(c)).next().unwrap_or_default();
    let before = &text[..text.len() - word.len()];
    if word.len() == near.len() && !before.is_empty() || ["href=\"", "src=\""].iter().any(|it| before.ends_with(it)) {
        return false;
    }
    // A column of a table, a key, a drive or the end of a line in JSON may stand before the path.
    let path = word.rsplit([',', ':']).next().and_then(|rest| rest.rsplit("\\n").next()).unwrap_or_default();
    word.starts_with("file:/") || !word.contains("://") && !word.contains("base64,") && path.starts_with('/')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_of_a_home_folder_is_withheld() {
        for text in [
            "/home/NAME/run.py",
            r"Done\n/home/NAME/run.py",
            "<b>&quot;/Users/NAME&quot;</b>",
            "--out=/nfs/home/NAME/a in /home/NAME.",
            "1,/home/NAME/a file:///home/NAME/a C:/Users/NAME/a",
            r#"C:\Users\NAME\a "C:\\Users\\NAME\\a""#,
        ] {
            let hidden = text.replace("NAME", WITHHELD);
            assert_eq!(hide_in(&text.replace("NAME", "zoë.o-k")), hidden);
            assert_eq!(hide_in(&hidden), hidden);
        }
        assert_eq!(hide_in(r"C:\Users\Ada Byron\a"), r"C:\Users\withheld\a");
    }

    #[test]
    fn other_paths_stay() {
        for text in [
            "https://example.org/home/news",
            "data/home/visits.csv ../home/a.html",
            "<a href=\"/home/about\">",
            "data:image/jpeg;base64,/9j/home/AAAA",
        ] {
            assert_eq!(hide_in(text), text);
        }
    }
}
