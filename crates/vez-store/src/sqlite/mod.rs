//! The store in one SQLite file, which one process serves.

mod bulk;
mod database;
mod journal;
mod metadata;
mod migrate;
mod no_shows;
mod people;
mod records;
mod snapshots;
mod writer;

use std::path::Path;
use std::sync::atomic::AtomicBool;

use vez_journal::Format;
use writer::Writer;

use crate::backend::Result;

pub(crate) struct Sqlite {
    writer: Writer,
    needs_scrub: AtomicBool,
}

impl Sqlite {
    pub fn open(path: &Path, writes: bool) -> Result<(Self, Format)> {
        let database = if writes { database::open(path) } else { database::open_to_read(path) };
        let database = database.map_err(|error| error.while_opening(path.display()))?;
        let format = database.format;
        Ok((Self { writer: Writer::start(database)?, needs_scrub: AtomicBool::default() }, format))
    }

    pub fn in_memory() -> Result<Self> {
        Ok(Self {
            writer: Writer::inline(database::in_memory()?),
            needs_scrub: AtomicBool::default(),
        })
    }
}
