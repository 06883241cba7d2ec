//! Splits separated text into rows of cells.
//!
//! Evidence needs two things that a general CSV reader does not give: where each cell starts, and an error for a quote
//! that is never closed, which would otherwise swallow the rows after it.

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

/// A lone `""` is not empty: it is how a writer says that the only cell of a row is missing.
pub fn is_empty_row(cells: &[Cell]) -> bool {
    match cells {
        [only] if only.quoted => false,
        _ => cells.iter().all(|cell| cell.text.trim_ascii().is_empty()),
    }
}

#[derive(Clone)]
pub struct Rows<'a> {
    text: &'a str,
    at: usize,
    pub separator: u8,
    quotes_span_lines: bool,
}

fn is_padding(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\r')
}

fn after_padding(text: &str) -> &str {
    &text[text.bytes().take_while(is_padding).count()..]
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, at: usize, separator: u8) -> Self {
        Self { text, at, separator, quotes_span_lines: true }
    }

    /// The same text between tabs, where a quote that is not closed on its line is just a character.
    pub fn line_by_line(&self) -> Self {
        Self { quotes_span_lines: false, ..self.clone() }
    }

    pub fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }

    /// The rows ahead in two parts. `None` if they have a quote, within which a line end need not end a row.
    pub fn halves(&self) -> Option<(Self, Self)> {
        let rest = Some(self.rest().as_bytes()).filter(|rest| memchr::memchr(b'"', rest).is_none())?;
        let cut = self.at + rest.len() / 2 + memchr::memchr(b'\n', &rest[rest.len() / 2..])? + 1;
        Some((Self { text: &self.text[..cut], ..self.clone() }, Self { at: cut, ..self.clone() }))
    }

    /// Fills `cells` with the next row, even an empty one; false at the end of the text.
    pub fn next_into(&mut self, cells: &mut Vec<Cell<'a>>) -> Result<bool, Refusal> {
        cells.clear();
        if self.at >= self.text.len() {
            return Ok(false);
        }
        loop {
            cells.push(self.cell()?);
            self.at += 1;
            if self.text.as_bytes().get(self.at - 1) != Some(&self.separator) {
                return Ok(true);
            }
        }
    }

    pub fn next_filled_into(&mut self, cells: &mut Vec<Cell<'a>>) -> Result<bool, Refusal> {
        while self.next_into(cells)? {
            if !is_empty_row(cells) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The rows ahead that are not empty, as far as they can be read.
    pub fn filled(&self) -> impl Iterator<Item = Vec<Cell<'a>>> + use<'a> {
        let mut rows = self.clone();
        std::iter::from_fn(move || {
            let mut cells = Vec::new();
            rows.next_filled_into(&mut cells).ok()?.then_some(cells)
        })
    }

    /// The number of cells in each of [`Self::filled`].
    pub fn widths(&self) -> impl Iterator<Item = usize> + use<'a> {
        self.filled().map(|cells| cells.len())
    }

    /// Reads up to the next separator or line end.
    fn cell(&mut self) -> Result<Cell<'a>, Refusal> {
        let rest = after_padding(&self.text[self.at..]);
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
        let len = memchr::memchr3(self.separator, b'\n', b'\r', rest.as_bytes());
        let (text, after) = rest.split_at(len.unwrap_or(rest.len()));
        let after = after_padding(after);
        if !self.ends_cell(after) {
            let hint = "save the file with one kind of line end, or quote the cell";
            return Err(Refusal::new(at, "a lone carriage return may end a row or be part of a cell", hint));
        }
        self.at = self.text.len() - after.len();
        Ok(Cell { at, text: &text[..text.len() - text.bytes().rev().take_while(is_padding).count()], quoted: false })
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
        let (text, after) = (&rest[..end], after_padding(&rest[end + 1..]));
        (self.ends_cell(after) && (self.quotes_span_lines || !text.contains('\n'))).then_some((text, after))
    }
}
