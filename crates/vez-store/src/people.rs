//! People's records, kept beside the journal so that they can be erased without touching it.

use std::sync::atomic::Ordering;

use rusqlite::{Connection, OptionalExtension, params};

use crate::{Incarnation, Store, StoreError, records};

pub(crate) type PersonId = [u8; 16];

/// A hash of something that a person can be recognised by. While any record has a key, one id
/// stands for it: that of the first who had it, even after that record is erased.
pub(crate) type Key = [u8; 32];

#[derive(Clone, Debug)]
pub struct NewPerson {
    pub id: PersonId,
    pub keys: Vec<Key>,
    pub record: Vec<u8>,
}

impl Store {
    /// The first buyer with one of these keys whose record `is_same`, or else `person` as a new
    /// buyer; and then the ids that stand for the keys. No known record is changed.
    pub async fn find_or_add_buyer(
        &self,
        sale: Incarnation,
        person: NewPerson,
        is_same: impl Fn(&[u8]) -> bool + Send + 'static,
    ) -> Result<Vec<PersonId>, StoreError> {
        self.writer
            .run(move |db| {
                for key in &person.keys {
                    for id in buyers_with(db, key)? {
                        if record_of(db, &id)?.is_some_and(|record| is_same(&record)) {
                            tie(db, &id, sale)?;
                            return with_stand_ins(db, id, &person.keys);
                        }
                    }
                }
                add(db, sale, &person, true)
            })
            .await
    }

    /// Adds records that no buyer is ever taken for. Gives each one's id, and then the ids that
    /// stand for its keys.
    pub async fn add_people(
        &self,
        sale: Incarnation,
        people: Vec<NewPerson>,
    ) -> Result<Vec<Vec<PersonId>>, StoreError> {
        self.writer
            .run(move |db| people.iter().map(|person| add(db, sale, person, false)).collect())
            .await
    }

    /// For each of these, which have one key each: the id that stands for that key, which is the
    /// record's own if the key is new. Only then is the record added.
    pub async fn find_or_add_people(
        &self,
        sale: Incarnation,
        people: Vec<NewPerson>,
    ) -> Result<Vec<PersonId>, StoreError> {
        let one = move |db: &Connection, person: &NewPerson| match stand_in(db, &person.keys[0])? {
            Some(id) => tie(db, &id, sale).map(|()| id),
            None => add(db, sale, person, false).map(|_| person.id),
        };
        self.writer.run(move |db| people.iter().map(|person| one(db, person)).collect()).await
    }

    /// What [`Self::add_people`] would give for each id and its keys. Nothing is written.
    pub async fn stand_ins(
        &self,
        people: Vec<(PersonId, Vec<Key>)>,
    ) -> Result<Vec<Vec<PersonId>>, StoreError> {
        self.writer
            .run(move |db| people.iter().map(|(id, keys)| with_stand_ins(db, *id, keys)).collect())
            .await
    }

    /// Each person's record, in the same order.
    pub async fn people(&self, ids: Vec<PersonId>) -> Result<Vec<Option<Vec<u8>>>, StoreError> {
        self.writer.run(move |db| ids.iter().map(|id| record_of(db, id)).collect()).await
    }

    /// Everyone who has one of the keys, each once.
    pub async fn people_with(&self, keys: Vec<Key>) -> Result<Vec<PersonId>, StoreError> {
        self.writer
            .run(move |db| distinct(db, "SELECT person FROM person_keys WHERE key = ?", &keys))
            .await
    }

    /// The sales in which any of these people has appeared, each once.
    pub async fn sales_of(&self, ids: Vec<PersonId>) -> Result<Vec<Incarnation>, StoreError> {
        let sales = self
            .writer
            .run(move |db| distinct(db, "SELECT sale FROM person_sales WHERE person = ?", &ids));
        Ok(sales.await?.into_iter().map(Incarnation).collect())
    }

