//! Random sequences of a researcher's moves, played on real repositories and audited against what really happened.
//!
//! By default the same 200 sequences are played. `ENCYCLO_MODEL_SEQUENCES` and `ENCYCLO_MODEL_SEED` give another
//! count and another first seed. For each kind of fault, a failure prints a seed and the fewest of its moves that
//! still show the fault; set that seed and a count of 1 to play it again.

mod history;
mod lab;
mod moves;
mod oracle;
mod repository;
mod researcher;
mod snapshot;

use std::collections::{BTreeMap, BTreeSet};
use std::panic::catch_unwind;

use lab::Lab;
use moves::{Action, Move, Setup};
use oracle::Case;

const QUICK_SEQUENCES: u64 = 200;

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().unwrap_or_else(|_| panic!("{name} must be a whole number")))
}

/// A sequence that has been played.
#[derive(Clone)]
struct Sequence {
    seed: u64,
    setup: Setup,
    moves: Vec<Move>,
    /// The detail of each kind of fault.
    faults: BTreeMap<String, String>,
}

impl Sequence {
    fn of(seed: u64, lab: Lab) -> Self {
        Self { seed, setup: lab.history.setup, moves: lab.moves, faults: lab.faults }
    }

    /// Leaves out one move after another, for as long as the fault remains.
    fn shortened(mut self, fault: &str) -> Self {
        while let Some(shorter) = (0..self.moves.len())
            .rev()
            .map(|index| self.without(index))
            .find(|shorter| shorter.faults.contains_key(fault))
        {
            self = shorter;
        }
        self
    }

    fn without(&self, left_out: usize) -> Self {
        let mut lab = Lab::new(self.setup);
        for (_, step) in self.moves.iter().enumerate().filter(|(index, _)| *index != left_out) {
            lab.play(*step);
        }
        lab.audit();
        Self::of(self.seed, lab)
    }

    fn describe(&self, fault: &str) -> String {
        let moves: String = self.moves.iter().map(|step| format!("    {step:?}\n")).collect();
        format!("  seed {}, {:?}\n{moves}  {}\n", self.seed, self.setup, self.faults[fault])
    }
}

/// What all the sequences came to.
#[derive(Default)]
struct Tally {
    /// How many sequences reached each case.
    cases: BTreeMap<Case, u64>,
    moves: BTreeSet<String>,
    /// The kinds of plan that had a clean pass, and those that had a hidden failure.
    plans: BTreeSet<(Case, moves::Shape)>,
    faulty: BTreeMap<String, Vec<Sequence>>,
}

impl Tally {
    fn add(&mut self, seed: u64, lab: Lab) {
        for case in &lab.cases {
            *self.cases.entry(*case).or_default() += 1;
            self.plans.insert((*case, lab.history.setup.shape));
        }
        self.moves.extend(lab.moves.iter().map(Move::kind));
        let sequence = Sequence::of(seed, lab);
        for fault in sequence.faults.keys() {
            self.faulty.entry(fault.clone()).or_default().push(sequence.clone());
        }
    }

    fn assert_no_faults(&self) {
        let describe = |(fault, sequences): (&String, &Vec<Sequence>)| {
            let shortest = sequences.iter().min_by_key(|sequence| sequence.moves.len()).expect("one had the fault");
            let seeds: Vec<u64> = sequences.iter().take(10).map(|sequence| sequence.seed).collect();
            let example = shortest.clone().shortened(fault).describe(fault);
            format!("\n{fault}: {} sequences, starting with the seeds {seeds:?}\n{example}", sequences.len())
        };
        assert!(self.faulty.is_empty(), "{}", self.faulty.iter().map(describe).collect::<String>());
    }

    fn assert_everything_was_reached(&self) {
        let actions = Action::ALL.iter().map(|action| Move::On(0, *action));
        for kind in actions.chain(Move::OF_BRANCHES.iter().copied()).map(|step| step.kind()) {
            assert!(self.moves.contains(&kind), "no sequence has the move {kind}");
        }
        for case in Case::ALL {
            assert!(self.cases.contains_key(case), "no sequence reaches {case:?}");
        }
        for shape in moves::Shape::ALL {
            for case in [Case::CleanPass, Case::PassThatHidesAFailure, Case::HonestAndRecorded] {
                assert!(self.plans.contains(&(case, *shape)), "no plan for {shape:?} reaches {case:?}");
            }
        }
    }
}

#[test]
fn no_hidden_failure_is_a_clean_pass_and_no_honest_sequence_is_accused() {
    let first = setting("ENCYCLO_MODEL_SEED").unwrap_or(0);
    let count = setting("ENCYCLO_MODEL_SEQUENCES").unwrap_or(QUICK_SEQUENCES);
    // The projects are so small that handing work to another thread costs more than doing it.
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build().unwrap();
    one_thread.install(|| {
        let mut tally = Tally::default();
        for seed in first..first + count {
            tally.add(seed, catch_unwind(|| researcher::work(seed)).unwrap_or_else(|_| panic!("seed {seed} panics")));
        }
        let faulty: BTreeSet<u64> = tally.faulty.values().flatten().map(|sequence| sequence.seed).collect();
        println!("{count} sequences, {} with a fault; they reached {:?}", faulty.len(), tally.cases);
        tally.assert_no_faults();
        if count >= QUICK_SEQUENCES {
            tally.assert_everything_was_reached();
        }
    });
}
