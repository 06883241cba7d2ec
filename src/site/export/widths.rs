//! How wide formulas and tables are, estimated from their markup, so that the styles can fit them to paper.
//! On the site a script measures them; in one file none runs.

use crate::site::markup::{self, name, pieces};

/// A formula of this many ems may not fit its place.
const WIDE_FORMULA: f32 = 10.0;
/// The print styles fold a row of this many parts into lines.
const FOLDING_ROW: usize = 20;
/// A longer word in a table's cell may be broken.
const LONGEST_WORD: usize = 24;
/// The characters that fit across a sheet in the smallest type that a table is set in. A wider table is folded.
const CHARACTERS_ACROSS: usize = 124;
/// A table of more characters does not fit beside a heading.
const BROAD: usize = 76;
const CELL_PADDING: usize = 2;

/// The markup with a width on each table and on each wide formula.
pub fn measured(html: &str) -> String {
    rewrite(&rewrite(html, "math", formula), "table", table)
}

/// Changes each element of a kind that does not nest. `change` gets it without its end tag.
fn rewrite(mut html: &str, kind: &str, change: fn(&str) -> String) -> String {
    let (start, end) = (format!("<{kind}"), format!("</{kind}>"));
    let mut out = String::with_capacity(html.len());
    while let Some((at, length)) = html.find(&start).and_then(|at| Some((at, html[at..].find(&end)?))) {
        out.extend([&html[..at], &change(&html[at..at + length])]);
        html = &html[at + length..];
    }
    out + html
}

/// Also lets the keyboard reach it, since on a screen it may have to scroll.
fn formula(html: &str) -> String {
    let ems = widest_part(html);
    if ems < WIDE_FORMULA && html.len() <= 300 {
        return html.into();
    }
    markup::with(&markup::with(html, "tabindex", "0"), "style", &format!("--widest-part: {}", ems.ceil().max(1.0)))
}

/// In ems, and rather too much than too little, the widest part of a formula that stays on one line.
fn widest_part(formula: &str) -> f32 {
    // Each open element with the widths of its children so far.
    let mut open: Vec<(&str, Vec<f32>)> = Vec::new();
    let mut cells: Vec<Vec<f32>> = Vec::new();
    for (text, tag) in pieces(formula).chain([("", "</math>")]) {
        let depth = open.len();
        if let Some((_, children)) = open.last_mut().filter(|_| !text.trim().is_empty()) {
            children.push(0.62 * plain(text).chars().count() as f32);
        }
        if !tag.starts_with("</") {
            if tag.ends_with("/>") {
                open.last_mut().into_iter().for_each(|(_, children)| children.push(1.0));
            } else if !tag.is_empty() {
                open.push((name(tag), Vec::new()));
            }
            continue;
        }
        let Some((element, children)) = open.pop() else { break };
        let widest = |widths: &[f32]| widths.iter().copied().fold(0.0, f32::max);
        let sum: f32 = children.iter().sum();
        let width = match (element, children.as_slice()) {
            ("annotation", _) => 0.0,
            ("math" | "mrow", _) if depth <= 2 && children.len() >= FOLDING_ROW => widest(&children),
            ("mo" | "mspace", _) => sum + 0.6,
            ("msqrt" | "mroot" | "mtd", _) => sum + 1.0,
            ("mfrac" | "mover" | "munder" | "munderover", _) => widest(&children) + 0.3,
            ("msub" | "msup" | "msubsup", [base, scripts @ ..]) => base + 0.75 * widest(scripts),
            ("mtr", _) => {
                cells.push(children);
                0.0
            }
            ("mtable", _) => {
                let rows = cells.split_off(cells.len().saturating_sub(children.len()));
                let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
                let mut widths = vec![0.0_f32; columns];
                rows.iter().for_each(|row| widths.iter_mut().zip(row).for_each(|(most, own)| *most = most.max(*own)));
                widths.iter().sum()
            }
            _ => sum,
        };
        match open.last_mut() {
            Some((_, siblings)) => siblings.push(width),
            None => return width,
        }
    }
    0.0
}

fn plain(html: &str) -> String {
    let mut text = String::new();
    markup::push_text(html, &mut text);
    text
}

/// Says how many characters the table needs if no word of ordinary length is broken, and marks the cells with longer ones.
fn table(html: &str) -> String {
    let mut out = String::with_capacity(html.len());
    let (mut columns, mut column) = (Vec::<usize>::new(), 0);
    let mut starts: Vec<usize> = html.match_indices("<t").map(|(at, _)| at).collect();
    starts.retain(|at| *at == 0 || matches!(name(&html[*at..]), "tr" | "td" | "th"));
    starts.push(html.len());
    for piece in starts.windows(2).map(|ends| &html[ends[0]..ends[1]]) {
        if !matches!(name(piece), "td" | "th") {
            column = 0;
            out.push_str(piece);
            continue;
        }
        let longest = plain(piece).split_whitespace().map(|word| word.chars().count()).max().unwrap_or(0);
        columns.resize(columns.len().max(column + 1), 0);
        columns[column] = columns[column].max(longest.min(LONGEST_WORD));
        column += 1;
        let cell = if longest > LONGEST_WORD { markup::with(piece, "class", "breakable") } else { piece.to_owned() };
        out += &cell;
    }
    // On paper each deviation is a block, and has no columns.
    if columns.is_empty() || html.starts_with("<table class=\"deviations\"") {
        return html.into();
    }
    let characters: usize = columns.iter().map(|width| width + CELL_PADDING).sum();
    let (class, style) = match columns.iter().max().filter(|_| characters > CHARACTERS_ACROSS) {
        Some(longest) => ("folded", format!("--longest-number: {longest}")),
        None => (if characters > BROAD { "fitted broad" } else { "fitted" }, format!("--characters: {characters}")),
    };
    markup::with(&markup::with(&out, "class", class), "style", &style)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn ems(tex: &str) -> f32 {
        widest_part(crate::prose::Typesetter::default().display(tex).unwrap().trim_end_matches("</math>"))
    }

    #[test]
    fn a_fraction_is_as_wide_as_its_wider_half_and_a_long_row_folds() {
        let sum = ["a"; 9].join("+");
        assert!((10.0..20.0).contains(&ems(&sum)), "{}", ems(&sum));
        assert!(ems(&format!(r"\frac{{{sum}}}{{{sum}}}")) < ems(&sum) + 1.0);
        assert!(ems(&format!(r"\begin{{matrix}}{sum} & a \\ a & {sum}\end{{matrix}}")) > 2.0 * ems(&sum));
        assert!(ems(&["a"; 40].join("+")) < 2.0);
    }

    #[test]
    fn a_table_is_fitted_until_it_has_to_be_folded() {
        let of = |cells: usize, text: &str| {
            measured(&format!("<table class=\"a\"><tr>{}</tr></table>", format!("<td>{text}</td>").repeat(cells)))
        };
        assert!(of(3, "1.25 or 2").starts_with("<table style=\"--characters: 18\" class=\"fitted a\"><tr><td>1.25"));
        assert!(of(30, "1.25").starts_with("<table style=\"--longest-number: 4\" class=\"folded a\">"));
        assert!(of(1, &"f".repeat(64)).contains("<td class=\"breakable\">"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_markup_keeps_its_words(html in "(</?(math|mrow|mtable|mtr|msub|table|tablet|tr|td)/?>|[é a]){0,24}") {
            prop_assert_eq!(plain(&measured(&html)), plain(&html));
        }
    }
}
