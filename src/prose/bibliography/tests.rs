use proptest::prelude::*;

use super::*;

fn read(text: &str) -> (Bibliography, Vec<String>) {
    let (bibliography, findings) = Bibliography::read(&SourceFile::new("refs.bib", text));
    (bibliography, findings.iter().map(|finding| format!("{}: {}", finding.at.line(), finding.message)).collect())
}

/// The work with the key `k`, of a file that gives no warning.
fn work(text: &str) -> Work {
    let (bibliography, warnings) = read(text);
    assert_eq!(warnings, [""; 0]);
    bibliography.work("k", &Tex::default()).unwrap()
}

fn with(fields: &str) -> Work {
    work(&format!("@article{{k, {fields}}}"))
}

#[test]
fn names_are_read_as_bibtex_reads_them() {
    for (typed, cited_as, names) in [
        ("Student", "Student", "Student"),
        ("{R Core Team}", "R Core Team", "R Core Team"),
        ("{Food and Drug Administration, US}", "Food and Drug Administration, US", "Food and Drug Administration, US"),
        ("Laurens van der Maaten AND\n G.~Hinton", "van der Maaten & Hinton", "van der Maaten, Laurens; Hinton, G."),
        (r#"Sch{\"o}lkopf, B. and others"#, "Schölkopf et al.", "Schölkopf, B.; et al."),
        (r"{\'E}mile Borel and Ford, Jr., H. and A B", "Borel et al.", "Borel, Émile; Ford, H., Jr.; B, A"),
        (r"Mart\'\i nez, Jo\~{a}o and S\o{}ren \v{S}ar", "Martínez & Šar", "Martínez, João; Šar, Søren"),
        (r"Fran{\c c}ois Erd\H{o}s", "Erdős", "Erdős, François"),
    ] {
        let work = with(&format!("author = {{{typed}}}"));
        assert_eq!((work.cited_as.as_str(), work.names.as_deref()), (cited_as, Some(names)));
    }
    assert_eq!(with("editor = {A B}").names.unwrap(), "B, A (ed.)");
    assert_eq!([with("title = {T}").cited_as, with("").cited_as, with("").year], ["T", "k", "n.d."]);
}

#[test]
fn titles_lose_their_tex() {
    for (typed, shown) in [
        (r"{The {DNA} of \emph{E.~coli} -- 50\% \& {\it more}}", "The DNA of E. coli – 50% & more"),
        (r#""$\alpha$-stable ``laws''""#, "α-stable “laws”"),
        ("{US$ 5, or 5% @ most}", "US$ 5, or 5% @ most"),
        (r"{\unknown{x}}", r"\unknown{x}"),
    ] {
        assert_eq!(with(&format!("title = {typed}")).title.unwrap(), shown);
    }
}

#[test]
fn a_doi_is_bare_however_it_is_typed() {
    for typed in
        [r"10.1/a\_b", r"{10.1/a{\_}b}", "doi: 10.1/a_b", "https://doi.org/10.1%2Fa_b", r"10.1/a\textunderscore b"]
    {
        assert_eq!(with(&format!("DOI = {{{typed}}}")).doi.unwrap(), "10.1/a_b");
    }
    assert_eq!(with("url = {http://dx.doi.org/10.1/x}").doi.unwrap(), "10.1/x");
    assert_eq!(with(r"howpublished = {\url{https://example.org/~a--b}}").url.unwrap(), "https://example.org/~a--b");
}

#[test]
fn comments_strings_and_crossrefs_are_followed() {
    let work = work(
        "% Encoding: UTF-8 @misc{k,}\nFrom a@example.org\n@Preamble{\"a\" # {b}}\n@STRING(Pr = \"Proc. \")\n\
         @Manual{, title = {R}}\n@Manual{, title = {S}}\n@Comment{jabref-meta: {x}\n@misc{k,}}\n\
         @InProceedings (k,\n % year = 1,\n % x\n crossref = {p}, month = jul, note = Sep, pages = {1--2},\n)\n\
         @proceedings{p, title = PR # {X}, date = {2020-07-01}, crossref = {k}}",
    );
    assert_eq!((work.container.unwrap(), work.year, work.title), ("Proc. X".into(), "2020".into(), None));
    assert_eq!(work.details, ["1–2", "Sep"]);
}

#[test]
fn a_faulty_record_is_named_and_costs_no_other() {
    let (bibliography, warnings) =
        read("@misc{a, title = {x}\n@misc{b, title = {x} year = 1}\n@misc{c, journal = j}\n@misc{c,}\n@misc{d,}");
    assert!(bibliography.works.keys().eq(["c", "d"]));
    let starts =
        ["1: this record is never", "2: this record cannot", "3: `j` is no", "4: the key `c` is used on line 3"];
    assert!(warnings.len() == 4 && warnings.iter().zip(starts).all(|(said, start)| said.starts_with(start)));
}

#[test]
fn nesting_and_repetition_are_bounded() {
    let doubling: String = (0..99).map(|n| format!("@string{{s{} = s{n} # s{n}}}\n", n + 1)).collect();
    let (_, warnings) = read(&format!("@string{{s0 = {{ab}}}}\n{doubling}@misc{{k, title = s99}}"));
    assert!(warnings[0].contains("the limit of 16 MiB"));
    assert_eq!(read("@string{a = a}").1.len(), 1);
    for (open, depth) in [("{", 100_000), (r"\a{", 100_000), (r"\a{", words::LONGEST / 4)] {
        let deep = open.repeat(depth) + &"}".repeat(depth);
        assert!(with(&format!("title = {{{deep}}}, author = {{{deep}}}")).cited_as.len() < 2 * words::LONGEST);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_record_leaves_the_next_one_readable(
        name in "author|title|doi|date",
        value in r#"([{}(),=#%$"'~@ é\n-]|\\|\\'|\\c|and|others|a|10\.){0,14}"#,
    ) {
        let (bibliography, _) = read(&format!("@misc{{k, {name} = {{{value}}}}}\n\n@misc{{next, year = 1}}"));
        bibliography.work("k", &Tex::default());
        prop_assert_eq!(bibliography.work("next", &Tex::default()).map(|work| work.year), Some("1".into()));
    }
}
