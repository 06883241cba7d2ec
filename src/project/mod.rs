//! `entries.toml`, plans and the lock, read with the place of every value.

pub mod entry;
pub mod plan;
pub mod settings;