    /// Rewrites a person's record, with no other write in between, and adds `keys` to theirs.
    pub async fn update_person(
        &self,
        id: PersonId,
        keys: Vec<Key>,
        update: impl FnOnce(&[u8]) -> Vec<u8> + Send + 'static,
    ) -> Result<(), StoreError> {
        self.writer
            .run(move |db| {
                let Some(old) = record_of(db, &id)? else { return Ok(()) };
                let new = update(&old);
                if new != old {
                    rewrite(db, &id, &new)?;
                }
                let known = keys_of(db, &id)?;
                let all = known.iter().chain(keys.iter().filter(|key| !known.contains(key)));
                db.prepare_cached("UPDATE people SET keys = ? WHERE id = ?")?
                    .execute(params![Vec::from_iter(all.flatten().copied()), id])?;
                link(db, &id, &keys, false).map(drop)
            })
            .await
    }

    /// Removes these people's records, keys and no-shows. Until [`Self::scrub`], SQLite's log may
    /// still have the old bytes.
    pub async fn erase_people(&self, ids: Vec<PersonId>) -> Result<(), StoreError> {
        self.writer.run(move |db| ids.iter().try_for_each(|id| erase(db, id))).await
    }

    /// Leaves no copy of anything erased in the store's files.
    pub async fn scrub(&self) -> Result<(), StoreError> {
        let checkpoint =
            |db: &Connection| db.query_one("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0));
        let result = self.writer.run_alone(checkpoint).await.and_then(|was_blocked: bool| {
            if was_blocked { Err(StoreError::BeingRead) } else { Ok(()) }
        });
        self.owes_scrub.store(result.is_err(), Ordering::Relaxed);
        result
    }

    /// Whether the last [`Self::scrub`] failed.
    pub fn owes_scrub(&self) -> bool {
        self.owes_scrub.load(Ordering::Relaxed)
    }
}

fn add(
    db: &Connection,
    sale: Incarnation,
    person: &NewPerson,
    is_buyer: bool,
) -> rusqlite::Result<Vec<PersonId>> {
    insert(db, sale, person, &person.record, is_buyer)?;
    link(db, &person.id, &person.keys, !is_buyer)
}

/// Adds a person with this `record`, who cannot be found by their keys until those are linked.
pub(crate) fn insert(
    db: &Connection,
    sale: Incarnation,
    person: &NewPerson,
    record: &[u8],
    is_buyer: bool,
) -> rusqlite::Result<()> {
    if !db.prepare_cached("SELECT 1 FROM people WHERE id = ?")?.exists([person.id])? {
        db.prepare_cached(
            "INSERT INTO people (id, is_buyer, slot, length, keys) VALUES (?, ?, ?, length(?), ?)",
        )?
        .execute(params![
            person.id,
            is_buyer,
            records::put(db, record)?,
            record,
            person.keys.as_flattened()
        ])?;
    }
    tie(db, &person.id, sale)
}

/// A person who has been erased meanwhile stays so.
pub(crate) fn rewrite(db: &Connection, id: &PersonId, record: &[u8]) -> rusqlite::Result<()> {
    let slot = db
        .prepare_cached("SELECT slot FROM people WHERE id = ?")?
        .query_row([id], |row| row.get(0))
        .optional()?;
    let Some(slot) = slot else { return Ok(()) };
    records::wipe(db, slot)?;
    db.prepare_cached("UPDATE people SET slot = ?, length = length(?) WHERE id = ?")?
        .execute(params![records::put(db, record)?, record, id])
        .map(drop)
}

fn keys_of(db: &Connection, id: &PersonId) -> rusqlite::Result<Vec<Key>> {
    let keys: Option<Vec<u8>> = db
        .prepare_cached("SELECT keys FROM people WHERE id = ?")?
        .query_row([id], |row| row.get(0))
        .optional()?;
    Ok(keys.unwrap_or_default().as_chunks().0.to_vec())
}

fn tie(db: &Connection, id: &PersonId, sale: Incarnation) -> rusqlite::Result<()> {
    db.prepare_cached("INSERT OR IGNORE INTO person_sales (person, sale) VALUES (?, ?)")?
        .execute(params![id, sale.0])
        .map(drop)
}

/// Gives what [`with_stand_ins`] would afterwards.
fn link(
    db: &Connection,
    id: &PersonId,
    keys: &[Key],
    apart: bool,
) -> rusqlite::Result<Vec<PersonId>> {
    let mut ids = vec![*id];
    for (key, index) in keys.iter().zip(0..) {
        let mut first = *id;
        first[15] ^= if apart { index } else { 0 };
        push_new(&mut ids, link_one(db, id, key, first)?);
    }
    Ok(ids)
}

/// Gives the id that stands for the key.
pub(crate) fn link_one(
    db: &Connection,
    id: &PersonId,
    key: &Key,
    first: PersonId,
) -> rusqlite::Result<PersonId> {
    let stand_in = stand_in(db, key)?.unwrap_or(first);
    db.prepare_cached(
        "INSERT OR IGNORE INTO person_keys (key, person, stand_in) VALUES (?, ?, ?)",
    )?
    .execute(params![key, id, stand_in])?;
    Ok(stand_in)
}

fn with_stand_ins(db: &Connection, id: PersonId, keys: &[Key]) -> rusqlite::Result<Vec<PersonId>> {
    let mut ids = vec![id];
    for key in keys {
        push_new(&mut ids, stand_in(db, key)?.unwrap_or(id));
    }
    Ok(ids)
}

pub(crate) fn push_new(ids: &mut Vec<PersonId>, id: PersonId) {
    if !ids.contains(&id) {
        ids.push(id);
    }
}

fn stand_in(db: &Connection, key: &Key) -> rusqlite::Result<Option<PersonId>> {
    db.prepare_cached("SELECT stand_in FROM person_keys WHERE key = ? LIMIT 1")?
        .query_row([key], |row| row.get(0))
        .optional()
}

/// The key's first owner comes first.
fn buyers_with(db: &Connection, key: &Key) -> rusqlite::Result<Vec<PersonId>> {
    db.prepare_cached("SELECT id FROM person_keys JOIN people ON id = person WHERE key = ? AND is_buyer ORDER BY id != stand_in")?
        .query_map([key], |row| row.get(0))?
        .collect()
}

fn record_of(db: &Connection, id: &PersonId) -> rusqlite::Result<Option<Vec<u8>>> {
    db.prepare_cached(
        "SELECT substr(bytes, 1, length) FROM people JOIN records USING (slot) WHERE id = ?",
    )?
    .query_row([id], |row| row.get(0))
    .optional()
}

/// The results of `query` for each of `arguments`, in order and without repeats.
fn distinct<const N: usize>(
    db: &Connection,
    query: &str,
    arguments: &[impl rusqlite::ToSql],
) -> rusqlite::Result<Vec<[u8; N]>> {
    let (mut query, mut found) = (db.prepare_cached(query)?, std::collections::BTreeSet::new());
    for argument in arguments {
        for result in query.query_map([argument], |row| row.get(0))? {
            found.insert(result?);
        }
    }
    Ok(found.into_iter().collect())
}

fn erase(db: &Connection, id: &PersonId) -> rusqlite::Result<()> {
    for key in keys_of(db, id)? {
        db.prepare_cached("DELETE FROM person_keys WHERE key = ? AND person = ?")?
            .execute(params![key, id])?;
    }
    let slot = db
        .prepare_cached("DELETE FROM people WHERE id = ? RETURNING slot")?
        .query_row([id], |row| row.get(0))
        .optional()?;
    for table in ["person_sales", "no_shows"] {
        db.prepare_cached(&format!("DELETE FROM {table} WHERE person = ?"))?.execute([id])?;
    }
    slot.map_or(Ok(()), |slot| records::wipe(db, slot))
}

/// Erases a person whom no sale and no no-show gives a reason to keep.
pub(crate) fn erase_if_unneeded(db: &Connection, id: &PersonId) -> rusqlite::Result<()> {
    let needed = "SELECT 1 FROM person_sales WHERE person = ?1 UNION ALL SELECT 1 FROM no_shows WHERE person = ?1";
    if db.prepare_cached(needed)?.exists([id])? { Ok(()) } else { erase(db, id) }
}

/// Unties up to `most` people from a deleted sale, and says whether there were any.
pub(crate) fn untie(db: &Connection, sale: Incarnation, most: i64) -> rusqlite::Result<bool> {
    let people: Vec<PersonId> = db
        .prepare_cached("DELETE FROM person_sales WHERE sale = ?1 AND person IN (SELECT person FROM person_sales WHERE sale = ?1 LIMIT ?2) RETURNING person")?
        .query_map(params![sale.0, most], |row| row.get(0))?
        .collect::<Result<_, _>>()?;
    people.iter().try_for_each(|id| erase_if_unneeded(db, id))?;
    Ok(!people.is_empty())
}
