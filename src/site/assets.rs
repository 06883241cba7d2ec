//! The stylesheet, the script and the fonts, which every page shares.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::page::{Writer, Written};
use super::templates::Templates;

const STYLES: [&str; 6] =
    ["styles/base.css", "styles/marks.css", "styles/pages.css", "styles/maths.css", "styles/tools.css", "extra.css"];
const SCRIPTS: [&str; 6] = [
    "scripts/shards.js",
    "scripts/redirect.js",
    "scripts/search.js",
    "scripts/previews.js",
    "scripts/filters.js",
    "scripts/scrollers.js",
];

const FONTS: [(&str, &[u8]); 4] = [
    ("inter.woff2", include_bytes!("font/inter.woff2")),
    ("stix-two-text.woff2", include_bytes!("font/stix-two-text.woff2")),
    ("stix-two-text-italic.woff2", include_bytes!("font/stix-two-text-italic.woff2")),
    ("stix-two-math.woff2", include_bytes!("font/stix-two-math.woff2")),
];
pub const FONT_LICENCE: &str = include_str!("font/OFL.txt");

pub fn write(writer: Writer) -> Written {
    let templates = &writer.site.templates;
    writer.file("assets/site.css", joined(templates, &STYLES).as_bytes())?;
    writer.file("assets/site.js", joined(templates, &SCRIPTS).as_bytes())?;
    FONTS.iter().try_for_each(|(name, font)| writer.file(&format!("assets/{name}"), font))?;
    writer.file("assets/font-licence.txt", FONT_LICENCE.replace("\r\n", "\n").as_bytes())
}

/// The stylesheet with the fonts inside it, fit to stand in a `style` element.
pub fn inline_style(templates: &Templates) -> String {
    let style = joined(templates, &STYLES).replace("</", "<\\/");
    FONTS.iter().fold(style, |style, (name, font)| style.replacen(name, &data_address("font/woff2", font), 1))
}

pub fn data_address(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(bytes))
}

fn joined(templates: &Templates, names: &[&str]) -> String {
    names.iter().map(|name| templates.text(name)).collect::<Vec<_>>().join("\n")
}
