//! The two changes that a finished file needs on its way to a browser that prints it.

use std::collections::BTreeMap;

/// The file, unable to run a script, load anything or lead the browser elsewhere, whatever a project's templates put in it.
///
/// The policy comes before the file's first byte, since a template can leave out its own. No policy forbids
/// `<meta http-equiv="refresh">`, so each `meta` of the file becomes a `link`, to which the policy does apply.
pub fn confined(html: &str) -> String {
    let mut pieces = html.split('<');
    let mut out =
        ["\u{feff}", include_str!("../../../templates/confinement.html"), pieces.next().unwrap_or_default()].concat();
    for piece in pieces {
        match piece.split_at_checked(4).filter(|(name, _)| name.eq_ignore_ascii_case("meta")) {
            Some((_, rest)) => out.extend(["<link", rest]),
            None => out.extend(["<", piece]),
        }
    }
    out
}

/// Fills each empty element that has `data-page-of="ID"` with the page of that id, if it is known.
pub fn with_page_numbers(html: &str, pages: &BTreeMap<String, usize>) -> String {
    const MARK: &str = " data-page-of=\"";
    let mut pieces = html.split(MARK);
    let mut out = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once("\"></").and_then(|(id, rest)| Some((id, pages.get(id)?, rest))) {
            Some((id, page, rest)) => out.extend([MARK, id, "\">", &page.to_string(), "</", rest]),
            None => out.extend([MARK, piece]),
        }
    }
    out
}
