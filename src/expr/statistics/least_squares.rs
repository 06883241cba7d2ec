//! Solves a least-squares problem in whole numbers, and finds the variances of its coefficients.

use dashu_int::IBig;

use super::column::{Column, ROUNDED_DIGITS, product, sum_of_products, words};
use crate::data::ten_to;
use crate::expr::meter::{Limit, Meter};
use crate::expr::unknown::{Outcome, unknown};

/// The fit of the last column to the others, of which the first is all ones. Everything is in the columns' units.
pub struct Fit<'a> {
    columns: &'a [Column],
    /// The symmetric matrix of sums of products after sweeping, times `determinant`. Only its lower half is kept.
    swept: Vec<Vec<IBig>>,
    pub determinant: IBig,
    /// For each column after the first, its sum of squared distances from its mean, times the number of rows.
    spreads: Vec<IBig>,
}

impl<'a> Fit<'a> {
    pub fn of(meter: &mut Meter, columns: &'a [Column]) -> Outcome<Self> {
        meter.charge_each(columns.len(), 2 * columns.len() as u64)?;
        let mut swept = Vec::new();
        for (at, a) in columns.iter().enumerate() {
            let row = columns[..=at].iter().map(|b| sum_of_products(meter, a.units.iter().zip(&b.units)));
            swept.push(row.collect::<Result<_, _>>()?);
        }
        let mut fit = Self { columns, swept, determinant: IBig::ONE, spreads: Vec::new() };
        fit.sweep(meter, 0)?;
        fit.spreads = (1..columns.len()).map(|at| fit.swept[at][at].clone()).collect();
        if fit.total_squares().is_zero() {
            return unknown("gets an outcome that does not vary");
        }
        for pivot in 1..fit.terms() {
            if fit.spreads[pivot - 1].is_zero() {
                return unknown(format!("gets a predictor that does not vary, at index {}", pivot - 1));
            } else if fit.swept[pivot][pivot].is_zero() {
                return unknown(format!("gets a predictor that those before it determine, at index {}", pivot - 1));
            }
            fit.sweep(meter, pivot)?;
        }
        if fit.is_rounded() && fit.is_nearly_singular(meter)? {
            return unknown("gets lists of long fractions, of which one is all but determined by the others");
        }
        Ok(fit)
    }

    /// The number of coefficients.
    pub fn terms(&self) -> usize {
        self.columns.len() - 1
    }

    /// Times the determinant.
    pub fn coefficient(&self, term: usize) -> &IBig {
        self.entry(self.terms(), term)
    }

    /// Times the determinant.
    pub fn residual_squares(&self) -> &IBig {
        self.entry(self.terms(), self.terms())
    }

    /// Times the number of rows.
    pub fn total_squares(&self) -> &IBig {
        &self.spreads[self.terms() - 1]
    }

    fn entry(&self, row: usize, column: usize) -> &IBig {
        &self.swept[row.max(column)][row.min(column)]
    }

    /// Goodnight's sweep with Bareiss's exact division, which keeps every entry whole and no longer than a minor.
    fn sweep(&mut self, meter: &mut Meter, pivot: usize) -> Result<(), Limit> {
        let line: Vec<IBig> = (0..self.columns.len()).map(|at| self.entry(at, pivot).clone()).collect();
        for row in (0..line.len()).filter(|row| *row != pivot) {
            for column in (0..=row).filter(|column| *column != pivot) {
                let entry = &mut self.swept[row][column];
                let minor = product(meter, entry, &line[pivot])? - product(meter, &line[row], &line[column])?;
                meter.charge(1 + words(&minor) * words(&self.determinant) / 64)?;
                *entry = minor / &self.determinant;
            }
        }
        self.swept[pivot][pivot] = -std::mem::replace(&mut self.determinant, line[pivot].clone());
        Ok(())
    }

    fn is_rounded(&self) -> bool {
        self.columns.iter().any(|column| column.is_rounded)
    }

