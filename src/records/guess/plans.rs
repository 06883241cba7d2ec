//! Which files are plans of a study, by their name, folder, title and content; and which amend one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;
use rayon::prelude::*;

use super::{has_any, is_tests_or_templates, is_third_party, stem_and_ending, words};
use crate::records::lines::first_heading;
use crate::records::mentions::Names;
use crate::records::{SealCheck, registry};
use crate::text::folder_and_name;

/// Endings of documents. Where files differ only in their ending, the one that is listed first is taken for the source.
const PROSE: &[&str] = &["qmd", "rmd", "md", "markdown", "rst", "tex", "txt"];
const OPAQUE: &[&str] = &["docx", "doc", "odt", "pdf"];
const DATA: &[&str] = &["yaml", "yml", "json"];

/// Words that only a plan is called by.
const CERTAIN: &[&[&str]] = &[
    &["prereg"],
    &["preregistered", "plan"],
    &["preregistered", "protocol"],
    &["preregistered", "hypotheses"],
    &["preregistered", "predictions"],
    &["analysis", "plan"],
    &["analytic", "plan"],
    &["analysisplan"],
    &["preanalysis"],
    &["pre", "analysis"],
    &["registered", "report"],
    &["study", "protocol"],
    &["trial", "protocol"],
    &["aspredicted"],
];
/// Words that software uses too.
const DOUBTFUL: &[&[&str]] = &[
    &["protocol"],
    &["registration"],
    &["preregistered"],
    &["sap"],
    &["pap"],
    &["stage", "1"],
    &["stage1"],
    &["study", "plan"],
    &["experiment", "plan"],
    &["research", "plan"],
];
const NEVER: &[&str] = &["template", "templates", "boilerplate", "readme", "changelog", "license", "schema"];
/// Words for a file that is about a plan.
const ABOUT: &[&str] = &[
    "index",
    "example",
    "checklist",
    "guide",
    "guidelines",
    "howto",
    "tutorial",
    "manuscript",
    "paper",
    "finding",
    "findings",
    "result",
    "results",
    "outcome",
    "outcomes",
    "verdict",
    "summary",
    "report",
    "deviation",
    "deviations",
    "review",
    "reviews",
    "response",
    "reply",
    "certificate",
    "receipt",
    "seal",
    "seals",
    "hash",
    "hashes",
    "sha256",
    "manifest",
    "audit",
    "check",
    "verification",
    "compliance",
    "log",
    "notes",
    "status",
    "slides",
    "ledger",
    "scorecard",
    "erratum",
    "errata",
    "timestamp",
];
const AMENDING: &[&str] = &["amendment", "amendments", "addendum", "addenda", "amend"];

/// Signs of a study's design. Each counts once.
const RESEARCH: &[&str] = &[
    "hypothes",
    "sample size",
    "primary outcome",
    "primary endpoint",
    "confirmatory",
    "exploratory",
    "p-value",
    "p < ",
    "p<0",
    "statistical",
    "effect size",
    "exclusion criteria",
    "stopping rule",
    "confidence interval",
    "falsif",
    "osf.io",
    "t-test",
    "anova",
    "bootstrap",
    "power analysis",
    "dependent variable",
    "data collection",
    "preregist",
    "pre-regist",
    "randomis",
];
const SOFTWARE: &[&str] = &[
    "sign up",
    "sign-up",
    "signup",
    "password",
    "log in",
    "ticket",
    "their email",
    "users can",
    "codebase",
    "refactor",
    "frontend",
    "linter",
    "clippy",
    "static analysis",
];
/// What a plan says of itself near its start.
const BEFOREHAND: &[&str] =
    &["written before any", "registered before", "frozen before", "committed before any", "before any data"];
/// How much of a text is searched for signs, and how much of it is its start.
const SEARCHED: usize = 64 << 10;
const START: usize = 1000;

/// What showed a file to be a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    Name,
    Folder,
    Title,
    Content,
}

#[derive(Debug, Default, PartialEq)]
pub struct Plans<'a> {
    pub plans: BTreeSet<&'a str>,
    /// Each with its plan.
    pub amendments: BTreeMap<&'a str, &'a str>,
}

