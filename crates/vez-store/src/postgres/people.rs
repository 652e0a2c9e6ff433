//! People's records, their keys, their no-shows, and the sales that they are kept for.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use async_trait::async_trait;
use futures_util::future::try_join;
use tokio_postgres::Row;

use super::session::{Session, Values};
use super::{Postgres, fixed};
use crate::Incarnation;
use crate::backend::{
    Key, MEMBERS_PAGE, MembersPage, NoShow, PAGE, People, PeoplePage, PersonId, PersonRecord,
    Result,
};
use crate::pool::Purpose;

#[async_trait]
impl People for Postgres {
    async fn add(
        &self,
        people: Vec<PersonRecord>,
        if_new: bool,
    ) -> Result<Vec<Option<Vec<PersonId>>>> {
        let people = &people;
        let keys =
            &Vec::from_iter(people.iter().flat_map(|person| &person.keys).map(|(key, _)| *key));
        let add = |session: Arc<Session>| async move {
            begin_with_keys(&session, keys, "add_people").await?;
            let known = keys.iter().zip(group_ids(&session.query("group_ids", &[keys]).await?)?);
            let known = known.filter_map(|(&key, group_id)| Some((key, group_id?))).collect();
            let added = with_group_ids(people, known, if_new);
            insert(&session, added.iter().flatten().collect()).await?;
            Ok(added.into_iter().map(|person| Some(person?.1)).collect())
        };
        self.pool.run(Purpose::People, add).await
    }

    async fn group_ids(&self, keys: Vec<Key>) -> Result<Vec<Option<PersonId>>> {
        group_ids(&self.query(Purpose::People, "group_ids", &[&keys]).await?)
    }

    async fn people_by_key(&self, keys: Vec<Key>, only_buyers: bool) -> Result<Vec<Vec<PersonId>>> {
        self.query(Purpose::People, "holders", &[&keys, &only_buyers])
            .await?
            .iter()
            .map(|row| array(row, 0))
            .collect()
    }

    async fn records(&self, ids: Vec<PersonId>) -> Result<Vec<Option<Vec<u8>>>> {
        Ok(self
            .query(Purpose::People, "records", &[&ids])
            .await?
            .iter()
            .map(|row| row.get(0))
            .collect())
    }

    async fn replace(
        &self,
        id: PersonId,
        old: Vec<u8>,
        new: Vec<u8>,
        keys: Vec<Key>,
    ) -> Result<bool> {
        let (old, new, keys) = (&old, &new, &keys);
        let replace = |session: Arc<Session>| async move {
            begin_with_keys(&session, keys, "replace").await?;
            let (rows, ()) = try_join(
                session.query("replace", &[&id, old, new, keys]),
                session.execute("COMMIT"),
            )
            .await?;
            Ok(!rows.is_empty())
        };
        self.pool.run(Purpose::People, replace).await
    }

    async fn add_to_sale(&self, ids: Vec<PersonId>, sale: Incarnation) -> Result<()> {
        self.query(Purpose::People, "tie", &[&ids, &sale.0]).await.map(drop)
    }

    /// Locks the people first, so a concurrent tie to another sale is either seen or has no effect.
    async fn remove_from_sale(&self, sale: Incarnation) -> Result<bool> {
        let remove_from_sale = |session: Arc<Session>| async move {
            session.execute("BEGIN").await?;
            let ids: Vec<PersonId> = column(&session.query("lock_tied", &[&sale.0, &PAGE]).await?)?;
            session.query("untie", &[&ids, &sale.0]).await?;
            session.query("erase_unneeded", &[&ids]).await?;
            session.execute("COMMIT").await?;
            // Another node may have handled the same page, so an empty page does not mean the end.
            Ok(!session.query("any_tied", &[&sale.0]).await?.is_empty())
        };
        self.pool.run(Purpose::People, remove_from_sale).await
    }

    async fn untie(&self, ids: Vec<PersonId>, sale: Incarnation) -> Result<()> {
        let ids = &ids;
        let untie = |session: Arc<Session>| async move {
            session.execute("BEGIN").await?;
            session.query("lock_people", &[ids]).await?;
            session.query("untie", &[ids, &sale.0]).await?;
            session.query("erase_unneeded", &[ids]).await?;
            session.execute("COMMIT").await
        };
        self.pool.run(Purpose::People, untie).await
    }

    async fn members(&self, sale: Incarnation, from: Option<Vec<u8>>) -> Result<MembersPage> {
        let from = from.unwrap_or_default();
        let rows = self.query(Purpose::People, "members", &[&sale.0, &from, &MEMBERS_PAGE]).await?;
        let ids: Vec<PersonId> = column(&rows)?;
        let next = ids.last().map(|id| id.to_vec());
        Ok((ids, next))
    }

    async fn sales_of(&self, ids: Vec<PersonId>) -> Result<Vec<Incarnation>> {
        Ok(column(&self.query(Purpose::People, "sales_of", &[&ids]).await?)?
            .into_iter()
            .map(Incarnation)
            .collect())
    }

    async fn erase(&self, ids: Vec<PersonId>) -> Result<()> {
        self.query(Purpose::People, "erase", &[&ids]).await.map(drop)
    }

    async fn add_no_show(&self, id: PersonId, no_show: NoShow) -> Result<()> {
        let NoShow { sale, hold, at, until } = no_show;
        self.query(Purpose::People, "add_no_show", &[&id, &sale.0, &i64::from(hold), &at, &until])
            .await
            .map(drop)
    }

