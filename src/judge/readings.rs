//! Rules of format 1 keep the reading that their evidence had then. This tells where today's would change the verdict.

use super::case::Case;
use super::results::JudgedResult;
use crate::data::{Edition, FileFormat, Reader};
use crate::finding::{Code, Fault};
use crate::ledger::Sealed;

/// Whether the editions can differ about a file. They agree about JSON.
fn is_read_anew(path: &str) -> bool {
    !matches!(FileFormat::of_path(path), None | Some(FileFormat::Json | FileFormat::JsonLines))
}

/// Whether sealing a format-1 rule again, unchanged, could change how its inputs are read.
pub fn would_read_anew(sealed: &Sealed) -> bool {
    sealed.plan.inputs.values().any(|input| is_read_anew(&input.path) || input.path.ends_with(['*', '}']))
}

pub fn disclosure(case: &Case, result: &JudgedResult) -> Option<Fault> {
    let rule = &case.rules[result.rule];
    if rule.link.row.edition() == Edition::Current || !result.is_readable() {
        return None;
    }
    result.files().find(|file| is_read_anew(&file.path))?;
    let today = match case.verdict_as_read(rule.sealed, &rule.ready, &result.inputs, Reader::default().edition) {
        Ok(verdict) if verdict == result.verdict() => return None,
        Ok(verdict) => format!("it would be {verdict}"),
        Err(fault) => format!("it would be refused, as {}", fault.message),
    };
    let message = format!(
        "row {} of `{}` is {} with its evidence read as when the rule was sealed, in format 1; read as it is today, {today}",
        result.link.line,
        case.id,
        result.verdict()
    );
    Some(Fault::new(
        Code::ReadingDiffers,
        message,
        "the sealed verdict stands; `encyclo eval` shows today's reading of the file",
    ))
}
