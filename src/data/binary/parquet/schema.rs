//! The shape of a row: its lists and structs, and the columns that hold their contents.

use std::ops::Range;

use parquet::basic::{ConvertedType, Repetition};
use parquet::schema::types::Type;

use super::scalars::{Leaf, unsupported};
use crate::data::binary::Outcome;
use crate::data::binary::table::Table;

pub struct Schema {
    pub row: Field,
    /// In step with the columns.
    pub leaves: Vec<Leaf>,
}

pub struct Field {
    /// The definition level below which it is null.
    pub present_at: i16,
    /// Never empty, except for the row of a table without columns.
    pub columns: Range<usize>,
    pub shape: Shape,
}

pub enum Shape {
    Leaf,
    Struct {
        keys: u32,
        fields: Vec<Field>,
    },
    List {
        /// The definition level below which it is empty.
        filled_at: i16,
        /// The repetition level of each item but the first.
        repeats_at: i16,
        item: Box<Field>,
    },
}

#[derive(Clone, Copy, Default)]
struct Levels {
    definition: i16,
    repetition: i16,
}

impl Schema {
    pub fn of(root: &Type, table: &mut Table) -> Outcome<Self> {
        let mut walk = Walk { table, leaves: Vec::new() };
        let row = walk.field_of(Levels::default(), |walk| walk.members(root, "", Levels::default()))?;
        Ok(Self { row, leaves: walk.leaves })
    }
}

struct Walk<'a> {
    table: &'a mut Table,
    leaves: Vec<Leaf>,
}

impl Walk<'_> {
    fn field_of(&mut self, levels: Levels, shape: impl FnOnce(&mut Self) -> Outcome<Shape>) -> Outcome<Field> {
        let first = self.leaves.len();
        let shape = shape(self)?;
        Ok(Field { present_at: levels.definition, columns: first..self.leaves.len(), shape })
    }

    fn field(&mut self, declared: &Type, name: &str, mut levels: Levels) -> Outcome<Field> {
        match declared.get_basic_info().repetition() {
            Repetition::REQUIRED => {}
            Repetition::OPTIONAL => levels.definition += 1,
            Repetition::REPEATED => return self.field_of(levels, |walk| walk.list(declared, false, name, levels)),
        }
        self.field_of(levels, |walk| walk.shape(declared, name, levels))
    }

    fn shape(&mut self, declared: &Type, name: &str, levels: Levels) -> Outcome<Shape> {
        if declared.is_primitive() {
            self.leaves.push(Leaf::of(declared, name)?);
            return Ok(Shape::Leaf);
        }
        let info = declared.get_basic_info();
        match (info.converted_type(), info.logical_type_ref(), declared.get_fields()) {
            (ConvertedType::LIST, _, [only]) if is_repeated(only) => {
                self.list(only, only_wraps_the_item(only, declared), name, levels)
            }
            (ConvertedType::MAP | ConvertedType::MAP_KEY_VALUE, ..) => Err(unsupported(name, "Map")),
            (_, Some(other), _) => Err(unsupported(name, &format!("{other:?}"))),
            (_, _, []) => Err(unsupported(name, "Struct, with no fields")),
            (ConvertedType::NONE, ..) => self.members(declared, &format!("{name}."), levels),
            (other, ..) => Err(unsupported(name, &other.to_string())),
        }
    }

    fn members(&mut self, group: &Type, prefix: &str, levels: Levels) -> Outcome<Shape> {
        let members = group.get_fields();
        let keys = self.table.keys(&members.iter().map(|member| member.name()).collect::<Vec<_>>())?;
        let fields = members.iter().map(|member| self.field(member, &format!("{prefix}{}", member.name()), levels));
        Ok(Shape::Struct { keys, fields: fields.collect::<Outcome<_>>()? })
    }

    fn list(&mut self, repeated: &Type, is_wrapper: bool, name: &str, outer: Levels) -> Outcome<Shape> {
        let levels = Levels { definition: outer.definition + 1, repetition: outer.repetition + 1 };
        let item = if is_wrapper {
            self.field(&repeated.get_fields()[0], name, levels)?
        } else {
            self.field_of(levels, |walk| walk.shape(repeated, name, levels))?
        };
        Ok(Shape::List { filled_at: levels.definition, repeats_at: levels.repetition, item: Box::new(item) })
    }
}

fn is_repeated(declared: &Type) -> bool {
    declared.get_basic_info().repetition() == Repetition::REPEATED
}

/// Today's writers put a list's item inside a repeated group. In older files the repeated field is the item itself.
fn only_wraps_the_item(repeated: &Type, list: &Type) -> bool {
    let has_an_old_name = repeated.name() == "array" || repeated.name() == format!("{}_tuple", list.name());
    repeated.is_group() && !has_an_old_name && matches!(repeated.get_fields(), [only] if !is_repeated(only))
}
