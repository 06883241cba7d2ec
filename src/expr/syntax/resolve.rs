//! Ties each name to a loop variable or to the outside and each call to its function, and finds what can be remembered.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::{Call, Comprehension, Form, Node, Target};
use crate::expr::{ExprFault, functions};
use crate::text;

/// A name from outside, where it is first used.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    range: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Resolved {
    pub names: Vec<Name>,
    /// The names of the loop variables.
    pub variables: Vec<String>,
    /// For each remembered node, the outer names in it.
    pub memos: Vec<BTreeSet<usize>>,
    /// Each call's name, and what is wrong with the call whatever names the caller has.
    calls: Vec<(Name, Option<ExprFault>)>,
}

pub fn resolve(root: &mut Node) -> Resolved {
    let mut resolver = Resolver::default();
    resolver.node(root);
    resolver.found
}

#[derive(Default)]
struct Resolver {
    found: Resolved,
    outer: HashMap<String, usize>,
    /// For each name, the loop variables in scope that have it, innermost last.
    in_scope: HashMap<String, Vec<usize>>,
    /// Every use of an outer name so far.
    outer_uses: Vec<usize>,
}

impl Resolver {
    /// Gives the earliest loop variable that the node uses.
    fn node(&mut self, node: &mut Node) -> usize {
        let (first_own_variable, first_use) = (self.found.variables.len(), self.outer_uses.len());
        let earliest = match &mut *node.form {
            Form::Name(text) => {
                *node.form = self.name(std::mem::take(text), &node.range);
                return if let Form::Variable(variable) = *node.form { variable } else { usize::MAX };
            }
            Form::Comprehension(comprehension) => self.comprehension(comprehension),
            form => {
                let mut earliest = usize::MAX;
                for child in form.children_mut() {
                    earliest = earliest.min(self.node(child));
                }
                earliest
            }
        };
        if let Form::Call(call) = &mut *node.form {
            self.call(call);
        }
        if matches!(*node.form, Form::Call(_) | Form::Comprehension(_)) && earliest >= first_own_variable {
            node.memo = Some(self.found.memos.len());
            self.found.memos.push(self.outer_uses[first_use..].iter().copied().collect());
        }
        earliest
    }

    fn variable(&self, text: &str) -> Option<usize> {
        self.in_scope.get(text)?.last().copied()
    }

    fn name(&mut self, text: String, range: &Range<usize>) -> Form {
        if let Some(variable) = self.variable(&text) {
            return Form::Variable(variable);
        }
        let index = *self.outer.entry(text).or_insert_with_key(|text| {
            self.found.names.push(Name { text: text.clone(), range: range.clone() });
            self.found.names.len() - 1
        });
        self.outer_uses.push(index);
        Form::Outer(index)
    }

    fn comprehension(&mut self, comprehension: &mut Comprehension) -> usize {
        let (mut earliest, mut declared) = (usize::MAX, Vec::new());
        for one in &mut comprehension.loops {
            earliest = earliest.min(self.node(&mut one.over));
            self.declare(&mut one.target, &mut declared);
            for filter in &mut one.filters {
                earliest = earliest.min(self.node(filter));
            }
        }
        earliest = earliest.min(self.node(&mut comprehension.item));
        for text in declared {
            self.in_scope.entry(text).or_default().pop();
        }
        earliest
    }

    fn declare(&mut self, target: &mut Target, declared: &mut Vec<String>) {
        match target {
            Target::Name { text, variable } => {
                *variable = self.found.variables.len();
                self.found.variables.push(text.clone());
                self.in_scope.entry(text.clone()).or_default().push(*variable);
                declared.push(text.clone());
            }
            Target::Unpack(targets) => targets.iter_mut().for_each(|target| self.declare(target, declared)),
        }
    }

    fn call(&mut self, call: &mut Call) {
        let name = Name { text: call.name.clone(), range: call.name_range.clone() };
        let fault = if self.variable(&call.name).is_some() { Some(hidden(&name)) } else { functions::bind(call).err() };
        self.found.calls.push((name, fault));
    }
}

fn hidden(name: &Name) -> ExprFault {
    let hint = "your own names hide functions of the same name: rename yours to call the function";
    ExprFault::new(name.range.clone(), format!("`{}` names a value here, so it cannot be called", name.text), hint)
}

impl Resolved {
    pub fn check(&self, known: &[&str]) -> Vec<ExprFault> {
        let is_known = |name: &Name| known.contains(&name.text.as_str());
        let names = self.names.iter().filter(|name| !is_known(name)).map(|name| {
            ExprFault::new(name.range.clone(), format!("`{}` names nothing", name.text), self.advice(&name.text, known))
        });
        let calls = self
            .calls
            .iter()
            .filter_map(|(name, fault)| if is_known(name) { Some(hidden(name)) } else { fault.clone() });
        let mut faults: Vec<ExprFault> = names.chain(calls).collect();
        faults.sort_by_key(|fault| fault.range.start);
        faults
    }

    fn advice(&self, name: &str, known: &[&str]) -> String {
        let constant = match name.to_lowercase().as_str() {
            "true" => Some("True"),
            "false" => Some("False"),
            "none" | "null" => Some("None"),
            _ => None,
        };
        let listed = known.iter().take(12).map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
        let variables = self.variables.iter().take(100).map(String::as_str).filter(|variable| *variable != name);
        if let Some(constant) = constant {
            format!("did you mean `{constant}`?")
        } else if functions::find(name).is_some() {
            format!("to call the function, write `{name}(…)`")
        } else if let Some(close) = text::did_you_mean(name, known.iter().copied().chain(variables)) {
            close
        } else if known.is_empty() {
            "no data is named here; text needs quotes".to_owned()
        } else {
            format!("the names here include {listed}; text needs quotes")
        }
    }
}
