//! Reads a workbook or a text file into a grid.

use super::grid::{Grid, Layout};
use super::sheet::{MAX_BYTES, Remark};
use super::{text, workbook};
use crate::sheets::MAX_ROWS;
use crate::sheets::grid::{MAX_LINES_ABOVE, too_many_rows};

pub(super) fn read(bytes: &[u8], layout: Layout) -> Result<Grid, Remark> {
    let grid = match bytes {
        _ if bytes.len() > MAX_BYTES => {
            return Err(Remark::on_file(format!("a file has at most {MAX_BYTES} bytes")));
        }
        _ if bytes.trim_ascii().is_empty() => return Err(Remark::on_file("the file is empty")),
        [b'P', b'K', 3, 4, ..] => workbook::read(bytes, layout)?,
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            return Err(Remark::on_file(
                "this is an old .xls workbook, or one with a password; save it as .xlsx or CSV, without one",
            ));
        }
        _ => text::read(bytes, layout)?,
    };
    match grid {
        Some(grid) if grid.body.len() > MAX_ROWS => Err(too_many_rows()),
        Some(grid) => Ok(grid),
        None => Err(Remark::on_file(format!(
            "no header was found: a line with at most {MAX_LINES_ABOVE} above it must name the columns, with {} among them, \
             separated by commas, semicolons or tabs",
            layout.needs
        ))),
    }
}
