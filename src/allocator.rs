//! The settings of the allocator, which `main.rs` names.

use mimalloc::sys::{mi_option_generic_collect, mi_option_purge_delay};

/// From this size of `entries.toml` on, a dozen MiB are a small part of what a build needs.
const LARGE_PROJECT_BYTES: u64 = 8 << 20;

pub fn keep_the_peak_low() {
    // Give freed memory back after a millisecond: each stage of a build frees sizes that the next does not ask for.
    mimalloc::option_set(mi_option_purge_delay, 1);
    // Look five times as often for what one thread has freed of another's, which else adds up to a fifth to the peak.
    mimalloc::option_set(mi_option_generic_collect, 2_000);
}

/// Giving memory back at once saves about 12 MiB whatever the number of entries, and costs page faults for each.
pub fn expect_entries_of(bytes: u64) {
    if bytes >= LARGE_PROJECT_BYTES {
        mimalloc::option_set(mi_option_purge_delay, 200);
    }
}
