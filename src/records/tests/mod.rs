//! The readers, on text as people write it and on seeded random text.

mod book;
mod claims;
mod mentions;
mod numbers;
mod registry;
mod results;

use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), cases: 1000, failure_persistence: None, ..Config::default() }
}
