//! What the class cell of a claims ledger says: its classes, and its standing.

use super::Standing;
use super::lines::plain;

const SUPPORTING: &[&str] = &["proved", "demonstrated", "replicated", "predicted", "exploratory"];
const ADVERSE: &[&str] = &["refuted", "falsified", "retracted", "missed", "void", "witness", "revised"];
/// A row that has one of these is never plain support, whatever else it says and whatever words its ledger names.
const REFUTING_WORDS: &[&str] = &["refuted", "falsified", "retracted", "disconfirmed", "disproved", "disproven"];
/// Words of support that count in a column of outcomes, where a class would not be written.
const HELD_WORDS: &[&str] = &[
    "confirmed",
    "supported",
    "replicated",
    "proved",
    "proven",
    "demonstrated",
    "verified",
    "passed",
    "pass",
    "hit",
    "held",
    "holds",
];
const FELL_WORDS: &[&str] = &[
    "rejected",
    "unsupported",
    "contradicted",
    "withdrawn",
    "killed",
    "void",
    "refutes",
    "refutation",
    "overturned",
    "invalidated",
    "reversed",
    "opposite",
    "wrong",
    "false",
    "unconfirmed",
];
const OPEN_WORDS: &[&str] = &[
    "open",
    "pending",
    "untested",
    "planned",
    "proposed",
    "running",
    "progress",
    "tbd",
    "todo",
    "registered",
    "preregistered",
    "sealed",
    "draft",
    "inconclusive",
    "conjecture",
    "yet",
    "n/a",
];
const ADVERSE_WORDS: &[&str] = &["miss", "missed", "misses", "fail", "failed", "fails", "partial", "negative"];
/// Words of doubt. They give no standing alone, but a row that has one is never plain support.
const DOUBTING_WORDS: &[&str] = &["withdrawn", "partially", "partly", "failure", "failures", "failing"];
const MET_WORDS: &[&str] = &["hit", "pass", "passed", "confirmed"];
const NEGATIONS: &[&str] = &["not", "no", "never", "cannot", "nor", "neither", "without"];
/// Words that may stand between a negation and what it denies, as in "not yet been confirmed".
const FILLERS: &[&str] = &["a", "an", "the", "yet", "be", "been", "longer", "quite", "fully"];
/// Words that show that the outcome after them has not happened yet.
const HOPES: &[&str] = &["be", "will", "would", "should", "must", "might", "if", "until", "awaiting"];

/// A ledger's own words for and against a claim. A list that is absent keeps its defaults.
#[derive(Clone, Copy, Debug, Default)]
pub struct Vocabulary<'a> {
    pub supports: Option<&'a [String]>,
    pub against: Option<&'a [String]>,
}

/// What kind of thing a column's cells say.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Column {
    /// Tags such as `[proved]`.
    Class,
    /// Hopes, which count only beside a word that says they were met.
    Target,
    /// Plain words, as under Status, Verdict or Outcome.
    Outcome,
}

impl Column {
    pub fn under(header: &str) -> Self {
        match plain(header).to_lowercase() {
            header if header.contains("target") => Self::Target,
            header if header.starts_with("class") => Self::Class,
            _ => Self::Outcome,
        }
    }
}

