//! The stylesheet, the script, the fonts and the files of `templates/assets/`, which every page shares.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::page::{Writer, Written};
use super::templates::Templates;
use crate::project::assets::media_type;
use crate::project::settings::Settings;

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
    of_project(&writer.audit.settings).try_for_each(|(name, bytes)| writer.file(&format!("assets/{name}"), bytes))?;
    writer.file("assets/font-licence.txt", FONT_LICENCE.replace("\r\n", "\n").as_bytes())
}

/// Whether a file of `templates/`, by its path inside that folder, is copied to the site.
pub fn is_published(path: &str) -> bool {
    let is_built_in = |name: &str| {
        let mut names = FONTS.iter().map(|(font, _)| *font).chain(["site.css", "site.js", "font-licence.txt"]);
        names.any(|own| own.eq_ignore_ascii_case(name))
    };
    path.strip_prefix("assets/").is_some_and(|name| media_type(name).is_some() && !is_built_in(name))
}

/// The name inside `assets/` and the content of each file that the project adds there.
fn of_project(settings: &Settings) -> impl Iterator<Item = (&str, &[u8])> {
    let texts = settings.templates.iter().map(|(path, text)| (path, text.as_bytes()));
    let all = texts.chain(settings.binary_assets.iter().map(|(path, bytes)| (path, &bytes[..])));
    all.filter(|(path, _)| is_published(path)).filter_map(|(path, bytes)| Some((path.strip_prefix("assets/")?, bytes)))
}

/// Puts each of the project's assets in the place of its name, which stands after an opening and a folder, and before a closing.
fn inline(settings: &Settings, mut text: String, places: &[(&str, &str, &str)]) -> String {
    for (name, bytes) in of_project(settings) {
        for (before, folder, after) in places {
            let named = format!("{before}{folder}{name}{after}");
            if let Some(media_type) = media_type(name).filter(|_| text.contains(&named)) {
                text = text.replace(&named, &format!("{before}{}{after}", data_address(media_type, bytes)));
            }
        }
    }
    text
}

/// Markup with the project's images inside it.
pub fn inline_in_markup(settings: &Settings, html: String) -> String {
    inline(settings, html, &[("src=\"", "assets/", "\""), ("src=\"", "../assets/", "\"")])
}

/// The stylesheet with the fonts and images inside it, fit to stand in a `style` element.
pub fn inline_style(settings: &Settings, templates: &Templates) -> String {
    let mut names = STYLES.to_vec();
    // The project's own `extra.css` stays last.
    names.insert(names.len() - 1, "styles/export.css");
    let style = joined(templates, &names).replace("</", "<\\/");
    let style = inline(settings, style, &[("url(", "", ")"), ("url(\"", "", "\")"), ("url('", "", "')")]);
    FONTS.iter().fold(style, |style, (name, font)| style.replacen(name, &data_address("font/woff2", font), 1))
}

pub fn data_address(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(bytes))
}

fn joined(templates: &Templates, names: &[&str]) -> String {
    names.iter().map(|name| templates.text(name)).collect::<Vec<_>>().join("\n")
}
