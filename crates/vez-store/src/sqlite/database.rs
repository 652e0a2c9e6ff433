//! Opening the SQLite file: its lock, its durability settings and its format.

use std::fs::{self, File, TryLockError};
use std::path::Path;

use rusqlite::{Connection, OpenFlags};
use vez_journal::{FORMAT, Format};

use super::migrate;
use super::migrate::{create_private, stored_format};
use crate::StoreError;

pub(super) struct Database {
    pub connection: Connection,
    pub format: Format,
    /// Released after the connection closes, or by the system if the process dies.
    _lock: Option<File>,
}

/// Takes no lock, and never blocks the process that has the lock.
pub(super) fn open_to_read(path: &Path) -> Result<Database, StoreError> {
    if !path.try_exists()? {
        return Err(StoreError::no_store());
    }
    let connection =
        Connection::open_with_flags(std::path::absolute(path)?, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let format = stored_format(&connection)?.ok_or_else(StoreError::no_store)?;
    Ok(Database { connection, format, _lock: None })
}

pub(super) fn in_memory() -> Result<Connection, StoreError> {
    let mut connection = Connection::open_in_memory()?;
    migrate::create(&mut connection)?;
    Ok(connection)
}

pub(super) fn open(path: &Path) -> Result<Database, StoreError> {
    // The path is absolute, or SQLite would treat `:memory:` and `file:…` as special names.
    let path = std::path::absolute(path)?;
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    // Open the file only if it is missing: closing a second handle would drop SQLite's locks on it.
    if !path.exists() {
        create_private(&path)?;
    }
    let lock = create_private(&path.canonicalize()?.with_added_extension("lock"))?;
    lock.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => StoreError::InUse(path.clone()),
        TryLockError::Error(error) => error.into(),
    })?;

    let mut connection = Connection::open(&path)?;
    let format = stored_format(&connection)?;
    connection.pragma_update(None, "journal_mode", "WAL")?;
    // NORMAL would survive a crash of the process, but not a power cut.
    connection.pragma_update(None, "synchronous", "FULL")?;
    connection.pragma_update(None, "fullfsync", true)?;
    // Deleted or replaced rows may contain personal data.
    connection.pragma_update(None, "secure_delete", true)?;
    // Never wait for another program: only log truncation would, and it would block every sale.
    connection.busy_timeout(std::time::Duration::ZERO)?;
    // In KiB. The system caches the file too, and a larger cache would only fill with journal pages.
    connection.pragma_update(None, "cache_size", -2 * 1024)?;
    // In pages. Every sale waits during a checkpoint, so checkpoints are kept small.
    connection.pragma_update(None, "wal_autocheckpoint", 256)?;
    connection.set_prepared_statement_cache_capacity(64);
    match format {
        None => migrate::create(&mut connection)?,
        Some(format) => migrate::upgrade(&mut connection, format, &path)?,
    }
    Ok(Database { connection, format: FORMAT, _lock: Some(lock) })
}
