//! The TeX macros that some texts use, with the definitions that can be found for them.

use std::collections::BTreeMap;

use crate::finding::{Span, Typed};
use crate::prose::{Typesetter, argument, maths_ranges, next_command};

/// How often definitions are searched for macros of their own.
const MOST_ROUNDS: usize = 8;
/// Operators that are nearly always set upright under their own name.
const OPERATORS: &[&str] = &["tr", "Tr", "rank", "diag", "Var", "Cov", "sign", "sgn", "argmin", "argmax", "supp", "KL"];

/// Each command that the typesetter lacks, with its expansion if `sources` define it or it has a usual one.
pub fn missing_macros(texts: &[&str], sources: &[&str]) -> BTreeMap<String, Option<String>> {
    let defined: BTreeMap<&str, String> = sources.iter().flat_map(|source| definitions(source)).collect();
    let formulas = texts.iter().flat_map(|text| maths_ranges(text).map(|(_, inner, _)| &text[inner]));
    let mut names: Vec<String> = formulas.flat_map(commands).map(str::to_owned).collect();
    let (plain, mut missing) = (Typesetter::default(), BTreeMap::new());
    for _ in 0..MOST_ROUNDS {
        names.sort_unstable();
        names.dedup();
        names.retain(|name| !missing.contains_key(name) && plain.lacks(name));
        for name in std::mem::take(&mut names) {
            let body = defined.get(name.as_str()).cloned().or_else(|| usual(&name));
            names.extend(body.iter().flat_map(|body| commands(body)).map(str::to_owned));
            missing.insert(name, body);
        }
    }
    drop_unusable(&mut missing);
    missing
}

/// A definition meant for LaTeX itself may use what no formula can.
fn drop_unusable(macros: &mut BTreeMap<String, Option<String>>) {
    let typed = |(name, body): (&String, &Option<String>)| {
        Some((name.clone(), Typed { value: body.clone()?, at: Span::of_name(name) }))
    };
    let (_, findings) = Typesetter::new(&macros.iter().filter_map(typed).collect::<Vec<_>>());
    for finding in findings {
        macros.insert(finding.at.file.name.clone(), None);
    }
}

fn usual(name: &str) -> Option<String> {
    match name {
        "E" | "R" | "N" | "Z" | "Q" => Some(format!("\\mathbb{{{name}}}")),
        _ => OPERATORS.contains(&name).then(|| format!("\\operatorname{{{name}}}")),
    }
}

fn commands(mut tex: &str) -> impl Iterator<Item = &str> {
    let all = std::iter::from_fn(move || {
        let (_, name, rest) = next_command(tex)?;
        tex = rest;
        Some(name)
    });
    all.filter(|name| name.starts_with(|c: char| c.is_ascii_alphabetic()))
}

/// What `\newcommand`, `\DeclareMathOperator` and the like define on single lines.
fn definitions<'a>(source: &'a str) -> impl Iterator<Item = (&'a str, String)> {
    let definition = |line: &'a str| {
        let (_, command, rest) = next_command(line).filter(|(before, ..)| !before.contains('%'))?;
        let is_operator = command == "DeclareMathOperator";
        let defines = is_operator || ["newcommand", "renewcommand", "providecommand", "def"].contains(&command);
        let (name, rest) = argument(rest.trim_start_matches('*')).filter(|_| defines)?;
        let (body, _) = argument(rest.trim_start_matches(|c: char| c.is_ascii_digit() || "[]#".contains(c)))?;
        Some((
            name.strip_prefix('\\')?,
            if is_operator { format!("\\operatorname{{{body}}}") } else { body.to_owned() },
        ))
    };
    source.lines().filter_map(definition)
}
