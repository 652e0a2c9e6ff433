//! Waitlists and invites in spreadsheets: reading the files that shops have, and writing one that comes back.
//!
//! Reading never guesses. Whatever could mean two things is a problem that names its line and cause.

mod columns;
mod dates;
mod export;
mod grid;
mod invites;
mod items;
mod rows;
mod text;
mod workbook;

use std::collections::HashMap;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use vez_contact::Country;

pub use export::Export;
pub use invites::{Invitation, invite_code, read_invites};

/// Room for [`MAX_ROWS`] rows as this crate writes them.
pub const MAX_BYTES: usize = 48 << 20;

/// An import is one step of its sale, which serves nobody else meanwhile.
pub const MAX_ROWS: usize = 250_000;

/// What a file is read against.
#[derive(Clone, Debug)]
pub struct Setting {
    /// The sale's items, as id and name.
    pub items: Vec<(String, String)>,
    /// For rows that name none.
    pub default_item: Option<String>,
    /// For times without an offset.
    pub zone: TimeZone,
    pub country: Country,
    /// Whether `02/11` is in November.
    pub day_first: bool,
}

/// One person on the list. It has no `Debug`, so that it cannot reach a log.
#[derive(Clone, Default, PartialEq, Eq)]
#[expect(missing_debug_implementations)]
pub struct Row {
    /// From 1, as an editor or a spreadsheet shows it.
    pub line: u64,
    pub name: Option<String>,
    pub email: Option<String>,
    pub phone: Option<String>,
    pub cpf: Option<String>,
    /// The shop's own id for its customer.
    pub account: Option<String>,
    /// Item ids, best first.
    pub wants: Vec<String>,
    pub quantity: u32,
    pub min_quantity: Option<u32>,
    pub priority: i16,
    pub locale: Option<String>,
    pub joined_at: Option<Timestamp>,
}

/// Something said about a line, or about the whole file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Remark {
    pub line: Option<u64>,
    pub text: String,
}

impl Remark {
    pub fn at(line: u64, text: impl Into<String>) -> Self {
        Self { line: Some(line), text: text.into() }
    }

    fn on_file(text: impl Into<String>) -> Self {
        Self { line: None, text: text.into() }
    }
}

#[derive(Default)]
#[expect(missing_debug_implementations)]
pub struct Sheet {
    /// In the order that the file means: by its order column, or else its dates, or else as written.
    pub rows: Vec<Row>,
    /// Rows that were left out on purpose. Each has a note.
    pub skipped: usize,
    /// With any of these, nothing may be imported.
    pub problems: Vec<Remark>,
    pub notes: Vec<Remark>,
}

/// Reads an `.xlsx` workbook, or text with commas, semicolons or tabs.
pub fn read(bytes: &[u8], setting: &Setting) -> Sheet {
    let mut sheet = Sheet::default();
    if let Err(problem) =
        grid::read(bytes, columns::WAITLIST).and_then(|grid| rows::read(&grid, setting, &mut sheet))
    {
        sheet.problems.push(problem);
    }
    skip_repeats(&mut sheet);
    sheet.problems.sort();
    sheet.notes.sort();
    sheet
}

/// A person who is listed twice keeps the better spot.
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

/// For comparing words as people type them: in lower case, with no accents or punctuation.
fn plain(text: &str) -> String {
    let text = vez_contact::without_accents(text).to_lowercase();
    text.split(|c: char| !c.is_alphanumeric() && c != '#')
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}
