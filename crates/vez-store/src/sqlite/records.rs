//! The slots that hold people's records. Records are stored nowhere else.
//!
//! When SQLite deletes or resizes a row, it moves nearby rows. That can leave copies in unused
//! parts of a page, which `secure_delete` does not clear. So a slot is never deleted or resized. It
//! is overwritten in place with zeros, and later reused for a record of the same size.

use rusqlite::{Connection, OptionalExtension, params};

/// Slot sizes are multiples of this, so that a freed slot is soon reused.
const SIZE_STEP: usize = 64;

/// The slot number of an empty record. SQLite numbers rows from 1.
const NO_SLOT: i64 = 0;

/// Stores the record and returns its slot. The caller must store the record's length.
pub(super) fn put(db: &Connection, record: &[u8]) -> rusqlite::Result<i64> {
    if record.is_empty() {
        return Ok(NO_SLOT);
    }
    let mut padded = record.to_vec();
    padded.resize(record.len().next_multiple_of(SIZE_STEP), 0);
    let size = i64::try_from(padded.len()).unwrap_or(i64::MAX);
    let free = db
        .prepare_cached("SELECT slot FROM free_slots WHERE size = ? LIMIT 1")?
        .query_row([size], |row| row.get(0))
        .optional()?;
    let Some(slot) = free else {
        return db.prepare_cached("INSERT INTO records (bytes) VALUES (?)")?.insert([padded]);
    };
    db.prepare_cached("DELETE FROM free_slots WHERE size = ? AND slot = ?")?
        .execute([size, slot])?;
    db.prepare_cached("UPDATE records SET bytes = ? WHERE slot = ?")?
        .execute(params![padded, slot])?;
    Ok(slot)
}

pub(super) fn wipe(db: &Connection, slot: i64) -> rusqlite::Result<()> {
    if slot == NO_SLOT {
        return Ok(());
    }
    db.prepare_cached("UPDATE records SET bytes = zeroblob(length(bytes)) WHERE slot = ?")?
        .execute([slot])?;
    db.prepare_cached("INSERT INTO free_slots (size, slot) SELECT length(bytes), slot FROM records WHERE slot = ?")?.execute([slot])?;
    Ok(())
}
