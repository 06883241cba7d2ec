//! The values of a YAML or TOML file, before they are laid out in a tree.
//!
//! A tree finds a value by its `at`, which must grow from each value to the next. In these formats a file's order is
//! not that order: a table may go on further down, and an alias repeats what stands above. So here `at` is a count, and
//! [`Tree::offsets`] leads from it to the text.

use std::collections::HashMap;
use std::rc::Rc;

use super::dataset::Refusal;
use super::store::{Keys, Node, Tree};
use super::{MAX_NESTING, Misspelled, Number};

/// One value. Cheap to clone.
#[derive(Clone)]
pub struct Item {
    /// Where it starts in the text.
    pub at: usize,
    pub shape: Shape,
    nesting: u8,
    /// About how many bytes it takes in a tree, with all that it holds.
    pub weight: u64,
}

#[derive(Clone)]
pub enum Shape {
    Null,
    Bool(bool),
    Number(Number),
    Infinity {
        negative: bool,
    },
    NaN,
    Text(Rc<str>),
    List(Rc<[Item]>),
    /// With distinct keys.
    Object(Rc<[(Rc<str>, Item)]>),
}

const NODE_BYTES: u64 = 16;

impl Item {
    pub fn new(at: usize, shape: Shape) -> Result<Self, Refusal> {
        let (nesting, weight) = match &shape {
            Shape::List(items) => measure(items.iter().map(|item| (0, item))),
            Shape::Object(fields) => measure(fields.iter().map(|(key, item)| (key.len(), item))),
            Shape::Text(text) => (0, text.len() as u64),
            Shape::Number(number) => (0, number.words() * 8),
            _ => (0, 0),
        };
        check_nesting(at, nesting.into())?;
        Ok(Self { at, shape, nesting, weight: NODE_BYTES + weight })
    }

    pub fn into_tree(self) -> Result<Tree, Refusal> {
        let mut layout = Layout::default();
        layout.add(&self, 0)?;
        Ok(layout.tree)
    }
}

/// The nesting and weight of a container, from each item and the length of its key.
fn measure<'a>(contents: impl Iterator<Item = (usize, &'a Item)>) -> (u8, u64) {
    contents.fold((1, 0), |(nesting, weight), (key, item)| {
        (nesting.max(item.nesting + 1), weight + key as u64 + item.weight)
    })
}

pub fn check_nesting(at: usize, nesting: usize) -> Result<(), Refusal> {
    let cause = "lists and objects are nested past the limit of 128";
    if nesting > MAX_NESTING { Err(Refusal::new(at, cause, "write the values in a flatter form")) } else { Ok(()) }
}

/// `None` if the text spells no number.
pub fn number(at: usize, parsed: Result<Number, Misspelled>) -> Result<Option<Shape>, Refusal> {
    match parsed {
        Ok(number) => Ok(Some(Shape::Number(number))),
        Err(Misspelled::NotANumber) => Ok(None),
        Err(Misspelled::Limit(limit)) => {
            Err(Refusal::new(at, limit, "write the number with fewer digits; put an id such as `3e81234` in quotes"))
        }
    }
}

#[derive(Default)]
struct Layout {
    tree: Tree,
    known_keys: HashMap<Vec<Rc<str>>, u32>,
}

impl Layout {
    fn add(&mut self, item: &Item, depth: usize) -> Result<(), Refusal> {
        let (at, nesting) = (self.tree.offsets.len() as u32, item.nesting);
        self.tree.offsets.push(item.at as u32);
        let first = self.tree.level(depth + 1).len() as u32;
        let node = match &item.shape {
            Shape::Null => Node::Null { at },
            Shape::Bool(truth) => Node::Bool { at, truth: *truth },
            Shape::Number(number) => {
                self.tree.number(at, number.clone()).map_err(|limit| Refusal::long_number(item.at, limit))?
            }
            Shape::Infinity { negative } => Node::Infinity { at, negative: *negative },
            Shape::NaN => Node::NaN { at },
            Shape::Text(text) => self.tree.escaped_text(at, text),
            Shape::List(items) => {
                items.iter().try_for_each(|item| self.add(item, depth + 1))?;
                Node::List { at, first, len: items.len() as u32, nesting }
            }
            Shape::Object(fields) => {
                fields.iter().try_for_each(|(_, item)| self.add(item, depth + 1))?;
                Node::Object { at, first, keys: self.keys(fields), nesting }
            }
        };
        self.tree.level(depth).push(node);
        Ok(())
    }

    fn keys(&mut self, fields: &[(Rc<str>, Item)]) -> u32 {
        let names = fields.iter().map(|(key, _)| key.clone()).collect();
        *self.known_keys.entry(names).or_insert_with_key(|names| {
            self.tree.keys.push(Keys::new(names).expect("the keys are distinct"));
            self.tree.keys.len() as u32 - 1
        })
    }
}
