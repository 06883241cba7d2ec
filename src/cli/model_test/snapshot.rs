//! A project at one commit, as what its files mean; the text of those files; and how two snapshots merge.

use std::collections::BTreeMap;

use super::moves::{Prefer, SAMPLE_SIZE, STUDIES, Setup, Shape};

pub const FIRST_BAR: u32 = 50;

/// Text by path.
pub type Files = BTreeMap<String, String>;

/// A study's result files by seed. A plan with one file has only seed 0.
pub type Outputs = BTreeMap<usize, Output>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    pub studies: [StudyFiles; 2],
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct StudyFiles {
    /// The version of the protocol.
    pub document: usize,
    pub outputs: Outputs,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Output {
    pub scores: Vec<Score>,
    pub extra_keys: usize,
    pub stamp: Option<String>,
    /// Which of the ways to write the same values is used.
    pub layout: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub value: u32,
    /// No file says this: it is what really happened.
    pub made_with_edited_document: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub line: String,
    pub meaning: Meaning,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    Rule(Rule),
    Result { outputs: Outputs, had_go: bool },
    Retraction { of_line: String },
    Decision { go: bool },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rule {
    pub bar: u32,
    /// The version of the protocol that it freezes.
    pub document: usize,
}

impl Output {
    pub fn values(&self) -> Vec<u32> {
        self.scores.iter().map(|score| score.value).collect()
    }

    /// Whether it has all the keys and rows of `earlier`, unchanged.
    pub fn completes(&self, earlier: &Self) -> bool {
        self.values().starts_with(&earlier.values())
            && self.extra_keys >= earlier.extra_keys
            && self.stamp == earlier.stamp
    }

    pub fn text(&self, study: &str, shape: Shape) -> String {
        let object = |score: Option<&Score>| {
            let mut pairs = vec![format!("\"study\": \"{study}\"")];
            pairs.extend(self.stamp.iter().map(|hash| format!("\"rule\": \"{hash}\"")));
            pairs.extend(score.map(|score| format!("\"score\": {}", score.value)));
            pairs.extend((0..self.extra_keys).map(|index| format!("\"timing_{index}\": 12")));
            match self.layout % 3 {
                0 => format!("{{{}}}\n", pairs.join(", ")),
                1 => format!("{{ {} }}\r\n", pairs.join(" , ")),
                _ => format!("{{{}}}\n", pairs.into_iter().rev().collect::<Vec<_>>().join(",")),
            }
        };
        if shape == Shape::Rows {
            self.scores.iter().map(Some).map(object).collect()
        } else {
            object(self.scores.first())
        }
    }
}

impl StudyFiles {
    pub fn rules(&self) -> impl Iterator<Item = (&Row, Rule)> {
        self.rows.iter().filter_map(|row| if let Meaning::Rule(rule) = row.meaning { Some((row, rule)) } else { None })
    }

    /// The newest rule. `None` before the seal.
    pub fn rule(&self) -> Option<Rule> {
        self.rules().last().map(|(_, rule)| rule)
    }

    /// The evidence of each result.
    pub fn results(&self) -> impl Iterator<Item = &Outputs> {
        self.rows.iter().filter_map(|row| match &row.meaning {
            Meaning::Result { outputs, .. } => Some(outputs),
            _ => None,
        })
    }

    pub fn has_go(&self) -> bool {
        self.rows.iter().any(|row| row.meaning == Meaning::Decision { go: true })
    }

    pub fn has_edited_document(&self) -> bool {
        self.rule().is_some_and(|rule| rule.document != self.document)
    }

    /// Files merge whole, and rows as `merge=union` joins them: ours, then those that only they added.
    fn merged(base: &Self, ours: &Self, theirs: &Self, prefer: Prefer) -> Self {
        let output = |seed: &usize| {
            let [base, ours, theirs] = [base, ours, theirs].map(|side| side.outputs.get(seed));
            // Nobody resolves a conflict between a file and its own earlier part by dropping the rest.
            let prefer = match ours.zip(theirs) {
                Some((ours, theirs)) if ours.completes(theirs) => Prefer::Ours,
                Some((ours, theirs)) if theirs.completes(ours) => Prefer::Theirs,
                _ => prefer,
            };
            Some((*seed, three_way(base, ours, theirs, prefer)?.clone()))
        };
        let added = theirs.rows.iter().filter(|row| !base.rows.contains(row) && !ours.rows.contains(row));
        Self {
            document: three_way(base.document, ours.document, theirs.document, prefer),
            outputs: ours.outputs.keys().chain(theirs.outputs.keys()).filter_map(output).collect(),
            rows: ours.rows.iter().chain(added).cloned().collect(),
        }
    }
}

fn three_way<T: PartialEq>(base: T, ours: T, theirs: T, prefer: Prefer) -> T {
    let takes_theirs = ours == base || theirs != base && matches!(prefer, Prefer::Theirs);
    if takes_theirs { theirs } else { ours }
}

impl Snapshot {
    pub fn merged(base: &Self, ours: &Self, theirs: &Self, prefer: Prefer) -> Self {
        let study =
            |index| StudyFiles::merged(&base.studies[index], &ours.studies[index], &theirs.studies[index], prefer);
        Self { studies: std::array::from_fn(study) }
    }

    pub fn files(&self, setup: Setup) -> Files {
        let mut files = Files::from([("entries.toml".into(), "[site]\ntitle = \"A lab\"\n".into())]);
        for (index, study) in self.studies.iter().enumerate().take(setup.studies) {
            let id = STUDIES[index];
            let protocol = format!("# The {id} study\n\nTrain for {} epochs.\n", 10 + study.document);
            files.insert(format!("protocols/{id}.md"), protocol);
            files.insert(plan_path(index), plan(index, setup.shape, study.rule().map_or(FIRST_BAR, |rule| rule.bar)));
            if !study.rows.is_empty() {
                files.insert(rows_path(index), study.rows.iter().map(|row| format!("{}\n", row.line)).collect());
            }
            for (seed, output) in &study.outputs {
                files.insert(input(id, setup.shape).replace('*', &seed.to_string()), output.text(id, setup.shape));
            }
        }
        files
    }
}

pub fn plan_path(study: usize) -> String {
    format!("ledger/{}.toml", STUDIES[study])
}

pub fn rows_path(study: usize) -> String {
    format!("ledger/{}.jsonl", STUDIES[study])
}

fn input(id: &str, shape: Shape) -> String {
    match shape {
        Shape::OneFile => format!("{id}/run.json"),
        Shape::Rows => format!("{id}/runs.jsonl"),
        Shape::Glob | Shape::GlobOfFixedSize => format!("{id}/seed-*.json"),
    }
}

pub fn plan(study: usize, shape: Shape, bar: u32) -> String {
    let id = STUDIES[study];
    let after = if study == 0 { String::new() } else { format!("after = [\"{}\"]\n", STUDIES[study - 1]) };
    let score = if shape == Shape::OneFile { "m.score" } else { "mean(run.score for run in m)" };
    let mut plan = format!(
        "title = \"The {id} study\"\ndocuments = [\"protocols/{id}.md\"]\n{after}\
         [inputs]\nm = \"{}\"\n\
         [[criterion]]\nid = \"score\"\ntest = \"{score} >= {bar}\"\n",
        input(id, shape)
    );
    if shape == Shape::GlobOfFixedSize {
        plan += &format!("[[criterion]]\nid = \"size\"\nrole = \"validity\"\ntest = \"len(m) == {SAMPLE_SIZE}\"\n");
    }
    plan
}
