//! Text as people type it, and text that tries to be more than text.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::finding::Span;

fn with_macros(macros: &[(&str, &str)]) -> (Typesetter, Vec<Finding>) {
    let typed = |(name, body): &(&str, &str)| {
        ((*name).to_owned(), Typed { value: (*body).to_owned(), at: Span::of_name("entries.toml") })
    };
    Typesetter::new(&macros.iter().map(typed).collect::<Vec<_>>())
}

/// The pieces as one string, with each hole in ⟨angle brackets⟩.
fn shown(prose: Prose) -> String {
    let show = |piece| match piece {
        Piece::Html(html) => html,
        Piece::Link { id, words } => format!("⟨link {} {}⟩", escape(&id), escape(&words.unwrap_or_default())),
        Piece::Reference { key, .. } => format!("⟨work {}⟩", escape(&key)),
        Piece::Code(code) => format!("⟨code {}⟩", escape(&code)),
        Piece::Live(expression) => format!("⟨live {}⟩", escape(&expression)),
        Piece::Relative { address, inner } => format!("⟨to {} {inner}⟩", escape(&address)),
        Piece::Image { address, inner } => format!("⟨image {} {inner}⟩", escape(&address)),
        Piece::Flaw { .. } => "⟨flaw⟩".to_owned(),
        Piece::BadMath { .. } => "⟨bad⟩".to_owned(),
    };
    prose.pieces.into_iter().map(show).collect()
}

fn inline(text: &str) -> String {
    shown(Typesetter::default().inline(text))
}

fn display(tex: &str) -> Result<String, String> {
    Typesetter::default().display(tex)
}

#[test]
fn holes_are_left_for_the_audit() {
    assert_eq!(
        inline("See [[a]], [[b|the *b*]], `x.md:3`, `= m.a :.3f`, `==` and [`n`](../n.md)."),
        "See ⟨link a ⟩, ⟨link b the *b*⟩, ⟨code x.md:3⟩, ⟨live m.a :.3f⟩, ⟨code ==⟩ and ⟨to ../n.md <code>n</code>⟩."
    );
    assert_eq!(
        inline("[[0.1, 0.2]] `[[a]]` [[1]](https://x.org)"),
        "[[0.1, 0.2]] ⟨code [[a]]⟩ <a href=\"https://x.org\">[1]</a>"
    );
}

#[test]
fn maths_is_found_only_where_it_is_meant() {
    for (text, formulas) in [
        (r"$a^*+b^*$ and \(x_{n} < y_{n}\) and \[\bar{a}_{n}\] and $$c_1 * c_2$$", 4),
        ("costs $5 and $10, or $5-$10", 0),
        ("costs $5, so $x$ and $\\ge$0.9", 2),
        (r"\$a\$ and `$a$` and $ a$ and \\(a\\)", 0),
        ("```\n$a$\n```\n\n    $b$\n", 0),
        ("$a\n\nb$", 0),
        ("cor(df$a,df$b) in $HOME/$USER", 0),
        (r"Section \ref{s} and \eqref{e}", 1),
        ("H$_2$O, the $n$th", 2),
        ("- $a\n- b$", 0),
        ("> $$\n> a\n> - b\n> $$", 1),
        ("| a |\n|---|\n| $|d| < 1$ |", 1),
        ("$a[i](x)$ and [a](https://x.org/$b) c$", 1),
    ] {
        let html = inline(text);
        assert_eq!((html.matches("<math").count(), html.contains("⟨bad⟩")), (formulas, false), "{text}: {html}");
    }
    assert!(!inline("> $$\n> a\n> $$").contains("&gt;"));
    assert_eq!(inline(r"so $\frac{1}{$."), "so <code class=\"tex\">\\frac{1}{</code>⟨bad⟩.");
}

#[test]
fn markup_stays_text() {
    assert_eq!(inline("<b id=x>&</b>\u{8}"), "&lt;b id=x&gt;&amp;&lt;/b&gt;\u{fffd}");
    for address in ["javascript:alert(1)", "JAVA&#9;SCRIPT:x", "data:text/html,x", "//x.org/a", "/\\x.org", "<>"] {
        assert_eq!(inline(&format!("[go]({address})")).replace("⟨flaw⟩", ""), "go", "{address}");
    }
    assert_eq!(inline("![plot](https://x.org/a.png)"), "<a href=\"https://x.org/a.png\">plot</a>");
    assert_eq!(inline("[![a](b.png) [[c]]](https://x.org)"), "⟨flaw⟩<a href=\"https://x.org\">a c</a>");
    for tex in
        [r"\href{javascript:x}{y}", r"\text{<img src=x>}", r"\operatorname{<img src=x>}", r"\mathrm{<a>}", r"\eqref{x}"]
    {
        let html = display(tex).unwrap_or_default();
        assert!(!["<a", "<img", "href"].iter().any(|markup| html.contains(markup)), "{tex}: {html}");
    }
}

