//! One record of a bibliography, in the words of a citation and of a list of references.

use super::{Fields, words};
use crate::prose::percent_decoded;
use crate::prose::tex::Tex;

/// The most names that a list of references gives for one work.
const MOST_NAMES: usize = 20;
/// How much of a list of names is read.
const NAME_BYTES: usize = MOST_NAMES * words::LONGEST;

const CONTAINERS: [&str; 3] = ["journal", "journaltitle", "booktitle"];
const PUBLISHERS: [&str; 4] = ["publisher", "school", "institution", "organization"];
const OTHERS: &str =
    "author editor title subtitle year date volume number pages howpublished note doi url eprint crossref";

/// Whether a field, named in lower case, has a part in a [`Work`].
pub fn is_shown(name: &str) -> bool {
    OTHERS.split(' ').chain(CONTAINERS).chain(PUBLISHERS).any(|shown| shown == name)
}

/// All of it is plain text.
#[derive(Clone, Debug)]
pub struct Work {
    /// As a citation names them: "Student", "Wald & Wolfowitz", "Efron et al.". Without any, the title or the key.
    pub cited_as: String,
    /// As the list names them.
    pub names: Option<String>,
    /// "n.d." if there is none.
    pub year: String,
    pub title: Option<String>,
    /// The journal, or the book that it is a part of.
    pub container: Option<String>,
    /// Volume, pages, publisher and note.
    pub details: Vec<String>,
    /// Bare, as in `10.2307/2331554`.
    pub doi: Option<String>,
    /// It may have any scheme.
    pub url: Option<String>,
}

impl Work {
    pub(super) fn of(key: &str, own: &Fields, parent: Option<&Fields>, tex: &Tex) -> Self {
        let typed = |name: &str| own.get(name).or_else(|| parent?.get(name));
        let plain = |value: &String| Some(words::plain(value, tex)).filter(|words| !words.is_empty());
        let field = |name: &str| plain(typed(name)?);
        let verbatim = |name| own.get(name).filter(|value| value.len() <= words::LONGEST).map(|v| words::verbatim(v));
        let titles: Vec<String> = ["title", "subtitle"].iter().filter_map(|name| plain(own.get(*name)?)).collect();
        let title = Some(titles.join(": ")).filter(|title| !title.is_empty());
        let names = ["author", "editor"].into_iter().find_map(|role| Names::of(typed(role)?, role == "editor", tex));
        let published_at = verbatim("howpublished").filter(|place| place.starts_with("http"));
        let volume = match (field("volume"), field("number")) {
            (Some(volume), Some(number)) => Some(format!("{volume}({number})")),
            (volume, number) => volume.or(number),
        };
        let container = CONTAINERS.into_iter().find_map(field).or_else(|| plain(parent?.get("title")?));
        let is_in_journal = typed("journal").or(typed("journaltitle")).is_some();
        let details = [
            volume,
            field("pages"),
            PUBLISHERS.into_iter().find_map(field).filter(|_| !is_in_journal),
            field("howpublished").filter(|_| published_at.is_none()),
            verbatim("eprint").filter(|_| container.is_none()),
            field("note"),
        ];
        let url = verbatim("url").or(published_at);
        let resolver = || url.clone().filter(|url| url.contains("doi.org/"));
        let year = field("year").or_else(|| Some(field("date")?.split(['-', '/']).next()?.to_owned()));
        Self {
            cited_as: names.as_ref().map(Names::in_brief).or_else(|| title.clone()).unwrap_or_else(|| key.into()),
            names: names.as_ref().map(Names::in_full),
            year: year.unwrap_or_else(|| "n.d.".into()),
            details: details.into_iter().flatten().collect(),
            doi: verbatim("doi").into_iter().chain(resolver()).find_map(|typed| bare_doi(&typed)),
            title,
            container,
            url,
        }
    }
}

/// A DOI without a `doi:` or a resolver's address before it.
fn bare_doi(typed: &str) -> Option<String> {
    let (before, doi) = typed.split_at(typed.find("10.")?);
    let doi = if before.contains('/') { percent_decoded(doi) } else { doi.to_owned() };
    doi.contains('/').then_some(doi)
}

struct Names {
    /// Each family name, with the rest of the name.
    people: Vec<(String, String)>,
    has_others: bool,
    are_editors: bool,
}

impl Names {
    fn of(value: &str, are_editors: bool, tex: &Tex) -> Option<Self> {
        let head = &value[..value.floor_char_boundary(NAME_BYTES)];
        let all: Vec<&str> = words::split(head, |c| c.is_whitespace() || c == '~').collect();
        let mut names: Vec<_> = all.split(|word| word.eq_ignore_ascii_case("and")).collect();
        names.retain(|name| !name.is_empty());
        let named = names.iter().take_while(|name| **name != ["others"]).take(MOST_NAMES);
        let people: Vec<_> = named.map(|name| person(name, tex)).collect();
        (!people.is_empty()).then_some(Self { has_others: people.len() < names.len(), people, are_editors })
    }

    fn in_brief(&self) -> String {
        match (&self.people[..], self.has_others) {
            ([(only, _)], false) => only.clone(),
            ([(first, _), (second, _)], false) => format!("{first} & {second}"),
            (people, _) => format!("{} et al.", people[0].0),
        }
    }

    fn in_full(&self) -> String {
        let name = |(family, rest): &(String, String)| match rest.is_empty() {
            true => family.clone(),
            false => format!("{family}, {rest}"),
        };
        let names: Vec<String> = self.people.iter().map(name).collect();
        let role = match (self.are_editors, names.len() > 1 || self.has_others) {
            (false, _) => "",
            (true, false) => " (ed.)",
            (true, true) => " (eds.)",
        };
        [names.join("; ").as_str(), if self.has_others { "; et al." } else { "" }, role].concat()
    }
}

/// Reads "von Last, Jr, First" or "First von Last". What stands in braces is one word, as an organisation's name does.
fn person(name: &[&str], tex: &Tex) -> (String, String) {
    let joined = name.join(" ");
    if let [family, rest @ ..] = &words::split(&joined, |c| c == ',').collect::<Vec<_>>()[..]
        && !rest.is_empty()
    {
        let rest: Vec<&str> = rest.iter().rev().copied().collect();
        return (words::plain(family, tex), words::plain(&rest.join(", "), tex));
    }
    let is_particle = |word: &&str| words::plain(word, tex).starts_with(char::is_lowercase);
    let (given, family) = name.split_at(name.iter().position(is_particle).unwrap_or(name.len() - 1));
    (words::plain(&family.join(" "), tex), words::plain(&given.join(" "), tex))
}
