//! Each result stands beside its own rule's words and its own numbers, and typed names and dates are said to be so.

use super::page::{Page, build};
use super::truth::amend;
use crate::harness::{BAD, Dir, GAIN, GOOD, RESULT, entry, plan, plan_with};

fn speaking_plan() -> String {
    let plan = plan_with("claim = 'It **scores** `= r.model`.'", RESULT, GAIN);
    plan.replace("\"The model gains\"", r"'A gain in $\alpha$'") + "text = 'It got `= r.model`.'\n"
}

/// A failure, then a pass, then an amendment with other words and another input.
fn twice_run_and_amended() -> Dir {
    let project = Dir::project("base_url = 'https://example.org/'");
    project.seal("s", &speaking_plan());
    project.record("s", BAD);
    project.record("s", GOOD);
    amend(
        &project,
        &speaking_plan().replace("A gain", "A leap").replace("It **", "Anew it **").replace(RESULT, "new.json"),
    );
    build(&project);
    project
}

#[test]
fn each_result_has_its_own_live_values() {
    let page = Page::of(&twice_run_and_amended(), "study/s.html");
    page.part("criteria").shows("It got 0.62.").shows("It got = r.model.");
    page.part("results").shows("It got 0.81.").shows("Judged as A gain in α: It scores 0.81.").lacks("0.62");
    page.part("verdict").shows("A gain in α").shows("It scores 0.62.").shows("Anew it scores = r.model.");
}

#[test]
fn each_item_of_the_feed_has_the_words_of_its_own_row() {
    let project = twice_run_and_amended();
    let feed = Page::of(&project, "feed.xml");
    feed.shows("A gain in α: seal").shows("A leap in α: amend").lacks("Anew");
    let items: Vec<&str> = feed.html.split("<entry>").skip(1).collect();
    let item = |title: &str| *items.iter().find(|item| item.contains(title)).unwrap();
    assert!(item("result (fail").contains("It scores 0.62.") && item("result (pass").contains("It scores 0.81."));
    assert!(items.iter().all(|item| item.contains("are not checked")));
    Page::of(&project, "ledger.html").shows("A gain in α").lacks("alpha");
}

#[test]
fn the_commit_of_a_fixed_input_is_a_link_and_its_date_is_not_vouched_for() {
    let project = Dir::project("");
    let commit = project.write("old.json", GOOD).commit();
    project.seal("s", &plan(GAIN).replace("[inputs]", &format!("[inputs]\nold = 'old.json@{commit}'")));
    build(&project);
    let criteria = Page::of(&project, "study/s.html").part("criteria");
    criteria.follow(&project).shows(&commit).shows("name and date are as its maker gave them");
}

#[test]
fn the_next_entry_is_the_next_on_the_front_page() {
    let titles = [("a", "Alpha"), ("b", "(Beta) prior"), ("l", "Łojasiewicz"), ("z", "Zeta")];
    let entries: String = titles.map(|(id, title)| entry(id, "").replace(&format!("About {id}"), title)).concat();
    let project = Dir::project(&entries);
    build(&project);
    for pair in titles.windows(2) {
        let [earlier, later] = [pair[0].0, pair[1].0].map(|id| format!("entry/{id}.html"));
        assert!(Page::of(&project, &earlier).html.contains(&format!("rel=\"next\" href=\"../{later}\"")));
        assert!(Page::of(&project, &later).html.contains(&format!("rel=\"prev\" href=\"../{earlier}\"")));
    }
}
