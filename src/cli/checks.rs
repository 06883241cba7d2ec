//! What `audit` and `build` share: which state is audited, and which findings fail. `gate` shares `--deny`.

use super::{Context, Failure, one_of, terminal};
use crate::allocator;
use crate::audit::model::Audit;
use crate::audit::{self, Audited};
use crate::finding::{Code, Finding, Severity};
use crate::ledger::plan_path;
use crate::project::{ENTRIES, windows_note};
use crate::site::unused_templates;
use crate::text::counted;
use crate::trust::timestamp::Certificate;
use crate::workspace::Options;

#[derive(clap::Args, Default)]
pub struct Checks {
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    deny: Deny,
    /// Refuse a repository that encyclo.lock does not pin
    #[arg(long)]
    locked: bool,
    /// Read the project as it was at this commit
    #[arg(long, value_name = "REV")]
    at: Option<String>,
    #[arg(skip)]
    anonymous: bool,
    /// The certificates of `--trust`, which only `audit` takes: a site is the same for every reader.
    #[arg(skip)]
    pub reader_roots: Vec<Certificate>,
}

#[derive(clap::Args, Default)]
pub struct Deny {
    /// Fail on any finding with this code, such as not-prospective; repeat it for each
    #[arg(long, value_name = "CODE", value_delimiter = ',', hide_possible_values = true)]
    #[arg(value_parser = one_of(Code::ALL, Code::word))]
    deny: Vec<Code>,
}

impl Deny {
    /// Each flag that these findings fail, as it was typed.
    pub fn failed_by(&self, findings: &[Finding]) -> Vec<String> {
        let is_found = |code: &&Code| findings.iter().any(|finding| finding.code == **code);
        self.deny.iter().filter(is_found).map(|code| format!("--deny {code}")).collect()
    }
}

impl Checks {
    pub fn at(at: Option<String>) -> Self {
        Self { at, ..Self::default() }
    }

    /// Whether the audit is to be published for anonymous review.
    pub fn anonymous(self, anonymous: bool) -> Self {
        Self { anonymous, ..self }
    }

    /// With `keep`, what the audit reads can be packed afterwards.
    pub fn audit(&self, context: &Context, keep: bool) -> Result<Audited, Failure> {
        let _progress = terminal::progress("Auditing");
        let (place, keep) = (context.project()?, keep || self.anonymous);
        allocator::expect_entries_of(place.dir.join(ENTRIES).metadata().map_or(0, |file| file.len()));
        let mut audited =
            audit::run(&place, &Options { at: self.at.clone(), locked: self.locked, keep }, &self.reader_roots)?;
        if self.anonymous {
            audit::anonymise(&mut audited, &place);
        }
        Ok(audited)
    }

    /// As [`Self::audit`], for a command that cannot go on after an error.
    pub fn audit_without_errors(&self, context: &Context, keep: bool) -> Result<Audited, Failure> {
        let audited = self.audit(context, keep)?;
        let errors: Vec<Finding> = audited.audit.findings.iter().filter(|found| found.is_error()).cloned().collect();
        if !context.quiet {
            terminal::findings(names_in_own_text(&audited.audit));
        }
        if errors.is_empty() { Ok(audited) } else { Err(errors.into()) }
    }

    /// Prints the findings and their count, and says whether any of them fails.
    pub fn report(&self, context: &Context, audit: &Audit) -> bool {
        let findings: Vec<&Finding> = audit.findings.iter().chain(names_in_own_text(audit)).collect();
        if !context.quiet {
            terminal::findings(findings.iter().copied());
        }
        unused_templates(&audit.settings.templates).for_each(|remark| context.note(remark));
        let plans = audit.studies.iter().map(|study| plan_path(&study.id));
        plans.filter_map(|path| windows_note(&path)).for_each(|note| context.note(note));
        let count = |severity| findings.iter().filter(|finding| finding.severity == severity).count();
        let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
        let disclosures = counted(count(Severity::Disclosure), "disclosure", "disclosures");
        let counts = [counted(errors, "error", "errors"), counted(warnings, "warning", "warnings"), disclosures];
        context.note(format!("{}.", counts.join(", ")));
        let mut causes = self.deny.failed_by(&audit.findings);
        causes.extend(self.deny.failed_by(names_in_own_text(audit)));
        causes.extend((self.strict && warnings > 0).then(|| "--strict".into()));
        if !causes.is_empty() {
            context.note(format!("That fails {}.", causes.join(" and ")));
        }
        errors > 0 || !causes.is_empty()
    }
}

/// The warnings of an anonymous audit, which are kept apart so that no page shows them.
fn names_in_own_text(audit: &Audit) -> &[Finding] {
    audit.anonymity.as_ref().map_or(&[], |anonymity| &anonymity.warnings)
}
