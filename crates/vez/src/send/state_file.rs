//! Tracks which lines have ended and which may be in flight, in memory and in the state file.
//!
//! The file is a header, `vez-send 2 SHA256`, and then one record to a line, which begins with a
//! letter. `docs/internals/sender.md` lists them. Format 1 has no batch id, and its keys were made with none.

use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use ring::digest::{SHA256, digest};
use roaring::RoaringTreemap;
use vez_dispatch::Outcome;

const MAGIC: &str = "vez-send ";
const FORMAT: &str = "2";
const FIRST_FORMAT: &str = "1";

/// Longer than any batch id that fits on a command line.
const MAX_RECORD_BYTES: u64 = 1 << 20;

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
    pub is_first_format: bool,
    pub batch_id: Option<String>,
    /// The hash of where the lines have gone.
    target: Option<String>,
    pub sent: RoaringTreemap,
    failed: RoaringTreemap,
    unknown: RoaringTreemap,
    /// The lines that were unknown, and are being tried again.
    doubtful: RoaringTreemap,
    /// After a crash, these are the lines that may have arrived.
    pub in_flight: RoaringTreemap,
    /// The first failure to write. Nothing is sent after it.
    pub fault: Option<String>,
}

impl StateFile {
    /// Format 1 took every input for JSON lines, so its input must be read that way again.
    pub fn has_first_format(path: &Path) -> bool {
        let mut start = [0; MAGIC.len() + 2];
        File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start == *format!("{MAGIC}{FIRST_FORMAT} ").as_bytes()
    }

    /// Opens or starts the state of the input with this `digest`.
    pub fn open(path: &Path, digest: [u8; 32]) -> io::Result<Self> {
        let mut file = OpenOptions::new().read(true).append(true).create(true).open(path)?;
        file.try_lock().map_err(|_| io::Error::other("another vez send is using it"))?;
        let (state_file, length) = Self::replayed(&file, digest)?;
        file.set_len(length)?;
        if length == 0 {
            file.write_all(format!("{MAGIC}{FORMAT} {}\n", hex::encode(digest)).as_bytes())?;
        }
        Ok(Self { file: Some(file), ..state_file })
    }

    /// Like [`Self::open`], but nothing is ever written.
    pub fn preview(path: &Path, digest: [u8; 32]) -> io::Result<Self> {
        if path.exists() {
            Ok(Self::replayed(&File::open(path)?, digest)?.0)
        } else {
            Ok(Self::default())
        }
    }

    /// Also returns the length of the whole records.
    fn replayed(file: &File, digest: [u8; 32]) -> io::Result<(Self, u64)> {
        let (mut reader, mut record, mut length, mut state_file) =
            (BufReader::new(file), Vec::new(), 0, Self::default());
        while (&mut reader).take(MAX_RECORD_BYTES).read_until(b'\n', &mut record)? > 0 {
            let text = String::from_utf8_lossy(&record);
            if length == 0 {
                state_file.is_first_format = format_in(&text, digest)? == FIRST_FORMAT;
            } else if !text.ends_with('\n') && reader.fill_buf()?.is_empty() {
                // A crash cut the last record short, so it is ignored.
                break;
            } else if state_file.replay(text.trim_end()).is_none() {
                return Err(io::Error::other(format!("it is damaged at byte {length}")));
            }
            length += record.len() as u64;
            record.clear();
        }
        Ok((state_file, length))
    }

    pub fn totals(&self) -> Totals {
        Totals { sent: self.sent.len(), failed: self.failed.len(), unknown: self.unknown.len() }
    }

    pub fn has_ended(&self, line: u64) -> bool {
        self.sent.contains(line) || self.failed.contains(line) || self.unknown.contains(line)
    }

    /// Whether lines have gone, or may have gone, to another target.
    pub fn was_for_another(&self, target: &str) -> bool {
        let has_sent = self.totals().ended() + self.in_flight.len() > 0;
        has_sent && self.target.as_ref().is_some_and(|known| *known != hash_of(target))
    }

