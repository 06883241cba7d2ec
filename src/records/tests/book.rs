//! Books, errata, Lean files and invariance registries.

use proptest::prelude::*;

use crate::records::pattern::{Case, Pattern};
use crate::records::{book, invariance, lean, select};

fn pattern(text: &str) -> Pattern {
    Pattern::new(text, Case::Exact).unwrap()
}

#[test]
fn a_definition_is_the_rest_of_its_paragraph() {
    let found = book::glossary("# Terms\n\n**i.i.d. draws.** Alike\nand **apart.**\n\nSo **not.** this\n");
    assert_eq!(
        found,
        [book::Definition { headword: "i.i.d. draws".into(), text: "Alike\nand **apart.**".into(), lines: (3, 4) }]
    );
}

#[test]
fn a_chapter_gives_its_equations_sources_and_prose() {
    let text = "---\ntitle: x\n---\nGates\n=====\n\nFar.\n\nA *transfer*\ngate:\n\n$$\na \\tag{8.3}\n$$\n\nAfter.\n\n\
                ```\n# code $$b \\tag{8.4}$$\n```\n## Sources\n\n| a | b | c |\n|---|---|---|\n| 8.6 | 0.4 | `r.json` |\n";
    let chapter = book::chapter("b/ch08_x.md", text, Some("sources"));
    assert_eq!((chapter.number.as_str(), chapter.heading), ("8", Some(("Gates".into(), 4))));
    let [equation] = &chapter.equations[..] else { panic!("{:?}", chapter.equations) };
    assert_eq!((equation.tag.as_str(), equation.tex.as_str(), equation.lines), ("8.3", "a", (12, 14)));
    assert!(
        equation.context.contains("transfer gate")
            && equation.context.contains("After")
            && !equation.context.contains("Far")
    );
    assert_eq!((chapter.sources[0].source.as_str(), chapter.sources[0].lines), ("`r.json`", (25, 25)));
    assert!(
        chapter.prose.contains("A transfer gate") && !chapter.prose.contains("code") && !chapter.prose.contains("json")
    );
}

#[test]
fn chapters_are_numbered_as_the_book_does() {
    for (path, heading, number) in [
        ("x.md", "Chapter 12: Gates", "12"),
        ("primer_s_stats.md", "A primer", "S"),
        ("appendix_b.md", "Proofs", "B"),
        ("03-nulls.md", "2001 nulls", "3"),
        ("chi.md", "A test", ""),
    ] {
        assert_eq!(book::chapter(path, &format!("# {heading}"), None).number, number, "{path}");
    }
}

#[test]
fn errata_are_quoted_whole_and_once() {
    let text = "## E1 bar\n\nThe bar.\n\n### More\n\nx\n\n## E2\n\nOne\nbar, two\nbar.\n\n- no\n- a\n  bar\n- no\n\n\
                | h |\n|---|\n| bar 1 |\n| no |\n\n| bar 2 |\n";
    let found = select::matching_passages(text, &pattern("bar")).unwrap();
    assert_eq!(
        found.iter().map(|passage| passage.text.as_str()).collect::<Vec<_>>(),
        [
            "## E1 bar\n\nThe bar.\n\n### More\n\nx",
            "One\nbar, two\nbar.",
            "- a\n  bar",
            "| h |\n|---|\n| bar 1 |\n| bar 2 |"
        ]
    );
    assert_eq!(found[3].lines, [(20, 21), (22, 22), (25, 25)]);
    assert_eq!(select::matching_rows(text, &pattern(r"^\| bar")).unwrap()[0].rows.len(), 2);
}

#[test]
fn a_runaway_pattern_meets_a_limit() {
    assert!(
        pattern(r"^(a|aa)+\1(?<!a)").is_match(&format!("{}b", "a".repeat(60))).unwrap_err().message.contains("limit")
    );
    assert!(Pattern::new("(", Case::Any).is_err());
    assert!(
        Pattern::new(r"\bgate(?!way)", Case::Any)
            .unwrap()
            .is_match(&format!("{} GATE", "gateway x ".repeat(200_000)))
            .unwrap()
    );
}

