//! `encyclo audit`.

use std::collections::BTreeSet;

use super::checks::Checks;
use super::reader_roots::ReaderRoots;
use super::{Context, Failure, Outcome, Status, gate, sarif};
use crate::audit::model::{Audit, Study};
use crate::audit::{Audited, CommitUses, Reader};
use crate::finding::{self, Severity};
use crate::git::Repo;
use crate::site::Site;

/// Recompute every verdict and check the history, writing nothing
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  encyclo audit\n  encyclo audit --strict --deny not-prospective\n  \
    encyclo audit --at v1.0 --json\n  encyclo audit --commit 3c4cd0e")]
pub struct Args {
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Print the findings as SARIF 2.1.0, for code scanning
    #[arg(long, conflicts_with_all = ["json", "commit"])]
    sarif: bool,
    /// List the studies and entries that rest on one commit, of any repository
    #[arg(long, value_name = "REV")]
    commit: Option<String>,
    #[command(flatten)]
    checks: Checks,
    #[command(flatten)]
    roots: ReaderRoots,
}

pub fn run(context: &Context, mut args: Args) -> Outcome {
    args.checks.reader_roots = args.roots.read(context)?;
    let mut audited = args.checks.audit(context, false)?;
    if !audited.audit.settings.templates.is_empty() {
        let faults = Site::new(&audited.audit).err().unwrap_or_default();
        audited.audit.findings.extend(faults);
        finding::sort(&mut audited.audit.findings);
    }
    let audit = &audited.audit;
    match &args.commit {
        Some(rev) => context.print(commit_uses(&audited, rev, args.json)?)?,
        None if args.sarif => context.print(sarif::log(&audited))?,
        None if args.json => context.print(audit.report(Reader::Terminal).trim_end())?,
        None if audit.studies.is_empty() => {}
        None => context.print(table(audit))?,
    }
    let is_told = args.commit.is_none() || audit.has_errors();
    let fails = args.checks.report(&Context { quiet: context.quiet || !is_told, ..context.clone() }, audit);
    super::skip_drop(audited);
    Ok(if fails { Status::Faulty } else { Status::Done })
}

fn table(audit: &Audit) -> String {
    let row = |study: &Study| {
        let disclosed = study.findings.iter().filter(|finding| finding.severity == Severity::Disclosure);
        let codes: Vec<&str> = BTreeSet::from_iter(disclosed.map(|finding| finding.code.word())).into_iter().collect();
        let timing = study.timing().map_or("-", |timing| timing.word());
        [study.id.clone(), gate::verdict(study), timing.to_owned(), codes.join(", ")]
    };
    let head = ["study", "verdict", "timing", "disclosures"].map(str::to_owned);
    let rows: Vec<[String; 4]> = std::iter::once(head).chain(audit.studies.iter().map(|study| row(study))).collect();
    let [a, b, c] = [0, 1, 2].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    let line = |[id, verdict, timing, codes]: &[String; 4]| {
        format!("{id:a$}  {verdict:b$}  {timing:c$}  {codes}").trim_end().to_owned()
    };
    let timestamps = audit.studies.iter().flat_map(|study| study.timestamps.iter().map(|own| own.line(&study.id)));
    rows.iter().map(line).chain(timestamps).collect::<Vec<_>>().join("\n")
}

fn commit_uses(audited: &Audited, rev: &str, json: bool) -> Result<String, Failure> {
    let (audit, uses) = (&audited.audit, CommitUses::of(audited, rev)?);
    let studies = uses.studies.iter().map(|(study, parts)| (&audit.studies[*study], parts));
    let entries = uses.entries.iter().map(|entry| &audit.entries[*entry]);
    let documents = uses.documents.iter();
    if json {
        let answer = serde_json::json!({
            "commit": uses.commit,
            "repo": uses.repo,
            "studies": studies.map(|(study, _)| &study.id).collect::<Vec<_>>(),
            "entries": entries.map(|entry| &entry.id).collect::<Vec<_>>(),
            "documents": documents.collect::<Vec<_>>(),
        });
        return Ok(format!("{answer:#}"));
    }
    let mut lines = vec![format!("commit {} of {}", uses.commit, Repo::title_of(&uses.repo))];
    lines.extend(
        studies.map(|(study, parts)| format!("study {} ({}): {}", study.id, parts.join(", "), gate::verdict(study))),
    );
    lines.extend(entries.map(|entry| format!("entry {}: {}", entry.id, entry.title)));
    lines.extend(documents.map(|document| format!("document {document}")));
    if lines.len() == 1 {
        lines.push("Nothing is pinned to it.".into());
    }
    Ok(lines.join("\n"))
}
