//! Opening the SQLite file: its lock, its durability settings and its format.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::path::Path;

use rusqlite::{Connection, OpenFlags};

use crate::{FORMAT, StoreError};

/// "Vez!", which marks the file as ours.
const APPLICATION_ID: u32 = 0x5665_7a21;

pub(super) struct Database {
    pub connection: Connection,
    /// Released after the connection closes, or by the system if the process dies.
    _lock: Option<File>,
}

/// Takes no lock, and never holds up the process that has it.
pub(super) fn open_to_read(path: &Path) -> Result<Database, StoreError> {
    if !path.try_exists()? {
        return Err(StoreError::no_store());
    }
    let connection =
        Connection::open_with_flags(std::path::absolute(path)?, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    if check_format(&connection)? {
        return Err(StoreError::no_store());
    }
    Ok(Database { connection, _lock: None })
}

pub(super) fn in_memory() -> Result<Connection, StoreError> {
    let connection = Connection::open_in_memory()?;
    connection.execute_batch(include_str!("schema.sql"))?;
    Ok(connection)
}

pub(super) fn open(path: &Path) -> Result<Database, StoreError> {
    // Absolute, or SQLite would read `:memory:` and `file:…` as something other than a file.
    let path = std::path::absolute(path)?;
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    // Only if it is missing: closing a second handle would drop SQLite's own locks on the file.
    if !path.exists() {
        create_private(&path)?;
    }
    let lock = create_private(&path.canonicalize()?.with_added_extension("lock"))?;
    lock.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => StoreError::InUse(path.clone()),
        TryLockError::Error(error) => error.into(),
    })?;

    let mut connection = Connection::open(&path)?;
    let is_new = check_format(&connection)?;
    connection.pragma_update(None, "journal_mode", "WAL")?;
    // NORMAL would survive a crash of the process, but not a power cut.
    connection.pragma_update(None, "synchronous", "FULL")?;
    connection.pragma_update(None, "fullfsync", true)?;
    // What is deleted or replaced may be personal data.
    connection.pragma_update(None, "secure_delete", true)?;
    // Only emptying the log ever waits for another program, and every sale would wait with it.
    connection.busy_timeout(std::time::Duration::ZERO)?;
    // In KiB. An import's keys land all over their index, which should stay in memory meanwhile.
    connection.pragma_update(None, "cache_size", -32 * 1024)?;
    // In pages. Every sale waits while the log is copied into the file, so that is done in small parts.
    connection.pragma_update(None, "wal_autocheckpoint", 256)?;
    connection.set_prepared_statement_cache_capacity(64);
    if is_new {
        let transaction = connection.transaction()?;
        transaction.execute_batch(include_str!("schema.sql"))?;
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", FORMAT)?;
        transaction.commit()?;
    }
    Ok(Database { connection, _lock: Some(lock) })
}

/// Whether the database is empty. One that is neither empty nor readable is refused untouched.
fn check_format(connection: &Connection) -> Result<bool, StoreError> {
    let pragma = |name: &str| connection.pragma_query_value(None, name, |row| row.get::<_, i64>(0));
    if pragma("application_id")? != APPLICATION_ID.into() {
        let tables: i64 =
            connection.query_row("SELECT count(*) FROM sqlite_schema", [], |row| row.get(0))?;
        return if tables == 0 {
            Ok(true)
        } else {
            Err(std::io::Error::other("it is another program's database").into())
        };
    }
    crate::require_known_format(u32::try_from(pragma("user_version")?).unwrap_or(u32::MAX))
        .map(|()| false)
}

/// The store holds the signing secret and personal data, so only its owner may read it.
fn create_private(path: &Path) -> std::io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(path)
}
