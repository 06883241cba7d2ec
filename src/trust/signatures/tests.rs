use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ring::signature::{Ed25519KeyPair, KeyPair};
use sha2::{Digest, Sha256};
use ssh_key::private::Ed25519Keypair;
use ssh_key::public::{Ed25519PublicKey, SkEd25519};
use ssh_key::{LineEnding, PrivateKey};

use super::SignatureStatus::*;
use super::line::{Line, Options};
use super::*;
use crate::finding::SourceFile;

const PAYLOAD: &[u8] = b"tree\n\nWork\n";
/// 2026-01-05, 09:00 UTC.
const TIME: i64 = 1_767_603_600;

fn key() -> PrivateKey {
    Ed25519Keypair::from_seed(&[1; 32]).into()
}

/// `KEY` stands for the public key.
fn file(text: &str) -> std::sync::Arc<SourceFile> {
    SourceFile::new("signers", text.replace("KEY", &key().public_key().to_openssh().unwrap()))
}

fn signed(namespace: &str) -> String {
    key().sign(namespace, HashAlg::Sha512, PAYLOAD).unwrap().to_pem(LineEnding::LF).unwrap()
}

fn check(signature: &str, list: &str) -> Signature {
    let (signers, findings) = Signers::parse(&file(list));
    assert!(findings.is_empty(), "{findings:?}");
    Signature::of(&SignedCommit { signature: signature.into(), payload: PAYLOAD.into(), time: Some(TIME) }, &signers)
}

#[test]
fn the_list_decides_whose_key_it_is() {
    for (list, expected) in [
        ("# Staff\n\n \tada\tKEY her laptop", Ok("ada")),
        ("ada,bo KEY", Ok("ada")),
        ("\"Ada Byron,bo\" KEY", Ok("Ada Byron")),
        ("!guest@lab,*@lab KEY", Ok("*@lab")),
        ("ada,bo,!a?a KEY", Ok("bo")),
        ("ada NameSpaces=\"file,g*\" KEY", Ok("ada")),
        ("ada valid-after=\"202601050900\",valid-before=\"20260106Z\" KEY", Ok("ada")),
        ("ada valid-before=\"20260105090000\" KEY", Ok("ada")),
        ("old valid-before=\"20260105\" KEY\nnew KEY", Ok("new")),
        ("ada namespaces=\"file\" KEY\nada namespaces=\"git\" KEY", Ok("ada")),
        ("ada namespaces=\"*,!git\" KEY", Err(KeyNotAllowed)),
        ("ada valid-after=\"20260105090001\" KEY", Err(KeyNotAllowed)),
        ("ada valid-before=\"20260105085959\" KEY", Err(KeyNotAllowed)),
        ("ada cert-authority KEY", Err(UnlistedKey)),
        ("#ada KEY", Err(UnlistedKey)),
    ] {
        let found = check(&signed("git"), list);
        assert_eq!(found.signer.as_deref().ok_or(found.status), expected, "{list}");
    }
}

#[test]
fn a_faulty_line_is_named_and_allows_nobody() {
    for (line, cause) in [
        ("KEY ada@laptop", "names nobody"),
        ("# Keys\rada KEY", "carriage return"),
        ("Ada Byron KEY", "between the name and the key"),
        ("\"ada KEY", "not closed"),
        ("\u{202e}ada KEY", "control character"),
        ("ada ssh-ed25519 AAAAC3Nza", "no whole public key"),
        ("ada namespaces=git KEY", "double quotes"),
        ("ada namespaces=\"git\", KEY", "between the name and the key"),
        ("ada namespaces=\"a\",namespaces=\"git\" KEY", "twice"),
        ("ada valid-after=\"2026-01-01\" KEY", "YYYYMMDD"),
        ("ada valid-after=\"20260230\" KEY", "YYYYMMDD"),
        ("ada valid-after=\"20260102\",valid-before=\"20260101\" KEY", "not later"),
    ] {
        let (signers, findings) = Signers::parse(&file(&format!("# Staff\n{line}\n")));
        assert_eq!((findings.len(), findings[0].at.line()), (1, 2), "{line}");
        assert!(findings[0].message.contains(cause), "{line}: {}", findings[0].message);
        assert_eq!(signers.name_of(key().public_key().key_data(), Some(TIME)), Err(UnlistedKey));
    }
}

