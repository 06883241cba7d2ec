//! Changes to what the audit reads and trusts, and to what shows its results.

use std::collections::BTreeMap;

use super::audits::paired;
use crate::audit::Audited;
use crate::audit::model::Change;
use crate::finding::Typed;
use crate::git::{Digest, OWN};
use crate::project::Lock;
use crate::project::settings::Publish;

pub fn changes(earlier: &Audited, later: &Audited) -> Vec<Change> {
    let differing = paired(parts(earlier).into_iter(), parts(later).into_iter()).into_iter();
    differing.filter(|(_, [from, to])| from != to).map(|(what, [from, to])| Change { what, from, to }).collect()
}

/// The other repositories whose commit no longer leads on from the earlier one, so that some evidence is not read.
pub fn rewound_repos(earlier: &Audited, later: &Audited) -> Vec<String> {
    let pins = earlier.audit.repos.iter().filter(|repo| repo.name != OWN);
    let rewound = pins.filter(|before| {
        let now = later.workspace.repos.get(&before.name).ok().filter(|repo| repo.pinned != before.commit);
        now.zip(before.commit).is_some_and(|(repo, commit)| {
            let history = repo.history();
            history.is_complete() && repo.pinned.is_some_and(|pinned| !history.leads_to(commit, pinned))
        })
    });
    rewound.map(|repo| repo.name.clone()).collect()
}

/// Each setting that is not at its default, by name. A file stands for itself by the start of its hash.
fn parts(Audited { audit, workspace }: &Audited) -> BTreeMap<String, String> {
    let (settings, mut parts) = (&audit.settings, BTreeMap::new());
    let content = |bytes: &[u8]| format!("sha256 {:.12}", Digest::of(bytes).to_string());
    let mut list = |what: &str, values: Vec<&str>| {
        parts.extend((!values.is_empty()).then(|| (what.to_owned(), values.join(", "))));
    };
    for repo in &settings.repos {
        let table = if repo.name.value == OWN { "site".to_owned() } else { format!("repos.{}", repo.name.value) };
        let publish = match repo.publish {
            Publish::Aggregates => Some("aggregates"),
            Publish::Lines => None,
            Publish::Files => Some("files"),
        };
        list(&format!("{table}.publish"), Vec::from_iter(publish));
        list(&format!("{table}.path"), Vec::from_iter((repo.name.value != OWN).then_some(repo.path.as_str())));
        list(&format!("{table}.url"), texts(&repo.url));
        list(&format!("{table}.rev"), texts(&repo.rev));
        list(&format!("{table}.optional"), Vec::from_iter(repo.optional.then_some("true")));
    }
    list("claims.file", texts(settings.claims.iter().map(|claims| &claims.file)));
    list("registry.files", texts(settings.registries.iter().flat_map(|registry| &registry.files)));
    list("registry.results", texts(settings.registries.iter().flat_map(|registry| &registry.results)));
    list("results.files", texts(settings.results.iter().flat_map(|results| &results.files)));
    list("results.exclude", texts(settings.results.iter().flat_map(|results| &results.exclude)));
    list(Lock::FILE, workspace.lock_read.repos.keys().map(String::as_str).collect());
    list("trust.authority", Vec::from_iter(settings.trust.authority.as_deref()));
    list("trust.signers", texts(&settings.trust.signers));
    list("trust.authorities", texts(&settings.trust.authorities));
    for path in texts(settings.trust.signers.iter().chain(&settings.trust.authorities)) {
        let bytes = workspace.source.files.read(path).ok().flatten();
        let text = bytes.as_deref().and_then(crate::text::decode);
        parts.extend(text.map(|text| (path.to_owned(), content(text.as_bytes()))));
    }
    for (name, text) in &settings.templates {
        parts.insert(format!("templates/{name}"), content(text.as_bytes()));
    }
    parts.extend(settings.binary_assets.iter().map(|(name, bytes)| (format!("templates/{name}"), content(bytes))));
    parts
}

fn texts<'a>(typed: impl IntoIterator<Item = &'a Typed>) -> Vec<&'a str> {
    typed.into_iter().map(|typed| typed.value.as_str()).collect()
}
