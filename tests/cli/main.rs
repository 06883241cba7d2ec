//! The program, run from outside on real git repositories.
#![allow(dead_code)]

mod expressions;
mod harness;
mod ledger;
mod project;
mod records;
mod site;
