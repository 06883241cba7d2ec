//! `\ref` and `\eqref`, which give the `\tag` of the equation that has their `\label`.

use rustc_hash::FxHashMap;

use super::macros::{argument, commands, next_command};
use crate::finding::{Code, Fault};

/// Bounds what a reference can add to a formula.
const LONGEST_TAG: usize = 100;

/// Each label's tag.
#[derive(Default)]
pub struct Labels<'a>(FxHashMap<&'a str, &'a str>);

impl<'a> Labels<'a> {
    pub fn of(formulas: impl Iterator<Item = &'a str>) -> Self {
        let mut tags = FxHashMap::default();
        for formula in formulas.filter(|formula| formula.contains("\\label")) {
            let is_one_equation = ["tag", "label"].iter().all(|name| arguments(formula, name).count() == 1);
            let rows = if is_one_equation { vec![formula] } else { formula.split("\\\\").collect() };
            for row in rows {
                let tag = arguments(row, "tag").next().filter(|tag| tag.len() <= LONGEST_TAG);
                tags.extend(arguments(row, "label").next().zip(tag));
            }
        }
        Self(tags)
    }

    /// The formula with tags in place of the labels that it refers to, and a fault for each label that has none.
    pub fn resolve(&self, mut tex: &str) -> (String, Vec<Fault>) {
        let (mut resolved, mut faults) = (String::with_capacity(tex.len()), Vec::new());
        while let Some((before, name, rest)) = next_command(tex) {
            resolved.extend([before, "\\", name]);
            tex = rest;
            if !matches!(name, "ref" | "eqref") {
                continue;
            }
            let Some((label, after)) = argument(rest) else { break };
            let tag = self.0.get(label).copied();
            faults.extend(tag.is_none().then(|| unknown(label)));
            resolved.extend(["{", tag.unwrap_or(label), "}"]);
            tex = after;
        }
        (resolved + tex, faults)
    }
}

fn arguments<'a>(tex: &'a str, command: &'a str) -> impl Iterator<Item = &'a str> {
    let uses = commands(tex).filter(move |(name, _)| *name == command);
    uses.map_while(|(_, rest)| Some(argument(rest.trim_start_matches('*'))?.0)).take(2)
}

fn unknown(label: &str) -> Fault {
    let message = format!("no equation of this text has both the label `{label}` and a `\\tag`");
    Fault::new(Code::MathInvalid, message, "the label is shown in place of a number; add the tag, or type the number")
}
