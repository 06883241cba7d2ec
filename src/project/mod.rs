//! `entries.toml`, plans and the lock, read with the place of every value.

pub mod assets;
mod date;
mod document;
pub mod entry;
mod files;
mod keys;
mod lock;
mod names;
pub mod plan;
mod read;
pub mod redaction;
pub mod settings;
#[cfg(test)]
mod tests;

pub use files::{Files, Folder, TakePiece, files_under, read_named};
pub use lock::{Lock, Locked};
pub use names::{check_id, suits_windows, windows_note};
pub use read::{ENTRIES, PlanFile, Project, read, read_plan, read_settings};
