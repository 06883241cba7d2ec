//! Each limit on evidence and expressions, met by a process that has 1.5 GiB and a minute.

use crate::harness::{Dir, Run, finish};

#[track_caller]
fn capped(dir: &Dir, status: i32, args: &[&str]) -> Run {
    let script = "ulimit -v 1572864 && ulimit -t 60 && exec \"$@\"";
    let run = finish(dir.command("sh").args(["-c", script, "sh", env!("CARGO_BIN_EXE_encyclo")]).args(args));
    assert_eq!(run.status, status, "{:.300}", run.stderr);
    run
}

#[test]
fn evidence_past_a_limit_is_refused() {
    let dir = Dir::new();
    std::fs::File::create(dir.path.join("big.json")).unwrap().set_len(8 << 30).unwrap();
    capped(&dir, 1, &["eval", "1", "m=big.json"]).says("limit of 256 MiB");
    for (name, content, limit) in [
        ("deep.json", "[".repeat(1_000_000), "limit of 128"),
        ("deep.jsonl", "{\"a\":".repeat(1_000_000), "limit of 128"),
        ("exponent.json", "[1e999999999999999999999]".to_owned(), "limit of ±5,000"),
        ("exponent.csv", "x\n1e-5001\n".to_owned(), "limit of ±5,000"),
        ("digits.tsv", format!("x\n0.{}\n", "7".repeat(1_000_000)), "limit of 10,001 digits"),
    ] {
        capped(dir.write(name, content), 1, &["eval", "1", &format!("m={name}")]).says(limit);
    }
}

#[test]
fn an_expression_past_a_limit_is_refused() {
    let dir = Dir::new();
    dir.write("m.json", format!("{:?}", Vec::from_iter(0..1000)));
    let doubled = (0..40).fold("m".to_owned(), |inner, _| format!("[x + x for x in [{inner}]][0]"));
    for (source, limit) in [
        ("(".repeat(50_000), "limit of 128"),
        ("-".repeat(50_000) + "1", "limit of 128"),
        ("9 ** 9 ** 9 ** 9".to_owned(), "limit of ±5,000"),
        ("(1 + 1e-4000) ** 100000".to_owned(), "limit of 10⁸ steps"),
        (doubled, "limit of 10⁸ steps"),
        ("bootstrap(m, resamples=10000001)".to_owned(), "limit of 10¹⁰ bootstrap draws"),
    ] {
        capped(&dir, 1, &["eval", "--", &source, "m=m.json"]).says(limit);
    }
}
