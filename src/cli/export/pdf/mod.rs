//! `encyclo export pdf`: the file of `export html`, printed by the user's browser.

mod accidents;
mod browser;
mod document;
mod printing;

use std::collections::BTreeMap;

use self::document::Document;
use super::out_file::{self, Kind};
use super::{Args, html};
use crate::cli::{Context, Outcome};
use crate::site;

const PDF: Kind = Kind { name: "a PDF", ending: Some("pdf"), opening: b"%PDF-" };

pub fn run(context: &Context, args: &Args) -> Outcome {
    let html = html::make(context, args)?;
    let browser = browser::find(context, args.browser.as_deref())?;
    let print = |html: &str| printing::print(&browser, &site::confined(html));
    let pages_of = |pdf: &[u8]| Document::open(pdf).and_then(|document| document.pages_of_destinations());

    // Only a print shows on which page a part falls. A second has the numbers, and is kept only if they are still right.
    let mut pdf = print(&html)?;
    let pages: BTreeMap<String, usize> = pages_of(&pdf).unwrap_or_default();
    let numbered = site::with_page_numbers(&html, &pages);
    if numbered != html {
        let second = print(&numbered)?;
        if pages_of(&second).is_some_and(|now| site::with_page_numbers(&html, &now) == numbered) {
            pdf = second;
        }
    }
    accidents::remove(&mut pdf);
    out_file::write(context, &args.out, &PDF, &pdf)
}
