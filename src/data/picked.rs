//! One column of a file's rows, as a list that points into the file and copies no value.

use std::sync::Arc;

use super::store::{Node, Run, Store};
use super::value::Items;
use super::{List, Value};

/// Scalars of one file, none of which is NaN.
#[derive(Debug)]
pub struct Picked {
    store: Arc<Store>,
    level: usize,
    places: Vec<u32>,
}

impl Picked {
    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn at(&self, index: usize) -> Value {
        self.store.value(self.level, self.places[index] as usize)
    }
}

/// Finds one key in each row of a list that is still in its file.
pub struct Cells<'a> {
    store: &'a Arc<Store>,
    /// The level of the rows, and where on it they start.
    level: usize,
    first_row: usize,
    key: &'a str,
    /// The table of keys that the last row had, and the key's position in it.
    last: Option<(u32, usize)>,
}

impl<'a> Cells<'a> {
    /// `None` for a list that was computed.
    pub fn of(rows: &'a List, key: &'a str) -> Option<Self> {
        let Items::Read(run @ Run { store, level, .. }) = &rows.0 else { return None };
        Some(Self { store, level: *level as usize + 1, first_row: store.contents(run.node()).start, key, last: None })
    }

    /// Where a row's cell is on the next level. `None` unless the row is an object that has the key.
    #[inline(always)]
    fn place(&mut self, row: usize) -> Option<usize> {
        let Node::Object { first, keys, .. } = self.store.tree.node(self.level, self.first_row + row) else {
            return None;
        };
        let position = match self.last {
            Some((last, position)) if last == keys => position,
            _ => self.last.insert((keys, self.store.tree.keys[keys as usize].position(self.key)?)).1,
        };
        Some(first as usize + position)
    }

    pub fn get(&mut self, row: usize) -> Option<Value> {
        self.place(row).map(|place| self.store.value(self.level + 1, place))
    }

    /// The cells of these rows as a list. `None` if one is missing, NaN, a list or an object.
    pub fn pick(mut self, mut rows: Vec<u32>) -> Option<Value> {
        let level = self.level + 1;
        for row in &mut rows {
            let place = self.place(*row as usize)?;
            if let Node::NaN { .. } | Node::List { .. } | Node::Object { .. } = self.store.tree.meaning(level, place) {
                return None;
            }
            *row = place as u32;
        }
        rows.shrink_to_fit();
        Some(Value::list_of_picked(Picked { store: self.store.clone(), level, places: rows }))
    }
}
