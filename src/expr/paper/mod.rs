//! The statistical tests that a clause rests on, as a paper would print them.
//!
//! A test's result carries a [`Run`] that describes its call. Reading the result adds it to the trace, so a test is
//! found behind any name or loop without being computed again. Nothing here changes a value or takes a step.

mod interval;
mod rounding;
mod run;
mod sentence;
mod used;

pub use run::{Clusters, LoopedTests};
pub use used::UsedTests;

use super::{Interval, PrintedTest, PrintedTests};
use crate::data::{Kind, Value};
use crate::text::counted;
use run::Run;

/// How many tests a clause prints.
const SHOWN: usize = 6;

/// A test's result, or one coefficient of a regression.
#[derive(Clone, Copy)]
struct Part<'a> {
    run: &'a Run,
    result: &'a Value,
    coefficient: Option<usize>,
}

impl<'a> Part<'a> {
    /// The whole result, or each coefficient with the intercept first.
    fn all_of(result: &'a Value) -> Vec<Self> {
        let Some(run) = Run::of(result) else { return Vec::new() };
        let whole = Self { run, result, coefficient: None };
        match whole.field("coef").and_then(|coefficients| coefficients.items()) {
            Some(all) => (0..all.len()).map(|at| Self { coefficient: Some(at), ..whole }).collect(),
            None => vec![whole],
        }
    }

    fn field(&self, name: &str) -> Option<Value> {
        let value = run::field(self.result, name)?;
        match (self.coefficient, value.kind()) {
            (Some(at), Kind::List(list)) => (at < list.len()).then(|| list.at(at)),
            _ => Some(value),
        }
    }

    fn estimate(&self) -> Option<Value> {
        self.field("estimate").or_else(|| self.field("coef"))
    }

    fn has(&self, name: &str, value: &Value) -> bool {
        self.field(name).is_some_and(|own| own.as_number().is_some() && own.as_number() == value.as_number())
    }
}

/// One side of a comparison, with the tests that it used.
pub struct Side<'a> {
    pub value: &'a Value,
    pub used: &'a UsedTests,
    /// Whether it is a name or a path, and so may be one figure of one test.
    pub is_lookup: bool,
}

impl Side<'_> {
    /// The tests that have this very figure. A correction for many tests leaves the largest p as it is, so a p that
    /// may have been corrected is never taken for a test's own.
    fn owners(&self) -> Vec<Part<'_>> {
        if !self.is_lookup {
            return Vec::new();
        }
        let direct = with_figure(self.used.last_read.iter(), self.value, true);
        // A test that was not kept may have the same figure as one that was.
        if !direct.is_empty() || self.used.omitted_count() > 0 {
            return direct;
        }
        with_figure(self.used.results(), self.value, !self.used.is_corrected)
    }

    /// The interval to draw, if this side is a figure of exactly one.
    pub fn interval(&self, whole: &UsedTests) -> Option<Interval> {
        let [part] = self.owners()[..] else { return None };
        interval::of(part, self.value, &whole.rounding)
    }
}

fn with_figure<'a>(results: impl Iterator<Item = &'a Value>, value: &Value, may_be_p: bool) -> Vec<Part<'a>> {
    let names = ["estimate", "coef", "low", "high"].into_iter().chain(may_be_p.then_some("p"));
    results.flat_map(Part::all_of).filter(|part| names.clone().any(|name| part.has(name, value))).collect()
}

/// The tests behind some sides. `whole` has the comparisons that their figures must stay true to.
pub fn printed(sides: &[Side], whole: &UsedTests) -> PrintedTests {
    let (mut parts, mut unkept): (Vec<Part>, usize) = (Vec::new(), 0);
    let (mut seen, mut is_count_exact) = (std::collections::BTreeSet::new(), true);
    for side in sides {
        let mut own = side.owners();
        if own.is_empty() {
            own = side.used.results().flat_map(Part::all_of).filter(|part| !sentence::is_aside(*part)).collect();
            unkept = unkept.max(side.used.omitted_count());
            is_count_exact &= !side.used.is_full();
        }
        parts.extend(own.into_iter().filter(|part| seen.insert((part.run.serial, part.coefficient))));
    }
    let has_several_calls = parts.iter().any(|part| part.run.serial != parts[0].run.serial);
    let print = |part: &Part| PrintedTest { call: part.run.source.clone(), text: sentence::of(*part, &whole.rounding) };
    let more = Some(parts.len().saturating_sub(SHOWN) + unkept).filter(|more| *more > 0).map(|more| {
        let bound = if is_count_exact { "" } else { "at least " };
        format!("and {bound}{}", counted(more, "more test", "more tests"))
    });
    PrintedTests { shown: parts.iter().take(SHOWN).map(print).collect(), has_several_calls, more }
}
