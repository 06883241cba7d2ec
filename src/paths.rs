//! Paths on disk, spelled so that they can be compared, printed and handed to git on every system.
//!
//! Use [`canonical`] in place of `Path::canonicalize`, whose answers on Windows compare unequal to these.

use std::io;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

/// The absolute path of something that exists, with its links resolved.
pub fn canonical(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    let real = path.as_ref().canonicalize()?;
    let plain = if cfg!(windows) { real.to_str().and_then(without_verbatim_prefix) } else { None };
    Ok(plain.map_or(real, PathBuf::from))
}

/// Git refuses a path that starts with `\\?\`. Long paths lose the prefix too, since a file has to start with its
/// folder's path however long it is; the standard library puts the prefix back where Windows needs it.
fn without_verbatim_prefix(path: &str) -> Option<String> {
    let rest = path.strip_prefix(r"\\?\")?;
    match rest.strip_prefix(r"UNC\") {
        Some(share) => Some(format!(r"\\{share}")),
        None => (rest.get(1..3) == Some(r":\")).then(|| rest.to_owned()),
    }
}

/// A path that need not exist, with its links and `..` resolved as far as it does.
pub fn real_path(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = real.pop(),
            // A drive's letter alone would resolve to the current folder on that drive.
            Component::Prefix(_) => real.push(part),
            _ => {
                real.push(part);
                real = canonical(&real).unwrap_or(real);
            }
        }
    }
    real
}

/// A relative path as git would commit it: with `/` between its parts and, on macOS, with its accents composed.
pub fn git_spelling(path: &Path) -> String {
    let slashed = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
    if cfg!(target_os = "macos") { slashed.nfc().collect() } else { slashed }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drives_and_shares_lose_the_verbatim_prefix() {
        assert_eq!(without_verbatim_prefix(r"\\?\C:\lab\é").as_deref(), Some(r"C:\lab\é"));
        assert_eq!(without_verbatim_prefix(r"\\?\UNC\server\share\lab").as_deref(), Some(r"\\server\share\lab"));
        for other in [r"\\?\Volume{1}\lab", r"\\?\", r"C:\lab", "/lab"] {
            assert_eq!(without_verbatim_prefix(other), None);
        }
    }

    #[test]
    fn a_path_is_resolved_as_far_as_it_exists() {
        let scratch = tempfile::tempdir().unwrap();
        let top = canonical(scratch.path()).unwrap();
        let real = real_path(&scratch.path().join("absent/../paper/values.tex"));
        assert_eq!(git_spelling(real.strip_prefix(top).unwrap()), "paper/values.tex");
    }
}
