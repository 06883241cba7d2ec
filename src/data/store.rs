//! A parsed file in compact form: at most sixteen bytes a value, with keys shared between like objects.

use std::fmt;
use std::sync::Arc;

use super::origin::Grid;
use super::packed::{BLOCK_LEN, Block};
use super::value::Items;
use super::{Kind, List, Number, Object, Origin, Text, Value};

/// Digits alone cannot reach this in a file of any allowed size. Large exponents on long numbers can, sixty times over.
const MAX_LONG_WORDS: u64 = 1 << 26;

/// One value. `at` is where a scalar starts in the text; a container's contents lie together on the next level.
#[derive(Clone, Copy, Debug)]
pub enum Node {
    Null {
        at: u32,
    },
    Bool {
        at: u32,
        truth: bool,
    },
    Decimal {
        at: u32,
        mantissa: i64,
        exponent: i16,
    },
    /// A number among [`Tree::long_numbers`].
    Long {
        at: u32,
        index: u32,
    },
    Infinity {
        at: u32,
        negative: bool,
    },
    NaN {
        at: u32,
    },
    /// A stretch of the file's text, or if `escaped` of [`Tree::unescaped`].
    Text {
        at: u32,
        start: u32,
        len: u32,
        escaped: bool,
    },
    /// A scalar among [`Tree::meanings`] that keeps its spelling: the `len` bytes at `at`, or after a quote there.
    Spelled {
        at: u32,
        meaning: u32,
        len: u32,
        quoted: bool,
    },
    List {
        at: u32,
        first: u32,
        len: u32,
        nesting: u8,
    },
    Object {
        at: u32,
        first: u32,
        keys: u32,
        nesting: u8,
    },
}

impl Node {
    pub fn at(self) -> u32 {
        let (Self::Null { at }
        | Self::Bool { at, .. }
        | Self::Decimal { at, .. }
        | Self::Long { at, .. }
        | Self::Infinity { at, .. }
        | Self::NaN { at }
        | Self::Text { at, .. }
        | Self::Spelled { at, .. }
        | Self::List { at, .. }
        | Self::Object { at, .. }) = self;
        at
    }

    pub fn nesting(self) -> u8 {
        if let Self::List { nesting, .. } | Self::Object { nesting, .. } = self { nesting } else { 0 }
    }
}

/// The keys of an object, in the file's order.
#[derive(Debug)]
pub struct Keys {
    pub names: Box<[Text]>,
    /// Empty if there are few enough to look through.
    by_name: Box<[u32]>,
}

const FEW_KEYS: usize = 8;

impl Keys {
    /// The error is the position of the first name that repeats an earlier one.
    pub fn new(names: &[impl AsRef<str>]) -> Result<Self, usize> {
        Self::of(names.iter().map(AsRef::as_ref))
    }

    /// As [`Self::new`]. It measures the names first, as an object may have millions.
    pub fn of<'a>(given: impl Iterator<Item = &'a str> + Clone) -> Result<Self, usize> {
        let (count, size) = given.clone().fold((0, 0), |(count, size), name| (count + 1, size + name.len()));
        let (mut source, mut names) = (String::with_capacity(size), Vec::with_capacity(count));
        source.extend(given.clone());
        let (source, mut end) = (Arc::new(source), 0);
        names.extend(given.map(|name| {
            let (start, len) = (end, name.len() as u32);
            end += len;
            Text { source: source.clone(), start, len }
        }));
        let names: Box<[Text]> = names.into();
        let name = |index: u32| &*names[index as usize];
        let mut by_name: Vec<u32> = (0..names.len() as u32).collect();
        by_name.sort_by_key(|index| name(*index));
        match by_name.windows(2).filter(|pair| name(pair[0]) == name(pair[1])).map(|pair| pair[1]).min() {
            Some(repeat) => Err(repeat as usize),
            None => Ok(Self { by_name: if names.len() > FEW_KEYS { by_name.into() } else { Box::default() }, names }),
        }
    }

    pub fn position(&self, key: &str) -> Option<usize> {
        if self.by_name.is_empty() {
            return self.names.iter().position(|name| name.len as usize == key.len() && &**name == key);
        }
        let found = self.by_name.binary_search_by_key(&key, |index| &self.names[*index as usize]).ok()?;
        Some(self.by_name[found] as usize)
    }
}

