//! People's records, kept beside the journal so that they can be erased without touching it.

use rusqlite::{Connection, OptionalExtension, params};

use crate::{Store, StoreError};

type PersonId = [u8; 16];

/// Leads to the first person who was linked to it.
type Key = [u8; 32];

impl Store {
    /// The people whom `keys` lead to, with the first whose record `is_same` at their head. If
    /// there is no such one, `record` is stored as the person `new_id`, who takes the free keys.
    /// No known person is changed.
    pub async fn find_or_add_person(
        &self,
        keys: Vec<Key>,
        is_same: impl Fn(&[u8]) -> bool + Send + 'static,
        new_id: PersonId,
        record: Vec<u8>,
    ) -> Result<Vec<PersonId>, StoreError> {
        let now = self.now();
        self.writer
            .run(move |db| {
                let (mut same, mut others) = (None, Vec::new());
                for key in &keys {
                    match person_with(db, key)? {
                        Some((id, _)) if same == Some(id) || others.contains(&id) => {}
                        Some((id, record)) if same.is_none() && is_same(&record) => same = Some(id),
                        found => others.extend(found.map(|(id, _)| id)),
                    }
                }
                if same.is_none() {
                    db.prepare_cached(
                        "INSERT OR IGNORE INTO people (id, added_at, record) VALUES (?, ?, ?)",
                    )?
                    .execute(params![new_id, now, record])?;
                    link(db, &keys, &new_id)?;
                }
                Ok([same.unwrap_or(new_id)].into_iter().chain(others).collect())
            })
            .await
    }

    /// Each person's record, in the same order.
    pub async fn people(&self, ids: Vec<PersonId>) -> Result<Vec<Option<Vec<u8>>>, StoreError> {
        self.writer.run(move |db| ids.iter().map(|id| record_of(db, id)).collect()).await
    }

    /// Rewrites a person's record, with no other write in between, and gives them the free `keys`.
    pub async fn update_person(
        &self,
        id: PersonId,
        keys: Vec<Key>,
        update: impl FnOnce(&[u8]) -> Vec<u8> + Send + 'static,
    ) -> Result<(), StoreError> {
        self.writer
            .run(move |db| {
                let Some(old) = record_of(db, &id)? else { return Ok(()) };
                db.prepare_cached("UPDATE people SET record = ?1 WHERE id = ?2 AND record != ?1")?
                    .execute(params![update(&old), id])?;
                link(db, &keys, &id)
            })
            .await
    }
}

fn link(db: &Connection, keys: &[Key], id: &PersonId) -> rusqlite::Result<()> {
    let mut insert =
        db.prepare_cached("INSERT OR IGNORE INTO person_keys (key, person) VALUES (?, ?)")?;
    keys.iter().try_for_each(|key| insert.execute(params![key, id]).map(drop))
}

fn person_with(db: &Connection, key: &Key) -> rusqlite::Result<Option<(PersonId, Vec<u8>)>> {
    db.prepare_cached(
        "SELECT id, record FROM person_keys JOIN people ON id = person WHERE key = ?",
    )?
    .query_row([key], |row| row.try_into())
    .optional()
}

fn record_of(db: &Connection, id: &PersonId) -> rusqlite::Result<Option<Vec<u8>>> {
    db.prepare_cached("SELECT record FROM people WHERE id = ?")?
        .query_row([id], |row| row.get(0))
        .optional()
}
