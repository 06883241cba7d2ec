//! Checks typed numbers against the numbers in their sources, at the precision printed.

mod bounds;
mod columns;
mod labels;
mod signs;

use std::cmp::Ordering;

use bounds::{Bound, NamedValues};
use labels::{is_interval_level, is_label};
use signs::sign_before;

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
    /// Where `text` starts.
    start: usize,
    bound: Option<Bound>,
    /// Its decimal mark is a comma.
    comma: bool,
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
    plain: Sizes,
    /// `0,45` may be two cells of a row, so it supports only a number that is typed the same way.
    with_comma: Sizes,
    named: NamedValues,
}

/// Sizes, in order.
#[derive(Debug, Default)]
struct Sizes {
    positive: Vec<Decimal>,
    negative: Vec<Decimal>,
}

impl NumberIndex {
    pub fn new(sources: &[&str]) -> Self {
        let mut index = Self::default();
        // `[1,234.5]` may be one number or two, so a source holds both readings.
        for (source, grouped) in sources.iter().flat_map(|source| [(source, true), (source, false)]) {
            let mut name = None;
            for number in printed(source, grouped) {
                if number.comma { &mut index.with_comma } else { &mut index.plain }.add(&number);
                if grouped {
                    index.named.add(source, &number, &mut name);
                }
            }
        }
        for source in sources {
            columns::for_each_number(source, |header, number| {
                index.named.add_cell(header, number);
                // Inside one cell, a comma parts nothing.
                if number.comma {
                    index.plain.add(number);
                }
            });
        }
        for Sizes { positive, negative } in [&mut index.plain, &mut index.with_comma] {
            for sizes in [positive, negative] {
                sizes.sort_unstable();
                sizes.dedup();
            }
        }
        index
    }

    fn holds(&self, number: &Printed) -> bool {
        let is_printed = || self.plain.holds(number) || (number.comma && self.with_comma.holds(number));
        let Some(bound) = &number.bound else { return is_printed() };
        match self.named.keep_to(bound, number) {
            Some(kept) if kept || bound.is_on_p_value() => kept,
            None if bound.is_on_p_value() => is_printed() || self.plain.has_probability(bound, number),
            // It may be a threshold that the source states.
            Some(_) => self.plain.holds_exactly(number),
            None => is_printed(),
        }
    }
}

impl Sizes {
    fn add(&mut self, number: &Printed) {
        for shift in [0, -2].into_iter().take(1 + usize::from(number.percent)) {
            let size = Decimal::new(&number.digits, number.unit + shift);
            if number.sign != Sign::Plus {
                self.negative.push(size.clone());
            }
            if number.sign != Sign::Minus {
                self.positive.push(size);
            }
        }
    }

    fn holds(&self, number: &Printed) -> bool {
        let is_zero = number.digits.iter().all(|digit| *digit == b'0');
        [0, -2].into_iter().take(1 + usize::from(number.percent)).any(|shift| {
            let (mut least, mut greatest) = number.bounds(shift);
            // Rounding may not carry a value across a bound.
            if let Some(bound) = &number.bound {
                let is_ceiling = bound.side.is_lt() != (number.sign == Sign::Minus);
                *if is_ceiling { &mut greatest } else { &mut least } =
                    Decimal::new(&number.digits, number.unit + shift);
            }
            let within = |sizes: &[Decimal]| {
                sizes.get(sizes.partition_point(|size| *size < least)).is_some_and(|size| *size <= greatest)
            };
            ((is_zero || number.sign != Sign::Minus) && within(&self.positive))
                || ((is_zero || number.sign != Sign::Plus) && within(&self.negative))
        })
    }

    fn holds_exactly(&self, number: &Printed) -> bool {
        let sizes = if number.sign == Sign::Minus { &self.negative } else { &self.positive };
        let mut shifts = [0, -2].into_iter().take(1 + usize::from(number.percent));
        shifts.any(|shift| sizes.binary_search(&Decimal::new(&number.digits, number.unit + shift)).is_ok())
    }

