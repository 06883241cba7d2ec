//! The `encyclo` program.

/// A build makes many small values on all cores, which the system's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // Give freed memory back after a millisecond: each stage of a build frees sizes that the next does not ask for.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 1);
    encyclo::run()
}
