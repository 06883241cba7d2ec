//! What a cell means, which depends on the rest of its column: `NA` is missing among numbers, and Namibia among text.

use super::cells::Cell;
use super::marks::Points;
use crate::data::dataset::Refusal;
use crate::data::store::{Node, Tree};
use crate::data::{Misspelled, Number};

/// What a cell would be among numbers or booleans.
enum Spelling {
    Empty,
    Number(Number),
    /// A number past the limit that these words name.
    Excessive(&'static str),
    Infinity {
        negative: bool,
    },
    NaN,
    Missing,
    Bool(bool),
    Word,
}

impl Spelling {
    #[inline]
    fn of(text: &str, decimal_comma: bool) -> Self {
        let with_point = decimal_comma.then(|| text.replacen(',', ".", 1));
        match number_in(with_point.as_deref().unwrap_or(text)) {
            Ok(number) => Self::Number(number),
            Err(Misspelled::Limit(limit)) => Self::Excessive(limit),
            Err(Misspelled::NotANumber) => Self::of_other(text),
        }
    }

    fn of_other(text: &str) -> Self {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let is_any = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(unsigned));
        match text {
            "" => Self::Empty,
            "NA" | "N/A" | "n/a" | "#N/A" | "<NA>" | "NULL" | "null" | "None" | "." => Self::Missing,
            "True" | "TRUE" | "true" => Self::Bool(true),
            "False" | "FALSE" | "false" => Self::Bool(false),
            _ if is_any(&["inf", "infinity"]) => Self::Infinity { negative: text.starts_with('-') },
            _ if is_any(&["nan"]) => Self::NaN,
            _ => Self::Word,
        }
    }
}

/// Zeros in front, as in `007`, mark an id.
pub fn number_in(text: &str) -> Result<Number, Misspelled> {
    match text.strip_prefix(['+', '-']).unwrap_or(text).as_bytes() {
        [b'0', b'0'..=b'9', ..] => Err(Misspelled::NotANumber),
        _ => Number::parse_loosely(text),
    }
}

/// With either decimal mark.
pub fn is_number(text: &str) -> bool {
    matches!(Spelling::of(text, true), Spelling::Number(_) | Spelling::Infinity { .. } | Spelling::NaN)
}

pub fn is_word(text: &str) -> bool {
    matches!(Spelling::of(text, true), Spelling::Word)
}

/// What has been seen of one column.
#[derive(Default)]
pub struct Column {
    decimal_comma: bool,
    pub points: Points,
    numbers: usize,
    booleans: usize,
    words: usize,
    /// Cells such as `NA` and `Inf`, which take the side of the others.
    others: usize,
    /// Some word is like `ab12f` or `007`.
    has_id: bool,
    /// Some number has a sign or a decimal mark, as no id does.
    has_measurement: bool,
    /// Its name or one of its words is not in quotes.
    has_bare_text: bool,
}

impl Column {
    pub fn new(name: &Cell, decimal_comma: bool) -> Self {
        Self { decimal_comma, has_bare_text: !name.quoted, ..Self::default() }
    }

    /// Counts a cell and gives a first reading of it, which is final unless the column [`Self::needs_revising`].
    pub fn add(&mut self, tree: &mut Tree, cell: &Cell) -> Result<Node, Refusal> {
        match Spelling::of(cell.text, self.decimal_comma) {
            Spelling::Empty => return Ok(Node::Null { at: cell.at as u32 }),
            Spelling::Number(number) => {
                self.numbers += 1;
                self.points.add(cell);
                self.has_measurement = self.has_measurement || cell.text.bytes().any(|byte| b".,+-".contains(&byte));
                return number_node(tree, cell, number);
            }
            Spelling::Bool(_) => self.booleans += 1,
            Spelling::Word => {
                self.words += 1;
                self.has_id = self.has_id || is_id(cell.text);
                self.has_bare_text |= !cell.quoted;
            }
            _ => self.others += 1,
        }
        Ok(text_node(tree, cell))
    }

