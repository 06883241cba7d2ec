//! TeX to MathML: the limits, the macros and the converter.

use std::panic::AssertUnwindSafe;

use math_core::{LatexToMathML, MathDisplay};

use super::cells::Grouped;
use super::macros::{LONGEST, Macros, argument, next_command};
use super::mathml;
use super::respell::{supported, without_comments};
use crate::finding::{Code, Finding, Typed};
use crate::panics;

/// How the converter's word on a command that it lacks begins.
pub(super) const UNKNOWN: &str = "unknown command";

const MISPLACED_SEPARATOR: &str = "an `&` or a `\\\\` stands inside braces, or where a command needs its argument";

/// Commands that only choose the letters of their argument.
const FONTS: &[&str] = &["text", "mathrm", "mathbb", "mathcal", "mathbf", "mathsf", "mathit", "operatorname"];

const DEEPEST: usize = 64;
/// The converter recurses, at worst once for each command, brace or script. Up to this many fit on any thread.
const FITS_ANY_STACK: usize = 48;
const STACK_FOR_EACH: usize = 16 << 10;
const MOST_COMMANDS: usize = 4_000;

#[derive(Debug, Default)]
pub(super) struct Tex {
    converter: LatexToMathML,
    macros: Macros,
}

impl Tex {
    pub fn new(macros: &[(String, Typed)]) -> (Self, Vec<Finding>) {
        let mut tex = Self::default();
        let arities: Vec<usize> = macros.iter().map(|(name, body)| tex.macros.define(name, body)).collect();
        let findings = macros.iter().zip(arities).filter_map(|((name, body), arity)| {
            let problem = tex.macro_problem(name, body, arity)?;
            let hint =
                "a macro is a name of letters and its TeX, with `#1` for an argument: `norm = '\\lVert #1 \\rVert'`";
            Some(Finding::new(
                Code::MathInvalid,
                &body.at,
                format!("the macro `\\{name}` cannot be used: {problem}"),
                hint,
            ))
        });
        let findings = findings.collect();
        (tex, findings)
    }

    /// A macro may be a fragment, such as `\left(`, so only what no context can mend is a problem.
    fn macro_problem(&self, name: &str, body: &str, arity: usize) -> Option<String> {
        if next_command(&format!("\\{name}")).is_none_or(|(_, read, rest)| read.is_empty() || !rest.is_empty()) {
            return Some("its name is neither letters nor one character".into());
        }
        if argument(&format!("{{{body}}}")).is_none_or(|(_, rest)| !rest.is_empty()) {
            return Some("its braces do not balance".into());
        }
        let problem = self.typeset(&format!("\\{name}{}", "{x}".repeat(arity)), true).err()?;
        (problem.contains("the limit") || problem.starts_with(UNKNOWN)).then_some(problem)
    }

    pub fn typeset(&self, tex: &str, display: bool) -> Result<String, String> {
        let tex = if tex.len() > LONGEST { tex.into() } else { without_comments(tex)? };
        let tex = self.macros.expand(&tex)?;
        check_depth(&tex)?;
        let tex = supported(&without_comments(&tex)?)?;
        check_row_ends(&tex)?;
        let Grouped { tex, cells, has_enclosed_separator, .. } = Grouped::new(tex);
        if has_enclosed_separator {
            return Err(MISPLACED_SEPARATOR.into());
        }
        let commands = tex.bytes().filter(|byte| b"\\{^_".contains(byte)).count();
        if commands > MOST_COMMANDS {
            return Err(format!("it is past the limit of {MOST_COMMANDS} commands and groups in a formula"));
        }
        let convert = || self.convert(&tex, display).and_then(|mathml| with_all_cells(mathml, cells));
        if commands <= FITS_ANY_STACK {
            return convert();
        }
        std::thread::scope(|scope| {
            let roomy = std::thread::Builder::new().stack_size((commands + FITS_ANY_STACK) * STACK_FOR_EACH);
            let thread =
                roomy.spawn_scoped(scope, convert).map_err(|_| "it is past the limit of this machine's memory")?;
            thread.join().map_err(|_| "the typesetter failed on it")?
        })
    }

    /// TeX with each command that stands for a symbol or a word replaced by it. Any other stays as typed.
    pub fn spelled(&self, mut tex: &str) -> String {
        let mut spelled = String::new();
        while let Some((before, name, rest)) = next_command(tex) {
            let (word, after) = argument(rest).filter(|_| FONTS.contains(&name)).unwrap_or(("", rest));
            let command = &tex[before.len()..tex.len() - after.len()];
            let shown = self.typeset(command, false).map(|mathml| mathml::words(&mathml));
            spelled.extend([before, shown.as_deref().unwrap_or(if word.is_empty() { command } else { word })]);
            tex = after;
        }
        spelled + tex
    }

    fn convert(&self, tex: &str, display: bool) -> Result<String, String> {
        let display = if display { MathDisplay::Block } else { MathDisplay::Inline };
        // The converter panics on some misplaced separators of rows and columns.
        let outcome = panics::caught(AssertUnwindSafe(|| self.converter.convert_with_local_state(tex, display)));
        match outcome.ok_or("the typesetter failed on it")? {
            Ok(converted) => mathml::checked(&converted.mathml),
            Err(error) => {
                let mut problem = error.error_message().trim_end_matches('.').replace('"', "`");
                if let Some(first) = problem.get_mut(..1) {
                    first.make_ascii_lowercase();
                }
                Err(problem)
            }
        }
    }
}

/// The converter would set two cells as one, where TeX stops with an error.
fn with_all_cells(mathml: String, cells: usize) -> Result<String, String> {
    // Each row of an alignment has a margin on either side, which centres it.
    let margins = || mathml.matches("<mtd style=\"width: 50%").count();
    if cells > 0 && mathml.matches("<mtd").count() - margins() < cells {
        return Err(MISPLACED_SEPARATOR.into());
    }
    Ok(mathml)
}

/// A `\\` ends a row only directly inside an environment.
fn check_row_ends(mut tex: &str) -> Result<(), String> {
    // The groups that are open in the innermost environment, and in each around it.
    let (mut groups, mut around) = (0_usize, Vec::new());
    while let Some((before, name, rest)) = next_command(tex) {
        groups = (groups + before.matches('{').count()).saturating_sub(before.matches('}').count());
        match name {
            "begin" => around.push(std::mem::take(&mut groups)),
            "end" => groups = around.pop().unwrap_or(0),
            "left" => groups += 1,
            "right" => groups = groups.saturating_sub(1),
            "\\" if groups > 0 => return Err("a `\\\\` stands inside braces or `\\left … \\right`".into()),
            _ => {}
        }
        tex = rest;
    }
    Ok(())
}

fn check_depth(tex: &str) -> Result<(), String> {
    let (mut depth, mut bytes) = (0_usize, tex.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'{' if depth == DEEPEST => return Err(format!("it is nested past the limit of {DEEPEST} levels")),
            b'{' => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}
