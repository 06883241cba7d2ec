//! Statistical tests in the working, their plots, and the disclosure of a bootstrap over few clusters.

use crate::harness::{Dir, RESULT, plan, plan_with};

fn recorded(plan: &str, evidence: &str) -> Dir {
    let dir = Dir::project("");
    dir.seal("s", plan);
    dir.record("s", evidence);
    dir
}

fn rows(count: usize) -> String {
    format!("{:?}", (0..count).map(|row| 1 + row % 5).collect::<Vec<_>>())
}

/// The message of the one finding, if there is one.
#[track_caller]
fn disclosed(plan: &str, evidence: &str, verdict: &str) -> Option<String> {
    let report = recorded(plan, evidence).report();
    assert_eq!(report["studies"][0]["verdict"], verdict);
    let findings = report["findings"].as_array().unwrap();
    assert!(findings.len() <= 1 && findings.iter().all(|it| it["code"] == "few-clusters"), "{findings:#?}");
    findings.first().map(|finding| finding["message"].as_str().unwrap().to_owned())
}

#[test]
fn few_clusters_are_disclosed_beside_any_verdict() {
    assert!(disclosed(&plan("bootstrap(r).low > 0"), &rows(29), "pass").unwrap().contains("only 29 rows"));
    assert_eq!(disclosed(&plan("bootstrap(r).low > 0"), &rows(30), "pass"), None);
    assert!(disclosed(&plan("bootstrap(r, r).low > 9"), &rows(60), "fail").unwrap().contains("only 5 clusters"));
}

#[test]
fn few_clusters_are_found_behind_names_and_subjects_but_not_in_a_report() {
    let evidence = format!("[{}, {}]", rows(40), rows(5));
    let names = "let = { all_of = '[bootstrap(xs) for xs in r]', low = 'all_of[0].low', other = 'all_of[1].low' }";
    assert_eq!(disclosed(&plan_with(names, RESULT, "low > 0"), &evidence, "pass"), None);
    assert!(disclosed(&plan_with(names, RESULT, "other > 0"), &evidence, "pass").is_some());
    let reported =
        plan_with(names, RESULT, "low > 0") + "[[criterion]]\nid = 'b'\nrole = 'report'\ntest = 'other > 0'\n";
    assert_eq!(disclosed(&reported, &evidence, "pass"), None);
    let each = plan_with("each = 'r'\nlet = { b = 'bootstrap(it)' }", RESULT, "b.low > 0");
    assert!(disclosed(&each, &evidence, "pass").unwrap().contains("for `item 2`"));
    let lows = plan_with("each = '[bootstrap(xs).low for xs in r]'", RESULT, "it > 0");
    assert!(disclosed(&lows, &evidence, "pass").unwrap().contains("rests on `bootstrap(xs) for item 2`"));
}

#[test]
fn each_subject_has_its_own_test_in_the_terminal_and_on_the_page() {
    let plan = plan_with("each = 'r'\nlet = { b = 'bootstrap(it)', low = 'b.low' }", RESULT, "low > 0");
    let dir = recorded(&plan, "[[10, 11, 12], [20, 21, 22]]");
    let gate = dir.run(&["gate", "s"]);
    dir.run(&["build", "--out", "pages"]);
    let pages: Vec<String> = dir.files("pages").values().map(|page| String::from_utf8_lossy(page).into()).collect();
    let page = pages.iter().find(|page| page.contains("class=\"whisker\"")).unwrap();
    assert!(page.contains("<span>95% CI [10.00, 12.00],</span> <span>n = 3</span>"), "{page}");
    let page = page.replace("<span>", "").replace("</span>", "");
    let subjects = dir.run(&["gate", "s", "--json"]).json()["results"][0]["subjects"].clone();
    for (at, figures) in ["11.00, 95% CI [10.00, 12.00]", "21.00, 95% CI [20.00, 22.00]"].into_iter().enumerate() {
        let line = format!("Percentile bootstrap: p = .0009995, mean {figures}, n = 3");
        assert!(gate.stdout.contains(&line), "{}", gate.stdout);
        assert_eq!(
            subjects[at]["criteria"][0]["tests"],
            serde_json::json!([{ "call": "bootstrap(it)", "text": line }])
        );
        assert!(page.contains(&line) && page.contains(&format!("{figures}</text>")), "{page}");
    }
}

#[test]
fn fails_if_prints_a_test_again_only_with_other_digits() {
    for (bar, lines) in [("-1", 1), ("0.21", 2)] {
        let plan = plan_with("let = { t = 'ttest(r[0], r[1])' }", RESULT, "t.low > -9")
            + &format!("fails_if = 't.high <= {bar} and t.p < 0.05'\n");
        let sleep =
            "[[0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2], [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]]";
        let gate = recorded(&plan, sleep).run(&["gate", "s"]);
        assert_eq!(gate.stdout.matches("Welch's t(17.8) = −1.86, p = .079").count(), lines, "{}", gate.stdout);
    }
}

#[test]
fn an_unknown_interval_is_not_drawn_as_an_endless_one() {
    for (ys, is_drawn) in [("[1, 2, 4, 3]", true), ("[2, 4, 6, 8]", false)] {
        let dir = recorded(&plan("ols(r, [[1, 2, 3, 4]]).coef[1] > 0"), ys);
        dir.run(&["build", "--out", "pages"]);
        assert_eq!(dir.read("pages/study/s.html").contains("class=\"whisker\""), is_drawn, "{ys}");
    }
}
