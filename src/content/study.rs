//! A judged study with its texts resolved, and the evidence that its page draws on.

use std::collections::BTreeMap;

use super::live::Data;
use super::model::{Rich, StudyIndex, Use};
use super::text::{Resolver, Shared, TextOrigin};
use crate::finding::{self, Span, Typed};
use crate::judge::model::{self as judged, StudyRow, StudyRule};
use crate::ledger::{Body, OneOrList};
use crate::project::plan::Plan;
use crate::trust::timestamp::Timestamp;
use crate::workspace::datasets::Bound;

#[derive(Debug)]
pub struct Study {
    judged: judged::Study,
    /// The plan's, with its formulas in ordinary characters. Beside a verdict, show `judged_title`.
    pub title: String,
    /// As it is worded now. Beside a verdict, show `judged_claim`.
    pub claim: Option<Rich>,
    /// As the rule that gave the verdict words it.
    pub judged_claim: Option<Rich>,
    /// By the row's line.
    row_texts: BTreeMap<usize, RowTexts>,
    /// By the line of each rule and result.
    wordings: BTreeMap<usize, Wording>,
    pub uses: Vec<Use>,
    /// The keys of the bibliography that its texts cite.
    pub references: Vec<String>,
}

#[derive(Debug)]
pub struct RowTexts {
    pub reason: Option<Rich>,
    /// A decision's consequences.
    pub then: Vec<Rich>,
}

/// What a rule says. For a result, it is the rule that judged it, and the live values are that result's.
#[derive(Debug)]
pub struct Wording {
    pub title: String,
    pub claim: Option<Rich>,
    /// The `text` of each criterion.
    pub criteria: Vec<Option<Rich>>,
}

impl std::ops::Deref for Study {
    type Target = judged::Study;

    fn deref(&self) -> &judged::Study {
        &self.judged
    }
}

impl Study {
    /// Live values in its claim are those of the headline's evidence.
    pub fn resolve(shared: &Shared, index: StudyIndex, mut judged: judged::Study) -> Self {
        super::withheld::withhold(shared, &mut judged);
        let mut text = Resolver::new(shared);
        let result_values = std::mem::take(&mut judged.result_values);
        let present = present_data(&judged, index, &result_values);
        let wordings = wordings(&mut text, index, &judged, result_values);
        text.data = present;
        let claim = judged.plan.claim.clone().map(|value| Typed { value, at: judged.claim_at.clone() });
        let claim = claim.map(|claim| text.paragraphs(&claim, TextOrigin::Plan));
        let is_amended = |plan: &Plan| plan.claim != judged.plan.claim || plan.inputs != judged.plan.inputs;
        let judged_claim = match judged.headline().filter(|_| is_amended(judged_plan(&judged))) {
            Some(headline) => wordings[&headline.line].claim.clone(),
            None => claim.clone(),
        };
        let mut values = std::mem::take(&mut judged.row_values);
        let texts = |row: &StudyRow| (row.line, row_texts(&mut text, index, row, values.remove(&row.line)));
        let row_texts = judged.rows.iter().map(texts).collect();
        let plan_file = Span { range: 0..judged.claim_at.file.text.len(), ..judged.claim_at.clone() };
        for words in judged.plan.criteria.iter().filter_map(|criterion| criterion.text.as_ref()) {
            text.check_references(words, &plan_file);
        }
        judged.findings.append(&mut text.findings);
        finding::sort(&mut judged.findings);
        let mut uses = text.uses;
        uses.extend(judged.rules.iter().flat_map(frozen_by));
        uses.extend(evidence_of(&judged));
        Self {
            title: shared.typesetter.spelled(&judged.plan.title),
            judged,
            claim,
            judged_claim,
            row_texts,
            wordings,
            uses,
            references: text.references,
        }
    }

    /// The title under the rule that gave the verdict, whatever an amendment has called the study since.
    pub fn judged_title(&self) -> &str {
        self.headline().and_then(|result| self.wording(result.line)).map_or(&self.title, |words| &words.title)
    }

    /// The words of the rule or result on a line, or else of the last one before it.
    pub fn wording(&self, line: usize) -> Option<&Wording> {
        self.wordings.range(..=line).next_back().map(|(_, wording)| wording)
    }

    /// The texts of one of its rows.
    pub fn texts(&self, line: usize) -> &RowTexts {
        &self.row_texts[&line]
    }

    pub fn rows_mut(&mut self) -> &mut [StudyRow] {
        &mut self.judged.rows
    }

    pub fn timestamps_mut(&mut self) -> &mut [Timestamp] {
        &mut self.judged.timestamps
    }

    pub fn drop_registration(&mut self) {
        self.judged.registration = None;
    }

