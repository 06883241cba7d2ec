//! The `encyclo` program.

/// A build makes many small values on all cores, which the system's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // Give freed memory back after a millisecond: each stage of a build frees sizes that the next does not ask for.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 1);
    // Look five times as often for what one thread has freed of another's, which else adds up to a fifth to the peak.
    mimalloc::option_set(mimalloc::sys::mi_option_generic_collect, 2_000);
    encyclo::run()
}
