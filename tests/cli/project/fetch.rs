//! `fetch`, with repositories in the same scratch area as remotes.

use crate::harness::*;

/// A project whose `[repos]` is `repos`, with `URL` standing for a real repository.
fn project(repos: &str) -> Dir {
    let dir = Dir::project("");
    let remote = dir.beside("remote").init();
    remote.write("notes.md", "cited\n").commit();
    let repos = repos.replace("URL", &format!("file://{}", remote.path.display()));
    dir.write("entries.toml", format!("[repos]\n{repos}\n{}", entry("a", "evidence = ['lab/notes.md:1']")));
    dir
}

#[test]
fn a_missing_repository_is_cloned_once() {
    let dir = project("lab = { path = '../lab', url = 'URL' }");
    dir.ends(1, &["build"]);
    dir.run(&["fetch"]);
    dir.run(&["build"]);
    dir.write("../lab/notes.md", "mine").run(&["fetch"]).says("already");
    assert_eq!(dir.read("../lab/notes.md"), "mine");
}

#[test]
fn paths_start_at_the_root_if_one_is_given() {
    let dir = project("lab = { path = 'lab', url = 'URL' }");
    dir.run(&["--root", ".cache/repos", "fetch"]);
    assert!(dir.has(".cache/repos/lab/notes.md"));
}

#[test]
fn one_failure_does_not_stop_the_rest() {
    let dir = project(
        "gone = { path = '../gone', url = 'URL-gone' }\nbare = '../bare'\nlab = { path = '../lab', url = 'URL' }",
    );
    dir.ends(1, &["fetch"]).says("could not clone").says("no `url`");
    assert!(dir.has("../lab/notes.md") && !dir.has("../gone"));
    project("lab = { path = '../lab', url = 'URL-gone', optional = true }").run(&["fetch"]).says("warning");
}

#[test]
fn an_address_is_never_an_option_or_a_command() {
    for url in ["--upload-pack=touch ran", "ext::touch ran", "fd::0"] {
        let dir = project(&format!("lab = {{ path = '../lab', url = '{url}' }}"));
        dir.ends(1, &["fetch"]).says("is not the address of a repository");
        assert!(!dir.has("ran") && !dir.has("../lab"));
    }
}

#[cfg(unix)]
#[test]
fn a_clone_goes_only_beside_the_project() {
    for path in ["../../far", "../.config/lab", ".git/modules/lab", "link/lab", "absent/../link/lab"] {
        let outer = project(&format!("lab = {{ path = '{path}', url = 'URL' }}"));
        let dir = outer.beside("deep/inner").init();
        let elsewhere = outer.beside("elsewhere");
        std::os::unix::fs::symlink(&elsewhere.path, dir.path.join("link")).unwrap();
        dir.write("entries.toml", outer.read("entries.toml")).ends(1, &["fetch"]).says("does not write");
        assert!(!dir.has(path) && !elsewhere.has("lab"), "{path}");
    }
}

#[test]
fn the_remote_is_called_origin_whatever_the_user_prefers() {
    let dir = project("lab = { path = '../lab', url = 'URL', rev = 'origin/main' }");
    dir.write("../.gitconfig", "[clone]\ndefaultRemoteName = upstream\n").run(&["fetch"]);
    dir.run(&["build"]);
}
