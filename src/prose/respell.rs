//! Rewrites TeX that the converter lacks, or would misread in silence, into TeX that it sets.

use std::borrow::Cow;

use super::macros::{append, argument, commands, next_command};
use super::mathml::BOX_TEX;
use super::synonyms::{environment, expansion, synonym, with_bars};

/// Commands whose argument is words.
const TEXT: &[&str] = &["text", "textrm", "textbf", "textit", "textsf", "texttt", "textsc", "emph"];
/// Environments in which the converter places each row's tag itself.
const TAGGED_ROWS: &[&str] = &["align*", "gather*"];
const DEEPEST: usize = 64;

/// Drops comments. A `%` that may be meant as a sign never hides what follows it.
pub(super) fn without_comments(tex: &str) -> Result<Cow<'_, str>, String> {
    if !tex.contains('%') {
        return Ok(Cow::Borrowed(tex));
    }
    let (mut kept, mut rest) = (String::new(), tex);
    while let Some((before, after)) = rest.split_once('%') {
        kept.push_str(before);
        let is_escaped = (before.len() - before.trim_end_matches('\\').len()) % 2 == 1;
        let ends_number = |text: &str| text.ends_with(|c: char| c.is_ascii_digit());
        rest = after;
        match after.find('\n') {
            _ if is_escaped => kept.push('%'),
            None if ends_number(before.trim_end()) => kept.push_str("\\%"),
            Some(end) if !ends_number(before) => rest = &after[end..],
            _ => return Err("a bare `%` would hide the rest of its line; write `\\%` for the sign".into()),
        }
    }
    Ok(Cow::Owned(kept + rest))
}

pub(super) fn supported(tex: &str) -> Result<String, String> {
    let tags = commands(tex).filter(|(name, _)| *name == "tag").count();
    let mut respeller = Respeller { tags_rows: tags > 1, ..Respeller::default() };
    let mut respelled = respeller.maths(tex)?;
    if respeller.has_bare_rows {
        let rows = if respeller.has_bare_columns { "aligned" } else { "gathered" };
        let last_tag = if respeller.tags_rows { respeller.take_tag() } else { String::new() };
        respelled = format!("\\begin{{{rows}}}{respelled}{last_tag}\\end{{{rows}}}");
    }
    Ok(respelled + &respeller.take_tag())
}

#[derive(Default)]
struct Respeller {
    /// The open environments, under the converter's names.
    open: Vec<String>,
    /// A tag that waits for the end of its row or formula, and how many environments were open around it.
    tag: Option<(String, usize)>,
    /// There are several tags, so each stays with its row.
    tags_rows: bool,
    /// A `\\` stands outside every environment, where the converter would drop it.
    has_bare_rows: bool,
    has_bare_columns: bool,
    depth: usize,
}

impl Respeller {
    fn maths(&mut self, mut tex: &str) -> Result<String, String> {
        if self.depth > DEEPEST {
            return Err(format!("it is nested past the limit of {DEEPEST} levels"));
        }
        self.depth += 1;
        let mut out = String::with_capacity(tex.len());
        while let Some((before, name, rest)) = next_command(tex) {
            self.has_bare_columns |= self.open.is_empty() && before.contains('&');
            append(&mut out, before);
            tex = rest;
            out += &self.command(synonym(name), &mut tex)?;
        }
        self.has_bare_columns |= self.open.is_empty() && tex.contains('&');
        append(&mut out, tex);
        self.depth -= 1;
        Ok(out)
    }

