//! One entry's audit: its data, texts, measurements and tables.

mod lets;
mod review;
mod tables;
mod values;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::model::{Entry, Measurement, Part, Rich, Section, Study, StudyIndex, StudyResult, Use};
use super::records::RecordSources;
use super::text::{Resolver, Shared};
use super::withheld::NeutralNames;
use crate::data::Reader;
use crate::finding::{self, Code, Fault, Typed};
use crate::git::{Excerpt, ObjectId};
use crate::ledger::OneOrList;
use crate::project::entry::{DataSpec, EntrySpec, MeasurementSpec};
use crate::records::Standing;
use crate::workspace::datasets::Input;
use crate::{prose, text};

/// What entries draw on.
pub struct EntryResolver<'a> {
    shared: &'a Shared<'a>,
    studies: &'a [Arc<Study>],
    library: &'a RecordSources,
    /// The blobs that only exploratory results pin.
    exploratory: FxHashSet<ObjectId>,
}

impl<'a> EntryResolver<'a> {
    pub fn new(shared: &'a Shared<'a>, studies: &'a [Arc<Study>], library: &'a RecordSources) -> Self {
        let pinned = |exploratory: bool| -> FxHashSet<ObjectId> {
            let results =
                studies.iter().flat_map(|study| &study.results).filter(|result| result.exploratory == exploratory);
            results
                .flat_map(|result| result.inputs.values())
                .flat_map(OneOrList::as_slice)
                .map(|evidence| evidence.pin.blob)
                .collect()
        };
        Self { shared, studies, library, exploratory: &pinned(true) - &pinned(false) }
    }

    /// Everything but what depends on other entries: backlinks, dependents and inherited failures.
    pub fn audit(&self, spec: &EntrySpec) -> Entry {
        let (mut text, settings) = (Resolver::new(self.shared), &self.shared.workspace.settings);
        let mut studies: Vec<StudyIndex> = spec.studies.iter().filter_map(|id| self.study(id, &mut text)).collect();
        let mut names = NeutralNames::default();
        for (name, data) in &spec.data {
            if self.bind(name, data, &mut text, &mut studies, &mut names).is_none() {
                text.data.broken.insert(name.value.clone());
            }
        }
        let mut named = |ids: &[Typed], code| {
            unique(ids.iter().filter_map(|id| text.check(self.shared.entry(id, code), &id.at)).collect())
        };
        let (related, depends_on) =
            (named(&spec.related, Code::RelatedUnknown), named(&spec.depends_on, Code::LinkUnknown));
        let volume_standing = || settings.volumes.get(spec.volume?)?.standing.as_ref();
        let drawn = settings.figures.get(&spec.id.value);
        let committed = spec.figure.as_ref().filter(|figure| drawn.is_none() && figure.is_read_from_a_commit(settings));
        let caption = drawn.map(|figure| &figure.caption).or(committed.map(|figure| &figure.caption));
        let labels = prose::Labels::of(spec.equation.iter().map(|tex| tex.value.as_str()));
        let typesetter = &self.shared.typesetter;
        let mut entry = Entry {
            id: spec.id.value.clone(),
            title: typesetter.spelled(&spec.title),
            typed_title: spec.title.to_string(),
            kind: spec.kind.clone(),
            aliases: spec.aliases.clone(),
            was: spec.was.iter().map(|id| id.value.clone()).collect(),
            reviewed: spec.reviewed.as_ref().map(|date| date.value),
            definition: spec.definition.as_ref().map(|typed| text.prose(typed)),
            example: spec.example.as_ref().map(|typed| text.prose(typed)),
            equations: spec.equation.iter().map(|tex| text.equation(tex, &labels)).collect(),
            conditions: spec.conditions.iter().map(|typed| text.inline(typed)).collect(),
            known_as: spec.known_as.as_ref().map(|typed| text.prose(typed)),
            first_stated: spec.first_stated.as_ref().map(|typed| text.prose(typed)),
            evidence: spec.evidence.iter().filter_map(|citation| text.cite(citation)).collect(),
            measurements: spec.measurements.iter().map(|spec| measurement(spec, &mut text)).collect(),
            tables: spec.tables.iter().filter_map(|table| tables::compute(table, &mut text)).collect(),
            values: spec.values.iter().map(|(name, typed)| values::compute(name, typed, &mut text)).collect(),
            sections: spec
                .sections
                .iter()
                .map(|part| Section { title: typesetter.spelled(&part.title), body: text.prose(&part.body) })
                .collect(),
            figure: committed.and_then(|figure| text.figure(&figure.file)),
            caption: caption.and_then(Option::as_ref).map(|typed| text.inline(typed)),
            volume: spec.volume,
            standing: spec.standing.as_ref().or_else(volume_standing).map(|typed| text.inline(typed)),
            online_page: spec.online_page.clone(),
            studies: unique(studies),
            related,
            depends_on,
            ..Entry::default()
        };
        self.library.import(spec, &mut text, &mut entry);
        let is_against = |claim: &usize| self.library.claim(*claim).standing == Standing::Against;
        entry.has_failure = entry.studies.iter().any(|study| self.studies[*study].has_failed())
            || entry.imported.cited.claims.iter().any(is_against);
        entry.findings = text.findings;
        entry.findings.extend(
            spec.reviewed.iter().flat_map(|date| review::stale(&self.shared.workspace.repos, date, &text.moving)),
        );
        names.rename_in_findings(&mut entry.findings);
        finding::sort(&mut entry.findings);
        entry.links = unique([&text.links[..], &entry.related, &entry.depends_on].concat());
        entry.uses = text.uses;
        entry
    }

