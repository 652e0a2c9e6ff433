//! A table whose columns can have any names, for `vez send`.

use std::collections::BTreeSet;

use super::file;
use super::grid::{Grid, Layout, Line};
use super::sheet::{Remark, quoted};

const LAYOUT: Layout =
    Layout { known_columns: headings_in, needs: "no number, address or repeated name" };

/// In English, Portuguese and Spanish.
const FORMULA_ERRORS: [&str; 12] = [
    "#N/A",
    "#REF!",
    "#VALUE!",
    "#DIV/0!",
    "#NAME?",
    "#N/D",
    "#VALOR!",
    "#NOME?",
    "#¡REF!",
    "#¡VALOR!",
    "#¡DIV/0!",
    "#¿NOMBRE?",
];

pub struct Table {
    grid: Grid,
    is_workbook: bool,
}

impl Table {
    pub fn headings(&self) -> impl Iterator<Item = &str> {
        self.grid.header.cells.iter().map(|(_, heading)| heading.as_str())
    }

    /// Each row's line number, and its cell under each heading. A blank cell is empty.
    pub fn rows(&self) -> impl Iterator<Item = (u64, impl Iterator<Item = &str>)> {
        self.grid.body.iter().map(|line| {
            let cells = self
                .grid
                .header
                .cells
                .iter()
                .map(|&(column, _)| line.cell(column).unwrap_or_default());
            (line.number, cells.map(|cell| if self.is_workbook { short_time(cell) } else { cell }))
        })
    }
}

/// Any text can be a heading here, so a row could be taken for the header. That would lose it and
/// the rows above it. So only lines of one cell, such as a title, may be above the header.
pub fn read_table(bytes: &[u8]) -> Result<Table, Remark> {
    let grid = file::read(bytes, LAYOUT)?;
    let is_wide = |line: &&Line| line.cells.len() > 1;
    let is_mostly_narrow = 2 * grid.body.iter().filter(is_wide).count() < grid.body.len();
    let is_sure_title = grid.header.cells.len() > 1 && !is_mostly_narrow;
    if let Some(line) = grid.above.iter().find(|line| is_wide(line) || !is_sure_title) {
        let cause = "this is not a header; the first line must give each column its own name, with a letter in it";
        return Err(Remark::at(line.number, cause));
    }
    for line in &grid.body {
        if let Some((_, cell)) =
            line.cells.iter().find(|&&(column, _)| grid.header.cell(column).is_none())
        {
            let cause = format!(
                "{} is in a column that has no name; name the column, or put the whole cell in quotes",
                quoted(cell)
            );
            return Err(Remark::at(line.number, cause));
        }
        if let Some((_, cell)) = line.cells.iter().find(|(_, cell)| is_damaged(cell)) {
            let cause = format!(
                "{} is what a spreadsheet left of a value; mend the cell, and format long numbers as text",
                quoted(cell)
            );
            return Err(Remark::at(line.number, cause));
        }
        if line.cells == grid.header.cells {
            return Err(Remark::at(line.number, "the header is repeated here; remove this line"));
        }
    }
    Ok(Table { grid, is_workbook: bytes.starts_with(b"PK") })
}

/// A cell with a delimiter in it shows that the line was split at the wrong one.
fn headings_in(line: &Line) -> Option<usize> {
    let is_unsplit = |text: &str| line.cells.len() == 1 && text.contains(',');
    let is_heading = |text: &str| {
        text.contains(char::is_alphabetic)
            && !text.contains(['@', ';', '\t', '|'])
            && !is_unsplit(text)
    };
    let headings = BTreeSet::from_iter(
        line.cells.iter().map(|(_, text)| text).filter(|text| is_heading(text)),
    );
    Some(headings.len()).filter(|&count| count == line.cells.len())
}

/// A formula's error, or a long number that has lost its last digits, such as `5,51199E+12`.
fn is_damaged(cell: &str) -> bool {
    let is_digits = |text: &str| text.chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | ','));
    let is_cut = cell.split_once("E+").is_some_and(|(digits, power)| {
        !digits.is_empty()
            && is_digits(digits)
            && power.parse::<u8>().is_ok_and(|power| power >= 10)
    });
    is_cut || FORMULA_ERRORS.contains(&cell)
}

/// A workbook's dates are read with a time and milliseconds, and its times with a first date.
fn short_time(cell: &str) -> &str {
    let is_time = |text: &&str| text.parse::<jiff::civil::DateTime>().is_ok();
    let Some(time) = cell.strip_suffix(".000").filter(is_time) else { return cell };
    time.strip_prefix("1899-12-31 ").or(time.strip_suffix(" 00:00:00")).unwrap_or(time)
}
