//! Users' text in Markdown. It goes into code spans, because on GitHub and GitLab a backslash does not stop a
//! mention, a reference to an issue or a bare address from becoming a link.

use std::collections::BTreeSet;

use crate::credentials;

/// The most characters of one text that are shown.
const LONGEST: usize = 600;

/// What stands for a line break. It can matter, as it ends a comment in an expression.
pub const LINE_BREAK: &str = "↵";

/// A code span on one line. It is not for a table, where a pipe would end the cell.
pub fn code(text: &str) -> String {
    let shown = |c: char| match c {
        _ if c.is_whitespace() => ' ',
        // These reverse the text that follows them.
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    let hidden = credentials::hide(text.trim()).replace('\n', LINE_BREAK);
    let cut = hidden.chars().nth(LONGEST).map(|_| '…');
    let text: String = hidden.chars().take(LONGEST).map(shown).chain(cut).collect();
    let runs: BTreeSet<usize> = text.split(|c| c != '`').map(str::len).collect();
    let fence = "`".repeat((1..=runs.len() + 1).find(|length| !runs.contains(length)).unwrap_or(1));
    let pad = if text.is_empty() || text.contains('`') { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// An old and a new text as code spans. Long ones start shortly before their first difference, so that it is never cut.
pub fn code_pair(old: Option<&str>, new: Option<&str>) -> [Option<String>; 2] {
    let sides = [old, new].map(|side| side.map(credentials::hide));
    let skipped = match &sides {
        [Some(old), Some(new)] => skipped(old, new),
        _ => 0,
    };
    let cut = (skipped > 0).then_some('…');
    sides.map(|side| side.map(|text| code(&cut.into_iter().chain(text.chars().skip(skipped)).collect::<String>())))
}

/// Whether two texts still differ past what [`code_pair`] shows of them. One that is absent counts as empty.
pub fn differ_past_the_cut(old: &str, new: &str) -> bool {
    let [old, new] = [old, new].map(credentials::hide);
    let same_end = old.chars().rev().zip(new.chars().rev()).take_while(|(a, b)| a == b).count();
    let longer = old.chars().count().max(new.chars().count());
    // The ellipsis at the start takes one place.
    longer > LONGEST && longer - same_end >= skipped(&old, &new) + LONGEST
}

/// How many characters at the start of both are left out.
fn skipped(old: &str, new: &str) -> usize {
    const LEAD: usize = 80;
    let is_long = old.chars().count().max(new.chars().count()) > LONGEST;
    old.chars().zip(new.chars()).take_while(|(a, b)| is_long && a == b).count().saturating_sub(LEAD)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use pulldown_cmark::{Event, Options, Parser, Tag};

    use super::*;

    #[test]
    fn a_difference_at_the_end_of_a_long_test_is_shown() {
        let [old, new] = ["0.8", "0.5"].map(|bar| format!("{}x > {bar}", "a + ".repeat(500)));
        let [old, new] = code_pair(Some(&old), Some(&new)).map(Option::unwrap);
        assert!(old.starts_with("`…") && old.ends_with("x > 0.8`") && new.ends_with("x > 0.5`"), "{old} {new}");
    }

    #[test]
    fn a_second_difference_past_the_cut_is_noticed() {
        let test = |first, last| format!("{first} + {}{last}", "a + ".repeat(500));
        assert!(differ_past_the_cut(&test(1, 8), &test(2, 5)));
        assert!(!differ_past_the_cut(&test(1, 8), &test(20, 8)) && !differ_past_the_cut(&test(1, 8), &test(1, 5)));
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn no_text_becomes_markup(text in r"([`a \n\r|\\$*_~]|<b>|\[x\]\(y\)|@me|#1|www\.a\.org|:x:|&lt;){0,12}") {
            let line = format!("said: {} and `so` on", code(&text));
            for event in Parser::new_ext(&line, Options::all()) {
                match event {
                    Event::Text(words) => prop_assert!(["said: ", " and ", " on"].contains(&&*words), "{}", line),
                    Event::Code(_) | Event::Start(Tag::Paragraph) | Event::End(_) => {}
                    other => prop_assert!(false, "{:?} in {}", other, line),
                }
            }
        }
    }
}
