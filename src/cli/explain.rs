//! `encyclo explain`: a finding's section of the manual, in the terminal.

use super::{Context, Failure, Outcome, Status};
use crate::audit::model::Timing;
use crate::explanation::Explanation;
use crate::finding::{Code, Severity};
use crate::gate::Verdict;
use crate::text::closest;

const WIDTH: usize = 80;

/// Say what a finding's code means, with an example and the way out. It needs no project
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  encyclo explain plan-edited\n  encyclo explain")]
pub struct Args {
    /// The code in a finding's brackets; without one, every code is listed
    code: Option<String>,
}

pub fn run(context: &Context, args: Args) -> Outcome {
    context.print(match args.code {
        Some(typed) => section(code_named(&typed)?),
        None => list(),
    })?;
    Ok(Status::Done)
}

/// Takes `plan-edited`, `PLAN_EDITED`, and `error[plan-edited]:` as it is copied from the terminal.
fn code_named(typed: &str) -> Result<Code, Failure> {
    let in_brackets = typed.split(['[', ']']).nth(1).unwrap_or(typed);
    let word = in_brackets.trim().to_lowercase().replace('_', "-");
    let words = Code::ALL.iter().map(|code| code.word());
    Code::ALL.iter().copied().find(|code| code.word() == word).ok_or_else(|| {
        let containing = || words.clone().filter(|each| word.len() > 2 && each.contains(&word)).collect();
        let near: Vec<&str> = closest(&word, words.clone()).map_or_else(containing, |slip| vec![slip]);
        if Verdict::ALL.iter().any(|it| it.word() == word) || Timing::ALL.iter().any(|it| it.word() == word) {
            return Failure::System(format!(
                "`{word}` is a verdict or a timing, and no finding's code; `encyclo gate ID` says why a study has it, \
                 and docs/concepts.md in the manual says what each means"
            ));
        }
        let suggestion =
            if near.is_empty() { String::new() } else { format!("did you mean `{}`? ", near.join("` or `")) };
        Failure::System(format!("no finding has the code `{typed}`; {suggestion}`encyclo explain` lists them all"))
    })
}

/// What a finding of this severity does to a command or a verdict.
fn consequence(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "stops a build",
        Severity::Warning => "fails only --strict or --deny",
        Severity::Disclosure => "is shown to readers, and fails only --deny",
    }
}

fn section(code: Code) -> String {
    let (explanation, severity) = (Explanation::of(code), code.severity());
    let advice = if severity == Severity::Disclosure { "What to do" } else { "Way out" };
    let mut parts = vec![
        format!("{code}: this {severity} {}", consequence(severity)),
        wrap(&explanation.meaning, 2),
        format!("Example\n{}", wrap(&explanation.example, 2)),
        format!("{advice}\n{}", wrap(&explanation.way_out, 2)),
    ];
    if !explanation.further_reading.is_empty() {
        parts.push(format!("In the manual\n  {}", explanation.further_reading.join("\n  ")));
    }
    parts.join("\n\n")
}

fn list() -> String {
    let column = Code::ALL.iter().map(|code| code.word().len()).max().unwrap_or(0) + 2;
    let mut lines = Vec::new();
    for codes in Code::ALL.chunk_by(|a, b| a.severity() == b.severity()) {
        let severity = codes[0].severity();
        lines.push(format!("Each {severity} {}:", consequence(severity)));
        for code in codes {
            lines.push(format!("  {code:column$}{}", wrap(Explanation::of(*code).summary(), column + 2).trim_start()));
        }
        lines.push(String::new());
    }
    lines.push("`encyclo explain CODE` gives an example and the way out.".into());
    lines.join("\n")
}

/// Indents text and breaks it into lines. Code in backticks is never broken, so that it can be copied.
fn wrap(text: &str, indent: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for paragraph in text.lines() {
        let mut in_code = false;
        let words = paragraph.split(|c| {
            in_code ^= c == '`';
            c == ' ' && !in_code
        });
        let mut line = String::new();
        for word in words {
            if !line.is_empty() && indent + line.chars().count() + word.chars().count() > WIDTH {
                lines.push(std::mem::take(&mut line));
            }
            line.extend([word, " "]);
        }
        lines.push(line);
    }
    lines.iter().map(|line| format!("{:indent$}{line}", "").trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}