    /// What stands for a command and for the arguments that it takes from `rest`.
    fn command(&mut self, name: &str, rest: &mut &str) -> Result<String, String> {
        Ok(match name {
            "\\" => self.row_end(rest),
            "begin" => self.begin(take(name, rest)?, rest)?,
            "end" => self.end(take(name, rest)?),
            "tag" => self.tag(rest)?,
            "label" => take(name, rest).map(|_| " ".to_owned())?,
            "nonumber" | "notag" | "allowbreak" | "nobreak" | "relax" => " ".to_owned(),
            "ref" => format!("\\text{{{}}}", take(name, rest)?.replace('_', "\\_")),
            "eqref" => format!("\\text{{({})}}", take(name, rest)?.replace('_', "\\_")),
            "boxed" => format!("{{{BOX_TEX}{{{}}}}}", self.maths(take(name, rest)?)?),
            "fbox" => format!("{{{BOX_TEX}{}}}", self.words("text", take(name, rest)?)?),
            "color" if !rest.starts_with('[') => colour(take(name, rest)?),
            "textcolor" => format!("{{{}{{{}}}}}", colour(take(name, rest)?), self.maths(take(name, rest)?)?),
            "mathclap" | "mathllap" | "mathrlap" | "smash" => {
                skip_option(rest, &["[t]", "[b]", "[tb]"]);
                format!("{{{}}}", self.maths(take(name, rest)?)?)
            }
            "substack" => {
                let rows = self.maths(&format!("\\begin{{subarray}}{{c}}{}\\end{{subarray}}", take(name, rest)?))?;
                format!("{{{rows}}}")
            }
            "set" | "Set" | "Braket" => self.maths(&with_bars(name, take(name, rest)?))?,
            "pod" => format!("\\quad({})", self.maths(take(name, rest)?)?),
            "left" | "right" if rest.starts_with(['<', '>']) => {
                format!("\\{name}\\{}angle ", if take(name, rest)? == "<" { 'l' } else { 'r' })
            }
            "not" => {
                *rest = rest.trim_start().trim_start_matches("\\!");
                "\\not".to_owned()
            }
            "mathop" => self.operator(rest)?,
            _ if TEXT.contains(&name) => self.words(name, take(name, rest)?)?,
            _ => expansion(name).map_or_else(|| ["\\", name].concat(), str::to_owned),
        })
    }

    /// The converter would print the `[4pt]` of `\\[4pt]`.
    fn row_end(&mut self, rest: &mut &str) -> String {
        *rest = rest.strip_prefix('*').unwrap_or(rest);
        let bracketed = rest.strip_prefix('[').and_then(|inside| inside.split_once(']'));
        if let Some((_, after)) = bracketed.filter(|(inside, _)| is_length(inside)) {
            *rest = after;
        }
        self.has_bare_rows |= self.open.is_empty();
        self.tag_of_row() + "\\\\"
    }

    fn begin(&mut self, typed: &str, rest: &mut &str) -> Result<String, String> {
        if typed.starts_with("equation") {
            return Ok(" ".to_owned());
        }
        if typed.starts_with("alignat") || typed == "alignedat" {
            take("begin", rest)?;
        }
        if matches!(typed, "aligned" | "gathered") {
            skip_option(rest, &["[t]", "[b]", "[c]"]);
        } else if typed.ends_with("matrix*") {
            skip_option(rest, &["[l]", "[c]", "[r]"]);
        }
        let (name, columns) = (environment(typed), if typed.starts_with("eqnarray") { "{rcl}" } else { "" });
        self.open.push(name.to_owned());
        Ok(format!("\\begin{{{name}}}{columns}"))
    }

    fn end(&mut self, typed: &str) -> String {
        if typed.starts_with("equation") {
            return " ".to_owned();
        }
        let tag = self.tag_of_row();
        self.open.pop();
        format!("{tag}\\end{{{}}}", environment(typed))
    }

