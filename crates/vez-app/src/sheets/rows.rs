//! Converts a grid's lines to waitlist rows.

use std::str::FromStr;

use jiff::tz::TimeZone;
use vez_contact::Malformed;

use super::columns::{Columns, listed};
use super::dates;
use super::grid::{Grid, Line};
use super::items::Items;
use super::sheet::{Context, Field, Remark, Row, Sheet, plain, without_zero_decimals};
use crate::sheets::sheet::quoted;

/// The statuses of Vez, pretix and alf.io, and everyday words, normalised by [`plain`].
const WAITING: &str = "waiting|offered|waiting for a voucher|waiting product available|waiting product unavailable|\
    aguardando|aguardando um voucher|aguardando um cupom|aguardando produto disponivel|aguardando produto indisponivel|em espera|esperando|na fila|en espera";
const NOT_WAITING: &str = "unconfirmed|checkout|done|left|expired|closed|voucher assigned|voucher redeemed|voucher expired|acquired|cancelled|canceled|\
    voucher atribuido|voucher resgatado|voucher expirado|cupom atribuido|cupom resgatado|cupom expirado|atendido|comprou|vendido|desistiu|cancelado|expirado";

pub(super) fn read(grid: &Grid, context: &Context, sheet: &mut Sheet) -> Result<(), Remark> {
    sheet.columns = listed(grid);
    let columns = Columns::new(grid, &context.columns, &mut sheet.notes)?;
    sheet.columns.iter_mut().for_each(|column| column.field = columns.field_of(column.index));
    if !context.columns.is_empty() && !columns.has(Field::Email) && !columns.has(Field::Phone) {
        return Err(Remark::on_file("say which column has the e-mail addresses or the phones"));
    }
    let names_items = columns.has(Field::Item) || columns.has(Field::Variant);
    if !names_items
        && context.default_item.is_none()
        && context.items.len() > 1
        && !grid.body.is_empty()
    {
        return Err(Remark::at(
            grid.header.number,
            "no column names the item; add one headed item, or give it with --item",
        ));
    }
    let (mut items, mut rows) = (Items::new(context), Vec::new());
    for line in &grid.body {
        let mut cells = Cells { line, columns: &columns, sheet: &mut *sheet };
        if line.cells.last().is_some_and(|(column, _)| *column > columns.last) {
            cells.sheet.problems.push(Remark::at(line.number, "the row has more cells than the header; a value with a comma or semicolon needs quotes"));
        } else if line.cells == grid.header.cells {
            cells.sheet.notes.push(Remark::at(line.number, "the header again, passed over"));
        } else if cells.is_waiting(grid) {
            rows.extend(cells.row(context, &mut items));
        }
    }
    rows.sort_by_key(|(order, row)| (*order, row.joined_at));
    sheet.rows = rows.into_iter().map(|(_, row)| row).collect();
    Ok(())
}

struct Cells<'a> {
    line: &'a Line,
    columns: &'a Columns,
    sheet: &'a mut Sheet,
}

impl<'a> Cells<'a> {
    fn is_waiting(&mut self, grid: &Grid) -> bool {
        let Some(status) = self.cell(Field::Status) else { return true };
        let word = plain(status);
        let is_in = |list: &str| list.split('|').any(|known| known == word);
        // In alf.io's export, pending means that tickets have been set aside.
        let is_alfio = || grid.header.cells.iter().any(|(_, heading)| heading == "Firstname");
        if is_in(NOT_WAITING) || (word == "pending" && is_alfio()) {
            self.sheet.notes.push(Remark::at(
                self.line.number,
                format!("skipped: its status is {}", quoted(status)),
            ));
            self.sheet.skipped += 1;
        } else if !is_in(WAITING) {
            self.problem(
                Field::Status,
                format!(
                    "it is not clear whether {} is still waiting; write waiting or done",
                    quoted(status)
                ),
            );
        }
        is_in(WAITING)
    }

