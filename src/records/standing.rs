//! What the class cell of a claims ledger says: its classes, and its standing.

use super::Standing;
use super::lines::plain;

const SUPPORTING: &[&str] = &["proved", "demonstrated", "replicated", "predicted", "exploratory"];
const ADVERSE: &[&str] = &["refuted", "missed", "void", "witness", "revised"];
const ADVERSE_WORDS: &[&str] = &["miss", "missed", "misses", "fail", "failed", "fails", "partial", "negative"];
/// These give no standing by themselves, but a row that has one is never plain support.
const DOUBTING_WORDS: &[&str] = &["refuted", "falsified", "retracted", "withdrawn", "partially"];
const MET_WORDS: &[&str] = &["hit", "pass", "passed", "confirmed"];

/// A ledger's own words for and against a claim. A list that is absent keeps its defaults.
#[derive(Clone, Copy, Debug, Default)]
pub struct Vocabulary<'a> {
    pub supports: Option<&'a [String]>,
    pub against: Option<&'a [String]>,
}

fn is_adverse(class: &str) -> bool {
    class.starts_with("refuted") || ADVERSE.contains(&class)
}

/// The `[word]` tags of a cell, in lower case, each once. A link's text is a tag only if it is a known class.
pub fn classes(cell: &str) -> Vec<String> {
    let (mut classes, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
    for (inside, after) in cell.split('[').skip(1).filter_map(|rest| rest.split_once(']')) {
        let class = inside.trim_matches(['*', '`', '_', '\\']).to_lowercase();
        let is_word = class.starts_with(char::is_alphabetic) && class.chars().all(|c| c.is_alphanumeric() || c == '-');
        let known = SUPPORTING.contains(&class.as_str()) || is_adverse(&class);
        if is_word && (known || !after.starts_with(['(', ']'])) && seen.insert(class.clone()) {
            classes.push(class);
        }
    }
    classes
}

/// `is_target` says that the column holds hopes, which count only beside a word that says they were met.
pub fn standing(cell: &str, is_target: bool, vocabulary: Vocabulary) -> Standing {
    let text = plain(cell).to_lowercase();
    if vocabulary.supports.is_some() || vocabulary.against.is_some() {
        return first_match(&text, vocabulary);
    }
    let classes = classes(cell);
    let affirmed = |word: &&str| occurrences(&text, word).any(|at| !is_negated(&text[..at]));
    let supports = classes.iter().any(|class| SUPPORTING.contains(&class.as_str()))
        && (!is_target || MET_WORDS.iter().any(affirmed));
    let says = |word: &&str| occurrences(&text, word).any(|at| !text[..at].ends_with("non-"));
    let against = classes.iter().any(|class| is_adverse(class)) || ADVERSE_WORDS.iter().any(says);
    let against = against || (supports && DOUBTING_WORDS.iter().any(affirmed));
    match (supports, against) {
        (true, true) => Standing::Mixed,
        (true, false) => Standing::Supports,
        (false, true) => Standing::Against,
        (false, false) => Standing::None,
    }
}

fn first_match(text: &str, vocabulary: Vocabulary) -> Standing {
    let words = |own: Option<&[String]>, defaults: &[&str]| -> Vec<String> {
        let typed = |own: &[String]| own.iter().map(|word| plain(word).to_lowercase()).collect();
        own.map_or_else(|| defaults.iter().map(|word| (*word).to_owned()).collect(), typed)
    };
    let lists = [
        (Standing::Against, words(vocabulary.against, &[ADVERSE, ADVERSE_WORDS].concat())),
        (Standing::Supports, words(vocabulary.supports, SUPPORTING)),
    ];
    let matches = lists.iter().flat_map(|(standing, words)| {
        let counts = move |at: &usize| *standing == Standing::Against || !is_negated(&text[..*at]);
        words.iter().filter_map(move |word| Some((occurrences(text, word).find(counts)?, word.len(), *standing)))
    });
    let first = matches.min_by_key(|(at, length, _)| (*at, std::cmp::Reverse(*length)));
    first.map_or(Standing::None, |(.., standing)| standing)
}

fn is_negated(before: &str) -> bool {
    let before = before.strip_suffix("yet ").unwrap_or(before);
    ["not ", "not-", "no ", "never "]
        .iter()
        .any(|word| before.strip_suffix(word).is_some_and(|rest| !rest.ends_with(char::is_alphanumeric)))
}

/// Where `word` stands in `text` without being part of a longer word.
fn occurrences<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    // Scripts without spaces or letter case have no edges to their words.
    let joins = |c: char| c.is_lowercase() || c.is_uppercase() || c.is_ascii_digit();
    text.match_indices(word).map(|(at, _)| at).filter(move |at| {
        !(word.is_empty()
            || word.starts_with(joins) && text[..*at].ends_with(joins)
            || word.ends_with(joins) && text[at + word.len()..].starts_with(joins))
    })
}
