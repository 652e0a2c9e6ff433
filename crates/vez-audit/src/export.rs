//! The export: a header, one line for each batch, and a last line with the number of batches.
//!
//! A batch's `bytes` are what was stored and hashed. Its `events` are the same data as JSON, for
//! people and for `jq`. If the two differ, the line has been altered.

use std::io::{BufRead, Read};

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD as BASE64;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use vez_journal::{Actor, Event, EventBatch, Moment};

use crate::hash::sha256;
use crate::report::{Fault, Kind};

/// Version 2 adds `actor` to each event, and `after` to the header. Every earlier version is still read.
const VERSION: u32 = 2;

/// Several times the size of the line for the largest import.
const MAX_LINE_BYTES: u64 = 1 << 30;

/// A file that cannot be audited at all, or bytes that this version does not know.
#[derive(Debug)]
pub struct Unreadable(pub String);

impl std::fmt::Display for Unreadable {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Unreadable {}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Header {
    vez_journal: u32,
    pub sale: String,
    pub incarnation: String,
    /// The public key of the server's receipts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub receipt_key: Option<String>,
    /// Where the chain stood before the first batch, if the earlier batches are archived.
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<End>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Batch<E> {
    batch: u64,
    at: i64,
    events: E,
    bytes: String,
    hash: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct End {
    batches: u64,
    head: String,
}

/// Makes the lines of an export, each with its line break.
#[derive(Debug)]
pub struct Exporter {
    batches: u64,
    hash: [u8; 32],
}

impl Exporter {
    pub fn begin(sale: &str, incarnation: [u8; 8], receipt_key: Option<String>) -> (Self, Vec<u8>) {
        Self::begin_after(
            sale,
            incarnation,
            receipt_key,
            (0, sha256(&[&incarnation, sale.as_bytes()])),
        )
    }

    /// For a journal whose first `batches` are archived, and end with `hash`.
    pub fn begin_after(
        sale: &str,
        incarnation: [u8; 8],
        receipt_key: Option<String>,
        (batches, hash): (u64, [u8; 32]),
    ) -> (Self, Vec<u8>) {
        let header = Header {
            vez_journal: VERSION,
            sale: sale.to_owned(),
            incarnation: hex::encode(incarnation),
            receipt_key,
            after: (batches > 0).then(|| End { batches, head: hex::encode(hash) }),
        };
        (Self { batches, hash }, line(&header))
    }

    pub fn batch(&mut self, at: i64, bytes: &[u8]) -> Result<Vec<u8>, Unreadable> {
        self.batches += 1;
        self.hash = link(self.hash, self.batches, at, bytes);
        let events = decode(self.batches, bytes)?;
        Ok(line(&Batch {
            batch: self.batches,
            at,
            events: exported(&events),
            bytes: BASE64.encode(bytes),
            hash: hex::encode(self.hash),
        }))
    }

    pub fn end(self) -> Vec<u8> {
        line(&End { batches: self.batches, head: hex::encode(self.hash) })
    }
}

fn line(value: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("an export is JSON");
    line.push(b'\n');
    line
}

pub(crate) struct Reader<R> {
    file: R,
    text: Vec<u8>,
    pub header: Header,
    /// The number of the last line that was read.
    pub line: u64,
    /// The number of the last batch that was read.
    pub batches: u64,
    last_at: i64,
    pub hash: [u8; 32],
}

pub(crate) enum Next {
    Batch(Moment, EventBatch),
    End,
    Broken(Fault),
}

impl<R: BufRead> Reader<R> {
    pub fn open(file: R) -> Result<Self, Unreadable> {
        let mut reader = Self {
            file,
            text: Vec::new(),
            header: Header::default(),
            line: 0,
            batches: 0,
            last_at: i64::MIN,
            hash: [0; 32],
        };
        reader.read_line()?;
        let text = reader.text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&reader.text);
        let header = serde_json::from_slice(text)
            .ok()
            .and_then(|header: Header| Some((hex::decode(&header.incarnation).ok()?, header)));
        let (incarnation, header) = header.ok_or_else(|| {
            Unreadable("it does not begin as `vez journal export` writes, in UTF-8".to_owned())
        })?;
        if !(1..=VERSION).contains(&header.vez_journal) {
            return Err(Unreadable(format!(
                "it has version {}, and this Vez reads up to version {VERSION}",
                header.vez_journal
            )));
        }
        (reader.hash, reader.header) = (sha256(&[&incarnation, header.sale.as_bytes()]), header);
        if let Some(End { batches, head }) = &reader.header.after {
            reader.batches = (*batches).min(i64::MAX as u64);
            hex::decode_to_slice(head, &mut reader.hash)
                .map_err(|_| Unreadable("the head in its first line is not a hash".to_owned()))?;
        }
        Ok(reader)
    }

    pub fn next(&mut self) -> Result<Next, Unreadable> {
        if !self.read_line()? {
            return Ok(Next::Broken(Kind::RemovedLine.because(format!(
                "the export stops after batch {}, without its last line",
                self.batches
            ))));
        }
        let Ok(batch) = serde_json::from_slice::<Batch<&RawValue>>(&self.text) else {
            return self.end();
        };
        let (number, altered) = (self.batches + 1, |detail: String| {
            Ok(Next::Broken(Kind::AlteredLine.because(detail)))
        });
        let bytes = BASE64.decode(&batch.bytes).unwrap_or_default();
        let hash = link(self.hash, number, batch.at, &bytes);
        if hex::encode(hash) != batch.hash && batch.batch > number {
            return Ok(Next::Broken(Kind::RemovedLine.because(format!(
                "batch {number} is missing; the next here is batch {}",
                batch.batch
            ))));
        }
        if hex::encode(hash) != batch.hash || batch.batch != number {
            return altered(format!(
                "batch {number} does not have the hash that follows from its content and the batch before"
            ));
        }
        if batch.at < self.last_at {
            return altered(format!("batch {number} is dated before the batch before it"));
        }
        let events = decode(number, &bytes)?;
        if !says(batch.events, &exported(&events)) {
            return altered(format!(
                "the events shown for batch {number} are not those in its bytes"
            ));
        }
        (self.batches, self.last_at, self.hash) = (number, batch.at, hash);
        Ok(Next::Batch(Moment(batch.at), events))
    }

    fn end(&mut self) -> Result<Next, Unreadable> {
        let read = self.batches;
        Ok(Next::Broken(match serde_json::from_slice::<End>(&self.text) {
            Err(error) if error.is_eof() && !self.text.ends_with(b"\n") => {
                Kind::RemovedLine.because(format!("the export is cut short after batch {read}"))
            }
            Err(_) => Kind::AlteredLine.because("it is neither a batch nor the export's last line"),
            Ok(End { batches, .. }) if batches > read => Kind::RemovedLine
                .because(format!("the export had {batches} batches, and only {read} are here")),
            Ok(End { batches, head }) if batches != read || head != hex::encode(self.hash) => {
                Kind::AlteredLine.because("the last line does not match the batches")
            }
            Ok(_) if self.read_line()? => {
                Kind::AlteredLine.because("there is more after the export's last line")
            }
            Ok(_) if self.last_at == i64::MIN => {
                Kind::RemovedLine.because("the export has no batch")
            }
            Ok(_) => return Ok(Next::End),
        }))
    }

    /// Reads the next line that is not blank. Returns false at the end of the file.
    fn read_line(&mut self) -> Result<bool, Unreadable> {
        loop {
            self.text.clear();
            let read = self.file.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut self.text);
            match read.map_err(|error| Unreadable(error.to_string()))? as u64 {
                0 => return Ok(false),
                MAX_LINE_BYTES => return Err(Unreadable("it has a line of over 1 GiB".to_owned())),
                _ => self.line += 1,
            }
            if !self.text.trim_ascii().is_empty() {
                return Ok(true);
            }
        }
    }
}

/// An event as an export shows it.
#[derive(Serialize)]
struct ExportedEvent<'a> {
    #[serde(flatten)]
    event: &'a Event,
    #[serde(skip_serializing_if = "Option::is_none")]
    actor: Option<Actor>,
}

