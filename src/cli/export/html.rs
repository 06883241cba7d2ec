//! `encyclo export html`.

use super::Args;
use super::out_file::{self, Kind};
use crate::cli::{Context, Outcome};
use crate::site;

const HTML: Kind = Kind { name: "an HTML file", ending: Some("html"), opening: b"<!doctype html" };

pub fn run(context: &Context, args: &Args) -> Outcome {
    let html = site::export_html(&args.audit(context, false)?.audit)?;
    out_file::write(context, &args.out, &HTML, html.as_bytes())
}
