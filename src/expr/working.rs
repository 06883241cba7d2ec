//! The working of one test, ready to print.

use crate::data::Origin;

/// How one test came out.
#[derive(Clone, Debug)]
pub struct Working {
    /// `None` is unknown.
    pub truth: Option<bool>,
    /// Why it is unknown.
    pub reason: Option<String>,
    /// The test's conditions in the order written: the operands of `and` and `or`, and each link of a chain.
    pub clauses: Vec<Clause>,
    /// Both sides, when the whole test is one comparison of finite numbers.
    pub sides: Option<(f64, f64)>,
    /// A comparison, at any depth, whose sides differ by under one part in 10⁹, such as `0.020000000000000018 <= 0.02`.
    pub near_tie: Option<String>,
    /// The first part, at any depth, that its truth depends on and that saw less than it seems to.
    pub hollow: Option<Hollow>,
}

/// A part of an expression that gave a value without going through the rows that it names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hollow {
    NoRows {
        source: String,
    },
    /// A `zip`, with the lengths of its lists.
    DroppedItems {
        source: String,
        shortest: usize,
        longest: usize,
    },
}

#[derive(Clone, Debug)]
pub struct Clause {
    /// The word that joins it to the clause before, `and` or `or`; `None` for the first.
    pub joined_by: Option<&'static str>,
    /// Its text in the rule.
    pub source: String,
    pub truth: Option<bool>,
    pub reason: Option<String>,
    pub comparison: Option<Comparison>,
    /// For each `all`, `any` and `count` in it.
    pub tallies: Vec<Tally>,
    /// The first few scalars that it read.
    pub reads: Vec<Origin>,
}

/// Two sides, printed with enough digits to tell them apart.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub left: String,
    pub operator: &'static str,
    pub right: String,
    /// The distance to the bar in words: "short by 0.1032", "clears by 0.02", "on the bar".
    pub distance: Option<String>,
    /// For plots, when both sides are finite numbers: the measured side, then the bar.
    pub value_and_bar: Option<(f64, f64)>,
    /// Whether the right side is the measured one, as in `0.5 <= m.x`.
    pub bar_on_left: bool,
}

/// The items behind an `all`, an `any` or a `count`.
#[derive(Clone, Debug)]
pub struct Tally {
    /// Such as "all: 7 of 9 hold".
    pub summary: String,
    /// The first few items that decided it.
    pub items: Vec<Item>,
    /// How many more there are.
    pub more: usize,
}

#[derive(Clone, Debug)]
pub struct Item {
    /// Its place in the list that was gone through, such as `d.cells[3]`.
    pub label: String,
    pub truth: Option<bool>,
    /// Its condition with the values filled in, such as `0.87 >= 0.90`, or why it is unknown.
    pub shown: String,
}
