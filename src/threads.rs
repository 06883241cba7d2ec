//! Work on several cores.
//!
//! The functions here are for use while a shared result is being made. Rayon will not do for that: a pool's thread that
//! waited for its helpers could take up a job that waits for this very result.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// The most pages, entries or studies in one of rayon's jobs. Left alone, it makes jobs so large that one core ends late.
pub const SMALL_SHARE: usize = 8;

/// More would only wait for git's objects.
const MOST: usize = 8;
/// How many small files are worth a thread of their own.
const READS_A_THREAD: usize = 128;

/// Runs `work` on this thread and on plain ones beside it, one for each core. The runs must share out the job.
pub fn on_each_core<T: Send>(work: impl Fn() -> T + Sync) -> Vec<T> {
    on_threads(cores(), work)
}

/// How many runs [`on_each_core`] makes.
pub fn cores() -> usize {
    rayon::current_num_threads().min(MOST)
}

/// What `read` gives for each item, in order. A small file that is not in memory is mostly waited for, so several are
/// asked for at once, however few the cores.
pub fn read_each<'a, I: Sync, T: Send>(items: &'a [I], read: impl Fn(&'a I) -> T + Sync) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).and_then(|at| Some((at, read(items.get(at)?))));
    let shares = on_threads(items.len() / READS_A_THREAD, || Vec::from_iter(std::iter::from_fn(take)));
    let mut all: Vec<(usize, T)> = shares.into_iter().flatten().collect();
    all.sort_unstable_by_key(|(at, _)| *at);
    all.into_iter().map(|(_, value)| value).collect()
}

fn on_threads<T: Send>(count: usize, work: impl Fn() -> T + Sync) -> Vec<T> {
    thread::scope(|scope| {
        let start = |_| thread::Builder::new().spawn_scoped(scope, &work).ok();
        let helpers: Vec<_> = (1..count.min(MOST)).filter_map(start).collect();
        let own = work();
        helpers.into_iter().map(|helper| helper.join().expect("no thread panicked")).chain([own]).collect()
    })
}

/// Runs `own` on this thread and `other` on a plain one beside it, or afterwards if none can be started.
pub fn both<A, B: Send>(own: impl FnOnce() -> A, other: impl Fn() -> B + Sync) -> (A, B) {
    thread::scope(|scope| {
        let helper = thread::Builder::new().spawn_scoped(scope, &other);
        (own(), helper.map_or_else(|_| other(), |helper| helper.join().expect("no thread panicked")))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_item_is_read_once_and_in_order() {
        for count in [0, 1, 255, 256, 2_000] {
            let items = Vec::from_iter(0..count);
            assert_eq!(super::read_each(&items, |item| item * 2), Vec::from_iter((0..count).map(|item| item * 2)));
        }
    }
}