    /// Returns the value in the order column, and the row. `None` if the row has a problem.
    fn row(&mut self, context: &Context, items: &mut Items<'_>) -> Option<(Option<u64>, Row)> {
        let problems = self.sheet.problems.len();
        let order = self.read(Field::Order, |text| whole(text.trim_end_matches(['º', 'ª', '°'])));
        let item = self.cell(Field::Item);
        let mix = item.and_then(|text| items.mix(text)).unwrap_or_default();
        let wants = if mix.is_empty() {
            items.wants(item, self.cell(Field::Variant))
        } else {
            Ok(Vec::new())
        };
        let wants = wants
            .map_err(|cause| self.sheet.problems.push(Remark::at(self.line.number, cause)))
            .unwrap_or_default();
        let row = Row {
            line: self.line.number,
            name: self.name(),
            email: self.read(Field::Email, |text| vez_contact::email(text).map_err(cause)),
            phone: self.read(Field::Phone, |text| {
                vez_contact::phone(intact(text)?, context.country).map_err(cause)
            }),
            cpf: self.cpf(),
            account: self.read(Field::Account, |text| {
                vez_contact::name(text).map(|_| text.to_owned()).map_err(cause)
            }),
            wants,
            mix,
            quantity: self.read(Field::Quantity, whole).unwrap_or(1),
            min_quantity: self.read(Field::MinQuantity, whole),
            priority: self.read(Field::Priority, whole).unwrap_or(0),
            locale: self.cell(Field::Locale).map(str::to_owned),
            joined_at: self.joined_at(context),
        };
        if self.cell(Field::Email).or(self.cell(Field::Phone)).is_none() {
            self.sheet
                .problems
                .push(Remark::at(row.line, "the row has neither an e-mail address nor a phone"));
        }
        let sorts =
            [Field::Order, Field::JoinedAt].into_iter().find(|&field| self.columns.has(field));
        if let Some(field) = sorts.filter(|&field| self.cell(field).is_none()) {
            self.problem(
                field,
                "is empty here but not in other rows, so this row's place in the list is not known",
            );
        }
        (self.sheet.problems.len() == problems).then_some((order, row))
    }

    fn name(&mut self) -> Option<String> {
        let parts =
            [self.cell(Field::Name).or(self.cell(Field::FirstName)), self.cell(Field::LastName)];
        let name = match parts {
            [Some(name), Some(last)] if !name.ends_with(last) => format!("{name} {last}"),
            [first, last] => first.or(last)?.to_owned(),
        };
        vez_contact::name(&name.replace(char::is_whitespace, " "))
            .map_err(|error| self.problem(Field::Name, cause(error)))
            .ok()
    }

    fn cpf(&mut self) -> Option<String> {
        let (cpf, was_padded) = self.read(Field::Cpf, read_cpf)?;
        if was_padded {
            let note = format!(
                "the CPF had lost its leading zeros, and was padded to {}",
                vez_contact::cpf_with_punctuation(&cpf)
            );
            self.sheet.notes.push(Remark::at(self.line.number, note));
        }
        Some(cpf)
    }

    fn joined_at(&mut self, context: &Context) -> Option<jiff::Timestamp> {
        let time = self.cell(Field::TimeOfDay);
        // Typeform gives the zone in the heading, as in `Submit Date (UTC)`.
        let is_utc =
            self.columns.heading(Field::JoinedAt).is_some_and(|heading| heading.contains("UTC"));
        let zone = if is_utc { &TimeZone::UTC } else { &context.zone };
        self.read(Field::JoinedAt, |date| dates::parse(date, time, zone, context.day_first))
    }

    fn cell(&self, field: Field) -> Option<&'a str> {
        self.columns.cell(self.line, field)
    }

    fn read<T>(
        &mut self,
        field: Field,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Option<T> {
        parse(self.cell(field)?).map_err(|cause| self.problem(field, cause)).ok()
    }

    fn problem(&mut self, field: Field, cause: impl std::fmt::Display) {
        let heading = self.columns.heading(field).unwrap_or("name");
        self.sheet.problems.push(Remark::at(self.line.number, format!("{heading}: {cause}")));
    }
}

/// Returns the CPF, and whether it was padded. Spreadsheets drop a number's leading zeros, and the
/// check digits confirm that the padding is right.
pub(super) fn read_cpf(text: &str) -> Result<(String, bool), String> {
    let is_short = (7..11).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit());
    let digits = if is_short { format!("{text:0>11}") } else { intact(text)?.to_owned() };
    vez_contact::cpf(&digits).map(|cpf| (cpf, is_short)).map_err(cause)
}

fn cause(error: Malformed) -> String {
    error.to_string()
}

/// Refuses `1,23457E+10`, and removes the `.0` that some programs add to every number.
pub(super) fn intact(text: &str) -> Result<&str, String> {
    if text.to_ascii_uppercase().contains("E+") {
        return Err("a spreadsheet shortened this number and its digits are lost; format the column as text and enter it again".to_owned());
    }
    Ok(without_zero_decimals(text))
}

fn whole<T: FromStr>(text: &str) -> Result<T, String> {
    without_zero_decimals(text)
        .parse()
        .map_err(|_| format!("{} is not a whole number that fits here", quoted(text)))
}
