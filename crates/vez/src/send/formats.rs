//! Turns a table or an indented JSON file into JSON lines, which is all that the rest reads.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use serde::de::{Deserializer as _, Error as _, IgnoredAny, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;
use vez_app::sheets::{MAX_BYTES, read_table};

use super::batch::ID_LINE;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// One JSON value to a line
    Lines,
    /// One JSON array, or indented objects one after the other
    Json,
    /// CSV or .xlsx, with a header. Each row is an object
    #[value(alias = "csv", alias = "xlsx")]
    Table,
}

impl Format {
    /// `first` is the first line that is not blank. A JSON line may itself be an array, so only the
    /// file's name can tell what an array on the only line is.
    pub fn detect(path: &Path, first: &[u8], is_only_line: bool) -> io::Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let parsed = serde_json::from_slice::<IgnoredAny>(first);
        let goes_on = parsed.as_ref().is_err_and(serde_json::Error::is_eof);
        Ok(match (first, &*extension) {
            _ if first.is_empty() || first.starts_with(ID_LINE.as_bytes()) => Self::Lines,
            ([b'P', b'K', 3, 4, ..], _) => Self::Table,
            (_, "jsonl" | "ndjson") if parsed.is_ok() => Self::Lines,
            ([b'[', ..], _) | ([b'{'] | [b'{', .., b',' | b'[' | b'{'], _) if goes_on => Self::Json,
            ([b'[', ..], "json") if is_only_line => Self::Json,
            ([b'[', ..], _) if is_only_line && parsed.is_ok() => {
                return Err(io::Error::other(
                    "it is one array. Add --format json to send each element, or --format lines to send it whole",
                ));
            }
            (_, "json") if parsed.is_err() => Self::Json,
            ([b'{', ..], _) => Self::Lines,
            (_, "csv" | "tsv" | "xlsx" | "xls") => Self::Table,
            _ => Self::Lines,
        })
    }
}

/// Each row keeps its line number. Returns the headings.
pub fn write_table(source: impl Read, output: &mut impl Write) -> io::Result<Vec<String>> {
    let mut bytes = Vec::new();
    source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    let table = read_table(&bytes).map_err(|remark| match remark.line {
        Some(line) => io::Error::other(format!("line {line}: {}", remark.text)),
        None => io::Error::other(remark.text),
    })?;
    let mut line = 1;
    for (number, cells) in table.rows() {
        (line..number).try_for_each(|_| writeln!(output))?;
        let fields = table
            .headings()
            .zip(cells)
            .map(|(name, cell)| format!("{}:{}", Value::from(name), Value::from(cell)));
        writeln!(output, "{{{}}}", Vec::from_iter(fields).join(","))?;
        line = number + 1;
    }
    Ok(table.headings().map(str::to_owned).collect())
}

pub fn write_json(source: impl Read, is_array: bool, output: &mut impl Write) -> io::Result<()> {
    let mut source = BufReader::new(source);
    if source.fill_buf()?.starts_with("\u{feff}".as_bytes()) {
        source.consume(3);
    }
    let mut reader = serde_json::Deserializer::from_reader(source);
    let invalid =
        |error: serde_json::Error| io::Error::other(format!("it is not valid JSON: {error}"));
    if is_array {
        return reader
            .deserialize_seq(Elements(output))
            .and_then(|()| reader.end())
            .map_err(invalid);
    }
    reader
        .into_iter::<Box<RawValue>>()
        .try_for_each(|value| write_line(&value.map_err(invalid)?, output))
}

/// Writes each element as it is read, so that a long array is never in memory.
struct Elements<'a, W>(&'a mut W);

impl<'de, W: Write> Visitor<'de> for Elements<'_, W> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<(), A::Error> {
        while let Some(element) = elements.next_element::<Box<RawValue>>()? {
            write_line(&element, self.0).map_err(A::Error::custom)?;
        }
        Ok(())
    }
}

/// JSON has no line break inside a string, so only the indentation is lost.
fn write_line(value: &RawValue, output: &mut impl Write) -> io::Result<()> {
    writeln!(output, "{}", String::from_iter(value.get().split(['\n', '\r']).map(str::trim_ascii)))
}