#[test]
fn a_signature_for_another_purpose_is_bad_and_shows_no_key() {
    let found = check(&signed("file"), "ada KEY");
    assert_eq!((found.status, found.signer, found.key), (Bad, None, None));
}

#[test]
fn a_signature_may_have_lines_of_any_width() {
    let armoured = signed("git");
    let lines: Vec<&str> = armoured.lines().collect();
    let [begin, body @ .., end] = &lines[..] else { unreachable!() };
    assert_eq!(check(&format!("{begin}\n{}\n{end}\n", body.concat()), "ada KEY").status, Verified);
}

#[test]
fn a_security_key_is_verified() {
    let (device, flags_and_counter) = (Ed25519KeyPair::from_seed_unchecked(&[2; 32]).unwrap(), [1, 0, 0, 0, 7]);
    let public = Ed25519PublicKey::try_from(device.public_key().as_ref()).unwrap();
    let public = KeyData::SkEd25519(SkEd25519::new(public, "ssh:"));
    let list = format!("ada {}", PublicKey::from(public.clone()).to_openssh().unwrap());
    for (payload, status) in [(PAYLOAD, Verified), (b"other", Bad)] {
        let data = Sha256::digest(SshSig::signed_data("git", HashAlg::Sha512, payload).unwrap());
        let bytes = device.sign(&[&Sha256::digest("ssh:")[..], &flags_and_counter, &data].concat());
        let inner = ssh_key::Signature::new(Algorithm::SkEd25519, [bytes.as_ref(), &flags_and_counter].concat());
        let signature = SshSig::new(public.clone(), "git", HashAlg::Sha512, inner.unwrap()).unwrap();
        assert_eq!(check(&signature.to_pem(LineEnding::LF).unwrap(), &list).status, status);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(17), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_line_reads_back_as_it_was_written(
        principals in "[a-zé@.*?][a-zé@.*?!, ]{0,20}",
        namespaces in proptest::option::of("[a-z*!, ]{0,12}"),
        valid_after in proptest::option::of(1..4_000_000_000_i64),
        blank in "[ \t]{1,3}",
        comment in "[ -~]{0,12}",
    ) {
        let after = valid_after.map(|time| chrono::DateTime::from_timestamp(time, 0).unwrap().naive_utc());
        let after = after.map(|time| format!("valid-after=\"{}Z\"", time.to_string().replace(['-', ' ', ':'], "")));
        let options: Vec<_> = namespaces.iter().map(|list| format!("namespaces=\"{list}\"")).chain(after).collect();
        let text = ["", &format!("\"{principals}\""), &options.join(","), "KEY", &comment].join(&blank);
        let options = Options { namespaces, valid_after, ..Options::default() };
        let line = Line { principals, options, key: key().public_key().key_data().clone() };
        prop_assert_eq!(Line::parse(&file(&text).text), Ok(Some(line)));
    }

    #[test]
    fn every_line_is_a_comment_a_signer_or_a_fault(
        text in r#"(ada| |\t|"|\\|,|=|#|é|KEY|namespaces=|valid-after="|20260101|Z|cert-authority){0,12}"#,
    ) {
        let is_comment = text.trim().is_empty() || text.trim().starts_with('#');
        let line = Line::parse(&file(&text).text);
        prop_assert_eq!(line == Ok(None), is_comment);
        prop_assert!(text.contains("KEY") || !matches!(line, Ok(Some(_))));
    }

    #[test]
    fn a_changed_signature_never_credits_another_name(at in 0..294_usize, character in "[A-Za-z0-9\n -]") {
        let mut signature = signed("git");
        let at = at % signature.len();
        signature.replace_range(at..=at, &character);
        let found = check(&signature, "ada KEY");
        prop_assert_eq!(found.signer.as_deref(), (found.status == Verified).then_some("ada"));
        prop_assert!(found.signer.is_none() || found.key == check(&signed("git"), "ada KEY").key);
    }
}
