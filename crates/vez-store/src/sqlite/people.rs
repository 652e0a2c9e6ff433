//! People's records, their keys, and the sales that they are kept for.

use std::sync::atomic::Ordering;

use async_trait::async_trait;
use rusqlite::{Connection, OptionalExtension, params};

use super::{Sqlite, no_shows, records};
use crate::Incarnation;
use crate::StoreError;
use crate::backend::{
    Key, MEMBERS_PAGE, MembersPage, NoShow, PAGE, People, PeoplePage, PersonId, PersonRecord,
    Result,
};

#[async_trait]
impl People for Sqlite {
    async fn add(
        &self,
        people: Vec<PersonRecord>,
        if_new: bool,
    ) -> Result<Vec<Option<Vec<PersonId>>>> {
        self.writer
            .run(move |db| people.iter().map(|person| add(db, person, if_new)).collect())
            .await
    }

    async fn add_in_bulk(
        &self,
        people: Vec<PersonRecord>,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<Vec<PersonId>>> {
        self.add_in_key_order(people, progress).await
    }

    async fn group_ids(&self, keys: Vec<Key>) -> Result<Vec<Option<PersonId>>> {
        self.writer.run(move |db| keys.iter().map(|key| group_id(db, key)).collect()).await
    }

    async fn people_by_key(&self, keys: Vec<Key>, only_buyers: bool) -> Result<Vec<Vec<PersonId>>> {
        let sql = "SELECT id FROM person_keys JOIN people ON id = person WHERE key = ? AND (is_buyer OR NOT ?)";
        let people_by_key = move |db: &Connection, key: &Key| {
            db.prepare_cached(sql)?
                .query_map(params![key, only_buyers], |row| row.get(0))?
                .collect()
        };
        self.writer.run(move |db| keys.iter().map(|key| people_by_key(db, key)).collect()).await
    }

    async fn records(&self, ids: Vec<PersonId>) -> Result<Vec<Option<Vec<u8>>>> {
        self.writer.run(move |db| ids.iter().map(|id| record_of(db, id)).collect()).await
    }

    async fn replace(
        &self,
        id: PersonId,
        old: Vec<u8>,
        new: Vec<u8>,
        keys: Vec<Key>,
    ) -> Result<bool> {
        self.writer
            .run(move |db| {
                if record_of(db, &id)?.as_ref() != Some(&old) {
                    return Ok(false);
                }
                if new != old {
                    rewrite(db, &id, &new)?;
                }
                let known = keys_of(db, &id)?;
                let all = known.iter().chain(keys.iter().filter(|key| !known.contains(key)));
                db.prepare_cached("UPDATE people SET keys = ? WHERE id = ?")?
                    .execute(params![Vec::from_iter(all.flatten().copied()), id])?;
                keys.iter().try_for_each(|key| link(db, &id, key, id).map(drop)).map(|()| true)
            })
            .await
    }

    async fn add_to_sale(&self, ids: Vec<PersonId>, sale: Incarnation) -> Result<()> {
        self.writer.run(move |db| ids.iter().try_for_each(|id| add_to_sale(db, id, sale))).await
    }

    async fn remove_from_sale(&self, sale: Incarnation) -> Result<bool> {
        let sql = "DELETE FROM person_sales WHERE sale = ?1
                   AND person IN (SELECT person FROM person_sales WHERE sale = ?1 LIMIT ?2) RETURNING person";
        self.writer
            .run(move |db| {
                let people: Vec<PersonId> = db
                    .prepare_cached(sql)?
                    .query_map(params![sale.0, PAGE], |row| row.get(0))?
                    .collect::<rusqlite::Result<_>>()?;
                people.iter().try_for_each(|id| erase_if_unneeded(db, id))?;
                Ok(!people.is_empty())
            })
            .await
    }

    async fn untie(&self, ids: Vec<PersonId>, sale: Incarnation) -> Result<()> {
        let untie = move |db: &Connection, id: &PersonId| {
            db.prepare_cached("DELETE FROM person_sales WHERE person = ? AND sale = ?")?
                .execute(params![id, sale.0])?;
            erase_if_unneeded(db, id)
        };
        self.writer.run(move |db| ids.iter().try_for_each(|id| untie(db, id))).await
    }

    async fn members(&self, sale: Incarnation, from: Option<Vec<u8>>) -> Result<MembersPage> {
        let sql =
            "SELECT person FROM person_sales WHERE sale = ? AND person > ? ORDER BY person LIMIT ?";
        let read = move |db: &Connection| {
            let values = params![sale.0, from.unwrap_or_default(), MEMBERS_PAGE];
            db.prepare_cached(sql)?.query_map(values, |row| row.get(0))?.collect()
        };
        let ids: Vec<PersonId> = self.writer.run(read).await?;
        let next = ids.last().map(|id| id.to_vec());
        Ok((ids, next))
    }

    async fn sales_of(&self, ids: Vec<PersonId>) -> Result<Vec<Incarnation>> {
        let sales = self.writer.run(move |db| ids.iter().map(|id| sales_of(db, id)).collect());
        sales.await.map(|sales: Vec<_>| sales.concat())
    }

    async fn erase(&self, ids: Vec<PersonId>) -> Result<()> {
        self.writer.run(move |db| ids.iter().try_for_each(|id| erase(db, id))).await
    }

    async fn add_no_show(&self, id: PersonId, no_show: NoShow) -> Result<()> {
        self.writer.run(move |db| no_shows::add(db, &id, no_show)).await
    }

    async fn no_shows(&self, keys: Vec<Key>) -> Result<Vec<Vec<NoShow>>> {
        self.writer.run(move |db| no_shows::by_key(db, &keys)).await
    }

    async fn forget_no_shows(&self, now: i64) -> Result<bool> {
        let forget = move |db: &Connection| {
            let people = no_shows::forget(db, now)?;
            people.iter().try_for_each(|id| erase_if_unneeded(db, id)).map(|()| !people.is_empty())
        };
        self.writer.run(forget).await
    }

    async fn page(&self, from: Option<Vec<u8>>) -> Result<PeoplePage> {
        let people: Vec<(PersonRecord, _)> = self
            .writer
            .run(move |db| {
                db.prepare_cached(
                    "SELECT id, is_buyer FROM people WHERE id > ? ORDER BY id LIMIT ?",
                )?
                .query_map(params![from.unwrap_or_default(), PAGE], |row| {
                    let (id, is_buyer) = row.try_into()?;
                    Ok((person_record(db, id, is_buyer)?, no_shows::of(db, &id)?))
                })?
                .collect()
            })
            .await?;
        let next = people.last().map(|(last, _)| last.id.to_vec());
        Ok((people, next))
    }

    async fn scrub(&self) -> Result<()> {
        let checkpoint =
            |db: &Connection| db.query_one("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0));
        let result = self.writer.run_alone(checkpoint).await.and_then(|was_blocked: bool| {
            if was_blocked { Err(StoreError::BeingRead) } else { Ok(()) }
        });
        self.needs_scrub.store(result.is_err(), Ordering::Relaxed);
        result
    }

    fn needs_scrub(&self) -> bool {
        self.needs_scrub.load(Ordering::Relaxed)
    }
}

fn add(
    db: &Connection,
    person: &PersonRecord,
    if_new: bool,
) -> rusqlite::Result<Option<Vec<PersonId>>> {
    if if_new && group_id(db, &person.keys[0].0)?.is_some() {
        return Ok(None);
    }
    insert(db, person, &person.record)?;
    person.keys.iter().map(|(key, first)| link(db, &person.id, key, *first).map(Some)).collect()
}

/// Adds a person with this `record`. Their keys do not find them until [`link`] is called.
pub(super) fn insert(
    db: &Connection,
    person: &PersonRecord,
    record: &[u8],
) -> rusqlite::Result<()> {
    if !db.prepare_cached("SELECT 1 FROM people WHERE id = ?")?.exists([person.id])? {
        let keys = Vec::from_iter(person.keys.iter().flat_map(|(key, _)| *key));
        db.prepare_cached(
            "INSERT INTO people (id, is_buyer, slot, length, keys) VALUES (?, ?, ?, length(?), ?)",
        )?
        .execute(params![
            person.id,
            person.is_buyer,
            records::put(db, record)?,
            record,
            keys
        ])?;
    }
    person.sales.iter().try_for_each(|&sale| add_to_sale(db, &person.id, sale))
}

/// Replaces the person's record. Does nothing if the person has been erased.
pub(super) fn rewrite(db: &Connection, id: &PersonId, record: &[u8]) -> rusqlite::Result<()> {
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

fn add_to_sale(db: &Connection, id: &PersonId, sale: Incarnation) -> rusqlite::Result<()> {
    db.prepare_cached(
        "INSERT OR IGNORE INTO person_sales (person, sale) SELECT id, ? FROM people WHERE id = ?",
    )?
    .execute(params![sale.0, id])
    .map(drop)
}

fn sales_of(db: &Connection, id: &PersonId) -> rusqlite::Result<Vec<Incarnation>> {
    db.prepare_cached("SELECT sale FROM person_sales WHERE person = ?")?
        .query_map([id], |row| row.get(0).map(Incarnation))?
        .collect()
}

/// Adds the key to the person, and returns its group id. A new key gets `first` as its group id.
pub(super) fn link(
    db: &Connection,
    id: &PersonId,
    key: &Key,
    first: PersonId,
) -> rusqlite::Result<PersonId> {
    let group_id = group_id(db, key)?.unwrap_or(first);
    db.prepare_cached(
        "INSERT OR IGNORE INTO person_keys (key, person, stand_in) VALUES (?, ?, ?)",
    )?
    .execute(params![key, id, group_id])?;
    Ok(group_id)
}

fn group_id(db: &Connection, key: &Key) -> rusqlite::Result<Option<PersonId>> {
    db.prepare_cached("SELECT stand_in FROM person_keys WHERE key = ? LIMIT 1")?
        .query_row([key], |row| row.get(0))
        .optional()
}

fn person_record(db: &Connection, id: PersonId, is_buyer: bool) -> rusqlite::Result<PersonRecord> {
    let keys =
        keys_of(db, &id)?.into_iter().map(|key| Ok((key, group_id(db, &key)?.unwrap_or(id))));
    let (record, sales) = (record_of(db, &id)?.unwrap_or_default(), sales_of(db, &id)?);
    Ok(PersonRecord { id, is_buyer, record, keys: keys.collect::<rusqlite::Result<_>>()?, sales })
}

fn record_of(db: &Connection, id: &PersonId) -> rusqlite::Result<Option<Vec<u8>>> {
    db.prepare_cached(
        "SELECT substr(bytes, 1, length) FROM people JOIN records USING (slot) WHERE id = ?",
    )?
    .query_row([id], |row| row.get(0))
    .optional()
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

/// Erases the person if they have no sale and no no-show.
pub(super) fn erase_if_unneeded(db: &Connection, id: &PersonId) -> rusqlite::Result<()> {
    let needed = "SELECT 1 FROM person_sales WHERE person = ?1 UNION ALL SELECT 1 FROM no_shows WHERE person = ?1";
    if db.prepare_cached(needed)?.exists([id])? { Ok(()) } else { erase(db, id) }
}
