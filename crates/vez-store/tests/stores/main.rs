//! The store's contract: one suite for every database, and tests that are specific to each.

mod backups;
mod journals;
mod people;
mod servers;
mod sharing;
mod sqlite;

use std::io::{self, BufWriter, Write};

pub use vez_store::*;
pub use vez_testbed::{Database, Kind, on_stores};

pub const SALE: Incarnation = Incarnation([1; 8]);

pub async fn open(database: &Database) -> Store {
    Store::open(&database.url()).await.unwrap()
}

pub fn entry(incarnation: Incarnation) -> SaleEntry {
    SaleEntry { id: "tenis".into(), incarnation }
}

pub fn start() -> Head {
    Head::start("tenis", SALE)
}

/// Returns a snapshot encoder that writes these bytes.
pub fn of(bytes: &[u8]) -> impl FnOnce(&mut BufWriter<dyn Write>) -> io::Result<()> + use<> {
    let bytes = bytes.to_vec();
    move |writer| writer.write_all(&bytes)
}

pub async fn append(store: &Store, batch: &Batch) -> Appended {
    store.append(Lock::default(), SALE, batch, None).await.unwrap()
}

/// Creates one sale with this many batches, whose times count from 1. Returns the journal's head.
pub async fn with_journal(store: &Store, batches: i64) -> Head {
    let first = Batch::after(start(), 1, vec![1]);
    let mut head = first.head();
    assert_eq!(store.create_sale(&entry(SALE), &first).await.unwrap(), Appended::Stored);
    for at in 2..=batches {
        let batch = Batch::after(head, at, vec![at as u8]);
        head = batch.head();
        assert_eq!(append(store, &batch).await, Appended::Stored);
    }
    head
}

pub async fn times(store: &Store) -> Result<Vec<i64>, JournalProblem> {
    let (mut head, mut times) = (start(), Vec::new());
    loop {
        let tail = store.read_after(SALE, head).await.unwrap();
        tail.trouble.map_or(Ok(()), Err)?;
        times.extend(tail.batches.iter().map(Batch::at));
        if tail.is_end {
            return Ok(times);
        }
        head = tail.batches.last().unwrap().head();
    }
}

pub fn person(id: u8, keys: &[u8], record: &[u8]) -> NewPerson {
    NewPerson {
        id: [id; 16],
        keys: keys.iter().map(|&key| [key; 32]).collect(),
        record: record.to_vec(),
    }
}

async fn add_all(store: &Store, sale: Incarnation, people: Vec<NewPerson>) -> Vec<Vec<[u8; 16]>> {
    let mut group_ids = Vec::new();
    for person in people {
        group_ids.push(store.add_person(sale, person).await.unwrap());
    }
    group_ids
}
