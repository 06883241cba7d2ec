//! A judged study with its texts resolved, and the evidence that its page draws on.

use std::collections::BTreeMap;

use super::live::Data;
use super::model::{Rich, StudyIx, Use};
use super::text::{Resolver, Shared, TextOrigin};
use crate::finding::{self, Typed};
use crate::judge::model::{self as judged, StudyRow, StudyRule};
use crate::ledger::{Body, OneOrList};
use crate::project::plan::Plan;
use crate::workspace::datasets::Bound;

#[derive(Debug)]
pub struct Study {
    judged: judged::Study,
    /// As it is worded now. Beside a verdict, show `judged_claim`.
    /// The plan's, with its formulas in ordinary characters.
    pub title: String,
    pub claim: Option<Rich>,
    /// As the rule that gave the verdict words it.
    pub judged_claim: Option<Rich>,
    /// By the row's line.
    row_texts: BTreeMap<usize, RowTexts>,
    pub uses: Vec<Use>,
}

#[derive(Debug)]
pub struct RowTexts {
    pub reason: Option<Rich>,
    /// A decision's consequences.
    pub then: Vec<Rich>,
    /// The `text` of each of a rule's criteria.
    pub criteria: Vec<Option<Rich>>,
}

impl std::ops::Deref for Study {
    type Target = judged::Study;

    fn deref(&self) -> &judged::Study {
        &self.judged
    }
}

impl Study {
    /// Live values in its claim and criteria are those of the headline's evidence.
    pub fn resolve(shared: &Shared, index: StudyIx, mut judged: judged::Study) -> Self {
        let mut text = Resolver::new(shared);
        match judged.headline {
            Some(_) => text.data.bound = std::mem::take(&mut judged.headline_values),
            None => text.data.waiting = judged.plan.inputs.keys().map(|name| (name.clone(), index)).collect(),
        }
        let claim = judged.plan.claim.clone().map(|value| Typed { value, at: judged.claim_at.clone() });
        let claim = claim.map(|claim| text.say(&claim, TextOrigin::Plan));
        let judged_claim = match &judged_plan(&judged).claim {
            words if *words == judged.plan.claim => claim.clone(),
            words => {
                words.clone().map(|value| text.say(&Typed { value, at: judged.claim_at.clone() }, TextOrigin::Row))
            }
        };
        let mut values = std::mem::take(&mut judged.row_values);
        let texts = |row: &StudyRow| (row.line, row_texts(&mut text, index, row, values.remove(&row.line)));
        let row_texts = judged.rows.iter().map(texts).collect();
        judged.findings.append(&mut text.findings);
        finding::sort(&mut judged.findings);
        let mut uses = text.uses;
        uses.extend(judged.rules.iter().flat_map(frozen_by));
        uses.extend(evidence_of(&judged));
        Self { title: shared.typesetter.spelled(&judged.plan.title), judged, claim, judged_claim, row_texts, uses }
    }

    /// The title under the rule that gave the verdict, whatever an amendment has called the study since.
    pub fn judged_title(&self) -> &str {
        &judged_plan(&self.judged).title
    }

    /// The texts of one of its rows.
    pub fn texts(&self, line: usize) -> &RowTexts {
        &self.row_texts[&line]
    }

    /// Forgets the findings that `is_moot` picks.
    pub fn drop_findings(&mut self, is_moot: impl Fn(&finding::Finding) -> bool) {
        self.judged.findings.retain(|finding| !is_moot(finding));
    }
}

fn judged_plan(study: &judged::Study) -> &Plan {
    study.headline().and_then(|result| study.rule(result.rule)).map_or(&study.plan, |rule| &rule.plan)
}

/// `values` are those that the row's writer could see. Only a rule may speak of values that are still to come.
fn row_texts(text: &mut Resolver, study: StudyIx, row: &StudyRow, values: Option<Bound>) -> RowTexts {
    let at = text.shared.workspace.ledger.chains[study].span(row.line);
    let say = |text: &mut Resolver, words: &String| {
        text.say(&Typed { value: words.clone(), at: at.clone() }, TextOrigin::Row)
    };
    let (reason, then) = match &row.row.body {
        Body::Seal(sealed) | Body::Amend(sealed) => (sealed.reason.as_ref(), &[][..]),
        Body::Result(_) => (None, &[][..]),
        Body::Decision(decided) => (Some(&decided.reason), &decided.then[..]),
        Body::Correction(corrected) => (Some(&corrected.reason), &[][..]),
        Body::Withdrawal { reason } => (Some(reason), &[][..]),
    };
    let criteria = row.row.body.rule().into_iter().flat_map(|sealed| &sealed.plan.criteria);
    let criteria = criteria.map(|criterion| criterion.text.as_ref().map(|words| say(text, words))).collect();
    let values = values.or_else(|| row.row.body.rule().is_none().then(Bound::default));
    let present = values.map(|bound| std::mem::replace(&mut text.data, Data { bound, ..Data::default() }));
    let reason = reason.map(|words| say(text, words));
    let then = then.iter().map(|words| say(text, words)).collect();
    if let Some(present) = present {
        text.data = present;
    }
    RowTexts { reason, then, criteria }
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