#[test]
fn blocks_fit_inside_a_page() {
    let typesetter = Typesetter::default();
    assert_eq!(shown(typesetter.prose("## a\n#### b\n# c")), "<h3>a</h3>\n<h4>b</h4>\n<h3>c</h3>\n");
    assert_eq!(inline("a\n\nb"), "<p>a</p>\n<p>b</p>\n");
    assert!(inline("| a |\n|--:|\n| [[b|c]] |").starts_with("<div class=\"scroll\" tabindex=\"0\"><table>"));
    assert_eq!(shown(typesetter.cell("1. _a_")), "1. <em>a</em>");
    let id = |text| inline(text).split("id=").nth(1).unwrap()[..16].to_owned();
    assert_ne!(id("a[^1]\n\n[^1]: x"), id("b[^1]\n\n[^1]: x"));
}

#[test]
fn common_commands_are_typeset() {
    assert!(display(r"\boxed{a = \boxed b}").unwrap().matches("border:1px").count() == 2);
    assert!(display(r"$$a \tag{8.3} \label{e}$$").unwrap().contains("(8.3)"));
    for tex in [
        r"\begin{equation} a \tag{L.1} \end{equation}",
        r"\begin{align} a &= b \tag{1} \\ c &= d \nonumber \end{align}",
        r"\begin{split} a &< b \\ &> c \end{split}",
        "a,\\\nb",
        r"a \\ b",
        r"\varinjlim_n \varprojlim_n a \mapsfrom b \smallsmile \LaTeX",
        r"x_{\rm a} \mbox{if} \& \fbox{b}",
    ] {
        assert!(display(tex).is_ok(), "{tex}: {:?}", display(tex));
    }
}

#[test]
fn tex_that_the_converter_lacks_is_set_as_its_like() {
    for (tex, like) in [
        (r"\begin{cases} a \\[4pt] [b] \end{cases}", r"\begin{cases} a \\ [b] \end{cases}"),
        (r"1 \\ 2", r"\begin{gathered} 1 \\ 2 \end{gathered}"),
        (r"\text{if $x$ or \(y\).}", r"{\text{if }{x}\text{ or }{y}\text{.}}"),
        ("a % note\n + 5% + z", r"a + 5\% + z"),
        (r"\newcommand{\f}[1]{\hat{#1}} \def\g{y} \f\g", r"\hat{y}"),
        (r"\set{x | |x| < 1}", r"{\{\, x \mid |x| < 1\,\}}"),
        (r"\Set{x|\frac{|x|}2}", r"{\left\{\:x\;\middle|\;\frac{|x|}2\:\right\}}"),
        (r"\Braket{a|b|c}", r"{\left\langle a\,\middle|\,b\,\middle|\,c\right\rangle}"),
        (r"\left<a\right> \lparen b\rparen \pod{n}", r"\left\langle a\right\rangle (b) \quad(n)"),
        (r"\mathbbm{1} \smash[b]{x} \not\!\perp \nshortmid", r"\mathbb{1} {x} \not\perp \nmid"),
        (r"\begin{pmatrix*}[r] a \end{pmatrix*}", r"\begin{pmatrix} a \end{pmatrix}"),
        (r"\textcolor{#ff0000}{x}", r"{\color{red}{x}}"),
        (r"\mathop{E}\limits_x", r"\mathop{\underset{x}{\mathop{E}}}"),
        (r"\begin{alignedat}{1} a &= b \end{alignedat}", r"\begin{aligned} a &= b \end{aligned}"),
        (r"\sum_{\substack{a \\ b}}", r"\sum_{\begin{subarray}{c} a \\ b \end{subarray}}"),
    ] {
        assert_eq!(display(tex).unwrap(), display(like).unwrap(), "{tex}");
    }
    assert!(display(r"\text{5\% of}").unwrap().replace(char::is_whitespace, " ").contains("5% of"));
    assert!(display(r"\cancel{x}").unwrap().contains("<menclose notation"));
    let tagged = display(r"\begin{aligned} a \tag{7} \\ c \tag{8} \end{aligned}").unwrap();
    assert!(tagged.split_once("</mtr>").is_some_and(|(first, rest)| first.contains("(7)") && rest.contains("(8)")));
    for tex in [r"\left( a \\ b \right)", r"\boxed{a \\ b}", r"\begin{aligned} {a \\ b} \end{aligned}"] {
        assert!(display(tex).unwrap_err().contains("inside braces"), "{tex}");
    }
    for table in ["matrix", "cases", "align", "align*"] {
        for cells in
            [r"{a & b}", r"\left( a & b \right)", r"\boxed & b", r"\mathop & b", r"a^ & b", r"a & \frac{1} \\ b"]
        {
            let tex = format!(r"\begin{{{table}}} {cells} \end{{{table}}}");
            assert!(display(&tex).is_err(), "{tex}");
        }
    }
    assert!(display(r"\left\{ {\begin{matrix} {a} \\ \left( b \right) \\ c \end{matrix}} \right. \\ d").is_ok());
    assert!(display("a % b").is_err() && display(r"a \tag{1} \tag{2}").is_err());
}

