//! A file as one text.

use std::collections::BTreeMap;

use crate::data::{Dataset, FileFormat, Reader};
use crate::expr::Expression;

fn log(bytes: &[u8]) -> Dataset {
    Dataset::read("train.json", bytes, 0, Reader::of(Some(FileFormat::Text))).unwrap()
}

#[test]
fn only_the_byte_order_mark_and_the_line_ends_are_changed() {
    assert_eq!(log("\u{feff} é \\ud800\r\n\r\n".as_bytes()).value().as_str(), Some(" é \\ud800\n\n"));
    assert_eq!(log(b"").value().as_str(), Some(""));
}

#[test]
fn a_line_and_a_number_lead_to_their_line() {
    let dataset = log("é 1\nloss 0.5\n\nloss -0.25 at 2\n".as_bytes());
    let names = BTreeMap::from([("m".to_owned(), dataset.value())]);
    for (source, value, line, text) in [
        ("lines(m)[1]", "loss 0.5", 2, "loss 0.5"),
        ("numbers(m)[1]", "0.5", 2, "loss 0.5"),
        ("numbers(lines(m)[-1])[0]", "-0.25", 4, "loss -0.25 at 2"),
    ] {
        let found = Expression::parse(source).unwrap().evaluate(&names).value;
        let reading = dataset.readings(&[found.origin().unwrap()]).remove(0);
        assert_eq!((&*found.to_string(), reading.line, &*reading.text), (value, line, text));
    }
}
