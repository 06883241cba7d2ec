//! A site and its packs on the way to a reader: through git, a host and other systems.

use serde_json::Value;

use crate::harness::{Dir, GAIN, GOOD, entry, plan};

fn with_study() -> Dir {
    let project = Dir::project(&entry("a", "studies = ['s']"));
    project.seal("s", &plan(GAIN));
    project.record("s", GOOD);
    project
}

#[test]
fn a_site_verifies_in_a_checkout_with_autocrlf_even_without_its_dotfiles() {
    let project = with_study();
    project.run(&["build", "--proof", "--out", "../pages"]);
    let pages = project.beside("pages").init();
    assert!(pages.has(".nojekyll"));
    pages.commit();
    let exact = pages.clone_to("exact", &["-c", "core.autocrlf=true"]);
    assert!(exact.files("study") == pages.files("study"));
    pages.remove(".gitattributes").remove(".nojekyll").remove(".encyclo-manifest").commit();
    let converted = pages.clone_to("converted", &["-c", "core.autocrlf=true"]);
    assert!(converted.files("study") != pages.files("study"));
    exact.run(&["verify", "--strict", "."]);
    converted.run(&["verify", "--strict", "."]);
    converted.write("index.html", converted.read("index.html") + "\r\n");
    converted.ends(1, &["verify", "."]).says("index.html: changed");
}

#[test]
fn the_authors_own_settings_for_a_host_are_kept() {
    let project = with_study();
    project.write("site/.gitattributes", "*.png binary\n").write("site/.nojekyll", "\n");
    for _ in 0..2 {
        project.run(&["build", "--proof"]);
        project.run(&["verify", "site"]);
        assert_eq!(project.read("site/.gitattributes"), "*.png binary\n");
    }
}

#[test]
fn names_that_windows_cannot_hold_are_pointed_out_and_keep_their_addresses() {
    let project = Dir::project(&format!("[[registry]]\nfiles = 'plans/*'\n{}", entry("Con", "was = ['nul.old']")));
    project.write("plans/prn.md", "A plan.").commit();
    project.run(&["new", "aux"]).says("Windows cannot hold `ledger/aux.toml`");
    project.write("ledger/aux.toml", plan(GAIN)).run(&["seal", "aux"]).says("Windows cannot hold `ledger/aux.toml`");
    project.commit();
    project.run(&["audit"]).says("Windows cannot hold `ledger/aux.toml`");
    let run = project.run(&["build", "--strict"]);
    for page in ["entry/Con.html", "entry/nul.old.html", "study/aux.html", "study/aux.svg", "document/prn.html"] {
        run.says(&format!("Windows cannot hold `{page}`"));
        assert!(project.has(&format!("site/{page}")));
    }
}

#[test]
fn a_repository_named_like_the_projects_pack_gets_another() {
    let citing = entry("a", "evidence = ['_project/notes.md:1', 'own.md:1']");
    let project = Dir::project(&format!("[repos]\n_project = '../lab'\n{citing}"));
    let lab = project.beside("lab").init();
    lab.write("notes.md", "theirs\n").commit();
    project.write("own.md", "ours\n").commit();
    project.run(&["vendor"]);
    lab.remove("");
    project.remove(".git").run(&["build", "--proof"]);
    project.run(&["verify", "site"]);
}

#[test]
fn split_packs_are_read_and_their_parts_go_when_they_are_stale() {
    let project = with_study();
    project.run(&["vendor"]);
    let (whole, studies) = (project.files("ledger/vendor"), project.report()["studies"].clone());
    let (first, second) = whole["_project.pack"].split_at(100);
    let mut manifest: Value = serde_json::from_slice(&whole["manifest.json"]).unwrap();
    (manifest["format"], manifest["parts"]) = (2.into(), serde_json::json!({ ".": 2 }));
    let vendor = project.inside("ledger/vendor");
    vendor.write("_project.pack.001", first).write("_project.pack.002", second).remove("_project.pack");
    vendor.write("manifest.json", manifest.to_string());
    assert_eq!(project.remove(".git").report()["studies"], studies);
    project.run(&["vendor"]);
    assert!(project.files("ledger/vendor") == whole);
}

#[test]
fn a_pack_is_about_as_tight_as_gits_whatever_gits_settings() {
    let project = with_study();
    let change = |n: usize| format!("M 644 inline runs/{}.txt\ndata 4\n{n:04}\n", n % 100);
    let commit = "commit refs/heads/long\ncommitter A <a@example.org> 1800000000 +0000\ndata 0\n";
    let start = format!("{commit}from {}\n{}", project.commit(), (0..100).map(change).collect::<String>());
    let steps: String = (100..500).map(|n| format!("{commit}{}", change(n))).collect();
    let stream = project.beside("stream");
    let stream = std::fs::File::open(stream.write("steps", start + &steps).path.join("steps")).unwrap();
    assert!(project.command("git").args(["fast-import", "--quiet"]).stdin(stream).status().unwrap().success());
    project.git(&["checkout", "-q", "long"]);
    project.git(&["repack", "-adfq"]);
    project.run(&["build", "--proof"]);
    let ours = project.files("site/proof");
    let gits = project.files(".git/objects/pack").into_iter().find(|(name, _)| name.ends_with(".pack")).unwrap().1;
    assert!(ours["_project.pack"].len() * 2 < gits.len() * 3);

    let home = project.beside("other-home");
    home.write(".gitconfig", "[pack]\ndeltaCacheSize = 1\nwindowMemory = 1\n");
    assert!(project.encyclo().env("HOME", &home.path).args(["build", "--proof"]).output().unwrap().status.success());
    assert!(project.files("site/proof") == ours);
}
