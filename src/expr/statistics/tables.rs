//! Tests of independence in a table of counts.

use dashu_int::UBig;
use dashu_int::ops::{BitTest, Gcd};
use dashu_ratio::RBig;

use super::discrete::{CountTest, EXACT_BITS, choose};
use super::normal::chi_squared_p;
use super::options::{Alternative, alternative};
use super::{fraction, record, sample};
use crate::data::{Kind, Number, Value};
use crate::expr::functions::Arguments;
use crate::expr::meter::{ALLOCATION, Meter, Total};
use crate::expr::power::sqrt;
use crate::expr::unknown::{Outcome, unknown, whole, wrong};

/// Counts stay whole as doubles, and the product of two fits in 128 bits.
const MAX_TOTAL: u64 = 1 << 53;

pub fn count(value: &Value) -> Outcome<u64> {
    let count = u64::try_from(whole(value)?).ok().filter(|count| *count <= MAX_TOTAL);
    count.map_or_else(|| wrong("a count from 0 to 2⁵³", value), Ok)
}

struct Table {
    /// Row after row.
    cells: Vec<u64>,
    row_sums: Vec<u64>,
    column_sums: Vec<u64>,
    total: u64,
}

impl Table {
    fn of(meter: &mut Meter, given: &Arguments) -> Outcome<Self> {
        let mut table = Self { cells: Vec::new(), row_sums: Vec::new(), column_sums: Vec::new(), total: 0 };
        for row in sample(given)?.iter() {
            table.add_row(meter, &row)?;
        }
        if table.row_sums.len() < 2 || table.column_sums.len() < 2 {
            return unknown("needs a table of at least two rows and two columns");
        }
        Ok(table)
    }

    fn add_row(&mut self, meter: &mut Meter, row: &Value) -> Outcome<()> {
        let Kind::List(row) = row.kind() else { return wrong("a list of counts as each row", row) };
        meter.charge_each(row.len() + 1, 4)?;
        if self.row_sums.is_empty() {
            self.column_sums = vec![0; row.len()];
        } else if row.len() != self.column_sums.len() {
            return unknown(format!("gets rows of unequal length, {} and {}", self.column_sums.len(), row.len()));
        }
        let before = self.total;
        for (cell, column_sum) in row.iter().zip(&mut self.column_sums) {
            let cell = count(&cell)?;
            self.cells.push(cell);
            *column_sum += cell;
            self.total += cell;
            if self.total > MAX_TOTAL {
                return unknown("needs counts that add up to at most 2⁵³");
            }
        }
        self.row_sums.push(self.total - before);
        Ok(())
    }

    /// Pearson's statistic over the total: Σ cell² / (row sum × column sum) − 1. Each row is added up over one denominator.
    fn phi_squared(&self, meter: &mut Meter) -> Outcome<Number> {
        let words = |number: &UBig| number.bit_len() as u64 / 64;
        let mut common = UBig::ONE;
        for sum in self.column_sums.iter().map(|sum| UBig::from(*sum)) {
            meter.charge(8 + 3 * words(&common))?;
            common = &sum / (&common).gcd(&sum) * common;
        }
        meter.charge_each(self.cells.len(), 4 + words(&common) / 4)?;
        let weights: Vec<UBig> = self.column_sums.iter().map(|sum| &common / sum).collect();
        let mut total = Total::default();
        for (row, row_sum) in self.cells.chunks(weights.len()).zip(&self.row_sums) {
            meter.charge(ALLOCATION)?;
            meter.charge_words(words(&common), words(&common))?;
            let squares: UBig = row.iter().zip(&weights).map(|(cell, weight)| weight * u128::from(*cell).pow(2)).sum();
            total.add(meter, &RBig::from_parts(squares.into(), &common * row_sum).into())?;
        }
        let total = total.finish(meter)?;
        Ok(meter.minus(&total, &Number::ONE)?)
    }

    /// Yates's correction moves each count half a unit towards what is expected, but never past it.
    fn corrected_statistic(&self, [a, b, c, d]: [u64; 4]) -> Number {
        let cross = (u128::from(a) * u128::from(d)).abs_diff(u128::from(b) * u128::from(c));
        let doubled_gap = UBig::from((2 * cross).saturating_sub(self.total.into()));
        let margins: UBig = self.row_sums.iter().chain(&self.column_sums).map(|sum| UBig::from(*sum)).product();
        fraction(doubled_gap.sqr() * self.total, margins * 4u8)
    }
}

pub fn chisq(meter: &mut Meter, given: &Arguments) -> Outcome {
    let table = Table::of(meter, given)?;
    if table.row_sums.contains(&0) || table.column_sums.contains(&0) {
        return unknown("gets a row or a column with nothing in it");
    }
    let (rows, columns, n) = (table.row_sums.len(), table.column_sums.len(), fraction(table.total, 1u8));
    let phi_squared = table.phi_squared(meter)?;
    let statistic = match table.cells[..] {
        [a, b, c, d] => table.corrected_statistic([a, b, c, d]),
        _ => meter.times(&phi_squared, &n)?,
    };
    let df = (rows - 1) * (columns - 1);
    let p = chi_squared_p(meter, statistic.to_f64(), df)?;
    let v_squared = meter.over(&phi_squared, &(rows.min(columns) - 1).into())?;
    let v = sqrt(meter, &v_squared)?;
    record(meter, [("statistic", statistic), ("df", df.into()), ("p", p), ("v", v), ("n", n)])
}

pub fn fisher(meter: &mut Meter, given: &Arguments) -> Outcome {
    let (table, alternative) = (Table::of(meter, given)?, alternative(given, 1)?);
    let [a, b, c, d] = table.cells[..] else { return unknown("needs a table of two rows and two columns") };
    if table.total == 0 {
        return unknown("gets a table with nothing in it");
    }
    let odds_ratio = match (u128::from(a) * u128::from(d), u128::from(b) * u128::from(c)) {
        (0, 0) => Value::unknown("a table with an empty row or column has no odds ratio"),
        (_, 0) => Kind::Infinity { negative: false }.into(),
        (top, bottom) => fraction(top, bottom).into(),
    };
    let p = fisher_p(meter, [a, b, c, d], alternative)?;
    record(meter, [("odds_ratio", odds_ratio), ("p", p.into()), ("n", fraction(table.total, 1u8).into())])
}

fn fisher_p(meter: &mut Meter, [a, b, c, d]: [u64; 4], alternative: Alternative) -> Outcome<Number> {
    // Mirroring in a diagonal keeps the odds ratio. With the smallest margin as the first row, `a` runs from 0 to that.
    let (a, b, c, d) = (a.min(d), b.min(c), b.max(c), a.max(d));
    let (row, column, other_column, total) = (a + b, a + c, b + d, a + b + c + d);
    let product = |x: u64, y: u64| u128::from(x) * u128::from(y);
    let ratio = |x: u64| (product(column - x, row - x), product(x + 1, other_column - row + x + 1));
    let test = CountTest { observed: a, most: row, ratio, alternative };
    let bits = total.min(row * u64::from(total.ilog2() + 1));
    if bits <= EXACT_BITS {
        return test.exactly(meter, bits, || choose(other_column, row));
    }
    let peak = product(row + 1, column + 1) / u128::from(total + 2);
    let variance = row as f64 * (column as f64 / total as f64) * (other_column as f64 / total as f64);
    test.in_doubles(meter, peak as u64, variance)
}
