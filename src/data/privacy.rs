//! Which values belong to single rows, where a repository has `publish = "aggregates"`.
//!
//! Everything in such a file starts as a row's, and stays so unless a rule here or in `expr/rows.rs` says otherwise.
//! The mark lies in the top bits of the origin's file number, where it makes no value larger and changes no result.

use super::value::Items;
use super::{Kind, List, Object, Origin, Value};

const SHIFT: u32 = 30;
/// How many of an object's neighbours are compared with it.
const NEIGHBOURS: usize = 16;
/// Keys that name a part of a study and never a person, even beside an object with the same keys.
const PARTS_OF_A_STUDY: &str = "train training val valid validation dev test eval holdout held_out baseline model \
    control placebo treated treatment intervention pre post before after overall";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Privacy {
    Open,
    /// A whole file, or what keys lead to in it. Its items are different rows.
    Table,
    /// As `Table`, in a file of a glob. The file may be one person's, so even its named values are a row's.
    FileOfGlob,
    /// One row, a part of one, or what was computed from one.
    Row,
}

impl Privacy {
    /// A file number with this mark in place of any other.
    pub(super) fn on(self, file: u32) -> u32 {
        (file & ((1 << SHIFT) - 1)) | ((self as u32) << SHIFT)
    }

    pub(super) fn of(file: u32) -> Self {
        [Self::Open, Self::Table, Self::FileOfGlob, Self::Row][(file >> SHIFT) as usize]
    }
}

impl Value {
    pub fn privacy(&self) -> Privacy {
        Privacy::of(self.origin.file)
    }

    pub fn with_privacy(mut self, privacy: Privacy) -> Self {
        self.origin = Origin { file: privacy.on(self.origin.file), ..self.origin };
        self
    }

    /// Marks it as a row's. An unknown has no value to withhold.
    pub fn into_row(self) -> Self {
        if matches!(self.kind(), Kind::Unknown(_)) { self } else { self.with_privacy(Privacy::Row) }
    }

    /// Whether it is a single row's. A whole file that is one text counts, since it would show its rows.
    pub fn is_row(&self) -> bool {
        match self.privacy() {
            Privacy::Open => false,
            Privacy::Row => true,
            _ => !matches!(self.kind(), Kind::List(_) | Kind::Object(_)),
        }
    }

    /// Whether it, or anything in it, is a row's.
    pub fn holds_rows(&self) -> bool {
        match self.kind() {
            _ if self.privacy() != Privacy::Open => true,
            Kind::List(List(Items::Computed(made))) | Kind::Object(Object(Items::Computed(made))) => made.holds_rows,
            _ => false,
        }
    }

    /// Marks `field`, which was taken from this object. `name` is the key of `m.key`, and not of `m["key"]`.
    pub fn mark_field(&self, field: Self, name: Option<&str>) -> Self {
        let is_summary = |name: &str, object: &Object| {
            !self.has_several_like(object) || PARTS_OF_A_STUDY.split(' ').any(|part| part.eq_ignore_ascii_case(name))
        };
        match (self.privacy(), field.kind()) {
            (Privacy::Open, _) => field,
            (Privacy::Row, _) => field.into_row(),
            (_, Kind::List(_)) => field.with_privacy(Privacy::Table),
            (own, Kind::Object(object)) if name.is_some_and(|name| is_summary(name, object)) => field.with_privacy(own),
            (_, Kind::Object(_)) => field,
            (Privacy::Table, _) if name.is_some() => field.with_privacy(Privacy::Open),
            _ => field,
        }
    }

    /// Objects with the same keys, side by side, are the rows of a table that is keyed by their labels.
    fn has_several_like(&self, field: &Object) -> bool {
        let Kind::Object(object) = self.kind() else { return false };
        let is_alike = |other: &Self| match other.kind() {
            Kind::Object(other) => {
                other.len() == field.len() && field.keys().iter().all(|key| other.get(key).is_some())
            }
            _ => false,
        };
        object.len() > NEIGHBOURS && object.iter().take(NEIGHBOURS).all(|(_, it)| matches!(it.kind(), Kind::Object(_)))
            || object.iter().take(NEIGHBOURS).filter(|(_, other)| is_alike(other)).count() > 1
    }
}