/// Whether a file's text is worth reading, or its name alone may show it to be a plan.
pub fn may_be_plan(path: &str) -> bool {
    let ((stem, ending), folder) = (stem_and_ending(path), folder_and_name(path).0);
    let is_named = || phrase_in(&words(stem), CERTAIN).or(phrase_in(&words(stem), DOUBTFUL)).is_some();
    let is_known =
        PROSE.contains(&ending.as_str()) || [OPAQUE, DATA, &[""]].concat().contains(&ending.as_str()) && is_named();
    is_known
        && !stem.starts_with(['.', '~'])
        && !folder.split('/').any(|folder| is_third_party(folder) || is_tests_or_templates(folder))
}

/// A PDF or a Word file, whose versions can be told apart but not compared.
pub fn is_opaque(path: &str) -> bool {
    OPAQUE.contains(&stem_and_ending(path).1.as_str())
}

/// `files` are those that [`may_be_plan`]: each with its text, which is empty if there is none, and whether it is gone.
/// One that is gone counts only if its name or folder shows it to have been a plan.
pub fn find<'a>(files: &[(&'a str, &str, bool)]) -> Plans<'a> {
    let is_plan = |(path, text, is_deleted): &&(&str, &str, bool)| {
        sign(path, text).is_some_and(|sign| !is_deleted || sign <= Sign::Folder)
    };
    let mut plans: BTreeSet<&str> = files.par_iter().filter(is_plan).map(|(path, ..)| *path).collect();
    let deleted: BTreeSet<&str> = files.iter().filter(|(.., is_deleted)| *is_deleted).map(|(path, ..)| *path).collect();
    let rank = |path: &str| {
        Some((
            deleted.contains(path),
            PROSE.iter().chain(OPAQUE).position(|ending| *ending == stem_and_ending(path).1)?,
        ))
    };
    let without_ending = |path: &'a str| path.rsplit_once('.').map_or(path, |(rest, _)| rest);
    let mut sources: BTreeMap<&str, (bool, usize)> = BTreeMap::new();
    for (path, rank) in plans.iter().filter_map(|path| Some((*path, rank(path)?))) {
        sources.entry(without_ending(path)).and_modify(|best| *best = rank.min(*best)).or_insert(rank);
    }
    plans.retain(|path| rank(path).is_none_or(|rank| sources[without_ending(path)] == rank));
    let is_amendment = |path: &str| has_any(&words(stem_and_ending(path).0), AMENDING);
    let originals: Vec<&str> =
        plans.iter().copied().filter(|path| !is_amendment(path) && !deleted.contains(path)).collect();
    let names = Names::new(originals.iter().map(|path| folder_and_name(path).1));
    let amendments = files.iter().filter(|(path, ..)| is_amendment(path));
    let amendments: BTreeMap<_, _> = amendments
        .filter_map(|(path, text, _)| Some((*path, amended(path, text, plans.contains(path), &originals, &names)?)))
        .collect();
    plans.retain(|path| !amendments.contains_key(path));
    Plans { plans, amendments }
}

/// Where one of the phrases stands among some words.
fn phrase_in(words: &[String], phrases: &[&[&str]]) -> Option<std::ops::Range<usize>> {
    let place = |phrase: &&[&str]| {
        words.windows(phrase.len()).position(|window| window == *phrase).map(|at| at..at + phrase.len())
    };
    phrases.iter().filter_map(place).min_by_key(|range| range.start)
}

/// `results_prereg` and `prereg_results` are about a plan. `prereg_audit_of_judges` is the plan of an audit.
fn is_about(words: &[String], phrase: &std::ops::Range<usize>) -> bool {
    let rest: Vec<&String> = words[phrase.end..]
        .iter()
        .filter(|word| !word.contains(|c: char| c.is_ascii_digit()) || *word == "sha256")
        .collect();
    has_any(&words[..phrase.start], ABOUT)
        || (1..=2).contains(&rest.len()) && rest.last().is_some_and(|word| ABOUT.contains(&word.as_str()))
}

fn count_signs(text: &str, most: usize, signs: &AhoCorasick) -> usize {
    let found = signs.find_iter(&text.as_bytes()[..text.len().min(most)]);
    found.map(|found| found.pattern()).collect::<BTreeSet<_>>().len()
}

