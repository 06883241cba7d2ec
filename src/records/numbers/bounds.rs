//! Typed bounds, such as `p < .05`, against the values that a source gives the same name.

use std::cmp::{Ordering, Reverse};

use rustc_hash::FxHashMap;

use super::{Decimal, Printed, Sign};

const LONGEST_NAME: usize = 64;
/// The name under which every p-value is kept, besides its own.
const P_VALUE: &str = "p";

/// Words that make a name with a `p` in it a setting, as in `top_p`.
const SETTINGS: &[&str] = &["top", "dropout", "drop", "threshold", "thresh", "cutoff", "alpha", "crit", "critical"];

/// Each spelling, the side that it means, and whether it admits the number itself. Words count only for a p-value.
const COMPARISONS: &[(&str, Ordering, bool)] = &[
    ("\\<", Ordering::Less, false),
    ("<", Ordering::Less, false),
    ("＜", Ordering::Less, false),
    ("&lt;", Ordering::Less, false),
    ("\\lt", Ordering::Less, false),
    (" below", Ordering::Less, false),
    (" less than", Ordering::Less, false),
    ("<=", Ordering::Less, true),
    ("≤", Ordering::Less, true),
    ("⩽", Ordering::Less, true),
    ("\\le", Ordering::Less, true),
    ("\\leq", Ordering::Less, true),
    ("\\leqslant", Ordering::Less, true),
    ("\\>", Ordering::Greater, false),
    (">", Ordering::Greater, false),
    ("＞", Ordering::Greater, false),
    ("&gt;", Ordering::Greater, false),
    ("\\gt", Ordering::Greater, false),
    (" above", Ordering::Greater, false),
    (" greater than", Ordering::Greater, false),
    (">=", Ordering::Greater, true),
    ("≥", Ordering::Greater, true),
    ("⩾", Ordering::Greater, true),
    ("\\ge", Ordering::Greater, true),
    ("\\geq", Ordering::Greater, true),
    ("\\geqslant", Ordering::Greater, true),
];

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
        let before = without_padding(before);
        let (sign, side, inclusive) = *COMPARISONS.iter().find(|(sign, ..)| before.ends_with(sign))?;
        let before = without_padding(&before[..before.len() - sign.len()]);
        // `|r| < 0.1` and `(< 0.05)` name no value, but are bounds all the same.
        let unnamed = || (before.ends_with(['|', '(']) || (before.is_empty() && side.is_lt())).then(String::new);
        let bound = Self { name: name_at_end_of(before).or_else(unnamed)?, side, inclusive };
        (bound.is_on_p_value() || !sign.starts_with(' ')).then_some(bound)
    }

    /// The first half of `.01 < p < .05`.
    pub fn at_start_of(after: &str) -> Option<Self> {
        let after = after.trim_start_matches(' ');
        let (rest, side, inclusive) = COMPARISONS.iter().find_map(|(sign, side, inclusive)| {
            let rest = after.strip_prefix(sign)?.trim_start_matches(is_padding).strip_prefix(['p', 'P'])?;
            Some((rest, side.reverse(), *inclusive))
        })?;
        (!rest.starts_with(char::is_alphanumeric)).then(|| Self { name: P_VALUE.to_owned(), side, inclusive })
    }

    pub fn is_on_p_value(&self) -> bool {
        is_p_value(&self.name)
    }

    pub fn admits(&self, comparison: Ordering) -> bool {
        comparison == self.side || (self.inclusive && comparison.is_eq())
    }
}

fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, '$' | '*' | '_' | '~')
}

/// Without the spaces and markup at its end, TeX's among them.
fn without_padding(text: &str) -> &str {
    let text = text.trim_end_matches(is_padding);
    let before_space = ["\\,", "\\;", "\\!"].iter().find_map(|space| text.strip_suffix(space));
    before_space.map_or(text, |text| text.trim_end_matches(is_padding))
}

/// In lower case. A p-value has one spelling: `p`, or `p_adj` for `padj` and `p.adj`.
fn name_at_end_of(text: &str) -> Option<String> {
    const P_ENDINGS: &[&str] = &["-value", " value", "-values", " values", " Value", "-Value", "'s", "’s"];
    let stem = P_ENDINGS.iter().find_map(|ending| text.strip_suffix(ending));
    let p_value = stem.and_then(|stem| last_word(without_padding(stem))).filter(|name| is_p_value(name));
    p_value.or_else(|| last_word(text))
}