    async fn no_shows(&self, keys: Vec<Key>) -> Result<Vec<Vec<NoShow>>> {
        no_shows(&self.query(Purpose::People, "no_shows_by_key", &[&keys]).await?, keys.len())
    }

    async fn forget_no_shows(&self, now: i64) -> Result<bool> {
        let ids: &Vec<PersonId> =
            &column(&self.query(Purpose::People, "ended_no_shows", &[&now, &PAGE]).await?)?;
        let forget = |session: Arc<Session>| async move {
            session.execute("BEGIN").await?;
            session.query("lock_people", &[ids]).await?;
            session.query("forget_no_shows", &[ids, &now]).await?;
            session.query("erase_unneeded", &[ids]).await?;
            session.execute("COMMIT").await.map(|()| true)
        };
        if ids.is_empty() { Ok(false) } else { self.pool.run(Purpose::People, forget).await }
    }

    async fn page(&self, from: Option<Vec<u8>>) -> Result<PeoplePage> {
        let rows = self.query(Purpose::People, "page", &[&from.unwrap_or_default(), &PAGE]).await?;
        let ids: Vec<PersonId> = column(&rows)?;
        let no_shows = no_shows(
            &self.query(Purpose::People, "no_shows_by_person", &[&ids]).await?,
            ids.len(),
        )?;
        let person_record = |row: &Row| {
            Ok(PersonRecord {
                id: fixed(row.get(0))?,
                is_buyer: row.get(1),
                record: row.get(2),
                keys: array(row, 3)?.into_iter().zip(array(row, 4)?).collect(),
                sales: array(row, 5)?.into_iter().map(Incarnation).collect(),
            })
        };
        let people: Vec<PersonRecord> = rows.iter().map(person_record).collect::<Result<_>>()?;
        Ok((people.into_iter().zip(no_shows).collect(), ids.last().map(|id| id.to_vec())))
    }
}

/// Begins a transaction that locks these keys, and prepares its `next` statement.
async fn begin_with_keys(session: &Session, keys: &[Key], next: &'static str) -> Result<()> {
    let buckets = Vec::from_iter(BTreeSet::from_iter(keys.iter().map(|key| i32::from(key[0]))));
    try_join(session.prepare("lock_keys"), session.prepare(next)).await?;
    try_join(session.execute("BEGIN"), session.query("lock_keys", &[&buckets])).await.map(drop)
}

/// Returns the people to add, and the group ids of each one's keys. `known` has the keys that
/// exist, and gains the new ones.
fn with_group_ids<'a>(
    people: &'a [PersonRecord],
    mut known: HashMap<Key, PersonId>,
    if_new: bool,
) -> Vec<Option<(&'a PersonRecord, Vec<PersonId>)>> {
    let add = |person: &'a PersonRecord| {
        if if_new && person.keys.first().is_some_and(|(key, _)| known.contains_key(key)) {
            return None;
        }
        let group_ids = person.keys.iter().map(|&(key, first)| *known.entry(key).or_insert(first));
        Some((person, group_ids.collect()))
    };
    people.iter().map(add).collect()
}

/// One statement for all, since a statement for each row would take minutes in an import.
async fn insert(session: &Session, people: Vec<&(&PersonRecord, Vec<PersonId>)>) -> Result<()> {
    let (ids, buyers, records): (Vec<PersonId>, Vec<bool>, Vec<&[u8]>) =
        people.iter().map(|(person, _)| (person.id, person.is_buyer, &person.record[..])).collect();
    let ties = people.iter().flat_map(|(one, _)| one.sales.iter().map(|sale| (one.id, sale.0)));
    let (tied, sales): (Vec<PersonId>, Vec<[u8; 8]>) = ties.collect();
    let links = people.iter().flat_map(|(person, group_ids)| {
        person.keys.iter().zip(group_ids).map(|(&(key, _), &group_id)| (key, person.id, group_id))
    });
    let (keys, linked, group_ids): (Vec<Key>, Vec<PersonId>, Vec<PersonId>) = links.collect();
    let values: &Values<'_> = &[&ids, &buyers, &records, &tied, &sales, &keys, &linked, &group_ids];
    try_join(session.query("add_people", values), session.execute("COMMIT")).await.map(drop)
}

/// Groups the rows by their first column: a position, from 1, among the `asked` keys or ids.
fn no_shows(rows: &[Row], asked: usize) -> Result<Vec<Vec<NoShow>>> {
    let mut found = vec![Vec::new(); asked];
    for row in rows {
        let [index, hold, at, until] = [0, 2, 3, 4].map(|column| row.get::<_, i64>(column));
        let sale = Incarnation(fixed(row.get(1))?);
        found[index as usize - 1].push(NoShow { sale, hold: hold as u32, at, until });
    }
    Ok(found)
}

fn group_ids(rows: &[Row]) -> Result<Vec<Option<PersonId>>> {
    rows.iter().map(|row| row.get::<_, Option<_>>(0).map(fixed).transpose()).collect()
}

fn column<const N: usize>(rows: &[Row]) -> Result<Vec<[u8; N]>> {
    rows.iter().map(|row| fixed(row.get(0))).collect()
}

fn array<const N: usize>(row: &Row, column: usize) -> Result<Vec<[u8; N]>> {
    row.get::<_, Vec<&[u8]>>(column).into_iter().map(fixed).collect()
}
