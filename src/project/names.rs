//! What may serve as an id, a repository's name, or a name in an expression.

use rustc_hash::FxHashMap;

use super::entry::EntrySpec;
use crate::finding::{Code, Fault, Finding, Typed};

/// An id and its extension must fit in a file name.
const LONGEST_ID: usize = 200;

const KEYWORDS: &[&str] = &["True", "False", "None", "and", "or", "not", "in", "is", "if", "else", "for"];

/// Checks the id of an entry or a study.
pub fn check_id(id: &str) -> Result<(), Fault> {
    if id.len() > LONGEST_ID {
        let message = format!("an id is over the limit of {LONGEST_ID} characters");
        return Err(Fault::new(Code::Config, message, "shorten it; a title may be of any length"));
    }
    let allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.');
    if id.starts_with(|c: char| c.is_ascii_alphanumeric()) && id.chars().all(allowed) {
        return Ok(());
    }
    let hint = "an id has only ASCII letters, digits, `-`, `_` and `.`, and starts with a letter or digit";
    Err(Fault::new(Code::Config, format!("`{id}` cannot be an id"), hint))
}

/// A repository's name is the first segment of citations.
pub fn check_repo_name(name: &Typed) -> Result<(), Finding> {
    let allowed = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
    if name.starts_with(|c| c != '.') && name.chars().all(allowed) {
        return Ok(());
    }
    let hint = "use letters, digits, `-`, `_` and `.`, and do not start with `.`";
    Err(Finding::new(Code::Config, &name.at, format!("`{}` cannot name a repository", name.value), hint))
}

/// Whether Windows can hold a file at a relative path.
pub fn suits_windows(path: &str) -> bool {
    let is_forbidden = |c: char| c.is_ascii_control() || "<>:\"\\|?*".contains(c);
    path.split('/').all(|name| !name.ends_with(['.', ' ']) && !name.contains(is_forbidden) && !names_a_device(name))
}

/// On Windows these stand for a device in every folder, whatever their ending.
fn names_a_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end_matches(' ').to_ascii_uppercase();
    let number = stem.strip_prefix("COM").or_else(|| stem.strip_prefix("LPT"));
    matches!(stem.as_str(), "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$")
        || number.is_some_and(|number| number.chars().count() == 1 && "0123456789¹²³".contains(number))
}

/// What to tell the author of a file that Windows cannot hold. It is no finding, since the project works elsewhere.
pub fn windows_note(path: &str) -> Option<String> {
    (!suits_windows(path)).then(|| {
        format!(
            "Note: Windows cannot hold `{path}`, so a checkout or a download of it fails there. Choose another name."
        )
    })
}

/// Checks a name that expressions must be able to spell.
pub fn check_variable(name: &Typed) -> Result<(), Finding> {
    let hint = if KEYWORDS.contains(&name.as_str()) {
        "it is a word of the expression language; choose another"
    } else if name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    {
        return Ok(());
    } else {
        "use letters, digits and `_`, and do not start with a digit"
    };
    Err(Finding::new(Code::Config, &name.at, format!("an expression cannot use the name `{}`", name.value), hint))
}

/// Keeps the first use of each id, so that no two pages share an address on any file system.
/// Present ids come before former ones.
pub fn drop_repeated_ids(entries: &mut Vec<EntrySpec>, findings: &mut Vec<Finding>) {
    let mut taken: FxHashMap<String, Typed> = FxHashMap::default();
    let mut claim = |id: &Typed| {
        let folded = id.to_ascii_lowercase();
        let Some(first) = taken.get(&folded) else {
            taken.insert(folded, id.clone());
            return true;
        };
        let message = if first.value == id.value {
            format!("the id `{}` is used twice", id.value)
        } else {
            format!("the ids `{}` and `{}` differ only in letter case", first.value, id.value)
        };
        let hint = format!("the other is at {}:{}; change one of them", first.at.file.name, first.at.line());
        findings.push(Finding::new(Code::Config, &id.at, message, hint));
        false
    };
    entries.retain(|entry| claim(&entry.id));
    for entry in entries {
        entry.was.retain(&mut claim);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_keeps_the_names_of_devices_and_some_characters() {
        for path in ["entry/con.html", "Aux.v2.toml", "nul/a", "COM1.pack", "lpt².pack", "prn .txt", "a./b", "a:b"] {
            assert!(!suits_windows(path), "{path}");
        }
        for path in ["entry/cone.html", "con~2.html", "a.con", "com10.html", "com.html", "a..html", ".nojekyll"] {
            assert!(suits_windows(path), "{path}");
        }
    }
}
