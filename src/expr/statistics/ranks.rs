//! Statistics that depend on order alone, and so take infinities too.

use super::moments::correlation;
use super::{paired, probability, sample};
use crate::data::{Kind, List, Number, Value};
use crate::expr::functions::Arguments;
use crate::expr::meter::{Limit, Meter};
use crate::expr::unknown::{Outcome, number, unknown, wrong};

/// The items of a list in rising order. Each entry is a key that is equal for ties, above 32 bits of the item's place.
pub struct Ranking(Vec<i128>);

/// Beyond the key of any number, and even like an exact one.
const INFINITE: i128 = 1 << 90;

fn place(entry: i128) -> usize {
    entry as u32 as usize
}

fn same_key(a: &i128, b: &i128) -> bool {
    a >> 32 == b >> 32
}

fn sorting_depth(len: usize) -> u64 {
    len.max(2).ilog2().into()
}

impl Ranking {
    pub fn of(meter: &mut Meter, list: &List) -> Outcome<Self> {
        meter.charge_each(list.len(), 3 + sorting_depth(list.len()) / 4)?;
        let mut entries = Vec::with_capacity(list.len());
        for (at, item) in list.iter().enumerate() {
            let key = match item.kind() {
                Kind::Number(number) => meter.charge_number(number).map(|()| number.order_key())?,
                Kind::Infinity { negative } => INFINITE * if *negative { -1 } else { 1 },
                _ => return wrong("a number", &item),
            };
            entries.push(key << 32 | at as i128);
        }
        entries.sort_unstable();
        let mut rank = 0;
        for run in entries.chunk_by_mut(same_key) {
            if run.len() > 1 && (run[0] >> 32) & 1 == 1 {
                rank = Self::refine(meter, list, run, rank)?;
            } else {
                rank += 1;
                run.iter_mut().for_each(|entry| *entry = rank << 32 | place(*entry) as i128);
            }
        }
        Ok(Self(entries))
    }

    /// Orders numbers that agree in all the digits of their keys, and gives the last rank that it used.
    fn refine(meter: &mut Meter, list: &List, run: &mut [i128], mut rank: i128) -> Outcome<i128> {
        let item = |entry: &i128| Ok((number(&list.at(place(*entry)))?.clone(), place(*entry)));
        let mut items = run.iter().map(item).collect::<Outcome<Vec<_>>>()?;
        let words = items.iter().map(|(number, _)| number.words()).max().unwrap_or(0);
        let all_same = items
            .iter()
            .try_fold(true, |same, item| Ok::<_, Limit>(same & meter.compare(&item.0, &items[0].0)?.is_eq()))?;
        if !all_same {
            (0..items.len() as u64 * sorting_depth(items.len())).try_for_each(|_| meter.charge_words(words, words))?;
            items.sort();
        }
        for (at, entry) in run.iter_mut().enumerate() {
            rank += i128::from(at == 0 || (!all_same && items[at].0 != items[at - 1].0));
            *entry = rank << 32 | items[at].1 as i128;
        }
        Ok(rank)
    }

    /// Where the items stand in the list, from the lowest up; ties in the list's order.
    pub fn places(&self) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator {
        self.0.iter().copied().map(place)
    }

    /// The places of each run of equal items, from the lowest run up.
    pub fn ties(&self) -> impl Iterator<Item = impl ExactSizeIterator<Item = usize> + Clone> {
        self.0.chunk_by(same_key).map(|ties| ties.iter().copied().map(place))
    }

    /// Each item's place in the list and twice its mid-rank, which is a whole number.
    pub fn doubled_ranks(&self) -> impl Iterator<Item = (usize, usize)> {
        let mut below = 0;
        self.0.chunk_by(same_key).flat_map(move |ties| {
            let doubled = 2 * below + ties.len() + 1;
            below += ties.len();
            ties.iter().map(move |entry| (place(*entry), doubled))
        })
    }
}

pub fn median(meter: &mut Meter, given: &Arguments) -> Outcome {
    quantile_of(meter, sample(given)?, &Number::HALF)
}

pub fn quantile(meter: &mut Meter, given: &Arguments) -> Outcome {
    let q = probability(meter, given.value(1))?;
    quantile_of(meter, sample(given)?, q)
}

fn quantile_of(meter: &mut Meter, list: &List, q: &Number) -> Outcome {
    let ranking = Ranking::of(meter, list)?;
    interpolate(meter, list.len(), q, |rank| list.at(place(ranking.0[rank])))
}

/// The value at position `q × (len − 1)` among sorted values, on the line between its two neighbours.
pub fn interpolate(meter: &mut Meter, len: usize, q: &Number, mut sorted: impl FnMut(usize) -> Value) -> Outcome {
    let position = meter.times(q, &(len - 1).into())?;
    let below = usize::try_from(position.ratio().floor()).expect("q lies from 0 to 1");
    let (low, part) = (sorted(below), meter.minus(&position, &below.into())?);
    if part.is_zero() {
        return Ok(low);
    }
    let gap = meter.minus(number(&sorted(below + 1))?, number(&low)?)?;
    let rise = meter.times(&gap, &part)?;
    Ok(meter.plus(number(&low)?, &rise)?.into())
}

pub fn spearman(meter: &mut Meter, given: &Arguments) -> Outcome {
    let (xs, ys) = paired(given)?;
    let mut ranks = |list: &List| -> Outcome<Vec<Number>> {
        let ranking = Ranking::of(meter, list)?;
        let mut ranks = vec![Number::ZERO; list.len()];
        ranking.doubled_ranks().for_each(|(at, doubled)| ranks[at] = doubled.into());
        Ok(ranks)
    };
    let (xs, ys) = (ranks(xs)?, ranks(ys)?);
    correlation(meter, &xs, &ys)
}

/// The Mann–Whitney statistic over the number of pairs.
pub fn auroc(meter: &mut Meter, given: &Arguments) -> Outcome {
    let (labels, scores) = paired(given)?;
    let labels = truths(meter, labels)?;
    let positives = labels.iter().filter(|positive| **positive).count();
    let negatives = labels.len() - positives;
    if positives == 0 || negatives == 0 {
        return unknown("needs both a positive and a negative label");
    }
    let ranking = Ranking::of(meter, scores)?;
    let doubled_sum: usize = ranking.doubled_ranks().filter(|(at, _)| labels[*at]).map(|(_, doubled)| doubled).sum();
    let doubled_wins = doubled_sum - positives * (positives + 1);
    meter.over(&doubled_wins.into(), &(2 * positives * negatives).into()).map(Value::from)
}

pub fn truths(meter: &mut Meter, labels: &List) -> Outcome<Vec<bool>> {
    meter.charge_each(labels.len(), 1)?;
    labels.iter().map(|label| is_positive(&label)).collect()
}

fn is_positive(label: &Value) -> Outcome<bool> {
    match label.kind() {
        Kind::Bool(truth) => Ok(*truth),
        // The usual spelling, without a branch that the processor would guess wrong for half of the rows.
        Kind::Number(Number::Decimal { mantissa: label @ 0..=1, exponent: 0 }) => Ok(*label == 1),
        Kind::Number(number) if number.is_zero() => Ok(false),
        Kind::Number(number) if *number == Number::ONE => Ok(true),
        _ => wrong("labels that are 0, 1, True or False", label),
    }
}
