//! The LaTeX file, and text that stays text in it. The commands that start with `\encyclo` are in `MACROS`.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use super::{WRITTEN_BY, one_line};
use crate::text::push_tex_escaped;

const MACROS: &str = include_str!("../../../templates/paper/macros.tex");
const DEFINITION: &str = "\n\\encyclo@define{";
const END: &str = "\n\\endgroup";
/// TeX refuses a very long line.
const LINE: usize = 2000;
/// A longer word, such as a path or a hash, is given places to break.
const WORD: usize = 24;

const GREEK: &str = "α alpha β beta γ gamma δ delta ε varepsilon ϵ epsilon ζ zeta η eta θ theta ϑ vartheta ι iota \
    κ kappa λ lambda μ mu ν nu ξ xi π pi ρ rho σ sigma ς varsigma τ tau υ upsilon φ varphi ϕ phi χ chi ψ psi ω omega \
    Γ Gamma Δ Delta Θ Theta Λ Lambda Ξ Xi Π Pi Σ Sigma Υ Upsilon Φ Phi Ψ Psi Ω Omega";
const SIGNS: &str = "≥ geq ≤ leq ≠ neq × times ± pm ∓ mp · cdot ⋅ cdot ÷ div ≈ approx ∼ sim ≃ simeq ≡ equiv ∝ propto \
    ≪ ll ≫ gg ∞ infty √ surd → rightarrow ← leftarrow ↔ leftrightarrow ⇒ Rightarrow ⇔ Leftrightarrow ↑ uparrow \
    ↓ downarrow ∈ in ∉ notin ⊂ subset ⊆ subseteq ∪ cup ∩ cap ∅ emptyset ∀ forall ∃ exists ∧ wedge ∨ vee ∂ partial \
    ∇ nabla ∑ Sigma ∏ Pi ∆ Delta ∫ smallint ∗ ast ∘ circ ∣ mid ‖ Vert ⟨ langle ⟩ rangle ⊤ top ⊥ bot ℓ ell";
/// Greek letters that TeX sets with Latin ones.
const LOOK_ALIKES: (&str, &str) = ("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo");
/// The characters that LaTeX's default font encoding lacks.
const ONLY_IN_T1: &str = "«»‹›‚„ðÐþÞđĐŋŊąĄęĘįĮųŲǫǪ˛";

/// `definitions` are keys, which hold only the characters of ids, and their LaTeX.
pub fn file(definitions: impl Iterator<Item = (String, String)>) -> String {
    let mut out = format!("% {WRITTEN_BY} Run it again rather than edit this file.\n{}", MACROS.trim_end());
    out.extend(definitions.map(|(key, tex)| format!("{DEFINITION}{key}}}{{{tex}}}%")));
    out + END + "\n"
}

/// The definitions in a file, by key.
pub fn read(file: &str) -> BTreeMap<String, String> {
    let definition = |piece: &str| {
        let (key, rest) = piece.split_once('}')?;
        Some((key.to_owned(), rest.split(END).next()?.trim_end().to_owned()))
    };
    file.split(DEFINITION).skip(1).filter_map(definition).collect()
}

/// LaTeX that prints exactly this text, in a paragraph, a heading or a formula.
pub fn text(text: &str) -> String {
    with_breaks(text, WORD)
}

/// As [`text`], for a narrow column.
pub fn narrow_text(text: &str) -> String {
    with_breaks(text, WORD / 2)
}

fn with_breaks(text: &str, longest_word: usize) -> String {
    let (line, mut out, mut line_start) = (one_line(&text.nfc().collect::<String>()), String::new(), 0);
    for word in line.split_inclusive(' ') {
        let letters: Vec<char> = word.chars().collect();
        let (mut unbroken, mut is_in_a_box) = (0, false);
        for (at, c) in letters.iter().copied().enumerate() {
            let (before, after) = (at.checked_sub(1).map(|at| letters[at]), letters.get(at + 1).copied());
            if c != ' ' && out.len() - line_start > LINE {
                out += "%\n";
                line_start = out.len();
            }
            // TeX may end a line after any hyphen, which would part a number from its sign.
            let digits_follow = after.is_some_and(|next| next.is_ascii_digit() || next == '.');
            let is_a_sign = c == '-' && digits_follow;
            if is_a_sign {
                out += "\\encycloWhole{";
                is_in_a_box = true;
            }
            push_character(c, before, after, &mut out);
            unbroken += 1;
            let is_a_place = ("/_=(:".contains(c) || unbroken >= WORD / 2) && !is_a_sign && c != '−';
            let may_break = letters.len() > longest_word && is_a_place && after.is_some_and(|next| next != ' ');
            if is_in_a_box && (may_break || !digits_follow) {
                out.push('}');
                is_in_a_box = false;
            }
            if may_break {
                out += "\\encycloBreak{}";
                unbroken = 0;
            }
        }
    }
    format!("\\encycloText{{{out}}}")
}

