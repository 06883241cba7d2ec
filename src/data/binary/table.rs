//! Builds a list of rows, value by value, within the limits.

use super::guard::Allowance;
use super::{Outcome, Unreadable};
use crate::data::Number;
use crate::data::origin::Grid;
use crate::data::store::{Keys, Node, Tree};

/// The depth of a row in the tree. Its cells are one deeper.
pub const ROW: usize = 1;

/// What a number too long for a node counts for among the unpacked bytes.
const LONG_NUMBER_BYTES: u64 = 32;

pub enum Scalar<'a> {
    Null,
    Bool(bool),
    Number(Number),
    Infinity { negative: bool },
    NaN,
    Text(std::borrow::Cow<'a, str>),
}

impl Scalar<'_> {
    /// The shortest decimal that reads back as the float at its own width.
    pub fn float(float: impl zmij::Float + Into<f64> + Copy) -> Self {
        match Number::parse(zmij::Buffer::new().format(float)) {
            Ok(number) => Self::Number(number),
            Err(_) if float.into().is_nan() => Self::NaN,
            Err(_) => Self::Infinity { negative: float.into() < 0.0 },
        }
    }

    pub fn whole(number: impl Into<i128>) -> Self {
        Self::Number(Number::scaled(number.into(), 0))
    }
}

/// A list or an object whose contents are being added.
#[derive(Clone, Copy)]
pub struct Open {
    depth: usize,
    at: u32,
    first: u32,
}

pub struct Table {
    tree: Tree,
    count: u32,
    values: Allowance,
    /// Text counts each time that it is used, though the file may hold it once.
    text: Allowance,
}

impl Table {
    pub fn new() -> Self {
        Self { tree: Tree::default(), count: 0, values: Allowance::of_values(), text: Allowance::of_bytes() }
    }

    /// Registers the keys of some objects.
    pub fn keys(&mut self, names: &[impl AsRef<str>]) -> Outcome<u32> {
        self.tree.keys.push(Keys::new(names).map_err(|repeat| {
            let cause = format!("the column name `{}` is a duplicate", names[repeat].as_ref());
            Unreadable::new(cause, "give each column a name of its own")
        })?);
        Ok(self.tree.keys.len() as u32 - 1)
    }

    fn next_place(&mut self) -> Outcome<u32> {
        self.values.spend(1)?;
        self.count += 1;
        Ok(self.count)
    }

    pub fn scalar(&mut self, depth: usize, scalar: Scalar) -> Outcome<()> {
        let at = self.next_place()?;
        let node = match scalar {
            Scalar::Null => Node::Null { at },
            Scalar::Bool(truth) => Node::Bool { at, truth },
            Scalar::Infinity { negative } => Node::Infinity { at, negative },
            Scalar::NaN => Node::NaN { at },
            Scalar::Number(number) => {
                if matches!(number, Number::Ratio(_)) {
                    self.text.spend(LONG_NUMBER_BYTES)?;
                }
                self.tree.number(at, number).map_err(Unreadable::too_large)?
            }
            Scalar::Text(text) => {
                self.text.spend(text.len() as u64)?;
                self.tree.escaped_text(at, &text)
            }
        };
        self.tree.push(depth, node);
        Ok(())
    }

    pub fn open(&mut self, depth: usize) -> Outcome<Open> {
        Ok(Open { depth, at: self.next_place()?, first: self.tree.len(depth + 1) })
    }

    /// `inner` is the greatest nesting among the contents. Gives the list's own.
    pub fn close_list(&mut self, Open { depth, at, first }: Open, inner: u8) -> u8 {
        let len = self.tree.len(depth + 1) - first;
        self.tree.push(depth, Node::List { at, first, len, nesting: inner + 1 });
        inner + 1
    }

    /// As [`Self::close_list`].
    pub fn close_object(&mut self, Open { depth, at, first }: Open, keys: u32, inner: u8) -> u8 {
        self.tree.push(depth, Node::Object { at, first, keys, nesting: inner + 1 });
        inner + 1
    }

    /// `inner` is the greatest nesting among the rows.
    pub fn finish(mut self, inner: u8, grid: Grid) -> Tree {
        self.close_list(Open { depth: 0, at: 0, first: 0 }, inner);
        self.tree.grid = Some(grid);
        self.tree
    }
}
