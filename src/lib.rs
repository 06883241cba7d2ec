//! A preregistration ledger and a static encyclopedia generator.
//!
//! The command line is the interface; [`run`] is the only public item. Data flows one way, and
//! each module imports only those that `docs/architecture.md` lists before it.

mod allocator;
mod audit;
mod cli;
mod compare;
mod compose;
mod content;
mod credentials;
mod data;
mod diff;
mod explanation;
mod expr;
mod finding;
#[cfg(test)]
mod fuzz;
mod gate;
mod git;
mod judge;
mod ledger;
mod memo;
mod panics;
mod paths;
mod project;
mod proof;
mod prose;
mod records;
mod site;
mod text;
mod threads;
mod trust;
mod workspace;

pub use cli::run;
