//! The one-way analysis of variance.

use std::collections::BTreeMap;

use dashu_int::IBig;

use super::column::{Column, fraction, product, sum, sum_of_products};
use super::student::f_tail;
use super::{numbers, record};
use crate::data::{Kind, Number};
use crate::expr::functions::Arguments;
use crate::expr::meter::{Limit, Meter, Total};
use crate::expr::unknown::{Outcome, unknown, wrong};

pub fn anova(meter: &mut Meter, given: &Arguments) -> Outcome {
    let (mut values, mut sizes) = (Vec::new(), Vec::new());
    for group in given.list(0)?.iter() {
        let Kind::List(items) = group.kind() else {
            return wrong("a list of numbers as each group", &group);
        };
        if items.is_empty() {
            return unknown("gets an empty group");
        }
        values.extend(numbers(meter, items)?);
        sizes.push(items.len());
    }
    if sizes.len() < 2 {
        return unknown("needs at least two groups");
    }
    let column = Column::of(meter, &values)?;
    let (between, total) = sums_of_squares(meter, &column, &sizes)?;
    let within = meter.minus(&total, &between)?;
    if within.is_zero() {
        return unknown("gets groups of which none varies");
    }
    let (above, below) = (Number::from(sizes.len() - 1), Number::from(values.len() - sizes.len()));
    let (explained, unexplained) = (meter.over(&between, &above)?, meter.over(&within, &below)?);
    let f = meter.over(&explained, &unexplained)?;
    let p = f_tail(meter, &f, &above, &below)?;
    let fields = [
        ("f", f.into()),
        ("df", meter.list(vec![above.into(), below.into()])?),
        ("p", p.into()),
        ("eta2", meter.over(&between, &total)?.into()),
        ("n", Number::from(values.len()).into()),
    ];
    record(meter, fields)
}

/// Between the groups, and in all. The column holds the groups one after another.
fn sums_of_squares(meter: &mut Meter, column: &Column, sizes: &[usize]) -> Result<(Number, Number), Limit> {
    let Column { units, scale, .. } = column;
    // Groups of one size share a divisor, so many groups take few rational additions.
    let (mut squared_sums, mut start) = (BTreeMap::<usize, IBig>::new(), 0);
    for &size in sizes {
        let group_sum = sum(meter, &units[start..start + size])?;
        *squared_sums.entry(size).or_default() += product(meter, &group_sum, &group_sum)?;
        start += size;
    }
    let (grand_sum, squared_scale) = (sum(meter, units)?, product(meter, scale, scale)?);
    let squared_grand_sum = product(meter, &grand_sum, &grand_sum)?;
    let mut between = Total::default();
    for (size, squared_sum) in squared_sums {
        let part = fraction(meter, squared_sum, &squared_scale * size)?;
        between.add(meter, &part)?;
    }
    let squares = sum_of_products(meter, units.iter().zip(units))?;
    let total = fraction(meter, squares * units.len() - &squared_grand_sum, &squared_scale * units.len())?;
    let of_grand_mean = fraction(meter, -squared_grand_sum, squared_scale * units.len())?;
    between.add(meter, &of_grand_mean)?;
    Ok((between.finish(meter)?, total))
}
