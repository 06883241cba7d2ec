//! Views that many pages show, made once. Most hold relative addresses, and serve only pages that lie in a folder.

use std::sync::OnceLock;

use tera::Value;

use super::graph;
use super::status::Status;
use crate::audit::model::{Audit, StudyIndex};
use crate::git::ObjectId;
use crate::memo::Memo;
use crate::site::page::Page;
use crate::site::pages;
use crate::site::stencil::{ComponentStencils, PageStencils};

/// One view for each entry, study or claim.
pub struct CachedViews(Vec<OnceLock<Value>>);

impl CachedViews {
    pub fn get(&self, page: &Page, ix: usize, make: impl FnOnce() -> Value) -> Value {
        if page.is_in_folder() { self.0[ix].get_or_init(make).clone() } else { make() }
    }
}

pub struct Shared {
    pub entry_links: CachedViews,
    /// Just the markup of those links.
    pub entry_markup: Vec<OnceLock<Box<str>>>,
    pub study_links: CachedViews,
    pub commit_links: Memo<ObjectId, Value>,
    /// The view of a status, and its markup. A site has few different ones, and they hold no address.
    pub statuses: Memo<Status, (Value, Value)>,
    /// The markup of a study on an entry's card, and under its ledger.
    pub study_notes: CachedViews,
    pub study_summaries: CachedViews,
    /// The links to the entries that cite a claim.
    pub claim_entries: CachedViews,
    /// By the name of a shared file, the least favourable of the studies that use it.
    pub users_of_file: Memo<String, Vec<StudyIndex>>,
    /// For each study, the least favourable of the stage gates that it follows.
    pub earlier_gates: Memo<StudyIndex, Vec<StudyIndex>>,
    /// What the BibTeX records of all pages have in common.
    pub bibtex_fields: String,
    pub entry_stencils: PageStencils,
    pub link_stencils: ComponentStencils<Option<Status>>,
    /// By the number of links.
    pub list_stencils: ComponentStencils<usize>,
    /// For a value that is known and has a source, of which the component shows nothing but texts.
    pub live_stencils: ComponentStencils<()>,
    pub graph_stencils: ComponentStencils<graph::Shape>,
}

impl Shared {
    pub fn new(audit: &Audit) -> Self {
        let shelf = |count| CachedViews(vec![OnceLock::new(); count]);
        let studies = || shelf(audit.studies.len());
        Self {
            entry_links: shelf(audit.entries.len()),
            entry_markup: vec![OnceLock::new(); audit.entries.len()],
            study_links: studies(),
            commit_links: Memo::default(),
            statuses: Memo::default(),
            study_notes: studies(),
            study_summaries: studies(),
            claim_entries: shelf(audit.records.claims.len()),
            users_of_file: Memo::default(),
            earlier_gates: Memo::default(),
            bibtex_fields: super::bibtex::shared_fields(audit),
            entry_stencils: PageStencils::new(pages::entry::is_only_printed),
            link_stencils: ComponentStencils::new("link"),
            list_stencils: ComponentStencils::new("links"),
            live_stencils: ComponentStencils::new("live"),
            graph_stencils: ComponentStencils::new("graph"),
        }
    }
}