fn searcher(signs: &[&str]) -> AhoCorasick {
    AhoCorasick::builder().ascii_case_insensitive(true).build(signs).expect("the lists are short")
}

fn sign(path: &str, text: &str) -> Option<Sign> {
    static SIGNS: LazyLock<[AhoCorasick; 3]> = LazyLock::new(|| [RESEARCH, SOFTWARE, BEFOREHAND].map(searcher));
    let (stem, ending) = stem_and_ending(path);
    let (name, title) = (words(stem), title(text, &ending).map(|title| words(&title)).unwrap_or_default());
    let ends = [name.first(), name.last()].into_iter().flatten().cloned().collect::<Vec<_>>();
    if has_any(&ends, NEVER) || has_any(&title[..title.len().min(4)], &["template"]) {
        return None;
    }
    let research = || count_signs(text, SEARCHED, &SIGNS[0]);
    let is_among_results = has_any(&words(folder_and_name(path).0), &["results", "outputs", "runs"]);
    let is_data = DATA.contains(&ending.as_str());
    if let Some(phrase) = phrase_in(&name, CERTAIN) {
        let is_of_software = count_signs(text, SEARCHED, &SIGNS[1]) > 0 && research() < 2;
        let is_output = is_data && (has_any(&name, ABOUT) || stem.contains('.') || is_among_results);
        // "Peer review" can be what a study is about.
        let is_on_topic = phrase.start == 0 && name.len() - phrase.end > 1 && is_title_of_a_plan(&title);
        return ((is_on_topic || !is_about(&name, &phrase)) && !is_output && !is_of_software).then_some(Sign::Name);
    }
    let is_in_folder = is_in_folder_of_plans(path);
    if let Some(phrase) = phrase_in(&name, DOUBTFUL).filter(|phrase| !is_about(&name, phrase)) {
        let is_short = name.len() - phrase.len() < 4;
        if is_in_folder && !is_data || is_short && !is_among_results && research() >= 3 {
            return Some(Sign::Name);
        }
    }
    if !PROSE.contains(&ending.as_str()) {
        return None;
    }
    let is_numbered = stem.contains(|c: char| c.is_ascii_digit());
    let is_of_a_plan = !has_any(&name, ABOUT) || is_in_folder && is_numbered && !ABOUT.contains(&name[0].as_str());
    match () {
        () if !is_of_a_plan => None,
        () if is_in_folder && (ending == "md" || research() > 0) => Some(Sign::Folder),
        () if is_title_of_a_plan(&title) && research() > 0 => Some(Sign::Title),
        () if has_any(&title, ABOUT) => None,
        () if registry::check_seal(text.as_bytes()) != SealCheck::None => Some(Sign::Content),
        () if count_signs(text, START, &SIGNS[2]) > 0
            && has_heading(text, "hypothes")
            && !has_heading(text, "results") =>
        {
            Some(Sign::Content)
        }
        () => None,
    }
}

/// A folder that is called after plans and nothing else, such as `02_preregistration`, or one directly below it.
fn is_in_folder_of_plans(path: &str) -> bool {
    let is_called_so = |folder: &str| {
        let mut name = words(folder);
        name.retain(|word| word.len() > 2 && !word.contains(|c: char| c.is_ascii_digit()));
        phrase_in(&name, CERTAIN).is_some_and(|phrase| phrase.len() == name.len()) || name == ["registrations"]
    };
    let mut folders = folder_and_name(path).0.rsplit('/').skip(1);
    let nearest = folders.next().unwrap_or_default();
    let is_of_other_things =
        || has_any(&words(nearest), &[ABOUT, &["data", "code", "materials", "files", "prompts"]].concat());
    is_called_so(nearest) || folders.next().is_some_and(is_called_so) && !is_of_other_things()
}

/// "Preregistration: …" and "… — analysis plan" are, and "A preregistered study of …" is not.
fn is_title_of_a_plan(title: &[String]) -> bool {
    phrase_in(title, CERTAIN).is_some_and(|phrase| {
        let is_governed = phrase.start > 0
            && ["of", "on", "to", "from", "for", "the", "about", "against", "vs", "a", "and"]
                .contains(&title[phrase.start - 1].as_str());
        (phrase.start <= 3 || phrase.end == title.len()) && !is_governed && !is_about(title, &phrase)
    })
}

