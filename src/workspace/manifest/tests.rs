//! Packs as files: their names and parts, and reading them back.

use std::fs;

use super::*;
use crate::git::ObjectId;
use crate::project::Folder;

const PACK: &[u8] = include_bytes!("../../../tests/proof-1/site/proof/lab.pack");

/// A manifest for repositories that all have the same pack, and its files.
fn laid_out(repos: &[&str], part_bytes: usize) -> (Manifest, PackFiles) {
    let notes = Notes { commit: ObjectId::parse(&"a".repeat(40)), ..Notes::default() };
    let names = || repos.iter().map(|repo| repo.to_string());
    let mut manifest = Manifest { repos: names().map(|repo| (repo, notes.clone())).collect(), ..Manifest::default() };
    let files = manifest.lay_out(PROOF, names().map(|repo| (repo, Bytes::from(PACK))).collect(), part_bytes).unwrap();
    (manifest, files)
}

/// Writes the files, and indexes the pack of `lab` from them.
fn read_back(manifest: &Manifest, files: &PackFiles) -> Result<(), String> {
    let dir = tempfile::tempdir().unwrap();
    fs::create_dir(dir.path().join(PROOF)).unwrap();
    files.iter().for_each(|(path, bytes)| fs::write(dir.path().join(path), bytes).unwrap());
    fs::write(dir.path().join(Manifest::path(PROOF)), manifest.to_json()).unwrap();
    let folder: Arc<dyn Files + Send> = Arc::new(Folder::new(dir.path()));
    let packed = Manifest::read(&*folder, PROOF)?.unwrap().packed(&folder, PROOF, "lab").unwrap();
    packed.check().map_err(str::to_owned)
}

#[test]
fn packs_that_fit_keep_the_first_format() {
    let (manifest, files) = laid_out(&[OWN, "données", "lab"], PACK.len());
    assert_eq!(Vec::from_iter(files.keys()), ["proof/_project.pack", "proof/données.pack", "proof/lab.pack"]);
    assert_eq!(manifest.format, 1);
}

#[test]
fn a_pack_that_is_cut_anywhere_reads_back() {
    for part_bytes in [11, 100, PACK.len() / 2, PACK.len() - 1] {
        let (manifest, files) = laid_out(&["lab"], part_bytes);
        assert!(files.iter().all(|(path, part)| Manifest::is_pack_file(path) && part.len() <= part_bytes));
        assert_eq!(files.values().flatten().copied().collect::<Vec<u8>>(), PACK);
        assert_eq!((manifest.format, read_back(&manifest, &files)), (2, Ok(())));
    }
}

#[test]
fn a_missing_part_or_a_wrong_count_is_a_fault() {
    let (mut manifest, mut files) = laid_out(&["lab"], 500);
    for (count, fault) in [(1, ""), (0, "from 1 to 999"), (usize::MAX, "from 1 to 999")] {
        let manifest = Manifest { parts: [("lab".into(), count)].into(), ..manifest.clone() };
        assert!(read_back(&manifest, &files).unwrap_err().contains(fault));
    }
    files.remove("proof/lab.pack.002");
    assert_eq!(read_back(&manifest, &files).unwrap_err(), "`proof/lab.pack.002` is missing");
    manifest.format = FORMAT + 1;
    assert!(read_back(&manifest, &files).unwrap_err().contains("upgrade encyclo"));
}

#[test]
fn no_two_packs_share_a_name_on_any_system() {
    let long = "音".repeat(100);
    let repos = [OWN, "_project", "_Project", "aux", "COM1.data", "Élan", "élan", &long];
    let (manifest, files) = laid_out(&repos, PACK.len());
    let names: BTreeSet<String> = files.keys().map(|path| case_insensitive_name(path)).collect();
    assert!(names.len() == repos.len() && names.iter().all(|path| suits_windows(path) && path.len() < 255));
    assert_eq!((manifest.format, manifest.pack_path(PROOF, OWN).as_str()), (2, "proof/_project.pack"));
}
