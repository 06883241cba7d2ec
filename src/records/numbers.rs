//! Checks typed numbers against the numbers in their sources, at the precision printed.

use std::cmp::Ordering;

/// A decimal, exactly: `0.DIGITS × 10^magnitude`, with no zero at either end of the digits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Decimal {
    digits: Vec<u8>,
    magnitude: i64,
}

impl Decimal {
    /// `digits × 10^unit`.
    fn new(digits: &[u8], unit: i64) -> Self {
        let digits = &digits[digits.iter().take_while(|digit| **digit == b'0').count()..];
        let kept = digits.len() - digits.iter().rev().take_while(|digit| **digit == b'0').count();
        let magnitude = if kept == 0 { i64::MIN } else { unit + digits.len() as i64 };
        Self { digits: digits[..kept].to_vec(), magnitude }
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.magnitude, &self.digits).cmp(&(other.magnitude, &other.digits))
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Sign {
    Plus,
    Minus,
    /// After `±`, or a dash that may be punctuation.
    Either,
}

/// A number as some text prints it: `digits × 10^unit`.
#[derive(Clone, Debug)]
struct Printed<'a> {
    text: &'a str,
    sign: Sign,
    digits: Vec<u8>,
    unit: i64,
    /// It has a point or an exponent.
    decimal: bool,
    percent: bool,
    /// It is part of a name, a version, an address or a reference, and so measures nothing.
    label: bool,
}

impl Printed<'_> {
    /// The least and the greatest value that round to it, a tie going either way, times `10^shift`.
    fn bounds(&self, shift: i64) -> (Decimal, Decimal) {
        let with_five = |digits: &[u8]| Decimal::new(&[digits, b"5"].concat(), self.unit - 1 + shift);
        let mut less = self.digits.clone();
        let Some(last) = less.iter().rposition(|digit| *digit != b'0') else {
            return (Decimal::new(b"0", 0), with_five(&self.digits));
        };
        less[last] -= 1;
        less[last + 1..].fill(b'9');
        (with_five(&less), with_five(&self.digits))
    }
}

/// The numbers that some sources hold, ready to be asked about many times.
#[derive(Debug, Default)]
pub struct NumberIndex {
    /// Sizes, in order.
    positive: Vec<Decimal>,
    negative: Vec<Decimal>,
}

impl NumberIndex {
    pub fn new(sources: &[&str]) -> Self {
        let mut index = Self::default();
        // `[1,234.5]` may be one number or two, so a source holds both readings.
        for (source, grouped) in sources.iter().flat_map(|source| [(source, true), (source, false)]) {
            for number in printed(source, grouped) {
                for shift in [0, -2].into_iter().take(1 + usize::from(number.percent)) {
                    let size = Decimal::new(&number.digits, number.unit + shift);
                    if number.sign != Sign::Plus {
                        index.negative.push(size.clone());
                    }
                    if number.sign != Sign::Minus {
                        index.positive.push(size);
                    }
                }
            }
        }
        for sizes in [&mut index.positive, &mut index.negative] {
            sizes.sort_unstable();
            sizes.dedup();
        }
        index
    }

    fn holds(&self, number: &Printed) -> bool {
        let is_zero = number.digits.iter().all(|digit| *digit == b'0');
        [0, -2].into_iter().take(1 + usize::from(number.percent)).any(|shift| {
            let (least, greatest) = number.bounds(shift);
            let within = |sizes: &[Decimal]| {
                sizes.get(sizes.partition_point(|size| *size < least)).is_some_and(|size| *size <= greatest)
            };
            ((is_zero || number.sign != Sign::Minus) && within(&self.positive))
                || ((is_zero || number.sign != Sign::Plus) && within(&self.negative))
        })
    }
}

/// The decimals and percentages in `typed` that no source holds at the printed precision, each once.
pub fn unsupported_by(typed: &str, sources: &[&NumberIndex]) -> Vec<String> {
    let typed = without_references(typed);
    let mut seen = rustc_hash::FxHashSet::default();
    printed(&typed, true)
        .filter(|number| (number.decimal || number.percent) && !number.label)
        .filter(|number| !sources.iter().any(|source| source.holds(number)) && seen.insert(number.text))
        .map(|number| number.text.to_owned())
        .collect()
}

