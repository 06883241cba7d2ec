//! A project on disk keeps to itself.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::symlink;

use crate::project::{Files, Folder};

#[test]
fn nothing_outside_the_project_is_read() {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path().join("project");
    for folder in [".git", "more/deep"] {
        fs::create_dir_all(root.join(folder)).unwrap();
    }
    for file in ["../outside", ".git/config", "more/deep/a"] {
        fs::write(root.join(file), "text").unwrap();
    }
    for (link, target) in [("out", "../outside"), ("up", ".."), ("git", ".git/config"), ("more/in", "deep/a")] {
        symlink(target, root.join(link)).unwrap();
    }
    fs::File::create(root.join("huge")).unwrap().set_len(1 << 30).unwrap();
    let folder = Folder::new(&root);
    let absolute = scratch.path().join("outside");
    for path in ["../outside", absolute.to_str().unwrap(), "out", "up/outside", ".git/config", "git", "more"] {
        assert!(folder.read(path).is_err(), "{path}");
    }
    assert!(folder.read("huge").unwrap_err().contains("limit"));
    assert_eq!(folder.read("more/in").unwrap().unwrap(), b"text");
    assert_eq!(folder.read("absent"), Ok(None));
    assert_eq!(folder.list("more"), ["more/deep/a", "more/in"]);
    assert!(folder.list("up").is_empty());
}
