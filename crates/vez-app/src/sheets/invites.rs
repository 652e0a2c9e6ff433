//! Lists of invite codes, and of people who are registered for a presale.

use std::collections::{BTreeMap, HashMap};

use super::grid::{Grid, Layout, Line};
use super::headings::{Certainty, meaning_of};
use super::rows::{intact, read_cpf};
use super::sheet::Field;
use super::sheet::{Remark, plain};

/// The number of letters and digits in a code. A shorter code could be guessed in a few tries.
const CODE_LENGTH: std::ops::RangeInclusive<usize> = 6..=64;

const MAX_ACCOUNT_BYTES: usize = 254;

const LAYOUT: Layout = Layout {
    known_columns: |line| {
        let columns =
            Vec::from_iter(line.cells.iter().filter_map(|(_, heading)| Column::of(heading)));
        columns.iter().any(|&column| column != Column::Uses).then_some(columns.len())
    },
    needs: "code, cpf, email or account",
};

/// One row: a code, or a person. It has no `Debug`, so that it cannot reach a log.
#[derive(Default, PartialEq, Eq)]
pub struct Invitation {
    pub line: u64,
    /// Normalised by [`invite_code`].
    pub code: Option<String>,
    pub uses: Option<u32>,
    pub cpf: Option<String>,
    pub email: Option<String>,
    pub account: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Column {
    Code,
    Uses,
    Cpf,
    Email,
    Account,
}

/// Words that start a spreadsheet's row of totals.
const TOTALS: [&str; 7] = ["total", "totais", "totales", "totals", "subtotal", "soma", "suma"];

impl Column {
    fn of(heading: &str) -> Option<Self> {
        let meaning = meaning_of(heading).filter(|&(_, certainty)| certainty > Certainty::ByValues);
        match (plain(heading).as_str(), meaning.map(|(field, _)| field)) {
            ("code" | "invite" | "invite code" | "codigo" | "convite" | "invitacion", _) => {
                Some(Self::Code)
            }
            ("uses" | "usos", _) => Some(Self::Uses),
            (_, Some(Field::Cpf)) => Some(Self::Cpf),
            (_, Some(Field::Email)) => Some(Self::Email),
            (_, Some(Field::Account)) => Some(Self::Account),
            _ => None,
        }
    }
}

/// Normalises a code for comparison: ignores case, accents, spaces and punctuation.
pub fn invite_code(text: &str) -> String {
    vez_contact::without_accents(text).to_uppercase().replace(|c: char| !c.is_alphanumeric(), "")
}

/// Returns all the rows or, if there are problems, all the problems.
pub fn read_invites(bytes: &[u8]) -> Result<Vec<Invitation>, Vec<Remark>> {
    let Grid { header, body, .. } =
        super::file::read(bytes, LAYOUT).map_err(|problem| vec![problem])?;
    let mut columns = BTreeMap::new();
    for (at, heading) in &header.cells {
        if let Some((_, first)) =
            Column::of(heading).and_then(|column| columns.insert(column, (*at, heading)))
        {
            return Err(vec![Remark::at(
                header.number,
                format!(
                    "the columns {first:?} and {heading:?} mean the same; rename or delete the one to leave out"
                ),
            )]);
        }
    }
    let last = header.cells.last().map_or(0, |(column, _)| *column);
    let (mut rows, mut problems, mut codes) = (Vec::new(), Vec::new(), HashMap::new());
    for line in &body {
        let row =
            invitation(line, last, |column| line.cell(columns.get(&column)?.0)).and_then(|row| {
                match row.code.clone().and_then(|code| codes.insert(code, line.number)) {
                    Some(first) => Err(format!("the code is the same as on line {first}")),
                    None => Ok(row),
                }
            });
        match row {
            Ok(row) => rows.push(row),
            Err(cause) => problems.push(Remark::at(line.number, cause)),
        }
    }
    if problems.is_empty() { Ok(rows) } else { Err(problems) }
}

fn invitation<'a>(
    line: &Line,
    last: usize,
    cell: impl Fn(Column) -> Option<&'a str>,
) -> Result<Invitation, String> {
    if line.cells.last().is_some_and(|(column, _)| *column > last) {
        return Err("the row has more cells than the header has columns".to_owned());
    }
    let row = Invitation {
        line: line.number,
        code: cell(Column::Code).map(code).transpose()?,
        uses: cell(Column::Uses)
            .map(|uses| uses.strip_suffix(".0").unwrap_or(uses).parse())
            .transpose()
            .map_err(|_| "uses must be a whole number, with no point or comma")?,
        cpf: cell(Column::Cpf)
            .map(read_cpf)
            .transpose()
            .map_err(|cause| format!("cpf: {cause}"))?
            .map(|(cpf, _)| cpf),
        email: cell(Column::Email)
            .map(vez_contact::email)
            .transpose()
            .map_err(|cause| format!("email: {}", cause.0))?,
        account: cell(Column::Account).map(str::to_owned),
    };
    if row.account.as_ref().is_some_and(|account| {
        account.len() > MAX_ACCOUNT_BYTES || account.contains(char::is_control)
    }) {
        return Err(format!("an account has at most {MAX_ACCOUNT_BYTES} bytes, on one line"));
    }
    Ok(row)
}

fn code(text: &str) -> Result<String, String> {
    if plain(text).split(' ').next().is_some_and(|word| TOTALS.contains(&word))
        && !text.contains(char::is_numeric)
    {
        return Err(
            "this looks like a row of totals, and anyone could guess it as a code; delete the row"
                .to_owned(),
        );
    }
    let code = invite_code(intact(text).map_err(|cause| format!("code: {cause}"))?);
    if !CODE_LENGTH.contains(&code.chars().count()) {
        return Err(format!(
            "a code has {} to {} letters and digits",
            CODE_LENGTH.start(),
            CODE_LENGTH.end()
        ));
    }
    Ok(code)
}
