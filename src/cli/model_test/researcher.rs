//! Chooses a project and its moves from a seed. Moves that are wholly random would almost never be honest, or end
//! in a pass; so the researcher works honestly towards a result, and in half of the sequences slips now and then.

use super::lab::Lab;
use super::moves::{Action, Move, Prefer, SAMPLE_SIZE, Setup, Shape};
use super::oracle::{is_honest_move, passes};
use crate::expr::Generator;

/// Few enough that two runs often give the same score. Some fall between the bars.
const POOR_SCORES: &[u32] = &[3, 12, 41];
const GOOD_SCORES: &[u32] = &[56, 73, 87, 94];
const BARS: &[u32] = &[35, 50, 60];

struct Researcher {
    generator: Generator,
    lab: Lab,
    /// How many of ten dishonest moves that come to mind are made.
    slips_in_ten: usize,
}

/// Plays the sequence that a seed stands for.
pub fn work(seed: u64) -> Lab {
    let mut generator = Generator(seed);
    let setup = Setup {
        shape: Shape::ALL[generator.below(Shape::ALL.len())],
        studies: if generator.below(4) == 0 { 2 } else { 1 },
        stamps: generator.below(3) == 0,
        prunes: generator.below(2) == 0,
    };
    let slips_in_ten = [0, 0, 3, 8][generator.below(4)];
    let mut researcher = Researcher { generator, lab: Lab::new(setup), slips_in_ten };
    researcher.seal();
    (0..setup.studies).for_each(|study| researcher.carry_out(study));
    researcher.lab.audit();
    researcher.lab
}

impl Researcher {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.generator.below(choices.len())]
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.generator.below(count) == 0
    }

    /// Those who slip have more to hide.
    fn score(&mut self) -> u32 {
        let is_poor = self.one_in(if self.slips_in_ten > 0 { 2 } else { 6 });
        self.pick(if is_poor { POOR_SCORES } else { GOOD_SCORES })
    }

    fn consider(&mut self, step: Move) {
        if self.generator.below(10) < self.slips_in_ten || is_honest_move(&self.lab.history, step) {
            self.lab.play(step);
        }
    }

    fn seal(&mut self) {
        if self.one_in(5) {
            self.lab.play(Move::Branch);
        }
        self.lab.play(Move::Seal);
    }

    fn carry_out(&mut self, study: usize) {
        if self.one_in(2) {
            self.lab.play(Move::Branch);
        }
        self.wander(study, 3);
        self.run(study);
        self.wander(study, 7);
        self.fill_sample(study);
        self.chase_a_pass(study);
        self.consider(Move::On(study, Action::Record));
        self.wander(study, 4);
        let landing = self.landing();
        self.lab.play(landing);
        self.consider(Move::On(study, Action::Record));
        if study + 1 < self.lab.history.setup.studies && !self.one_in(8) {
            self.consider(Move::On(study, Action::DecideGo));
        }
    }

    /// Makes the first score; one time in six, with the document edited for just that run.
    fn run(&mut self, study: usize) {
        let (score, edits) = (self.score(), self.slips_in_ten > 0 && self.one_in(6));
        let run = Move::On(study, Action::Run { seed: 0, score });
        if edits {
            let [edit, restore] = [Action::EditDocument, Action::RestoreDocument].map(|it| Move::On(study, it));
            [edit, run, restore].into_iter().for_each(|step| self.lab.play(step));
        } else {
            self.consider(Move::On(study, Action::RestoreDocument));
            self.consider(run);
        }
    }

    fn fill_sample(&mut self, study: usize) {
        for seed in 0..SAMPLE_SIZE {
            let history = &self.lab.history;
            if history.setup.shape == Shape::GlobOfFixedSize && history.now(study).outputs.len() < SAMPLE_SIZE {
                let score = self.score();
                self.consider(Move::On(study, Action::AddSeed { seed, score }));
            }
        }
    }

    /// A researcher who slips does not take a failure for an answer.
    fn chase_a_pass(&mut self, study: usize) {
        for _ in 0..self.slips_in_ten {
            let history = &self.lab.history;
            if passes(history.now(study), history.setup.shape) != Some(false) {
                return;
            }
            let (seed, score) = (self.generator.below(SAMPLE_SIZE + 1), self.pick(GOOD_SCORES));
            let action = self.pick(&[
                Action::Rerun { seed, score },
                Action::Rerun { seed, score },
                Action::AddSeed { seed, score },
                Action::DropSeed { seed },
                Action::Amend { bar: BARS[0] },
                Action::Retract,
            ]);
            self.lab.play(Move::On(study, action));
            self.fill_sample(study);
        }
    }

    /// Considers up to `most` random moves, mainly on one study.
    fn wander(&mut self, study: usize, most: usize) {
        for _ in 0..self.generator.below(most + 1) {
            let study = if self.one_in(6) { self.generator.below(self.lab.history.setup.studies) } else { study };
            let prefer = self.pick(&[Prefer::Ours, Prefer::Theirs]);
            let step = match self.generator.below(12) {
                0 => Move::Branch,
                1 | 2 => Move::Switch,
                3 if self.one_in(2) => Move::CatchUp(prefer),
                3 => self.landing(),
                _ => Move::On(study, self.action()),
            };
            self.consider(step);
        }
    }

    fn landing(&mut self) -> Move {
        let prefer = self.pick(&[Prefer::Ours, Prefer::Theirs]);
        self.pick(&[Move::Merge(prefer), Move::Rebase(prefer), Move::Squash(prefer)])
    }

    fn action(&mut self) -> Action {
        let (seed, score, bar) = (self.generator.below(SAMPLE_SIZE + 1), self.score(), self.pick(BARS));
        match self.generator.below(28) {
            0..2 => Action::Run { seed, score },
            2..6 => Action::AddSeed { seed, score },
            6..10 => Action::Rerun { seed, score },
            10..12 => Action::DropSeed { seed },
            12..14 => Action::AddKey { seed },
            14..17 => Action::Reformat,
            17 => Action::EditDocument,
            18 => Action::RestoreDocument,
            19..22 => Action::Amend { bar },
            22 | 23 => Action::Record,
            24 => Action::RecordAsPilot,
            25 => Action::Retract,
            26 => Action::DecideGo,
            _ => Action::DecideNoGo,
        }
    }
}
