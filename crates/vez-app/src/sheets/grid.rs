//! From a file of any kind to lines of cells under a header.
use super::sheet::{MAX_ROWS, Remark};

/// Titles and notes above the header are passed over, up to this many lines with something in them.
pub(super) const MAX_LINES_ABOVE: usize = 20;

/// Bounds the memory for one line. Shops' exports have a few dozen.
pub(super) const MAX_COLUMNS: usize = 256;

/// Bounds the memory for a file: the longest list, with 24 filled cells in each row.
pub(super) const MAX_CELLS: usize = 24 * MAX_ROWS;

/// A line that is not blank. Blank cells are left out, so that they cost nothing.
#[derive(Clone)]
pub(super) struct Line {
    pub number: u64,
    /// Each with its column, in order.
    pub cells: Vec<(usize, String)>,
}

impl Line {
    pub fn cell(&self, column: usize) -> Option<&str> {
        self.cells.iter().find(|(at, _)| *at == column).map(|(_, text)| text.as_str())
    }

    /// Takes off the spaces around a cell, and the apostrophe or `="…"` that kept it as text.
    pub fn push(&mut self, column: usize, text: &str) -> Result<(), Remark> {
        let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let formula = text.strip_prefix("=\"").and_then(|text| text.strip_suffix('"'));
        let guarded = text
            .strip_prefix('\'')
            .filter(|text| super::export::needs_guard(text) || text.starts_with(char::is_numeric));
        match formula.or(guarded).unwrap_or(text) {
            "" => {}
            _ if column >= MAX_COLUMNS => {
                return Err(Remark::at(
                    self.number,
                    format!("a file has at most {MAX_COLUMNS} columns"),
                ));
            }
            text => self.cells.push((column, text.to_owned())),
        }
        Ok(())
    }
}

/// How the header of one kind of file is told from the lines above it.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// How many columns a line names, if they are enough for a header.
    pub known_columns: fn(&Line) -> Option<usize>,
    /// The headings of which a header needs one, in words.
    pub needs: &'static str,
}

pub(super) struct Grid {
    pub header: Line,
    pub body: Vec<Line>,
}

impl Grid {
    pub fn new(mut lines: Vec<Line>, layout: Layout) -> Option<Self> {
        let body = lines.split_off(header_in(&lines, layout)?.1 + 1);
        Some(Self { header: lines.pop()?, body })
    }
}

/// The line that names the most columns: their count, and its index.
pub(super) fn header_in(lines: &[Line], layout: Layout) -> Option<(usize, usize)> {
    let candidates = lines.iter().take(MAX_LINES_ABOVE + 1).enumerate().rev();
    candidates
        .filter_map(|(index, line)| Some(((layout.known_columns)(line)?, index)))
        .max_by_key(|&(known, _)| known)
}

pub(super) fn too_many_rows() -> Remark {
    Remark::on_file(format!(
        "a file has at most {MAX_ROWS} rows; split it, and import the parts in order"
    ))
}

pub(super) fn too_many_cells() -> Remark {
    Remark::on_file(format!(
        "a file has at most {MAX_CELLS} filled cells; remove the columns that are not needed"
    ))
}
