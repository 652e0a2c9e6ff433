//! Writes a list that Excel opens correctly, and that can be imported again unchanged.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use vez_core::{Amount, Currency, Moment, RequestedItems};

use super::sheet::Row;

const HEADER: [&str; 13] = [
    "order",
    "name",
    "email",
    "phone",
    "cpf",
    "account",
    "item",
    "quantity",
    "min_quantity",
    "priority",
    "locale",
    "joined_at",
    "status",
];

/// Without this mark, Excel reads UTF-8 as Windows-1252.
const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone, Debug)]
pub struct Export {
    delimiter: u8,
    zone: TimeZone,
}

impl Export {
    /// Where the comma is the decimal mark, as in Brazil, Excel expects semicolons.
    pub fn new(semicolons: bool, zone: TimeZone) -> Self {
        Self { delimiter: if semicolons { b';' } else { b',' }, zone }
    }

    pub fn header(&self) -> Vec<u8> {
        self.header_of(HEADER.map(str::to_owned).into())
    }

    pub(crate) fn header_of(&self, headings: Vec<String>) -> Vec<u8> {
        [BYTE_ORDER_MARK.as_bytes(), &self.write([headings])].concat()
    }

    /// With the decimal mark that goes with the delimiter, so that a spreadsheet can add it up.
    pub(crate) fn money(&self, currency: Currency, amount: Amount) -> String {
        currency.decimal(amount).replace('.', if self.delimiter == b';' { "," } else { "." })
    }

    pub(crate) fn local_time(&self, at: Moment) -> String {
        let time =
            self.zone.to_datetime(Timestamp::from_millisecond(at.0).unwrap_or(Timestamp::MAX));
        time.strftime("%Y-%m-%d %H:%M:%S").to_string()
    }

    /// Writes each row with its status. A row's `line` goes in the `order` column.
    pub fn rows<'a>(&self, rows: impl IntoIterator<Item = (Row, &'a str)>) -> Vec<u8> {
        self.write(rows.into_iter().map(|(row, status)| {
            let text = |text: Option<String>| text.map(guarded).unwrap_or_default();
            let joined_at = row
                .joined_at
                .map(|at| format!("{:.0}", at.display_with_offset(self.zone.to_offset(at))));
            [
                row.line.to_string(),
                text(row.name),
                text(row.email),
                text(row.phone),
                row.cpf.as_deref().map(vez_contact::cpf_with_punctuation).unwrap_or_default(),
                text(row.account),
                guarded(wants_of(&row.wants, &row.mix)),
                row.quantity.to_string(),
                row.min_quantity.unwrap_or(row.quantity).to_string(),
                row.priority.to_string(),
                text(row.locale),
                joined_at.unwrap_or_default(),
                status.to_owned(),
            ]
        }))
    }

    pub(crate) fn write(
        &self,
        records: impl IntoIterator<Item = impl IntoIterator<Item = String>>,
    ) -> Vec<u8> {
        let mut bytes = Vec::new();
        for record in records {
            // Opened under another locale, an unquoted comma or semicolon would start a new cell,
            // which could be a formula.
            let quote = |cell: String| {
                if cell.contains([',', ';', '"', '\t', '\n', '\r']) {
                    format!("\"{}\"", cell.replace('"', "\"\""))
                } else {
                    cell
                }
            };
            bytes.extend(
                Vec::from_iter(record.into_iter().map(quote))
                    .join(&char::from(self.delimiter).to_string())
                    .bytes()
                    .chain(*b"\r\n"),
            );
        }
        bytes
    }
}

pub(crate) fn guarded(text: String) -> String {
    if needs_guard(&text) { format!("'{text}") } else { text }
}

/// Whether a spreadsheet would run the text as a formula, or change it to another number or a date.
/// Text that starts with an apostrophe gets a second one, so an import can remove just that one.
pub(super) fn needs_guard(text: &str) -> bool {
    let is_plain_number = text.parse::<u32>().is_ok_and(|number| number.to_string() == text);
    let looks_numeric = text.starts_with(char::is_numeric)
        && text.chars().all(|c| c.is_numeric() || " .,-/:eE+".contains(c));
    text.starts_with(['=', '+', '-', '@', '\t', '\r', '\'', '＝', '＋', '－', '＠'])
        || (looks_numeric && !is_plain_number)
}

fn wants_of(wants: &[String], mix: &RequestedItems) -> String {
    if mix.is_empty() {
        return wants.join(" | ");
    }
    Vec::from_iter(mix.iter().map(|(id, quantity)| format!("{quantity} x {id}"))).join(" + ")
}
