//! Tracks which lines have ended and which may be in flight, in memory and in the state file.
//!
//! The file is a header, `vez-send 1 SHA256`, and then one record to a line: a letter and a line's
//! number. `T` is written before a try leaves, `R` if it came back without effect, and `S`, `F` or
//! `U` when the line ends as sent, failed or unknown.

use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use roaring::RoaringTreemap;
use vez_dispatch::Outcome;

const MAGIC: &str = "vez-send ";
const FORMAT: &str = "1 ";

/// No record or header is longer.
const MAX_RECORD_BYTES: u64 = 128;

#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub sent: u64,
    pub failed: u64,
    pub unknown: u64,
}

impl Totals {
    pub fn ended(self) -> u64 {
        self.sent + self.failed + self.unknown
    }
}

#[derive(Default)]
pub struct StateFile {
    file: Option<File>,
    pub ended: RoaringTreemap,
    /// After a crash, these are the lines that may have arrived.
    pub in_flight: RoaringTreemap,
    pub totals: Totals,
    /// The first failure to write. Nothing is sent after it.
    pub fault: Option<String>,
}

impl StateFile {
    /// Opens or starts the state of the input with this `digest`.
    pub fn open(path: &Path, digest: [u8; 32]) -> io::Result<Self> {
        let mut file = OpenOptions::new().read(true).append(true).create(true).open(path)?;
        file.try_lock().map_err(|_| io::Error::other("another vez send is using it"))?;
        let (header, mut state_file) =
            (format!("{MAGIC}{FORMAT}{}\n", hex::encode(digest)), Self::default());
        let (mut reader, mut record, mut length) = (BufReader::new(&file), Vec::new(), 0);
        while (&mut reader).take(MAX_RECORD_BYTES).read_until(b'\n', &mut record)? > 0 {
            let text = String::from_utf8_lossy(&record);
            if length == 0 {
                check_header(&text, &header)?;
            } else if !text.ends_with('\n') && reader.fill_buf()?.is_empty() {
                // A crash cut the last record short, so it is ignored.
                break;
            } else if state_file.replay(text.trim_end()).is_none() {
                return Err(io::Error::other(format!("it is damaged at byte {length}")));
            }
            length += record.len() as u64;
            record.clear();
        }
        file.set_len(length)?;
        if length == 0 {
            file.write_all(header.as_bytes())?;
        }
        Ok(Self { file: Some(file), ..state_file })
    }

    /// Records a try. Returns false if the write failed, and then the request must not be sent.
    pub fn start(&mut self, line: u64) -> bool {
        self.record('T', line);
        self.fault.is_none()
    }

    pub fn record_no_effect(&mut self, line: u64) {
        self.record('R', line);
    }

    pub fn end(&mut self, line: u64, outcome: Outcome) {
        let letter = match outcome {
            Outcome::Sent => 'S',
            Outcome::Failed => 'F',
            Outcome::Unknown => 'U',
        };
        self.record(letter, line);
    }

    /// A second handle, so that flushing the file does not block the writers.
    pub fn file(&self) -> Option<File> {
        self.file.as_ref()?.try_clone().ok()
    }

    fn record(&mut self, letter: char, line: u64) {
        self.note(letter, line);
        if let Some(file) = self.file.as_mut().filter(|_| self.fault.is_none()) {
            self.fault = file
                .write_all(format!("{letter}{line}\n").as_bytes())
                .err()
                .map(|error| format!("cannot write the state file: {error}"));
        }
    }

    fn replay(&mut self, record: &str) -> Option<()> {
        let mut characters = record.chars();
        self.note(characters.next()?, characters.as_str().parse().ok()?)
    }

    fn note(&mut self, letter: char, line: u64) -> Option<()> {
        let total = match letter {
            'T' | 'R' => None,
            'S' => Some(&mut self.totals.sent),
            'F' => Some(&mut self.totals.failed),
            'U' => Some(&mut self.totals.unknown),
            _ => return None,
        };
        if let Some(total) = total {
            *total += u64::from(self.ended.insert(line));
        }
        if letter == 'T' {
            self.in_flight.insert(line);
        } else {
            self.in_flight.remove(line);
        }
        Some(())
    }
}

fn check_header(found: &str, expected: &str) -> io::Result<()> {
    Err(io::Error::other(match found.strip_prefix(MAGIC) {
        _ if found == expected => return Ok(()),
        None => "it is not a state file of vez send",
        Some(rest) if !rest.starts_with(FORMAT) => "it was written by a newer Vez",
        Some(_) => "it belongs to another input; give that input, or another state file",
    }))
}
