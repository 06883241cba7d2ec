//! Which of many ids a text mentions, in one pass over the text.

use std::collections::{BTreeMap, BTreeSet};

use aho_corasick::{AhoCorasick, MatchKind};

pub struct Names {
    /// `None` if the ids are past what it can hold, which is billions of bytes.
    searcher: Option<AhoCorasick>,
    /// For each of the searcher's patterns, the indexes of the names that have that id.
    bearers: Vec<Vec<usize>>,
}

impl Names {
    pub fn new<'a>(ids: impl IntoIterator<Item = &'a str>) -> Self {
        let mut bearers: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (index, id) in ids.into_iter().enumerate().filter(|(_, id)| !id.is_empty()) {
            bearers.entry(id.to_lowercase()).or_default().push(index);
        }
        let searcher = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(bearers.keys()).ok();
        Self { searcher, bearers: bearers.into_values().collect() }
    }

    /// The indexes of the names whose id stands in the text, in any letter case. `P-1` is in `P-1b`, unless that is an
    /// id too,
    /// but not in `P-12` or `OP-1`.
    pub fn within(&self, text: &str) -> BTreeSet<usize> {
        let text = text.to_lowercase();
        let kind = |c: Option<char>| c.filter(char::is_ascii_alphanumeric).map(|c| c.is_ascii_digit());
        let joins = |a: Option<char>, b: Option<char>| kind(a).is_some() && kind(a) == kind(b);
        let found = self.searcher.iter().flat_map(|searcher| searcher.find_iter(&text)).filter(|found| {
            let (before, id, after) = (&text[..found.start()], &text[found.range()], &text[found.end()..]);
            let is_escape = before.ends_with("\\n") || before.ends_with("\\t");
            let goes_on = joins(id.chars().next_back(), after.chars().next());
            !goes_on && (is_escape || !joins(before.chars().next_back(), id.chars().next()))
        });
        let patterns: BTreeSet<usize> = found.map(|found| found.pattern().as_usize()).collect();
        patterns.into_iter().flat_map(|pattern| &self.bearers[pattern]).copied().collect()
    }
}
