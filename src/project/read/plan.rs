//! Reads `ledger/ID.toml` and checks its structure. Its expressions are compiled by the gate.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::data::FileFormat;
use crate::finding::{Code, Finding, SourceFile, Span, Typed};
use crate::git::Citation;
use crate::project::document::{Document, Table, Value};
use crate::project::files::{Files, read_text};
use crate::project::plan::{Criterion, Field, Plan, Role, is_registration};
use crate::project::settings::Settings;
use crate::project::{keys, names};

/// A plan as it is typed now.
#[derive(Clone, Debug)]
pub struct PlanFile {
    /// `None` if the file has errors.
    pub plan: Option<Plan>,
    pub findings: Vec<Finding>,
    pub source: Arc<SourceFile>,
    spans: BTreeMap<Field, Span>,
}

impl PlanFile {
    /// Where a field is typed; the first line if it is not.
    pub fn span(&self, field: &Field) -> Span {
        self.spans.get(field).cloned().unwrap_or_else(|| Span::of_line(&self.source, 1))
    }

    fn unreadable(source: Arc<SourceFile>, findings: Vec<Finding>) -> Self {
        Self { plan: None, findings, source, spans: BTreeMap::new() }
    }
}

/// `None` if the study has no plan file.
pub fn read_plan(files: &dyn Files, id: &str, settings: &Settings) -> Option<PlanFile> {
    let source = match read_text(files, &format!("ledger/{id}.toml")) {
        Ok(source) => source?,
        Err(finding) => return Some(PlanFile::unreadable(finding.at.file.clone(), vec![finding])),
    };
    let document = match Document::parse(&source) {
        Ok(document) => document,
        Err(findings) => return Some(PlanFile::unreadable(source.clone(), findings)),
    };
    let mut reader = PlanReader { root: &document.root(&keys::PLAN), settings, spans: BTreeMap::new() };
    let plan = reader.plan();
    let spans = reader.spans;
    let findings = document.into_findings();
    Some(PlanFile { plan: findings.is_empty().then_some(plan), findings, source, spans })
}

struct PlanReader<'a> {
    root: &'a Table<'a>,
    settings: &'a Settings,
    spans: BTreeMap<Field, Span>,
}

