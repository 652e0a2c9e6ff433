//! The lines of the input, read in constant memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;
use ring::digest::{Context, SHA256};

/// A longer line is reported, and skipped.
pub const MAX_LINE_BYTES: usize = 1 << 20;

const BOM: &[u8] = "\u{feff}".as_bytes();

pub enum Input {
    /// An input that can be read more than once, and whose size is known.
    File(Reader, Size),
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

#[derive(Clone, Copy)]
pub struct Size {
    /// The number of lines, including blank ones.
    pub lines: u64,
    pub items: u64,
    pub digest: [u8; 32],
}

pub struct Line {
    /// From 1, as an editor counts.
    pub number: u64,
    /// Without its ending or a byte-order mark; `None` if it is too long.
    pub text: Option<Bytes>,
}

impl Line {
    pub fn is_blank(&self) -> bool {
        self.text.as_ref().is_some_and(|text| text.trim_ascii().is_empty())
    }
}

impl Input {
    /// If the input has to be `resumable`, a pipe is first copied to a temporary file.
    pub fn open(path: &Path, resumable: bool) -> io::Result<Self> {
        let mut stream: Box<dyn Read + Send> = if path.as_os_str() == "-" {
            Box::new(io::stdin())
        } else {
            match File::open(path)? {
                file if file.metadata()?.is_file() || file.metadata()?.is_dir() => {
                    return Self::measured(file);
                }
                pipe => Box::new(pipe),
            }
        };
        if !resumable {
            let mut stream = BufReader::new(stream);
            refuse_utf16(stream.fill_buf()?)?;
            return Ok(Self::Stream(Box::new(stream)));
        }
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut stream, &mut copy)?;
        Self::measured(copy)
    }

    fn measured(file: File) -> io::Result<Self> {
        let file = Reader { file: Arc::new(file), position: 0 };
        let (mut digest, mut size) =
            (Context::new(&SHA256), Size { lines: 0, items: 0, digest: [0; 32] });
        for line in lines(file.clone()) {
            let line = line?;
            digest.update(line.text.as_deref().unwrap_or(b"?"));
            digest.update(b"\n");
            (size.lines, size.items) = (line.number, size.items + u64::from(!line.is_blank()));
        }
        size.digest.copy_from_slice(digest.finish().as_ref());
        Ok(Self::File(file, size))
    }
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
    if number == 1 {
        refuse_utf16(&bytes)?;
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

/// Replaces `path` with the lines that have not `ended`.
///
/// After the first remaining line, each ended line is written as a blank line. So every line keeps
/// its distance from the end, and therefore its idempotency key.
pub fn write_remaining(input: Reader, path: &Path, ended: impl Fn(u64) -> bool) -> io::Result<()> {
    let temporary = beside(path)?;
    let mut output = BufWriter::new(temporary.as_file());
    let is_left = |line: &Line| !line.is_blank() && !ended(line.number);
    for line in lines(input).skip_while(|line| line.as_ref().is_ok_and(|line| !is_left(line))) {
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