fn last_word(text: &str) -> Option<String> {
    if text.ends_with('}') {
        const MARKUP: &[&str] = &["\\textit", "\\text", "\\mathit", "\\mathrm", "\\emph", "{", "}"];
        let start = text.char_indices().rev().take(LONGEST_NAME).last()?.0;
        return last_word(&MARKUP.iter().fold(text[start..].to_owned(), |tex, markup| tex.replace(markup, "")));
    }
    let in_name = |c: &char| c.is_alphanumeric() || matches!(c, '_' | '-' | '.');
    let length: usize = text.chars().rev().take(LONGEST_NAME).take_while(in_name).map(char::len_utf8).sum();
    let name = text[text.len() - length..].trim_start_matches('_');
    if !name.starts_with(char::is_alphabetic) || name.ends_with('-') {
        return None;
    }
    let name = name.to_lowercase();
    let words = name.split(['_', '-', '.']).filter_map(|word| match word {
        "ps" | "pval" | "pvals" | "pvalue" | "pvalues" => Some(P_VALUE),
        "padj" => Some("p_adj"),
        "" | "val" | "value" | "values" => None,
        other => Some(other),
    });
    let respelled = words.collect::<Vec<_>>().join("_");
    Some(if is_p_value(&respelled) { respelled } else { name })
}

fn is_p_value(name: &str) -> bool {
    name.split('_').any(|word| word == P_VALUE) && !name.split('_').any(|word| SETTINGS.contains(&word))
}

/// The name that a source gives the number after `before`. The last header of a table names no cell of the next row.
fn name_in_source(before: &str) -> Option<String> {
    let named = before.trim_end_matches(|c| is_padding(c) || "\"':=[|,".contains(c));
    let gap = &before[named.len()..];
    let is_last_cell = || {
        named.trim_end_matches(|c: char| c.is_alphanumeric() || "_-. \"".contains(c)).ends_with([',', ';', '\t', '|'])
    };
    if gap.contains('\n') && !gap.contains([':', '=', '[']) && is_last_cell() {
        return None;
    }
    name_at_end_of(named)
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
        let before = &source[..number.start];
        let before = before.strip_suffix("- ").unwrap_or(before);
        let last = before.trim_end();
        if let Some(bound) = number.bound.as_ref().filter(|bound| !bound.name.is_empty()) {
            *name = Some(bound.name.clone());
        } else if !last.strip_suffix(',').unwrap_or(last).ends_with(|c: char| c.is_ascii_digit()) || name.is_none() {
            *name = name_in_source(before);
        }
        if let Some(name) = name.as_ref().filter(|_| !number.label) {
            self.insert(name, number);
        }
    }

    pub fn add_cell(&mut self, header: &str, number: &Printed) {
        if let Some(name) = name_at_end_of(header) {
            self.insert(&name, number);
        }
    }

    fn insert(&mut self, name: &str, number: &Printed) {
        if name != P_VALUE && is_p_value(name) {
            self.insert(P_VALUE, number);
        }
        let side = number.bound.as_ref().filter(|bound| !bound.inclusive).map_or(Ordering::Equal, |bound| bound.side);
        let value = (Signed::of(number, if number.percent { -2 } else { 0 }), side);
        match self.0.get_mut(name) {
            Some((least, _)) if value < *least => *least = value,
            Some((_, greatest)) if value > *greatest => *greatest = value,
            Some(_) => {}
            None => _ = self.0.insert(name.to_owned(), (value.clone(), value)),
        }
    }

    /// Whether some value of the bound's name keeps to it. `None` if no value has that name.
    pub fn keep_to(&self, bound: &Bound, number: &Printed) -> Option<bool> {
        let (least, greatest) =
            self.0.get(&bound.name).or_else(|| self.0.get(P_VALUE).filter(|_| bound.is_on_p_value()))?;
        let best = if bound.side.is_lt() { least } else { greatest };
        let is_share = number.percent && greatest.0 <= Signed::Positive(Decimal::new(b"1", 0));
        Some(bound.admits(best.cmp(&(Signed::of(number, if is_share { -2 } else { 0 }), Ordering::Equal))))
    }
}
