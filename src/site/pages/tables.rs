//! A supplement's page for the tables that entries compute from its study's evidence.

use std::collections::BTreeSet;

use crate::audit::model::{Audit, ComputedTable, StudyIndex, Use};
use crate::site::page::{Writer, Written, list, view};
use crate::site::views::records;

pub struct Tables<'a> {
    tables: Vec<&'a ComputedTable>,
    /// The values that their entries read from that evidence.
    pub values: Vec<&'a Use>,
}

impl<'a> Tables<'a> {
    /// The tables that read only this study's files, from the entries that show the study.
    pub fn of_study(audit: &'a Audit, ix: StudyIndex) -> Self {
        let evidence: BTreeSet<_> = audit.studies[ix].uses.iter().map(|used| used.file().key()).collect();
        let reads_only_that = |table: &ComputedTable| {
            let has_data = !table.rows.is_empty() && !table.files.is_empty();
            has_data && table.files.iter().all(|file| evidence.contains(&file.key()))
        };
        let (mut tables, mut values) = (Vec::new(), Vec::new());
        for entry in audit.study_links[ix].entries.iter().map(|entry| &audit.entries[*entry]) {
            let before = tables.len();
            tables.extend(entry.tables.iter().filter(|table| reads_only_that(table)));
            if tables.len() > before {
                let read = entry.uses.iter().filter(|used| matches!(used, Use::Value(_)));
                values.extend(read.filter(|used| evidence.contains(&used.file().key())));
            }
        }
        Self { tables, values }
    }

    pub fn write(&self, writer: Writer) -> Written {
        if self.tables.is_empty() {
            return Ok(());
        }
        let page = writer.page("tables.html".into());
        let tables = list(&self.tables, |table| records::computed_table(&page, table));
        page.write("tables.html", view! { tables })
    }
}