    fn study(&self, id: &Typed, text: &mut Resolver) -> Option<StudyIndex> {
        let ledger = &self.shared.workspace.ledger;
        text.check(ledger.named(id).ok_or_else(|| ledger.unknown(id)), &id.at)
    }

    /// Gives one name of `data` its value, or leaves it waiting. `None` if it can do neither.
    fn bind(
        &self,
        name: &str,
        data: &DataSpec,
        text: &mut Resolver,
        studies: &mut Vec<StudyIndex>,
        names: &mut NeutralNames,
    ) -> Option<()> {
        let workspace = self.shared.workspace;
        let (input, at, reader) = match data {
            DataSpec::File(typed, format) => {
                let citation = text.check(workspace.repos.parse(typed), &typed.at)?;
                names.add(workspace, &citation);
                let whole = || Fault::new(Code::Config, "data is read from whole files", "leave out the line numbers");
                let mut files = text.check(
                    if citation.lines.is_whole() { workspace.repos.files(&citation) } else { Err(whole()) },
                    &typed.at,
                )?;
                let moving = files.iter().filter(|_| citation.rev.is_none());
                text.moving.extend(moving.map(|file| Excerpt { file: file.clone(), lines: Default::default() }));
                files.iter_mut().for_each(|file| names.rename_file(file));
                (OneOrList::for_files(&citation, files), &typed.at, Reader::of(*format))
            }
            DataSpec::Let { study: id, name: definition } => {
                let index = self.study(id, text)?;
                studies.push(index);
                return lets::bind(name, definition, &self.studies[index], index, text);
            }
            DataSpec::Study { study: id, input } => {
                let index = self.study(id, text)?;
                studies.push(index);
                let study = &self.studies[index];
                let trial = || {
                    study.results.iter().rfind(|result| !result.retracted && result.inputs.contains_key(&input.value))
                };
                let result = study.headline().or_else(trial);
                let known = study.plan.inputs.keys().chain(result.iter().flat_map(|result| result.inputs.keys()));
                text.check(has_input(id, input, known.map(String::as_str).collect()), &input.at)?;
                if study.headline.is_none() {
                    text.data.waiting.insert(name.to_owned(), index);
                }
                let Some(result) = result else { return Some(()) };
                (text.check(input_of(result, id, input), &input.at)??, &input.at, study.reader(result, input))
            }
        };
        let bound = text.data.bound.bind(&workspace.datasets, name, &input, reader);
        text.check(bound, at)?;
        if input.as_slice().iter().any(|file| self.exploratory.contains(&file.blob))
            || text.data.waiting.contains_key(name)
        {
            text.data.exploratory.insert(name.to_owned());
        }
        text.uses.extend(input.as_slice().iter().cloned().map(Use::Named));
        Some(())
    }
}

fn has_input(study: &str, input: &str, known: Vec<&str>) -> Result<(), Fault> {
    if known.is_empty() || known.contains(&input) {
        return Ok(());
    }
    let hint = text::did_you_mean(input, known.iter().copied()).unwrap_or_else(|| format!("it has `{}`", known[0]));
    Err(Fault::new(Code::LinkUnknown, format!("the study `{study}` has no input `{input}`"), hint))
}

/// `None` if the evidence cannot be read, which the study reports.
fn input_of(result: &StudyResult, study: &str, input: &str) -> Result<Option<Input>, Fault> {
    let evidence = result.inputs.get(input).ok_or_else(|| {
        let message = format!("the headline result of `{study}` was recorded without `{input}`");
        Fault::new(Code::LinkUnknown, message, "cite the file itself instead")
    })?;
    Ok(evidence.try_map(|evidence| evidence.file.clone().ok_or(())).ok())
}

/// Without repeats, in the order of first mention.
fn unique(mut indexes: Vec<usize>) -> Vec<usize> {
    let mut met = FxHashSet::default();
    indexes.retain(|index| met.insert(*index));
    indexes
}

fn measurement(spec: &MeasurementSpec, text: &mut Resolver) -> Measurement {
    let cited: Vec<Option<Excerpt>> = spec.sources.iter().map(|source| text.cite(source)).collect();
    let mut sources = Rich::default();
    for (typed, excerpt) in spec.sources.iter().zip(&cited) {
        sources.parts.extend((!sources.parts.is_empty()).then(|| Part::Html(", ".into())));
        let link = |excerpt| Part::Cite { inner: format!("<code>{}</code>", prose::escape(typed)), excerpt };
        sources.parts.push(excerpt.clone().map_or_else(|| Part::Broken(typed.value.clone()), link));
    }
    // A source that cannot be read may hold the number, so nothing is said against it.
    let all = cited.into_iter().collect::<Option<Vec<_>>>();
    let unsupported = all.and_then(|all| text.check_numbers(&spec.numbers, &spec.numbers.at, &all));
    let place = spec.place.as_ref().map(|place| text.inline(place)).unwrap_or_default();
    Measurement { place, numbers: text.inline(&spec.numbers), sources, unsupported, row: None }
}