fn exported(events: &EventBatch) -> Vec<ExportedEvent<'_>> {
    events.with_actors().map(|(actor, event)| ExportedEvent { event, actor }).collect()
}

/// Whether `text` is the same JSON as `events`. Spaces and key order may differ, since a tool such
/// as `jq` may have changed them.
fn says(text: &RawValue, events: &[ExportedEvent<'_>]) -> bool {
    let ours = serde_json::to_string(events).expect("events are JSON");
    let read = |text: &str| serde_json::from_str(text).map(without_nulls).ok();
    ours == text.get() || read(text.get()) == read(&ours)
}

/// Removes `null` fields. An export from before an optional field was added has no such key, and
/// that means the same as `null`.
fn without_nulls(value: Value) -> Value {
    match value {
        Value::Array(values) => values.into_iter().map(without_nulls).collect(),
        Value::Object(fields) => {
            let given = fields.into_iter().filter(|(_, value)| !value.is_null());
            given.map(|(key, value)| (key, without_nulls(value))).collect()
        }
        scalar => scalar,
    }
}

fn decode(batch: u64, bytes: &[u8]) -> Result<EventBatch, Unreadable> {
    EventBatch::from_bytes(bytes).map_err(|error| {
        Unreadable(format!("batch {batch} cannot be read, and may be from a newer Vez: {error}"))
    })
}

fn link(previous: [u8; 32], number: u64, at: i64, bytes: &[u8]) -> [u8; 32] {
    sha256(&[&previous, &number.to_be_bytes(), &at.to_be_bytes(), bytes])
}