/// What a reader builds. Level 0 holds the root alone.
#[derive(Default)]
pub struct Tree {
    /// The nodes of each level that are not packed, which come after those that are.
    pub levels: Vec<Vec<Node>>,
    packed: Vec<Vec<Block>>,
    /// Only for a table that is not text.
    pub grid: Option<Grid>,
    pub keys: Vec<Keys>,
    /// Where `at` only counts the values, the place of each in the text. Otherwise empty.
    pub offsets: Vec<u32>,
    long_numbers: Vec<Number>,
    long_words: u64,
    meanings: Vec<Node>,
    unescaped: String,
}

impl Tree {
    pub fn level(&mut self, depth: usize) -> &mut Vec<Node> {
        if self.levels.len() <= depth {
            self.levels.resize_with(depth + 1, Vec::new);
        }
        &mut self.levels[depth]
    }

    /// Adds a node for good, so that it can be packed. A reader that uses this must not use [`Self::level`].
    pub fn push(&mut self, depth: usize, node: Node) {
        self.level(depth).push(node);
        if self.levels[depth].len() == BLOCK_LEN {
            self.packed.resize_with(self.levels.len(), Vec::new);
            self.packed[depth].push(Block::of(&self.levels[depth]));
            self.levels[depth].clear();
        }
    }

    fn blocks(&self, depth: usize) -> &[Block] {
        self.packed.get(depth).map_or(&[], Vec::as_slice)
    }

    pub fn len(&self, depth: usize) -> u32 {
        (self.blocks(depth).len() * BLOCK_LEN + self.levels.get(depth).map_or(0, Vec::len)) as u32
    }

    #[inline(always)]
    pub fn node(&self, depth: usize, index: usize) -> Node {
        let blocks = self.blocks(depth);
        match blocks.get(index / BLOCK_LEN) {
            Some(block) => block.node(index % BLOCK_LEN),
            None => self.levels[depth][index - blocks.len() * BLOCK_LEN],
        }
    }

    /// As [`Self::node`], without any spelling.
    #[inline]
    pub fn meaning(&self, depth: usize, index: usize) -> Node {
        match self.node(depth, index) {
            Node::Spelled { meaning, .. } => self.meanings[meaning as usize],
            node => node,
        }
    }

    /// The error names a limit.
    #[inline]
    pub fn number(&mut self, at: u32, number: Number) -> Result<Node, &'static str> {
        if let Number::Decimal { mantissa, exponent } = number
            && let Ok(exponent) = exponent.try_into()
        {
            return Ok(Node::Decimal { at, mantissa, exponent });
        }
        self.long_words += number.words();
        if self.long_words > MAX_LONG_WORDS {
            return Err("the numbers so far are past the limit of 512 MiB when written out in full");
        }
        self.long_numbers.push(number);
        Ok(Node::Long { at, index: self.long_numbers.len() as u32 - 1 })
    }

    pub fn has_long_numbers(&self) -> bool {
        !self.long_numbers.is_empty()
    }

    /// A scalar that keeps its spelling. See [`Value::spelling`].
    pub fn spelled(&mut self, scalar: Node, len: usize, quoted: bool) -> Node {
        self.meanings.push(scalar);
        Node::Spelled { at: scalar.at(), meaning: self.meanings.len() as u32 - 1, len: len as u32, quoted }
    }

    /// Text that the file does not spell letter for letter.
    pub fn escaped_text(&mut self, at: u32, text: &str) -> Node {
        let start = self.unescaped.len() as u32;
        self.unescaped.push_str(text);
        Node::Text { at, start, len: text.len() as u32, escaped: true }
    }
}

pub struct Store {
    pub text: Arc<String>,
    pub tree: Arc<Tree>,
    unescaped: Arc<String>,
    file: u32,
}

impl Store {
    pub fn new(text: String, mut tree: Tree, file: u32) -> Arc<Self> {
        tree.levels.iter_mut().for_each(Vec::shrink_to_fit);
        let unescaped = Arc::new(std::mem::take(&mut tree.unescaped));
        Arc::new(Self { text: Arc::new(text), tree: Arc::new(tree), unescaped, file })
    }

    /// The same content, shared, under another file's number.
    pub fn for_file(&self, file: u32) -> Arc<Self> {
        Arc::new(Self { text: self.text.clone(), tree: self.tree.clone(), unescaped: self.unescaped.clone(), file })
    }

    pub fn value(self: &Arc<Self>, level: usize, index: usize) -> Value {
        self.value_of(self.tree.node(level, index), level, index)
    }

