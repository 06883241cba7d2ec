//! Markup with holes for its texts, so that Tera runs once for all the views that differ only in those.
//!
//! A stencil is right only if its template just prints the texts, or tests whether they are empty. A project's own
//! template may do anything, so a project that has one gets no stencils. The pages are the same either way.

mod components;
mod pages;

use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use tera::Value;

pub use self::components::ComponentStencils;
pub use self::pages::PageStencils;
use crate::memo::Memo;

/// How many stencils of one template are kept.
const MOST_SHAPES: usize = 256;
/// A hole is its number between two of these. It is a noncharacter, which no escaped text holds.
const MARK: char = '\u{fdd0}';

/// What stands in a view for a text that is not empty.
fn hole(number: usize) -> Value {
    Value::safe_string(&format!("{MARK}{number}{MARK}"))
}

/// Each stretch of markup, with the number of the hole that follows it.
#[derive(Clone)]
struct Stencil(Arc<[(String, Option<usize>)]>);

impl Stencil {
    /// `markup` is what a template made of a view with holes.
    fn cut(markup: &str) -> Self {
        let mut pieces = markup.split(MARK);
        let next = || Some((pieces.next()?.to_owned(), pieces.next().and_then(|number| number.parse().ok())));
        Self(std::iter::from_fn(next).collect())
    }

    /// Appends the markup. `fill` appends what goes in a hole.
    fn fill(&self, fill: impl Fn(usize, &mut String), out: &mut String) {
        for (markup, hole) in self.0.iter() {
            *out += markup;
            hole.inspect(|number| fill(*number, out));
        }
    }
}

/// The stencils of one template.
struct Shelf<Shape> {
    by_shape: Memo<Shape, Stencil>,
    count: AtomicUsize,
}

impl<Shape: Hash + Eq + Clone> Shelf<Shape> {
    fn new() -> Self {
        Self { by_shape: Memo::default(), count: AtomicUsize::new(0) }
    }

    fn find(&self, shape: &Shape) -> Option<Stencil> {
        self.by_shape.peek(shape)
    }

    fn is_full(&self) -> bool {
        self.count.load(Relaxed) >= MOST_SHAPES
    }

    /// Cuts a stencil, and keeps it if there is room.
    fn add(&self, shape: &Shape, markup: &str) -> Stencil {
        if self.is_full() {
            return Stencil::cut(markup);
        }
        self.count.fetch_add(1, Relaxed);
        self.by_shape.get(shape, || Stencil::cut(markup))
    }
}