#[test]
fn theorems_are_listed_outside_comments_and_strings() {
    let found = lean::read(
        "/- /- nested -/ theorem no -/ -- lemma no\n@[simp] private theorem A.b₁' (h : \"sorry\") := sorry_free '\"'\n\
         protected lemma\n  «c d».{u} := by sorry\ndef e := sorry\n/-- theorem no -/",
    );
    let listed: Vec<_> =
        found.theorems.iter().map(|theorem| (theorem.name.as_str(), theorem.line, theorem.sorry)).collect();
    assert_eq!((listed, found.stray_sorry), (vec![("A.b₁'", 2, false), ("«c d»", 3, true)], true));
    let raw = lean::read(r##"theorem a : r"\" = r#"" sorry"# := rfl theorem b := sorry"##);
    assert_eq!(raw.theorems.iter().map(|theorem| theorem.sorry).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_theorem_rests_on_the_gaps_of_what_it_names() {
    let found = lean::read(
        "namespace A\nlemma hole : p := by\n  stop\n  simp\nend A\naxiom given : q\ndef step := A.hole.symm\n\
         theorem far : p := step\ntheorem near : q := given\ntheorem own (given : q) (stop : p) : q :=\n  stop given\n\
         #check given\nnamespace B\nlemma hole : p := rfl\ntheorem sound : p := hole\nend B",
    );
    let gaps: Vec<_> = found.theorems.iter().map(|theorem| (theorem.sorry, theorem.rests_on.clone())).collect();
    let (sorry, axiom) = (lean::Gap::Sorry("hole".into()), lean::Gap::Axiom("given".into()));
    assert_eq!(gaps[..3], [(true, None), (false, Some(sorry)), (false, Some(axiom))]);
    assert_eq!(gaps[3..], [(false, None), (false, None), (false, None)]);
}

#[test]
fn a_gap_is_told_from_a_local_name() {
    for (theorem, is_marked) in [
        (": p := by\n  have := hole\n  exact this", true),
        (": p := by exact (hole : p)", true),
        (": (hole : Int) > 0 := rfl", true),
        (": p := by\n  intro\n  apply other", true),
        (": p := given", true),
        (": p := by\n  cases h with\n  | inl x => stop simp", true),
        (": p := by constructor <;> stop simp", true),
        (": p := by all_goals stop simp", true),
        ("(hole k : p) : p := hole", false),
        ("(stop start : Nat) :\n  stop ≤ stop := rfl", false),
        (": p := fun (hole : q) => hole", false),
        (": p := rfl\nirreducible_def later := sorry", false),
    ] {
        let text = format!("def hole := sorry\nalias other := hole\nconstant given : p\ntheorem a {theorem}");
        let found = &lean::read(&text).theorems[0];
        assert_eq!(found.sorry || found.rests_on.is_some(), is_marked, "{theorem}");
    }
}

#[test]
fn an_envelope_keeps_only_what_says_something() {
    let text = "[registry]\nx = 1\n[[test]]\nentries = 'a'\noutcome = 'Failed'\nwitness = ''\nrevision = 'None'\nboundary = 0.5\nrank = 1";
    let test = &invariance::read(text).unwrap().tests[0];
    assert_eq!((&test.entries[..], test.outcome.as_str(), test.lines.0), (&["a".to_owned()][..], "failed", 3));
    assert_eq!(test.fields, [("boundary", "0.5".to_owned())]);
    assert!(invariance::read("test = 3").is_err());
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn whatever_is_quoted_lies_in_the_file_in_order(words in prop::collection::vec(prop::sample::select(&[
        "\n", "\n", "\n\n", "# ", "---", "==", "```", "<!--", "-->", "|", "|--|", "- ", "> ", "$$", "\\tag{1}", "**a.** ", "a", "é",
        "theorem ", "/-", "-/", "\"", "\\", "«", ":",
    ][..]), 0..30)) {
        let text = words.concat();
        let length = text.lines().count() as u32;
        let passages = select::matching_passages(&text, &pattern("a")).unwrap();
        let chapter = book::chapter("c.md", &text, Some("a"));
        let ranges = passages.iter().flat_map(|passage| passage.lines.clone())
            .chain(chapter.equations.iter().map(|equation| equation.lines))
            .chain(book::glossary(&text).into_iter().map(|definition| definition.lines))
            .chain(lean::read(&text).theorems.into_iter().map(|theorem| (theorem.line, theorem.line)));
        for (first, last) in ranges {
            prop_assert!(1 <= first && first <= last && last <= length);
        }
    }
}
