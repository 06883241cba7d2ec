//! Users' text in Markdown. It goes into code spans, because on GitHub and GitLab a backslash does not stop a
//! mention, a reference to an issue or a bare address from becoming a link.

use std::collections::BTreeSet;

use crate::credentials;

/// The most characters of one text that are shown.
const LONGEST: usize = 600;

/// A code span on one line. It is not for a table, where a pipe would end the cell.
pub fn code(text: &str) -> String {
    let shown = |c: char| match c {
        _ if c.is_whitespace() => ' ',
        // These reverse the text that follows them.
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    let hidden = credentials::hide(text.trim());
    let cut = hidden.chars().nth(LONGEST).map(|_| '…');
    let text: String = hidden.chars().take(LONGEST).map(shown).chain(cut).collect();
    let runs: BTreeSet<usize> = text.split(|c| c != '`').map(str::len).collect();
    let fence = "`".repeat((1..=runs.len() + 1).find(|length| !runs.contains(length)).unwrap_or(1));
    let pad = if text.is_empty() || text.contains('`') { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// An old and a new text as code spans. Long ones start shortly before their first difference, so that it is never cut.
pub fn code_pair(old: Option<&str>, new: Option<&str>) -> [Option<String>; 2] {
    const LEAD: usize = 80;
    let sides = [old, new].map(|side| side.map(credentials::hide));
    let skipped = match &sides {
        [Some(old), Some(new)] if old.chars().count().max(new.chars().count()) > LONGEST => {
            old.chars().zip(new.chars()).take_while(|(a, b)| a == b).count().saturating_sub(LEAD)
        }
        _ => 0,
    };
    let cut = (skipped > 0).then_some('…');
    sides.map(|side| side.map(|text| code(&cut.into_iter().chain(text.chars().skip(skipped)).collect::<String>())))
}

/// A finding's message, whose names stand in backticks. If anything else in it could be markup, it is all code.
pub fn message(text: &str) -> String {
    let pieces: Vec<&str> = text.split('`').collect();
    let is_plain = pieces.len() % 2 == 1
        && text.len() <= LONGEST
        && !text.contains("``")
        && pieces.iter().step_by(2).flat_map(|words| words.split(' ')).all(is_plain_word);
    if !is_plain {
        return code(text);
    }
    pieces.iter().enumerate().map(|(at, piece)| if at % 2 == 0 { (*piece).to_owned() } else { code(piece) }).collect()
}

fn is_plain_word(word: &str) -> bool {
    let word = word.strip_suffix(':').unwrap_or(word);
    // Such as `GH-12`.
    let is_reference = word.split('-').skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_address = word.to_ascii_lowercase().contains("www.");
    word.chars().all(|c| c.is_alphanumeric() || "().,;'’\"-".contains(c)) && !is_reference && !is_address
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

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn no_text_becomes_markup(text in r"([`a \n\r|\\$*_~]|<b>|\[x\]\(y\)|@me|#1|www\.a\.org|:x:|&lt;){0,12}") {
            for line in [code(&text), message(&text)].map(|shown| format!("said: {shown} and `so` on")) {
                for event in Parser::new_ext(&line, Options::all()) {
                    match event {
                        Event::Text(words) => prop_assert!(words.split(' ').all(is_plain_word), "{}", line),
                        Event::Code(_) | Event::Start(Tag::Paragraph) | Event::End(_) => {}
                        other => prop_assert!(false, "{:?} in {}", other, line),
                    }
                }
            }
        }
    }
}
