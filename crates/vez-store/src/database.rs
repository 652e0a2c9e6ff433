//! Opening the SQLite file: its lock, its durability settings and its format.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::path::Path;

use rusqlite::Connection;

use crate::StoreError;

/// Covers the tables and the encoding of all that is in them. Stored as SQLite's `user_version`.
const FORMAT: u32 = 2;

/// "Vez!", which marks the file as ours.
const APPLICATION_ID: u32 = 0x5665_7a21;

pub(crate) struct Database {
    pub connection: Connection,
    /// Released after the connection closes, or by the system if the process dies.
    _lock: File,
}

pub(crate) fn open(path: &Path) -> Result<Database, StoreError> {
    try_open(path).map_err(|error| match error {
        StoreError::Failed(cause) => {
            StoreError::Open { path: path.to_owned(), cause: cause.to_string() }
        }
        other => other,
    })
}

fn try_open(path: &Path) -> Result<Database, StoreError> {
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
    connection.set_prepared_statement_cache_capacity(64);
    if is_new {
        let transaction = connection.transaction()?;
        transaction.execute_batch(include_str!("schema.sql"))?;
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", FORMAT)?;
        transaction.commit()?;
    }
    Ok(Database { connection, _lock: lock })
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
    match u32::try_from(pragma("user_version")?).unwrap_or(u32::MAX) {
        found if found > FORMAT => Err(StoreError::NewerFormat { found, known: FORMAT }),
        found if found < FORMAT => Err(StoreError::UnreleasedFormat(found)),
        _ => Ok(false),
    }
}

/// The store holds the signing secret and personal data, so only its owner may read it.
fn create_private(path: &Path) -> std::io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(path)
}
