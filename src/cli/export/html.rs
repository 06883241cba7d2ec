//! `encyclo export html`.

use super::Args;
use super::out_file::{self, Kind};
use crate::audit::model::Audit;
use crate::cli::{Context, Failure, Outcome};
use crate::site::{self, Scope};
use crate::text::did_you_mean;

const HTML: Kind = Kind { name: "an HTML file", ending: Some("html"), opening: b"<!doctype html" };

pub fn run(context: &Context, args: &Args) -> Outcome {
    out_file::write(context, &args.out, &HTML, make(context, args)?.as_bytes())
}

/// The file's text, which is also what `export pdf` prints.
pub fn make(context: &Context, args: &Args) -> Result<String, Failure> {
    let audited = args.audit(context, false)?;
    let scope = args.study.as_deref().map_or(Ok(Scope::Everything), |id| supplement_of(&audited.audit, id))?;
    Ok(site::export_html(&audited.audit, scope)?)
}

fn supplement_of(audit: &Audit, id: &str) -> Result<Scope, Failure> {
    let ids = || audit.studies.iter().map(|study| study.id.as_str());
    ids().position(|own| own == id).map(Scope::Study).ok_or_else(|| {
        let hint = did_you_mean(id, ids()).unwrap_or_else(|| "`encyclo audit` lists the studies".into());
        Failure::refused(format!("there is no study `{id}`"), hint)
    })
}
