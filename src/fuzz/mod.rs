//! A seeded mutation fuzzer for the parsers in this crate.
//!
//! By default each parser gets the same few thousand inputs. `ENCYCLO_FUZZ_SECONDS=300 cargo test --lib fuzz` runs each
//! for that long instead, and `ENCYCLO_FUZZ_SEED` picks another stream. An input that fails is printed: keep it as a
//! test beside its parser.

mod binary;
mod citations;
mod claims;
mod evidence;
mod expressions;
mod rows;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use crate::expr::Generator;

const QUICK_ROUNDS: u64 = 3000;
const MAX_INPUT: usize = 4096;

/// What troubles any parser, between spaces.
const COMMON_TOKENS: &str =
    "\n \r\n \r \t \0 \" ' \\ é 😀 \u{feff} \u{a0} \u{2028} İ 0 1 -1 4294967296 18446744073709551616";

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().unwrap_or_else(|_| panic!("{name} must be a whole number")))
}

/// Calls `check` on mutations of the `seeds`. `tokens` holds pieces of the grammar, between spaces.
///
/// `check` asserts what must hold for any input, and describes what the parser made of it. An input with a new kind of
/// description is mutated further, which leads into the parser's corners without instrumenting it.
fn fuzz(name: &str, seeds: &[impl AsRef<[u8]>], tokens: &str, check: impl Fn(&[u8]) -> String) {
    let mut mutator = Mutator {
        generator: Generator(setting("ENCYCLO_FUZZ_SEED").unwrap_or(0)),
        corpus: seeds.iter().map(|seed| seed.as_ref().to_vec()).collect(),
        seeds: seeds.len(),
        tokens: tokens.split(' ').chain(COMMON_TOKENS.split(' ')).chain([" "]).collect(),
    };
    let (seconds, start) = (setting("ENCYCLO_FUZZ_SECONDS"), Instant::now());
    let (mut rounds, mut kinds) = (0, BTreeSet::new());
    while seconds.map_or(rounds < QUICK_ROUNDS, |seconds| start.elapsed().as_secs() < seconds) {
        let input = mutator.next();
        let Ok(description) = catch_unwind(AssertUnwindSafe(|| check(&input))) else {
            panic!("{name}: round {rounds} fails on b\"{}\"", input.escape_ascii());
        };
        if kinds.insert(kind_of(&description)) {
            mutator.corpus.push(input);
        }
        rounds += 1;
    }
    println!("{name}: {rounds} inputs, {} kinds of outcome", kinds.len());
    assert!(kinds.len() > 5, "the mutations reach too little of the parser");
}

/// A description without its numbers and what it quotes.
fn kind_of(description: &str) -> String {
    description.split(['`', '"']).step_by(2).flat_map(str::chars).filter(char::is_ascii_alphabetic).take(100).collect()
}

struct Mutator<'a> {
    generator: Generator,
    /// The seeds, then the inputs that did something new.
    corpus: Vec<Vec<u8>>,
    seeds: usize,
    tokens: Vec<&'a str>,
}

impl Mutator<'_> {
    fn next(&mut self) -> Vec<u8> {
        let mut input = self.sample();
        for _ in 0..[1, 1, 2, 5][self.generator.below(4)] {
            self.mutate(&mut input);
            input.truncate(MAX_INPUT);
        }
        input
    }

    /// A seed at least half of the time, as most mutants are no longer well formed.
    fn sample(&mut self) -> Vec<u8> {
        let among = [self.seeds, self.corpus.len()][self.generator.below(2)];
        self.corpus[self.generator.below(among)].clone()
    }

    /// A few bytes, or a whole word.
    fn stretch(&mut self, bytes: &[u8]) -> std::ops::Range<usize> {
        let at = self.generator.below(bytes.len() + 1);
        let in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || b"._".contains(byte);
        match [0, 1, 4, 40, 400].get(self.generator.below(9)) {
            Some(most) => at..bytes.len().min(at + self.generator.below(most + 1)),
            None => {
                at - bytes[..at].iter().rev().take_while(in_word).count()
                    ..at + bytes[at..].iter().take_while(in_word).count()
            }
        }
    }

    fn mutate(&mut self, input: &mut Vec<u8>) {
        let place = self.stretch(input);
        let replacement = match self.generator.below(10) {
            0 => Vec::new(),
            1 => vec![self.generator.next() as u8],
            2 => input[place.clone()].repeat([2, 2, 3, 130][self.generator.below(4)]),
            3 | 4 => {
                let other = self.sample();
                other[self.stretch(&other)].to_vec()
            }
            _ => self.tokens[self.generator.below(self.tokens.len())].into(),
        };
        input.splice(place, replacement);
    }
}
