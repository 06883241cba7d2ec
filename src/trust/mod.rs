//! Times and names that do not rest on the authors' word. All of it is checked offline.

pub mod signatures;
pub mod timestamp;
