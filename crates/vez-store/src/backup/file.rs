//! The backup file.
//!
//! It is a line of text, and then items in CBOR, each after its length as four bytes, big-endian.
//! The first item is the format, and the last is the SHA-256 of all that comes before it.

use std::io::{Read, Write};

use minicbor::bytes::{ByteArray, ByteVec};
use minicbor::{Decode, Encode};
use ring::digest::{Context, SHA256};
use vez_journal::Format;

use crate::StoreError;
use crate::backend::{NoShow, PersonRecord, Result};
use crate::migrations::{Migrations, require_readable};

/// Each migration converts an item from the previous format to its own format.
pub(super) const MIGRATIONS: Migrations<fn(Item) -> Item> = [
    // Format 4: batches say who caused their events. Older batches stay as they are.
    std::convert::identity,
];

pub(super) const FIRST_LINE: &[u8; 11] = b"Vez backup\n";

/// Several times the largest real item. Limits how much a damaged length makes the reader load.
const MAX_ITEM_BYTES: u32 = 256 << 20;

#[derive(Encode, Decode)]
#[cbor(flat)]
#[rustfmt::skip]
pub(super) enum Item {
    #[n(0)] Format(#[n(0)] u32),
    #[n(1)] Value(#[n(0)] String, #[n(1)] ByteVec),
    #[n(2)] Sale(#[n(0)] String, #[n(1)] ByteArray<8>),
    /// The next batches of the most recent `Sale`, each as its time and its events.
    #[n(3)] Batches(#[n(0)] Vec<(i64, ByteVec)>),
    #[n(4)] People(#[n(0)] Vec<Person>),
    #[n(5)] End(#[n(0)] ByteVec),
    /// The most recent `Sale` was archived up to this position and hash. Since format 4.
    #[n(6)] Start(#[n(0)] i64, #[n(1)] ByteArray<32>),
}

#[derive(Encode, Decode)]
#[rustfmt::skip]
pub(super) struct Person {
    #[n(0)] pub id: ByteArray<16>,
    #[n(1)] pub is_buyer: bool,
    #[n(2)] pub record: ByteVec,
    #[n(3)] pub keys: Vec<(ByteArray<32>, ByteArray<16>)>,
    #[n(4)] pub sales: Vec<ByteArray<8>>,
    /// Each no-show's sale, hold, time and expiry.
    #[n(5)] pub no_shows: Vec<(ByteArray<8>, u32, i64, i64)>,
}

impl From<(PersonRecord, Vec<NoShow>)> for Person {
    fn from((person, no_shows): (PersonRecord, Vec<NoShow>)) -> Self {
        Self {
            id: person.id.into(),
            is_buyer: person.is_buyer,
            record: person.record.into(),
            keys: person
                .keys
                .into_iter()
                .map(|(key, group_id)| (key.into(), group_id.into()))
                .collect(),
            sales: person.sales.into_iter().map(|sale| sale.0.into()).collect(),
            no_shows: no_shows
                .into_iter()
                .map(|one| (one.sale.0.into(), one.hold, one.at, one.until))
                .collect(),
        }
    }
}

/// Whether the file starts with a backup's first line.
pub fn is_backup(file: impl Read) -> bool {
    Hashed::open(file).is_ok()
}

/// Verifies the whole file, and returns its format and its checksum.
pub(super) fn check(file: impl Read) -> Result<(Format, Vec<u8>)> {
    let mut file = Hashed::open(file)?;
    let Item::Format(format) = file.next()? else { return Err(damaged()) };
    require_readable(format)?;
    loop {
        let checksum = file.checksum();
        if let Item::End(recorded) = file.next()? {
            let is_whole = *recorded == checksum && file.take(1)?.is_empty();
            return if is_whole { Ok((format, checksum)) } else { Err(damaged()) };
        }
    }
}

/// A file, and the hash of all that has been read from it or written to it.
pub(super) struct Hashed<F>(F, Context);

impl<F> Hashed<F> {
    pub fn new(file: F) -> Self {
        Self(file, Context::new(&SHA256))
    }

    pub fn checksum(&self) -> Vec<u8> {
        self.1.clone().finish().as_ref().to_vec()
    }
}

impl<F: Write> Hashed<F> {
    pub fn put(&mut self, item: &Item) -> Result<()> {
        let bytes = minicbor::to_vec(item).expect("writing to a vector cannot fail");
        let length = u32::try_from(bytes.len())
            .ok()
            .filter(|&length| length <= MAX_ITEM_BYTES)
            .ok_or_else(|| unusable("a batch is too large for a backup"))?;
        self.write(&length.to_be_bytes())?;
        self.write(&bytes)
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.1.update(bytes);
        self.0.write_all(bytes).map_err(|error| unusable(format!("cannot write the file: {error}")))
    }
}

impl<F: Read> Hashed<F> {
    pub fn open(file: F) -> Result<Self> {
        let mut file = Self::new(file);
        let is_backup = file.take(FIRST_LINE.len() as u64)? == FIRST_LINE;
        is_backup.then_some(file).ok_or_else(|| unusable("the file was not made by `vez backup`"))
    }

    pub fn next(&mut self) -> Result<Item> {
        let length = u32::from_be_bytes(self.take(4)?.try_into().map_err(|_| damaged())?);
        if length > MAX_ITEM_BYTES {
            return Err(damaged());
        }
        minicbor::decode(&self.take(length.into())?).map_err(|_| damaged())
    }

    /// Allocates only for the bytes that are really in the file, since `length` may be damaged.
    fn take(&mut self, length: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = self.0.by_ref().take(length).read_to_end(&mut bytes);
        read.map_err(|error| unusable(format!("cannot read the file: {error}")))?;
        self.1.update(&bytes);
        Ok(bytes)
    }
}

pub(super) fn unusable(cause: impl Into<String>) -> StoreError {
    StoreError::Unusable(cause.into())
}

pub(super) fn damaged() -> StoreError {
    unusable("the file is damaged or cut short")
}
