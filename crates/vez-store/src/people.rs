//! People's records and no-shows, kept beside the journal so that they can be erased without
//! touching it.

use std::collections::{BTreeMap, BTreeSet};

use crate::Incarnation;
use crate::Store;
use crate::StoreError;
use crate::backend::{Key, NoShow, PAGE, PersonId, PersonRecord};

#[derive(Clone, Debug)]
pub struct NewPerson {
    pub id: PersonId,
    pub keys: Vec<Key>,
    pub record: Vec<u8>,
}

/// How a known buyer who shares a key compares with a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    SameRecord,
    /// Some details differ. The new keys join the known buyer's group.
    SamePerson,
    OtherPerson,
}

impl NewPerson {
    /// All new keys get the record's id as their group id, so they count as one person.
    fn in_sale(self, sale: Incarnation) -> PersonRecord {
        let Self { id, keys, record } = self;
        let keys = keys.into_iter().map(|key| (key, id)).collect();
        PersonRecord { id, is_buyer: false, record, keys, sales: vec![sale] }
    }
}

impl Store {
    /// Finds the buyer whose record is the same as `person`'s, or else adds `person`. Returns the
    /// buyer's id, and then the keys' group ids. Existing records are not changed.
    pub async fn find_or_add_buyer(
        &self,
        sale: Incarnation,
        person: NewPerson,
        likeness: impl Fn(&[u8]) -> Likeness,
    ) -> Result<Vec<PersonId>, StoreError> {
        loop {
            let keys = || person.keys.clone();
            let (known, mut buyers) = (self.people.group_ids(keys()).await?, Vec::new());
            if known.iter().any(Option::is_some) {
                for (ids, group_id) in
                    self.people.people_by_key(keys(), true).await?.into_iter().zip(&known)
                {
                    buyers.extend(ids.into_iter().map(|id| (id, *group_id)));
                }
            }
            let records = self.people(buyers.iter().map(|&(id, _)| id).collect()).await?;
            let find = |wanted| {
                let mut all = records.iter().zip(&buyers);
                all.find(|(record, _)| record.as_deref().map(&likeness) == Some(wanted))
                    .map(|(_, &buyer)| buyer)
            };
            if let Some((id, _)) = find(Likeness::SameRecord) {
                self.people.add_to_sale(vec![id], sale).await?;
                return Ok(distinct(id, known.into_iter().flatten()));
            }
            let mut new = PersonRecord { is_buyer: true, ..person.clone().in_sale(sale) };
            if let Some((_, Some(group_id))) = find(Likeness::SamePerson) {
                new.keys.iter_mut().for_each(|(_, first)| *first = group_id);
            }
            // If two requests add the same new buyer at once, one must find the other's record.
            let if_new = known.first() == Some(&None);
            if let Some(group_ids) = self.people.add(vec![new], if_new).await?.remove(0) {
                return Ok(distinct(person.id, group_ids));
            }
        }
    }

    /// Adds a record that is never matched as a buyer. Returns the group id of each key, in order.
    /// Each new key gets its own group id, since a visitor can type two people's details.
    pub async fn add_person(
        &self,
        sale: Incarnation,
        person: NewPerson,
    ) -> Result<Vec<PersonId>, StoreError> {
        let mut person = person.in_sale(sale);
        person.keys.iter_mut().zip(1..).for_each(|((_, group_id), index)| group_id[15] ^= index);
        Ok(self.people.add(vec![person], false).await?.remove(0).unwrap_or_default())
    }

    /// Adds a large list that the operator trusts, so a person's new keys share one group id.
    /// Returns each record's id, then its group ids. It is not atomic. `progress` gets the number of
    /// people done.
    pub async fn add_in_bulk(
        &self,
        sale: Incarnation,
        people: Vec<NewPerson>,
        progress: impl Fn(usize) + Sync,
    ) -> Result<Vec<Vec<PersonId>>, StoreError> {
        let ids = Vec::from_iter(people.iter().map(|person| person.id));
        let people = people.into_iter().map(|person| person.in_sale(sale)).collect();
        let group_ids = self.people.add_in_bulk(people, &progress).await?;
        Ok(ids.into_iter().zip(group_ids).map(|(id, group_ids)| distinct(id, group_ids)).collect())
    }

    /// Each person has one key. Adds those whose key is new, and returns each key's group id. The
    /// group id of a new key is the id of its record.
    pub async fn find_or_add_people(
        &self,
        sale: Incarnation,
        people: Vec<NewPerson>,
    ) -> Result<Vec<PersonId>, StoreError> {
        let keys = Vec::from_iter(people.iter().map(|person| person.keys[0]));
        let people = Vec::from_iter(people.into_iter().map(|person| person.in_sale(sale)));
        loop {
            let added = self.people.add(people.clone(), true).await?;
            if added.iter().all(Option::is_some) {
                return Ok(people.iter().map(|person| person.id).collect());
            }
            // A key has no group id here only if its record was just erased. Then try again.
            if let Some(ids) =
                Option::<Vec<_>>::from_iter(self.people.group_ids(keys.clone()).await?)
            {
                self.people.add_to_sale(ids.clone(), sale).await?;
                return Ok(ids);
            }
        }
    }

