//! Reading a spreadsheet for the server to import, and showing the server's report.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bytes::Bytes;
use serde::Deserialize;
use vez_app::sheets::MAX_BYTES;

use crate::failure::Failure;
use crate::process::print;

#[derive(Deserialize)]
pub struct Problem {
    pub code: String,
    detail: String,
    pub report: Option<Box<Report>>,
}

#[derive(Deserialize)]
pub struct Report {
    pub imported: bool,
    pub added: u64,
    pub skipped: u64,
    pub offers: u64,
    problem_count: usize,
    problems: Vec<Remark>,
    note_count: usize,
    notes: Vec<Remark>,
}

#[derive(Deserialize)]
struct Remark {
    line: Option<u64>,
    text: String,
}

pub fn read(path: &Path) -> Result<Bytes, Failure> {
    let unreadable =
        |error: io::Error| Failure::usage(format!("cannot read {}: {error}", path.display()));
    let source: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(unreadable)?)
    };
    let mut bytes = Vec::new();
    source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() > MAX_BYTES {
        return Err(Failure::failed(format!(
            "a file has at most {MAX_BYTES} bytes; split it, and import the parts in order"
        )));
    }
    Ok(bytes.into())
}

impl Problem {
    /// Prints what the report says of each line.
    pub fn into_failure(self) -> Result<Failure, Failure> {
        self.report.iter().try_for_each(|report| report.print_remarks())?;
        Ok(Failure::failed(match self.report.map_or(0, |report| report.problem_count) {
            0 => self.detail,
            problems => format!(
                "nothing was imported: the file has {}",
                count(problems as u64, "problem", "problems")
            ),
        }))
    }
}

impl Report {
    pub fn print_remarks(&self) -> Result<(), Failure> {
        for (kind, remarks, total) in
            [("note", &self.notes, self.note_count), ("error", &self.problems, self.problem_count)]
        {
            for Remark { line, text } in remarks {
                print(&format!(
                    "{kind}: {}{text}",
                    line.map(|line| format!("line {line}: ")).unwrap_or_default()
                ))?;
            }
            if total > remarks.len() {
                print(&format!("{kind}: and {} more", total - remarks.len()))?;
            }
        }
        Ok(())
    }
}

pub fn count(count: u64, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
