//! From an audit to pages.
//!
//! `pages` decides which files exist and `views` what each template is told. All markup is in `templates/`.

mod address;
mod alphabet;
mod assets;
mod export;
mod forge;
mod hosting;
mod markup;
mod output;
mod page;
mod pages;
mod paging;
mod ro_crate;
mod search;
mod stencil;
mod templates;
mod values;
mod views;

use std::io;
use std::sync::{Mutex, OnceLock};

use self::alphabet::Alphabet;
pub use self::export::{Scope, confined, with_page_numbers};
pub use self::hosting::HOST_FILES;
pub use self::output::{MANIFEST, Output, OutputError, foreign_files};
use self::page::{Failure, Writer};
use self::paging::Paging;
pub use self::ro_crate::{CRATE_METADATA, FileFacts, misstated_verdicts};
use self::templates::Templates;
pub use self::templates::{custom_templates, unused_templates};
pub use self::values::ValuesFormat;
use self::views::shared::Shared;
use crate::audit::Reader;
use crate::audit::model::{Audit, EntryIndex};
use crate::finding::Finding;

pub const REPORT: &str = "report.json";

/// Takes each file's relative path and bytes, from several threads at once.
pub type Sink<'a> = &'a (dyn Fn(&str, &[u8]) -> io::Result<()> + Sync);

pub struct Site<'a> {
    audit: &'a Audit,
    templates: Templates<'a>,
    /// How the ledger is paged, which a link to a claim must know.
    ledger: OnceLock<Paging>,
    alphabet: Alphabet,
    shared: Shared,
}

impl<'a> Site<'a> {
    /// If the project overrides any template, compiles them and tries every page, so that rendering cannot fail later.
    pub fn new(audit: &'a Audit) -> Result<Self, Vec<Finding>> {
        Self::prepare(audit, None)
    }

    /// Makes every file of the site.
    pub fn render(&self, sink: Sink) -> io::Result<()> {
        let writer = self.writer(sink, false);
        let report = || writer.file(REPORT, self.audit.report(Reader::Site).as_bytes());
        let rest =
            || search::write(writer).and(assets::write(writer)).and(hosting::write(writer)).and_then(|()| report());
        let (pages, rest) = rayon::join(|| pages::write(writer), rest);
        self.for_sink(pages.and(rest))
    }

    /// Makes the page of one entry.
    pub fn render_entry(&self, entry: EntryIndex, sink: Sink) -> io::Result<()> {
        self.for_sink(pages::entry::write(self.writer(sink, false), entry))
    }

    /// Makes the stylesheet, the script and the fonts.
    pub fn render_assets(&self, sink: Sink) -> io::Result<()> {
        self.for_sink(assets::write(self.writer(sink, false)))
    }

    /// Makes the RO-Crate metadata of a site that has these files.
    pub fn render_crate_metadata(&self, files: &FileFacts, sink: Sink) -> io::Result<()> {
        self.for_sink(ro_crate::write(self.writer(sink, false), files))
    }

    fn prepare(audit: &'a Audit, export: Option<Scope>) -> Result<Self, Vec<Finding>> {
        let templates = Templates::new(&audit.settings.templates, views::site(audit, export))?;
        let site = Self {
            audit,
            templates,
            ledger: OnceLock::new(),
            alphabet: Alphabet::of(&audit.entries),
            shared: Shared::new(audit),
        };
        if site.templates.need_trial() {
            let trial = site.writer(&|_, _| Ok(()), true);
            site.for_user(export.map_or_else(|| pages::write(trial), |scope| export::write(trial, scope)))?;
        }
        Ok(site)
    }

    fn writer<'w>(&'w self, sink: Sink<'w>, trial: bool) -> Writer<'w> {
        Writer { site: self, audit: self.audit, sink, trial }
    }

    /// The outcome of writing to a sink that cannot fail.
    fn for_user(&self, written: page::Written) -> Result<(), Vec<Finding>> {
        match written {
            Err(Failure::Template(fault)) => Err(self.templates.findings(&fault)),
            Ok(()) | Err(Failure::Sink(_)) => Ok(()),
        }
    }

    /// The outcome of writing with templates that are built in or were tried.
    fn for_sink(&self, written: page::Written) -> io::Result<()> {
        written.map_err(|failure| match failure {
            Failure::Sink(error) => error,
            Failure::Template(fault) => io::Error::other(fault.to_string()),
        })
    }
}

/// Everything, or one study, in one self-contained HTML file.
pub fn export_html(audit: &Audit, scope: Scope) -> Result<String, Vec<Finding>> {
    let site = Site::prepare(audit, Some(scope))?;
    let html = Mutex::new(String::new());
    let keep = |_: &str, bytes: &[u8]| {
        html.lock().iter_mut().for_each(|html| html.push_str(&String::from_utf8_lossy(bytes)));
        Ok(())
    };
    site.for_user(export::write(site.writer(&keep, false), scope))?;
    Ok(html.into_inner().unwrap_or_default())
}
