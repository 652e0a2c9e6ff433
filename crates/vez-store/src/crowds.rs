//! Adding very many people, without holding up any sale's appends for long.
//!
//! Keys are hashes, so adding people one by one would rewrite a page of their index for each key.
//! They are linked in their own order instead, which writes each page once.

use rusqlite::Connection;

use crate::people::{PersonId, insert, link_one, push_new, rewrite};
use crate::{Incarnation, NewPerson, Store, StoreError};

/// Rows written in one transaction.
const CHUNK: usize = 2_000;

impl Store {
    /// As [`Self::add_people`], but not all at once. The records come last, so a crash leaves none
    /// that an erasure could not find. `progress` is told how many people's worth is done.
    pub async fn add_crowd(
        &self,
        sale: Incarnation,
        people: Vec<NewPerson>,
        progress: impl Fn(usize),
    ) -> Result<Vec<Vec<PersonId>>, StoreError> {
        let mut ids: Vec<Vec<PersonId>> = people.iter().map(|person| vec![person.id]).collect();
        let rows = people.iter().enumerate();
        let mut keys: Vec<_> = rows
            .flat_map(|(row, person)| person.keys.iter().map(move |&key| (key, person.id, row)))
            .collect();
        keys.sort_unstable();
        let (total, mut done) = (2 * people.len() + keys.len(), 0);
        let mut advance = |rows: usize| {
            done += rows;
            progress(done * people.len() / total);
        };
        self.in_chunks(&people, &mut advance, move |db, person| {
            insert(db, sale, person, &[], false)
        })
        .await?;
        let stand_ins = self
            .in_chunks(&keys, &mut advance, |db, (key, id, _)| link_one(db, id, key, *id))
            .await?;
        self.in_chunks(&people, &mut advance, |db, person| rewrite(db, &person.id, &person.record))
            .await?;
        keys.iter()
            .zip(stand_ins)
            .for_each(|(&(.., row), stand_in)| push_new(&mut ids[row], stand_in));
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