    /// Whether a size strictly between 0 and 1 keeps to a bound.
    fn has_probability(&self, bound: &Bound, number: &Printed) -> bool {
        let limit = Decimal::new(&number.digits, number.unit - if number.percent { 2 } else { 0 });
        let below_one = &self.positive[..self.positive.partition_point(|size| size.magnitude <= 0)];
        let between = &below_one[below_one.partition_point(|size| size.digits.is_empty())..];
        [between.first(), between.last()].into_iter().flatten().any(|size| bound.admits(size.cmp(&limit)))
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
    // `F(1,118.5)` gives two degrees of freedom.
    let is_pair = text[..start]
        .strip_suffix(['(', '[', '{'])
        .is_some_and(|name| name.trim_end_matches([' ', '*', '_', '$']).ends_with('F'));
    while grouped && !is_pair && (1..=3).contains(&whole.len()) && !whole.starts_with('0') {
        let separators = [",", "{,}", "\\,", "\u{2009}", "\u{202f}", "\u{a0}", "_", "'"];
        let group = separators.iter().find_map(|separator| rest.strip_prefix(separator));
        let Some(group) = group.filter(|group| leading_digits(group).len() == 3) else { break };
        digits.extend(&group.as_bytes()[..3]);
        rest = &group[3..];
    }
    let comma =
        if grouped && digits.len() == whole.len() { after_decimal_comma(&text[..start], whole, rest) } else { None };
    let raised_point = rest.strip_prefix(['·', '⋅', '∙']).filter(|_| exponent(rest).is_none());
    let after_mark = rest.strip_prefix('.').or(raised_point).or(comma).unwrap_or_default();
    let fraction = leading_digits(after_mark);
    if !fraction.is_empty() {
        digits.extend(fraction.as_bytes());
        rest = &after_mark[fraction.len()..];
    }
    let (sign, sign_length) = sign_before(&text[..start]);
    let bound = Bound::at_end_of(&text[..start - sign_length]);
    // `p < 10^{-3}` has no factor before its power.
    let bare_power = power_of_ten(rest).filter(|_| digits == b"10" && bound.as_ref().is_some_and(Bound::is_on_p_value));
    let power = bare_power.map(|(power, after)| (power - 1, after)).or_else(|| exponent(rest));
    let rest = power.map_or(rest, |(_, after)| after);
    let after_percent = strip_percent(rest);
    let end = text.len() - after_percent.unwrap_or(rest).len();
    let number = Printed {
        text: &text[start - sign_length..end],
        start: start - sign_length,
        bound: bound.or_else(|| Bound::at_start_of(&text[end..])),
        comma: comma.is_some(),
        sign,
        digits,
        unit: power.map_or(0, |(power, _)| power) - fraction.len() as i64,
        decimal: !fraction.is_empty() || power.is_some(),
        percent: after_percent.is_some() || starts_percent_range(rest),
        label: is_label(&text[..start], &text[start..end], &text[end..], power.is_some() && fraction.is_empty())
            || after_percent.is_some_and(is_interval_level),
    };
    (number, end)
}

/// What follows the comma of `0,45`, `1,25` or `12,5%`. In `[0,10]`, `1,2,3` and `seeds 0,1` it parts whole numbers.
fn after_decimal_comma<'a>(before: &str, whole: &str, rest: &'a str) -> Option<&'a str> {
    let after_comma = rest.strip_prefix(',').or_else(|| rest.strip_prefix("{,}"))?;
    let fraction = leading_digits(after_comma);
    let after = &after_comma[fraction.len()..];
    let is_digit = |c: char| c.is_ascii_digit();
    let in_list = before.strip_suffix(',').is_some_and(|before| before.ends_with(is_digit))
        || after.strip_prefix([',', '.']).is_some_and(|after| after.starts_with(is_digit))
        || (before.ends_with(['(', '[', '{']) && after.starts_with([')', ']', '}']));
    let is_decimal = strip_percent(after).is_some()
        || (whole == "0" && (fraction.len() > 1 || before.trim_end().ends_with('=')))
        || (fraction.len() == 2 && (whole.len() == 1 || before.trim_end().ends_with('=')))
        || (fraction.len() < 3 && starts_with_unit(after));
    (is_decimal && !fraction.is_empty() && !in_list).then_some(after_comma)
}

fn starts_with_unit(text: &str) -> bool {
    const UNITS: &[&str] =
        &["ms", "s", "min", "h", "mm", "cm", "m", "km", "mg", "g", "kg", "ml", "mL", "Hz", "dB", "MB", "GB"];
    let word = text.trim_start_matches([' ', '\u{a0}', '\u{202f}']).split(|c: char| !c.is_alphanumeric()).next();
    word.is_some_and(|word| UNITS.contains(&word))
}

/// `e-3`, `×10⁻³` or `\times 10^{-3}`, and what follows it.
fn exponent(text: &str) -> Option<(i64, &str)> {
    if let Some(rest) = text.strip_prefix(['e', 'E']) {
        return signed_power(rest).map(|(power, length)| (power, &rest[length..]));
    }
    let times = ["×", "x", "·", "⋅", "∙", "*", "\\times", "\\cdot"]
        .iter()
        .find_map(|times| text.trim_start_matches(' ').strip_prefix(times));
    power_of_ten(times?.trim_start_matches(' ').strip_prefix("10")?)
}

/// The whole number that a text starts with, and its length.
fn signed_power(text: &str) -> Option<(i64, usize)> {
    let unsigned = text.strip_prefix(['-', '−', '+']).unwrap_or(text);
    let digits = leading_digits(unsigned);
    let power = i64::from(digits.parse::<u16>().ok()?);
    Some((if text.starts_with(['-', '−']) { -power } else { power }, text.len() - unsigned.len() + digits.len()))
}

/// The `^{-3}` or `⁻³` after a 10, and what follows it.
fn power_of_ten(rest: &str) -> Option<(i64, &str)> {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    if let Some(rest) = rest.strip_prefix('^') {
        let inner = rest.strip_prefix(['{', '(']).unwrap_or(rest);
        let (power, length) = signed_power(inner)?;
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