fn has_heading(text: &str, start: &str) -> bool {
    let headings = text.lines().filter(|line| line.starts_with('#'));
    headings
        .map(|line| line.trim_start_matches(|c: char| !c.is_alphabetic()).to_lowercase())
        .any(|line| line.starts_with(start))
}

/// The title in a file's front matter or TeX preamble, or else its first heading or line.
pub fn title(text: &str, ending: &str) -> Option<String> {
    let start = &text[..text.floor_char_boundary(4 * START)];
    let stated = |line: &str| {
        Some(line.strip_prefix("title")?.trim_start().strip_prefix(':')?.trim().trim_matches(['"', '\'']).to_owned())
    };
    match ending {
        "tex" => Some(start.split_once("\\title{")?.1.split(['}', '\n']).next()?.to_owned()),
        "txt" | "rst" => start.lines().find(|line| line.contains(char::is_alphabetic)).map(str::to_owned),
        "json" => None,
        "yaml" | "yml" => start.lines().find_map(stated),
        _ => start
            .strip_prefix("---")
            .and_then(|front| front.lines().take_while(|line| *line != "---").find_map(stated))
            .or_else(|| first_heading(start)),
    }
    .filter(|title| title.contains(char::is_alphanumeric))
}

/// The plan that an amendment belongs to: one that it is named after or names, or else the main one near it.
fn amended<'a>(path: &str, text: &str, is_plan: bool, plans: &[&'a str], names: &Names) -> Option<&'a str> {
    let (folder, own) = (folder_and_name(path).0, words(stem_and_ending(path).0));
    let shared_folders = |plan: &str| {
        folder_and_name(plan).0.split('/').zip(folder.split('/')).take_while(|(a, b)| a == b && !a.is_empty()).count()
    };
    let nearest = |candidates: Vec<&'a str>| {
        let best = candidates.iter().map(|plan| shared_folders(plan)).max()?;
        let mut nearest = candidates.into_iter().filter(|plan| shared_folders(plan) == best);
        nearest.next().filter(|_| nearest.next().is_none())
    };
    let is_namesake = |plan: &&str| words(stem_and_ending(plan).0).iter().all(|word| own.contains(word));
    let by_name = || nearest(plans.iter().copied().filter(is_namesake).collect());
    let main_one = || {
        let is_main =
            |plan: &&str| topic(plan).is_empty() && words(stem_and_ending(plan).0).contains(&"prereg".to_owned());
        nearest(plans.iter().copied().filter(is_main).filter(|plan| folder_and_name(plan).0 == folder).collect())
    };
    let by_text = || nearest(names.within(text).into_iter().map(|plan| plans[plan]).collect());
    let speaks_of_a_plan = || {
        is_plan
            || phrase_in(&words(&text[..text.floor_char_boundary(4 * START)]), &[CERTAIN, DOUBTFUL].concat()).is_some()
    };
    by_name().or_else(by_text).or_else(|| {
        nearest(plans.to_vec()).or_else(main_one).filter(|plan| folder_and_name(plan).0 == folder || speaks_of_a_plan())
    })
}

/// The words of a plan's name that say what it is about: not those that call it a plan, nor a date or a version.
pub fn topic(path: &str) -> Vec<String> {
    let mut name = words(stem_and_ending(path).0);
    while let Some(phrase) = phrase_in(&name, CERTAIN).or_else(|| phrase_in(&name, DOUBTFUL)) {
        name.drain(phrase);
    }
    let is_year =
        |word: &String| word.len() >= 4 && word.starts_with("20") && word.bytes().all(|byte| byte.is_ascii_digit());
    name.truncate(name.iter().position(is_year).filter(|at| *at > 0).unwrap_or(name.len()));
    name.retain(|word| !["plan", "osf", "final", "draft", "html", "pdf", "statistical"].contains(&word.as_str()));
    if name.iter().all(|word| word.bytes().all(|byte| byte.is_ascii_digit())) { Vec::new() } else { name }
}
