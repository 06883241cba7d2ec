//! Keeps the cells of a matrix or an alignment apart.
//!
//! TeX makes each cell a group. The converter does not: it lets `\displaystyle` or `\over` run on through every `&`
//! and `\\` that follows, and takes an `&` for the base of a script. Either way it drops the separator in silence.

use super::macros::{argument, next_command};

/// These hold to the end of their group.
const DECLARATIONS: &[&str] = &["color", "displaystyle", "textstyle", "scriptstyle", "scriptscriptstyle"];
/// These take their whole group.
const INFIXES: &[&str] = &["over", "atop", "choose", "brace", "brack"];
const SCRIPTS: &str = "^_'′″‴⁗‵‶‷";

/// TeX whose cells are groups where that matters.
#[derive(Default)]
pub(super) struct Grouped {
    pub tex: String,
    /// The fewest cells that its MathML can have.
    pub cells: usize,
    /// Whether an `&` stands inside a group, where it can end no cell.
    pub has_enclosed_separator: bool,
    /// The cell in hand of each open environment.
    open: Vec<Cell>,
}

struct Cell {
    /// Where its content starts.
    start: usize,
    /// How many of the author's groups are open in it, and how many that were added.
    depth: usize,
    added: usize,
}

impl Grouped {
    pub fn new(tex: String) -> Self {
        if !tex.contains("\\begin") {
            return Self { tex, ..Self::default() };
        }
        let (mut grouped, mut rest) = (Self::default(), tex.as_str());
        while let Some((before, name, after)) = next_command(rest) {
            before.chars().for_each(|c| grouped.character(c));
            rest = grouped.command(name, after);
        }
        rest.chars().for_each(|c| grouped.character(c));
        grouped
    }

    fn character(&mut self, c: char) {
        match (c, self.open.last_mut()) {
            ('&', Some(Cell { depth: 0, .. })) => return self.next_cell("&"),
            ('&', Some(_)) => self.has_enclosed_separator = true,
            ('{', Some(cell)) => cell.depth += 1,
            ('}', Some(cell)) => cell.depth = cell.depth.saturating_sub(1),
            (_, Some(cell)) if SCRIPTS.contains(c) && self.tex[cell.start..].trim_start().is_empty() => {
                self.tex += "{}"
            }
            _ => {}
        }
        self.tex.push(c);
    }

    /// Gives what follows the command and whatever it has taken.
    fn command<'a>(&mut self, name: &str, mut rest: &'a str) -> &'a str {
        match (name, self.open.last_mut()) {
            ("\\", Some(Cell { depth: 0, .. })) => {
                self.next_cell("\\\\");
                return rest;
            }
            ("end", Some(cell)) => {
                // A `\\` before the end starts no row.
                self.cells += usize::from(!self.tex[cell.start..].trim_start().is_empty());
                self.tex += &"}".repeat(cell.added);
                self.open.pop();
            }
            ("left", Some(cell)) => cell.depth += 1,
            ("right", Some(cell)) => cell.depth = cell.depth.saturating_sub(1),
            (_, Some(cell @ Cell { depth: 0, .. })) if DECLARATIONS.contains(&name) || INFIXES.contains(&name) => {
                self.tex.insert(if INFIXES.contains(&name) { cell.start } else { self.tex.len() }, '{');
                cell.added += 1;
            }
            _ => {}
        }
        self.tex.extend(["\\", name]);
        if name == "begin" {
            let (environment, after) = argument(rest).unwrap_or(("", rest));
            let after = argument(after).filter(|_| environment.ends_with("array")).map_or(after, |(_, after)| after);
            self.tex += &rest[..rest.len() - after.len()];
            self.open.push(Cell { start: self.tex.len(), depth: 0, added: 0 });
            rest = after;
        } else if let ("hline" | "hdashline", Some(cell @ Cell { added: 0, .. })) = (name, self.open.last_mut()) {
            cell.start = self.tex.len();
        }
        rest
    }

    fn next_cell(&mut self, separator: &str) {
        let Some(cell) = self.open.last_mut() else { return };
        self.tex.extend([&"}".repeat(cell.added), separator]);
        (cell.start, cell.added) = (self.tex.len(), 0);
        self.cells += 1;
    }
}