/// Drops what is not a typed figure (live values, links' addresses and ids) and respells TeX's digits.
fn without_references(typed: &str) -> String {
    let mut kept = String::with_capacity(typed.len());
    for (n, part) in typed.split('`').enumerate() {
        kept.push_str(if n % 2 == 1 && part.starts_with("= ") { "" } else { part });
        kept.push(' ');
    }
    for (open, close) in [("](", ")"), ("[[", "]]")] {
        let mut parts = kept.split(open);
        let first = parts.next().unwrap_or_default();
        let rest = parts.map(|part| part.split_once(close).map_or(part, |(_, after)| after));
        kept = std::iter::once(first).chain(rest).collect::<Vec<_>>().join(" ");
    }
    kept
}

/// Every number of a text. With `grouped`, `1,234` is one number.
fn printed(text: &str, grouped: bool) -> impl Iterator<Item = Printed<'_>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let mut start = at + text[at..].find(|c: char| c.is_ascii_digit())?;
        if start > at
            && text[..start].ends_with('.')
            && !text[..start - 1].ends_with(|c: char| c.is_alphanumeric() || c == '.')
        {
            start -= 1;
        }
        let (number, end) = read(text, start, grouped);
        at = end;
        Some(number)
    })
}

fn leading_digits(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_digit).count()]
}

fn read(text: &str, start: usize, grouped: bool) -> (Printed<'_>, usize) {
    let whole = leading_digits(&text[start..]);
    let (mut digits, mut rest) = (whole.as_bytes().to_vec(), &text[start + whole.len()..]);
    while grouped && (1..=3).contains(&whole.len()) && !whole.starts_with('0') {
        let separators = [",", "{,}", "\\,", "\u{2009}", "\u{202f}", "\u{a0}", "_", "'"];
        let group = separators.iter().find_map(|separator| rest.strip_prefix(separator));
        let Some(group) = group.filter(|group| leading_digits(group).len() == 3) else { break };
        digits.extend(&group.as_bytes()[..3]);
        rest = &group[3..];
    }
    let fraction = rest.strip_prefix('.').map_or("", leading_digits);
    if !fraction.is_empty() {
        digits.extend(fraction.as_bytes());
        rest = &rest[1 + fraction.len()..];
    }
    let power = exponent(rest);
    let rest = power.map_or(rest, |(_, after)| after);
    let after_percent = strip_percent(rest);
    let end = text.len() - after_percent.unwrap_or(rest).len();
    let (sign, sign_length) = sign_before(&text[..start]);
    let number = Printed {
        text: &text[start - sign_length..end],
        sign,
        digits,
        unit: power.map_or(0, |(power, _)| power) - fraction.len() as i64,
        decimal: !fraction.is_empty() || power.is_some(),
        percent: after_percent.is_some() || starts_percent_range(rest),
        label: is_label(&text[..start], &text[start..end], &text[end..], power.is_some() && fraction.is_empty()),
    };
    (number, end)
}

/// `e-3`, `×10⁻³` or `\times 10^{-3}`, and what follows it.
fn exponent(text: &str) -> Option<(i64, &str)> {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let signed = |text: &'_ str| {
        let unsigned = text.strip_prefix(['-', '−', '+']).unwrap_or(text);
        let digits = leading_digits(unsigned);
        let power = i64::from(digits.parse::<u16>().ok()?);
        Some((if text.starts_with(['-', '−']) { -power } else { power }, text.len() - unsigned.len() + digits.len()))
    };
    if let Some(rest) = text.strip_prefix(['e', 'E']) {
        return signed(rest).map(|(power, length)| (power, &rest[length..]));
    }
    let times = ["×", "x", "·", "*", "\\times", "\\cdot"]
        .iter()
        .find_map(|times| text.trim_start_matches(' ').strip_prefix(times));
    let rest = times?.trim_start_matches(' ').strip_prefix("10")?;
    if let Some(rest) = rest.strip_prefix('^') {
        let inner = rest.strip_prefix(['{', '(']).unwrap_or(rest);
        let (power, length) = signed(inner)?;
        let after = &inner[length..];
        return Some((power, if inner.len() < rest.len() { after.strip_prefix(['}', ')'])? } else { after }));
    }
    let unsigned = rest.strip_prefix(['⁻', '⁺']).unwrap_or(rest);
    let after = unsigned.trim_start_matches(RAISED);
    let digits =
        unsigned[..unsigned.len() - after.len()].chars().filter_map(|c| RAISED.iter().position(|raised| *raised == c));
    let power = digits.take(4).map(|digit| digit as i64).reduce(|power, digit| power * 10 + digit)?;
    Some((if rest.starts_with('⁻') { -power } else { power }, after))
}

