//! Each plan of `new --template`, from `new` to `gate`, on tables as R's `write.csv` writes them.

use crate::harness::Dir;

/// A table without its row names. Each row starts with its id.
#[derive(Clone)]
struct Table {
    columns: &'static str,
    rows: Vec<String>,
}

impl Table {
    fn new(columns: &'static str, size: i32, row: impl Fn(i32) -> String) -> Self {
        Self { columns, rows: (0..size).map(row).collect() }
    }

    fn csv(&self) -> String {
        let header = format!("\"\",\"{}\"\n", self.columns.replace(',', "\",\""));
        self.rows.iter().zip(1..).fold(header, |csv, (row, name)| csv + &format!("\"{name}\",{row}\n"))
    }

    fn edited(&self, edit: impl FnOnce(&mut Vec<String>)) -> Self {
        let mut table = self.clone();
        edit(&mut table.rows);
        table
    }

    fn with_last_id(&self, id: &str) -> Self {
        self.edited(|rows| {
            let last = rows.last_mut().unwrap();
            last.replace_range(..last.find(',').unwrap(), id);
        })
    }
}

/// From −50 to 50, in a scattered order that `stride` picks.
fn noise(at: i32, stride: i32) -> i32 {
    (at + 7) * (at + 7) * stride % 101 - 50
}

/// As [`noise`], with a sum of exactly zero over any even number of rows from the first.
fn balanced(at: i32, stride: i32) -> i32 {
    noise(at / 2, stride) * if at % 2 == 0 { 1 } else { -1 }
}

fn sealed(template: &str) -> Dir {
    let dir = Dir::project("");
    dir.run(&["new", "s", "--template", template]);
    dir.run(&["seal", "s"]);
    dir.commit();
    dir
}

/// Records the table as the first result in a clone of the sealed project, and gives the verdict of `gate`.
#[track_caller]
fn verdict(sealed: &Dir, table: &Table) -> String {
    let dir = sealed.clone_to("run", &[]);
    dir.write("results/s.csv", table.csv()).commit();
    dir.run(&["record", "s"]);
    dir.commit();
    let gate = dir.try_run(&["gate", "s", "--json"]);
    let study = gate.json();
    let passes = study["verdict"] == "pass";
    assert_eq!((gate.status, study["clean"] == true), (if passes { 0 } else { 3 }, passes), "{study:#}");
    dir.remove("");
    study["verdict"].as_str().unwrap().to_owned()
}

/// The table passes, and does not once it is cut short, extended, or has a repeated id, no id or a missing value.
#[track_caller]
fn passes_only_as_planned(dir: &Dir, table: &Table) {
    assert_eq!(verdict(dir, table), "pass");
    let added = table.with_last_id("999").rows.pop().unwrap();
    assert_eq!(verdict(dir, &table.edited(|rows| _ = rows.pop())), "void");
    assert_eq!(verdict(dir, &table.edited(|rows| rows.push(added))), "void");
    assert_eq!(verdict(dir, &table.with_last_id("0")), "void");
    assert_ne!(verdict(dir, &table.with_last_id("NA")), "pass");
    let missing = table.edited(|rows| rows[0] = format!("{},NA", rows[0].rsplit_once(',').unwrap().0));
    assert_eq!(verdict(dir, &missing), "undecidable");
}

/// Two groups whose means differ by exactly `tenths` / 10, with a standard deviation of about 9.
fn groups(per_group: i32, tenths: i32) -> Table {
    Table::new("participant,condition,score", 2 * per_group, |at| {
        let (condition, mean) = if at < per_group { ("treatment", 500 + tenths) } else { ("control", 500) };
        format!("{at},\"{condition}\",{}e-1", mean + 3 * balanced(at, 3))
    })
}

#[track_caller]
fn needs_two_equal_groups(dir: &Dir, table: &Table) {
    assert_eq!(verdict(dir, &table.edited(|rows| rows.push("999,\"pilot\",50".into()))), "void");
    assert_eq!(verdict(dir, &table.edited(|rows| rows[0] = rows[0].replace("treatment", "control"))), "void");
}

#[test]
fn two_groups() {
    let dir = sealed("two-groups");
    passes_only_as_planned(&dir, &groups(64, 60));
    needs_two_equal_groups(&dir, &groups(64, 60));
    let found = [25, 0, -60].map(|tenths| verdict(&dir, &groups(64, tenths)));
    assert_eq!(found, ["inconclusive", "fail", "fail"]);
}

