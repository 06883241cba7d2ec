//! What differs between two states of a project or of a repository.

pub mod audits;
pub mod citations;
pub mod failures;
pub mod findings;
mod identities;
pub mod rules;
mod settings;
mod worsened;
