//! The input and output types for reading a file.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use utoipa::ToSchema;
use vez_contact::Country;
use vez_core::RequestedItems;

/// Enough for [`MAX_ROWS`] rows of an export.
pub const MAX_BYTES: usize = 48 << 20;

/// An import is one step of its sale, and the sale serves nobody else during that step.
pub const MAX_ROWS: usize = 250_000;

/// The settings needed to read a file.
#[derive(Clone, Debug)]
pub struct Context {
    /// The sale's items, as id and name.
    pub items: Vec<(String, String)>,
    /// For rows that name no item.
    pub default_item: Option<String>,
    /// For times without an offset.
    pub zone: TimeZone,
    pub country: Option<Country>,
    /// Whether `02/11` is in November.
    pub day_first: bool,
    /// What the operator says that a column is, by its index from 0. `None` leaves it out.
    pub columns: BTreeMap<usize, Option<Field>>,
}

/// One person on the list. It has no `Debug`, so that it cannot reach a log.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Row {
    /// The line number, from 1, as an editor or a spreadsheet shows it.
    pub line: u64,
    pub name: Option<String>,
    pub email: Option<String>,
    pub phone: Option<String>,
    pub cpf: Option<String>,
    /// The shop's own id for its customer.
    pub account: Option<String>,
    /// Item ids, best first.
    pub wants: Vec<String>,
    /// If it is not empty, the row wants all of these together, and not `wants`.
    pub mix: RequestedItems,
    pub quantity: u32,
    pub min_quantity: Option<u32>,
    pub priority: i16,
    pub locale: Option<String>,
    pub joined_at: Option<Timestamp>,
}

/// A problem or a note about a line, or about the whole file.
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
    /// Sorted by the order column, then by date, then by position in the file.
    pub rows: Vec<Row>,
    /// Rows that were left out on purpose. Each has a note.
    pub skipped: usize,
    /// If there is any problem, nothing may be imported.
    pub problems: Vec<Remark>,
    pub notes: Vec<Remark>,
    pub columns: Vec<Column>,
}

/// What a column is read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ColumnField)]
pub enum Field {
    Name,
    FirstName,
    LastName,
    Email,
    Phone,
    Cpf,
    Account,
    Item,
    Variant,
    Quantity,
    MinQuantity,
    Priority,
    Locale,
    Order,
    JoinedAt,
    TimeOfDay,
    Status,
}

/// One of a file's columns that is not empty.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Column {
    /// From 0.
    pub index: usize,
    /// In a file without a header, the column's number in brackets.
    pub heading: String,
    /// Null if it is not read.
    pub field: Option<Field>,
    /// Its first value.
    pub sample: String,
}

/// Normalises text for comparison: lower case, with no accents or punctuation.
pub(super) fn plain(text: &str) -> String {
    let text = vez_contact::without_accents(text).to_lowercase();
    text.split(|c: char| !c.is_alphanumeric() && c != '#')
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// How many characters of a cell a problem quotes.
const QUOTED_CHARS: usize = 60;

pub(super) fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(QUOTED_CHARS).collect::<String>())
}

/// `2.0` and `2,00` are 2, but `2.000` may be two thousand.
pub(super) fn without_zero_decimals(text: &str) -> &str {
    let is_plain = |whole: &str| !whole.contains(['.', ',']);
    text.rsplit_once(['.', ','])
        .filter(|&(whole, zeros)| matches!(zeros, "0" | "00") && is_plain(whole))
        .map_or(text, |(whole, _)| whole)
}
