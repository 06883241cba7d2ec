//! Text as terms. `templates/scripts/search.js` splits queries alike.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// A longer run of letters is cut to this many, which still holds a SHA-256.
const LONGEST_TERM: usize = 64;
/// How many letters make a term in a script that is written without spaces.
const WINDOW: usize = 3;

/// Lower case, without accents.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(text.len());
    for c in text.nfkd().flat_map(char::to_lowercase).filter(|c| !is_combining_mark(*c)) {
        match c {
            'ß' => folded += "ss",
            'æ' => folded += "ae",
            'œ' => folded += "oe",
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            'ς' => folded.push('σ'),
            _ => folded.push(c),
        }
    }
    folded
}

/// Scripts that put no space between words: Chinese, Japanese, Thai, Lao, Burmese, Khmer, the Tai scripts, Balinese and Javanese.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}')
        || matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{1950}'..='\u{19df}')
        || matches!(c, '\u{1a20}'..='\u{1aaf}' | '\u{1b05}'..='\u{1b7f}' | '\u{a984}'..='\u{a9df}')
}

/// Splits a run of letters and digits. Without spaces a word may start at any letter, so a term starts at each.
fn split_run(mut rest: &str, emit: &mut impl FnMut(&str)) {
    while let Some(first) = rest.chars().next() {
        let (length, step) = if is_unspaced(first) {
            (rest.chars().take(WINDOW).take_while(|c| is_unspaced(*c)).map(char::len_utf8).sum(), first.len_utf8())
        } else {
            let end = rest.find(is_unspaced).unwrap_or(rest.len());
            (end, end)
        };
        emit(&rest[..length]);
        rest = &rest[step..];
    }
}

/// A term, and a number that no other short term has, by which it is quicker to find.
#[derive(Clone, Copy)]
pub struct Term<'a> {
    pub text: &'a str,
    /// Its bytes from the lowest, if they are fewer than 16. None of them is zero.
    pub key: Option<u128>,
}

impl<'a> Term<'a> {
    pub fn new(text: &'a str) -> Self {
        let key = (text.len() < 16).then(|| text.bytes().rfold(0, |key, byte| key << 8 | u128::from(byte)));
        Self { text, key }
    }
}

/// A 1 in each byte.
const ONES: u128 = u128::MAX / 255;

pub fn for_each_term(text: &str, mut each: impl FnMut(Term)) {
    let lower_or_zero =
        |byte: u8| if byte.is_ascii_alphanumeric() | !byte.is_ascii() { byte.to_ascii_lowercase() } else { 0 };
    let mut words = Vec::with_capacity(text.len() + 16);
    words.extend(text.bytes().map(lower_or_zero));
    words.extend([0; 16]);
    let words = String::from_utf8(words).expect("only ASCII was changed");
    let mut start = 0;
    while let Some(next) = words.as_bytes()[start..].first_chunk().copied().map(u128::from_le_bytes) {
        // Nearly every word is short and ASCII. Its end is found in one step, and it needs no Unicode tables.
        let length = ((next.wrapping_sub(ONES) | next) & (0x80 * ONES)).trailing_zeros() as usize / 8;
        if length < 16 && words.as_bytes()[start + length] == 0 {
            if length > 0 {
                each(Term { text: &words[start..start + length], key: Some(next & ((1 << (8 * length)) - 1)) });
            }
            start += length + 1;
            continue;
        }
        let word = words[start..].split('\0').next().unwrap_or_default();
        let mut emit = |term: &str| each(Term::new(&term[..term.floor_char_boundary(LONGEST_TERM)]));
        fold(word).split(|c: char| !c.is_alphanumeric()).for_each(|run| split_run(run, &mut emit));
        start += word.len() + 1;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn terms(text: &str) -> Vec<String> {
        let mut terms = Vec::new();
        for_each_term(text, |term| {
            assert_eq!(term.key, Term::new(term.text).key, "{}", term.text);
            terms.push(term.text.to_owned());
        });
        terms
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn terms_are_the_folded_runs_of_letters_and_digits(text in "([a-cX-Z09]{0,18}[ \0\x01_.Éß—α\x7f]?){0,9}") {
            let folded = fold(&text);
            let runs = folded.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty());
            let expected: Vec<&str> = runs.map(|run| &run[..run.floor_char_boundary(LONGEST_TERM)]).collect();
            prop_assert_eq!(terms(&text), expected);
        }
    }

    #[test]
    fn terms_are_folded_and_split() {
        let expected = ["naive", "strasse", "x2", "0", "467", "ab", "音楽", "楽", "cd", "lodz"];
        assert_eq!(terms("Naïve STRAßE—x²; 0.467 ab音楽cd Łódź"), expected);
    }

    #[test]
    fn a_term_starts_at_each_letter_of_an_unspaced_alphabet() {
        assert_eq!(terms("abทดลองcd"), ["ab", "ทดล", "ดลอ", "ลอง", "อง", "ง", "cd"]);
    }
}
