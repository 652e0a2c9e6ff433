//! Numbered migrations, from the first released format to the newest.
//!
//! Each database, and the backup file, has a list with one migration for each later format. A
//! migration also updates the stored format in the same transaction, so it is atomic.

use vez_journal::{FIRST_FORMAT, FORMAT, Format};

use crate::StoreError;

/// Raising `FORMAT` breaks the build until every list has its new migration.
pub(crate) type Migrations<T> = [T; (FORMAT - FIRST_FORMAT) as usize];

/// The migrations that data of this `format` still needs, each with the format that it produces.
pub(crate) fn after<T>(format: Format, all: Migrations<T>) -> impl Iterator<Item = (Format, T)> {
    (FIRST_FORMAT + 1..).zip(all).filter(move |&(makes, _)| makes > format)
}

pub(crate) fn require_readable(found: Format) -> Result<Format, StoreError> {
    match found {
        FIRST_FORMAT..=FORMAT => Ok(found),
        ..FIRST_FORMAT => Err(StoreError::UnreleasedFormat(found)),
        _ => Err(StoreError::NewerFormat { found, known: FORMAT }),
    }
}
