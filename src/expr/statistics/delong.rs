//! DeLong's test and interval for an AUROC, or for the difference of two on the same rows.

use dashu_int::IBig;

use super::normal::{critical_z, from_double, normal_p};
use super::options::{Alternative, alternative, level, optional_list};
use super::ranks::truths;
use super::{Ranking, fraction, paired, record};
use crate::data::{Kind, List, Number, Value};
use crate::expr::functions::Arguments;
use crate::expr::meter::Meter;
use crate::expr::power::sqrt;
use crate::expr::unknown::{Outcome, unknown};
use crate::threads;

const NO_ERROR: &str =
    "`delong` has a standard error of zero, as when scores separate the labels fully or rank the rows alike";
/// From this many rows, two models are ranked at the same time.
const ROWS_FOR_A_THREAD: usize = 20_000;

pub fn delong(meter: &mut Meter, given: &Arguments) -> Outcome {
    let (labels, scores) = paired(given)?;
    let other = optional_list(given, 2)?;
    let (alternative, level) = (alternative(given, 3)?, level(given, 4)?);
    let labels = truths(meter, labels)?;
    let wins = match other {
        Some(other) => lead_in_wins(meter, &labels, scores, other)?,
        None => doubled_wins(meter, &labels, scores)?,
    };
    let (estimate, variance) = estimate_and_variance(meter, &labels, &wins)?;
    let se = sqrt(meter, &variance)?;
    let [low, high, p] = if se.is_zero() {
        std::array::from_fn(|_| Value::unknown(NO_ERROR))
    } else {
        let effect = meter.minus(&estimate, if other.is_some() { &Number::ZERO } else { &Number::HALF })?;
        let reach = critical_z(meter, &level, alternative)? * se.to_f64();
        let end = |reach: f64| from_double(estimate.to_f64() + reach).map(Value::from);
        let open = |negative: bool| Value::from(Kind::Infinity { negative });
        [
            if alternative == Alternative::Less { open(true) } else { end(-reach)? },
            if alternative == Alternative::Greater { open(false) } else { end(reach)? },
            normal_p(meter, effect.to_f64() / se.to_f64(), alternative)?.into(),
        ]
    };
    let n = Number::from(labels.len()).into();
    record(meter, [("estimate", estimate.into()), ("se", se.into()), ("low", low), ("high", high), ("p", p), ("n", n)])
}

/// For each row, its [`doubled_wins`] by `scores` less those by `other`.
fn lead_in_wins(meter: &mut Meter, labels: &[bool], scores: &List, other: &List) -> Outcome<Vec<i32>> {
    let of_other = || {
        let mut own_meter = Meter::default();
        (doubled_wins(&mut own_meter, labels, other), own_meter)
    };
    let mut of_scores = || doubled_wins(meter, labels, scores);
    let (wins, (others, other_meter)) =
        if labels.len() < ROWS_FOR_A_THREAD { (of_scores(), of_other()) } else { threads::both(of_scores, of_other) };
    let mut wins = wins?;
    meter.add(&other_meter)?;
    wins.iter_mut().zip(others?).for_each(|(wins, others)| *wins -= others);
    Ok(wins)
}

/// For each row, twice the number of its positive–negative pairs in which the positive scores higher, a tie counting half.
/// The meter allows fewer than 2²⁵ rows, so that fits.
fn doubled_wins(meter: &mut Meter, labels: &[bool], scores: &List) -> Outcome<Vec<i32>> {
    if scores.len() != labels.len() {
        return unknown(format!("gets lists of unequal length, {} and {}", labels.len(), scores.len()));
    }
    meter.charge_each(labels.len(), 4)?;
    let ranking = Ranking::of(meter, scores)?;
    let (mut negatives_below, mut positives_above) = (0, labels.iter().filter(|positive| **positive).count());
    let mut wins = vec![0; labels.len()];
    for tied in ranking.ties() {
        let positives = tied.clone().filter(|at| labels[*at]).count();
        let negatives = tied.len() - positives;
        positives_above -= positives;
        for at in tied {
            wins[at] =
                if labels[at] { 2 * negatives_below + negatives } else { 2 * positives_above + positives } as i32;
        }
        negatives_below += negatives;
    }
    Ok(wins)
}

/// Each class adds the sample variance of its rows' shares of wins, over its size.
fn estimate_and_variance(meter: &mut Meter, labels: &[bool], wins: &[i32]) -> Outcome<(Number, Number)> {
    let (mut sizes, mut squares, mut sums) = ([0u64; 2], [0i128; 2], [0i128; 2]);
    for (positive, wins) in labels.iter().zip(wins) {
        let (class, wins) = (usize::from(*positive), i128::from(*wins));
        sizes[class] += 1;
        sums[class] += wins;
        squares[class] += wins * wins;
    }
    if sizes[0] < 2 || sizes[1] < 2 {
        return unknown("needs at least two positive and two negative labels");
    }
    let doubled_pairs = u128::from(2 * sizes[0] * sizes[1]);
    let part = |class: usize| {
        let spread = IBig::from(squares[class]) * sizes[class] - IBig::from(sums[class]).sqr();
        fraction(spread, doubled_pairs.pow(2) * u128::from(sizes[class] - 1))
    };
    Ok((fraction(sums[1], doubled_pairs), meter.plus(&part(0), &part(1))?))
}
