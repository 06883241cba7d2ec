//! The program, run from outside on real git repositories.

mod expressions;
mod harness;
mod ledger;
mod project;
mod records;
mod site;
mod snapshots;
