//! Wilcoxon's signed-rank test and the Mann–Whitney test. Ranks are doubled throughout, which makes mid-ranks whole.

use dashu_int::IBig;

use super::discrete::choose;
use super::normal::normal_p;
use super::options::{Alternative, alternative};
use super::{Ranking, fraction, record, sample};
use crate::data::{Kind, List, Number, Value};
use crate::expr::functions::Arguments;
use crate::expr::meter::{ITEM, Meter};
use crate::expr::unknown::{Outcome, list, number, unknown};

/// The sizes up to which SciPy 1.17 is exact: Wilcoxon's test without ties or zeros, and with them; and the smaller
/// sample of a Mann–Whitney test without ties.
const EXACT_UNTIED: usize = 50;
const EXACT_TIED: usize = 13;
const EXACT_SMALLER: usize = 8;
/// The least common multiple of 1 to `EXACT_SMALLER`.
const PERIOD: usize = 840;

struct Ranks {
    /// In the order of the items.
    doubled: Vec<u64>,
    has_ties: bool,
}

impl Ranks {
    fn of(meter: &mut Meter, items: Vec<Value>) -> Outcome<Self> {
        let (count, items) = (items.len(), Value::list(items));
        let (ranking, mut doubled) = (Ranking::of(meter, list(&items)?)?, vec![0; count]);
        ranking.doubled_ranks().for_each(|(at, rank)| doubled[at] = rank as u64);
        Ok(Self { doubled, has_ties: ranking.ties().count() < count })
    }

    fn squares_about(&self, centre: u64) -> f64 {
        self.doubled.iter().map(|rank| u128::from(rank.abs_diff(centre)).pow(2)).sum::<u128>() as f64
    }
}

/// Both statistics are symmetric under the null, so each p-value is a lower tail: of the score `against` the first
/// sample or the positive sign, of the score `in_favour`, or twice that of the smaller.
fn lower_tail_of(in_favour: u64, against: u64, alternative: Alternative) -> (u64, u8) {
    match alternative {
        Alternative::TwoSided => (in_favour.min(against), 2),
        Alternative::Greater => (against, 1),
        Alternative::Less => (in_favour, 1),
    }
}

fn rank_biserial(in_favour: u64, against: u64) -> Number {
    fraction(i128::from(in_favour) - i128::from(against), in_favour + against)
}

pub fn wilcoxon(meter: &mut Meter, given: &Arguments) -> Outcome {
    let (xs, alternative) = (sample(given)?, alternative(given, 1)?);
    let (n, (is_positive, sizes)) = (xs.len(), signs_and_sizes(meter, xs)?);
    let nonzero = sizes.len();
    if nonzero == 0 {
        return unknown("gets only zeros");
    }
    let ranks = Ranks::of(meter, sizes)?;
    let positive: u64 = ranks.doubled.iter().zip(is_positive).filter(|(_, is)| *is).map(|(rank, _)| rank).sum();
    let negative = ranks.doubled.iter().sum::<u64>() - positive;
    let most_exact = if ranks.has_ties || nonzero < n { EXACT_TIED } else { EXACT_UNTIED };
    let p = if n <= most_exact {
        let (score, tails) = lower_tail_of(positive, negative, alternative);
        meter.charge_each(nonzero, 1 + score / 4)?;
        fraction(subsets_up_to(&ranks.doubled, score) * u64::from(tails), 1u64 << nonzero).min(Number::ONE)
    } else {
        normal_p(meter, (positive as f64 - negative as f64) / libm::sqrt(ranks.squares_about(0)), alternative)?
    };
    let statistic = if alternative == Alternative::TwoSided { positive.min(negative) } else { positive };
    let r = rank_biserial(positive, negative);
    record(meter, [("statistic", fraction(statistic, 2u8)), ("p", p), ("r", r), ("n", n.into())])
}

/// For each item but the zeros, whether it is positive, and its absolute value.
fn signs_and_sizes(meter: &mut Meter, xs: &List) -> Outcome<(Vec<bool>, Vec<Value>)> {
    meter.charge_each(xs.len(), ITEM + 4)?;
    let mut found = (Vec::new(), Vec::new());
    for x in xs.iter() {
        if let Kind::Infinity { negative } = x.kind() {
            found.extend([(!negative, Value::from(Kind::Infinity { negative: false }))]);
        } else if let Some(x) = Some(number(&x)?).filter(|x| !x.is_zero()) {
            meter.charge_words(x.words(), 0)?;
            found.extend([(x.sign().is_gt(), Value::from(x.abs()))]);
        }
    }
    Ok(found)
}

