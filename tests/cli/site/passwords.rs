//! A password or token in the address of a repository is never published or printed.

use super::page::publishes;
use crate::harness::{Dir, entry};

const URL: &str = "https://reader:walrus&co@example.org/o/lab";

/// A project that cites `lab`, whose address is `url`, and whatever `evidence` lists.
fn with_lab(url: &str, evidence: &str) -> Dir {
    let repos = format!("[repos]\nlab = {{ path = '../lab', url = \"{url}\" }}\n");
    let project = Dir::project(&(repos + &entry("a", &format!("evidence = ['lab/notes.md:1', {evidence}]"))));
    project.beside("lab").init().write("notes.md", "A note.\n").commit();
    project
}

#[test]
fn a_proof_carries_the_settings_without_them() {
    let settings = "base_url = 'https://me:walrus@example.org/'\nrepo_url = 'https://walrus@example.org/o/r'\n\
                    # repo_url = 'https://example.org/o/r?access_token=walrus'\n";
    let project = Dir::project(&(settings.to_owned() + &entry("a", "definition = 'As in `ftp://name:example@host`.'")));
    project.run(&["build", "--proof"]).says("The proof leaves it out");
    assert!(!publishes(&project, "walrus") && publishes(&project, "ftp://name:example@host"));
    project.run(&["verify", "site"]).says("a password was taken out").says("are what the proof gives");
}

#[test]
fn the_committed_settings_stay_out_whatever_their_encoding() {
    let project = with_lab(URL, "");
    let text = format!("\u{feff}{}", project.read("entries.toml"));
    project.write("entries.toml", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>()).commit();
    project.run(&["build", "--proof"]);
    project.run(&["verify", "site"]);
    project.git(&["index-pack", "-o", "../own.idx", "site/proof/_project.pack"]);
    let index = std::fs::File::open(project.path.join("../own.idx")).unwrap();
    let objects = project.command("git").arg("show-index").stdin(index).output().unwrap().stdout;
    let has = |rev| String::from_utf8_lossy(&objects).contains(&project.git(&["rev-parse", rev]));
    assert!(has("HEAD") && !has("HEAD:entries.toml") && !publishes(&project, "walrus"));
}

#[test]
fn a_cited_line_is_shown_without_them_and_its_proof_is_refused() {
    let project = with_lab(URL, "'entries.toml', 'clone.sh:1'");
    project.write("clone.sh", format!("git clone {URL}\n")).commit();
    project.run(&["build"]);
    assert!(!publishes(&project, "walrus") && publishes(&project, "git clone https://***@example.org"));
    let before = project.files("site");
    project.ends(1, &["build", "--proof"]).says("would publish the password");
    assert!(project.files("site") == before);
}

#[test]
fn a_proof_is_refused_for_a_commit_message_an_earlier_version_or_an_escape() {
    let project = with_lab(URL, "");
    project.git(&["commit", "-q", "--allow-empty", "-m", &format!("Merge {URL}")]);
    project.ends(1, &["build", "--proof"]).says("would publish the password");

    let project = with_lab(URL, "");
    let cited = format!("'entries.toml:1@{}']", project.commit());
    let mended = project.read("entries.toml").replace("reader:walrus&co@", "").replace(", ]", &format!(", {cited}"));
    project.write("entries.toml", mended).commit();
    project.ends(1, &["build", "--proof"]).says("(`entries.toml`)");

    with_lab(&URL.replace('@', "\\u0040"), "").ends(1, &["build", "--proof"]).says("in `entries.toml`");
}

#[test]
fn no_message_or_report_shows_them() {
    let project = with_lab(URL, "");
    project.beside("lab").remove("");
    let entries = project.read("entries.toml");
    let misplaced = entries.replace("[repos]", &format!("base_url = '{URL}?'\n[repos]"));
    for text in [entries.clone(), misplaced, entries.replace("url =", "url"), entries.replace("url =", "uri =")] {
        project.write("entries.toml", text);
        for args in [&["audit"][..], &["audit", "--json"], &["build", "--proof", "--keep-going"]] {
            let run = project.ends(1, args);
            assert!(!(run.stdout.clone() + &run.stderr).contains("walrus"), "{}{}", run.stdout, run.stderr);
        }
        assert!(!publishes(&project, "walrus"));
    }
}

#[test]
fn gits_own_errors_are_passed_on_without_them() {
    let project = with_lab("file:///no/such/lab?token=walrus", "");
    project.beside("lab").remove("");
    let run = project.ends(1, &["fetch"]);
    assert!(!run.says("fatal: ").stderr.contains("walrus"), "{}", run.stderr);
}
