//! What `publish = "aggregates"` takes out of a judged study besides values: names of files, and lines of data files.

use std::collections::BTreeMap;

use super::text::Shared;
use crate::diff::{Diff, DiffLine};
use crate::finding::Finding;
use crate::git::{Citation, Pattern, PinnedFile, cited_path};
use crate::judge::model::{DeviationKind, Study};
use crate::ledger::{Body, OneOrList, Pin};
use crate::text::counted;
use crate::workspace::Workspace;
use crate::workspace::datasets::ending;

/// The most bytes of a path that is looked for in plain words.
const LONGEST_PATH: usize = 1024;

/// Neutral names for the files of some globs, since a file may be named after the person whose data it holds.
#[derive(Default)]
pub struct NeutralNames {
    /// Each with its repository.
    globs: Vec<(String, Pattern)>,
    /// By repository and path.
    given: BTreeMap<(String, String), String>,
    /// The same, with both paths as they are cited.
    cited: BTreeMap<String, String>,
}

impl NeutralNames {
    /// Takes in a citation, if it is a glob in a repository that publishes only aggregates.
    pub fn add(&mut self, workspace: &Workspace, cited: &Citation) {
        if cited.is_glob() && workspace.datasets.withholds_rows(&cited.repo) {
            self.globs.extend(Pattern::of(cited).map(|glob| (cited.repo.clone(), glob.with_hidden())));
        }
    }

    fn is_empty(&self) -> bool {
        self.globs.is_empty() && self.given.is_empty()
    }

    fn name(&mut self, repo: &str, path: &str, folder: &str) -> String {
        let number = self.given.len() + 1;
        let ending =
            Some(ending(path)).filter(|ending| crate::data::FileFormat::of_path(&format!(".{ending}")).is_some());
        let neutral = || format!("{folder}withheld-{number}{}", ending.map(|it| format!(".{it}")).unwrap_or_default());
        let neutral = self.given.entry((repo.to_owned(), path.to_owned())).or_insert_with(neutral).clone();
        self.cited.insert(cited_path(repo, path), cited_path(repo, &neutral));
        neutral
    }

    /// `None` for a path that is not withheld.
    fn of(&mut self, repo: &str, path: &str) -> Option<String> {
        if let Some(given) = self.given.get(&(repo.to_owned(), path.to_owned())) {
            return Some(given.clone());
        }
        let is_match = |(own, glob): &&(String, Pattern)| own == repo && glob.text() != path && glob.matches(path);
        let prefix = self.globs.iter().find(is_match)?.1.prefix();
        let folder = prefix[..prefix.rfind('/').map_or(0, |slash| slash + 1)].to_owned();
        Some(self.name(repo, path, &folder))
    }

    fn rename(&mut self, repo: &str, path: &mut String) {
        if let Some(neutral) = self.of(repo, path) {
            *path = neutral;
        }
    }

    /// Every file of a list is renamed, since `record --input` can take them from elsewhere than the plan's glob.
    fn rename_pin(&mut self, workspace: &Workspace, pin: &mut Pin) {
        if workspace.datasets.withholds_rows(&pin.repo) {
            pin.path = self.of(&pin.repo, &pin.path).unwrap_or_else(|| self.name(&pin.repo, &pin.path, ""));
        }
    }

    pub fn rename_file(&mut self, file: &mut std::sync::Arc<PinnedFile>) {
        if let Some(neutral) = self.of(&file.repo, &file.path) {
            *file = file.shown_as(&neutral);
        }
    }

    /// Paths stand in backticks: alone, or as a word of a command.
    fn rename_in(&mut self, text: &str) -> String {
        let repos: Vec<String> = self.globs.iter().map(|(repo, _)| repo.clone()).collect();
        let mut renamed = |word: &str| {
            if let Some(known) = self.cited.get(word) {
                return Some(known.clone());
            }
            repos.iter().filter(|_| !word.contains('*')).find_map(|repo| {
                let cited = word.strip_prefix(&cited_path(repo, "")).and_then(|path| self.of(repo, path));
                cited.map(|path| cited_path(repo, &path)).or_else(|| self.of(repo, word))
            })
        };
        let is_break = |c: char| " :=@'\"".contains(c);
        let mut code = |code: &str| {
            let whole = renamed(code);
            whole.unwrap_or_else(|| {
                let pieces = code.split_inclusive(is_break).map(|piece| {
                    let word = piece.trim_end_matches(is_break);
                    renamed(word).map_or_else(|| piece.to_owned(), |neutral| neutral + &piece[word.len()..])
                });
                pieces.collect()
            })
        };
        let pieces = text.split('`').enumerate().map(|(at, it)| if at % 2 == 1 { code(it) } else { it.to_owned() });
        pieces.collect::<Vec<_>>().join("`")
    }

    /// In plain words, only the files that have a neutral name already. Their paths may hold spaces.
    fn rename_in_words(&self, text: &mut String) {
        let (mut renamed, mut rest) = (String::new(), text.as_str());
        while !rest.is_empty() {
            let near = &rest[..rest.floor_char_boundary(LONGEST_PATH)];
            let ends = near.match_indices([' ', ',', ';', ':', '@', ')', '.']).map(|(at, _)| at).chain([near.len()]);
            let known = ends.rev().find_map(|end| Some((end, self.cited.get(&rest[..end])?.as_str())));
            let word = rest.find([' ', '(']).map_or(rest.len(), |at| at + 1);
            let (end, shown) = known.unwrap_or((word, &rest[..word]));
            renamed += shown;
            rest = &rest[end..];
        }
        *text = renamed;
    }

