//! People's records, their keys, their no-shows, and the sales that they are kept for.

use async_trait::async_trait;

use super::journal::name;
use super::{Redis, fixed};
use crate::Incarnation;
use crate::backend::{
    Key, MEMBERS_PAGE, MembersPage, NoShow, PAGE, People, PeoplePage, PersonId, PersonRecord,
    Result,
};
use crate::pool::Purpose;

/// A no-show's sale, hold, time and expiry.
type NoShowRow = (String, u32, i64, i64);

/// The fields of a [`PersonRecord`], and the no-shows.
type PersonRow = (String, bool, Vec<u8>, Vec<(String, String)>, Vec<String>, Vec<NoShowRow>);

#[async_trait]
impl People for Redis {
    async fn add(
        &self,
        people: Vec<PersonRecord>,
        if_new: bool,
    ) -> Result<Vec<Option<Vec<PersonId>>>> {
        let row = |PersonRecord { id, is_buyer, record, keys, sales }| {
            let counts = (keys.len(), sales.len());
            let keys = Vec::from_iter(
                keys.into_iter().map(|(key, first)| (hex::encode(key), hex::encode(first))),
            );
            (
                hex::encode(id),
                is_buyer,
                record,
                counts,
                keys,
                Vec::from_iter(sales.into_iter().map(name)),
            )
        };
        let people = Vec::from_iter(people.into_iter().map(row));
        let added: Vec<Option<Vec<String>>> =
            self.write(Purpose::People, "add_people", (if_new, people)).await?;
        added.into_iter().map(|group_ids| group_ids.map(all_fixed).transpose()).collect()
    }

    async fn group_ids(&self, keys: Vec<Key>) -> Result<Vec<Option<PersonId>>> {
        let found: Vec<Option<String>> =
            self.read(Purpose::People, "group_ids", names(&keys)).await?;
        found.into_iter().map(|id| id.map(fixed).transpose()).collect()
    }

    async fn people_by_key(&self, keys: Vec<Key>, only_buyers: bool) -> Result<Vec<Vec<PersonId>>> {
        let found: Vec<Vec<String>> =
            self.read(Purpose::People, "holders", (only_buyers, names(&keys))).await?;
        found.into_iter().map(all_fixed).collect()
    }

    async fn records(&self, ids: Vec<PersonId>) -> Result<Vec<Option<Vec<u8>>>> {
        self.read(Purpose::People, "records", names(&ids)).await
    }

    async fn replace(
        &self,
        id: PersonId,
        old: Vec<u8>,
        new: Vec<u8>,
        keys: Vec<Key>,
    ) -> Result<bool> {
        self.write(Purpose::People, "replace", (hex::encode(id), old, new, names(&keys))).await
    }

    async fn add_to_sale(&self, ids: Vec<PersonId>, sale: Incarnation) -> Result<()> {
        self.write(Purpose::People, "tie", (name(sale), names(&ids))).await
    }

    async fn remove_from_sale(&self, sale: Incarnation) -> Result<bool> {
        self.write(Purpose::People, "untie", (name(sale), PAGE)).await
    }

    async fn untie(&self, ids: Vec<PersonId>, sale: Incarnation) -> Result<()> {
        self.write(Purpose::People, "untie_these", (name(sale), names(&ids))).await
    }

    async fn members(&self, sale: Incarnation, from: Option<Vec<u8>>) -> Result<MembersPage> {
        let from = from.unwrap_or_else(|| b"0".to_vec());
        let (next, ids): (Vec<u8>, Vec<String>) =
            self.read(Purpose::People, "members", (name(sale), from, MEMBERS_PAGE)).await?;
        Ok((all_fixed(ids)?, Some(next).filter(|next| next != b"0")))
    }

    async fn sales_of(&self, ids: Vec<PersonId>) -> Result<Vec<Incarnation>> {
        let found: Vec<Vec<String>> = self.read(Purpose::People, "sales_of", names(&ids)).await?;
        Ok(all_fixed(found.concat())?.into_iter().map(Incarnation).collect())
    }

    async fn erase(&self, ids: Vec<PersonId>) -> Result<()> {
        self.write(Purpose::People, "erase", names(&ids)).await
    }

    async fn add_no_show(&self, id: PersonId, no_show: NoShow) -> Result<()> {
        let NoShow { sale, hold, at, until } = no_show;
        self.write(Purpose::People, "add_no_show", (hex::encode(id), name(sale), hold, at, until))
            .await
    }

    async fn no_shows(&self, keys: Vec<Key>) -> Result<Vec<Vec<NoShow>>> {
        let found: Vec<Vec<NoShowRow>> =
            self.read(Purpose::People, "no_shows", names(&keys)).await?;
        found.into_iter().map(no_shows).collect()
    }

    async fn forget_no_shows(&self, now: i64) -> Result<bool> {
        self.read(Purpose::People, "forget_no_shows", (now, PAGE)).await
    }

    async fn page(&self, from: Option<Vec<u8>>) -> Result<PeoplePage> {
        let from = from.unwrap_or_else(|| b"0".to_vec());
        let (next, rows): (Vec<u8>, Vec<PersonRow>) =
            self.read(Purpose::People, "page", (from, PAGE)).await?;
        let person = |(id, is_buyer, record, keys, sales, missed): PersonRow| {
            let keys = keys
                .into_iter()
                .map(|(key, id)| Ok((fixed(key)?, fixed(id)?)))
                .collect::<Result<_>>()?;
            let sales = all_fixed(sales)?.into_iter().map(Incarnation).collect();
            Ok((PersonRecord { id: fixed(id)?, is_buyer, record, keys, sales }, no_shows(missed)?))
        };
        Ok((
            rows.into_iter().map(person).collect::<Result<_>>()?,
            Some(next).filter(|next| next != b"0"),
        ))
    }
}

fn names<const N: usize>(ids: &[[u8; N]]) -> Vec<String> {
    ids.iter().map(hex::encode).collect()
}

fn all_fixed<const N: usize>(names: Vec<String>) -> Result<Vec<[u8; N]>> {
    names.into_iter().map(fixed).collect()
}

fn no_shows(rows: Vec<NoShowRow>) -> Result<Vec<NoShow>> {
    let no_show =
        |(sale, hold, at, until)| Ok(NoShow { sale: Incarnation(fixed(sale)?), hold, at, until });
    rows.into_iter().map(no_show).collect()
}
