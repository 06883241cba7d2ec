//! The footer, which describes the file.
//!
//! The library recurses through a schema however deep it is, and a stack overflow cannot be caught. So the schema is
//! first measured here, in its encoding, which is Thrift's compact protocol.

use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader};

use super::varint::Cursor;
use crate::data::MAX_NESTING;
use crate::data::binary::guard::Allowance;
use crate::data::binary::{Outcome, Unreadable};

const MAX_FOOTER_BYTES: usize = 32 << 20;
/// A repeated group makes both a list and an object, and the table itself takes two levels.
const MAX_SCHEMA_DEPTH: usize = MAX_NESTING / 2 - 1;
const MAX_THRIFT_DEPTH: usize = 32;
/// What the library takes for each name on the path to each column, beside its letters.
const BYTES_A_NAME: u64 = 32;

// Thrift's types.
const TRUE: u8 = 1;
const FALSE: u8 = 2;
const BYTE: u8 = 3;
const I16: u8 = 4;
const I32: u8 = 5;
const I64: u8 = 6;
const DOUBLE: u8 = 7;
const BINARY: u8 = 8;
const LIST: u8 = 9;
const STRUCT: u8 = 12;

// Fields of the footer, and of an element of its schema.
const SCHEMA: i16 = 2;
const NAME: i16 = 4;
const CHILDREN: i16 = 5;

pub fn read(file: &[u8]) -> Outcome<ParquetMetaData> {
    let footer = locate(file)?;
    if footer.len() > MAX_FOOTER_BYTES {
        return Err(Unreadable::too_large("its footer is past the limit of 32 MiB"));
    }
    each_field(&mut Cursor(footer), |cursor, id, kind| match (id, kind) {
        (SCHEMA, LIST) => check_schema(cursor),
        (SCHEMA, _) => Err(malformed()),
        _ => skip(cursor, kind, 0),
    })?;
    Ok(ParquetMetaDataReader::decode_metadata(footer)?)
}

fn locate(file: &[u8]) -> Outcome<&[u8]> {
    if file.ends_with(b"PARE") {
        return Err(Unreadable::new("it is encrypted", "write it without encryption"));
    }
    let Some(body) = file.strip_prefix(b"PAR1") else {
        let hint = "check that it was written as Parquet, or give it the ending of its real format";
        return Err(Unreadable::new(
            if file.is_empty() { "the file is empty" } else { "it does not start with `PAR1`" },
            hint,
        ));
    };
    let footer = body.strip_suffix(b"PAR1").and_then(<[u8]>::split_last_chunk).and_then(|(body, size)| {
        body.len().checked_sub(u32::from_le_bytes(*size) as usize).map(|start| &body[start..])
    });
    footer.ok_or_else(|| Unreadable::damaged("its footer is missing"))
}

fn malformed() -> Unreadable {
    Unreadable::damaged("its footer is malformed")
}

/// A group whose children are being listed.
struct Group {
    children_left: u64,
    path_bytes: u64,
}

/// The schema is its tree in a flat list, each group before its children.
fn check_schema(cursor: &mut Cursor) -> Outcome<()> {
    let (paths, mut open) = (Allowance::of_bytes(), Vec::<Group>::new());
    for _ in 0..list_header(cursor)?.0 {
        let (name_bytes, children) = schema_element(cursor)?;
        let path_bytes = open.last().map_or(0, |parent| parent.path_bytes) + name_bytes + BYTES_A_NAME;
        paths.spend(path_bytes)?;
        if let Some(parent) = open.last_mut() {
            parent.children_left -= 1;
        }
        open.push(Group { children_left: children, path_bytes });
        if open.len() > MAX_SCHEMA_DEPTH + 1 {
            let cause = format!("its schema is nested past the limit of {MAX_SCHEMA_DEPTH}");
            return Err(Unreadable::new(cause, "write the values in a flatter form"));
        }
        while open.pop_if(|group| group.children_left == 0).is_some() {}
    }
    Ok(())
}

/// The length of its name, and the number of its children.
fn schema_element(cursor: &mut Cursor) -> Outcome<(u64, u64)> {
    let (mut name_bytes, mut children) = (0, 0);
    each_field(cursor, |cursor, id, kind| match (id, kind) {
        (NAME, BINARY) => {
            name_bytes = cursor.unsigned()?;
            cursor.take(name_bytes).map(drop)
        }
        (CHILDREN, I32) => {
            children = u32::try_from(cursor.signed()?).map_err(|_| malformed())?.into();
            Ok(())
        }
        (NAME | CHILDREN, _) => Err(malformed()),
        _ => skip(cursor, kind, 0),
    })?;
    Ok((name_bytes, children))
}

/// Goes through a struct. `read` gets each field's id and type, and must move past its value.
fn each_field(cursor: &mut Cursor, mut read: impl FnMut(&mut Cursor, i16, u8) -> Outcome<()>) -> Outcome<()> {
    let mut id = 0i16;
    loop {
        let header = cursor.byte()?;
        id = match header >> 4 {
            _ if header == 0 => return Ok(()),
            0 => cursor.signed()?.try_into().map_err(|_| malformed())?,
            step => id.checked_add(step.into()).ok_or_else(malformed)?,
        };
        read(cursor, id, header & 15)?;
    }
}

/// The number of its items, and their type.
fn list_header(cursor: &mut Cursor) -> Outcome<(u64, u8)> {
    let header = cursor.byte()?;
    Ok((if header >> 4 == 15 { cursor.unsigned()? } else { (header >> 4).into() }, header & 15))
}

fn skip(cursor: &mut Cursor, kind: u8, depth: usize) -> Outcome<()> {
    match kind {
        _ if depth > MAX_THRIFT_DEPTH => Err(malformed()),
        TRUE | FALSE => Ok(()),
        BYTE => cursor.take(1).map(drop),
        I16 | I32 | I64 => cursor.unsigned().map(drop),
        DOUBLE => cursor.take(8).map(drop),
        BINARY => cursor.unsigned().and_then(|len| cursor.take(len)).map(drop),
        LIST => match list_header(cursor)? {
            (len, TRUE | FALSE) => cursor.take(len).map(drop),
            (len, kind) => (0..len).try_for_each(|_| skip(cursor, kind, depth + 1)),
        },
        STRUCT => each_field(cursor, |cursor, _, kind| skip(cursor, kind, depth + 1)),
        _ => Err(malformed()),
    }
}