    pub fn rename_in_findings(&mut self, findings: &mut [Finding]) {
        if self.is_empty() {
            return;
        }
        for Finding { fault, .. } in findings {
            let (message, hint) = (self.rename_in(&fault.message), self.rename_in(&fault.hint));
            let elsewhere = "the names of these files are withheld; the study's rows and `git log --stat` have them";
            // A command with a neutral name in it would not run.
            fault.hint = if message != fault.message && hint.contains('`') { elsewhere.into() } else { hint };
            fault.message = message;
        }
    }
}

pub fn withhold(Shared { workspace, data_files, .. }: &Shared, study: &mut Study) {
    if !workspace.datasets.withholds_any_rows() {
        return;
    }
    let edits = study.edits.iter_mut().filter_map(|edit| Some((&edit.frozen.file, edit.diff.as_mut()?)));
    let rewordings = study.rules.iter_mut().flat_map(|rule| &mut rule.rewordings);
    let rewordings = rewordings.map(|own| {
        (if data_files.contains(&own.before.file) { &own.before.file } else { &own.after.file }, &mut own.diff)
    });
    edits.chain(rewordings).filter(|(file, _)| data_files.contains(file)).for_each(|(_, diff)| count_only(diff));

    let mut names = NeutralNames::default();
    study.rules.iter().flat_map(|rule| rule.plan.inputs.values()).for_each(|cited| names.add(workspace, cited));
    rename_in_rows(workspace, study, &mut names);
    if !names.is_empty() {
        rename_in_results(workspace, study, &mut names);
        names.rename_in_findings(&mut study.findings);
        let changes = study.rules.iter_mut().flat_map(|rule| &mut rule.changes);
        changes.for_each(|change| names.rename_in_words(&mut change.what));
        rename_in_deviations(study, &names);
    }
}

fn count_only(diff: &mut Diff) {
    let count = |sign: char| {
        let mut changed = diff.hunks.iter().flatten().filter(|line| line.sign == sign).peekable();
        let number = changed.peek()?.number;
        Some(DiffLine {
            sign,
            number,
            text: format!("({} of data withheld)", counted(changed.count(), "line", "lines")),
        })
    };
    let counts: Vec<DiffLine> = ['-', '+'].into_iter().filter_map(count).collect();
    diff.hunks = Vec::from_iter((!counts.is_empty()).then_some(counts));
}

fn rename_in_rows(workspace: &Workspace, study: &mut Study, names: &mut NeutralNames) {
    for row in &mut study.rows {
        let inputs = match &mut row.row.body {
            Body::Seal(sealed) | Body::Amend(sealed) => {
                sealed.seen.iter_mut().for_each(|seen| names.rename(&seen.repo, &mut seen.path));
                &mut sealed.fixed
            }
            Body::Result(recorded) => &mut recorded.inputs,
            _ => continue,
        };
        for pins in inputs.values_mut() {
            if let OneOrList::List(pins) = pins {
                pins.iter_mut().for_each(|pin| names.rename_pin(workspace, pin));
            }
        }
    }
}

fn rename_in_results(workspace: &Workspace, study: &mut Study, names: &mut NeutralNames) {
    study.rules.iter_mut().flat_map(|rule| &mut rule.fixed).for_each(|file| names.rename_file(file));
    study.unrecorded.iter_mut().for_each(|found| names.rename(&found.repo, &mut found.path));
    for result in &mut study.results {
        for input in result.inputs.values_mut() {
            let OneOrList::List(files) = input else { continue };
            for evidence in files {
                names.rename(&evidence.pin.repo, &mut evidence.pin.path);
                evidence.file.iter_mut().for_each(|file| *file = file.shown_as(&evidence.pin.path));
            }
        }
        // The content may have had another name then, which no glob matches.
        if let Some(first) = result.first_seen.as_mut().filter(|first| workspace.datasets.withholds_rows(&first.repo)) {
            let mut single = result.inputs.values().filter(|input| matches!(input, OneOrList::One(_)));
            if !single.any(|input| input.as_slice()[0].pin.path == first.path) {
                first.path =
                    names.of(&first.repo, &first.path).unwrap_or_else(|| names.name(&first.repo, &first.path, ""));
            }
        }
        result.judgement.note = result.judgement.note.take().map(|note| names.rename_in(&note));
    }
}

fn rename_in_deviations(study: &mut Study, names: &NeutralNames) {
    for deviation in &mut study.deviations.all {
        names.rename_in_words(&mut deviation.seen_because);
        // The two sides of an amendment are the authors' own words.
        let is_typed = deviation.kind == DeviationKind::Amendment;
        for change in &mut deviation.changes {
            let sides = change.from.iter_mut().chain(&mut change.to).filter(|_| !is_typed);
            sides.chain([&mut change.what]).for_each(|words| names.rename_in_words(words));
        }
    }
}
