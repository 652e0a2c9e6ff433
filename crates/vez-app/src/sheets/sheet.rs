//! What reading a file takes and gives.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use vez_contact::Country;

/// Room for [`MAX_ROWS`] rows as this module writes them.
pub const MAX_BYTES: usize = 48 << 20;

/// An import is one step of its sale, which serves nobody else meanwhile.
pub const MAX_ROWS: usize = 250_000;

/// What a file is read against.
#[derive(Clone, Debug)]
pub struct Context {
    /// The sale's items, as id and name.
    pub items: Vec<(String, String)>,
    /// For rows that name none.
    pub default_item: Option<String>,
    /// For times without an offset.
    pub zone: TimeZone,
    pub country: Option<Country>,
    /// Whether `02/11` is in November.
    pub day_first: bool,
}

/// One person on the list. It has no `Debug`, so that it cannot reach a log.
#[derive(Clone, Default, PartialEq, Eq)]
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

    pub(super) fn on_file(text: impl Into<String>) -> Self {
        Self { line: None, text: text.into() }
    }
}

#[derive(Default)]
pub struct Sheet {
    /// In the order that the file means: by its order column, or else its dates, or else as written.
    pub rows: Vec<Row>,
    /// Rows that were left out on purpose. Each has a note.
    pub skipped: usize,
    /// With any of these, nothing may be imported.
    pub problems: Vec<Remark>,
    pub notes: Vec<Remark>,
}

/// For comparing words as people type them: in lower case, with no accents or punctuation.
pub(super) fn plain(text: &str) -> String {
    let text = vez_contact::without_accents(text).to_lowercase();
    text.split(|c: char| !c.is_alphanumeric() && c != '#')
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// How much of a cell a problem repeats.
const QUOTED_CHARS: usize = 60;

pub(super) fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(QUOTED_CHARS).collect::<String>())
}
