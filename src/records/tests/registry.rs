//! Hash lines, renames and skipped numbers.

use crate::git::Digest;
use crate::records::SealCheck;
use crate::records::registry::{Fingerprint, check_seal, gaps};

#[test]
fn each_convention_verifies_until_the_text_changes() {
    for hashed in [
        "é\ncode_hash: sha256:\n  hash: sha256: # note\nend\n",
        "é\ncode_hash: sha256:ab\n  hash: sha256: # note\nend\n",
        "é\ncode_hash: sha256:ab\nend\n",
        "é\ncode_hash: sha256:ab\n  hash:\nend\n",
    ] {
        let sealed = format!("é\ncode_hash: sha256:ab\n  hash: sha256:{} # note\nend\n", Digest::of(hashed.as_bytes()));
        for saved in [sealed.clone(), format!("\u{feff}{}", sealed.replace('\n', "\r\n"))] {
            assert_eq!(check_seal(saved.as_bytes()), SealCheck::Ok, "{hashed}");
            assert_eq!(check_seal(saved.replace("end", "End").as_bytes()), SealCheck::Mismatch);
        }
    }
}

#[test]
fn a_placeholder_is_no_hash() {
    for text in
        ["", "hash: sha256:...", "hash: sha256:TBD", "hash: sha256:", "code_hash: sha256:ab", "a hash: sha256:ab"]
    {
        assert_eq!(check_seal(text.as_bytes()), SealCheck::None, "{text}");
    }
}

#[test]
fn similarity_is_the_share_of_the_larger_file() {
    let similarity = |a: &str, b: &str| Fingerprint::of(a.as_bytes()).similarity(&Fingerprint::of(b.as_bytes()));
    assert_eq!(similarity("a\nb\n", "b\r\na\r\n"), 100);
    assert_eq!(similarity("a\nb\n", "a\nb\nc\nd\n"), 50);
    assert_eq!(similarity("", ""), 0);
}

#[test]
fn skipped_numbers_keep_their_zeros() {
    assert_eq!(gaps(["P-008", "p-011", "P-009", "P-009", "draft"]), ["010"]);
    assert_eq!(gaps(["P-25-08", "P-26-10"]), ["09"]);
    assert_eq!(gaps(["P-25-1", "P-25-3", "P-26-1", "P-26-2"]), ["P-25-2"]);
    assert_eq!(gaps(["P-1", "P-999999999999"]), ["2 to 999999999998"]);
}
