//! Notices where a value rests on no rows, and where a `zip` drops items. It changes no value and takes no steps.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Hollow;
use super::fold::Fold;
use super::functions::Function;
use super::machine::Machine;
use super::meter::Limit;
use super::syntax::{Form, Node, Relation};
use crate::data::{Kind, Place, Value};

/// How a list came to have its length.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lineage {
    /// How many items slices took off its ends.
    pub sliced_off: usize,
    /// A filter turned rows down, or the rule spells out `[]`. If it is empty, that is not for lack of rows.
    pub filtered: bool,
    /// A comprehension, `group` or `unique` made it.
    pub looped: bool,
    /// Whether the list comes from an empty list that belongs to no row, such as a whole file.
    pub from_empty_table: bool,
}

impl Lineage {
    pub fn merge(&mut self, other: Self) {
        self.sliced_off = self.sliced_off.max(other.sliced_off);
        self.filtered |= other.filtered;
        self.looped |= other.looped;
        self.from_empty_table |= other.from_empty_table;
    }
}

/// A list that an operation went through, or any other operand.
#[derive(Clone, Copy, Default)]
pub struct Operand {
    /// `None` unless it is a list or an object.
    pub len: Option<usize>,
    pub lineage: Lineage,
    /// Whether the operand is an empty list or object within one row, such as that row's warnings.
    empty_in_row: bool,
}

impl Operand {
    pub fn list(len: usize, lineage: Lineage) -> Self {
        Self { len: Some(len), lineage, empty_in_row: false }
    }

    fn of(value: &Value, node: &Node, mut lineage: Lineage) -> Self {
        let len = match value.kind() {
            Kind::List(list) => list.len(),
            Kind::Object(object) => object.len(),
            _ => return Self::default(),
        };
        let Some(place) = Place::of(value) else {
            // A loop's variable has no lineage, so a filter may have emptied it.
            lineage.filtered |= matches!(*node.form, Form::Variable(_));
            return Self::list(len, lineage);
        };
        let empty_in_row = len == 0 && place.is_inside_a_list();
        let lineage = Lineage { from_empty_table: len == 0 && !empty_in_row, ..Lineage::default() };
        Self { len: Some(len), lineage, empty_in_row }
    }

    fn has_no_rows(self) -> bool {
        self.len == Some(0) && !self.lineage.filtered
    }
}

/// Operations inside loops. That some rows hold an empty list is ordinary, so one counts only if it never meets an item.
#[derive(Default)]
pub struct Repeated {
    /// By the operation's source.
    met_items: FxHashMap<Range<usize>, bool>,
    /// The operations that met no item on their first turn, in order.
    suspects: Vec<Range<usize>>,
}

impl Repeated {
    pub fn mark(&self) -> usize {
        self.suspects.len()
    }

    /// Clears those between two marks, which turned out to decide nothing.
    pub fn clear(&mut self, marks: Range<usize>) {
        for source in self.suspects.drain(marks) {
            if !self.met_items[&source] {
                self.met_items.remove(&source);
            }
        }
    }

    fn add(&mut self, source: &Range<usize>, met_items: bool) {
        if met_items {
            self.met_items.insert(source.clone(), true);
        } else if !self.met_items.contains_key(source) {
            self.met_items.insert(source.clone(), false);
            self.suspects.push(source.clone());
        }
    }
}

impl Machine<'_> {
    /// The node's value and what is known of its length, which is kept apart from the trace.
    pub fn operand(&mut self, node: &Node) -> Result<(Value, Operand), Limit> {
        let outer = std::mem::take(&mut self.trace.lineage);
        let value = self.value(node)?;
        let operand = Operand::of(&value, node, std::mem::replace(&mut self.trace.lineage, outer));
        Ok((value, operand))
    }

    /// `lists` are among the arguments. `all`, `any` and the statistics are unknown for no rows, so they need nothing here.
    pub fn check_call(&mut self, function: &Function, source: &Range<usize>, lists: &[Operand], result: &Value) {
        let Some(first) = lists.first().copied() else { return };
        match (function.name, function.fold) {
            (_, Some(Fold::Count | Fold::Sum)) => self.check_rows(source, first),
            ("len", _) if first.lineage.looped => self.check_rows(source, first),
            ("zip", _) => self.check_zip(source, lists),
            _ => {}
        }
        if matches!(function.name, "group" | "unique") {
            // Like a comprehension they go through rows, and a slice of the rows does not say how many they give.
            lists
                .iter()
                .for_each(|list| self.trace.lineage.merge(Lineage { sliced_off: 0, looped: true, ..list.lineage }));
        } else if matches!(result.kind(), Kind::List(_)) {
            lists.iter().for_each(|list| self.trace.lineage.merge(list.lineage));
        }
    }

    /// For a link of a comparison with a list on its right. `m.errors == []` says what it means.
    pub fn check_link(&mut self, source: &Range<usize>, left: Operand, relation: Relation, right: Operand) {
        match relation {
            Relation::In | Relation::NotIn if !right.empty_in_row => self.check_rows(source, right),
            Relation::Equal | Relation::Unequal if left.len.is_some() => {
                let rests_on = |one: &Operand, other: &Operand| {
                    one.has_no_rows() && (one.lineage.looped && other.len == Some(0) || other.has_no_rows())
                };
                let empty = [(left, right), (right, left)].into_iter().find(|(one, other)| rests_on(one, other));
                self.check_rows(source, empty.map_or_else(Operand::default, |(one, _)| one));
            }
            _ => {}
        }
    }

    /// For an operation that went through `list`.
    pub fn check_rows(&mut self, source: &Range<usize>, list: Operand) {
        if list.has_no_rows() && (self.positions.is_empty() || list.lineage.from_empty_table) {
            self.note_hollow(source, |source| Hollow::NoRows { source });
        } else if !self.positions.is_empty() {
            self.repeated.add(source, !list.has_no_rows());
        }
    }

    /// For the operations since `mark`, whose loops have all ended.
    pub fn check_repeated(&mut self, mark: usize) {
        let Repeated { met_items, suspects } = &mut self.repeated;
        let never_met = suspects.drain(mark..).find(|source| !met_items[source]);
        if let Some(source) = never_met {
            self.note_hollow(&source, |source| Hollow::NoRows { source });
        }
    }

    /// A list may be longer than the shortest by what the rule sliced off that one, as in `zip(xs, xs[1:])`.
    fn check_zip(&mut self, source: &Range<usize>, lists: &[Operand]) {
        let lengths = || lists.iter().filter_map(|list| list.len);
        let (Some(shortest), Some(longest)) = (lengths().min(), lengths().max()) else { return };
        if shortest == longest {
            return;
        }
        let unsliced = |list: &Operand| list.len.unwrap_or(0) + list.lineage.sliced_off;
        let meant: BTreeSet<usize> = lists.iter().filter(|list| list.len == Some(shortest)).map(unsliced).collect();
        let cut = lists.iter().filter(|list| !meant.contains(&unsliced(list)));
        if let Some(longest) = cut.filter_map(|list| list.len).max() {
            self.note_hollow(source, |source| Hollow::DroppedItems { source, shortest, longest });
        }
    }

    fn note_hollow(&mut self, source: &Range<usize>, hollow: impl FnOnce(String) -> Hollow) {
        self.trace.hollow.get_or_insert_with(|| Arc::new(hollow(self.expression.excerpt(source))));
    }
}