impl PlanReader<'_> {
    fn plan(&mut self) -> Plan {
        let root = self.root;
        let documents = root.texts("documents").into_iter().enumerate();
        let after = root.texts("after").into_iter().enumerate();
        let mut formats = BTreeMap::new();
        let mut plan = Plan {
            title: self.note(Field::Title, root.required_text("title")).unwrap_or_default(),
            claim: self.note(Field::Claim, root.text("claim")),
            registration: self.note(Field::Registration, root.get("registration").and_then(registration)),
            documents: documents.filter_map(|(n, text)| self.citation(Field::Document(n), text)).collect(),
            after: after.filter_map(|(n, id)| self.note(Field::After(n), Some(id))).collect(),
            each: self.note(Field::Each, root.get("each").and_then(Value::filled_text)),
            label: self.note(Field::Label, root.get("label").and_then(Value::filled_text)),
            reported: self.note(Field::Reported, root.get("reported").and_then(Value::filled_text)),
            inputs: self.inputs(&mut formats),
            formats,
            criteria: self.criteria(),
            ..Plan::default()
        };
        plan.lets = root.pairs("let").into_iter().filter_map(|value| self.definition(value, &plan)).collect();
        plan.need = root.get("need").and_then(|value| need(value, plan.claim_count()));
        plan.need_subjects = root.get("need_subjects").and_then(|value| need_subjects(value, plan.each.is_some()));
        plan
    }

    /// Remembers where a field is typed.
    fn note(&mut self, field: Field, text: Option<Typed>) -> Option<String> {
        let Typed { value, at } = text?;
        self.spans.insert(field, at);
        Some(value)
    }

    fn refuse(&self, at: &Span, message: impl Into<String>, hint: impl Into<String>) {
        self.root.report(Finding::new(Code::Config, at, message, hint));
    }

    fn citation(&mut self, field: Field, text: Typed) -> Option<Citation> {
        let citation = Citation::parse(&text, |name| self.settings.repos.iter().any(|repo| repo.name.value == name));
        let citation = citation.map_err(|fault| self.root.report(fault.at(&text.at))).ok();
        self.spans.insert(field, text.at);
        citation
    }

    fn name(&self, value: Value) -> Option<String> {
        let name = value.key();
        names::check_variable(&name).map_err(|finding| self.root.report(finding)).ok()?;
        if name.value == "it" && self.root.get("each").is_some() {
            self.refuse(&name.at, "`it` already names each item of `each`", "choose another name");
        }
        Some(name.value)
    }

    fn inputs(&mut self, formats: &mut BTreeMap<String, FileFormat>) -> BTreeMap<String, Citation> {
        let values = self.root.pairs("inputs");
        if values.is_empty() {
            let at = self.root.get("inputs").map_or_else(|| self.root.span(), Value::span);
            self.refuse(&at, "the plan has no input", "under [inputs], name the evidence: `m = \"results/m.json\"`");
        }
        values.into_iter().filter_map(|value| self.input(value, formats)).collect()
    }

    fn input(&mut self, value: Value, formats: &mut BTreeMap<String, FileFormat>) -> Option<(String, Citation)> {
        let name = self.name(value)?;
        self.refuse_stray_key(value)?;
        let (path, format) = super::file_and_format(value)?;
        formats.extend(format.map(|format| (name.clone(), format)));
        let citation = self.citation(Field::Input(name.clone()), path)?;
        if !citation.lines.is_whole() {
            return value.refuse(format!("the input `{name}` has a line range"), "an input is a whole file: remove it");
        }
        Some((name, citation))
    }

    fn definition(&mut self, value: Value, plan: &Plan) -> Option<(String, String)> {
        let name = self.name(value)?;
        self.refuse_stray_key(value)?;
        if plan.inputs.contains_key(&name) {
            self.refuse(&value.key().at, format!("`{name}` is the name of an input too"), "rename one of them");
        }
        let expression = self.note(Field::Let(name.clone()), value.spelling())?;
        Some((name, expression))
    }

    /// A key of the plan that is typed below a table header would become a name, and the rule would lack it.
    fn refuse_stray_key(&self, value: Value) -> Option<()> {
        let key = value.key();
        let is_link = || value.spelling().is_some_and(|text| is_registration(text.trim()));
        let is_link = key.as_str() == "registration" && !value.is_table() && is_link();
        if !is_link && !matches!(key.as_str(), "each" | "need" | "need_subjects") {
            return Some(());
        }
        let message = format!("`{}` is a key of the plan, but stands below a table header", key.value);
        self.refuse(&key.at, message, "move it above the first header, or choose another name");
        None
    }

    fn criteria(&mut self) -> Vec<Criterion> {
        let (root, mut ids, mut count, mut claims) = (self.root, FxHashSet::default(), 0, 0);
        let roles: Vec<_> = Role::ALL.iter().map(|role| (role.word(), *role)).collect();
        let criteria = root.each("criterion", &keys::CRITERION, |table| {
            let id = table.require("id").and_then(Value::filled_text);
            if let Some(id) = id.as_ref().filter(|id| !ids.insert(id.value.clone())) {
                self.refuse(&id.at, format!("two criteria have the id `{}`", id.value), "change one of them");
            }
            let role = table.get("role").and_then(|value| value.choice(&roles)).unwrap_or(Role::Claim);
            let test = self.note(Field::Test(count), table.required_text("test"));
            let fails_if = self.note(Field::FailsIf(count), table.get("fails_if").and_then(Value::filled_text));
            count += 1;
            claims += usize::from(role == Role::Claim);
            let id = id.map(|id| id.value).unwrap_or_default();
            Some(Criterion { id, text: table.plain("text"), test: test.unwrap_or_default(), role, fails_if })
        });
        if claims == 0 {
            let hint = "add a [[criterion]] with an `id` and a `test`; its role is `claim` unless it says otherwise";
            self.refuse(&root.span(), "the plan has no claim criterion", hint);
        }
        criteria
    }
}

fn registration(value: Value) -> Option<Typed> {
    let text = value.text()?;
    if !is_registration(text.trim()) {
        let hint = "write the whole link, with no space or password: `https://osf.io/abc12`";
        return value.refuse("`registration` is not an address on the web", hint);
    }
    Some(Typed { value: text.trim().to_owned(), ..text })
}

fn need(value: Value, claims: usize) -> Option<usize> {
    let need = value.whole_number()?;
    if need == 0 || need > claims.max(1) {
        let have = crate::text::counted(claims, "claim criterion", "claim criteria");
        return value.refuse(format!("`need` is {need}, and the plan has {have}"), "it runs from 1 to their number");
    }
    Some(need)
}

fn need_subjects(value: Value, has_each: bool) -> Option<usize> {
    match value.whole_number()? {
        0 => value.refuse("`need_subjects` is 0, which any result would meet", "ask for at least 1"),
        2.. if !has_each => value.refuse("without `each` there is only one subject", "add `each`, or remove this"),
        need => Some(need),
    }
}
