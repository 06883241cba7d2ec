//! The `encyclo` program.

fn main() -> std::process::ExitCode {
    encyclo::run()
}
