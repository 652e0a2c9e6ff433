//! People's no-shows. They are kept longer than their sale, since they count across sales.

use rusqlite::{Connection, Row, params};

use crate::Incarnation;
use crate::backend::{Key, NoShow, PersonId};

pub(super) fn add(
    db: &Connection,
    id: &PersonId,
    NoShow { sale, hold, at, until }: NoShow,
) -> rusqlite::Result<()> {
    let sql = "INSERT OR IGNORE INTO no_shows (person, sale, hold, at, until) SELECT id, ?, ?, ?, ? FROM people WHERE id = ?";
    db.prepare_cached(sql)?.execute(params![sale.0, hold, at, until, id]).map(drop)
}

pub(super) fn by_key(db: &Connection, keys: &[Key]) -> rusqlite::Result<Vec<Vec<NoShow>>> {
    if !db.prepare_cached("SELECT 1 FROM no_shows")?.exists([])? {
        return Ok(vec![Vec::new(); keys.len()]);
    }
    let mut query = db.prepare_cached(
        "SELECT sale, hold, at, until FROM person_keys JOIN no_shows USING (person) WHERE key = ?",
    )?;
    keys.iter().map(|key| query.query_map([key], read)?.collect()).collect()
}

pub(super) fn of(db: &Connection, id: &PersonId) -> rusqlite::Result<Vec<NoShow>> {
    db.prepare_cached("SELECT sale, hold, at, until FROM no_shows WHERE person = ?")?
        .query_map([id], read)?
        .collect()
}

/// Deletes the expired no-shows, and returns the ids of their people.
pub(super) fn forget(db: &Connection, now: i64) -> rusqlite::Result<Vec<PersonId>> {
    db.prepare_cached("DELETE FROM no_shows WHERE until <= ? RETURNING person")?
        .query_map([now], |row| row.get(0))?
        .collect()
}

fn read(row: &Row) -> rusqlite::Result<NoShow> {
    let (sale, hold, at, until) = row.try_into()?;
    Ok(NoShow { sale: Incarnation(sale), hold, at, until })
}
