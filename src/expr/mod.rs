//! Expressions: parsing, evaluation and the working that explains a result.
//!
//! What an expression means is permanent, because seals hold expressions. `docs/expressions.md` states it.

mod compare;
mod evaluator;
mod explain;
mod fold;
mod format;
mod functions;
mod hollow;
mod machine;
mod meter;
mod paper;
mod paths;
mod picking;
mod power;
mod rows;
mod sides;
mod statistics;
mod syntax;
mod tally;
#[cfg(test)]
mod tests;
mod unknown;
mod working;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub use evaluator::{Binding, Evaluator, READS};
pub use format::Format;
pub use rows::WITHHELD;
pub use sides::Purpose;
#[cfg(test)]
pub use statistics::Generator;
pub use unknown::is_due_to_missing_data;
pub use working::{
    Clause, Compared, Comparison, FewClusters, Hollow, Interval, Item, PrintedTest, PrintedTests, Tally, Working,
};

use crate::data::{Origin, Value};
use crate::finding::{Code, Fault};
use syntax::{Node, Resolved};

/// A fault and the bytes of the expression that it concerns.
#[derive(Clone, Debug)]
pub struct ExprFault {
    pub range: Range<usize>,
    pub fault: Fault,
}

impl ExprFault {
    fn new(range: Range<usize>, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { range, fault: Fault::new(Code::Expression, message, hint) }
    }
}

/// A parsed expression.
#[derive(Clone, Debug)]
pub struct Expression {
    source: String,
    root: Node,
    resolved: Resolved,
}

/// What an expression came to.
#[derive(Clone, Debug)]
pub struct Evaluated {
    pub value: Value,
    /// The first few scalars that it read, starting with the value itself if that is one.
    pub reads: Vec<Origin>,
    /// The limit that it ran into, which leaves the value unknown.
    pub limit: Option<String>,
}

impl Expression {
    pub fn parse(source: &str) -> Result<Self, ExprFault> {
        let mut root = syntax::parse(source)?;
        let resolved = syntax::resolve(&mut root);
        Ok(Self { source: source.to_owned(), root, resolved })
    }

    /// The names that it needs from outside.
    pub fn names(&self) -> BTreeSet<String> {
        self.resolved.names.iter().map(|name| name.text.clone()).collect()
    }

    /// Every name that is not among `known`, and every call that cannot work.
    pub fn check_names(&self, known: &[&str]) -> Vec<ExprFault> {
        self.resolved.check(known)
    }

    pub fn evaluate(&self, names: &BTreeMap<String, Value>) -> Evaluated {
        let bind = |name: &str| names.get(name).map(|value| Binding::evidence(value.clone()));
        let Binding { value, trace, limit, .. } = Evaluator::new(self, |_| false).value(&bind, false);
        Evaluated { value, reads: trace.reads, limit: limit.map(str::to_owned) }
    }

    /// A part of the source on one line.
    fn text(&self, range: &Range<usize>) -> String {
        self.source[range.clone()].lines().map(str::trim).collect::<Vec<_>>().join(" ")
    }

    /// A part of the source, cut short for a message.
    fn excerpt(&self, range: &Range<usize>) -> String {
        if range.len() <= 100 {
            return self.text(range);
        }
        let head = range.start..self.source.floor_char_boundary(range.start + 40);
        let tail = self.source.ceil_char_boundary(range.end - 40)..range.end;
        format!("{}…{}", self.text(&head), self.text(&tail))
    }
}

/// Parses a live value: an expression, then perhaps a colon and a format such as `.3f`.
pub fn parse_live(source: &str) -> Result<(Expression, Format), ExprFault> {
    let Some(colon) = syntax::outer_colon(source) else {
        return Ok((Expression::parse(source)?, Format::default()));
    };
    let expression = Expression::parse(&source[..colon])?;
    let spelled = source[colon + 1..].trim();
    let format = Format::parse(spelled).ok_or_else(|| {
        let hint = "formats look like `:.3f`, `:.1%`, `:.2e`, `:.3g` or `:,`, with at most 100 digits";
        ExprFault::new(colon..source.len(), format!("`:{spelled}` is not a format"), hint)
    })?;
    Ok((expression, format))
}
