//! Commands and environments that the converter lacks, in terms of those that it has.

/// A command that the converter knows, and that means the same.
pub(super) fn synonym(name: &str) -> &str {
    match name {
        "\n" | "\t" | "nobreakspace" => " ",
        "mbox" | "hbox" | "textnormal" | "textup" | "textmd" => "text",
        "widetilde" => "tilde",
        "widecheck" => "check",
        "pmb" => "boldsymbol",
        "mathnormal" => "mathit",
        "dotsc" | "dotso" | "mathellipsis" => "ldots",
        "dotsb" | "dotsm" | "dotsi" => "cdots",
        "newline" | "cr" => "\\",
        "enskip" => "enspace",
        "intop" | "smallint" => "int",
        "centerdot" | "sdot" => "cdot",
        "smallsetminus" => "setminus",
        "thickapprox" => "approx",
        "thicksim" => "sim",
        "varpropto" => "propto",
        "shortmid" => "mid",
        "shortparallel" => "parallel",
        "varliminf" => "liminf",
        "varlimsup" => "limsup",
        "nshortmid" => "nmid",
        "nshortparallel" => "nparallel",
        "smallsmile" => "smile",
        "smallfrown" => "frown",
        "mathbbm" | "mathds" => "mathbb",
        other => other,
    }
}

/// Rows are not numbered unless they are tagged: each formula would count from 1.
pub(super) fn environment(name: &str) -> &str {
    match name.trim_end_matches('*') {
        "align" | "alignat" | "flalign" => "align*",
        "gather" | "multline" => "gather*",
        "split" | "alignedat" => "aligned",
        "smallmatrix" => "matrix",
        "eqnarray" => "darray",
        matrix if matrix.ends_with("matrix") => matrix,
        _ => name,
    }
}

/// The TeX that a command without arguments stands for.
pub(super) fn expansion(name: &str) -> Option<&'static str> {
    Some(match name {
        "lparen" => "(",
        "rparen" => ")",
        "mapsfrom" => "\\mathrel{↤}",
        "varinjlim" => "\\mathop{\\underrightarrow{\\lim}}",
        "varprojlim" => "\\mathop{\\underleftarrow{\\lim}}",
        "TeX" => "\\text{TeX}",
        "LaTeX" => "\\text{LaTeX}",
        "KaTeX" => "\\text{KaTeX}",
        _ => return None,
    })
}

/// `\set`, `\Set` or `\Braket` with its argument, as plain delimiters.
pub(super) fn with_bars(name: &str, inside: &str) -> String {
    let (open, bar, close, most_parts) = match name {
        "set" => ("\\{\\,", "\\mid ", "\\,\\}", 2),
        "Set" => ("\\left\\{\\:", "\\;\\middle|\\;", "\\:\\right\\}", 2),
        _ => ("\\left\\langle ", "\\,\\middle|\\,", "\\right\\rangle ", usize::MAX),
    };
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    for (at, c) in inside.char_indices().filter(|(at, _)| !inside[..*at].ends_with('\\')) {
        let is_sized = || ["\\left", "\\right", "\\middle"].iter().any(|size| inside[..at].ends_with(size));
        match c {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            '|' if depth == 0 && parts.len() + 1 < most_parts && !is_sized() => {
                parts.push(&inside[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    parts.push(&inside[start..]);
    format!("{{{open}{}{close}}}", parts.join(bar))
}
