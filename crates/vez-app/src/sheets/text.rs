//! Text with commas, semicolons or tabs.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use super::grid::{
    Grid, Layout, Line, MAX_CELLS, MAX_LINES_ABOVE, header_in, too_many_cells, too_many_rows,
};
use super::sheet::{MAX_ROWS, Remark};

const DELIMITERS: [u8; 4] = *b"|\t;,";

pub(super) fn read(bytes: &[u8], layout: Layout) -> Result<Option<Grid>, Remark> {
    let text = decode(bytes)?.replace("\r\n", "\n").replace('\r', "\n");
    let known = |delimiter: u8| {
        let first: Vec<Line> =
            lines(&text, delimiter).take(MAX_LINES_ABOVE + 1).flatten().collect();
        header_in(&first, layout).map(|(known, _)| (known, delimiter))
    };
    let Some((_, delimiter)) =
        DELIMITERS.into_iter().filter_map(known).max_by_key(|&(known, _)| known)
    else {
        return Ok(None);
    };
    let (mut read, mut cells) = (Vec::new(), 0);
    for line in lines(&text, delimiter) {
        let line = line?;
        cells += line.cells.len();
        if read.len() > MAX_LINES_ABOVE + MAX_ROWS {
            return Err(too_many_rows());
        }
        if cells > MAX_CELLS {
            return Err(too_many_cells());
        }
        read.push(line);
    }
    Ok(Grid::new(read, layout))
}

/// Text with no byte order mark that is not UTF-8 is read as Windows-1252 (Excel in Brazil).
pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Remark> {
    let is_partly_utf_8 = || {
        bytes
            .utf8_chunks()
            .any(|chunk| chunk.valid().contains(|c| ('\u{c0}'..='\u{ff}').contains(&c)))
    };
    let encoding = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    let encoding = encoding.unwrap_or(if str::from_utf8(bytes).is_ok() || is_partly_utf_8() {
        UTF_8
    } else {
        WINDOWS_1252
    });
    let (text, _) = encoding.decode_with_bom_removal(bytes);
    match text.split_once(['\u{fffd}', '\0']) {
        Some((before, _)) => Err(Remark::at(
            before.matches('\n').count() as u64 + 1,
            "this is not text in the file's encoding, or its accents were lost earlier; save the list as CSV UTF-8 or .xlsx",
        )),
        None => Ok(text),
    }
}

fn lines(text: &str, delimiter: u8) -> impl Iterator<Item = Result<Line, Remark>> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let (mut record, mut start, mut number) = (csv::StringRecord::new(), 0, 1);
    let all = std::iter::from_fn(move || {
        reader.read_record(&mut record).expect("text in memory can be read").then_some(())?;
        let end = usize::try_from(reader.position().byte()).expect("the text is in memory");
        // The bytes just read include any blank lines before the record.
        let raw = text[start..end].trim_start_matches('\n');
        let first = number + (end - start - raw.len()) as u64;
        (start, number) = (end, first + raw.matches('\n').count() as u64);
        Some(line(first, &record, raw))
    });
    all.filter(|line| !line.as_ref().is_ok_and(|line| line.cells.is_empty()))
}

fn line(number: u64, record: &csv::StringRecord, raw: &str) -> Result<Line, Remark> {
    // The library accepts a quote that is not closed, and reads the next rows as part of its cell.
    // They would be lost with no error. So a cell of several lines must be properly quoted.
    let is_quoted = |cell: &str| raw.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
    if record.iter().any(|cell| cell.contains('\n') && !is_quoted(cell)) {
        return Err(Remark::at(number, "a quote (\") opens here and is not closed on this row"));
    }
    let mut line = Line { number, cells: Vec::new() };
    record.iter().enumerate().try_for_each(|(column, cell)| line.push(column, cell))?;
    Ok(line)
}
