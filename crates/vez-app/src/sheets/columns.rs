//! Chooses the column that is read for each field.

use std::collections::BTreeMap;

use super::grid::{Grid, Layout, Line};
use super::headings::{Certainty, meaning_of};
use super::sheet::{Column, Field, Remark, plain};

/// What form builders and people write in a cell that has no value, normalised by [`plain`].
const PLACEHOLDERS: [&str; 9] =
    ["", "n a", "null", "none", "anonymous", "anonimo", "anonima", "nao tenho", "nao informado"];

const SAMPLE_CHARS: usize = 100;

pub(super) const WAITLIST: Layout = Layout { known_columns, needs: "email or phone (or celular)" };

/// For a file whose headings mean nothing to Vez. The first of the widest lines is its header.
pub(super) const UNKNOWN: Layout =
    Layout { known_columns: |line| Some(line.cells.len()), ..WAITLIST };

/// Every column that has a value. None is read yet.
pub(super) fn listed(Grid { header, body, .. }: &Grid) -> Vec<Column> {
    let column = |(index, heading): &(usize, String)| {
        let sample =
            body.iter().find_map(|line| line.cell(*index))?.chars().take(SAMPLE_CHARS).collect();
        Some(Column {
            index: *index,
            heading: heading.chars().take(SAMPLE_CHARS).collect(),
            field: None,
            sample,
        })
    };
    header.cells.iter().filter_map(column).collect()
}

/// The number of known headings in a line, if one of them is an e-mail or phone column.
fn known_columns(line: &Line) -> Option<usize> {
    let meanings = line.cells.iter().filter_map(|(_, heading)| meaning_of(heading));
    let fields = Vec::from_iter(meanings.map(|(field, _)| field));
    fields.iter().any(|field| matches!(field, Field::Email | Field::Phone)).then_some(fields.len())
}

/// A cell's text, unless it is a placeholder for one of a person's details.
fn value_in(line: &Line, column: usize, field: Field) -> Option<&str> {
    let is_detail =
        matches!(field, Field::Name | Field::Email | Field::Phone | Field::Cpf | Field::Account);
    let is_placeholder =
        |text: &str| text.len() < 16 && PLACEHOLDERS.contains(&plain(text).as_str());
    line.cell(column).filter(|text| !(is_detail && is_placeholder(text)))
}

/// The columns that are read. An empty column counts as absent.
pub(super) struct Columns {
    by_field: BTreeMap<Field, (usize, String)>,
    /// The index of the header's last column.
    pub last: usize,
}

impl Columns {
    pub fn new(
        Grid { header, body, .. }: &Grid,
        given: &BTreeMap<usize, Option<Field>>,
        notes: &mut Vec<Remark>,
    ) -> Result<Self, Remark> {
        let values = |column: usize, field| {
            body.iter().filter_map(move |line| value_in(line, column, field))
        };
        let is_pretix = header.cells.iter().any(|(_, heading)| plain(heading).contains("slug"));
        let mut candidates = Vec::from_iter(header.cells.iter().filter_map(|(column, heading)| {
            let (field, certainty) = match given.get(column) {
                Some(&field) => (field?, Certainty::Chosen),
                None => meaning_of(heading)?,
            };
            let fits = |text: &str| match field {
                Field::Email => text.contains('@'),
                _ => !text.contains(|c: char| c.is_ascii_alphabetic()),
            };
            let mut values = values(*column, field).peekable();
            let is_read =
                values.peek().is_some() && (certainty != Certainty::ByValues || values.all(fits));
            is_read.then_some((certainty, field, *column, heading))
        }));
        candidates.sort_by_key(|&(certainty, ..)| std::cmp::Reverse(certainty));
        let mut chosen = BTreeMap::<Field, (Certainty, usize, &String)>::new();
        for (certainty, field, column, heading) in candidates {
            match chosen.get(&field) {
                None => drop(chosen.insert(field, (certainty, column, heading))),
                Some(&(surest, ..)) if surest > certainty => {}
                // In pretix's export the second Date is that of the event, within a series.
                Some(_) if is_pretix && field == Field::JoinedAt => {
                    if values(column, field).min() != values(column, field).max() {
                        return Err(Remark::at(
                            header.number,
                            "the list has several dates of an event series; export one date at a time",
                        ));
                    }
                }
                Some((.., first)) => {
                    let cause = format!(
                        "the columns {first:?} and {heading:?} mean the same; rename or delete the one to leave out"
                    );
                    return Err(Remark::at(header.number, cause));
                }
            }
        }
        // A submission's time is whole, so a time that the form asked for is not part of it.
        if chosen
            .get(&Field::JoinedAt)
            .is_some_and(|&(certainty, ..)| certainty == Certainty::Submission)
        {
            chosen.remove(&Field::TimeOfDay);
        }
        let unread = header.cells.iter().filter(|(column, heading)| {
            !given.contains_key(column)
                && chosen
                    .values()
                    .all(|(_, read, name)| read != column && !(is_pretix && *name == heading))
                && values(*column, Field::Name).next().is_some()
        });
        let unread = Vec::from_iter(unread.map(|(_, heading)| format!("{heading:?}")));
        if !unread.is_empty() {
            notes.push(Remark::at(
                header.number,
                format!("columns that are not read: {}", unread.join(", ")),
            ));
        }
        let by_field = chosen
            .into_iter()
            .map(|(field, (_, column, heading))| (field, (column, heading.clone())));
        Ok(Self {
            by_field: by_field.collect(),
            last: header.cells.last().map_or(0, |(column, _)| *column),
        })
    }

    pub fn field_of(&self, column: usize) -> Option<Field> {
        self.by_field.iter().find_map(|(&field, (read, _))| (*read == column).then_some(field))
    }

    pub fn has(&self, field: Field) -> bool {
        self.by_field.contains_key(&field)
    }

    /// The heading as written in the file.
    pub fn heading(&self, field: Field) -> Option<&str> {
        self.by_field.get(&field).map(|(_, heading)| heading.as_str())
    }

    pub fn cell<'a>(&self, line: &'a Line, field: Field) -> Option<&'a str> {
        value_in(line, self.by_field.get(&field)?.0, field)
    }
}
