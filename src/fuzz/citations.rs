//! Citations and their globs.

use crate::git::{Citation, Pattern};

const SEEDS: [&str; 5] = [
    "lab/notes.md:12-20,31@v1.0",
    "results\\a b.json",
    "./runs/seed-[0-9]*.json",
    "icons/plot@2x.svg@",
    "lab/**/{a,b}?.csv",
];

const TOKENS: &str = "/ // . .. ./ ../ : :3 - – , @ @HEAD * ** ? [ ] [! { } lab lab/ C:";

#[test]
fn a_citation_stays_in_its_repository_and_a_path_matches_its_own_pattern() {
    super::fuzz("citations", &SEEDS, TOKENS, |bytes| {
        let citation = match Citation::parse(&String::from_utf8_lossy(bytes), |name| name == "lab") {
            Ok(citation) => citation,
            Err(fault) => return fault.hint,
        };
        assert!(citation.path.split('/').all(|segment| !["", ".", ".."].contains(&segment)));
        assert!(!citation.path.contains('\\') && citation.rev.as_deref() != Some(""));
        assert!(citation.lines.0.iter().all(|(first, last)| (1..=*last).contains(first)));
        assert_eq!(serde_json::from_value::<Citation>(serde_json::json!(citation)).unwrap(), citation);
        match Pattern::of(&citation) {
            Ok(pattern) => {
                assert!(pattern.matches(&citation.path) || citation.is_glob());
                format!("{:?}", [citation.is_glob(), citation.lines.is_whole(), citation.rev.is_some()])
            }
            Err(fault) => fault.message.rsplit('`').next().unwrap_or_default().to_owned(),
        }
    });
}
