//! Reading files into memory, within limits.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::error::{Invalid, Position};

/// Folders are held in memory, so these two limits allow at most 400 MiB for each folder.
const MAX_FILES: usize = 200;
const MAX_FILE_BYTES: u64 = 2 << 20;

pub(crate) fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other("it is larger than 2 MiB"));
    }
    Ok(bytes)
}

/// Reads the files directly in `folder` whose names pass `is_wanted`. Skips hidden files.
pub(crate) fn read_folder(
    folder: &Path,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<BTreeMap<String, Vec<u8>>, String> {
    let unreadable =
        |path: &Path, error: io::Error| format!("cannot read {}: {error}", path.display());
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).map_err(|error| unreadable(folder, error))? {
        let path = entry.map_err(|error| unreadable(folder, error))?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if path.is_file() && !name.starts_with('.') && is_wanted(&name) {
            files.insert(name, read_file(&path).map_err(|error| unreadable(&path, error))?);
        }
        if files.len() > MAX_FILES {
            return Err(format!("{} has more than {MAX_FILES} files", folder.display()));
        }
    }
    Ok(files)
}

/// UTF-8, or the UTF-16 that Windows tools write.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, (Position, Invalid)> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if !is_malformed {
        return Ok(text.into_owned());
    }
    let good = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
    let line = good.matches('\n').count() + 1;
    let column = good.chars().rev().take_while(|&c| c != '\n').count() + 1;
    let invalid = Invalid::new("", "this is not UTF-8 text; save the file as UTF-8");
    Err((Some((line as u64, column as u64)), invalid))
}
