//! The kinds of file that `templates/assets/` may add to a site, and the project's other files that are not text.

use base64::prelude::{BASE64_STANDARD, Engine};

/// The folder of timestamp tokens, inside a project.
pub const TOKENS: &str = "ledger/timestamps";

const MEDIA_TYPES: [(&str, &str); 15] = [
    ("svg", "image/svg+xml"),
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("avif", "image/avif"),
    ("ico", "image/x-icon"),
    ("woff", "font/woff"),
    ("woff2", "font/woff2"),
    ("ttf", "font/ttf"),
    ("otf", "font/otf"),
    ("css", "text/css"),
    ("js", "text/javascript"),
    ("txt", "text/plain"),
];

/// By the path's ending, in any letter case.
pub fn media_type(path: &str) -> Option<&'static str> {
    let (_, ending) = path.rsplit_once('.')?;
    MEDIA_TYPES.iter().find(|(own, _)| own.eq_ignore_ascii_case(ending)).map(|(_, media_type)| *media_type)
}

/// Whether a file of the project is an asset that is read as bytes. The others are read as templates are.
pub fn is_binary_asset(path: &str) -> bool {
    let is_text = [".svg", ".css", ".js", ".txt"].iter().any(|ending| path.ends_with(ending));
    path.starts_with("templates/assets/") && media_type(path).is_some() && !is_text && !path.contains("/.")
}

pub fn is_token(path: &str) -> bool {
    let is_inside = path.strip_prefix(TOKENS).is_some_and(|rest| rest.starts_with('/') && !rest.contains("/."));
    is_inside && path.rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case("tsr"))
}

/// Whether a file of the project is read as bytes.
pub fn is_binary(path: &str) -> bool {
    is_binary_asset(path) || is_token(path)
}

/// A binary file as a proof carries it, among files that are text.
pub fn to_carried(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(bytes)
}

/// The bytes of a file that a proof carries, if it is binary.
pub fn from_carried(path: &str, text: &str) -> Option<Vec<u8>> {
    is_binary(path).then(|| BASE64_STANDARD.decode(text).ok())?
}