    fn tag(&mut self, rest: &mut &str) -> Result<String, String> {
        let starred = rest.starts_with('*');
        *rest = &rest[usize::from(starred)..];
        let label = take("tag", rest)?;
        if self.open.last().is_some_and(|name| TAGGED_ROWS.contains(&name.as_str())) {
            // The converter takes only plain labels, and always adds brackets.
            if !starred && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '.') {
                return Ok(format!("\\tag{{{label}}}"));
            }
            self.tags_rows = true;
        }
        let shown = self.words("text", &if starred { label.to_owned() } else { format!("({label})") })?;
        match self.tag.replace((shown, self.open.len())) {
            Some(_) => Err("one of its rows has two tags".into()),
            None => Ok(" ".to_owned()),
        }
    }

    fn tag_of_row(&mut self) -> String {
        let is_due = self.tag.as_ref().is_some_and(|(_, level)| *level >= self.open.len());
        if is_due && self.tags_rows { self.take_tag() } else { String::new() }
    }

    fn take_tag(&mut self) -> String {
        self.tag.take().map(|(tag, _)| format!("\n\\qquad{tag}")).unwrap_or_default()
    }

    /// `\mathop{…}`, with what `\limits` puts under and over it.
    fn operator(&mut self, rest: &mut &str) -> Result<String, String> {
        let mut operator = format!("\\mathop{{{}}}", self.maths(take("mathop", rest)?)?);
        *rest = rest.trim_start().strip_prefix("\\nolimits").unwrap_or(rest);
        let Some(after) = rest.trim_start().strip_prefix("\\limits") else { return Ok(operator) };
        *rest = after;
        for _ in 0..2 {
            let Some(after) = rest.trim_start().strip_prefix(['_', '^']) else { break };
            let place = if rest.trim_start().starts_with('_') { "underset" } else { "overset" };
            *rest = after;
            operator = format!("\\{place}{{{}}}{{{operator}}}", self.maths(take("limits", rest)?)?);
        }
        Ok(format!("\\mathop{{{operator}}}"))
    }

    /// The argument of `\text` or its like, in which `$…$` is maths again.
    fn words(&mut self, font: &str, words: &str) -> Result<String, String> {
        let mut parts = Vec::new();
        for (n, stretch) in split_at_maths(words)?.into_iter().enumerate() {
            parts.push(match n % 2 {
                0 => format!("\\{font}{{{}}}", with_spaces_kept(stretch)),
                _ => format!("{{{}}}", self.maths(stretch)?),
            });
        }
        Ok(if parts.len() == 1 { parts.concat() } else { format!("{{{}}}", parts.concat()) })
    }
}

fn take<'a>(command: &str, rest: &mut &'a str) -> Result<&'a str, String> {
    let (value, after) = argument(rest).ok_or_else(|| format!("`\\{command}` lacks an argument"))?;
    *rest = after;
    Ok(value)
}

fn skip_option(rest: &mut &str, options: &[&str]) {
    *rest = options.iter().find_map(|option| rest.strip_prefix(option)).unwrap_or(rest);
}

fn is_length(text: &str) -> bool {
    const UNITS: &[&str] = &["pt", "em", "ex", "mm", "cm", "in", "mu", "bp", "pc", "px", "sp", "dd"];
    let unit = text.trim().trim_start_matches(|c: char| c.is_ascii_digit() || "+-. ".contains(c));
    (unit.len() < text.trim().len() && UNITS.contains(&unit))
        || matches!(unit, "\\jot" | "\\baselineskip" | "\\smallskipamount" | "\\medskipamount" | "\\bigskipamount")
}

fn colour(name: &str) -> String {
    let digits = name.strip_prefix('#').filter(|digits| digits.len() == 6);
    match digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).map(u32::to_be_bytes) {
        Some([_, red, green, blue]) => format!("\\color[RGB]{{{red},{green},{blue}}}"),
        None => format!("\\color{{{name}}}"),
    }
}

/// Words and formulas in turn, starting and ending with words.
fn split_at_maths(words: &str) -> Result<Vec<&str>, String> {
    let (bytes, mut stretches) = (words.as_bytes(), Vec::new());
    let (mut start, mut at, mut depth) = (0, 0, 0_usize);
    while at < bytes.len() {
        let length = if bytes[at] == b'\\' { 2 } else { 1 };
        match bytes[at..] {
            [b'{', ..] => depth += 1,
            [b'}', ..] => depth = depth.saturating_sub(1),
            [b'$', ..] | [b'\\', b'(' | b')', ..] if depth == 0 => {
                stretches.push(&words[start..at]);
                start = at + length;
            }
            [b'$', ..] if stretches.len() % 2 == 0 => return Err("a `$` stands in braces inside `\\text`".into()),
            _ => {}
        }
        at += length;
    }
    // A lone dollar is money.
    if stretches.len() % 2 == 1 {
        return Ok(vec![words]);
    }
    stretches.push(&words[start..]);
    Ok(stretches)
}

/// The converter skips the space after any command, and TeX only after one made of letters.
fn with_spaces_kept(mut words: &str) -> String {
    let mut kept = String::new();
    while let Some((before, name, rest)) = next_command(words) {
        let is_sign = matches!(name, "%" | "&" | "_" | "$" | "#" | "{" | "}");
        kept.extend([before, "\\", synonym(name), if is_sign { "{}" } else { "" }]);
        words = rest;
    }
    kept + words
}
