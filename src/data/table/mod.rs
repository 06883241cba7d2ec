//! Reads CSV and TSV as a list of objects, and refuses what could be read in two ways.

mod cells;
mod columns;
pub mod extra_headers;
mod halves;
mod header;
mod marks;
mod quotes;

use cells::{Cell, Rows, is_empty_row};
use columns::Column;
pub use columns::{is_number, is_word};
use header::{Comments, Header};

use super::dataset::Refusal;
use super::store::{Node, Tree};

const TITLE: &str = "the first row must name every column: remove any title or note above it";
const SEPARATORS: [u8; 4] = *b",;\t|";

pub fn read_tsv(text: &str) -> Result<Tree, Refusal> {
    read(text, Comments::at(text, 0), b'\t')
}

/// The separator is the one that a first line such as `sep=;` names, or else the first that splits the header.
pub fn read_csv(text: &str) -> Result<Tree, Refusal> {
    if let [b's', b'e', b'p', b'=', separator @ (b',' | b';' | b'\t' | b'|'), b'\n', ..] = text.as_bytes() {
        return read(text, Comments::at(text, 6), *separator);
    }
    let (comments, mut first_refusal) = (Comments::at(text, 0), None);
    for separator in SEPARATORS {
        if Rows::new(text, comments.end, separator).widths().next().is_some_and(|width| width > 1) {
            match read(text, comments, separator) {
                Ok(_) if separator == b',' && semicolons_fit_too(text, comments.end) => {
                    let hint =
                        "quote the names that hold a comma or a semicolon, or add `sep=;` or `sep=,` as a first line";
                    return Err(Refusal::new(0, "every row splits evenly at commas, and also at semicolons", hint));
                }
                Ok(tree) => return Ok(tree),
                Err(refusal) => _ = first_refusal.get_or_insert(refusal),
            }
        }
    }
    first_refusal.map_or_else(|| read(text, comments, b','), Err)
}

/// As when one column has decimal commas and one name has a comma.
fn semicolons_fit_too(text: &str, start: usize) -> bool {
    let widths = |separator| Rows::new(text, start, separator).widths();
    let Some(width) = widths(b';').next().filter(|width| *width > 1) else { return false };
    let even = widths(b';').take_while(|found| *found == width).count();
    even > 1 && even == widths(b',').count()
}

/// Refuses a table that has one column only because its real separator is another.
fn check_single_column(text: &str, separator: u8, at: usize) -> Result<(), Refusal> {
    for other in SEPARATORS.into_iter().filter(|other| *other != separator) {
        let widths: Vec<usize> = Rows::new(text, at, other).widths().take(100).collect();
        let table = &widths[widths.iter().take(5).take_while(|width| **width == 1).count()..];
        if table.len() > 1 && table[0] > 1 && table.iter().all(|width| *width == table[0]) {
            let cause = format!("the header has one column, but the rows look separated by {:?}", other as char);
            let titled = table.len() < widths.len();
            return Err(Refusal::new(at, cause, if titled { TITLE } else { "name the file `.csv`, or use tabs" }));
        }
    }
    Ok(())
}

fn read(text: &str, comments: Comments, separator: u8) -> Result<Tree, Refusal> {
    read_halving_from(halves::FEWEST_BYTES, text, comments, separator)
}

fn read_halving_from(fewest_bytes: usize, text: &str, comments: Comments, separator: u8) -> Result<Tree, Refusal> {
    let start = comments.header_start(text, separator)?;
    let mut rows = quotes::settle(Rows::new(text, start, separator))?;
    let is_one_cell = rows.widths().next() == Some(1);
    let header = Header::read(&mut rows)?;
    if is_one_cell {
        check_single_column(text, separator, header.names[0].at)?;
    }
    header.check_not_a_title(&rows)?;
    let decimal_comma = separator == b';' && marks::has_decimal_commas(rows.clone())?;
    if separator == b'\t' && text.contains(',') {
        marks::check_thousands_points(rows.clone())?;
    }
    let keys = header.keys()?;
    let mut table = Table::new(&header, decimal_comma, &rows);
    match (rows.rest().len() >= fewest_bytes).then(|| rows.halves()).flatten() {
        Some((earlier, later)) => table.add_halves(earlier, later)?,
        None => table.add_rows(rows.clone())?,
    }
    table.check_first_column()?;
    table.header.check_is_one_row(&rows)?;
    table.columns.iter().try_for_each(|column| column.points.check())?;
    if table.columns.iter().any(Column::needs_revising) {
        table.revise(rows)?;
    }
    let Table { mut tree, .. } = table;
    tree.keys.push(keys);
    let len = tree.level(1).len() as u32;
    tree.level(0).push(Node::List { at: 0, first: 0, len, nesting: 2 });
    Ok(tree)
}

/// A table in the making. Its rows are on level 1 of the tree, and their cells on level 2.
struct Table<'a> {
    tree: Tree,
    header: &'a Header<'a>,
    decimal_comma: bool,
    columns: Vec<Column>,
    /// Where the first empty row is.
    gap: Option<usize>,
    /// Where the first row that starts with `#` is.
    first_hashed: Option<usize>,
    /// Where a single column first has its own name, which among text may be a word like any other.
    first_repeat: Option<usize>,
}