#[test]
fn paired() {
    let pairs = |tenths: i32, spread: i32| {
        Table::new("participant,before,after", 34, |at| {
            let before = 500 + 9 * noise(at, 5);
            format!("{at},{before}e-1,{}e-1", before + tenths + spread * balanced(at, 3))
        })
    };
    let dir = sealed("paired");
    passes_only_as_planned(&dir, &pairs(60, 3));
    let found = [pairs(25, 3), pairs(0, 3), pairs(-60, 3)].map(|table| verdict(&dir, &table));
    assert_eq!(found, ["inconclusive", "fail", "fail"]);
    assert_eq!(verdict(&dir, &pairs(20, 1)), "pass", "a small change that is significant bears the claim out");
}

#[test]
fn equivalence() {
    let dir = sealed("equivalence");
    passes_only_as_planned(&dir, &groups(70, 5));
    needs_two_equal_groups(&dir, &groups(70, 5));
    let found = [40, -60, 90, -90].map(|tenths| verdict(&dir, &groups(70, tenths)));
    assert_eq!(found, ["inconclusive", "inconclusive", "fail", "fail"]);
}

#[test]
fn regression() {
    // The predictor goes with the covariate, so a fit that left the covariate out would always find a slope.
    let sample = |slope: i32, spread: i32| {
        Table::new("participant,outcome,predictor,covariate", 55, |at| {
            let covariate = noise(at / 2, 5);
            let predictor = covariate + noise(at / 2, 7);
            format!("{at},{},{predictor},{covariate}", slope * predictor + 4 * covariate + spread * balanced(at, 3))
        })
    };
    let dir = sealed("regression");
    passes_only_as_planned(&dir, &sample(1, 1));
    let found = [sample(0, 4), sample(0, 0).edited(|rows| rows[0] = "0,1,0,0".into()), sample(-1, 1)];
    assert_eq!(found.map(|table| verdict(&dir, &table)), ["inconclusive", "fail", "fail"]);
}

#[test]
fn seeds() {
    let runs = |gain: i32, spread: i32| {
        Table::new("seed,method,baseline", 10, |at| {
            let baseline = 8000 + 4 * noise(at, 5);
            format!("{at},0.{},0.{baseline}", baseline + gain + spread * balanced(at, 3))
        })
    };
    let dir = sealed("seeds");
    passes_only_as_planned(&dir, &runs(200, 1));
    assert_eq!(verdict(&dir, &runs(200, 1).edited(|rows| rows.reverse())), "pass");
    assert_eq!(verdict(&dir, &runs(200, 1).with_last_id("42")), "void");
    let found = [runs(50, 9), runs(0, 1), runs(-200, 1)].map(|table| verdict(&dir, &table));
    assert_eq!(found, ["inconclusive", "fail", "fail"]);
}

#[test]
fn auroc() {
    // Items come in pairs with the same noise, so a skill of 0 is an AUROC of exactly 0.5.
    let scores = |skills: [i32; 3]| {
        Table::new("item,label,model,untrained,bag_of_words", 400, |at| {
            let [model, untrained, words] = [0, 1, 2].map(|k| noise(at / 2, [3, 5, 7][k]) + at % 2 * skills[k]);
            format!("{at},{},{model},{untrained},{words}", at % 2)
        })
    };
    let dir = sealed("auroc");
    passes_only_as_planned(&dir, &scores([50, 0, 10]));
    assert_eq!(verdict(&dir, &scores([50, 0, 10]).edited(|rows| rows.push("999,2,0,0,0".into()))), "void");
    let found = [[50, 0, 45], [30, 0, 60], [30, 60, 0], [-10, -60, -60]].map(|skills| verdict(&dir, &scores(skills)));
    assert_eq!(found, ["inconclusive", "fail", "fail", "fail"]);
}

#[test]
fn the_help_and_a_wrong_name_list_the_templates() {
    let dir = Dir::project("");
    let (help, refusal) = (dir.run(&["new", "--help"]), dir.ends(2, &["new", "s", "--template", "anova"]));
    for name in ["two-groups", "paired", "equivalence", "regression", "seeds", "auroc"] {
        assert!(help.stdout.contains(name), "{}", help.stdout);
        refusal.says(name);
    }
    assert!(!dir.has("ledger/s.toml"));
}
