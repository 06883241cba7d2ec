//! The BibTeX record with which a paper cites an entry or a study.

use chrono::Datelike;

use crate::audit::model::Audit;
use crate::site::address;
use crate::site::page::Page;
use crate::text::tex_escaped;

/// The fields that all records of a site share.
pub fn shared_fields(audit: &Audit) -> String {
    let site = &audit.settings.site;
    let commit = audit.repos.first().and_then(|repo| repo.commit);
    let authors: Vec<String> = site.authors.iter().map(|name| author(name)).collect();
    let title = tex_escaped(&site.title);
    let fields = [
        // BibTeX sorts and labels a record without an author by its `key`.
        Some(if authors.is_empty() { ("key", title.clone()) } else { ("author", authors.join(" and ")) }),
        Some(("howpublished", format!("In \\emph{{{title}}}"))),
        audit.commit_date().map(|date| ("year", date.year().to_string())),
        commit.map(|commit| ("note", format!("Commit {commit}"))),
    ];
    fields.into_iter().flatten().map(|(name, value)| format!(",\n  {name} = {{{value}}}")).collect()
}

/// Braces keep a name whole that BibTeX would take for several, or refuse.
fn author(name: &str) -> String {
    let is_one = !name.split_whitespace().any(|word| word.eq_ignore_ascii_case("and"))
        && name.matches(',').count() < 3
        && !name.trim_end().ends_with(',');
    if is_one { tex_escaped(name) } else { format!("{{{}}}", tex_escaped(name)) }
}

/// `kind` is "entry" or "study".
pub fn record(page: &Page, kind: &str, id: &str, title: &str) -> String {
    let url = page.audit.settings.site.base_url.as_ref().map(|base| address::encode(base, address::BASE_URL));
    let url = url.map(|base| format!(",\n  url = {{{base}{}}}", page.path)).unwrap_or_default();
    let (title, shared) = (tex_escaped(title), &page.writer.site.shared.bibtex_fields);
    ["@misc{", kind, ":", id, ",\n  title = {{", &title, "}}", shared, &url, "\n}"].concat()
}
