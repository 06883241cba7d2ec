//! The regularised incomplete beta function, from which the tails of t and F come.
//!
//! Arguments and results are logarithms, so neither a huge statistic nor a tiny tail leaves the range of doubles.

use std::f64::consts::TAU;

use libm::{exp, lgamma, log, log1p};

use crate::expr::meter::{Limit, Meter};

/// The beta distribution with these shapes, each at least one half.
#[derive(Clone, Copy)]
pub struct Beta {
    pub a: f64,
    pub b: f64,
}

/// The logarithm of a tail, and how fast it falls as the logarithm of the odds grows.
pub struct Tail {
    pub log: f64,
    decline: f64,
}

/// A place x between 0 and 1. Its complement y is kept too, since subtraction would lose the smaller one's digits.
#[derive(Clone, Copy)]
struct Place {
    x: f64,
    y: f64,
    log_x: f64,
    log_y: f64,
}

impl Place {
    fn at(log_odds: f64) -> Self {
        let odds = exp(-log_odds.abs());
        let (x, log_x) = (1.0 / (1.0 + odds), -log1p(odds));
        let upper = Self { x, y: odds * x, log_x, log_y: log_x - log_odds.abs() };
        if log_odds > 0.0 { upper.mirrored() } else { upper }
    }

    fn mirrored(self) -> Self {
        Self { x: self.y, y: self.x, log_x: self.log_y, log_y: self.log_x }
    }
}

impl Beta {
    pub fn mirrored(self) -> Self {
        Self { a: self.b, b: self.a }
    }

    /// The probability below x, where `log_odds` is ln((1 − x) / x).
    pub fn tail(self, meter: &mut Meter, log_odds: f64) -> Result<Tail, Limit> {
        meter.charge(24)?;
        let place = Place::at(log_odds);
        let log_density = self.log_density(place);
        let log_tail = if self.shortfall(place) >= 0.0 {
            log_density - log(self.continued_fraction(meter, place)?)
        } else {
            log1p(-exp(log_density) / self.mirrored().continued_fraction(meter, place.mirrored())?)
        };
        Ok(Tail { log: log_tail, decline: exp(log_density - log_tail) })
    }

    /// The log odds at which the tail has this logarithm. That logarithm is concave, so Newton's method converges.
    pub fn inverse(self, meter: &mut Meter, log_tail: f64, guess: f64) -> Result<f64, Limit> {
        let mut log_odds = guess;
        loop {
            let tail = self.tail(meter, log_odds)?;
            let step = (tail.log - log_tail) / tail.decline;
            log_odds += step;
            if step.abs() < 1e-9 {
                return Ok(log_odds);
            }
        }
    }

    /// How far x lies below the mean, times a + b.
    fn shortfall(self, place: Place) -> f64 {
        self.a * place.y - self.b * place.x
    }

    /// ln(xᵃ yᵇ / B(a, b)), taken relative to the mean so that no large logarithms cancel.
    fn log_density(self, place: Place) -> f64 {
        let (Self { a, b }, shortfall) = (self, self.shortfall(place));
        let log_power = |shape: f64, other: f64, excess: f64, log_place: f64| {
            shape * if excess.abs() < shape / 2.0 { log1p(excess / shape) } else { log_place + log1p(other / shape) }
        };
        let at_mean = log(a * b / (a + b) / TAU) / 2.0 + stirling_error(a + b) - stirling_error(a) - stirling_error(b);
        log_power(a, b, -shortfall, place.log_x) + log_power(b, a, shortfall, place.log_y) + at_mean
    }

    /// The density over the tail, for x at or below the mean: DiDonato and Morris's fraction (1992), by Lentz's method.
    fn continued_fraction(self, meter: &mut Meter, place: Place) -> Result<f64, Limit> {
        let (Self { a, b }, Place { x, y, .. }) = (self, place);
        let base = self.shortfall(place) + 1.0;
        let mut value = a * base / (a + 1.0);
        let (mut tops, mut bottoms, mut m) = (value, 0.0, 0.0);
        loop {
            meter.charge(1)?;
            m += 1.0;
            let width = a + 2.0 * m - 1.0;
            let shared = m * (b - m) * x / width;
            let top = (a + m - 1.0) * (a + b + m - 1.0) * shared * x / width;
            let bottom = m + shared + (a + m) * (base + m * (1.0 + y)) / (width + 2.0);
            bottoms = 1.0 / (bottom + top * bottoms);
            tops = bottom + top / tops;
            value *= tops * bottoms;
            if (tops * bottoms - 1.0).abs() <= 2.0 * f64::EPSILON {
                return Ok(value);
            }
        }
    }
}

/// What Stirling's formula leaves out of ln Γ(z).
fn stirling_error(z: f64) -> f64 {
    if z < 15.0 {
        return lgamma(z) - (z - 0.5) * log(z) + z - log(TAU) / 2.0;
    }
    let series = [1.0 / 1188.0, -1.0 / 1680.0, 1.0 / 1260.0, -1.0 / 360.0, 1.0 / 12.0];
    series.iter().fold(0.0, |sum, coefficient| sum / (z * z) + coefficient) / z
}
