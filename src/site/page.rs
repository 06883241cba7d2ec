//! One file on its way out: the views that it is given, the template that it fills, and where it goes.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::io;

use rayon::prelude::*;
use tera::{Context, Value};

use super::stencil::PageStencils;
use super::templates::Fault;
use super::views::references;
use super::{Sink, Site};
use crate::audit::model::Audit;
use crate::threads::SMALL_SHARE;

/// A map of named values for a template: `view! { title: entry.title, href }`.
macro_rules! view {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($($name:ident $(: $value:expr)?),* $(,)?) => {{
        #[allow(non_camel_case_types, reason = "each field's type is named after the field")]
        let view = {
            // Tera copies a map that it is handed, but builds a struct's in place.
            #[derive(serde::Serialize)]
            struct View<$($name),*> { $($name: $name),* }
            tera::Value::from_serializable(&View { $($name: &$crate::site::page::view!(@value $name $($value)?)),* })
        };
        view
    }};
}
pub(super) use view;

/// One view for each item.
pub fn list<T>(items: impl IntoIterator<Item = T>, view: impl FnMut(T) -> Value) -> Value {
    // Most of a page's lists are empty.
    thread_local!(static EMPTY: Value = Vec::<Value>::new().into());
    let views: Vec<Value> = items.into_iter().map(view).collect();
    if views.is_empty() { EMPTY.with(Value::clone) } else { views.into() }
}

/// The way from a folder to the site's root.
pub const UP: &str = "../";

/// Why a file was not made.
pub enum Failure {
    Sink(io::Error),
    Template(Fault),
}

pub type Written = Result<(), Failure>;

/// Writes for each item in parallel. Of several failures it gives the earliest, so that messages never vary.
pub fn for_each<I>(items: I, write: impl Fn(I::Item) -> Written + Sync + Send) -> Written
where
    I: IntoParallelIterator<Iter: IndexedParallelIterator>,
{
    items.into_par_iter().with_max_len(SMALL_SHARE).find_map_first(|item| write(item).err()).map_or(Ok(()), Err)
}

/// A site and the place where its files go.
#[derive(Clone, Copy)]
pub struct Writer<'a> {
    pub site: &'a Site<'a>,
    pub audit: &'a Audit,
    pub sink: Sink<'a>,
    /// Whether this is a trial, in which templates run under a meter.
    pub trial: bool,
}

impl<'a> Writer<'a> {
    pub fn page(self, path: String) -> Page<'a> {
        let root = if path.contains('/') { UP } else { "" };
        Page {
            writer: self,
            audit: self.audit,
            path,
            root,
            scope: String::new(),
            notes: Cell::new(0),
            cited: RefCell::default(),
            fault: None.into(),
        }
    }

    /// Every file passes here, so a cited line that has the password of a repository is shown without it,
    /// and no template can put a commit id into an anonymous site.
    pub fn file(self, path: &str, bytes: &[u8]) -> Written {
        let secrets = &self.audit.settings.secrets;
        let has_nothing_to_hide = secrets.is_empty() && self.audit.anonymity.is_none();
        let text = if has_nothing_to_hide { None } else { std::str::from_utf8(bytes).ok() };
        let shown = text.map(|text| secrets.hide_in(text, &[|secret| crate::prose::escape(secret).to_string()]));
        let shown = shown.as_deref().map(|text| self.audit.published(text));
        (self.sink)(&self.audit.published(path), shown.as_deref().map_or(bytes, str::as_bytes)).map_err(Failure::Sink)
    }
}

pub struct Page<'a> {
    pub writer: Writer<'a>,
    pub audit: &'a Audit,
    pub path: String,
    /// The way from this page to the site's root. No page lies more than one folder down.
    root: &'static str,
    /// What sets its footnotes' ids apart, when it is made to be a piece of other pages.
    pub scope: String,
    notes: Cell<u32>,
    /// The keys of the works that its texts have cited so far.
    pub cited: RefCell<BTreeSet<String>>,
    /// The first fault in a component that a view called. It comes out when the page is written.
    fault: RefCell<Option<Fault>>,
}

impl Page<'_> {
    /// The relative address of a path in the site.
    pub fn href(&self, path: &str) -> String {
        [self.root, path].concat()
    }

    pub fn is_in_folder(&self) -> bool {
        !self.root.is_empty()
    }

    /// Whether the project overrides no template. Only then may a view be cut down to what the built-in ones use.
    pub fn has_built_in_templates(&self) -> bool {
        !self.writer.site.templates.need_trial()
    }

    /// A prefix for ids that no other text on this page has.
    pub fn fresh_prefix(&self) -> String {
        self.notes.set(self.notes.get() + 1);
        format!("{}n{}-", self.scope, self.notes.get())
    }

    /// The markup that a component makes of `it`.
    pub fn component(&self, name: &str, it: Value) -> String {
        let mut context = Context::new();
        context.insert_value("it", it);
        self.writer.site.templates.component(name, &context, self.writer.trial).unwrap_or_else(|fault| {
            self.fault.borrow_mut().get_or_insert(fault);
            String::new()
        })
    }

    /// Takes over the fault of a page that was made to be a piece of this one.
    pub fn absorb(&self, piece: Page) {
        if let Some(fault) = piece.fault.into_inner() {
            self.fault.borrow_mut().get_or_insert(fault);
        }
    }

    /// Fills a template with the fields of `view` and hands the file over.
    pub fn write(self, template: &str, view: Value) -> Written {
        let markup = self.render(template, view)?;
        self.writer.file(&self.path, &markup)
    }

    /// As [`Self::write`], for a template that makes many pages alike in one folder. `view` must hold the page's `path`.
    pub fn write_with_stencils(self, template: &str, view: Value, stencils: &PageStencils) -> Written {
        if !self.has_built_in_templates() || self.fault.borrow().is_some() || !self.cited.borrow().is_empty() {
            return self.write(template, view);
        }
        let render = |view| Ok(String::from_utf8(self.render(template, view)?).unwrap_or_default());
        self.writer.file(&self.path, stencils.render(&view, render)?.as_bytes())
    }

    fn render(&self, template: &str, view: Value) -> Result<Vec<u8>, Failure> {
        let mut context = Context::new();
        if let Some(references) = references::take(self) {
            context.insert_value("references", references);
        }
        if let Some(fault) = self.fault.take() {
            return Err(Failure::Template(fault));
        }
        context.insert_value("root", Value::safe_string(self.root));
        context.insert_value("path", self.path.as_str().into());
        for (key, value) in view.into_map().unwrap_or_default() {
            if let tera::value::Key::Str(name) = key {
                context.insert_value(name, value);
            }
        }
        self.writer.site.templates.render(template, context, self.writer.trial).map_err(Failure::Template)
    }
}
