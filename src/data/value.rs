//! The values that files hold and expressions compute. To walk one, match on its [`Value::kind`].

use std::any::Any;
use std::fmt::{self, Write};
use std::sync::Arc;

use super::picked::Picked;
use super::store::{Keys, Run};
use super::{Number, Origin, Privacy};

/// The limit on nesting, in data and in expressions.
pub const MAX_NESTING: usize = 128;

/// A value and, for a scalar that was read from a file, where it stands. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Value {
    held: Payload,
    pub(super) origin: Origin,
}

/// A spelling is rare, so it is kept on the heap, where it makes no other value larger.
#[derive(Clone, Debug)]
enum Payload {
    Plain(Kind),
    Spelled(Arc<(Kind, Text)>),
}

/// What the maker of an object knows about it.
type Note = dyn Any + Send + Sync;

/// The origin of what was computed. An `Option` would make every value a quarter larger.
const NOWHERE: Origin = Origin { file: 0, offset: u32::MAX };

#[derive(Clone, Debug)]
pub enum Kind {
    Null,
    Bool(bool),
    Number(Number),
    Infinity {
        negative: bool,
    },
    /// A file's `NaN`, which counts as unknown.
    NaN,
    Text(Text),
    List(List),
    Object(Object),
    /// With its reason.
    Unknown(Arc<String>),
}

impl Value {
    pub fn list(items: Vec<Self>) -> Self {
        Kind::List(List(Items::made(items))).into()
    }

    pub(super) fn list_of_picked(picked: Picked) -> Self {
        let items = ComputedItems { values: Values::Picked(picked), ..ComputedItems::new(Vec::new(), None) };
        Kind::List(List(Items::Computed(Arc::new(items)))).into()
    }

    /// The files of a glob, each with its path.
    pub fn list_of_files(items: Vec<Self>, paths: &[impl AsRef<str>]) -> Self {
        assert_eq!(items.len(), paths.len(), "each file has one path");
        let paths = Some(paths.iter().map(|path| path.as_ref().into()).collect());
        Kind::List(List(Items::Computed(Arc::new(ComputedItems { paths, ..ComputedItems::new(items, None) })))).into()
    }

    /// An object with distinct keys.
    pub fn object(fields: Vec<(&str, Self)>) -> Self {
        let (keys, values): (Vec<_>, Vec<_>) = fields.into_iter().unzip();
        let keys = Keys::new(&keys).expect("the keys are distinct");
        Kind::Object(Object(Items::Computed(Arc::new(ComputedItems::new(values, Some(keys.into())))))).into()
    }

    /// Objects that share one table of distinct keys, since there may be a million of them.
    pub fn objects<const N: usize, E>(
        keys: [&str; N],
        rows: impl Iterator<Item = Result<[Self; N], E>>,
    ) -> Result<Vec<Self>, E> {
        let keys = Arc::new(Keys::new(&keys).expect("the keys are distinct"));
        let object =
            |row: [Self; N]| Object(Items::Computed(Arc::new(ComputedItems::new(row.into(), Some(keys.clone())))));
        rows.map(|row| Ok(Kind::Object(object(row?)).into())).collect()
    }

    /// A newly made object, with a note that no expression can see. Any other value stays as it is.
    pub fn with_note(mut self, note: Arc<Note>) -> Self {
        if let Payload::Plain(Kind::Object(Object(Items::Computed(made)))) = &mut self.held
            && let Some(made) = Arc::get_mut(made)
        {
            made.note = Some(note);
        }
        self
    }

    pub fn note(&self) -> Option<&Note> {
        if let Kind::Object(Object(Items::Computed(made))) = self.kind() { made.note.as_deref() } else { None }
    }

    pub fn unknown(reason: impl Into<String>) -> Self {
        Kind::Unknown(Arc::new(reason.into())).into()
    }

    pub(super) fn read(kind: Kind, origin: Origin) -> Self {
        Self { held: Payload::Plain(kind), origin }
    }

    /// The same value, which also stands for the text that its file has at its origin.
    pub(super) fn spelled(self, spelling: Text) -> Self {
        Self { held: Payload::Spelled(Arc::new((self.kind().clone(), spelling))), ..self }
    }

    /// What the file says, for a cell such as `TRUE` that may also be used as text, and for a file that is one text.
    pub fn spelling(&self) -> Option<&Text> {
        if let Payload::Spelled(spelled) = &self.held { Some(&spelled.1) } else { None }
    }

