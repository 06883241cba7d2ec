//! Reads the two halves of a long table at once, with the result that reading it in one go would give.

use super::Table;
use super::cells::Rows;
use crate::data::dataset::Refusal;
use crate::data::store::Node;
use crate::threads;

/// A shorter table is not worth a thread.
pub const FEWEST_BYTES: usize = 1 << 20;

impl Table<'_> {
    /// The later half is read as a table of its own. If it has a fault, or if what it means depends on the earlier half,
    /// it is read again in its turn.
    pub(super) fn add_halves(&mut self, earlier: Rows, later: Rows) -> Result<(), Refusal> {
        let (header, decimal_comma) = (self.header, self.decimal_comma);
        let read_later = || {
            let mut table = Self::new(header, decimal_comma, &later);
            table.add_rows(later.clone()).is_ok().then_some(table)
        };
        let (added, apart) = threads::both(|| self.add_rows(earlier), read_later);
        added?;
        match apart.filter(|apart| self.gap.is_none() && !apart.tree.has_long_numbers()) {
            Some(apart) => self.append(apart),
            None => self.add_rows(later)?,
        }
        Ok(())
    }

    /// With no quotes and no long numbers, no cell points into its own tree.
    fn append(&mut self, mut later: Self) {
        let cells_before = self.tree.len(2);
        self.tree.level(2).append(later.tree.level(2));
        self.tree.level(1).extend(later.tree.level(1).iter().map(|row| match *row {
            Node::Object { at, first, keys, nesting } => {
                Node::Object { at, first: cells_before + first, keys, nesting }
            }
            _ => unreachable!("every row is an object"),
        }));
        self.columns.iter_mut().zip(later.columns).for_each(|(own, later)| own.append(later));
        self.first_hashed = self.first_hashed.or(later.first_hashed);
        self.first_repeat = self.first_repeat.or(later.first_repeat);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::super::{Comments, read_halving_from};
    use crate::data::store::Store;

    const USUAL: &[&[&str]] = &[&["1", "35", "-2"], &["0.5", "1.25", "2e-3"], &["red", "green"], &["TRUE", "false"]];
    const ODD: &str = "|NA|nan|Inf|007|ab12|1e3|1.200|0,5|1,200|crashed|true|7|#3|# note|a|b| 1 |1\r|é|\u{feff}a|1e9999|\
                       0.12345678901234567890123|\"x\"|\"1\n2\"|\"";

    fn table() -> impl Strategy<Value = (String, char)> {
        let odd = || select(ODD.split('|').collect::<Vec<_>>());
        let row = move |columns: &Vec<&'static [&'static str]>| {
            let cell = |usual: &&'static [&'static str]| prop_oneof![12 => select(*usual), 1 => odd()];
            prop_oneof![
                40 => columns.iter().map(cell).collect::<Vec<_>>(),
                1 => prop::collection::vec(odd(), 0..4),
                1 => Just(vec![""; columns.len()]),
            ]
        };
        let rows = move |columns: Vec<_>| (Just(columns.len()), prop::collection::vec(row(&columns), 0..12));
        let rows = prop::collection::vec(select(USUAL), 1..4).prop_flat_map(rows);
        (rows, select(&[',', ';', '\t'][..]), select(&["", "\n", "\n\n"][..])).prop_map(
            |((width, rows), separator, end)| {
                let lines = [["a", "b", "c"][..width].to_vec()].into_iter().chain(rows);
                (lines.map(|cells| cells.join(&separator.to_string())).collect::<Vec<_>>().join("\n") + end, separator)
            },
        )
    }

    /// Every node and every value, or the refusal.
    fn outcome(fewest_bytes: usize, text: &str, separator: char) -> String {
        match read_halving_from(fewest_bytes, text, Comments::at(text, 0), separator as u8) {
            Ok(tree) => {
                let mut seen = format!("{:?}", tree.levels);
                let written = Store::new(text.to_owned(), tree, 0).value(0, 0).write_json(&mut seen, usize::MAX);
                format!("{seen} {written:?}")
            }
            Err(refusal) => format!("{refusal:?}"),
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, ..crate::data::tests::seeded() })]

        #[test]
        fn halves_give_what_the_whole_gives((text, separator) in table()) {
            prop_assert_eq!(outcome(0, &text, separator), outcome(usize::MAX, &text, separator));
        }
    }
}