#[test]
fn markdown_loses_nothing_in_silence() {
    for (text, part, times) in [
        ("|a ($)|b ($)|\n|-|-|\n|$x|y$|", "<td>", 2),
        ("|a|\n|-|\n|b|c|\n|d|\n", "<td>", 3),
        ("|a|b|\n|-|-|\n|c|\nd | e\n", "<td>", 4),
        (r"\[1, 2\] and \[sic\]", "<math", 0),
        ("\\begin{align}\na &= b \\\\\nc &= d\n\\end{align}", "<mtr>", 2),
        ("$$\na\n\nb", "⟨flaw⟩", 1),
        (r"$\eqref{e}$ is $$a \tag{3} \label{e}$$", "(3)", 2),
        (r"$\eqref{e}$", "⟨flaw⟩", 1),
        ("[a](#d%C3%A9j%C3%A0-vu)\n\n# Déjà vu!", "déjà-vu\"", 2),
        ("[a](doi:10.1/b)", "href=\"https://doi.org/10.1/b\"", 1),
        ("[a](doi:10.1/b;2-#)", "2-%23\"", 1),
        (r"By \eqref{e}, $$a \tag{3} \label{e}$$", "(3)", 2),
        (r"\begin{align} a \tag*{A} \\ b \tag{$\star$} \end{align}", ">A<", 1),
        (r"so $ \alpha $ and $x^2 $ hold", "⟨flaw⟩", 1),
        (r"$5 and $10, \$ x^2 \$", "⟨flaw⟩", 0),
        ("![a](my plot.png) [b](my notes.md) f[i](x, y)", "⟨flaw⟩", 2),
        ("[a](ftp://x.org)", "⟨flaw⟩", 1),
    ] {
        assert_eq!(inline(text).matches(part).count(), times, "{text}: {}", inline(text));
    }
}

#[test]
fn macros_take_arguments_and_use_each_other() {
    let (typesetter, findings) =
        with_macros(&[("n", r"\lVert#1\rVert"), ("u", r"\n{\v}"), ("v", "ab"), ("l", r"\left(")]);
    assert!(findings.is_empty(), "{findings:?}");
    assert_eq!(typesetter.display(r"\u x^\v \n y"), display(r"\lVert ab\rVert x^{ab} \lVert y\rVert"));
    assert_eq!(with_macros(&[("a b", "x"), ("c", "{"), ("d", r"\nope"), ("e", r"\e")]).1.len(), 4);
}

#[test]
fn a_title_spells_its_formulas() {
    let title = r"The $\kappa \le P_C$ law in $\mathbb{R}$, $\frac12$ and $5";
    assert_eq!(Typesetter::default().spelled(title), r"The κ ≤ P_C law in ℝ, \frac12 and $5");
}

