//! Where the relative links and the images of a text lead.
//!
//! Both are read from commits, so a proof carries them. An image is put into its page as a `data:` address for an
//! `<img>`, where a browser runs no script, and the site never serves an SVG as a file of its own.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::model::{Part, Use};
use super::text::{Resolver, TextOrigin, joined, unresolved};
use crate::finding::{Code, Fault, Span, Typed};
use crate::git::{Citation, Excerpt, OWN, PinnedFile};
use crate::prose::escape;

/// The most bytes of images in one entry, study or record.
const MOST_IMAGE_BYTES: usize = 16 << 20;

const SVG: &str = "image/svg+xml";

/// The parts of an entry's page that a link may name.
const SECTIONS: &[&str] = &[
    "definition",
    "equation",
    "conditions",
    "ledger",
    "first-stated",
    "measurements",
    "failures",
    "invariance",
    "machine-checked",
    "used-in",
    "related",
    "see-also",
    "dependencies",
    "status",
    "cite",
];

/// The pages at the top of a site, and the folders of pages that no id names.
const TOP_PAGES: &[&str] = &[
    "index",
    "ledger",
    "stages",
    "registry",
    "findings",
    "provenance",
    "kinds",
    "chapters",
    "volumes",
    "lean",
    "reading",
];
const OTHER_FOLDERS: &[&str] = &["commit", "source", "document", "shared"];

impl Resolver<'_> {
    /// A link in text that is not quoted: to a page of the site, or else to a committed file.
    pub fn typed_link(&mut self, address: &str, inner: String, at: &Span, origin: TextOrigin) -> Part {
        let as_typed = Part::Html(format!("<a href=\"{}\">{inner}</a>", escape(address)));
        if self.names_a_page(address) {
            return as_typed;
        }
        match self.typed_file(address) {
            Ok((citation, excerpt)) => {
                self.note_citation(&citation, &excerpt);
                Part::Cite { inner, excerpt }
            }
            Err(_) if !matches!(origin, TextOrigin::Author) => Part::Html(inner),
            // The author may put the file beside the site by other means, so the link stays.
            Err(fault) => {
                self.findings.push(leads_nowhere(address, fault).at(&at.narrow(address)));
                as_typed
            }
        }
    }

    /// An image, or else its description. `inner` is that description as HTML.
    pub fn image(&mut self, address: &str, inner: String, at: &Span, origin: TextOrigin) -> Part {
        let shown = match origin {
            // A file can change after the row was written, and must not pass for part of it.
            TextOrigin::Row => return self.typed_link(address, inner, at, origin),
            TextOrigin::Quoted(source) => match self.beside(address, source, at) {
                Some(excerpt) => self.embed(&excerpt, at),
                None => return Part::Html(inner),
            },
            TextOrigin::Author | TextOrigin::Plan => self.typed_image(address, &at.narrow(address)),
        };
        match shown {
            Ok(source) => Part::Html(format!("<img src=\"{source}\" alt=\"{}\">", without_tags(&inner))),
            Err(fault) => {
                self.findings.push(leads_nowhere(address, fault).at(&at.narrow(address)));
                Part::Html(inner)
            }
        }
    }

    /// The `data:` address of an entry's committed figure.
    pub fn figure(&mut self, file: &Typed) -> Option<String> {
        let shown = self.typed_image(file, &file.at).map_err(|fault| leads_nowhere(file, fault));
        self.check(shown, &file.at)
    }

    fn typed_image(&mut self, address: &str, at: &Span) -> Result<String, Fault> {
        let (citation, excerpt) = self.typed_file(address)?;
        let source = self.embed(&excerpt, at)?;
        self.moving.extend(citation.rev.is_none().then_some(excerpt));
        Ok(source)
    }

    fn embed(&mut self, Excerpt { file, .. }: &Excerpt, at: &Span) -> Result<String, Fault> {
        let refuse = |message: String, hint: &str| Fault::new(Code::CitationUnresolved, message, hint.to_owned());
        let kind = media_type(file)
            .ok_or_else(|| refuse("it is not a PNG, JPEG, SVG or WebP image".into(), "save it as one of these"))?;
        let bytes = &file.content.bytes;
        if self.image_bytes + bytes.len() > MOST_IMAGE_BYTES {
            let message = format!("it is past the limit of {} MiB of images for a page", MOST_IMAGE_BYTES >> 20);
            return Err(refuse(message, "save it smaller, or link to it"));
        }
        self.image_bytes += bytes.len();
        let svg = (kind == SVG).then(|| file.source()).flatten();
        self.findings
            .extend(svg.and_then(|svg| svg_fault(&file.path, &svg.text)).map(|fault| unresolved(fault).at(at)));
        self.uses.push(Use::Named(file.clone()));
        Ok(format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes)))
    }

    /// The committed file at an address: a path from the project's folder, or else a citation.
    fn typed_file(&self, address: &str) -> Result<(Citation, Excerpt), Fault> {
        let (workspace, repos) = (self.shared.workspace, &self.shared.workspace.repos);
        let no_part = || Fault::new(Code::CitationUnresolved, "this text has no such heading", "mend the link");
        let lines = address.split_once("#L").map(|(_, lines)| format!(":{}", lines.replace('L', "")));
        let cited = |from: &str| Some(joined(from, address)? + lines.as_deref().unwrap_or_default());
        let (in_project, as_citation) = cited(&workspace.source.prefix).zip(cited("")).ok_or_else(no_part)?;
        let read = |citation: Citation| repos.excerpt(&citation).map(|excerpt| (citation, excerpt));
        // An `@` may belong to the name, as in `plot@2x.png`.
        let own = |path: &str| Citation::parse(path, |_| false).and_then(read);
        own(&format!("{in_project}@")).or_else(|_| own(&in_project)).or_else(|fault| {
            let citation = repos.parse(&as_citation)?;
            if citation.repo == OWN { read(citation).map_err(|_| fault) } else { read(citation) }
        })
    }

    /// Whether an address, read from an entry's page, is one of the site's own.
    fn names_a_page(&self, address: &str) -> bool {
        let Some(path) = joined("entry/", address) else {
            return address.strip_prefix('#').is_some_and(|id| id.is_empty() || SECTIONS.contains(&id));
        };
        let (stem, ending) = path.rsplit_once('.').unwrap_or_default();
        // What follows a `~` names a further page on the same subject.
        let subject = stem.split('~').next().unwrap_or_default();
        match (subject.split_once('/'), ending) {
            (Some(("entry", id)), "html") => self.shared.entry(id, Code::LinkUnknown).is_ok(),
            (Some(("study", id)), "html" | "svg") => self.shared.workspace.ledger.named(id).is_some(),
            (Some((folder, _)), "html") => address.starts_with("../") && OTHER_FOLDERS.contains(&folder),
            (None, "html") => address.starts_with("../") && TOP_PAGES.contains(&subject),
            _ => ["feed.xml", "sitemap.xml", "report.json"].contains(&path.as_str()),
        }
    }
}

