//! A file's content as a header and lines of cells, whatever its format.
use super::sheet::{MAX_ROWS, Remark};

/// The most non-blank lines, such as titles and notes, that are skipped above the header.
pub(super) const MAX_LINES_ABOVE: usize = 20;

/// Limits the memory for one line. Shops' exports have a few dozen columns.
pub(super) const MAX_COLUMNS: usize = 256;

/// Bounds the memory for a file: the longest list, with 24 filled cells in each row.
pub(super) const MAX_CELLS: usize = 24 * MAX_ROWS;

/// It is invisible, but without it a red heart becomes a black one.
const END_OF_EMOJI: char = '\u{fe0f}';

/// A line that is not blank. Blank cells are left out, to save memory.
#[derive(Clone)]
pub(super) struct Line {
    pub number: u64,
    /// Each cell's column and text, in order.
    pub cells: Vec<(usize, String)>,
}

impl Line {
    pub fn cell(&self, column: usize) -> Option<&str> {
        self.cells.iter().find(|(at, _)| *at == column).map(|(_, text)| text.as_str())
    }

    /// Adds a cell, without outer spaces or the apostrophe or `="…"` that marked it as text.
    pub fn push(&mut self, column: usize, text: &str) -> Result<(), Remark> {
        let is_blank = |c: char| c.is_whitespace() || vez_contact::is_invisible(c);
        let text = text
            .trim_start_matches(is_blank)
            .trim_end_matches(|c| is_blank(c) && c != END_OF_EMOJI);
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

/// How to recognise the header in one kind of file.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// The number of known headings in a line, or `None` if the line cannot be a header.
    pub known_columns: fn(&Line) -> Option<usize>,
    /// For error messages: the headings of which a header needs at least one.
    pub needs: &'static str,
}

pub(super) struct Grid {
    /// Titles and notes.
    pub above: Vec<Line>,
    pub header: Line,
    pub body: Vec<Line>,
}

impl Grid {
    pub fn new(mut lines: Vec<Line>, layout: Layout) -> Option<Self> {
        let body = lines.split_off(header_in(&lines, layout)?.1 + 1);
        Some(Self { header: lines.pop()?, above: lines, body })
    }
}

/// Finds the line with the most known headings. Returns their count and the line's index.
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