impl<'a> Table<'a> {
    /// It has no rows yet, and room for `rows`.
    fn new(header: &'a Header, decimal_comma: bool, rows: &Rows) -> Self {
        let columns = header.names.iter().map(|name| Column::new(name, decimal_comma)).collect();
        let (tree, gap, first_hashed, first_repeat) = Default::default();
        let mut table = Self { tree, header, decimal_comma, columns, gap, first_hashed, first_repeat };
        table.make_room(rows);
        table
    }

    /// Empty rows at the end are padding. One further up may be that too, or a row whose every value is missing.
    fn add_rows(&mut self, mut rows: Rows) -> Result<(), Refusal> {
        let mut cells = Vec::new();
        while rows.next_into(&mut cells)? {
            if !is_empty_row(&cells) {
                // In this order, so that a title is blamed rather than the empty row below it.
                self.add_row(&cells)?;
                self.gap.map_or(Ok(()), |at| Err(empty_row(at)))?;
            } else if cells.iter().any(|cell| cell.quoted) {
                return Err(empty_row(cells[0].at));
            } else if cells.len() > 1 || self.columns.len() == 1 {
                self.gap.get_or_insert(cells[0].at);
            }
        }
        Ok(())
    }

    /// Once all rows are added.
    fn check_first_column(&self) -> Result<(), Refusal> {
        self.first_repeat.filter(|_| !self.columns[0].is_text()).map_or(Ok(()), |at| Err(header::repeated(at)))?;
        // Among text, `#fff` is a colour or a tag. Among numbers, `#3` is a row that someone meant to leave out.
        self.first_hashed.filter(|_| !self.columns[0].is_text()).map_or(Ok(()), |at| Err(comment_among_rows(at)))
    }

    /// For somewhat more rows than the first lines suggest, so that the nodes are seldom copied as they grow.
    /// Those lines may be blank, hence the limit.
    fn make_room(&mut self, rows: &Rows) {
        const SAMPLE_BYTES: usize = 64 << 10;
        const MOST_NODES: usize = 1 << 24;
        let text = rows.rest().as_bytes();
        let in_sample = memchr::memchr_iter(b'\n', &text[..text.len().min(SAMPLE_BYTES)]).count();
        let lines = (in_sample + in_sample / 8 + 1) * text.len().div_ceil(SAMPLE_BYTES);
        self.tree.level(1).reserve(lines.min(MOST_NODES));
        self.tree.level(2).reserve(lines.saturating_mul(self.columns.len()).min(MOST_NODES));
    }

    fn add_row(&mut self, cells: &[Cell]) -> Result<(), Refusal> {
        self.header.check_row(cells, self.tree.level(1).len() < 10)?;
        let Cell { at, text, quoted } = cells[0];
        if let Some(after) = text.strip_prefix('#').filter(|_| !quoted && !is_spreadsheet_error(text)) {
            if !after.starts_with(char::is_alphanumeric) {
                return Err(comment_among_rows(at));
            }
            self.first_hashed.get_or_insert(at);
        }
        if self.columns.len() == 1 && self.header.is_repeated_in(cells) {
            self.first_repeat.get_or_insert(at);
        }
        self.push_row(cells, Column::add)
    }

    /// Reads the rows again, now that their columns are known.
    fn revise(&mut self, mut rows: Rows) -> Result<(), Refusal> {
        self.tree = Tree::default();
        self.make_room(&rows);
        let mut cells = Vec::new();
        while rows.next_filled_into(&mut cells)? {
            self.push_row(&cells, |column, tree, cell| column.node(tree, cell))?;
        }
        Ok(())
    }

    fn push_row(
        &mut self,
        cells: &[Cell],
        read: impl Fn(&mut Column, &mut Tree, &Cell) -> Result<Node, Refusal>,
    ) -> Result<(), Refusal> {
        let first = self.tree.level(2).len() as u32;
        for (column, cell) in self.columns.iter_mut().zip(cells) {
            let node = read(column, &mut self.tree, cell)?;
            self.tree.level(2).push(node);
        }
        self.tree.level(1).push(Node::Object { at: cells[0].at as u32, first, keys: 0, nesting: 1 });
        Ok(())
    }
}

/// Such as `#N/A`, `#DIV/0!` and `#NAME?`.
fn is_spreadsheet_error(text: &str) -> bool {
    text == "#N/A" || text.ends_with(['!', '?']) && !text.contains(|c: char| c.is_lowercase() || c == ' ')
}

fn empty_row(at: usize) -> Refusal {
    let hint =
        "delete the row if it is blank; if it is data, write `NA` for what is missing, or add a column of row names";
    Refusal::new(at, "an empty row may be a blank row or missing values", hint)
}

fn comment_among_rows(at: usize) -> Refusal {
    let hint = "delete the line if it is a comment; if it is data, put its first cell in quotes";
    Refusal::new(at, "a line that starts with `#` may be a comment or a row", hint)
}
