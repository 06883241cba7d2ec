//! The stylesheet, the script and the maths font, which every page shares.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::page::{Writer, Written};
use super::templates::Templates;

const STYLES: [&str; 6] =
    ["styles/base.css", "styles/marks.css", "styles/pages.css", "styles/maths.css", "styles/tools.css", "extra.css"];
const SCRIPTS: [&str; 5] =
    ["scripts/shards.js", "scripts/search.js", "scripts/previews.js", "scripts/filters.js", "scripts/scrollers.js"];

const FONT_NAME: &str = "stix-two-math.woff2";
const FONT: &[u8] = include_bytes!("font/stix-two-math.woff2");
pub const FONT_LICENCE: &str = include_str!("font/OFL.txt");

pub fn write(writer: Writer) -> Written {
    let templates = &writer.site.templates;
    writer.file("assets/site.css", joined(templates, &STYLES).as_bytes())?;
    writer.file("assets/site.js", joined(templates, &SCRIPTS).as_bytes())?;
    writer.file(&format!("assets/{FONT_NAME}"), FONT)?;
    writer.file("assets/stix-two-math-licence.txt", FONT_LICENCE.replace("\r\n", "\n").as_bytes())
}

/// The stylesheet with the font inside it, fit to stand in a `style` element.
pub fn inline_style(templates: &Templates) -> String {
    joined(templates, &STYLES).replace("</", "<\\/").replacen(FONT_NAME, &data_address("font/woff2", FONT), 1)
}

pub fn data_address(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(bytes))
}

fn joined(templates: &Templates, names: &[&str]) -> String {
    names.iter().map(|name| templates.text(name)).collect::<Vec<_>>().join("\n")
}
