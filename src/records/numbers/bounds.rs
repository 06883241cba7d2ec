//! Typed bounds, such as `p < .05`, against the values that a source gives the same name.

use std::cmp::{Ordering, Reverse};

use rustc_hash::FxHashMap;

use super::{Decimal, Printed, Sign};

const LONGEST_NAME: usize = 64;
/// The name that every spelling of a p-value is given.
const P_VALUE: &str = "p";

/// `NAME <`, or another comparison, before a number.
#[derive(Clone, Debug)]
pub(super) struct Bound {
    name: String,
    /// How the named value compares with the number.
    pub side: Ordering,
    inclusive: bool,
}

impl Bound {
    pub fn at_end_of(before: &str) -> Option<Self> {
        const BELOW: &[&str] = &["<", "\\lt", "<=", "≤", "⩽", "\\le", "\\leq"];
        const ABOVE: &[&str] = &[">", "\\gt", ">=", "≥", "⩾", "\\ge", "\\geq"];
        let before = before.trim_end_matches(is_padding);
        let find = |signs: &[&str], side| {
            signs.iter().zip(0..).find_map(|(sign, n)| Some((before.strip_suffix(sign)?, side, n >= 2)))
        };
        let (before, side, inclusive) = find(BELOW, Ordering::Less).or_else(|| find(ABOVE, Ordering::Greater))?;
        Some(Self { name: name_at_end_of(before.trim_end_matches(is_padding))?, side, inclusive })
    }

    pub fn is_on_p_value(&self) -> bool {
        self.name == P_VALUE
    }

    pub fn admits(&self, comparison: Ordering) -> bool {
        comparison == self.side || (self.inclusive && comparison.is_eq())
    }
}

fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, '$' | '*' | '_' | '~')
}

fn name_at_end_of(text: &str) -> Option<String> {
    let in_name = |c: &char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.');
    let length: usize = text.chars().rev().take(LONGEST_NAME).take_while(in_name).map(char::len_utf8).sum();
    let name = text[text.len() - length..].trim_start_matches('_');
    if !name.starts_with(char::is_alphabetic) || name.ends_with('-') {
        return None;
    }
    let name = name.to_lowercase();
    let is_p_value = name.split(['_', '-', '.']).any(|word| matches!(word, "p" | "ps" | "pval" | "pvalue" | "padj"));
    Some(if is_p_value { P_VALUE.to_owned() } else { name })
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Signed {
    Negative(Reverse<Decimal>),
    Positive(Decimal),
}

impl Signed {
    fn of(number: &Printed, shift: i64) -> Self {
        let size = Decimal::new(&number.digits, number.unit + shift);
        if number.sign == Sign::Minus { Self::Negative(Reverse(size)) } else { Self::Positive(size) }
    }
}

/// A value, and the side of it that is meant if the source itself gives only a bound.
type Stated = (Signed, Ordering);

/// The least and the greatest value of each name.
#[derive(Debug, Default)]
pub(super) struct NamedValues(FxHashMap<String, (Stated, Stated)>);

impl NamedValues {
    /// A number takes the name before it, and the later numbers of a list take that of the first.
    pub fn add(&mut self, source: &str, number: &Printed, name: &mut Option<String>) {
        let before = source[..number.start].trim_end();
        if let Some(bound) = &number.bound {
            *name = Some(bound.name.clone());
        } else if !before.strip_suffix(',').unwrap_or(before).ends_with(|c: char| c.is_ascii_digit()) || name.is_none()
        {
            *name = name_at_end_of(before.trim_end_matches(|c| is_padding(c) || "\"':=[|,".contains(c)));
        }
        let Some(name) = name.as_ref().filter(|_| !number.label) else { return };
        let side = number.bound.as_ref().filter(|bound| !bound.inclusive).map_or(Ordering::Equal, |bound| bound.side);
        let value = (Signed::of(number, if number.percent { -2 } else { 0 }), side);
        match self.0.get_mut(name) {
            Some((least, _)) if value < *least => *least = value,
            Some((_, greatest)) if value > *greatest => *greatest = value,
            Some(_) => {}
            None => _ = self.0.insert(name.clone(), (value.clone(), value)),
        }
    }

    /// Whether some value of the bound's name keeps to it. `None` if no value has that name.
    pub fn keep_to(&self, bound: &Bound, number: &Printed) -> Option<bool> {
        let (least, greatest) = self.0.get(&bound.name)?;
        let best = if bound.side.is_lt() { least } else { greatest };
        let is_share = number.percent && greatest.0 <= Signed::Positive(Decimal::new(b"1", 0));
        Some(bound.admits(best.cmp(&(Signed::of(number, if is_share { -2 } else { 0 }), Ordering::Equal))))
    }
}
