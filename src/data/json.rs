//! Reads JSON as Python writes it, and JSON Lines.

use std::collections::HashMap;

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};

use super::dataset::Refusal;
use super::store::{Keys, Node, Tree};
use super::{MAX_NESTING, Misspelled, Number};

pub fn read(text: &str) -> Result<Tree, Refusal> {
    if text.trim().is_empty() {
        return Err(Refusal::new(0, "the file is empty", "check that the program that writes it ran to its end"));
    }
    let mut reader = Reader::default();
    reader.document(text, 0, 0)?;
    Ok(reader.tree)
}

pub fn read_lines(text: &str) -> Result<Tree, Refusal> {
    let mut reader = Reader::default();
    let (mut start, mut inner) = (0, 0);
    for line in text.split_inclusive('\n') {
        if !line.trim().is_empty() {
            let hint = "JSON Lines has one whole value on each line; name the file `.json` if it is a single value";
            let on_line = |refusal: Refusal| if refusal.hint == SYNTAX { Refusal { hint, ..refusal } } else { refusal };
            inner = inner.max(reader.document(line.trim_end_matches('\n'), start, 1).map_err(on_line)?);
        }
        start += line.len();
    }
    let len = reader.tree.len(1);
    reader.tree.push(0, Node::List { at: 0, first: 0, len, nesting: inner + 1 });
    Ok(reader.tree)
}

/// Python writes half of a surrogate pair where text was cut inside a character. Each such escape becomes that of the
/// replacement character, which is as long, so that every value stays in its place.
pub fn replace_lone_surrogates(text: String) -> String {
    let mut bytes = text.into_bytes();
    let unit = |bytes: &[u8], at: usize| {
        let hex = str::from_utf8(bytes.get(at..at + 6)?.strip_prefix(b"\\u")?).ok()?;
        u16::from_str_radix(hex, 16).ok()
    };
    let mut at = 0;
    while let Some(skipped) = bytes.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += skipped;
        match unit(&bytes, at) {
            Some(0xd800..=0xdbff) if matches!(unit(&bytes, at + 6), Some(0xdc00..=0xdfff)) => at += 6,
            Some(0xd800..=0xdfff) => bytes[at + 2..at + 6].copy_from_slice(b"fffd"),
            _ => {}
        }
        at += 2;
    }
    String::from_utf8(bytes).expect("only ASCII was replaced")
}

const SYNTAX: &str = "write it with a JSON library, and check that the program that writes it ran to its end";

impl From<JiterError> for Refusal {
    fn from(error: JiterError) -> Self {
        use JsonErrorType::{KeyMustBeAString, NumberOutOfRange, TrailingCharacters};
        match &error.error_type {
            JiterErrorType::JsonError(NumberOutOfRange) => {
                Self::long_number(error.index, "a number is past the limit of 4,300 digits before the point")
            }
            JiterErrorType::JsonError(TrailingCharacters) => {
                let hint = "several values need a line each, in a file named `.jsonl`";
                Self::new(error.index, "more follows the end of the value", hint)
            }
            JiterErrorType::JsonError(KeyMustBeAString) => Self::new(
                error.index,
                "a key in double quotes is expected; JSON has no comments or single quotes",
                SYNTAX,
            ),
            other => {
                let cause = other.to_string().replace("EOF while parsing", "the text ends in the middle of");
                Self::new(error.index, cause.replace("expected ident", "expected `true`, `false` or `null`"), SYNTAX)
            }
        }
    }
}

#[derive(Default)]
struct Reader {
    tree: Tree,
    /// Where the text at hand starts in the file.
    base: usize,
    /// The keys of the objects that are open, each followed by a byte that UTF-8 never holds.
    open_keys: Vec<u8>,
    /// Recent lists of keys, spelled in that way, and their places in the tree.
    known_keys: HashMap<Vec<u8>, u32>,
}

const KEY_END: u8 = 0xff;
/// Where ids serve as keys, no two objects are alike, and remembering them all would double the memory.
const MAX_KNOWN_KEYS: usize = 1 << 14;
/// Longer lists of keys are ids too.
const MAX_KNOWN_BYTES: usize = 4 << 20;

impl Reader {
    /// Reads one whole value onto a level, and gives its nesting.
    fn document(&mut self, text: &str, base: usize, depth: usize) -> Result<u8, Refusal> {
        self.base = base;
        let mut jiter = Jiter::new(text.as_bytes()).with_allow_inf_nan();
        let nesting = self.value(&mut jiter, depth).and_then(|nesting| Ok(jiter.finish().map(|()| nesting)?));
        nesting.map_err(|refusal| Refusal { at: base + refusal.at.min(text.len()), ..refusal })
    }

