//! Some libraries panic on input that they should refuse.

use std::cell::Cell;
use std::panic::{self, UnwindSafe};
use std::sync::Once;

#[cfg(panic = "abort")]
compile_error!("the readers of Parquet, workbooks and TeX recover from panics, so `panic` must be \"unwind\"");

thread_local!(static IS_CATCHING: Cell<bool> = const { Cell::new(false) });

/// What `work` gives, or `None` if it panics, which then prints nothing.
pub fn caught<T>(work: impl FnOnce() -> T + UnwindSafe) -> Option<T> {
    static QUIET_HOOK: Once = Once::new();
    QUIET_HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_CATCHING.get() {
                report(panic);
            }
        }));
    });
    IS_CATCHING.set(true);
    let outcome = panic::catch_unwind(work);
    IS_CATCHING.set(false);
    outcome.ok()
}