    /// Returns what [`Self::add_in_bulk`] would return for these ids and keys, without writing.
    pub async fn group_ids(
        &self,
        people: Vec<(PersonId, Vec<Key>)>,
    ) -> Result<Vec<Vec<PersonId>>, StoreError> {
        let keys = people.iter().flat_map(|(_, keys)| keys).copied().collect();
        let mut known = self.people.group_ids(keys).await?.into_iter();
        Ok(people
            .iter()
            .map(|(id, keys)| distinct(*id, known.by_ref().take(keys.len()).flatten()))
            .collect())
    }

    /// Each person's record, in the same order.
    pub async fn people(&self, ids: Vec<PersonId>) -> Result<Vec<Option<Vec<u8>>>, StoreError> {
        let mut records = Vec::with_capacity(ids.len());
        for ids in ids.chunks(PAGE as usize) {
            records.extend(self.people.records(ids.to_vec()).await?);
        }
        Ok(records)
    }

    /// Everyone who has one of the keys, each once.
    pub async fn people_with(&self, keys: Vec<Key>) -> Result<Vec<PersonId>, StoreError> {
        let people_by_key = self.people.people_by_key(keys, false).await?.into_iter().flatten();
        Ok(BTreeSet::from_iter(people_by_key).into_iter().collect())
    }

    /// The sales in which any of these people has appeared, each once.
    pub async fn sales_of(&self, ids: Vec<PersonId>) -> Result<Vec<Incarnation>, StoreError> {
        let mut sales = BTreeSet::new();
        for ids in ids.chunks(PAGE as usize) {
            sales.extend(self.people.sales_of(ids.to_vec()).await?);
        }
        Ok(sales.into_iter().collect())
    }

    /// The people who are kept for this sale.
    pub async fn members(&self, sale: Incarnation) -> Result<BTreeSet<PersonId>, StoreError> {
        let (mut members, mut from) = (BTreeSet::new(), None);
        loop {
            let (ids, next) = self.people.members(sale, from).await?;
            members.extend(ids);
            let Some(next) = next else { return Ok(members) };
            from = Some(next);
        }
    }

    /// Stops keeping these people for the sale. Those that nothing else keeps are erased.
    pub async fn untie(&self, ids: &[PersonId], sale: Incarnation) -> Result<(), StoreError> {
        for ids in ids.chunks(PAGE as usize) {
            self.people.untie(ids.to_vec(), sale).await?;
        }
        Ok(())
    }

    /// Updates a person's record atomically, and adds `keys` to it. Does nothing if the person has
    /// been erased.
    pub async fn update_person(
        &self,
        id: PersonId,
        keys: Vec<Key>,
        update: impl Fn(&[u8]) -> Vec<u8>,
    ) -> Result<(), StoreError> {
        while let Some(old) = self.people.records(vec![id]).await?.remove(0) {
            let new = update(&old);
            if self.people.replace(id, old, new, keys.clone()).await? {
                break;
            }
        }
        Ok(())
    }

    /// Removes these people's records, keys and no-shows. Until [`Self::scrub`], SQLite's log may
    /// still have the old bytes.
    pub async fn erase_people(&self, ids: Vec<PersonId>) -> Result<(), StoreError> {
        for ids in ids.chunks(PAGE as usize) {
            self.people.erase(ids.to_vec()).await?;
        }
        Ok(())
    }

    /// Removes leftover copies of erased data from SQLite's files. Does nothing on other databases.
    pub async fn scrub(&self) -> Result<(), StoreError> {
        self.people.scrub().await
    }

    /// Whether the last [`Self::scrub`] failed.
    pub fn needs_scrub(&self) -> bool {
        self.people.needs_scrub()
    }

    /// A hold counts only once. The person's record is kept until `until`, even without its sale.
    pub async fn add_no_show(
        &self,
        person: PersonId,
        (sale, hold): (Incarnation, u32),
        until: i64,
    ) -> Result<(), StoreError> {
        self.people.add_no_show(person, NoShow { sale, hold, at: self.now(), until }).await
    }

    /// For each set of keys, returns the no-show times of everyone who has one of those keys.
    pub async fn no_shows(&self, people: Vec<Vec<Key>>) -> Result<Vec<Vec<i64>>, StoreError> {
        let mut found = self.people.no_shows(people.concat()).await?.into_iter();
        let times = |keys: &Vec<Key>| {
            let theirs = found.by_ref().take(keys.len()).flatten();
            let by_hold = BTreeMap::from_iter(theirs.map(|one| ((one.sale, one.hold), one.at)));
            by_hold.into_values().collect()
        };
        Ok(people.iter().map(times).collect())
    }

    /// Removes expired no-shows, and people kept only for them. Returns whether there were any.
    pub async fn forget_no_shows(&self) -> Result<bool, StoreError> {
        self.people.forget_no_shows(self.now()).await
    }
}

fn distinct(first: PersonId, others: impl IntoIterator<Item = PersonId>) -> Vec<PersonId> {
    let mut ids = vec![first];
    for id in others {
        if !ids.contains(&id) {
            ids.push(id);
        }
    }
    ids
}