    fn value(&mut self, jiter: &mut Jiter, depth: usize) -> Result<u8, Refusal> {
        let peek = jiter.peek()?;
        let start = jiter.current_index();
        let at = (self.base + start) as u32;
        let node = match peek {
            Peek::Array | Peek::Object if depth >= MAX_NESTING => {
                let cause = "lists and objects are nested past the limit of 128";
                return Err(Refusal::new(start, cause, "write the values in a flatter form"));
            }
            Peek::Array => self.list(jiter, at, depth)?,
            Peek::Object => self.object(jiter, at, depth)?,
            _ => self.scalar(jiter, peek, at)?,
        };
        self.tree.push(depth, node);
        Ok(node.nesting())
    }

    fn scalar(&mut self, jiter: &mut Jiter, peek: Peek, at: u32) -> Result<Node, Refusal> {
        let start = jiter.current_index();
        Ok(match peek {
            Peek::Null => jiter.known_null().map(|()| Node::Null { at })?,
            Peek::True | Peek::False => Node::Bool { at, truth: jiter.known_bool(peek)? },
            Peek::String => {
                let text = jiter.known_str()?;
                let len = text.len();
                // An escape is always longer than what it stands for.
                if jiter.current_index() - start == len + 2 {
                    Node::Text { at, start: at + 1, len: len as u32, escaped: false }
                } else {
                    self.tree.escaped_text(at, Jiter::new(jiter.slice_to_current(start)).next_str()?)
                }
            }
            _ => match jiter.known_number_bytes(peek)? {
                b"NaN" => Node::NaN { at },
                b"Infinity" => Node::Infinity { at, negative: false },
                b"-Infinity" => Node::Infinity { at, negative: true },
                digits => match Number::parse(str::from_utf8(digits).unwrap_or_default()) {
                    Ok(number) => self.tree.number(at, number).map_err(|limit| Refusal::long_number(start, limit))?,
                    Err(Misspelled::Limit(limit)) => return Err(Refusal::long_number(start, limit)),
                    Err(Misspelled::NotANumber) => return Err(Refusal::new(start, "invalid number", SYNTAX)),
                },
            },
        })
    }

    fn list(&mut self, jiter: &mut Jiter, at: u32, depth: usize) -> Result<Node, Refusal> {
        let first = self.tree.len(depth + 1);
        let (mut len, mut inner) = (0, 0);
        let mut next = jiter.known_array()?;
        while next.is_some() {
            inner = inner.max(self.value(jiter, depth + 1)?);
            len += 1;
            next = jiter.array_step()?;
        }
        Ok(Node::List { at, first, len, nesting: inner + 1 })
    }

    fn object(&mut self, jiter: &mut Jiter, at: u32, depth: usize) -> Result<Node, Refusal> {
        let first = self.tree.len(depth + 1);
        let (opened, mut inner) = (self.open_keys.len(), 0);
        let mut next = jiter.known_object()?;
        while let Some(key) = next {
            self.open_keys.extend_from_slice(key.as_bytes());
            self.open_keys.push(KEY_END);
            inner = inner.max(self.value(jiter, depth + 1)?);
            next = jiter.next_key()?;
        }
        let keys = self.close_keys(opened).map_err(|(position, key)| {
            let at = self.tree.node(depth + 1, first as usize + position).at() as usize - self.base;
            let hint = "give each key once, so that there is no doubt which value counts";
            Refusal::new(at, format!("the key `{key}` is a duplicate"), hint)
        })?;
        Ok(Node::Object { at, first, keys, nesting: inner + 1 })
    }

    /// Takes the keys of the innermost open object. The error is a repeated key and its position.
    fn close_keys(&mut self, opened: usize) -> Result<u32, (usize, String)> {
        let spelled = &self.open_keys[opened..];
        let index = match self.known_keys.get(spelled) {
            Some(index) => *index,
            None => {
                let ended = spelled.split_inclusive(|byte| *byte == KEY_END);
                let mut names = ended.map(|name| str::from_utf8(&name[..name.len() - 1]).expect("a key is text"));
                let keys = Keys::of(names.clone()).map_err(|at| (at, names.nth(at).unwrap_or_default().to_owned()))?;
                if self.known_keys.len() == MAX_KNOWN_KEYS {
                    self.known_keys.clear();
                }
                let index = self.tree.keys.len() as u32;
                self.tree.keys.push(keys);
                if spelled.len() <= MAX_KNOWN_BYTES {
                    self.known_keys.insert(spelled.to_vec(), index);
                }
                index
            }
        };
        self.open_keys.truncate(opened);
        Ok(index)
    }
}