fn strip_percent(text: &str) -> Option<&str> {
    let text = text.strip_prefix([' ', '\u{a0}', '\u{2009}', '\u{202f}']).unwrap_or(text);
    ["%", "\\%", "\\,\\%", "percentage points", "percent", "per cent", "pp"]
        .iter()
        .find_map(|sign| text.strip_prefix(sign))
        .filter(|rest| !rest.starts_with(char::is_alphabetic))
}

/// Whether the text goes on like `–5.1%`, whose sign also belongs to the number before it.
fn starts_percent_range(text: &str) -> bool {
    let text = text.trim_start_matches(' ');
    let Some(rest) = ["–", "--", "-", "—", "to ", "±", "→"].iter().find_map(|dash| text.strip_prefix(dash))
    else {
        return false;
    };
    let rest = rest.trim_start_matches([' ', '-', '−', '+']);
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    after.len() < rest.len() && strip_percent(after).is_some()
}

/// The sign that a number has after this text, and how many bytes spell it.
fn sign_before(before: &str) -> (Sign, usize) {
    if ["±", "± ", "+/-", "+/- ", "+-", "\\pm", "\\pm "].iter().any(|either| before.ends_with(either)) {
        return (Sign::Either, 0);
    }
    let mut back = before.chars().rev();
    let ends_number = |c: Option<char>| c.is_some_and(|c| c.is_ascii_digit() || c == '%');
    match (back.next(), back.next()) {
        (Some('-' | '−' | '–'), earlier) if ends_number(earlier) => (Sign::Plus, 0),
        (Some('-'), Some(earlier)) if earlier.is_alphabetic() || earlier == '-' => (Sign::Either, 0),
        (Some('-'), Some(' ')) if ends_number(back.next()) => (Sign::Either, 1),
        (Some(minus @ ('-' | '−')), _) => (Sign::Minus, minus.len_utf8()),
        (Some('–'), _) | (Some(' '), Some('−')) => (Sign::Either, 0),
        _ => (Sign::Plus, 0),
    }
}

/// Words after which a decimal numbers a part of a document, or a release.
const NUMBERED: &[&str] = &[
    "§",
    "section",
    "sections",
    "sec",
    "chapter",
    "chapters",
    "ch",
    "table",
    "tables",
    "figure",
    "figures",
    "fig",
    "equation",
    "equations",
    "eq",
    "eqs",
    "theorem",
    "thm",
    "lemma",
    "proposition",
    "prop",
    "corollary",
    "definition",
    "appendix",
    "exercise",
    "version",
    "draft",
    "release",
    "python",
    "doi",
    "arxiv",
];

fn is_label(before: &str, number: &str, after: &str, bare_exponent: bool) -> bool {
    let mut back = before.chars().rev();
    let (last, earlier) = (back.next(), back.next());
    let word_before = |text: &str| text.len() - text.trim_end_matches(char::is_alphabetic).len();
    let tex_command = before[..before.len() - word_before(before)].ends_with('\\');
    // There is an equation 0.12 and a version 0.9, but nothing is numbered 0.991.
    let is_score = number.strip_prefix("0.").is_some_and(|rest| leading_digits(rest).len() >= 3);
    let in_name = last.is_some_and(|c| c.is_ascii_alphabetic() && !tex_command)
        || (last == Some('_') && before.trim_end_matches('_').ends_with(|c: char| c.is_alphanumeric() || c == '}'))
        || (matches!(last, Some('-' | '.'))
            && earlier.is_some_and(char::is_alphabetic)
            && !is_score
            && !before.ends_with("vs."));
    let dotted = (last == Some('.') && earlier.is_some_and(|c| c.is_ascii_digit()))
        || (after.starts_with('.') && after[1..].starts_with(|c: char| c.is_ascii_digit()));
    let hash_or_doi = (bare_exponent && after.starts_with(char::is_alphanumeric))
        || (after.starts_with('/') && after[1..].starts_with(char::is_alphabetic) && before.ends_with('/'));
    let spaced = before.trim_end_matches([' ', '\u{a0}', '~']);
    let word = spaced.strip_suffix(['.', ':']).unwrap_or(spaced);
    let numbered = word.ends_with('§')
        || NUMBERED.iter().any(|known| word[word.len() - word_before(word)..].eq_ignore_ascii_case(known));
    in_name || dotted || hash_or_doi || (numbered && !is_score && !number.ends_with('%'))
}
