//! Live values: expressions in text, evaluated on pinned data and traced to it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::model::{Live, StudyIndex, Use};
use super::text::Resolver;
use crate::expr::{self, ExprFault, Expression};
use crate::finding::{Code, Fault, Finding, Severity, Span};
use crate::workspace::datasets::Bound;

/// The names that an entry's expressions can use.
#[derive(Clone, Default)]
pub struct Data {
    pub bound: Bound,
    /// The names that wait for a study's first confirmatory result. Such a name has a value already if there is an
    /// exploratory result.
    pub waiting: BTreeMap<String, StudyIndex>,
    /// The names whose value is that of an exploratory result.
    pub exploratory: BTreeSet<String>,
    /// The names whose data could not be read. Each has been reported already.
    pub broken: BTreeSet<String>,
}

impl Data {
    /// The faults of an expression that names something which is neither data nor in `also`.
    pub fn check(&self, expression: &Expression, also: &[&str]) -> Vec<ExprFault> {
        let names = self.bound.values.keys().chain(self.waiting.keys()).chain(&self.broken).map(String::as_str);
        expression.check_names(&names.chain(also.iter().copied()).collect::<Vec<_>>())
    }
}

/// Places faults in an expression that was typed somewhere in `at`.
pub fn placed(faults: impl IntoIterator<Item = ExprFault>, text: &str, at: &Span) -> Vec<Finding> {
    faults.into_iter().map(|ExprFault { range, fault }| fault.at(&at.part(text, range))).collect()
}

/// The warning that something which the author asked for is not shown.
pub fn withheld(what: &str, at: &Span) -> Finding {
    let message = format!("{what} is withheld, as it would show single rows and `publish` is \"aggregates\"");
    let hint = "show a count, or a statistic of several rows such as `mean(…)`";
    Fault::new(Code::Expression, message, hint).with_severity(Severity::Warning).at(at)
}

impl Resolver<'_> {
    /// The value of `EXPRESSION :FORMAT`. An error with no finding has been reported elsewhere.
    pub fn live(&mut self, text: &str, at: &Span) -> Result<Live, Vec<Finding>> {
        let parsed = self.shared.live_values.try_get(text, || expr::parse_live(text).map(Arc::new));
        let (expression, format) = &*parsed.map_err(|fault| placed([fault], text, at))?;
        let faults = self.data.check(expression, &[]);
        let names = expression.names();
        if !faults.is_empty() || names.iter().any(|name| self.data.broken.contains(name)) {
            return Err(placed(faults, text, at));
        }
        let waits_for = names.iter().find_map(|name| self.data.waiting.get(name).copied());
        let mut live = Live {
            expression: text.trim().to_owned(),
            text: None,
            why_unknown: None,
            is_withheld: false,
            is_null: false,
            number: None,
            waits_for,
            is_verbatim: false,
            reads: Vec::new(),
            file: None,
        };
        if waits_for.is_some() {
            return Ok(live);
        }
        let evaluated = self.data.bound.evaluate(expression);
        if evaluated.value.holds_rows() {
            return Ok(Live { is_withheld: true, ..live });
        }
        live.text = Some(format.show(&evaluated.value).map_err(|why| {
            let message = format!("the live value `{}` cannot be shown: {why}", live.expression);
            vec![Finding::new(
                Code::Expression,
                &at.narrow(text),
                message,
                "`encyclo eval` tries an expression on a file",
            )]
        })?);
        live.is_verbatim = evaluated.value.origin().is_some();
        live.is_null = evaluated.value.is_null();
        live.number = evaluated.value.as_f64();
        let reads = self.data.bound.reads(evaluated.reads.iter().copied());
        live.reads.reserve_exact(evaluated.reads.len());
        live.reads.extend(evaluated.reads.iter().filter_map(|origin| reads.get(origin).cloned()));
        live.file = self.data.bound.linked_file(&names);
        self.uses.extend(live.reads.iter().cloned().map(Use::Value));
        Ok(live)
    }
}
