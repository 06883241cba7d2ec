//! Reads one YAML document by the core schema of YAML 1.2, with aliases and merge keys.

mod scalars;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, StrInput};

use super::dataset::Refusal;
use super::outline::{self, Item, Shape};
use super::store::Tree;

const SYNTAX: &str = "write it with a YAML library, and check that the program that writes it ran to its end";

/// The limit on the [`Item::weight`] that aliases repeat. A few lines of them can stand for billions of values.
const MAX_REPEATED: u64 = 64 << 20;

pub fn read(text: &str) -> Result<Tree, Refusal> {
    // The parser would take it for the end of the file.
    if let Some(at) = text.find('\0') {
        return Err(Refusal::new(at, "there is a NUL character", "save it as UTF-8"));
    }
    let mut reader = Reader {
        parser: Parser::new_from_str(text),
        cursor: Cursor { text, offset: 0, line: 1, column: 0 },
        anchors: HashMap::new(),
        repeated: 0,
    };
    reader.only_document()?.into_tree()
}

struct Reader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    cursor: Cursor<'a>,
    /// The anchored values that have ended, by the parser's number for them.
    anchors: HashMap<usize, Item>,
    repeated: u64,
}

type Field = (Rc<str>, Item);

impl<'a> Reader<'a> {
    /// The next event, and where it starts in the text.
    fn next(&mut self) -> Result<(Event<'a>, usize), Refusal> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => Ok((event, self.cursor.advance_to(span.start))),
            Some(Err(error)) => Err(Refusal::new(self.cursor.advance_to(*error.marker()), error.info(), SYNTAX)),
            None => Ok((Event::StreamEnd, self.cursor.offset)),
        }
    }

    /// A document with nothing in it, as after a last `---`, does not count.
    fn only_document(&mut self) -> Result<Item, Refusal> {
        let mut document = None;
        loop {
            match self.next()? {
                (Event::StreamEnd, _) => return document.ok_or_else(Refusal::empty),
                (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
                (Event::Scalar(text, ScalarStyle::Plain, _, None), _) if text.is_empty() => {}
                (_, at) if document.is_some() => {
                    let hint = "write the documents as the items of one list, or each to a file of its own";
                    return Err(Refusal::new(at, "a second document starts", hint));
                }
                (event, at) => document = Some(self.item(event, at, 1)?),
            }
        }
    }

    /// The value that starts with `event`.
    fn item(&mut self, event: Event, at: usize, depth: usize) -> Result<Item, Refusal> {
        outline::check_nesting(at, depth - 1)?;
        let (anchor, shape) = match event {
            Event::Alias(anchor) => return self.alias(anchor, at),
            Event::Scalar(text, style, anchor, tag) => (anchor, scalars::shape(at, &text, style, tag.as_deref())?),
            Event::SequenceStart(anchor, tag) => {
                scalars::check_tag(at, tag.as_deref(), &["seq", "python/tuple"])?;
                (anchor, self.list(depth)?)
            }
            Event::MappingStart(anchor, tag) => {
                scalars::check_tag(at, tag.as_deref(), &["map"])?;
                (anchor, self.object(depth)?)
            }
            _ => return Err(Refusal::new(at, "a value is expected", SYNTAX)),
        };
        let item = Item::new(at, shape)?;
        if anchor != 0 {
            self.anchors.insert(anchor, item.clone());
        }
        Ok(item)
    }

    fn alias(&mut self, anchor: usize, at: usize) -> Result<Item, Refusal> {
        let hint = "write the values out, without aliases";
        let item = self.anchors.get(&anchor);
        let item = item.ok_or_else(|| Refusal::new(at, "an alias stands inside the value that it repeats", hint))?;
        self.repeated += item.weight;
        if self.repeated > MAX_REPEATED {
            return Err(Refusal::new(at, "what the aliases repeat is past the limit of 64 MiB", hint));
        }
        Ok(item.clone())
    }

    fn list(&mut self, depth: usize) -> Result<Shape, Refusal> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, _) => return Ok(Shape::List(items.into())),
                (event, at) => items.push(self.item(event, at, depth + 1)?),
            }
        }
    }

    fn object(&mut self, depth: usize) -> Result<Shape, Refusal> {
        let (mut fields, mut taken, mut merged) = (Vec::new(), HashSet::new(), None);
        loop {
            let (event, key_at) = self.next()?;
            if event == Event::MappingEnd {
                break;
            }
            let is_merge = matches!(&event, Event::Scalar(text, ScalarStyle::Plain, _, None) if text == "<<");
            let key = self.key(event, key_at)?;
            if if is_merge { merged.is_some() } else { !taken.insert(key.clone()) } {
                return Err(Refusal::duplicate_key(key_at, &key));
            }
            let (event, at) = self.next()?;
            // The parser places a value that is left out at whatever comes next.
            let is_left_out = matches!(&event, Event::Scalar(text, ScalarStyle::Plain, ..) if text.is_empty());
            let value = self.item(event, if is_left_out { key_at } else { at }, depth + 1)?;
            if is_merge {
                merged = Some((fields.len(), merged_fields(&value, key_at)?));
            } else {
                fields.push((key, value));
            }
        }
        if let Some((position, merged)) = merged {
            fields.splice(position..position, merged.into_iter().filter(|(key, _)| taken.insert(key.clone())));
        }
        Ok(Shape::Object(fields.into()))
    }

    /// A key is the text that spells it, so `1: a` has the key `"1"`, as it would in JSON.
    fn key(&mut self, event: Event, at: usize) -> Result<Rc<str>, Refusal> {
        let not_text = || Refusal::new(at, "a key is not plain text", "write each key as a word, or in quotes");
        match &event {
            Event::Scalar(text, _, 0, None) => Ok(text.as_ref().into()),
            Event::Scalar(text, ..) => {
                let key = text.as_ref().into();
                self.item(event, at, 1).map(|_| key)
            }
            Event::Alias(anchor) if let Shape::Text(text) = self.alias(*anchor, at)?.shape => Ok(text),
            _ => Err(not_text()),
        }
    }
}

/// What `<<` brings in. Of two fields with one key, the first counts.
fn merged_fields(value: &Item, at: usize) -> Result<Vec<Field>, Refusal> {
    let sources = if let Shape::List(items) = &value.shape { items } else { std::slice::from_ref(value) };
    let mut merged = Vec::new();
    for source in sources {
        let Shape::Object(fields) = &source.shape else {
            return Err(Refusal::new(at, "`<<` merges only mappings", "put the key in quotes if it is just text"));
        };
        merged.extend_from_slice(fields);
    }
    Ok(merged)
}

/// Turns the parser's lines and columns into bytes. Its own index counts bytes in some places and characters in others.
struct Cursor<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
    column: usize,
}

impl Cursor<'_> {
    /// It never goes back, so that a whole file takes one pass.
    fn advance_to(&mut self, marker: Marker) -> usize {
        for letter in self.text[self.offset..].chars() {
            let ends_line = letter == '\n' || letter == '\r' && !self.text[self.offset..].starts_with("\r\n");
            if (self.line, self.column) >= (marker.line(), marker.col()) || ends_line && self.line == marker.line() {
                break;
            }
            (self.line, self.column) = if ends_line { (self.line + 1, 0) } else { (self.line, self.column + 1) };
            self.offset += letter.len_utf8();
        }
        self.offset
    }
}