    /// Whether the determinant of the columns' correlations is so small that it might be zero but for rounding.
    fn is_nearly_singular(&self, meter: &mut Meter) -> Result<bool, Limit> {
        let rows = IBig::from(self.columns[0].units.len());
        let spreads = self.spreads.iter().try_fold(IBig::ONE, |all, spread| product(meter, &all, spread))?;
        Ok(is_negligible(&product(meter, self.residual_squares(), &rows.pow(self.terms() - 1))?, &spreads))
    }

    /// The diagonal of (XᵀX)⁻¹ eᵀe, times the square of the determinant.
    pub fn plain_variances(&self, meter: &mut Meter) -> Result<Vec<IBig>, Limit> {
        (0..self.terms()).map(|term| product(meter, &-self.entry(term, term), self.residual_squares())).collect()
    }

    /// The diagonal of (XᵀX)⁻¹ (Σ ssᵀ) (XᵀX)⁻¹, times the fourth power of the determinant. Each cluster, given as its
    /// rows, has one score s = Xᵀe.
    pub fn clustered_variances<'rows>(
        &self,
        meter: &mut Meter,
        clusters: impl Iterator<Item = &'rows [usize]>,
    ) -> Result<Vec<IBig>, Limit> {
        let terms = self.terms();
        let mut weights: Vec<IBig> = (0..terms).map(|term| -self.coefficient(term)).collect();
        weights.push(self.determinant.clone());
        let mut middle: Vec<Vec<IBig>> = (1..=terms).map(|length| vec![IBig::ZERO; length]).collect();
        for rows in clusters {
            let score = self.score(meter, &weights, rows)?;
            for (line, a) in middle.iter_mut().zip(&score) {
                for (entry, b) in line.iter_mut().zip(&score) {
                    *entry += product(meter, a, b)?;
                }
            }
        }
        let mut variances = Vec::new();
        for (term, plain) in self.plain_variances(meter)?.iter().enumerate() {
            let mut variance = IBig::ZERO;
            for row in 0..terms {
                let line = (0..terms).map(|at| (&middle[row.max(at)][row.min(at)], self.entry(term, at)));
                let inner = weighted_sum(meter, line)?;
                variance += product(meter, &inner, self.entry(term, row))?;
            }
            let is_noise =
                self.is_rounded() && is_negligible(&variance, &product(meter, plain, &self.determinant.pow(2))?);
            variances.push(if is_noise { IBig::ZERO } else { variance });
        }
        Ok(variances)
    }

    /// The `weights` turn a row into its residual. They are long, so a large cluster is added up before they apply.
    fn score(&self, meter: &mut Meter, weights: &[IBig], rows: &[usize]) -> Result<Vec<IBig>, Limit> {
        let predictors = &self.columns[..self.terms()];
        let mut score = vec![IBig::ZERO; predictors.len()];
        if rows.len() <= predictors.len() {
            for &row in rows {
                let residual = weighted_sum(meter, self.columns.iter().map(|column| &column.units[row]).zip(weights))?;
                for (entry, predictor) in score.iter_mut().zip(predictors) {
                    *entry += product(meter, &residual, &predictor.units[row])?;
                }
            }
        } else {
            for (entry, predictor) in score.iter_mut().zip(predictors) {
                for (column, weight) in self.columns.iter().zip(weights) {
                    let pairs = rows.iter().map(|&row| (&predictor.units[row], &column.units[row]));
                    let products = sum_of_products(meter, pairs)?;
                    *entry += product(meter, &products, weight)?;
                }
            }
        }
        Ok(score)
    }
}

fn weighted_sum<'a>(meter: &mut Meter, mut pairs: impl Iterator<Item = (&'a IBig, &'a IBig)>) -> Result<IBig, Limit> {
    pairs.try_fold(IBig::ZERO, |sum, (value, weight)| Ok(sum + product(meter, value, weight)?))
}

/// Both are squares, so the noise of rounding lies about twice as many digits down as this looks.
fn is_negligible(part: &IBig, whole: &IBig) -> bool {
    part * ten_to(ROUNDED_DIGITS as u64) < *whole
}
