//! The statistical tests whose results an evaluation has read.

use std::sync::Arc;

use super::rounding::Rounding;
use super::run::Run;
use crate::data::Value;
use crate::expr::FewClusters;

/// How many results are kept.
const KEPT: usize = 64;

#[derive(Clone, Debug, Default)]
pub struct UsedTests {
    /// The first few, by serial number.
    kept: Vec<(u64, Value)>,
    /// How many there are at least. Past those kept, a test counts only if it is newer than all so far.
    count: usize,
    newest: u64,
    /// The last one that was read here, and not behind a name or a call.
    pub(super) last_read: Option<Value>,
    /// Whether p-values were corrected for many tests.
    pub(super) is_corrected: bool,
    pub(super) rounding: Rounding,
    /// The bootstrap with the fewest clusters, if they are too few.
    pub few_clusters: Option<Arc<FewClusters>>,
}

impl UsedTests {
    pub fn is_empty(&self) -> bool {
        self.kept.is_empty()
    }

    pub(super) fn is_full(&self) -> bool {
        self.kept.len() == KEPT
    }

    pub(super) fn omitted_count(&self) -> usize {
        self.count - self.kept.len()
    }

    pub(super) fn results(&self) -> impl Iterator<Item = &Value> {
        self.kept.iter().map(|(_, result)| result)
    }

    /// Notes that a value was looked into, if it is a test's result.
    pub fn read(&mut self, value: &Value) {
        let Some(run) = Run::of(value) else { return };
        if !value.is_row() {
            self.add(run.serial, value);
            self.last_read = Some(value.clone());
        }
        if let Some(count) = run.clusters.filter(|count| self.has_fewest_clusters(*count)) {
            let are_rows = run.argument("clusters").is_none();
            self.few_clusters = Some(Arc::new(FewClusters { source: run.source.clone(), count, are_rows }));
        }
    }

    fn has_fewest_clusters(&self, clusters: usize) -> bool {
        clusters < self.few_clusters.as_ref().map_or(FewClusters::ENOUGH, |few| few.count)
    }

    fn add(&mut self, serial: u64, result: &Value) {
        if self.is_full() {
            self.count += usize::from(serial > self.newest);
        } else if let Err(at) = self.kept.binary_search_by_key(&serial, |(serial, _)| *serial) {
            self.kept.insert(at, (serial, result.clone()));
            self.count += 1;
        }
        self.newest = self.newest.max(serial);
    }

    pub fn extend(&mut self, other: &Self) {
        self.is_corrected |= other.is_corrected;
        if other.few_clusters.as_ref().is_some_and(|few| self.has_fewest_clusters(few.count)) {
            self.few_clusters.clone_from(&other.few_clusters);
        }
        if other.is_empty() {
            return;
        }
        let mut own = self.kept.iter();
        if !self.is_full() && !other.kept.iter().all(|(serial, _)| own.any(|(own, _)| own == serial)) {
            other.kept.iter().for_each(|(serial, result)| self.add(*serial, result));
        }
        (self.count, self.newest) = (self.count.max(other.count), self.newest.max(other.newest));
        self.rounding.extend(&other.rounding);
    }

    /// Notes a comparison, if a side is a figure of a test.
    pub fn compared(&mut self, left: &Value, right: &Value) {
        let (false, Some(a), Some(b)) = (self.is_empty(), left.as_number(), right.as_number()) else { return };
        for (figure, bar) in [(a, b), (b, a)] {
            let size = figure.to_f64().abs();
            if self.results().chain(&self.last_read).filter_map(Run::of).any(|run| run.has_figure(size)) {
                self.rounding.keep_apart(figure, bar);
            }
        }
    }

    /// Notes the comparison that a clause itself makes.
    pub fn keep_apart(&mut self, left: &Value, right: &Value) {
        if let (Some(a), Some(b)) = (left.as_number(), right.as_number()) {
            self.rounding.keep_apart(a, b);
            self.rounding.keep_apart(b, a);
        }
    }
}
