//! Reading a waitlist.

use std::collections::HashMap;

use super::grid::Grid;
use super::sheet::{Context, Remark, Sheet};
use super::{columns, file, rows};

/// Reads an `.xlsx` workbook, or text with commas, semicolons or tabs.
pub fn read(bytes: &[u8], context: &Context) -> Sheet {
    let mut sheet = Sheet::default();
    let read = match file::read(bytes, columns::WAITLIST) {
        Ok(grid) => rows::read(&grid, context, &mut sheet),
        Err(problem) => match file::read(bytes, columns::UNKNOWN).map(with_any_header) {
            Ok(grid) if !context.columns.is_empty() => rows::read(&grid, context, &mut sheet),
            grid => {
                sheet.columns = grid.as_ref().map(columns::listed).unwrap_or_default();
                Err(problem)
            }
        },
    };
    sheet.problems.extend(read.err());
    skip_repeats(&mut sheet);
    sheet.problems.sort();
    sheet.notes.sort();
    sheet
}

/// If the header has a contact in it, the file has no header. Its columns are then named by number.
fn with_any_header(mut grid: Grid) -> Grid {
    let is_contact =
        |cell: &str| cell.contains('@') || cell.bytes().filter(u8::is_ascii_digit).count() >= 8;
    if grid.header.cells.iter().any(|(_, cell)| is_contact(cell)) {
        grid.body.splice(..0, grid.above.drain(..).chain([grid.header.clone()]));
        let last =
            grid.body.iter().filter_map(|line| Some(line.cells.last()?.0)).max().unwrap_or(0);
        grid.header.cells =
            (0..=last).map(|column| (column, format!("({})", column + 1))).collect();
    }
    grid
}

/// If a person is listed twice, keeps the row that ranks first.
fn skip_repeats(sheet: &mut Sheet) {
    let mut lines: HashMap<String, u64> = HashMap::new();
    sheet.rows.retain(|row| {
        let details = [("e-mail", &row.email), ("phone", &row.phone), ("CPF", &row.cpf)];
        let details =
            details.into_iter().filter_map(|(name, detail)| Some((name, detail.as_ref()?)));
        if let Some((name, first)) =
            details.clone().find_map(|(name, detail)| Some((name, lines.get(detail)?)))
        {
            sheet.notes.push(Remark::at(
                row.line,
                format!("skipped: the same person as line {first}, by {name}"),
            ));
            sheet.skipped += 1;
            return false;
        }
        lines.extend(details.map(|(_, detail)| (detail.clone(), row.line)));
        true
    });
}