/// Whether a cell that gives no standing is meant to give none.
pub fn is_left_open(cell: &str) -> bool {
    let text = plain(cell).to_lowercase();
    !text.contains(char::is_alphabetic) || OPEN_WORDS.iter().any(|word| occurrences(&text, word).next().is_some())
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

pub fn standing(cell: &str, column: Column, vocabulary: Vocabulary) -> Standing {
    let marked = ["<del>", "</del>", "<s>", "</s>"].iter().fold(cell.to_owned(), |cell, tag| cell.replace(tag, "~~"));
    let text = plain(&marked).to_lowercase();
    // What is struck out gives no support. Spaces stand for it, so that places in the two texts agree.
    let blank = |(n, part): (usize, &str)| if n % 2 == 0 { part.to_owned() } else { " ".repeat(part.len()) };
    let unstruck = text.split("~~").enumerate().map(blank).collect::<Vec<_>>().join("  ");
    let affirmed = |word: &&str| occurrences(&text, word).any(|at| !is_negated(&text[..at]));
    let is_refuted = REFUTING_WORDS.iter().any(|word| achieved(&text, word).next().is_some());
    if vocabulary.supports.is_some() || vocabulary.against.is_some() {
        let standing = first_match(&text, &unstruck, vocabulary);
        return if standing == Standing::Supports && is_refuted { Standing::Mixed } else { standing };
    }
    let classes = classes(cell);
    let is_met = |word: &&str| achieved(&unstruck, word).any(|at| words_back(&unstruck[..at]).next() != Some("to"));
    let holds = |class: &String| SUPPORTING.contains(&class.as_str()) && achieved(&unstruck, class).next().is_some();
    let supports = classes.iter().any(holds) && (column != Column::Target || MET_WORDS.iter().any(is_met));
    let (held, fell) = if column == Column::Outcome { in_plain_words(&text, &unstruck) } else { (false, false) };
    let supports = supports || held;
    let says = |word: &&str| occurrences(&text, word).any(|at| !text[..at].ends_with("non-"));
    let against = classes.iter().any(|class| is_adverse(class)) || ADVERSE_WORDS.iter().any(says);
    let is_doubted = supports && DOUBTING_WORDS.iter().chain(REFUTING_WORDS).any(affirmed);
    let against = against || is_refuted || fell || is_doubted;
    of_sides(supports, against)
}

/// Whether an outcome says that its claim held, and whether that it fell. Support is never plain beside a denial.
fn in_plain_words(text: &str, unstruck: &str) -> (bool, bool) {
    let spaced = |text: &str| text.replace(['_', '-'], " ").replace("held out", "");
    let (text, unstruck) = (spaced(text), spaced(unstruck));
    let denies = |part: &str| {
        let mut words = part.split(|c: char| !c.is_alphanumeric() && c != '\'' && c != '’');
        words.any(|word| {
            NEGATIONS.contains(&word) || ["non", "un"].contains(&word) || word.ends_with("n't") || word.ends_with("n’t")
        })
    };
    let clause_before = |at: usize| unstruck[..at].rsplit([',', ';', '.', '(', '—']).next().unwrap_or_default();
    let is_met = |word: &&str| achieved(&unstruck, word).any(|at| !denies(clause_before(at)));
    let speaks_of_holding =
        HELD_WORDS.iter().any(|word| occurrences(&text, word).next().is_some()) || text.contains("replicate");
    let is_denied = speaks_of_holding && denies(&text) && !text.contains("not yet");
    let has_fallen = FELL_WORDS.iter().any(|word| achieved(&text, word).next().is_some());
    (HELD_WORDS.iter().any(is_met), is_denied || has_fallen)
}

/// The standing of several cells, any of which may be the class cell.
pub fn together(standings: &[Standing]) -> Standing {
    let has = |side| standings.contains(&side) || standings.contains(&Standing::Mixed);
    of_sides(has(Standing::Supports), has(Standing::Against))
}

fn of_sides(supports: bool, against: bool) -> Standing {
    match (supports, against) {
        (true, true) => Standing::Mixed,
        (true, false) => Standing::Supports,
        (false, true) => Standing::Against,
        (false, false) => Standing::None,
    }
}

fn first_match(text: &str, unstruck: &str, vocabulary: Vocabulary) -> Standing {
    let words = |own: Option<&[String]>, defaults: &[&str]| -> Vec<String> {
        let typed = |own: &[String]| own.iter().map(|word| plain(word).to_lowercase()).collect();
        own.map_or_else(|| defaults.iter().map(|word| (*word).to_owned()).collect(), typed)
    };
    let lists = [
        (Standing::Against, words(vocabulary.against, &[ADVERSE, ADVERSE_WORDS].concat())),
        (Standing::Supports, words(vocabulary.supports, SUPPORTING)),
    ];
    let matches = lists.iter().flat_map(|(standing, words)| {
        let place = move |word| match standing {
            Standing::Against => occurrences(text, word).next(),
            _ => achieved(unstruck, word).next(),
        };
        words.iter().filter_map(move |word| Some((place(word.as_str())?, word.len(), *standing)))
    });
    let first = matches.min_by_key(|(at, length, _)| (*at, std::cmp::Reverse(*length)));
    first.map_or(Standing::None, |(.., standing)| standing)
}

/// The last few words of a text, the nearest first. One that punctuation follows is empty.
fn words_back(before: &str) -> impl Iterator<Item = &str> {
    let before = before.strip_suffix(['[', '-']).unwrap_or(before);
    before.split_whitespace().rev().take(4).map(|word| {
        let start = word.trim_end_matches(|c: char| c.is_alphanumeric() || matches!(c, '\'' | '’')).len();
        &word[start..]
    })
}

fn is_negated(before: &str) -> bool {
    let word = words_back(before).find(|word| !FILLERS.contains(word));
    word.is_some_and(|word| NEGATIONS.contains(&word) || word.ends_with("n't") || word.ends_with("n’t"))
}

/// Where a word of support is neither denied nor only hoped for.
fn achieved<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_hoped = |before| words_back(before).next().is_some_and(|word| HOPES.contains(&word));
    occurrences(text, word).filter(move |at| !is_negated(&text[..*at]) && !is_hoped(&text[..*at]))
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