    /// Text, or the [`Self::spelling`] of a cell.
    pub fn as_text(&self) -> Option<&Text> {
        if let Kind::Text(text) = self.kind() { Some(text) } else { self.spelling() }
    }

    /// A value that was taken from this text at byte `start`. In a file that is one text, its origin is that place.
    pub fn found_at(&self, start: usize, found: Self) -> Self {
        let (Kind::Text(_), Some(_)) = (self.kind(), self.spelling()) else { return found.standing_for(self) };
        let found = Self { origin: Origin { offset: self.origin.offset + start as u32, ..self.origin }, ..found };
        match found.as_text().cloned() {
            Some(text) => found.spelled(text),
            None => found,
        }
    }

    /// Another value that stands for this one, and so keeps its origin.
    pub fn standing_for(self, other: &Self) -> Self {
        Self { origin: other.origin, ..self }
    }

    pub fn kind(&self) -> &Kind {
        match &self.held {
            Payload::Plain(kind) => kind,
            Payload::Spelled(spelled) => &spelled.0,
        }
    }

    pub fn origin(&self) -> Option<Origin> {
        let file = Privacy::Open.on(self.origin.file);
        (self.origin.offset != NOWHERE.offset).then_some(Origin { file, ..self.origin })
    }

    pub fn unknown_reason(&self) -> Option<&str> {
        match self.kind() {
            Kind::Unknown(reason) => Some(reason),
            Kind::NaN => Some("a value is NaN"),
            _ => None,
        }
    }

    /// The value itself or the first item at any depth that could not be computed. A file's `NaN` is not one.
    pub fn computed_unknown(&self) -> Option<&Self> {
        match self.kind() {
            Kind::Unknown(_) => Some(self),
            Kind::List(List(Items::Computed(made))) => match &made.values {
                Values::Held(values) => values[made.first_unknown?].computed_unknown(),
                Values::Picked(_) => None,
            },
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.kind(), Kind::Null)
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Kind::Bool(truth) = *self.kind() { Some(truth) } else { None }
    }

    pub fn as_number(&self) -> Option<&Number> {
        if let Kind::Number(number) = self.kind() { Some(number) } else { None }
    }

    /// The nearest double to a number, if that is finite.
    pub fn as_f64(&self) -> Option<f64> {
        self.as_number().map(Number::to_f64).filter(|double| double.is_finite())
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Kind::Text(text) = self.kind() { Some(text) } else { None }
    }

    /// The items of a list.
    pub fn items(&self) -> Option<Vec<Self>> {
        if let Kind::List(list) = self.kind() { Some(list.iter().collect()) } else { None }
    }

    /// How many lists and objects deep it goes.
    pub fn nesting(&self) -> usize {
        match self.kind() {
            Kind::List(List(items)) | Kind::Object(Object(items)) => match items {
                Items::Computed(made) => made.nesting,
                Items::Read(run) => run.nesting(),
            },
            _ => 0,
        }
    }

    /// Appends it as Python's JSON, and stops with an error soon after `out` has grown past `most` bytes.
    pub fn write_json(&self, out: &mut String, most: usize) -> Result<(), String> {
        if out.len() > most {
            return Err(format!("the value is past the limit of {most} bytes that can be shown"));
        }
        match self.kind() {
            Kind::List(list) => {
                out.push('[');
                for (at, item) in list.iter().enumerate() {
                    out.push_str(if at == 0 { "" } else { ", " });
                    item.write_json(out, most)?;
                }
                out.push(']');
            }
            Kind::Object(object) => {
                out.push('{');
                for (at, (key, value)) in object.iter().enumerate() {
                    let _ = write!(out, "{}{}: ", if at == 0 { "" } else { ", " }, serde_json::Value::from(&**key));
                    value.write_json(out, most)?;
                }
                out.push('}');
            }
            Kind::Bool(truth) => out.push_str(if *truth { "true" } else { "false" }),
            Kind::Text(text) => out.push_str(&serde_json::Value::from(&**text).to_string()),
            Kind::NaN | Kind::Unknown(_) => return Err(self.unknown_reason().unwrap_or_default().to_owned()),
            _ => out.push_str(&self.to_string()),
        }
        Ok(())
    }
}

