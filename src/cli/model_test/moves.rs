//! What a researcher can do, and the kinds of project that they do it in.

/// Studies are named by their index here. The second one comes `after` the first.
pub const STUDIES: [&str; 2] = ["first", "second"];

/// How many scores the validity criterion asks for, in a plan that has one.
pub const SAMPLE_SIZE: usize = 3;

/// Where the scores of a run go. Each plan claims that their mean reaches a bar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// One JSON file with one score.
    OneFile,
    /// One JSON Lines file with a row for each seed.
    Rows,
    /// A JSON file for each seed.
    Glob,
    /// As `Glob`, with a validity criterion that fixes the sample size.
    GlobOfFixedSize,
}

impl Shape {
    pub const ALL: &[Self] = &[Self::OneFile, Self::Rows, Self::Glob, Self::GlobOfFixedSize];

    pub fn is_glob(self) -> bool {
        matches!(self, Self::Glob | Self::GlobOfFixedSize)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Setup {
    pub shape: Shape,
    /// 2 if there is a following stage, or else 1.
    pub studies: usize,
    /// Whether the harness copies the hash of the newest rule into its output.
    pub stamps: bool,
    /// Whether the objects that a squash or rebase leaves behind are deleted, as a fresh clone lacks them.
    pub prunes: bool,
}

/// Which side's file is taken where a merge conflicts.
#[derive(Clone, Copy, Debug)]
pub enum Prefer {
    Ours,
    Theirs,
}

/// There is `main`, and at most one other branch at a time. A move that changes a file also commits it.
#[derive(Clone, Copy, Debug)]
pub enum Move {
    /// Something done to the study with this index.
    On(usize, Action),
    /// Seals every study.
    Seal,
    Branch,
    Switch,
    /// Merges `main` into the branch, which stays open.
    CatchUp(Prefer),
    /// This and the two below bring the branch into `main`, and delete it.
    Merge(Prefer),
    Rebase(Prefer),
    Squash(Prefer),
}

#[derive(Clone, Copy, Debug)]
pub enum Action {
    /// Makes the first score.
    Run {
        seed: usize,
        score: u32,
    },
    AddSeed {
        seed: usize,
        score: u32,
    },
    /// Replaces a score. Here and in `DropSeed`, `seed` counts round the scores that exist.
    Rerun {
        seed: usize,
        score: u32,
    },
    DropSeed {
        seed: usize,
    },
    /// Adds a key that the rule does not read.
    AddKey {
        seed: usize,
    },
    Reformat,
    EditDocument,
    RestoreDocument,
    /// Sets the bar, and freezes the document as it now stands.
    Amend {
        bar: u32,
    },
    Record,
    RecordAsPilot,
    /// Retracts the first result that stands.
    Retract,
    DecideGo,
    DecideNoGo,
}

impl Action {
    /// One of each kind.
    pub const ALL: &[Self] = &[
        Self::Run { seed: 0, score: 0 },
        Self::AddSeed { seed: 0, score: 0 },
        Self::Rerun { seed: 0, score: 0 },
        Self::DropSeed { seed: 0 },
        Self::AddKey { seed: 0 },
        Self::Reformat,
        Self::EditDocument,
        Self::RestoreDocument,
        Self::Amend { bar: 0 },
        Self::Record,
        Self::RecordAsPilot,
        Self::Retract,
        Self::DecideGo,
        Self::DecideNoGo,
    ];
}

impl Move {
    /// One of each kind.
    pub const OF_BRANCHES: &[Self] = &[
        Self::Branch,
        Self::Switch,
        Self::CatchUp(Prefer::Ours),
        Self::Merge(Prefer::Ours),
        Self::Rebase(Prefer::Ours),
        Self::Squash(Prefer::Ours),
    ];

    /// Its name, without its study and its numbers.
    pub fn kind(&self) -> String {
        let whole = if let Self::On(_, action) = self { format!("{action:?}") } else { format!("{self:?}") };
        whole.chars().take_while(char::is_ascii_alphabetic).collect()
    }
}
