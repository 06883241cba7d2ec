//! Stencils of whole pages, one for each shape that their views have.

use tera::value::{Key, ValueKind};
use tera::{Map, Value};

use super::{Shelf, hole};
use crate::prose::escape;

pub struct PageStencils {
    /// Whether the template only prints the text under a key. It must treat all markup so.
    is_only_printed: fn(&str) -> bool,
    shelf: Shelf<Vec<u8>>,
}

/// A view, taken apart.
struct Parts<'a> {
    /// Spells out all but the texts, so that no two views that differ in more have the same.
    shape: Vec<u8>,
    texts: Vec<&'a Value>,
}

impl PageStencils {
    pub fn new(is_only_printed: fn(&str) -> bool) -> Self {
        Self { is_only_printed, shelf: Shelf::new() }
    }

    /// What `render` would make of `view`.
    pub fn render<E>(&self, view: &Value, render: impl Fn(Value) -> Result<String, E>) -> Result<String, E> {
        let mut parts = Parts { shape: Vec::with_capacity(1_000), texts: Vec::with_capacity(64) };
        self.take_apart(view, false, &mut parts);
        let stencil = match self.shelf.find(&parts.shape) {
            Some(stencil) => stencil,
            None if self.shelf.is_full() => return render(view.clone()),
            None => self.shelf.add(&parts.shape, &render(self.with_holes(view, false, &mut 0))?),
        };
        let fill = |number: usize, out: &mut String| {
            let (value, text) = (parts.texts[number], parts.texts[number].as_str().unwrap_or_default());
            *out += &if value.is_safe() { text.into() } else { escape(text) };
        };
        let mut page = String::with_capacity(16 << 10);
        stencil.fill(fill, &mut page);
        Ok(page)
    }

    fn take_apart<'a>(&self, value: &'a Value, is_only_printed: bool, parts: &mut Parts<'a>) {
        if is_hole(value, is_only_printed) {
            parts.shape.push(u8::MAX);
            return parts.texts.push(value);
        }
        parts.shape.push(value.kind() as u8);
        if let Some(fields) = value.as_map() {
            parts.push_number(fields.len());
            for (key, value) in fields {
                parts.push_key(key);
                self.take_apart(value, value.is_string() && key.as_str().is_some_and(self.is_only_printed), parts);
            }
        } else if let Some(items) = value.as_array() {
            parts.push_number(items.len());
            items.iter().for_each(|item| self.take_apart(item, false, parts));
        } else if let Some(text) = value.as_str() {
            parts.push_text(text);
        } else if let Some(number) = value.as_u64().filter(|_| value.kind() == ValueKind::U64) {
            parts.shape.extend(number.to_le_bytes());
        } else if let Some(truth) = value.as_bool() {
            parts.shape.push(truth.into());
        } else if !value.is_none() {
            parts.push_text(&value.to_string());
        }
    }

    /// The holes are numbered from `next`, in the order in which [`Self::take_apart`] meets them.
    fn with_holes(&self, value: &Value, is_only_printed: bool, next: &mut usize) -> Value {
        if is_hole(value, is_only_printed) {
            *next += 1;
            hole(*next - 1)
        } else if let Some(fields) = value.as_map() {
            let field = |(key, value): (&Key<'static>, _)| {
                (key.clone(), self.with_holes(value, key.as_str().is_some_and(self.is_only_printed), next))
            };
            fields.iter().map(field).collect::<Map>().into()
        } else if let Some(items) = value.as_array() {
            items.iter().map(|item| self.with_holes(item, false, next)).collect::<Vec<_>>().into()
        } else {
            value.clone()
        }
    }
}

fn is_hole(value: &Value, is_only_printed: bool) -> bool {
    value.as_str().is_some_and(|text| !text.is_empty() && (is_only_printed || value.is_safe()))
}

impl Parts<'_> {
    fn push_number(&mut self, number: usize) {
        self.shape.extend((number as u32).to_le_bytes());
    }

    fn push_text(&mut self, text: &str) {
        self.push_number(text.len());
        self.shape.extend_from_slice(text.as_bytes());
    }

    fn push_key(&mut self, key: &Key) {
        match key.as_str() {
            Some(name) => self.push_text(name),
            None => self.push_text(&format!("{key:?}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use tera::{Context, Tera};

    use super::*;
    use crate::site::markup;

    /// It only prints `title` and markup, and computes with all else.
    const TEMPLATE: &str = "{% for one in items %}{% if one.title %}<b>{{ one.title }}</b>{% endif %}{{ one.markup }}\
        {% if one.word == 'a' %}A{% else %}{{ one.word }}{% endif %}{% if one.number %}{{ one.number * 2 }}{% endif %}\
        {% endfor %}";

    fn item() -> impl Strategy<Value = Value> {
        let numbers = [Value::none(), 0.into(), 1.into(), 1_u64.into(), 2_u64.into(), 1.5.into()];
        let texts = ("[a<\u{fdd0}0]{0,3}", "(<i>|\u{fdd0}0\u{fdd0})?", "[a\u{fdd0}]?");
        (texts, prop::sample::select(numbers.to_vec())).prop_map(|((title, markup, word), number)| {
            crate::site::page::view! { title, markup: Value::safe_string(&markup), word, number }
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_page_is_what_tera_makes_of_its_view(pages in prop::collection::vec(prop::collection::vec(item(), 0..3), 1_500)) {
            let mut tera = Tera::new();
            tera.set_escape_fn(markup::escape);
            tera.add_raw_template("page.html", TEMPLATE).unwrap();
            let runs = std::cell::Cell::new(0);
            let render = |items: Value| {
                runs.set(runs.get() + 1);
                let mut context = Context::new();
                context.insert_value("items", items);
                tera.render("page.html", &context).map_err(|error| error.to_string())
            };
            let stencils = PageStencils::new(|key| key == "title");
            for items in &pages {
                let items = Value::from(items.clone());
                prop_assert_eq!(stencils.render(&items, render), render(items));
            }
            let saved = 2 * pages.len() - runs.get();
            prop_assert!(saved > 500 && stencils.shelf.is_full(), "{saved} runs were saved");
        }
    }
}
