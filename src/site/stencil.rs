//! The markup of a component with holes for its texts, so that Tera runs once for all the calls that differ only in them.

use std::hash::Hash;
use std::sync::Arc;

use tera::Value;

use super::page::Page;
use crate::memo::Memo;
use crate::prose::escape;

/// A hole is its text's number between two of these. It is a noncharacter, which no escaped text holds.
const MARK: char = '\u{fdd0}';

/// Each stretch of markup, with the number of the text that follows it.
type Stencil = Arc<[(String, Option<usize>)]>;

/// The stencils of one component. A `Shape` is all that its view depends on besides the texts.
pub struct Stencils<Shape> {
    component: &'static str,
    by_shape: Memo<Shape, Stencil>,
}

impl<Shape: Hash + Eq + Clone> Stencils<Shape> {
    /// The built-in component must only print the texts, or test whether they are empty.
    pub fn new(component: &'static str) -> Self {
        Self { component, by_shape: Memo::default() }
    }

    /// Appends what the component makes of `view`, which is handed a value for each of `texts`.
    pub fn fill(
        &self,
        page: &Page,
        shape: &Shape,
        texts: &[&str],
        view: impl FnOnce(&[Value]) -> Value,
        out: &mut String,
    ) {
        // A project's own template may do anything with a text.
        if !page.has_built_in_templates() || texts.iter().any(|text| text.is_empty()) {
            let values: Vec<Value> = texts.iter().copied().map(Value::from).collect();
            return *out += &page.component(self.component, view(&values));
        }
        self.fill_holes(page, shape, texts.len(), view, |n, out| *out += &escape(texts[n]), out);
    }

    /// As [`Self::fill`], for built-in templates only. `fill` appends the markup for each of `count` holes, which is never empty.
    pub fn fill_holes(
        &self,
        page: &Page,
        shape: &Shape,
        count: usize,
        view: impl FnOnce(&[Value]) -> Value,
        fill: impl Fn(usize, &mut String),
        out: &mut String,
    ) {
        let stencil = self.by_shape.get(shape, || {
            let holes: Vec<Value> = (0..count).map(|n| Value::safe_string(&format!("{MARK}{n}{MARK}"))).collect();
            let markup = page.component(self.component, view(&holes));
            let mut pieces = markup.split(MARK);
            std::iter::from_fn(|| Some((pieces.next()?.to_owned(), pieces.next().and_then(|n| n.parse().ok()))))
                .collect()
        });
        for (markup, hole) in stencil.iter() {
            *out += markup;
            hole.inspect(|n| fill(*n, out));
        }
    }
}
