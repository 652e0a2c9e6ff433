//! Reads the money that came in from a bank's statement: OFX, CSV or a workbook.

use vez_core::{Amount, Price};

use super::grid::{Layout, Line, too_many_rows};
use super::sheet::{MAX_BYTES, MAX_ROWS, Remark};
use super::{file, text};

/// The headings of the column with the amount, the best first.
const AMOUNTS: [&str; 12] = [
    "credito",
    "creditos",
    "entrada",
    "entradas",
    "credit",
    "valor",
    "amount",
    "transaction amount",
    "transaction net amount",
    "valor bruto",
    "monto",
    "importe",
];
const OTHER_HEADINGS: [&str; 8] =
    ["data", "date", "fecha", "descricao", "historico", "description", "identificador", "saldo"];
/// Some banks write every amount as positive, and have a column with one of these.
const DEBIT_MARKS: [&str; 4] = ["d", "debito", "debit", "saida"];

/// One line of money that came in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Credit {
    pub line: u64,
    /// In hundredths. The error is the text of an amount that cannot be read.
    pub amount: Result<Amount, String>,
    /// All that the line says.
    pub text: String,
}

/// Leaves out the lines of money that went out, and those with no amount.
pub fn read_statement(bytes: &[u8]) -> Result<Vec<Credit>, Remark> {
    if let Ok(text) = text::decode(&bytes[..bytes.len().min(MAX_BYTES)])
        && bytes.len() <= MAX_BYTES
        && text.to_ascii_uppercase().contains("<OFX>")
    {
        return from_ofx(&text);
    }
    let added_header =
        has_no_header(bytes).then(|| [b"data;historico;valor\n", without_bom(bytes)].concat());
    let layout = Layout { known_columns, needs: "valor, crédito or amount" };
    let grid = file::read(added_header.as_deref().unwrap_or(bytes), layout)?;
    let column = amount_column(&grid.header).expect("the header has an amount");
    // Some banks put the payer on a line of its own, below, with no date and no amount.
    let continues = |line: &Line| {
        line.cell(0).is_none() && line.cells.len() == 1 && line.cell(column).is_none()
    };
    let credit = |lines: &[Line]| {
        let (line, cells) = (&lines[0], lines.iter().flat_map(|line| &line.cells));
        let is_debit = line.cells.iter().any(|(_, text)| DEBIT_MARKS.contains(&&*heading(text)));
        let text = Vec::from_iter(cells.map(|(_, text)| text.as_str())).join(" ");
        credit(
            line.number - u64::from(added_header.is_some()),
            line.cell(column).filter(|_| !is_debit)?,
            text,
        )
    };
    Ok(grid.body.chunk_by(|_, next| continues(next)).filter_map(credit).collect())
}

/// Itaú's text file starts at once with lines such as `01/03/2027;PIX QRS ANA;1299,90`.
fn has_no_header(bytes: &[u8]) -> bool {
    let first =
        without_bom(bytes).trim_ascii().split(|&byte| byte == b'\n').next().unwrap_or_default();
    let first = String::from_utf8_lossy(first);
    matches!(Vec::from_iter(first.split(';'))[..], [date, _, amount]
        if jiff::civil::Date::strptime("%d/%m/%Y", date).is_ok() && hundredths(amount).is_some())
}

fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// OFX 1 leaves its tags open, and OFX 2 closes them. In both, a value runs up to the next tag.
fn from_ofx(text: &str) -> Result<Vec<Credit>, Remark> {
    let (mut credits, mut line) = (Vec::new(), 1);
    let (mut first_line, mut amount, mut words) = (None, "", Vec::new());
    for part in text.split('<') {
        let (tag, value) = part.split_once('>').unwrap_or_default();
        match tag.to_ascii_uppercase().as_str() {
            "STMTTRN" | "/STMTTRN" | "/BANKTRANLIST" => {
                let is_debit = words.contains(&"DEBIT");
                credits.extend(
                    first_line
                        .filter(|_| !is_debit)
                        .and_then(|line| credit(line, amount, words.join(" "))),
                );
                (first_line, amount, words) =
                    ((!tag.starts_with('/')).then_some(line), "", Vec::new());
            }
            "TRNAMT" => amount = value.trim(),
            _ => words.extend(Some(value.trim()).filter(|value| !value.is_empty())),
        }
        line += part.matches('\n').count() as u64;
    }
    match first_line {
        Some(line) => {
            Err(Remark::at(line, "the file ends inside a transaction; download it again"))
        }
        None if credits.len() > MAX_ROWS => Err(too_many_rows()),
        None => Ok(credits),
    }
}

fn credit(line: u64, amount: &str, text: String) -> Option<Credit> {
    let is_debit = amount.contains(['-', '\u{2212}', '(']) || amount.ends_with(['D', 'd']);
    let amount = hundredths(amount).ok_or_else(|| amount.to_owned());
    (!is_debit && amount != Ok(0)).then_some(Credit { line, amount, text })
}

/// Reads `R$ 1.234,50`, `1,234.50` or `899.9`. `1.234` could be two different amounts.
fn hundredths(text: &str) -> Option<Amount> {
    let number = text.trim_matches(|c: char| !c.is_ascii_digit());
    let (whole, cents) = number.rsplit_once([',', '.']).unwrap_or((number, "0"));
    let mut groups = whole.split([',', '.', ' ', '\u{a0}']);
    let is_grouped = groups.by_ref().skip(1).all(|group| group.len() == 3);
    let whole = whole.replace([',', '.', ' ', '\u{a0}'], "");
    Price::from_decimal(&format!("{whole}.{cents}")).filter(|_| is_grouped).map(|price| price.0)
}

fn known_columns(line: &Line) -> Option<usize> {
    let others = line.cells.iter().filter(|(_, text)| OTHER_HEADINGS.contains(&&*heading(text)));
    amount_column(line).map(|_| 1 + others.count())
}

fn amount_column(header: &Line) -> Option<usize> {
    let headings =
        Vec::from_iter(header.cells.iter().map(|(column, text)| (*column, heading(text))));
    AMOUNTS
        .into_iter()
        .find_map(|name| headings.iter().find(|(_, text)| text == name))
        .map(|&(column, _)| column)
}

/// Turns `Crédito (R$)` into `credito`.
fn heading(text: &str) -> String {
    let text = vez_contact::without_accents(text).to_lowercase().replace("r$", "");
    Vec::from_iter(
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty() && *word != "em"),
    )
    .join(" ")
}
