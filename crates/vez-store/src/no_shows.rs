//! Who failed to show. These outlive their sale, since they count across sales.

use std::collections::BTreeMap;

use rusqlite::{Connection, params};

use crate::people::{Key, PersonId, erase_if_unneeded};
use crate::{Incarnation, Store, StoreError};

impl Store {
    /// One hold counts once. The person's record is kept at least `until` then.
    pub async fn add_no_show(
        &self,
        person: PersonId,
        (sale, hold): (Incarnation, u32),
        until: i64,
    ) -> Result<(), StoreError> {
        let sql = "INSERT OR IGNORE INTO no_shows (person, sale, hold, at, until) SELECT id, ?, ?, ?, ? FROM people WHERE id = ?";
        let now = self.now();
        self.writer
            .run(move |db| db.execute(sql, params![sale.0, hold, now, until, person]).map(drop))
            .await
    }

    /// For each set of keys, the times of the no-shows of all who have one of them.
    pub async fn no_shows(&self, people: Vec<Vec<Key>>) -> Result<Vec<Vec<i64>>, StoreError> {
        self.writer
            .run(move |db| {
                let any = db.prepare_cached("SELECT 1 FROM no_shows")?.exists([])?;
                people
                    .iter()
                    .map(|keys| if any { times(db, keys) } else { Ok(Vec::new()) })
                    .collect()
            })
            .await
    }

    /// Removes the no-shows whose time is up, and the people who were kept only for them. Says
    /// whether there were any.
    pub async fn forget_no_shows(&self) -> Result<bool, StoreError> {
        let now = self.now();
        self.writer
            .run(move |db| {
                let people: Vec<PersonId> = db
                    .prepare_cached("DELETE FROM no_shows WHERE until <= ? RETURNING person")?
                    .query_map([now], |row| row.get(0))?
                    .collect::<Result<_, _>>()?;
                people.iter().try_for_each(|id| erase_if_unneeded(db, id))?;
                Ok(!people.is_empty())
            })
            .await
    }
}

fn times(db: &Connection, keys: &[Key]) -> rusqlite::Result<Vec<i64>> {
    let mut query = db.prepare_cached(
        "SELECT sale, hold, at FROM person_keys JOIN no_shows USING (person) WHERE key = ?",
    )?;
    let mut by_hold: BTreeMap<([u8; 8], u32), i64> = BTreeMap::new();
    for key in keys {
        for row in query.query_map([key], |row| row.try_into())? {
            let (sale, hold, at) = row?;
            by_hold.insert((sale, hold), at);
        }
    }
    Ok(by_hold.into_values().collect())
}
