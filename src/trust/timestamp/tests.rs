use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn stored(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format-2-timestamps").join(path)
}

fn trusting(files: &[PathBuf]) -> Authorities {
    let read = |path| Certificate::all_in("root.pem", &fs::read(path).unwrap()).unwrap();
    Authorities { project: files.iter().flat_map(read).collect(), reader: Vec::new() }
}

/// One token signed with RSA through an intermediate, and one with ECDSA.
fn samples() -> (Authorities, Vec<Vec<u8>>) {
    let paths = fs::read_dir(stored(TOKENS)).unwrap().map(|entry| entry.unwrap().path());
    let mut tokens: Vec<_> =
        paths.filter(|path| path.extension().is_some()).map(|path| fs::read(path).unwrap()).collect();
    tokens.sort();
    assert_eq!(tokens.len(), 2);
    (trusting(&[stored("rsa.pem"), stored("ecdsa.pem")]), tokens)
}

fn meaning(authorities: &Authorities, reply: &[u8]) -> Result<(Digest, DateTime<Utc>, Witness), Invalid> {
    let token = Token::parse(reply)?;
    Ok((token.row()?, token.time, authorities.witness(&token)?))
}

#[test]
fn any_changed_byte_is_refused_but_for_a_status_that_still_grants() {
    let (authorities, tokens) = samples();
    for token in tokens {
        let original = meaning(&authorities, &token).unwrap();
        let accepted = (0..token.len()).filter_map(|at| {
            let mut changed = token.clone();
            changed[at] ^= 1;
            Some((at, meaning(&authorities, &changed).ok()?))
        });
        assert_eq!(accepted.collect::<Vec<_>>(), [(8, original)]);
    }
}

#[test]
fn a_token_that_is_cut_short_or_has_bytes_after_it_is_refused() {
    let (authorities, tokens) = samples();
    for token in tokens {
        assert!((0..token.len()).all(|length| Token::parse(&token[..length]).is_err()));
        assert_eq!(meaning(&authorities, &[&token[..], b"\n"].concat()), Err(Invalid::Malformed));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3161), failure_persistence: None, ..ProptestConfig::with_cases(1000) })]

    #[test]
    fn no_edits_give_another_row_time_or_authority(
        which in 0..2_usize,
        edits in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..3),
    ) {
        let (authorities, tokens) = samples();
        let mut changed = tokens[which].clone();
        edits.iter().for_each(|(at, byte)| *at.get_mut(&mut changed) = *byte);
        if let Ok(found) = meaning(&authorities, &changed) {
            prop_assert_eq!(Ok(found), meaning(&authorities, &tokens[which]));
        }
    }
}

#[test]
fn a_pem_file_is_read_as_people_save_it() {
    let [rsa, ecdsa] = ["rsa.pem", "ecdsa.pem"].map(|name| fs::read_to_string(stored(name)).unwrap());
    let read = |bytes: &[u8]| Certificate::all_in("root.pem", bytes).map_err(|fault| fault.message);
    let fingerprints =
        |text: &str| read(text.as_bytes()).unwrap().iter().map(Certificate::fingerprint).collect::<Vec<_>>();
    let both = format!("{rsa}{ecdsa}");
    assert_eq!(fingerprints(&both).len(), 2);
    for variant in [
        format!("\u{feff}{rsa}\u{feff}{ecdsa}").replace('\n', "\r\n"),
        format!("# Two roots\n\n{rsa}subject=CN = Other\n{ecdsa}"),
        format!("{}{}", rsa.trim(), ecdsa.trim()),
        both.replace('\n', " \n  "),
    ] {
        assert_eq!(fingerprints(&variant), fingerprints(&both));
    }
    assert_eq!(read(&[b"# Autorit\xe9\r\n", both.as_bytes()].concat()).unwrap().len(), 2);
    assert!(read(&read(rsa.as_bytes()).unwrap()[0].der).unwrap_err().contains("in DER"));
    assert!(read(b"<html>").unwrap_err().contains("no certificate"));
    assert!(read(&rsa.as_bytes()[..300]).unwrap_err().contains("cannot be read"));
    assert!(read(format!("{rsa}-----BEGIN PRIVATE KEY-----").as_bytes()).unwrap_err().contains("private key"));
}

#[test]
#[ignore = "ENCYCLO_REAL_TOKENS must name a folder of real replies (.tsr) and their authorities' certificates (.pem)"]
fn the_tokens_of_real_authorities_verify() {
    let folder = fs::read_dir(std::env::var_os("ENCYCLO_REAL_TOKENS").unwrap()).unwrap();
    let paths: Vec<PathBuf> = folder.map(|entry| entry.unwrap().path()).collect();
    let ending = |wanted| paths.iter().filter(move |path| path.extension().is_some_and(|own| own == wanted)).cloned();
    let authorities = trusting(&ending("pem").collect::<Vec<_>>());
    assert!(ending("tsr").count() > 0);
    for path in ending("tsr") {
        let token = Token::parse(&fs::read(&path).unwrap()).unwrap();
        println!("{}: {}, {:?}", path.display(), rfc_3339(token.time), authorities.witness(&token).unwrap());
    }
}