/// A scalar as JSON spells it, but text without quotes and a boolean cell as its file does; anything else in a few words.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            Kind::Null => f.write_str("null"),
            Kind::Bool(_) if let Some(spelling) = self.spelling() => f.write_str(spelling),
            Kind::Bool(truth) => truth.fmt(f),
            Kind::Number(number) => number.fmt(f),
            Kind::Infinity { negative } => f.write_str(if *negative { "-Infinity" } else { "Infinity" }),
            Kind::NaN => f.write_str("NaN"),
            Kind::Text(text) => f.write_str(text),
            Kind::List(list) => write!(f, "a list of {}", crate::text::counted(list.len(), "item", "items")),
            Kind::Object(object) => write!(f, "an object with {}", crate::text::counted(object.len(), "key", "keys")),
            Kind::Unknown(_) => f.write_str("unknown"),
        }
    }
}

impl From<Kind> for Value {
    fn from(kind: Kind) -> Self {
        Self::read(kind, NOWHERE)
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Kind::Bool(truth).into()
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Kind::Number(number).into()
    }
}

impl From<Text> for Value {
    fn from(text: Text) -> Self {
        Kind::Text(text).into()
    }
}

/// A stretch of a shared string.
#[derive(Clone)]
pub struct Text {
    pub(super) source: Arc<String>,
    pub(super) start: u32,
    pub(super) len: u32,
}

impl Text {
    /// Shares the bytes in `range`, whose ends lie between characters.
    pub fn part(&self, range: std::ops::Range<usize>) -> Self {
        Self { source: self.source.clone(), start: self.start + range.start as u32, len: range.len() as u32 }
    }
}

impl std::ops::Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.source[self.start as usize..][..self.len as usize]
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self { source: Arc::new(text.to_owned()), start: 0, len: text.len() as u32 }
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Text {}

impl std::hash::Hash for Text {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

#[derive(Debug)]
enum Values {
    Held(Vec<Value>),
    Picked(Picked),
}

#[derive(Debug)]
pub(super) struct ComputedItems {
    values: Values,
    keys: Option<Arc<Keys>>,
    paths: Option<Box<[Text]>>,
    note: Option<Arc<Note>>,
    nesting: usize,
    first_unknown: Option<usize>,
    pub(super) holds_rows: bool,
}

impl ComputedItems {
    fn new(values: Vec<Value>, keys: Option<Arc<Keys>>) -> Self {
        let nesting = 1 + values.iter().map(Value::nesting).max().unwrap_or(0);
        let first_unknown = values.iter().position(|value| value.computed_unknown().is_some());
        let holds_rows = values.iter().any(Value::holds_rows);
        Self { values: Values::Held(values), keys, paths: None, note: None, nesting, first_unknown, holds_rows }
    }
}

/// The contents of a list or an object: computed, or still in the compact form of their file.
#[derive(Clone, Debug)]
pub(super) enum Items {
    Computed(Arc<ComputedItems>),
    Read(Run),
}

impl Items {
    fn made(values: Vec<Value>) -> Self {
        Self::Computed(Arc::new(ComputedItems::new(values, None)))
    }

    fn at(&self, index: usize) -> Value {
        match self {
            Self::Computed(made) => match &made.values {
                Values::Held(values) => values[index].clone(),
                Values::Picked(picked) => picked.at(index),
            },
            Self::Read(run) => run.at(index),
        }
    }
}

#[derive(Clone, Debug)]
pub struct List(pub(super) Items);

impl List {
    pub fn len(&self) -> usize {
        match &self.0 {
            Items::Computed(made) => match &made.values {
                Values::Held(values) => values.len(),
                Values::Picked(picked) => picked.len(),
            },
            Items::Read(run) => run.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The paths of its items, if it is the files of a glob.
    pub fn paths(&self) -> Option<&[Text]> {
        if let Items::Computed(made) = &self.0 { made.paths.as_deref() } else { None }
    }

    /// The item at an index below [`Self::len`].
    pub fn at(&self, index: usize) -> Value {
        self.0.at(index)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Value> {
        (0..self.len()).map(|index| self.at(index))
    }
}

#[derive(Clone, Debug)]
pub struct Object(pub(super) Items);

impl Object {
    fn table(&self) -> &Keys {
        match &self.0 {
            Items::Computed(made) => made.keys.as_ref().expect("an object has keys"),
            Items::Read(run) => run.keys(),
        }
    }

    /// In the file's order.
    pub fn keys(&self) -> &[Text] {
        &self.table().names
    }

    pub fn len(&self) -> usize {
        self.keys().len()
    }

    pub fn get(&self, key: &str) -> Option<Value> {
        match &self.0 {
            Items::Computed(_) => self.table().position(key).map(|index| self.0.at(index)),
            Items::Read(run) => run.get(key),
        }
    }

    /// In the file's order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Text, Value)> {
        self.keys().iter().enumerate().map(|(index, key)| (key, self.0.at(index)))
    }
}
