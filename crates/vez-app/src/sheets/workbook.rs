//! `.xlsx` workbooks.

use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, Xlsx};

use super::grid::{Grid, Layout, Line, MAX_CELLS, MAX_LINES_ABOVE, too_many_cells, too_many_rows};
use super::sheet::{MAX_ROWS, Remark};

/// A workbook is compressed, so its file size does not limit the memory needed to read it.
const MAX_UNPACKED_BYTES: u64 = 256 << 20;

pub(super) fn read(bytes: &[u8], layout: Layout) -> Result<Option<Grid>, Remark> {
    check_unpacked_size(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let worksheets = workbook
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.typ == calamine::SheetType::WorkSheet);
    let (mut found, mut budget): (Option<(String, Grid)>, _) = (None, MAX_UNPACKED_BYTES);
    for name in Vec::from_iter(worksheets.map(|sheet| sheet.name.clone())) {
        match (Grid::new(lines(&mut workbook, &name, &mut budget)?, layout), &found) {
            (Some(_), Some((first, _))) => {
                return Err(Remark::on_file(format!(
                    "the sheets {first:?} and {name:?} both look like a list; save the one to import as a file of its own"
                )));
            }
            (Some(grid), None) => found = Some((name, grid)),
            (None, _) => {}
        }
    }
    Ok(found.map(|(_, grid)| grid))
}

/// Unpacks the archive to measure it, because the sizes that it declares can be false.
fn check_unpacked_size(bytes: &[u8]) -> Result<(), Remark> {
    let (mut archive, mut left) =
        (zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?, MAX_UNPACKED_BYTES);
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(unreadable)?;
        let mut tags = Tags(0);
        let size = io::copy(&mut part.by_ref().take(left + 1), &mut tags).map_err(unreadable)?;
        left = left.checked_sub(size).ok_or_else(too_large)?;
        // All shared strings are loaded before any cell, and even a very short one uses memory.
        if tags.0 > 2 * MAX_CELLS
            && part.name().map_err(unreadable)?.to_ascii_lowercase().contains("sharedstrings")
        {
            return Err(too_many_cells());
        }
    }
    Ok(())
}

/// Counts the XML tags that are written to it.
struct Tags(usize);

impl io::Write for Tags {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.iter().filter(|&&byte| byte == b'<').count();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Subtracts each cell's size from `budget`, because many cells can share one long string.
fn lines(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    sheet: &str,
    budget: &mut u64,
) -> Result<Vec<Line>, Remark> {
    let (mut cells, mut lines) =
        (workbook.worksheet_cells_reader(sheet).map_err(unreadable)?, Vec::<Line>::new());
    while let Some(cell) = cells.next_cell().map_err(unreadable)? {
        let ((row, column), text) = (cell.get_position(), text_of(cell.get_value()));
        *budget = budget
            .checked_sub((text.len() + size_of::<(usize, String)>()) as u64)
            .ok_or_else(too_large)?;
        let number = u64::from(row) + 1;
        let mut line = lines
            .pop_if(|line| line.number == number)
            .unwrap_or(Line { number, cells: Vec::new() });
        line.push(column as usize, &text)?;
        lines.extend(Some(line).filter(|line| !line.cells.is_empty()));
        if lines.len() > MAX_LINES_ABOVE + 1 + MAX_ROWS {
            return Err(too_many_rows());
        }
    }
    Ok(lines)
}

/// A number keeps all its digits, however the sheet shows it.
fn text_of(value: &DataRef<'_>) -> String {
    match value {
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(value) => value.to_string(),
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{milli:03}")
        }
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

fn unreadable(cause: impl Display) -> Remark {
    Remark::on_file(format!(
        "this is not an .xlsx workbook that can be read ({cause}); save it again as .xlsx or CSV"
    ))
}

fn too_large() -> Remark {
    Remark::on_file(format!(
        "a workbook unpacks to at most {MAX_UNPACKED_BYTES} bytes; save the list as CSV"
    ))
}
