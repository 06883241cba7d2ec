//! Nodes in as few bits as they need, so that a file of short values does not swell in memory.

use super::store::Node;

/// How many nodes are packed together.
pub const BLOCK_LEN: usize = 256;

/// A node as whole numbers: its place, its kind, and two that depend on the kind.
type Fields = [u64; 4];

/// Each field is kept as its distance from the least in the block, in just enough bits for the greatest distance.
pub struct Block {
    least: Fields,
    widths: [u8; 4],
    bits_a_node: u16,
    bits: Box<[u8]>,
}

/// A field is read and written as part of this many bytes, so the last one needs room behind it.
const WINDOW: usize = 16;

impl Block {
    pub fn of(nodes: &[Node]) -> Self {
        let all: Vec<Fields> = nodes.iter().copied().map(split).collect();
        let (mut least, mut most) = ([u64::MAX; 4], [0; 4]);
        for fields in &all {
            least = std::array::from_fn(|field| least[field].min(fields[field]));
            most = std::array::from_fn(|field| most[field].max(fields[field]));
        }
        let widths = std::array::from_fn(|field| (u64::BITS - (most[field] - least[field]).leading_zeros()) as u8);
        let bits_a_node: u16 = widths.iter().copied().map(u16::from).sum();
        let mut bits = Vec::with_capacity(nodes.len() * usize::from(bits_a_node) / 8 + WINDOW);
        let (mut waiting, mut waiting_bits) = (0u128, 0);
        for fields in &all {
            for field in 0..4 {
                waiting |= u128::from(fields[field] - least[field]) << waiting_bits;
                waiting_bits += widths[field];
                if waiting_bits >= 64 {
                    bits.extend_from_slice(&(waiting as u64).to_le_bytes());
                    (waiting, waiting_bits) = (waiting >> 64, waiting_bits - 64);
                }
            }
        }
        bits.extend_from_slice(&(waiting as u64).to_le_bytes());
        bits.resize(bits.capacity(), 0);
        Self { least, widths, bits_a_node, bits: bits.into() }
    }

    #[inline(never)]
    pub fn node(&self, index: usize) -> Node {
        let (mut fields, mut bit) = (self.least, index * usize::from(self.bits_a_node));
        for (field, width) in fields.iter_mut().zip(self.widths).filter(|(_, width)| *width > 0) {
            let window = self.bits[bit / 8..].first_chunk::<WINDOW>().expect("there is room behind the last field");
            *field += (u128::from_le_bytes(*window) >> (bit % 8)) as u64 & (u64::MAX >> (64 - width));
            bit += usize::from(width);
        }
        join(fields)
    }
}

/// Small numbers of either sign become small.
fn zigzag(number: i64) -> u64 {
    ((number << 1) ^ (number >> 63)) as u64
}

pub fn unzigzag(code: u64) -> i64 {
    (code >> 1) as i64 ^ -((code & 1) as i64)
}

/// The kind takes the lowest four bits of its field, and a container's nesting the rest.
fn split(node: Node) -> Fields {
    let (kind, wide, narrow) = match node {
        Node::Decimal { mantissa, exponent, .. } => (0, zigzag(mantissa), zigzag(exponent.into())),
        Node::Null { .. } => (1, 0, 0),
        Node::Bool { truth, .. } => (2, truth.into(), 0),
        Node::Text { at, start, len, escaped: false } => (3, start.wrapping_sub(at).into(), len.into()),
        Node::Text { start, len, escaped: true, .. } => (4, start.into(), len.into()),
        Node::Long { index, .. } => (5, index.into(), 0),
        Node::Infinity { negative, .. } => (6, negative.into(), 0),
        Node::NaN { .. } => (7, 0, 0),
        Node::List { first, len, .. } => (8, first.into(), len.into()),
        Node::Object { first, keys, .. } => (9, first.into(), keys.into()),
        Node::Spelled { meaning, len, quoted, .. } => (10 + u64::from(quoted), meaning.into(), len.into()),
    };
    [node.at().into(), kind | u64::from(node.nesting()) << 4, wide, narrow]
}

#[inline]
fn join([at, kind, wide, narrow]: Fields) -> Node {
    let (at, nesting) = (at as u32, (kind >> 4) as u8);
    match kind & 15 {
        0 => Node::Decimal { at, mantissa: unzigzag(wide), exponent: unzigzag(narrow) as i16 },
        1 => Node::Null { at },
        2 => Node::Bool { at, truth: wide != 0 },
        3 => Node::Text { at, start: at.wrapping_add(wide as u32), len: narrow as u32, escaped: false },
        4 => Node::Text { at, start: wide as u32, len: narrow as u32, escaped: true },
        5 => Node::Long { at, index: wide as u32 },
        6 => Node::Infinity { at, negative: wide != 0 },
        7 => Node::NaN { at },
        8 => Node::List { at, first: wide as u32, len: narrow as u32, nesting },
        9 => Node::Object { at, first: wide as u32, keys: narrow as u32, nesting },
        kind @ (10 | 11) => Node::Spelled { at, meaning: wide as u32, len: narrow as u32, quoted: kind == 11 },
        _ => unreachable!("`split` gives no other kind"),
    }
}
