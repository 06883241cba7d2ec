//! Pages.

mod clean;
mod content;
mod editions;
mod overrides;
mod page;
mod publishing;
mod records;
