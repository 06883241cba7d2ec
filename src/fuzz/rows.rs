//! A study's rows, their chain, and the rules that they hold.

use std::collections::BTreeMap;

use crate::data::Dataset;
use crate::gate::Rule;
use crate::git::Digest;
use crate::ledger::{Chain, parse_row};

/// `#2` stands for the hash of line 2, so that a mutation reaches the rows after it.
const ROWS: &str = r##"{HEAD,"type":"seal","prev":null,"plan":{"title":"T","each":"m","label":"it","need":1,"inputs":{"m":{"repo":".","path":"m.json"}},"let":{"a":"it * b","b":"2"},"criteria":[{"id":"c","test":"a > 1","role":"claim","fails_if":"a < 0"}]},"documents":[],"fixed":{},"seen":[]}
{HEAD,"type":"result","prev":"#1","rule":"#1","exploratory":false,"inputs":{"m":PIN}}
{HEAD,"type":"amend","prev":"#2","reason":"R","plan":{"title":"T","documents":[{"repo":".","path":"d","lines":[[1,2]]}],"inputs":{"m":{"repo":".","path":"*","rev":"v"}},"criteria":[{"id":"c","test":"sum(m) > 1","role":"claim"}]},"documents":[PIN],"fixed":{"m":[PIN]},"seen":[]}
{HEAD,"type":"decision","prev":"#3","decision":"go","reason":"R","then":["T"],"results":["#2"]}
{HEAD,"type":"correction","prev":"#4","reason":"R","retract":"#2","lost_rows":["x"]}
{HEAD,"type":"withdrawal","prev":"#4","reason":"R"}
"##;

const TOKENS: &str = "{ } [ ] , : null true 2 1.0 #1 #2 #3 #4 PIN HEAD seal amend result decision correction withdrawal \
    claim validity report need need_subjects each it a b m no-go <<<<<<<";

fn spelled_out(short: &str) -> String {
    let (id, sha256) = ("1".repeat(40), "2".repeat(64));
    let pin = format!(r#"{{"repo":".","commit":"{id}","path":"m.json","blob":"{id}","sha256":"{sha256}"}}"#);
    let head = r#""format":2,"study":"s","at":"2026-01-05T09:00:00Z","by":"R""#;
    let mut lines: Vec<String> = short.replace("PIN", &pin).replace("HEAD", head).lines().map(str::to_owned).collect();
    for at in 0..lines.len().min(4) {
        let (mark, hash) = (format!("#{}", at + 1), Digest::of(lines[at].as_bytes()).to_string());
        lines[at + 1..].iter_mut().for_each(|line| *line = line.replace(&mark, &hash));
    }
    lines.join("\n")
}

#[test]
fn a_chain_has_findings_or_every_row_leads_back_to_its_seal() {
    assert!(Chain::parse("s.jsonl", spelled_out(ROWS).as_bytes()).findings.is_empty());
    let inputs = BTreeMap::from([("m".to_owned(), Dataset::parse("m.json", b"[1, 0.25]", 0).unwrap().value())]);
    super::fuzz("rows", &[ROWS], TOKENS, |bytes| {
        let chain = Chain::parse("s.jsonl", spelled_out(&String::from_utf8_lossy(bytes)).as_bytes());
        if let Some(finding) = chain.findings.first() {
            assert!(chain.findings.iter().all(|finding| finding.is_error() && finding.at.line() > 0));
            return finding.fault.message.clone();
        }
        for link in &chain.links {
            assert_eq!(chain.lineage(link).last().unwrap().row.body.word(), "seal");
            let written = serde_json::to_string(&link.row).unwrap();
            assert_eq!(serde_json::to_string(&parse_row(&written).unwrap()).unwrap(), written);
        }
        let judged = chain.rules().map(|(_, sealed)| match Rule::compile(&sealed.plan) {
            Ok(rule) => {
                assert_eq!(rule.judge(&inputs).verdict, rule.verdict(&inputs));
                rule.verdict(&inputs).word().to_owned()
            }
            Err(faults) => faults[0].fault.message.clone(),
        });
        judged.collect()
    });
}
