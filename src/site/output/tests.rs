//! The output folder under rebuilds, kills, rivals and strangers.

use std::fs;
use std::path::Path;

use super::*;

fn build(dir: &Path, pages: &[&str]) -> Written {
    let output = Output::open(dir).unwrap();
    pages.iter().for_each(|page| output.write(page, page.as_bytes()).unwrap());
    output.finish().unwrap()
}

fn listing(dir: &Path) -> Vec<String> {
    let mut paths: Vec<_> = files_under(dir).map(|(path, _)| path).filter(|path| path != MANIFEST).collect();
    paths.sort();
    paths
}

#[test]
fn a_rebuild_touches_only_what_differs_and_removes_only_its_own() {
    let site = tempfile::tempdir().unwrap();
    let site = site.path();
    fs::write(site.join("CNAME"), "mine").unwrap();
    build(site, &["same", "edited", "longer", "old/deep/page", "shared/old"]);
    for (path, text) in [("edited", "EDITED"), ("longer", "longer!"), ("shared/mine", "mine")] {
        fs::write(site.join(path), text).unwrap();
    }
    assert_eq!(build(site, &["same", "edited", "longer"]), Written { files: 3, changed: 2, removed: 2 });
    assert_eq!(listing(site), ["CNAME", "edited", "longer", "same", "shared/mine"]);
    assert_eq!(fs::read(site.join("edited")).unwrap(), b"edited");
    assert!(!site.join("old").exists());
}

#[test]
fn a_folder_of_other_files_is_left_as_it_is() {
    let site = tempfile::tempdir().unwrap();
    fs::write(site.path().join("notes.md"), "mine").unwrap();
    assert!(matches!(Output::open(site.path()), Err(OutputError::Refused(_))));
    assert!(!site.path().join(MANIFEST).exists());
}

#[test]
fn a_file_that_no_build_wrote_is_never_replaced() {
    let site = tempfile::tempdir().unwrap();
    build(site.path(), &["index"]);
    fs::write(site.path().join("sitemap"), "mine").unwrap();
    for _ in 0..2 {
        let refusal = Output::open(site.path()).unwrap().write("sitemap", b"ours").unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::AlreadyExists);
    }
    build(site.path(), &["index"]);
    assert_eq!(fs::read(site.path().join("sitemap")).unwrap(), b"mine");
}

#[test]
fn the_next_build_heals_a_killed_one() {
    let (killed, clean) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let output = Output::open(killed.path()).unwrap();
    (0..90).for_each(|n| output.write(&format!("stale/{n}"), &[b'x'; 5_000]).unwrap());
    output.write("stale/large", &[b'x'; 100_000]).unwrap();
    drop(output);
    // Some of the small ones were still waiting.
    assert!((2..=90).contains(&listing(killed.path()).len()));
    File::options().append(true).open(killed.path().join(MANIFEST)).unwrap().write_all(b"\tmine").unwrap();
    fs::write(killed.path().join("mine"), "a torn line must not claim this").unwrap();
    build(killed.path(), &["b", "a"]);
    build(clean.path(), &["a", "b"]);
    assert_eq!(listing(killed.path()), ["a", "b", "mine"]);
    assert_eq!(fs::read(killed.path().join(MANIFEST)).unwrap(), fs::read(clean.path().join(MANIFEST)).unwrap());
}

#[test]
fn files_of_every_size_arrive_whole_from_all_threads() {
    use rayon::prelude::*;
    let site = tempfile::tempdir().unwrap();
    let file = |n: usize| (format!("{}/{n}", n % 3), vec![n as u8; n * n % 40_000]);
    let output = Output::open(site.path()).unwrap();
    (0..500).into_par_iter().map(file).for_each(|(path, bytes)| output.write(&path, &bytes).unwrap());
    assert_eq!(output.finish().unwrap(), Written { files: 500, changed: 500, removed: 0 });
    assert!((0..500).map(file).all(|(path, bytes)| fs::read(site.path().join(path)).unwrap() == bytes));
}

#[test]
fn a_file_that_cannot_be_created_is_named_though_it_waited() {
    let site = tempfile::tempdir().unwrap();
    let output = Output::open(site.path()).unwrap();
    output.write("entry/a", b"page").and(output.write("index", b"page")).unwrap();
    fs::remove_dir(site.path().join("entry")).unwrap();
    let error = output.finish().unwrap_err().to_string();
    assert!(error.starts_with(&format!("{}: ", site.path().join("entry/a").display())), "{error}");
}

#[test]
fn builds_at_once_take_turns() {
    let scratch = tempfile::tempdir().unwrap();
    let site = &scratch.path().join("site");
    std::thread::scope(|scope| {
        for n in 0..8 {
            scope.spawn(move || build(site, &[&format!("entry/{n}"), "index", &format!("study/{n}")]));
        }
    });
    let left = listing(site);
    assert_eq!(left, [left[0].clone(), "index".into(), left[0].replace("entry", "study")]);
}

#[cfg(unix)]
#[test]
fn links_and_manifests_do_not_lead_outside() {
    use std::os::unix::fs::symlink;
    let scratch = tempfile::tempdir().unwrap();
    let (site, outside) = (scratch.path().join("site"), scratch.path().join("outside"));
    build(&site, &[]);
    fs::create_dir(&outside).unwrap();
    let kept = outside.join("kept");
    fs::write(&kept, "kept").unwrap();
    fs::write(site.join(".nojekyll"), "").unwrap();
    symlink(&outside, site.join("entry")).unwrap();
    symlink(&kept, site.join("soft")).unwrap();
    fs::hard_link(&kept, site.join("hard")).unwrap();
    let lines = format!("{HEADER}\t../outside/kept\n\tentry/kept\n\t{}\n\t.nojekyll\n\tsoft\n\thard\n", kept.display());
    fs::write(site.join(MANIFEST), lines).unwrap();

    let output = Output::open(&site).unwrap();
    for path in ["entry/new", "../outside/new", ".git/config", MANIFEST] {
        assert!(output.write(path, b"page").is_err(), "{path}");
    }
    output.write("soft", b"page").and(output.write("hard", b"page")).unwrap();
    assert_eq!(output.finish().unwrap().removed, 0);

    symlink(&site, scratch.path().join("link")).unwrap();
    assert!(matches!(Output::open(&scratch.path().join("link/")), Err(OutputError::Refused(_))));
    fs::remove_file(site.join(MANIFEST)).and(symlink(&kept, site.join(MANIFEST))).unwrap();
    assert!(matches!(Output::open(&site), Err(OutputError::Refused(_))));
    assert_eq!((listing(&outside), fs::read(kept).unwrap()), (vec!["kept".to_owned()], b"kept".to_vec()));
}