fn leads_nowhere(address: &str, fault: Fault) -> Fault {
    let message = format!("`{address}` cannot be shown: {}", fault.message);
    unresolved(Fault { message, ..fault })
}

/// By the content, except for SVG, which has no fixed first bytes.
fn media_type(file: &PinnedFile) -> Option<&'static str> {
    match file.content.bytes[..] {
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [0xff, 0xd8, 0xff, ..] => Some("image/jpeg"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("image/webp"),
        _ => (file.path.to_ascii_lowercase().ends_with(".svg") && file.source()?.text.contains("<svg")).then_some(SVG),
    }
}

/// Why a browser will leave out some or all of an SVG that is shown as an image.
fn svg_fault(path: &str, svg: &str) -> Option<Fault> {
    let fault = |problem: String, hint| Some(Fault::new(Code::CitationUnresolved, format!("`{path}` {problem}"), hint));
    if !svg.contains("xmlns") {
        let hint = "add `xmlns=\"http://www.w3.org/2000/svg\"` to its `<svg>`";
        return fault("has no namespace, so browsers do not draw it".into(), hint);
    }
    let mut addresses = svg.split("<image").skip(1).filter_map(|rest| {
        let (_, value) = rest.split('>').next()?.split_once("href=")?;
        value.split(['"', '\'']).nth(1)
    });
    let linked = addresses.find(|address| !address.trim_start().starts_with("data:"))?;
    fault(format!("links to the picture `{linked}`, which browsers leave out"), "save it with its pictures embedded")
}

/// Safe HTML as the value of an attribute.
fn without_tags(html: &str) -> String {
    let text: String = html.split('<').map(|run| run.split_once('>').map_or(run, |(_, text)| text)).collect();
    text.replace('"', "&quot;")
}
