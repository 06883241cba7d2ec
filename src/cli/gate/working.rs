//! A judgement's working, as lines for the terminal.

use crate::gate::{Clause, Judgement, Subject, Working};
use crate::project::plan::{Plan, Role};

pub fn working(judgement: &Judgement, plan: Option<&Plan>) -> Vec<String> {
    let mut lines = Vec::new();
    for subject in &judgement.subjects {
        lines.extend(subject.label.as_ref().map(|label| format!("{label}: {}", subject.verdict)));
        let indent = if subject.label.is_some() { "  " } else { "" };
        lines.extend(criteria(subject).into_iter().map(|line| format!("{indent}{line}")));
    }
    lines.extend(judgement.note.clone());
    if let Some(plan) = plan {
        lines.extend(plan.need.map(|need| format!("{need} of the {} claims must pass", plan.claim_count())));
        lines.extend(plan.lets.iter().map(|(name, text)| format!("where {name} = {text}")));
    }
    lines
}

fn criteria(subject: &Subject) -> Vec<String> {
    let mut lines = Vec::new();
    for outcome in &subject.criteria {
        let role = if outcome.role == Role::Claim { String::new() } else { format!(" ({})", outcome.role) };
        lines.push(format!("{}{role}: {}", outcome.id, outcome.verdict));
        lines.extend(test("", &outcome.test));
        lines.extend(outcome.fails_if.iter().flat_map(|working| test("fails if ", working)));
    }
    lines
}

fn test(opening: &str, working: &Working) -> Vec<String> {
    let mut lines = Vec::new();
    for clause in &working.clauses {
        let opening = clause.joined_by.map_or(opening.to_owned(), |word| format!("{word} "));
        lines.push(format!("  {opening}{}", clause.source));
        lines.push(format!("    {}", value(clause)));
        for test in &clause.tests.shown {
            let call = if clause.tests.has_several_calls { format!("{}: ", test.call) } else { String::new() };
            lines.push(format!("    {call}{}", test.text));
        }
        lines.extend(clause.tests.more.iter().map(|more| format!("    {more}")));
        for tally in &clause.tallies {
            lines.push(format!("    {}", tally.summary));
            lines.extend(tally.items.iter().map(|item| {
                format!(
                    "      {}: {}{}",
                    item.label,
                    item.shown,
                    item.truth.map(|truth| format!(" is {truth}")).unwrap_or_default()
                )
            }));
            lines.extend((tally.more > 0).then(|| format!("      and {} more", tally.more)));
        }
    }
    let is_said = |reason: &&String| working.clauses.iter().any(|clause| clause.reason.as_ref() == Some(*reason));
    lines
        .extend(working.reason.iter().filter(|reason| !is_said(reason)).map(|reason| format!("    unknown: {reason}")));
    lines
}

fn value(clause: &Clause) -> String {
    let truth = match (clause.truth, &clause.reason) {
        (Some(truth), _) => truth.to_string(),
        (None, Some(reason)) => format!("unknown: {reason}"),
        (None, None) => "unknown".into(),
    };
    let Some(sides) = &clause.comparison else { return truth };
    let distance = sides.distance.as_ref().map(|distance| format!(", {distance}")).unwrap_or_default();
    format!("{} {} {} is {truth}{distance}", sides.left, sides.operator, sides.right)
}
