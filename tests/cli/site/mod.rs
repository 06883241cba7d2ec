//! Pages.

mod binary;
mod clean;
mod content;
mod cuts;
mod editions;
mod finding;
mod hosts;
mod overrides;
mod page;
mod passwords;
mod people;
mod publishing;
mod records;
mod supplement;
mod truth;
mod wording;
