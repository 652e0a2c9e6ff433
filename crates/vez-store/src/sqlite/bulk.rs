//! Adds very many people, without delaying any sale's appends for long.
//!
//! Keys are hashes, so adding people one by one would rewrite an index page for each key. The keys
//! are inserted in sorted order instead, which writes each page once.

use rusqlite::Connection;

use super::Sqlite;
use super::people::{insert, link, rewrite};
use crate::StoreError;
use crate::backend::{PersonId, PersonRecord};

/// Rows written in one transaction.
const CHUNK: usize = 2_000;

impl Sqlite {
    /// Writes the records last, so a crash leaves no record that an erasure cannot find by key.
    pub(super) async fn add_in_key_order(
        &self,
        people: Vec<PersonRecord>,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<Vec<PersonId>>, StoreError> {
        let rows = people.iter().enumerate();
        let mut keys: Vec<_> = rows
            .flat_map(|(row, person)| {
                person.keys.iter().map(move |&(key, first)| (key, first, person.id, row))
            })
            .collect();
        keys.sort_unstable();
        let (total, mut done) = (2 * people.len() + keys.len(), 0);
        let mut advance = |rows: usize| {
            done += rows;
            progress(done * people.len() / total);
        };
        self.in_chunks(&people, &mut advance, move |db, person| insert(db, person, &[])).await?;
        let group_ids = self
            .in_chunks(&keys, &mut advance, |db, (key, first, id, _)| link(db, id, key, *first))
            .await?;
        self.in_chunks(&people, &mut advance, |db, person| rewrite(db, &person.id, &person.record))
            .await?;
        let mut ids = vec![Vec::new(); people.len()];
        keys.iter().zip(group_ids).for_each(|(&(.., row), group_id)| ids[row].push(group_id));
        Ok(ids)
    }

    async fn in_chunks<T: Clone + Send + 'static, R: Send + 'static>(
        &self,
        rows: &[T],
        advance: &mut impl FnMut(usize),
        work: impl Fn(&Connection, &T) -> rusqlite::Result<R> + Copy + Send + 'static,
    ) -> Result<Vec<R>, StoreError> {
        let mut results = Vec::with_capacity(rows.len());
        for chunk in rows.chunks(CHUNK) {
            let rows = chunk.to_vec();
            let written = self
                .writer
                .run(move |db| rows.iter().map(|row| work(db, row)).collect::<Result<Vec<R>, _>>());
            results.extend(written.await?);
            advance(chunk.len());
        }
        Ok(results)
    }
}
