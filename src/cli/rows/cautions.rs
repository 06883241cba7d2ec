//! What to tell the writer of a rule that is sound, but may not do what they expect.

use crate::cli::new::BLANK_TITLE;
use crate::data::FileFormat;
use crate::gate::Rule;
use crate::git::Citation;
use crate::judge::claims_only_fixed_inputs;
use crate::ledger::Sealed;

pub fn about(id: &str, sealed: &Sealed) -> Vec<String> {
    let unnamed = sealed.plan.fresh_inputs().filter(|(name, _)| !sealed.plan.formats.contains_key(*name));
    not_filled_in(id, sealed)
        .into_iter()
        .chain(never_prospective(id, sealed))
        .chain(unnamed.filter_map(|(name, input)| unknown_format(id, name, input)))
        .collect()
}

fn not_filled_in(id: &str, sealed: &Sealed) -> Option<String> {
    (sealed.plan.title == BLANK_TITLE).then(|| {
        format!(
            "Warning: {id} still has the title of the blank plan. If its rule is not yours yet, fill it in and run \
             `encyclo amend {id} --reason ...` before the experiment."
        )
    })
}

fn never_prospective(id: &str, sealed: &Sealed) -> Option<String> {
    let effect = match sealed.reason {
        Some(_) => "this amendment cannot take over from the rule before it",
        None => "its results will be retrospective",
    };
    Rule::compile(&sealed.plan).is_ok_and(|rule| claims_only_fixed_inputs(&rule, sealed)).then(|| {
        format!(
            "Note: a claim of {id} reads no fresh input, so {effect}. To check a known file, amend the criterion to `role = \"validity\"`."
        )
    })
}

/// A glob whose ending is a wildcard may match any format, so nothing can be said of it.
fn unknown_format(id: &str, name: &str, input: &Citation) -> Option<String> {
    let ending = input.path.rsplit(['.', '/']).next().unwrap_or_default();
    let formats: Vec<&str> = FileFormat::ALL.iter().map(|format| format.word()).collect();
    (FileFormat::of_path(&input.path).is_none() && !(input.is_glob() && ending.contains(['*', '?', '[', '{']))).then(|| {
        format!(
            "Warning: `{input}`, an input of {id}, has no ending that names a format, so it can be read only if it is JSON. \
             Have the run write one of {}; if it does, amend the plan to `{name} = {{ path = \"{input}\", format = \"…\" }}`.",
            formats.join(", ")
        )
    })
}
