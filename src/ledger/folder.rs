//! Every study in a project's `ledger` folder.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Chain, FOLDER, plan_path, rows_path};
use crate::finding::{Code, Fault, Finding, Span};
use crate::git::Digest;
use crate::project::{Files, check_id};
use crate::text::{natural_order, suggest};

pub struct Ledger {
    /// In natural order.
    pub ids: Vec<String>,
    /// In step with `ids`. A draft's is empty.
    pub chains: Vec<Chain>,
    /// About files that are no study's.
    pub findings: Vec<Finding>,
    /// Ids, and the former ids that rows remember.
    names: BTreeMap<String, usize>,
    seals: FxHashMap<Digest, usize>,
}

impl Ledger {
    pub fn read(files: &dyn Files) -> Self {
        let (ids, findings) = ids(files);
        let read = |id: &String| match files.read(&rows_path(id)) {
            Ok(bytes) => Chain::parse(&rows_path(id), &bytes.unwrap_or_default()),
            Err(why) => Chain::unreadable(&rows_path(id), &why),
        };
        let mut chains: Vec<Chain> = ids.par_iter().map(read).collect();
        let (mut names, mut seals) = (BTreeMap::new(), FxHashMap::default());
        for index in 0..chains.len() {
            names.extend(chains[index].links.iter().map(|link| (link.row.study.clone(), index)));
            let Some(seal) = chains[index].links.first().map(|link| link.hash) else { continue };
            let Some(other) = seals.insert(seal, index) else { continue };
            for (one, twin) in [(index, other), (other, index)] {
                let message = format!("`{}` has the same seal, and a seal belongs to one study", ids[twin]);
                let hint = "for a new study, copy only the plan and seal it; after a rename, keep all rows in one file";
                let finding = Finding::new(Code::ChainBroken, &chains[one].span(1), message, hint);
                chains[one].findings.push(finding);
            }
        }
        names.extend(ids.iter().cloned().zip(0..));
        Self { ids, chains, findings, names, seals }
    }

    /// The study that has this id now.
    pub fn index(&self, id: &str) -> Option<usize> {
        self.named(id).filter(|index| self.ids[*index] == id)
    }

    /// The study that has this id, or had it before it was renamed.
    pub fn named(&self, id: &str) -> Option<usize> {
        self.names.get(id).copied()
    }

    pub fn sealed_by(&self, seal: Digest) -> Option<usize> {
        self.seals.get(&seal).copied()
    }

    pub fn unknown(&self, id: &str) -> Fault {
        // A shell completes the path of a plan or of its rows, where the id is wanted.
        let name = id.rsplit(['/', '\\']).next().unwrap_or(id);
        let meant = [".toml", ".jsonl"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name);
        let hint =
            suggest(meant, &self.names).unwrap_or_else(|| format!("a study is a plan, such as {}", plan_path(meant)));
        Fault::new(Code::LinkUnknown, format!("there is no study `{id}`"), hint)
    }
}

fn ids(files: &dyn Files) -> (Vec<String>, Vec<Finding>) {
    let (mut ids, mut findings) = (BTreeMap::<String, String>::new(), Vec::new());
    for path in files.list(FOLDER) {
        let name = &path[FOLDER.len() + 1..];
        let Some((id, ending)) = name.rsplit_once('.').filter(|_| !name.contains('/') && !name.starts_with('.')) else {
            continue;
        };
        let fault = match (ending.to_ascii_lowercase().as_str(), check_id(id)) {
            (lower @ ("toml" | "jsonl"), Ok(())) if lower != ending => Fault::new(
                Code::Config,
                format!("`{path}` has capitals in its ending"),
                format!("rename it `{id}.{lower}`"),
            ),
            ("toml" | "jsonl", Err(fault)) => fault,
            ("toml" | "jsonl", Ok(())) => match ids.entry(id.to_lowercase()).or_insert_with(|| id.to_owned()) {
                first if first == id => continue,
                first => {
                    let message = format!("the studies `{first}` and `{id}` differ only in letter case");
                    Fault::new(Code::Config, message, "rename the files of one of them")
                }
            },
            _ => continue,
        };
        // A proof carries the files that were read, and has to show the same fault.
        let _ = files.read(&path);
        findings.push(fault.at(&Span::of_name(&path)));
    }
    let mut ids: Vec<String> = ids.into_values().collect();
    ids.sort_by(|a, b| natural_order(a, b));
    (ids, findings)
}
