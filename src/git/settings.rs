//! Git's settings, found as git finds them and without starting it. libgit2 knows only part of the environment.

use std::env;
use std::path::{Path, PathBuf};

use git2::{Config, Repository, RepositoryOpenFlags};

use crate::paths::canonical;

/// The last value of a setting, from the environment or from the files that apply to a repository.
pub fn value(repository: &Repository, name: &str) -> Option<String> {
    counted_values(name).pop().or_else(|| {
        // Only this handle follows GIT_CONFIG_GLOBAL and its like. It would follow a hook's GIT_WORK_TREE too, so
        // nothing but settings is read through it.
        let flags = RepositoryOpenFlags::FROM_ENV | RepositoryOpenFlags::NO_SEARCH;
        let following = Repository::open_ext(repository.path(), flags, [] as [&Path; 0]);
        following.as_ref().unwrap_or(repository).config().ok()?.get_string(name).ok()
    })
}

/// Whether `safe.directory` vouches for another user's repository. The repository's own settings have no say.
pub fn trusts(folder: &Path) -> bool {
    const NAME: &str = "safe.directory";
    let in_files = user_files().into_iter().flat_map(|file| values_in(&file, NAME));
    let values: Vec<String> = in_files.chain(counted_values(NAME)).collect();
    values.iter().rev().take_while(|value| !value.is_empty()).any(|value| covers(value, folder))
}

/// Whether a value of `safe.directory` names a folder, whose links are resolved.
fn covers(value: &str, folder: &Path) -> bool {
    let real = |path: &str| {
        let in_home = path.strip_prefix("~/").and_then(|rest| Some(env::home_dir()?.join(rest)));
        canonical(Some(in_home.unwrap_or_else(|| path.into())).filter(|path| path.is_absolute())?).ok()
    };
    match value.strip_suffix('*') {
        Some("") => true,
        Some(above) if above.ends_with('/') => {
            real(above).is_some_and(|above| folder.parent().is_some_and(|parent| parent.starts_with(above)))
        }
        _ => real(value).is_some_and(|named| named == folder),
    }
}

/// The system's file and then the user's, in the order that git reads them.
fn user_files() -> Vec<PathBuf> {
    let named = |variable: &str| env::var_os(variable).map(PathBuf::from);
    let skips_system = env::var("GIT_CONFIG_NOSYSTEM").is_ok_and(|value| Config::parse_bool(value).unwrap_or(false));
    let system = named("GIT_CONFIG_SYSTEM").or_else(|| Config::find_system().ok()).filter(|_| !skips_system);
    let global = match named("GIT_CONFIG_GLOBAL") {
        Some(file) => [Some(file), None],
        None => [Config::find_xdg().ok(), Config::find_global().ok()],
    };
    [system].into_iter().chain(global).flatten().collect()
}

fn values_in(file: &Path, name: &str) -> Vec<String> {
    let mut values = Vec::new();
    let Ok(config) = Config::open(file) else { return values };
    let Ok(mut entries) = config.multivar(name, None) else { return values };
    while let Some(Ok(entry)) = entries.next() {
        let bytes = if entry.has_value() { entry.value_bytes() } else { b"" };
        values.push(String::from_utf8_lossy(bytes).into_owned());
    }
    values
}

/// The values that GIT_CONFIG_COUNT and its numbered pairs give a setting.
fn counted_values(name: &str) -> Vec<String> {
    let count: usize = env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok()).unwrap_or(0);
    let pair = |n| env::var(format!("GIT_CONFIG_KEY_{n}")).ok().zip(env::var(format!("GIT_CONFIG_VALUE_{n}")).ok());
    (0..count).map_while(pair).filter(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value).collect()
}

#[cfg(test)]
mod tests {
    use super::{canonical, covers};

    #[test]
    fn a_safe_directory_is_one_folder_or_all_below_one() {
        let scratch = tempfile::tempdir().unwrap();
        let top = canonical(scratch.path()).unwrap();
        let folder = top.join("labs/one");
        std::fs::create_dir_all(&folder).unwrap();
        let is_covered = |rest: &str| covers(&format!("{}/{rest}", top.display()), &folder);
        assert_eq!(["labs/one", "labs/*", "*", "labs/../labs/one"].map(is_covered), [true; 4]);
        assert_eq!(["labs", "labs/on*", "labs/one/*", "labs/two"].map(is_covered), [false; 4]);
        assert!(covers("*", &folder) && !covers("labs/one", &folder));
    }
}
