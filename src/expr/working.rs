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
    /// The bootstrap with the fewest clusters that the test read, at any depth, if that one has too few.
    pub few_clusters: Option<FewClusters>,
}

impl Working {
    /// Without the statistical tests that `earlier` has just printed in the same words.
    pub fn after(mut self, earlier: &Self) -> Self {
        let last = earlier.clauses.iter().rfind(|clause| !clause.tests.shown.is_empty());
        for clause in self.clauses.iter_mut().filter(|own| last.is_some_and(|last| own.tests == last.tests)) {
            clause.tests = PrintedTests::default();
        }
        self
    }
}

/// A bootstrap whose interval is too narrow for its level.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FewClusters {
    pub source: String,
    pub count: usize,
    /// It was given no clusters, so each row is one.
    pub are_rows: bool,
}

impl FewClusters {
    /// `docs/statistics.md` has the simulation behind this number.
    pub const ENOUGH: usize = 30;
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
    /// One tally for each `all`, `any` and `count` in the clause.
    pub tallies: Vec<Tally>,
    /// The first few scalars that it read.
    pub reads: Vec<Origin>,
    pub tests: PrintedTests,
}

/// The statistical tests that a clause rests on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PrintedTests {
    pub shown: Vec<PrintedTest>,
    /// Then each line needs its call beside it.
    pub has_several_calls: bool,
    /// Such as "and 12 more tests".
    pub more: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PrintedTest {
    /// As written, with the turn of its loop.
    pub call: String,
    /// Such as "Paired t(9) = −4.06, p = .0028, …".
    pub text: String,
}

impl PrintedTest {
    /// The text in the parts between which a line may break.
    pub fn phrases(&self) -> impl Iterator<Item = &str> {
        let (mut depth, mut previous, mut start) = (0, ' ', 0);
        let ends = self.text.char_indices().filter_map(move |(at, letter)| {
            depth += i32::from("([".contains(letter)) - i32::from(")]".contains(letter));
            let before = std::mem::replace(&mut previous, letter);
            (depth == 0 && letter == ' ' && ",:".contains(before)).then_some(at + 1)
        });
        ends.chain([self.text.len()]).map(move |end| self.text[std::mem::replace(&mut start, end)..end].trim_end())
    }
}

/// The interval of the test that a comparison is about.
#[derive(Clone, Debug)]
pub struct Interval {
    pub estimate: f64,
    /// `None` is an infinite end.
    pub low: Option<f64>,
    pub high: Option<f64>,
    /// Such as "−1.58, 95% CI [−3.37, 0.21]".
    pub text: String,
    pub compared: Compared,
}

/// Which figure of a test a comparison measures.
#[derive(Clone, Debug)]
pub enum Compared {
    /// The estimate or an end, so the bar is on the interval's scale.
    Figure,
    /// With the null value, or the two bounds of equivalence.
    P { null: Vec<f64> },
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
    pub interval: Option<Box<Interval>>,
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