    /// Records what the run is for, where that is news.
    pub fn begin(&mut self, batch_id: &str, target: &str) {
        if self.batch_id.is_none() {
            self.record(&format!("B{}", serde_json::Value::from(batch_id)));
        }
        if self.target != Some(hash_of(target)) {
            self.record(&format!("D{}", hash_of(target)));
        }
    }

    /// Makes the failed and the unknown lines unsent again, with those that a crash left in flight.
    pub fn retry_failed(&mut self) {
        (&self.failed | &self.unknown | &self.in_flight)
            .iter()
            .for_each(|line| self.record(&format!("A{line}")));
    }

    /// Records a try. Returns false if the write failed, and then the request must not be sent.
    pub fn start(&mut self, line: u64) -> bool {
        self.record(&format!("T{line}"));
        self.fault.is_none()
    }

    pub fn record_no_effect(&mut self, line: u64) {
        self.record(&format!("R{line}"));
    }

    /// A line that may have arrived in an earlier run stays unknown, unless it is sent.
    pub fn true_outcome(&self, line: u64, outcome: Outcome) -> Outcome {
        if outcome == Outcome::Failed && self.doubtful.contains(line) {
            Outcome::Unknown
        } else {
            outcome
        }
    }

    pub fn end(&mut self, line: u64, outcome: Outcome) {
        let letter = match outcome {
            Outcome::Sent => 'S',
            Outcome::Failed => 'F',
            Outcome::Unknown => 'U',
        };
        self.record(&format!("{letter}{line}"));
    }

    /// A second handle, so that flushing the file does not block the writers.
    pub fn file(&self) -> Option<File> {
        self.file.as_ref()?.try_clone().ok()
    }

    fn record(&mut self, record: &str) {
        self.replay(record);
        if let Some(file) = self.file.as_mut().filter(|_| self.fault.is_none()) {
            let written = file.write_all(format!("{record}\n").as_bytes());
            self.fault = written.err().map(|error| format!("cannot write the state file: {error}"));
        }
    }

    fn replay(&mut self, record: &str) -> Option<()> {
        match record.split_at_checked(1)? {
            ("B", id) => self.batch_id = Some(serde_json::from_str(id).ok()?),
            ("D", hash) => self.target = Some(hash.to_owned()),
            (letter, line) => return self.note(letter, line.parse().ok()?),
        }
        Some(())
    }

    fn note(&mut self, letter: &str, line: u64) -> Option<()> {
        let (was_in_flight, has_ended) = (self.in_flight.remove(line), self.has_ended(line));
        match letter {
            "T" => _ = self.in_flight.insert(line),
            "R" => {}
            "S" | "F" | "U" if has_ended => {}
            "S" => _ = self.sent.insert(line),
            "F" => _ = self.failed.insert(line),
            "U" => _ = self.unknown.insert(line),
            "A" if self.unknown.remove(line) || was_in_flight => _ = self.doubtful.insert(line),
            "A" => _ = self.failed.remove(line),
            _ => return None,
        }
        Some(())
    }
}

/// A URL may hold a secret, so the file has only its hash.
fn hash_of(target: &str) -> String {
    hex::encode(digest(&SHA256, target.as_bytes()))
}

fn format_in(header: &str, digest: [u8; 32]) -> io::Result<&str> {
    Err(io::Error::other(match header.strip_prefix(MAGIC).and_then(|rest| rest.split_once(' ')) {
        None => "it is not a state file of vez send",
        Some((format @ (FORMAT | FIRST_FORMAT), rest)) if rest == hex::encode(digest) + "\n" => {
            return Ok(format);
        }
        Some((FORMAT | FIRST_FORMAT, _)) => {
            "it belongs to another input; give that input, or another state file"
        }
        Some(_) => "it was written by a newer Vez",
    }))
}