    fn value_of(self: &Arc<Self>, node: Node, level: usize, index: usize) -> Value {
        let run = || Items::Read(Run { store: self.clone(), level: level as u32, index: index as u32 });
        let whole = |kind: Kind| Value::from(kind).with_privacy(super::Privacy::of(self.file));
        let kind = match node {
            Node::List { .. } => return whole(Kind::List(List(run()))),
            Node::Object { .. } => return whole(Kind::Object(Object(run()))),
            Node::Spelled { at, meaning, len, quoted } => {
                let spelling = Text { source: self.text.clone(), start: at + u32::from(quoted), len };
                return self.value_of(self.tree.meanings[meaning as usize], level, index).spelled(spelling);
            }
            Node::Null { .. } => Kind::Null,
            Node::Bool { truth, .. } => Kind::Bool(truth),
            Node::Decimal { mantissa, exponent, .. } => {
                Kind::Number(Number::Decimal { mantissa, exponent: exponent.into() })
            }
            Node::Long { index, .. } => Kind::Number(self.tree.long_numbers[index as usize].clone()),
            Node::Infinity { negative, .. } => Kind::Infinity { negative },
            Node::NaN { .. } => Kind::NaN,
            Node::Text { start, len, escaped, .. } => {
                Kind::Text(Text { source: if escaped { &self.unescaped } else { &self.text }.clone(), start, len })
            }
        };
        Value::read(kind, Origin { file: self.file, offset: node.at() })
    }

    /// Where on the next level a node's contents lie.
    pub fn contents(&self, node: Node) -> std::ops::Range<usize> {
        match node {
            Node::List { first, len, .. } => first as usize..(first + len) as usize,
            Node::Object { first, keys, .. } => {
                first as usize..first as usize + self.tree.keys[keys as usize].names.len()
            }
            _ => 0..0,
        }
    }

    /// Which of the contents of a node on `level` holds the byte at `offset`.
    pub fn position_of(&self, level: usize, node: Node, offset: u32) -> usize {
        let contents = self.contents(node);
        let (mut low, mut high) = (contents.start, contents.end);
        while high - low > 1 {
            let middle = low.midpoint(high);
            (low, high) = if self.tree.node(level + 1, middle).at() <= offset { (middle, high) } else { (low, middle) };
        }
        low - contents.start
    }

    /// The labels of the cell that holds the scalar at `offset`. `None` in a text file.
    pub fn row_and_column(&self, offset: u32) -> Option<(u32, String)> {
        let grid = self.tree.grid?;
        let row = self.position_of(0, self.tree.node(0, 0), offset);
        let cells @ Node::Object { keys, .. } = self.tree.node(1, row) else { return None };
        let column = self.position_of(1, cells, offset);
        Some(grid.labels(row, column, &self.tree.keys[keys as usize].names[column]))
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "file {}", self.file)
    }
}

/// A list or an object in a store.
#[derive(Clone, Debug)]
pub struct Run {
    pub(super) store: Arc<Store>,
    pub(super) level: u32,
    index: u32,
}

impl Run {
    pub(super) fn node(&self) -> Node {
        self.store.tree.node(self.level as usize, self.index as usize)
    }

    pub fn len(&self) -> usize {
        self.store.contents(self.node()).len()
    }

    pub fn nesting(&self) -> usize {
        self.node().nesting().into()
    }

    pub fn at(&self, index: usize) -> Value {
        self.store.value(self.level as usize + 1, self.store.contents(self.node()).start + index)
    }

    /// The value of an object's key.
    pub fn get(&self, key: &str) -> Option<Value> {
        let Node::Object { first, keys, .. } = self.node() else { return None };
        let position = self.store.tree.keys[keys as usize].position(key)?;
        Some(self.store.value(self.level as usize + 1, first as usize + position))
    }

    pub fn keys(&self) -> &Keys {
        let Node::Object { keys, .. } = self.node() else { unreachable!("only objects are asked for keys") };
        &self.store.tree.keys[keys as usize]
    }
}

/// Where a list or an object stands in its file.
pub struct Place<'a>(&'a Run);

impl<'a> Place<'a> {
    /// `None` for a scalar, and for what was computed.
    pub fn of(value: &'a Value) -> Option<Self> {
        match value.kind() {
            Kind::List(List(Items::Read(run))) | Kind::Object(Object(Items::Read(run))) => Some(Self(run)),
            _ => None,
        }
    }

    /// Whether it is a row or a part of one, rather than the file itself or what keys alone lead to.
    pub fn is_inside_a_list(&self) -> bool {
        let (store, offset, mut index) = (&self.0.store, self.0.node().at(), 0);
        (0..self.0.level as usize).any(|level| {
            let outer = store.tree.node(level, index);
            let is_list = matches!(outer, Node::List { .. });
            if !is_list {
                index = store.contents(outer).start + store.position_of(level, outer, offset);
            }
            is_list
        })
    }
}