#[test]
fn excess_meets_a_limit() {
    let (typesetter, _) = with_macros(&[("a", r"\a\a"), ("b", r"\b")]);
    let deep = |open: &str, close: &str, times| format!("{}x{}", open.repeat(times), close.repeat(times));
    for tex in [
        r"\a".to_owned(),
        r"\b".to_owned(),
        deep("{", "}", 100_000),
        deep("{", "}", 65),
        deep(r"\sqrt ", "", 3_000),
        deep(r"\left(", r"\right)", 1_500),
        deep(r"\begin{matrix}", r"\end{matrix}", 700),
    ] {
        let problem = typesetter.display(&tex).unwrap_err();
        assert!(problem.contains("limit"), "{problem}");
    }
    assert!(display(&deep(r"\sqrt ", "", 48)).is_ok());
    for open in ["> ", "[", "*a ", "${", "\\(", "[["] {
        assert!(!typesetter.prose(&open.repeat(20_000)).pieces.is_empty());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_balanced_html_of_known_elements(words in prop::collection::vec(prop::sample::select(&[
        "$", "$$", "\\(", "\\)", "\\[", "\\]", "\\", "[[", "]]", "[", "](", ")", "![", "|", "`", "*", "_", "\n", "\n\n", "> ", "- ", "# ",
        "{", "}", "^", "&", "é", " ", "a", "1", "<script>", "<", "[^a]", ": ", "\\boxed", "\\tag", "\\text", "\\operatorname",
        "\u{fdd0}", "&#xfdd0;", "|-|\n", "https://x",
    ][..]), 0..24)) {
        let html = inline(&words.concat());
        let mut open = Vec::new();
        for tag in html.split('<').skip(1).map(|rest| rest.split('>').next().unwrap()) {
            let name = tag.split(' ').next().unwrap();
            prop_assert!(name != "script", "{html}");
            match name.strip_prefix('/') {
                Some(name) => prop_assert_eq!(open.pop(), Some(name), "{}", &html),
                None if tag.ends_with('/') || ["br", "hr"].contains(&name) => {}
                None => open.push(name),
            }
        }
        prop_assert!(open.is_empty() && !html.contains('\u{fdd0}'), "{html}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_line_of_plain_words_reads_as_it_does_to_the_parser(
        text in r#"[aZ]([a1 !"%'()+,./:;=?-]{0,3}|\$x < 1\$|\$\$y\n\$\$|\[\[e\|w\]\]|\$\\no\$){0,8}\."#,
    ) {
        // A letter that is not ASCII sends a text through the parser.
        let parsed = shown(Typesetter::default().prose(&format!("{text}é"))).replace('é', "");
        prop_assert_eq!(shown(Typesetter::default().prose(&text)), parsed);
    }
}

/// A table of two rows and two columns with `cell` at one place and a letter at each other, in each kind of environment.
fn tables_with(cell: &str) -> impl Iterator<Item = String> {
    let environments = [("pmatrix", ""), ("cases", ""), ("aligned", ""), ("array", "{c|c}"), ("eqnarray*", "")];
    environments.into_iter().flat_map(move |(name, columns)| {
        (0..4).map(move |place| {
            let [p, q, r, s] = std::array::from_fn(|at| if at == place { cell } else { "z" });
            format!(r"\begin{{{name}}}{columns} {p} & {q} \\ {r} & {s} \end{{{name}}}")
        })
    })
}

#[test]
fn what_stands_in_a_cell_stays_in_it() {
    let cells =
        [r"\displaystyle\frac ab", r"x \color{red} \scriptstyle y", r"a \over b", r"n \choose k", "^2b", "_1b", "'b"];
    let nested = [r"\left( \displaystyle a \right)", r"\textstyle a \over \& b", r"\text{a \& b}"];
    for cell in cells.into_iter().chain(nested) {
        for tex in tables_with(cell) {
            let mathml = Typesetter::default().display(&tex).unwrap();
            assert_eq!([mathml.matches("<mtr").count(), mathml.matches("<mtd").count()], [2, 4], "{tex}");
            assert_eq!(mathml.matches("><mi>z</mi></mtd>").count(), 3, "{tex}: {mathml}");
        }
    }
    let inner = r"\begin{matrix} \color{red} \begin{matrix} a \over b & c \end{matrix} d & e \end{matrix}";
    assert_eq!(Typesetter::default().display(inner).unwrap().matches("<mtd").count(), 4);
    let tagged = r"\begin{align} a &= \displaystyle b \tag{1} \\ c &= d \tag{2} \end{align}";
    let mathml = Typesetter::default().display(tagged).unwrap();
    assert!(mathml.split("<mtr").skip(1).map(|row| row.contains("(1)")).eq([true, false]), "{mathml}");
}

#[test]
fn a_separator_in_place_of_an_argument_is_refused() {
    for tex in [r"\hat", "a^", r"\sqrt", r"\frac a"].into_iter().flat_map(tables_with) {
        assert!(Typesetter::default().display(&tex).is_err(), "{tex}");
    }
}

#[test]
fn keys_are_cited_in_brackets_and_nowhere_else() {
    let file = crate::finding::SourceFile::new("refs.bib", "@misc{a,}\n@misc{b_c_:d/e,}");
    let citing = Typesetter { bibliography: Some(Bibliography::read(&file).0), ..Typesetter::default() };
    for (typed, expected) in [
        ("[@a; -@b_c_:d/e.]", "(⟨work a⟩; ⟨work b_c_:d/e⟩.)"),
        ("[*see* @a,\np. 3] [@{a}]", "(<em>see</em> ⟨work a⟩,\np. 3) (⟨work a⟩)"),
        ("[@z] [@z; @a]", "[⟨work z⟩] (⟨work z⟩; ⟨work a⟩)"),
    ] {
        assert_eq!(shown(citing.inline(typed)), expected);
    }
    let elsewhere = ["`[@a]`", "    [@a]", "$[@a]$", "[me@a]", "[@a](https://b.c)", "[x [@a]](b.md)", "[[x|@a]]", "@a"];
    let unopened = [r"\[@a]", r"[\@a]", "[x\n\n@a]", "[@ a]", "[@a]\n\n[@a]: https://b.c"];
    for typed in elsewhere.into_iter().chain(unopened) {
        assert_eq!(shown(citing.prose(typed)), shown(Typesetter::default().prose(typed)));
    }
}
