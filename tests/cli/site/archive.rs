//! `export crate`.

use std::io::Cursor;

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::harness::{BAD, Dir, GAIN, entry, finish, plan};

const METADATA: &str = "unpacked/ro-crate-metadata.json";

fn failed(site: &str) -> Dir {
    let project = Dir::project(&format!("{site}\n{}", entry("a", "studies = ['s']")));
    project.seal("s", &plan(GAIN));
    project.record("s", BAD);
    project.commit();
    project
}

/// Exports the project, unpacks the archive, and gives its bytes.
fn unpack(project: &Dir) -> Vec<u8> {
    project.run(&["export", "crate", "--out", "out/deposit.zip"]);
    let bytes = project.files("out").into_values().next().unwrap();
    zip::ZipArchive::new(Cursor::new(&bytes)).unwrap().extract(project.path.join("unpacked")).unwrap();
    bytes
}

fn node(project: &Dir, id: &str) -> Value {
    let metadata: Value = serde_json::from_str(&project.read(METADATA)).unwrap();
    metadata["@graph"].as_array().unwrap().iter().find(|node| node["@id"] == id).unwrap().clone()
}

fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn an_archive_describes_its_files_and_verifies() {
    let project = failed("");
    let bytes = unpack(&project);
    project.run(&["verify", "--strict", "unpacked"]);
    project.ends(2, &["verify", "out/deposit.zip"]).says("unpacking");
    let root = node(&project, "./");
    assert_eq!(root["datePublished"].as_str().unwrap()[..19], project.git(&["log", "-1", "--format=%cI"])[..19]);
    assert_eq!(node(&project, root["license"]["@id"].as_str().unwrap())["name"], "No licence is stated");
    assert_eq!(node(&project, "#study/s/verdict")["value"], "fail");
    let mut files = project.files("unpacked");
    files.retain(|path, _| !path.starts_with('.') && path != "ro-crate-metadata.json");
    assert_eq!(root["hasPart"].as_array().unwrap().len(), files.len());
    for (path, bytes) in files.iter().filter(|(path, _)| *path != "proof/manifest.json") {
        let file = node(&project, path);
        assert_eq!([&file["sha256"], &file["contentSize"]], [&sha256(bytes), &bytes.len().to_string()]);
    }

    let clone = project.clone_to("elsewhere", &[]);
    finish(clone.encyclo().env("TZ", "Asia/Tokyo").args(["export", "crate", "--out", "out/other.zip"]));
    assert!(clone.files("out").into_values().next().unwrap() == bytes);
}

#[test]
fn authors_a_licence_and_odd_names_are_stated() {
    let licence = "https://creativecommons.org/licenses/by/4.0/";
    let project = failed(&format!("authors = ['Ada Byron']\nlicense = '{licence}'"));
    project.write("templates/assets/a é#.txt", "words").commit();
    unpack(&project);
    assert_eq!(node(&project, "./")["license"]["@id"], licence);
    assert_eq!(node(&project, "#author-1")["name"], "Ada Byron");
    assert_eq!(node(&project, "assets/a%20%C3%A9%23.txt")["encodingFormat"], "text/plain");
    project.run(&["verify", "unpacked"]);
}

#[test]
fn altered_metadata_does_not_verify() {
    let project = failed("");
    unpack(&project);
    let (honest, manifest) = (project.read(METADATA), project.read("unpacked/proof/manifest.json"));
    let forged = honest.replace("\"fail\"", "\"pass\"");
    let verify = || project.ends(1, &["verify", "unpacked"]);
    project.write(METADATA, &forged);
    verify().says("ro-crate-metadata.json: changed");
    let relisted = manifest.replace(&sha256(&honest), &sha256(&forged));
    project.write("unpacked/proof/manifest.json", &relisted);
    verify().says("ro-crate-metadata.json: changed");
    project.write("unpacked/proof/manifest.json", relisted.replace("\"release\": \"", "\"release\": \"9"));
    verify().says("does not give `s` its verdict, fail");
    project.write("unpacked/proof/manifest.json", manifest).remove(METADATA);
    verify().says("ro-crate-metadata.json: removed");
}

#[test]
fn caveats_are_named_before_the_deposit_and_other_files_are_kept() {
    let project = failed("");
    project.write("entries.toml", project.read("entries.toml") + "# More\n").write("data.xlsx", "PK\x03\x04");
    project.run(&["export", "crate", "--out", "d.zip"]).says("caveat: `entries.toml` is not as commit");
    project.ends(1, &["export", "crate", "--out", "data.xlsx"]).says("exists");
}