    /// Counts what has been seen of the same column further down.
    pub fn append(&mut self, later: Self) {
        let Self { decimal_comma: _, points, numbers, booleans, words, others, has_id, has_measurement, has_bare_text } =
            later;
        self.points.append(points);
        self.numbers += numbers;
        self.booleans += booleans;
        self.words += words;
        self.others += others;
        self.has_id |= has_id;
        self.has_measurement |= has_measurement;
        self.has_bare_text |= has_bare_text;
    }

    pub fn needs_revising(&self) -> bool {
        self.booleans + self.others > 0 || self.numbers > 0 && self.words > 0
    }

    pub fn is_text(&self) -> bool {
        self.words > 0 && self.numbers + self.booleans == 0
    }

    /// Among booleans, a word such as `E137` is a note.
    fn holds_ids(&self) -> bool {
        self.has_id && !self.has_measurement && self.booleans < self.words + self.numbers
    }

    /// Numbers or booleans, perhaps with a note such as `crashed` in place of some.
    fn holds_values(&self) -> bool {
        !self.holds_ids() && (self.has_measurement || self.words <= self.numbers + self.booleans)
    }

    /// The final reading of a cell, once the whole column has been added.
    pub fn node(&self, tree: &mut Tree, cell: &Cell) -> Result<Node, Refusal> {
        let at = cell.at as u32;
        let meaning = match Spelling::of(cell.text, self.decimal_comma) {
            Spelling::Empty => return Ok(Node::Null { at }),
            Spelling::Number(number) if self.words == 0 => return number_node(tree, cell, number),
            Spelling::Number(_) if self.holds_ids() || is_hash(cell.text) => return Ok(text_node(tree, cell)),
            Spelling::Number(number) => number_node(tree, cell, number)?,
            Spelling::Excessive(limit) if self.words == 0 => {
                let hint =
                    "write a number with fewer digits; give an id such as `3e81234` a letter in front, to make it text";
                return Err(Refusal::new(cell.at, limit, hint));
            }
            Spelling::Missing if self.is_missing(cell) => Node::Null { at },
            Spelling::Bool(truth) if self.holds_values() => {
                return Ok(tree.spelled(Node::Bool { at, truth }, cell.text.len(), cell.quoted));
            }
            Spelling::Infinity { negative } if self.holds_values() => Node::Infinity { at, negative },
            Spelling::NaN if self.holds_values() => return Ok(Node::NaN { at }),
            _ => return Ok(text_node(tree, cell)),
        };
        let only_numbers = self.numbers > 0 && self.words + self.booleans == 0;
        Ok(if only_numbers { meaning } else { tree.spelled(meaning, cell.text.len(), cell.quoted) })
    }

    /// R quotes all text, so that the country is `"NA"` and a missing text is `NA`.
    fn is_missing(&self, cell: &Cell) -> bool {
        if cell.quoted {
            self.holds_values() && self.numbers + self.booleans > 0
        } else {
            self.holds_values() || cell.text == "NA" && !self.has_bare_text
        }
    }
}

fn is_id(word: &str) -> bool {
    word.bytes().any(|byte| byte.is_ascii_digit())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'))
}

/// A number that is also a hexadecimal word, such as `1e3`.
fn is_hash(number: &str) -> bool {
    number.contains(['e', 'E']) && number.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn number_node(tree: &mut Tree, cell: &Cell, number: Number) -> Result<Node, Refusal> {
    tree.number(cell.at as u32, number).map_err(|limit| Refusal::long_number(cell.at, limit))
}

fn text_node(tree: &mut Tree, cell: &Cell) -> Node {
    let at = cell.at as u32;
    match cell.unescaped() {
        Some(text) => tree.escaped_text(at, &text),
        None => Node::Text { at, start: at + u32::from(cell.quoted), len: cell.text.len() as u32, escaped: false },
    }
}
