//! The lines of the input, read in constant memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;
use ring::digest::{Context, SHA256};

use super::batch;
use super::formats::{Format, write_json, write_table};

/// A longer line is reported, and skipped.
pub const MAX_LINE_BYTES: usize = 1 << 20;

const BOM: &[u8] = "\u{feff}".as_bytes();

pub enum Input {
    /// An input that can be read more than once, and whose size is known.
    File(Reader, Contents),
    Stream(Box<dyn Read + Send>),
}

/// Reads a file from a position of its own, so that its clones do not disturb each other.
#[derive(Clone)]
pub struct Reader {
    file: Arc<File>,
    position: u64,
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read_at(buffer, self.position).inspect(|&read| self.position += read as u64)
    }
}

#[derive(Default)]
pub struct Contents {
    /// The number of lines, including blank ones.
    pub lines: u64,
    pub items: u64,
    pub digest: [u8; 32],
    /// Only for a table.
    pub columns: Option<Vec<String>>,
    /// Only for a `--remaining` file.
    pub batch_id: Option<String>,
}

pub struct Line {
    /// From 1, as an editor counts.
    pub number: u64,
    /// Without its ending or a byte-order mark; `None` if it is too long.
    pub text: Option<Bytes>,
}

impl Line {
    /// Whether it is no item.
    pub fn is_blank(&self) -> bool {
        self.text.as_ref().is_some_and(|text| {
            text.trim_ascii().is_empty() || text.starts_with(batch::ID_LINE.as_bytes())
        })
    }
}

impl Input {
    /// A pipe is first copied to a temporary file, unless it has JSON lines and need not be `resumable`.
    pub fn open(path: &Path, format: Option<Format>, resumable: bool) -> io::Result<Self> {
        let (stream, file): (Box<dyn Read + Send>, _) =
            match (path.as_os_str() != "-").then(|| File::open(path)).transpose()? {
                None => (Box::new(io::stdin()), None),
                Some(file) if file.metadata()?.is_file() || file.metadata()?.is_dir() => {
                    let file = Reader::of(file);
                    (Box::new(file.clone()), Some(file))
                }
                Some(pipe) => (Box::new(pipe), None),
            };
        let mut stream = BufReader::new(stream);
        let mut start = read_start(&mut stream)?;
        let first = start.strip_prefix(BOM).unwrap_or(&start).trim_ascii().to_vec();
        // A pipe's first line does not wait for its second, unless it may be the whole list.
        let may_be_list = format.is_none() && first.starts_with(b"[");
        let second = if may_be_list { read_start(&mut stream)? } else { Vec::new() };
        let is_only_line = may_be_list && second.trim_ascii().is_empty();
        start.extend(second);
        let format = format.map_or_else(|| Format::detect(path, &first, is_only_line), Ok)?;
        let batch_id = batch::id_in(&first);
        if format != Format::Table {
            refuse_utf16(&start)?;
        }
        let mut stream = io::Cursor::new(start).chain(stream);
        let mut columns = None;
        let file = match (format, file) {
            (Format::Lines, Some(file)) => file,
            (Format::Lines, None) if !resumable && batch_id.is_none() => {
                return Ok(Self::Stream(Box::new(stream)));
            }
            _ => {
                let mut copy = BufWriter::new(tempfile::tempfile()?);
                match format {
                    // The remaining lines of a table are JSON lines, whatever the command says.
                    Format::Table if batch_id.is_none() => {
                        columns = Some(write_table(stream, &mut copy)?)
                    }
                    Format::Json if batch_id.is_none() => {
                        write_json(stream, first.starts_with(b"["), &mut copy)?
                    }
                    _ => drop(io::copy(&mut stream, &mut copy)?),
                }
                Reader::of(copy.into_inner()?)
            }
        };
        Ok(Self::File(file.clone(), Contents { columns, batch_id, ..Contents::measure(file)? }))
    }
}

impl Reader {
    fn of(file: File) -> Self {
        Self { file: Arc::new(file), position: 0 }
    }
}

impl Contents {
    fn measure(file: Reader) -> io::Result<Self> {
        let (mut digest, mut contents) = (Context::new(&SHA256), Self::default());
        for line in lines(file) {
            let line = line?;
            digest.update(line.text.as_deref().unwrap_or(b"?"));
            digest.update(b"\n");
            (contents.lines, contents.items) =
                (line.number, contents.items + u64::from(!line.is_blank()));
        }
        contents.digest.copy_from_slice(digest.finish().as_ref());
        Ok(contents)
    }
}

/// Reads to the end of the first line that is not blank, or as much as a line may have.
fn read_start(stream: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let (mut stream, mut start) = (stream.take(MAX_LINE_BYTES as u64), Vec::new());
    while start.strip_prefix(BOM).unwrap_or(&start).trim_ascii().is_empty()
        && stream.read_until(b'\n', &mut start)? > 0
    {}
    Ok(start)
}

pub fn lines(source: impl Read) -> impl Iterator<Item = io::Result<Line>> {
    let mut reader = BufReader::new(source);
    (1..).map_while(move |number| read_line(&mut reader, number).transpose())
}

fn read_line(reader: &mut impl BufRead, number: u64) -> io::Result<Option<Line>> {
    let mut bytes = Vec::new();
    // With room for a byte-order mark and the line's ending.
    if reader.take(MAX_LINE_BYTES as u64 + 6).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    if bytes.pop_if(|last| *last == b'\n').is_none() && bytes.len() > MAX_LINE_BYTES {
        reader.skip_until(b'\n')?;
    }
    bytes.pop_if(|last| *last == b'\r');
    // Any line may start with a byte-order mark, because users concatenate files.
    let start = if bytes.starts_with(BOM) { BOM.len() } else { 0 };
    Ok(Some(Line {
        number,
        text: Some(Bytes::from(bytes).slice(start..)).filter(|text| text.len() <= MAX_LINE_BYTES),
    }))
}

fn refuse_utf16(start: &[u8]) -> io::Result<()> {
    match start {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
            Err(io::Error::other("it is UTF-16; save it as UTF-8"))
        }
        _ => Ok(()),
    }
}

/// Replaces `path` with the batch's id and the lines that have not `ended`.
///
/// After the first remaining line, each ended line is written as a blank line. So every line keeps
/// its distance from the end, and therefore its idempotency key.
pub fn write_remaining(
    input: Reader,
    path: &Path,
    batch_id: &str,
    ended: impl Fn(u64) -> bool,
) -> io::Result<()> {
    let temporary = beside(path)?;
    let mut output = BufWriter::new(temporary.as_file());
    let is_left = |line: &Line| !line.is_blank() && !ended(line.number);
    let mut left =
        lines(input).skip_while(|line| line.as_ref().is_ok_and(|line| !is_left(line))).peekable();
    if left.peek().is_some() {
        writeln!(output, "{}", batch::id_line(batch_id))?;
    }
    for line in left {
        let line = line?;
        if is_left(&line) {
            output.write_all(line.text.as_deref().unwrap_or(b"this line was too long to send"))?;
        }
        output.write_all(b"\n")?;
    }
    output.into_inner()?.sync_all()?;
    temporary.persist(path).map(drop).map_err(io::Error::from)
}

/// A temporary file that can be renamed to `path`.
pub fn beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    if path.exists() && !path.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    tempfile::NamedTempFile::new_in(std::path::absolute(path)?.parent().unwrap_or(path))
}
