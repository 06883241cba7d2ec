//! From the text of an expression to its tree, with names resolved.

mod lexer;
mod parser;
mod primary;
mod resolve;
mod tree;

pub use lexer::outer_colon;
pub use parser::parse;
pub use resolve::{Resolved, resolve};
pub use tree::*;