/// How many subsets of the ranks add up to at most `most`.
fn subsets_up_to(ranks: &[u64], most: u64) -> u64 {
    let mut ways = vec![0; most as usize + 1];
    ways[0] = 1;
    for rank in ranks.iter().map(|rank| *rank as usize) {
        (rank..ways.len()).rev().for_each(|sum| ways[sum] += ways[sum - rank]);
    }
    ways.iter().sum()
}

pub fn mannwhitney(meter: &mut Meter, given: &Arguments) -> Outcome {
    let (xs, ys) = (sample(given)?, given.list(1)?);
    let (m, n, alternative) = (xs.len(), ys.len(), alternative(given, 2)?);
    if n == 0 {
        return unknown("has no items to go through");
    }
    meter.charge_each(m + n, ITEM + 4)?;
    let ranks = Ranks::of(meter, xs.iter().chain(ys.iter()).collect())?;
    let wins = ranks.doubled[..m].iter().sum::<u64>() - (m * (m + 1)) as u64;
    let losses = (2 * m * n) as u64 - wins;
    let (score, tails) = lower_tail_of(wins, losses, alternative);
    let squares = ranks.squares_about((m + n + 1) as u64);
    let p = if !ranks.has_ties && m.min(n) <= EXACT_SMALLER {
        let orders = orders_up_to(meter, m.min(n), m.max(n), score as usize / 2)?;
        fraction(orders * IBig::from(tails), choose((m + n) as u64, m.min(n) as u64)).min(Number::ONE)
    } else if squares == 0.0 {
        // All values are equal, so every order is as extreme as this one.
        Number::ONE
    } else {
        let deviation = libm::sqrt((m * n) as f64 / ((m + n) * (m + n - 1)) as f64 * squares);
        // The 1 is the continuity correction, doubled like the ranks.
        let z = (score as f64 + 1.0 - (m * n) as f64) / deviation;
        if tails == 2 { normal_p(meter, z.min(0.0), alternative)? } else { normal_p(meter, z, Alternative::Less)? }
    };
    let r = rank_biserial(wins, losses);
    record(meter, [("statistic", fraction(wins, 2u8)), ("p", p), ("r", r), ("n", (m + n).into())])
}

/// How many orders of two samples have U ≤ `most`. That is the coefficient of q to the `most` in
/// Π (1 − q^(larger + i)) / (1 − qⁱ) / (1 − q), for i from 1 to `smaller`. The numerator has at most 256 terms, so the
/// work does not grow with the larger sample.
fn orders_up_to(meter: &mut Meter, smaller: usize, larger: usize, most: usize) -> Outcome<IBig> {
    let mut partitions = vec![1i128; (most + 1).min(PERIOD * (smaller + 1))];
    meter.charge_each(partitions.len(), 4 + smaller as u64 / 2)?;
    meter.charge_each(1 << smaller, if most < partitions.len() { 4 } else { 200 })?;
    for part in 1..=smaller {
        (part..partitions.len()).for_each(|sum| partitions[sum] += partitions[sum - part]);
    }
    let terms = (0..1usize << smaller).filter_map(|factors| {
        let power: usize = (1..=smaller).filter(|i| factors >> (i - 1) & 1 == 1).map(|i| larger + i).sum();
        let term = extrapolate(&partitions, most.checked_sub(power)?);
        Some(if factors.count_ones() % 2 == 0 { term } else { -term })
    });
    Ok(terms.sum())
}

/// Taken every `PERIOD` places, counts of partitions follow a polynomial, which Newton's differences continue exactly.
fn extrapolate(partitions: &[i128], at: usize) -> IBig {
    if let Some(count) = partitions.get(at) {
        return (*count).into();
    }
    let mut differences: Vec<i128> = partitions[at % PERIOD..].iter().step_by(PERIOD).copied().collect();
    let mut sum = IBig::ZERO;
    for order in 0..differences.len() {
        sum += IBig::from(differences[0]) * choose((at / PERIOD) as u64, order as u64);
        differences = differences.windows(2).map(|pair| pair[1] - pair[0]).collect();
    }
    sum
}
