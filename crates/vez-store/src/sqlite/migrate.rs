//! Creates a new SQLite store, or migrates a store of an earlier format.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, Transaction};
use vez_journal::{FIRST_FORMAT, FORMAT, Format};

use crate::StoreError;
use crate::migrations;
use crate::migrations::{Migrations, require_readable};

const MIGRATIONS: Migrations<&str> = [include_str!("migrations/4.sql")];

/// "Vez!", which marks the file as ours.
const APPLICATION_ID: u32 = 0x5665_7a21;

/// Returns `None` for an empty database. Refuses an unreadable one, without changing it.
pub(super) fn stored_format(connection: &Connection) -> Result<Option<Format>, StoreError> {
    let pragma = |name: &str| connection.pragma_query_value(None, name, |row| row.get::<_, i64>(0));
    if pragma("application_id")? == APPLICATION_ID.into() {
        return require_readable(pragma("user_version")?.try_into().unwrap_or(Format::MAX))
            .map(Some);
    }
    match connection.query_row("SELECT count(*) FROM sqlite_schema", [], |row| row.get(0))? {
        0 => Ok(None),
        _ => Err(io::Error::other("it is another program's database").into()),
    }
}

pub(super) fn create(connection: &mut Connection) -> rusqlite::Result<()> {
    let transaction = connection.transaction()?;
    transaction.execute_batch(include_str!("schema.sql"))?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    migrate_and_commit(transaction, FIRST_FORMAT)
}

/// Migrates an older file. First saves a copy, which the earlier release can still open.
pub(super) fn upgrade(
    connection: &mut Connection,
    format: Format,
    path: &Path,
) -> Result<(), StoreError> {
    if format < FORMAT {
        let copy = copy_of(path, format);
        write_copy(connection, &copy).map_err(|cause| {
            StoreError::failed(format!(
                "it is not migrated, since {} cannot be written: {cause}",
                copy.display()
            ))
        })?;
        migrate_and_commit(connection.transaction()?, format)?;
        tracing::info!("migrated the store from format {format} to format {FORMAT}");
    }
    for copy in
        (FIRST_FORMAT..FORMAT).map(|format| copy_of(path, format)).filter(|copy| copy.exists())
    {
        tracing::warn!(
            "{} is the store as it was before an upgrade. Erasing a person does not reach it, so delete it once you will not go back",
            copy.display()
        );
    }
    Ok(())
}

fn migrate_and_commit(transaction: Transaction<'_>, from: Format) -> rusqlite::Result<()> {
    for (_, sql) in migrations::after(from, MIGRATIONS) {
        transaction.execute_batch(sql)?;
    }
    transaction.pragma_update(None, "user_version", FORMAT)?;
    transaction.commit()
}

fn copy_of(path: &Path, format: Format) -> PathBuf {
    path.with_added_extension(format!("format-{format}"))
}

/// The copy gets its final name only when it is complete and flushed to the disk.
fn write_copy(connection: &Connection, copy: &Path) -> io::Result<()> {
    let partial = copy.with_added_extension("partial");
    let write = || {
        let file = create_private(&partial)?;
        file.set_len(0)?;
        let name = partial.as_os_str().as_encoded_bytes();
        connection.execute("VACUUM INTO CAST(? AS TEXT)", [name]).map_err(io::Error::other)?;
        file.sync_all()?;
        fs::rename(&partial, copy)
    };
    write().inspect_err(|_| drop(fs::remove_file(&partial)))?;
    #[cfg(unix)]
    File::open(copy.with_file_name("."))?.sync_all()?;
    Ok(())
}

/// The store holds the signing secret and personal data, so only its owner may read it.
pub(super) fn create_private(path: &Path) -> std::io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(path)
}
