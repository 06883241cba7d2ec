//! An evidence file, parsed by the format that its name gives.

use std::borrow::Cow;
use std::sync::Arc;

use super::store::{Node, Store};
use super::{Kind, Origin, Privacy, Reader, Reading, Value, binary, key_step, text_formats};
use crate::finding::{Code, Fault};
use crate::text;

/// A parsed file. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Dataset(Arc<Store>);

/// Why a reader gave up, and at which byte.
#[derive(Debug)]
pub struct Refusal {
    pub at: usize,
    pub cause: String,
    pub hint: &'static str,
}

impl Refusal {
    pub fn new(at: usize, cause: impl Into<String>, hint: &'static str) -> Self {
        Self { at, cause: cause.into(), hint }
    }

    pub fn empty() -> Self {
        Self::new(0, "the file is empty", "check that the program that writes it ran to its end")
    }

    pub fn duplicate_key(at: usize, key: &str) -> Self {
        let hint = "give each key once, so that there is no doubt which value counts";
        Self::new(at, format!("the key `{key}` is a duplicate"), hint)
    }

    pub fn long_number(at: usize, limit: &str) -> Self {
        Self::new(at, limit, "write the number with fewer digits, or write its logarithm")
    }
}

impl Dataset {
    /// The limit on the size of a file.
    pub const MAX_BYTES: usize = 256 << 20;

    pub fn check_size(path: &str, bytes: u64) -> Result<(), Fault> {
        if bytes <= Self::MAX_BYTES as u64 {
            return Ok(());
        }
        let hint = "split it into several files and name them with a glob, or leave out what no rule reads";
        Err(Fault::new(
            Code::EvidenceInvalid,
            format!("`{path}` is past the limit of 256 MiB for an evidence file"),
            hint,
        ))
    }

    /// As [`Self::read`], in the format that `path` gives.
    pub fn parse(path: &str, bytes: &[u8], file: u32) -> Result<Self, Fault> {
        Self::read(path, bytes, file, Reader::default())
    }

    /// `file` goes into every [`Origin`].
    pub fn read(path: &str, bytes: &[u8], file: u32, reader: Reader) -> Result<Self, Fault> {
        Self::take(path, bytes.into(), file, reader)
    }

    /// As [`Self::read`]. Bytes that are given away are kept as the file's text, without a copy.
    pub fn take(path: &str, bytes: Cow<[u8]>, file: u32, reader: Reader) -> Result<Self, Fault> {
        let fault = |cause: &str, hint| Fault::new(Code::EvidenceInvalid, format!("`{path}` {cause}"), hint);
        Self::check_size(path, bytes.len() as u64)?;
        if let Some(tree) = reader.format_for(path).and_then(|format| binary::read(format, &bytes)) {
            let tree = tree.map_err(|unreadable| fault(&unreadable.cause, unreadable.hint))?;
            return Ok(Self(Store::new(String::new(), tree, file)));
        }
        let text = match bytes {
            Cow::Borrowed(bytes) => text::decode(bytes).map(Cow::into_owned),
            Cow::Owned(bytes) => text::into_decoded(bytes),
        };
        let text = text.ok_or_else(|| fault(text::NOT_TEXT, "save it as UTF-8"))?;
        let (text, format, tree) = text_formats::read(text, reader.format_for(path), reader.edition);
        match tree {
            Ok(tree) => Ok(Self(Store::new(text, tree, file))),
            Err(Refusal { at, cause, hint }) => {
                let line = 1 + breaks(&text.as_bytes()[..at.min(text.trim_end().len())]);
                Err(fault(&format!("cannot be read as {format}: on line {line}, {cause}"), hint))
            }
        }
    }

    /// For another file with the same content: nothing is parsed or copied, and every [`Origin`] has `file`.
    pub fn for_file(&self, file: u32) -> Self {
        Self(self.0.for_file(file))
    }

    /// As [`Self::for_file`], with every value marked as a row's.
    pub fn for_file_of_rows(&self, file: u32) -> Self {
        self.for_file(Privacy::Row.on(file))
    }

    pub fn value(&self) -> Value {
        self.0.value(0, 0)
    }

    /// The scalars at some origins of this file, in step with them.
    pub fn readings(&self, origins: &[Origin]) -> Vec<Reading> {
        let mut readings: Vec<Reading> = origins.iter().map(|origin| self.reading(origin.offset)).collect();
        let mut in_order: Vec<&mut Reading> = readings.iter_mut().filter(|reading| reading.column.is_none()).collect();
        in_order.sort_by_key(|reading| reading.offset);
        let (mut line, mut counted) = (1, 0);
        for reading in in_order {
            let offset = (reading.offset as usize).min(self.0.text.len());
            line += breaks(&self.0.text.as_bytes()[counted..offset]);
            (reading.line, counted) = (line as u32, offset);
        }
        readings
    }

    /// All but the line of a text file.
    fn reading(&self, offset: u32) -> Reading {
        let Store { tree, text, .. } = &*self.0;
        let (mut level, mut index, mut key) = (0, 0, String::new());
        loop {
            let node = tree.node(level, index);
            let contents = self.0.contents(node);
            if contents.is_empty() {
                break;
            }
            let position = self.0.position_of(level, node, offset);
            key += &match node {
                Node::Object { keys, .. } => key_step(&tree.keys[keys as usize].names[position]),
                _ => format!("[{position}]"),
            };
            (level, index) = (level + 1, contents.start + position);
        }
        let value = self.0.value(level, index);
        let offset = tree.offsets.get(offset as usize).copied().unwrap_or(offset);
        let spelled = text.get(offset as usize..).unwrap_or_default().trim_start_matches('"');
        let text = match value.kind() {
            Kind::Text(_) if value.spelling().is_some() => line_around(text, offset as usize).to_owned(),
            Kind::Number(_) => spelling_of(spelled, &value),
            _ => value.to_string(),
        };
        let (line, column) = self.0.row_and_column(offset).unzip();
        Reading { line: line.unwrap_or(0), offset, column, key: key.strip_prefix('.').unwrap_or(&key).to_owned(), text }
    }
}

/// The start of `text` if it spells the number, as it does unless it has a decimal comma.
fn spelling_of(text: &str, number: &Value) -> String {
    let spelled = &text[..text.bytes().take_while(|byte| b"0123456789+-.eE".contains(byte)).count()];
    let same = super::Number::parse(spelled).ok().as_ref() == number.as_number();
    if same { spelled.to_owned() } else { number.to_string() }
}

fn line_around(text: &str, offset: usize) -> &str {
    let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
    text[start..].lines().next().unwrap_or_default()
}

fn breaks(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}
