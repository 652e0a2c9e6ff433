//! People's records, kept beside the journal so that they can be erased without touching it.

use rusqlite::{Connection, OptionalExtension, params};

use crate::{Store, StoreError};

type PersonId = [u8; 16];

impl Store {
    /// The people whom `keys` lead to, in the order of the keys. If there is none, `record` is
    /// stored as the person `new_id`. Keys that led to nobody lead to the first person from now on.
    pub async fn find_or_add_person(
        &self,
        keys: Vec<[u8; 32]>,
        new_id: PersonId,
        record: Vec<u8>,
    ) -> Result<Vec<PersonId>, StoreError> {
        let now = self.now();
        self.writer
            .run(move |db| {
                let mut people = Vec::new();
                for key in &keys {
                    let person = person_with(db, key)?;
                    people.extend(person.filter(|person| !people.contains(person)));
                }
                if people.is_empty() {
                    db.prepare_cached(
                        "INSERT OR IGNORE INTO people (id, added_at, record) VALUES (?, ?, ?)",
                    )?
                    .execute(params![new_id, now, record])?;
                    people.push(new_id);
                }
                for key in &keys {
                    db.prepare_cached(
                        "INSERT OR IGNORE INTO person_keys (key, person) VALUES (?, ?)",
                    )?
                    .execute(params![key, people[0]])?;
                }
                Ok(people)
            })
            .await
    }

    /// Each person's record, in the same order.
    pub async fn people(&self, ids: Vec<PersonId>) -> Result<Vec<Option<Vec<u8>>>, StoreError> {
        self.writer.run(move |db| ids.iter().map(|id| record_of(db, id)).collect()).await
    }

    /// Rewrites a person's record, with no other write in between.
    pub async fn update_person(
        &self,
        id: PersonId,
        update: impl FnOnce(&[u8]) -> Vec<u8> + Send + 'static,
    ) -> Result<(), StoreError> {
        self.writer
            .run(move |db| {
                let Some(old) = record_of(db, &id)? else { return Ok(()) };
                db.prepare_cached("UPDATE people SET record = ?1 WHERE id = ?2 AND record != ?1")?
                    .execute(params![update(&old), id])
                    .map(drop)
            })
            .await
    }
}

fn person_with(db: &Connection, key: &[u8; 32]) -> rusqlite::Result<Option<PersonId>> {
    db.prepare_cached("SELECT person FROM person_keys WHERE key = ?")?
        .query_row([key], |row| row.get(0))
        .optional()
}

fn record_of(db: &Connection, id: &PersonId) -> rusqlite::Result<Option<Vec<u8>>> {
    db.prepare_cached("SELECT record FROM people WHERE id = ?")?
        .query_row([id], |row| row.get(0))
        .optional()
}
