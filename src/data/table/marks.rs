//! Tells decimal marks from thousands separators.

use super::cells::{Cell, Rows};
use super::columns::number_in;
use crate::data::dataset::Refusal;

const POINTS: &str = "save the file with decimal points and no thousands separators, as CSV with commas between cells";

/// Semicolons come from places where either mark may be the decimal one, so the cells must settle which it is.
pub fn has_decimal_commas(mut rows: Rows) -> Result<bool, Refusal> {
    let (mut first, mut settled, mut cells) = (None::<(char, Cell)>, false, Vec::new());
    while rows.next_filled_into(&mut cells)? {
        for cell in &cells {
            let Some((mark, may_group)) = decimal_mark(cell.text) else { continue };
            let (first_mark, example) = *first.get_or_insert((mark, *cell));
            if mark != first_mark {
                let cause =
                    format!("`{}` and the earlier `{}` mix a decimal comma and a point", cell.text, example.text);
                return Err(Refusal::new(cell.at, cause, POINTS));
            }
            settled |= !may_group;
        }
    }
    match first {
        Some((_, cell)) if !settled => Err(Refusal::new(
            cell.at,
            format!("`{}` may hold a decimal mark or a thousands separator", cell.text),
            POINTS,
        )),
        _ => Ok(first.is_some_and(|(mark, _)| mark == ',')),
    }
}

/// Between tabs `0,91` is only text, but beside it `1.200` must not be taken for 1.2 unless some cell settles that.
pub fn check_thousands_points(mut rows: Rows) -> Result<(), Refusal> {
    let (mut comma, mut point, mut cells) = (None, None, Vec::new());
    while rows.next_filled_into(&mut cells)? {
        for cell in &cells {
            match decimal_mark(cell.text) {
                Some(('.', false)) => return Ok(()),
                Some(('.', true)) => _ = point.get_or_insert(*cell),
                Some((_, false)) => _ = comma.get_or_insert(cell.text),
                _ => {}
            }
        }
    }
    let Some((comma, point)) = comma.zip(point) else { return Ok(()) };
    let cause = format!("`{}` may hold a thousands separator, as `{comma}` has a decimal comma", point.text);
    Err(Refusal::new(point.at, cause, POINTS))
}

/// How a column's numbers use the point. No program writes both `35` and `1.200` in one column and means 1.2.
#[derive(Default)]
pub struct Points {
    has_whole: bool,
    /// Some number's mark cannot separate thousands.
    settled: bool,
    /// The first number that ends in a zero after its point, and where it is.
    padded: Option<(usize, String)>,
}

impl Points {
    pub fn add(&mut self, number: &Cell) {
        if self.settled {
            return;
        }
        match decimal_mark(number.text) {
            None => self.has_whole = true,
            Some(('.', true)) if number.text.ends_with('0') => {
                self.padded.get_or_insert_with(|| (number.at, number.text.to_owned()));
            }
            Some(('.', true)) => {}
            Some(_) => self.settled = true,
        }
    }

    pub fn append(&mut self, Self { has_whole, settled, padded }: Self) {
        self.has_whole |= has_whole;
        self.settled |= settled;
        self.padded = self.padded.take().or(padded);
    }

    pub fn check(&self) -> Result<(), Refusal> {
        let Some((at, text)) = self.padded.as_ref().filter(|_| self.has_whole && !self.settled) else { return Ok(()) };
        Err(Refusal::new(
            *at,
            format!("`{text}` stands among whole numbers, so it may hold a thousands separator"),
            POINTS,
        ))
    }
}

/// The comma or point in a number, and whether it could instead separate thousands.
fn decimal_mark(text: &str) -> Option<(char, bool)> {
    let mark = text.bytes().position(|byte| matches!(byte, b',' | b'.'))?;
    let (whole, fraction) = (&text[..mark], &text[mark + 1..]);
    number_in(&format!("{whole}.{fraction}")).ok()?;
    let digits = whole.trim_start_matches(['-', '+']);
    let may_group =
        digits != "0" && (1..=3).contains(&digits.len()) && fraction.len() == 3 && !fraction.contains(['e', 'E']);
    Some((text.as_bytes()[mark] as char, may_group))
}
