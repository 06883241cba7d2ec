//! Stencils of a component, which also save the making of its view.

use std::hash::Hash;

use tera::Value;

use super::{Shelf, hole};
use crate::prose::escape;
use crate::site::page::Page;

/// A `Shape` is all that the component's view depends on besides the texts.
pub struct ComponentStencils<Shape> {
    component: &'static str,
    shelf: Shelf<Shape>,
}

impl<Shape: Hash + Eq + Clone> ComponentStencils<Shape> {
    pub fn new(component: &'static str) -> Self {
        Self { component, shelf: Shelf::new() }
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
        if page.has_built_in_templates() && texts.iter().all(|text| !text.is_empty()) {
            return self.fill_with_markup(page, shape, texts.len(), view, |n, out| *out += &escape(texts[n]), out);
        }
        let values: Vec<Value> = texts.iter().copied().map(Value::from).collect();
        *out += &page.component(self.component, view(&values));
    }

    /// As [`Self::fill`], for built-in templates only. `fill` appends the markup for each of `count` holes.
    pub fn fill_with_markup(
        &self,
        page: &Page,
        shape: &Shape,
        count: usize,
        view: impl FnOnce(&[Value]) -> Value,
        fill: impl Fn(usize, &mut String),
        out: &mut String,
    ) {
        let markup = || page.component(self.component, view(&Vec::from_iter((0..count).map(hole))));
        self.shelf.find(shape).unwrap_or_else(|| self.shelf.add(shape, &markup())).fill(fill, out);
    }
}
