//! Reading a waitlist.

use std::collections::HashMap;

use super::sheet::{Context, Remark, Sheet};
use super::{columns, rows};

/// Reads an `.xlsx` workbook, or text with commas, semicolons or tabs.
pub fn read(bytes: &[u8], context: &Context) -> Sheet {
    let mut sheet = Sheet::default();
    if let Err(problem) = super::file::read(bytes, columns::WAITLIST)
        .and_then(|grid| rows::read(&grid, context, &mut sheet))
    {
        sheet.problems.push(problem);
    }
    skip_repeats(&mut sheet);
    sheet.problems.sort();
    sheet.notes.sort();
    sheet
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
