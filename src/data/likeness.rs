//! How two values resemble each other: as the same data, as a part and its whole, or by their numbers alone.

use std::hash::{DefaultHasher, Hash, Hasher};

use sha2::{Digest, Sha256};

use super::{Kind, Value};

/// The same for two values exactly if they hold the same data, whatever the layout, spelling and order of keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fingerprint([u8; 32]);

/// Feeds SHA-256, since a researcher who could make two values collide could hide one behind the other.
struct Sha256Hasher(Sha256);

impl Hasher for Sha256Hasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.clone().finalize().iter().take(8).fold(0, |word, byte| word << 8 | u64::from(*byte))
    }
}

/// The numbers of a value, whatever their order and nesting. It survives a conversion to another format.
#[derive(Clone, Copy, Default)]
struct NumberSums {
    with_keys: u64,
    without_keys: u64,
    count: usize,
    fractions: usize,
}

impl Value {
    pub fn fingerprint(&self) -> Fingerprint {
        let mut hasher = Sha256Hasher(Sha256::new());
        self.feed(&mut hasher);
        Fingerprint(hasher.0.finalize().into())
    }

    fn feed(&self, hasher: &mut Sha256Hasher) {
        std::mem::discriminant(self.kind()).hash(hasher);
        match self.kind() {
            Kind::Null | Kind::NaN | Kind::Unknown(_) => {}
            Kind::Bool(flag) | Kind::Infinity { negative: flag } => flag.hash(hasher),
            Kind::Number(number) => number.hash(hasher),
            Kind::Text(text) => text.hash(hasher),
            Kind::List(list) => {
                list.len().hash(hasher);
                list.iter().for_each(|item| item.feed(hasher));
            }
            Kind::Object(object) => {
                let mut fields: Vec<_> = object.iter().collect();
                fields.sort_unstable_by(|a, b| str::cmp(a.0, b.0));
                fields.len().hash(hasher);
                for (key, value) in fields {
                    key.hash(hasher);
                    value.feed(hasher);
                }
            }
        }
    }

    /// Whether it holds nothing but nulls and empty lists or objects, as a placeholder does.
    pub fn is_blank(&self) -> bool {
        match self.kind() {
            Kind::Null => true,
            Kind::List(list) => list.iter().all(|item| item.is_blank()),
            Kind::Object(object) => object.iter().all(|(_, value)| value.is_blank()),
            _ => false,
        }
    }

    /// Whether `whole` has all of this unchanged, perhaps among more keys and rows. A null may have been filled in.
    pub fn is_part_of(&self, whole: &Self) -> bool {
        match (self.kind(), whole.kind()) {
            (Kind::Null, _) | (Kind::NaN, Kind::NaN) => true,
            (Kind::Bool(a), Kind::Bool(b)) | (Kind::Infinity { negative: a }, Kind::Infinity { negative: b }) => a == b,
            (Kind::Number(a), Kind::Number(b)) => a == b,
            (Kind::Text(a), Kind::Text(b)) => a == b,
            (Kind::List(part), Kind::List(whole)) => {
                let mut rest = whole.iter();
                part.iter().all(|item| rest.any(|other| item.is_part_of(&other)))
            }
            (Kind::Object(part), Kind::Object(whole)) => part
                .iter()
                .all(|(key, value)| whole.get(key).map_or_else(|| value.is_blank(), |other| value.is_part_of(&other))),
            _ => self.is_blank(),
        }
    }

    /// Marks that two values share if they hold the same numbers. One goes by the numbers and their keys,
    /// unless there is just one whole number.
    /// The other ignores keys, and is given only to numbers that are unlikely to recur by chance.
    pub fn number_marks(&self) -> Vec<u64> {
        let mut sums = NumberSums::default();
        self.add_numbers("", &mut sums);
        let marks = [(sums.count > 1 || sums.fractions > 0, sums.with_keys), (sums.fractions > 1, sums.without_keys)];
        marks.into_iter().filter_map(|(is_telling, mark)| is_telling.then_some(mark)).collect()
    }

    fn add_numbers(&self, key: &str, sums: &mut NumberSums) {
        match self.kind() {
            Kind::Number(number) => {
                let mut hasher = DefaultHasher::new();
                number.hash(&mut hasher);
                sums.without_keys = sums.without_keys.wrapping_add(hasher.finish());
                key.hash(&mut hasher);
                sums.with_keys = sums.with_keys.wrapping_add(hasher.finish());
                sums.count += 1;
                sums.fractions += usize::from(number.to_f64().fract() != 0.0);
            }
            Kind::List(list) => list.iter().for_each(|item| item.add_numbers(key, sums)),
            Kind::Object(object) => object.iter().for_each(|(key, value)| value.add_numbers(key, sums)),
            _ => {}
        }
    }

    /// The keys of an object, or of the first row of a list.
    pub fn column_names(&self) -> Vec<String> {
        match self.kind() {
            Kind::Object(object) => object.keys().iter().map(|key| key.to_string()).collect(),
            Kind::List(list) if !list.is_empty() => list.at(0).column_names(),
            _ => Vec::new(),
        }
    }
}
