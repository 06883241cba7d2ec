//! Work on several cores.
//!
//! The functions here are for use while a shared result is being made. Rayon will not do for that: a pool's thread that
//! waited for its helpers could take up a job that waits for this very result.

use std::thread;

/// The most pages, entries or studies in one of rayon's jobs. Left alone, it makes jobs so large that one core ends late.
pub const SMALL_SHARE: usize = 8;

/// More would only wait for git's objects.
const MOST: usize = 8;

/// Runs `work` on this thread and on plain ones beside it, one for each core. The runs must share out the job.
pub fn on_each_core<T: Send>(work: impl Fn() -> T + Sync) -> Vec<T> {
    thread::scope(|scope| {
        let start = |_| thread::Builder::new().spawn_scoped(scope, &work).ok();
        let helpers: Vec<_> = (1..rayon::current_num_threads().min(MOST)).filter_map(start).collect();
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
