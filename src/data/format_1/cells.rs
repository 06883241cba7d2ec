//! Splits separated text into rows of cells. Frozen: see the parent module.

use crate::data::dataset::Refusal;

#[derive(Clone, Copy, Debug)]
pub struct Cell<'a> {
    /// Where it starts, at its quote if it has one.
    pub at: usize,
    /// Without its quotes, or else without the spaces around it. A quote inside quotes is still doubled.
    pub text: &'a str,
    pub quoted: bool,
}

impl Cell<'_> {
    /// Its text, if that differs from its spelling.
    pub fn unescaped(&self) -> Option<String> {
        (self.quoted && self.text.contains('"')).then(|| self.text.replace("\"\"", "\""))
    }
}

#[derive(Clone)]
pub struct Rows<'a> {
    text: &'a str,
    at: usize,
    separator: u8,
    /// Where the last row that was passed over for having only separators starts.
    pub emptied: Option<usize>,
}

const PADDING: [char; 2] = [' ', '\r'];

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, at: usize, separator: u8) -> Self {
        Self { text, at, separator, emptied: None }
    }

    /// Fills `cells` with the next row that is not blank; false at the end of the text.
    pub fn next_into(&mut self, cells: &mut Vec<Cell<'a>>) -> Result<bool, Refusal> {
        while self.at < self.text.len() {
            cells.clear();
            loop {
                cells.push(self.cell()?);
                self.at += 1;
                if self.text.as_bytes().get(self.at - 1) != Some(&self.separator) {
                    break;
                }
            }
            // A lone `""` is how a writer says that the only cell of a row is empty.
            if cells.iter().any(|cell| !cell.text.trim_ascii().is_empty()) || (cells.len() == 1 && cells[0].quoted) {
                return Ok(true);
            }
            if cells.len() > 1 {
                self.emptied = Some(cells[0].at);
            }
        }
        Ok(false)
    }

    /// Reads up to the next separator or line end.
    fn cell(&mut self) -> Result<Cell<'a>, Refusal> {
        let rest = self.text[self.at..].trim_start_matches(PADDING);
        let at = self.text.len() - rest.len();
        if let Some(inside) = rest.strip_prefix('"') {
            match self.quoted(inside) {
                Some((text, after)) => {
                    self.at = self.text.len() - after.len();
                    return Ok(Cell { at, text, quoted: true });
                }
                // Tab-separated text is often written without any quoting, so there a quote may be just a character.
                None if self.separator == b'\t' => {}
                None => {
                    let hint = "end the cell with a quote, and double each quote inside it";
                    return Err(Refusal::new(at, "a quoted cell does not end with its quote", hint));
                }
            }
        }
        let len = rest.bytes().position(|byte| byte == self.separator || matches!(byte, b'\n' | b'\r'));
        let (text, after) = rest.split_at(len.unwrap_or(rest.len()));
        let after = after.trim_start_matches(PADDING);
        if !self.ends_cell(after) {
            let hint = "save the file with one kind of line end, or quote the cell";
            return Err(Refusal::new(at, "a lone carriage return may end a row or be part of a cell", hint));
        }
        self.at = self.text.len() - after.len();
        Ok(Cell { at, text: text.trim_end_matches(PADDING), quoted: false })
    }

    fn ends_cell(&self, rest: &str) -> bool {
        rest.bytes().next().is_none_or(|byte| byte == self.separator || byte == b'\n')
    }

    /// What stands between the quotes and what follows them, given all that follows the opening one.
    fn quoted(&self, rest: &'a str) -> Option<(&'a str, &'a str)> {
        let mut end = rest.find('"')?;
        while rest[end + 1..].starts_with('"') {
            end += 2 + rest[end + 2..].find('"')?;
        }
        let (text, after) = (&rest[..end], rest[end + 1..].trim_start_matches(PADDING));
        let spans_rows = self.separator == b'\t' && text.contains('\n') && text.contains('\t');
        (self.ends_cell(after) && !spans_rows).then_some((text, after))
    }
}
