//! DVC's own YAML files, with every scalar as text: an md5 can look like a number.

use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Parser};
use serde_json::{Map, Value};

use crate::text;

const DEPTH_LIMIT: usize = 64;
/// How many times its own size a file may grow by its anchors and aliases.
const GROWTH_LIMIT: usize = 32;

/// A list or a mapping whose end is still to come.
struct Open {
    anchor: usize,
    items: Vec<Value>,
    size: usize,
}

/// The first document, which is null in an empty file. `None` if it is not YAML, or is past the limits.
pub fn parse(bytes: &[u8]) -> Option<Value> {
    let text = text::decode(bytes)?;
    let mut room = GROWTH_LIMIT * (text.len() + 1024);
    let (mut open, mut anchors) = (Vec::<Open>::new(), FxHashMap::<usize, (Value, usize)>::default());
    for event in Parser::new_from_str(&text) {
        let (value, size, anchor) = match event.ok()?.0 {
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                (open.len() < DEPTH_LIMIT).then(|| open.push(Open { anchor, items: Vec::new(), size: 1 }))?;
                continue;
            }
            Event::Scalar(text, _, anchor, _) => (Value::from(&*text), text.len() + 1, anchor),
            Event::SequenceEnd => open.pop().map(|list| (Value::Array(list.items), list.size, list.anchor))?,
            Event::MappingEnd => open.pop().and_then(|map| Some((mapping(map.items)?, map.size, map.anchor)))?,
            Event::Alias(anchor) => {
                let (value, size) =
                    anchors.get(&anchor).filter(|(value, _)| open.len() + depth(value) < DEPTH_LIMIT)?;
                room = room.checked_sub(*size)?;
                (value.clone(), *size, 0)
            }
            _ => continue,
        };
        if anchor != 0 {
            room = room.checked_sub(size)?;
            anchors.insert(anchor, (value.clone(), size));
        }
        let Some(parent) = open.last_mut() else { return Some(value) };
        parent.items.push(value);
        parent.size += size;
    }
    Some(Value::Null)
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(map) => 1 + map.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// From keys and values in turn, with `<<` merged in. `None` if a key comes twice, as a bad merge can leave it.
fn mapping(items: Vec<Value>) -> Option<Value> {
    let (mut map, mut items) = (Map::new(), items.into_iter());
    while let Some((key, value)) = items.next().zip(items.next()) {
        if map.insert(key.as_str()?.to_owned(), value).is_some() {
            return None;
        }
    }
    let merged = match map.remove("<<") {
        Some(Value::Array(several)) => several,
        one => one.into_iter().collect(),
    };
    for (key, value) in merged.iter().filter_map(Value::as_object).flatten() {
        map.entry(key).or_insert_with(|| value.clone());
    }
    Some(Value::Object(map))
}
