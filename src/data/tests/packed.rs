//! Packing changes no value and no place.

use proptest::prelude::*;

use super::{read, seeded};
use crate::data::Dataset;
use crate::data::packed::{BLOCK_LEN, Block};
use crate::data::store::Node;

fn node() -> impl Strategy<Value = Node> {
    let extreme = prop_oneof![any::<i64>(), -2..2i64, Just(i64::MIN), Just(i64::MAX)];
    (0..10, any::<[u32; 3]>(), extreme, any::<(i16, u8, bool)>()).prop_map(
        |(kind, [at, first, len], mantissa, (exponent, nesting, flag))| match kind {
            0 => Node::Decimal { at, mantissa, exponent },
            1 => Node::Null { at },
            2 => Node::Bool { at, truth: flag },
            3 => Node::Text { at, start: first, len, escaped: flag },
            4 => Node::Long { at, index: first },
            5 => Node::Infinity { at, negative: flag },
            6 => Node::NaN { at },
            7 => Node::List { at, first, len, nesting },
            8 => Node::Spelled { at, meaning: first, len, quoted: flag },
            _ => Node::Object { at, first, keys: len, nesting },
        },
    )
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_block_gives_back_its_nodes(nodes in prop::collection::vec(node(), 1..20), times in 1..12usize) {
        let nodes = nodes.repeat(times);
        let block = Block::of(&nodes);
        for (index, node) in nodes.iter().enumerate() {
            prop_assert_eq!(format!("{:?}", block.node(index)), format!("{node:?}"));
        }
    }
}

#[test]
fn values_keep_their_lines_across_blocks() {
    let rows: Vec<String> =
        (0..3 * BLOCK_LEN).map(|at| format!(r#"{{"id": "r{at}", "x": [-{at}.5, true]}}"#)).collect();
    assert_eq!(read("m.jsonl", rows.join("\n")), format!("[{}]", rows.join(", ")));
    let dataset = Dataset::parse("m.jsonl", rows.join("\n").as_bytes(), 0).unwrap();
    for (at, row) in dataset.value().items().unwrap().iter().enumerate() {
        let crate::data::Kind::Object(row) = row.kind() else { panic!("a row is an object") };
        let reading = &dataset.readings(&[row.get("x").unwrap().items().unwrap()[0].origin().unwrap()])[0];
        assert_eq!((reading.line as usize, &reading.key), (at + 1, &format!("[{at}].x[0]")));
    }
}