fn push_character(c: char, before: Option<char>, after: Option<char>, out: &mut String) {
    let is_in_a_word = before.is_some_and(char::is_alphabetic) && after.is_some_and(char::is_alphabetic);
    if "-,<>".contains(c) && (before == Some(c) || before == Some('–')) {
        out.push_str("\\encycloApart{}");
    }
    match c {
        '`' => *out += "\\textasciigrave{}",
        '\'' if !is_in_a_word => *out += "\\textquotesingle{}",
        '"' => *out += "\\encycloInTOne{\\textquotedbl}",
        _ if c.is_ascii() => push_tex_escaped(c, out),
        _ => *out += &beyond_ascii(c),
    }
}

fn beyond_ascii(c: char) -> String {
    let sign = |tex: String| format!("\\encycloSign{{{tex}}}{{{c}}}");
    let maths = |tex: &str| sign(format!("\\ensuremath{{{tex}}}"));
    let plain = || text(&[c].into_iter().nfkc().collect::<String>());
    let mut named = GREEK.split(' ').chain(SIGNS.split(' ')).skip_while(|word| !word.starts_with(c));
    if let Some(name) = named.nth(1) {
        return maths(&format!("\\{name}"));
    }
    if let Some((_, latin)) = LOOK_ALIKES.0.chars().zip(LOOK_ALIKES.1.chars()).find(|(greek, _)| *greek == c) {
        return sign(latin.to_string());
    }
    match c {
        '−' => maths("-"),
        '′' => maths("{}^\\prime"),
        '\u{a0}' | '\u{2007}' => sign("\\nobreakspace".into()),
        '\u{2009}' | '\u{202f}' => sign("\\,".into()),
        '\u{200b}' | '\u{2060}'..='\u{2064}' | '\u{feff}' => String::new(),
        '²'
        | '³'
        | '¹'
        | '⁰'
        | 'ⁱ'
        | '⁴'..='ⁿ'
        | 'ʰ'
        | 'ʲ'
        | 'ʳ'
        | 'ʷ'
        | 'ʸ'
        | 'ˡ'..='ˣ'
        | 'ᴬ'..='ᵡ'
        | 'ᶜ'
        | 'ᶠ'
        | 'ᶻ' => sign(format!("\\textsuperscript{{{}}}", unless_unchanged(c, plain))),
        '₀'..='ₜ' | 'ᵢ'..='ᵪ' | 'ⱼ' => sign(format!("\\textsubscript{{{}}}", unless_unchanged(c, plain))),
        '\u{2000}'..='\u{200a}' | 'ℎ' | '\u{1d400}'..='\u{1d7ff}' => unless_unchanged(c, plain),
        _ if ONLY_IN_T1.contains(c) => format!("\\encycloInTOne{{{c}}}"),
        _ => as_itself(c),
    }
}

/// A character's plain form, if Unicode gives it one.
fn unless_unchanged(c: char, plain: impl Fn() -> String) -> String {
    if [c].into_iter().nfkc().eq([c]) { as_itself(c) } else { plain() }
}

fn as_itself(c: char) -> String {
    format!("\\encycloCharacter{{{:04X}}}{{{c}}}", u32::from(c))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_number_stays_with_its_sign() {
        assert_eq!(text("-1.5%"), r"\encycloText{\encycloWhole{-1.5}\%}");
        assert_eq!(text("[-.2, 1e-30]"), r"\encycloText{[\encycloWhole{-.2}, 1e\encycloWhole{-30}]}");
        assert_eq!(text("well-known"), r"\encycloText{well-known}");
        assert_eq!(narrow_text("abcdefghijk-12"), r"\encycloText{abcdefghijk\encycloWhole{-1}\encycloBreak{}2}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn text_brings_no_command_and_reads_back(typed in "([ -~\r\n\u{a0}-\u{2100}]|\\\\input|\\^\\^5c|--|\n\\\\endgroup){0,30}") {
            let tex = text(&typed);
            for trap in ["\\input", "\\endgroup", "^^", "--", "\n\n", "\\\\"] {
                prop_assert!(!tex.contains(trap), "{tex}");
            }
            prop_assert_eq!(tex.matches('{').count(), tex.matches('}').count());
            let read = read(&file([("a.b".to_owned(), tex.clone())].into_iter()));
            prop_assert_eq!(read, BTreeMap::from([("a.b".to_owned(), format!("{{{tex}}}%"))]));
        }
    }
}