    pub fn findings_mut(&mut self) -> &mut [finding::Finding] {
        &mut self.judged.findings
    }

    /// Forgets the findings that `is_moot` picks.
    pub fn drop_findings(&mut self, is_moot: impl Fn(&finding::Finding) -> bool) {
        self.judged.findings.retain(|finding| !is_moot(finding));
    }
}

fn judged_plan(study: &judged::Study) -> &Plan {
    study.headline().and_then(|result| study.rule(result.rule)).map_or(&study.plan, |rule| &rule.plan)
}

/// The inputs of the plan as it is now. One that an amendment has pointed elsewhere is not the headline's.
fn present_data(study: &judged::Study, index: StudyIndex, result_values: &[Bound]) -> Data {
    let Some(headline) = study.headline else { return waiting_for(&study.plan, index) };
    let (mut bound, judged) = (result_values[headline].clone(), judged_plan(study));
    bound.values.retain(|name, _| judged.inputs.get(name) == study.plan.inputs.get(name));
    Data { bound, ..Data::default() }
}

fn waiting_for(plan: &Plan, study: StudyIndex) -> Data {
    Data { waiting: plan.inputs.keys().map(|name| (name.clone(), study)).collect(), ..Data::default() }
}

/// A rule by itself has no values: they are pending until there is a headline, and then shown as code.
fn wordings(
    text: &mut Resolver,
    index: StudyIndex,
    study: &judged::Study,
    result_values: Vec<Bound>,
) -> BTreeMap<usize, Wording> {
    let rules = study.rules.iter().map(|rule| {
        let data = if study.headline.is_none() { waiting_for(&rule.plan, index) } else { Data::default() };
        (rule.line, &rule.plan, data)
    });
    let results = study.results.iter().zip(result_values).map(|(result, bound)| {
        let plan = study.rule(result.rule).map_or(&study.plan, |rule| &rule.plan);
        (result.line, plan, Data { bound, ..Data::default() })
    });
    let mut wordings = BTreeMap::new();
    for (line, plan, data) in rules.chain(results) {
        text.data = data;
        wordings.insert(line, wording(text, plan, &text.shared.workspace.ledger.chains[index].span(line)));
    }
    wordings
}

fn wording(text: &mut Resolver, plan: &Plan, at: &Span) -> Wording {
    let title = text.shared.typesetter.spelled(&plan.title);
    let mut paragraphs = |words: &Option<String>| {
        words.clone().map(|value| text.paragraphs(&Typed { value, at: at.clone() }, TextOrigin::Row))
    };
    let claim = paragraphs(&plan.claim);
    Wording { title, claim, criteria: plan.criteria.iter().map(|criterion| paragraphs(&criterion.text)).collect() }
}

/// `values` are those that the row's writer could see. Only a rule may speak of values that are still to come.
fn row_texts(text: &mut Resolver, study: StudyIndex, row: &StudyRow, values: Option<Bound>) -> RowTexts {
    let at = text.shared.workspace.ledger.chains[study].span(row.line);
    let paragraphs = |text: &mut Resolver, words: &String| {
        text.paragraphs(&Typed { value: words.clone(), at: at.clone() }, TextOrigin::Row)
    };
    let (reason, then) = match &row.row.body {
        Body::Seal(sealed) | Body::Amend(sealed) => (sealed.reason.as_ref(), &[][..]),
        Body::Result(_) => (None, &[][..]),
        Body::Decision(decided) => (Some(&decided.reason), &decided.then[..]),
        Body::Correction(corrected) => (Some(&corrected.reason), &[][..]),
        Body::Withdrawal { reason } => (Some(reason), &[][..]),
    };
    let values = values.or_else(|| row.row.body.rule().is_none().then(Bound::default));
    let present = values.map(|bound| std::mem::replace(&mut text.data, Data { bound, ..Data::default() }));
    let reason = reason.map(|words| paragraphs(text, words));
    let then = then.iter().map(|words| paragraphs(text, words)).collect();
    if let Some(present) = present {
        text.data = present;
    }
    RowTexts { reason, then }
}

fn frozen_by(rule: &StudyRule) -> impl Iterator<Item = Use> {
    rule.documents.iter().cloned().map(Use::Cited).chain(rule.fixed.iter().cloned().map(Use::Named))
}

/// The values that the working shows, and the files of every result.
fn evidence_of(study: &judged::Study) -> impl Iterator<Item = Use> {
    let evidence = study.results.iter().flat_map(|result| result.inputs.values()).flat_map(OneOrList::as_slice);
    let files = evidence.filter_map(|evidence| evidence.file.clone()).map(Use::Named);
    study.reads.values().cloned().map(Use::Value).chain(files)
}
