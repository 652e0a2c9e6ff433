//! Copying a whole store into a file, and from that into any empty store.
//!
//! The file is a line of text, and then items in CBOR, each after its length as four bytes,
//! big-endian. The last item is the SHA-256 of all that comes before it. Snapshots are left out.

use std::collections::BTreeSet;
use std::io::{Read, Seek, Write};

use minicbor::bytes::{ByteArray, ByteVec};
use minicbor::{Decode, Encode};
use ring::digest::{Context, SHA256};

use crate::backend::{Dossier, NoShow, Result};
use crate::{Appended, Batch, FORMAT, Head, Incarnation, SaleEntry, Store, StoreError, Trouble};

const FIRST_LINE: &[u8; 11] = b"Vez backup\n";

/// An item takes no further batch once it has this much.
const ITEM_BYTES: usize = 16 << 20;

/// Several times that and the largest import. A damaged length must not make a reader take more.
const MAX_ITEM_BYTES: u32 = 256 << 20;

/// While this value is not empty, the store has only part of the backup whose checksum it is.
const RESTORING: &str = "restoring";

#[derive(Encode, Decode)]
#[cbor(flat)]
enum Item {
    #[n(0)]
    Format(#[n(0)] u32),
    #[n(1)]
    Value(#[n(0)] String, #[n(1)] ByteVec),
    #[n(2)]
    Sale(#[n(0)] String, #[n(1)] ByteArray<8>),
    /// The next of the last sale's, each as its time and its events.
    #[n(3)]
    Batches(#[n(0)] Vec<(i64, ByteVec)>),
    #[n(4)]
    People(#[n(0)] Vec<Person>),
    #[n(5)]
    End(#[n(0)] ByteVec),
}

#[derive(Encode, Decode)]
struct Person {
    #[n(0)]
    id: ByteArray<16>,
    #[n(1)]
    is_buyer: bool,
    #[n(2)]
    record: ByteVec,
    #[n(3)]
    keys: Vec<(ByteArray<32>, ByteArray<16>)>,
    #[n(4)]
    sales: Vec<ByteArray<8>>,
    /// Each one's sale, hold, time and end.
    #[n(5)]
    no_shows: Vec<(ByteArray<8>, u32, i64, i64)>,
}

/// What a backup has.
#[derive(Debug, Default)]
pub struct Copied {
    pub sales: usize,
    pub batches: usize,
    pub people: usize,
    /// The sales that are there only as far as their journals could be trusted, each with why.
    pub troubled: Vec<(String, String)>,
}

/// A store that no node will serve until [`Self::finish`].
#[derive(Debug)]
#[must_use]
pub struct Restoring {
    store: Store,
    pub copied: Copied,
}

impl Restoring {
    pub async fn finish(self) -> Result<Copied> {
        self.store.set_value(RESTORING, Vec::new()).await.map(|()| self.copied)
    }
}

impl Store {
    /// Each sale is copied as it stood at some moment. People come last, so all that the journals
    /// name are there.
    pub async fn back_up(&self, file: impl Write) -> Result<Copied> {
        self.require_restored().await?;
        let (mut file, mut copied) = (Sealed::new(file), Copied::default());
        file.write(FIRST_LINE)?;
        file.put(&Item::Format(FORMAT))?;
        for (name, value) in self.commons.values().await? {
            if name != RESTORING {
                file.put(&Item::Value(name, value.into()))?;
            }
        }
        for sale in self.sales().await? {
            self.back_up_sale(&sale, &mut file, &mut copied).await?;
        }
        let mut from = None;
        loop {
            let (people, next) = self.people.page(from).await?;
            copied.people += people.len();
            file.put(&Item::People(people.into_iter().map(Person::from).collect()))?;
            let Some(next) = next else { break };
            from = Some(next);
        }
        file.put(&Item::End(file.checksum().into()))?;
        Ok(copied)
    }

    async fn back_up_sale(
        &self,
        sale: &SaleEntry,
        file: &mut Sealed<impl Write>,
        copied: &mut Copied,
    ) -> Result<()> {
        let mut head = Head::start(&sale.id, sale.incarnation);
        loop {
            let tail = self.read_after(sale.incarnation, head).await?;
            let last = tail.batches.last().map(Batch::head);
            if last.is_some() {
                if head.position == 0 {
                    file.put(&Item::Sale(sale.id.clone(), sale.incarnation.0.into()))?;
                    copied.sales += 1;
                }
                copied.batches += tail.batches.len();
                let mut batches = tail.batches.into_iter().peekable();
                while batches.peek().is_some() {
                    let mut bytes = 0;
                    let next = || {
                        let batch = batches.next_if(|_| bytes < ITEM_BYTES)?;
                        bytes += batch.events.len();
                        Some((batch.at, batch.events.into()))
                    };
                    file.put(&Item::Batches(std::iter::from_fn(next).collect()))?;
                }
            }
            if let Some(last) = last.filter(|_| !tail.is_end) {
                head = last;
                continue;
            }
            if let Some(Trouble::Halted(reason) | Trouble::Damaged(reason)) = tail.trouble {
                copied.troubled.push((sale.id.clone(), reason));
            }
            return Ok(());
        }
    }

    /// Checks the whole file, and then fills this store with it. A restore that was cut short goes
    /// on when it is given the same file again.
    pub async fn restore(&self, mut file: impl Read + Seek) -> Result<Restoring> {
        let checksum = checksum_of(&mut file)?;
        let values = self.commons.values().await?;
        let goes_on = values.iter().any(|(name, value)| name == RESTORING && *value == checksum);
        if !goes_on && (!values.is_empty() || !self.sales().await?.is_empty()) {
            return Err(unusable(
                "the store is not empty; restore into a new file, database or namespace",
            ));
        }
        self.set_value(RESTORING, checksum).await?;
        file.rewind()?;
        let mut sales = BTreeSet::new();
        let (mut file, mut copied, mut current) = (Sealed::open(file)?, Copied::default(), None);
        loop {
            match file.next()? {
                Item::Format(_) => {}
                Item::Value(name, value) => self.set_value(&name, value.into()).await?,
                Item::Sale(id, incarnation) => {
                    let sale = SaleEntry { id, incarnation: Incarnation(*incarnation) };
                    sales.insert(sale.incarnation);
                    current = Some((Head::start(&sale.id, sale.incarnation), sale));
                    copied.sales += 1;
                }
                Item::Batches(batches) => {
                    let (head, sale) = current.as_mut().ok_or_else(damaged)?;
                    copied.batches += batches.len();
                    self.restore_batches(sale, head, batches).await?;
                }
                Item::People(people) => {
                    copied.people += people.len();
                    self.restore_people(people, &sales).await?;
                }
                Item::End(_) => return Ok(Restoring { store: self.clone(), copied }),
            }
        }
    }

    /// Fails on a store that has only part of a backup.
    pub async fn require_restored(&self) -> Result<()> {
        match self.value(RESTORING).await? {
            Some(checksum) if !checksum.is_empty() => Err(unusable(
                "a restore into this store has not finished; run `vez restore` again with the same file",
            )),
            _ => Ok(()),
        }
    }

    async fn restore_batches(
        &self,
        sale: &SaleEntry,
        head: &mut Head,
        batches: Vec<(i64, ByteVec)>,
    ) -> Result<()> {
        let seal = |(at, events): (i64, ByteVec)| {
            let batch = Batch::after(*head, at, events.into());
            *head = batch.head;
            batch
        };
        let batches = Vec::from_iter(batches.into_iter().map(seal));
        let (mut rest, mut appended) = (batches.as_slice(), Appended::Stored);
        if let Some(first) = rest.first().filter(|first| first.head.position == 1) {
            (appended, rest) = (self.journals.create(sale, first).await?, &rest[1..]);
        }
        if appended == Appended::Stored && !rest.is_empty() {
            appended = self.journals.append(sale.incarnation, rest, None).await?;
        }
        match appended {
            Appended::Stored => Ok(()),
            Appended::Refused => Err(unusable("something else is writing to the store")),
        }
    }

    /// Nothing would ever erase someone who is kept only for a sale that is not among `sales`.
    async fn restore_people(
        &self,
        people: Vec<Person>,
        sales: &BTreeSet<Incarnation>,
    ) -> Result<()> {
        let (mut dossiers, mut no_shows) = (Vec::new(), Vec::new());
        for mut person in people {
            person.sales.retain(|sale| sales.contains(&Incarnation(**sale)));
            if person.sales.is_empty() && person.no_shows.is_empty() {
                continue;
            }
            let no_show = |(sale, hold, at, until): (ByteArray<8>, _, _, _)| {
                (*person.id, NoShow { sale: Incarnation(*sale), hold, at, until })
            };
            no_shows.extend(person.no_shows.into_iter().map(no_show));
            dossiers.push(Dossier {
                id: *person.id,
                is_buyer: person.is_buyer,
                record: person.record.into(),
                keys: person.keys.into_iter().map(|(key, stand_in)| (*key, *stand_in)).collect(),
                sales: person.sales.into_iter().map(|sale| Incarnation(*sale)).collect(),
            });
        }
        if !dossiers.is_empty() {
            self.people.add(dossiers, false).await?;
        }
        for (id, no_show) in no_shows {
            self.people.add_no_show(id, no_show).await?;
        }
        Ok(())
    }
}

impl From<(Dossier, Vec<NoShow>)> for Person {
    fn from((person, no_shows): (Dossier, Vec<NoShow>)) -> Self {
        Self {
            id: person.id.into(),
            is_buyer: person.is_buyer,
            record: person.record.into(),
            keys: person
                .keys
                .into_iter()
                .map(|(key, stand_in)| (key.into(), stand_in.into()))
                .collect(),
            sales: person.sales.into_iter().map(|sale| sale.0.into()).collect(),
            no_shows: no_shows
                .into_iter()
                .map(|one| (one.sale.0.into(), one.hold, one.at, one.until))
                .collect(),
        }
    }
}

/// Whether the file begins as a backup does.
pub fn is_backup(file: impl Read) -> bool {
    Sealed::open(file).is_ok()
}

fn checksum_of(file: impl Read) -> Result<Vec<u8>> {
    let mut file = Sealed::open(file)?;
    loop {
        let checksum = file.checksum();
        match file.next()? {
            Item::Format(found) => crate::require_known_format(found)?,
            Item::End(recorded) if *recorded == checksum && file.take(1)?.is_empty() => {
                return Ok(checksum);
            }
            Item::End(_) => return Err(damaged()),
            _ => {}
        }
    }
}

/// A file, and the hash of all that has been read from it or written to it.
struct Sealed<F>(F, Context);

impl<F> Sealed<F> {
    fn new(file: F) -> Self {
        Self(file, Context::new(&SHA256))
    }

    fn checksum(&self) -> Vec<u8> {
        self.1.clone().finish().as_ref().to_vec()
    }
}

impl<F: Write> Sealed<F> {
    fn put(&mut self, item: &Item) -> Result<()> {
        let bytes = minicbor::to_vec(item).expect("writing to a vector cannot fail");
        let length = u32::try_from(bytes.len())
            .ok()
            .filter(|&length| length <= MAX_ITEM_BYTES)
            .ok_or_else(|| unusable("a batch is too large for a backup"))?;
        self.write(&length.to_be_bytes())?;
        self.write(&bytes)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.1.update(bytes);
        self.0.write_all(bytes).map_err(|error| unusable(format!("cannot write the file: {error}")))
    }
}

impl<F: Read> Sealed<F> {
    fn open(file: F) -> Result<Self> {
        let mut file = Self::new(file);
        let is_backup = file.take(FIRST_LINE.len() as u64)? == FIRST_LINE;
        is_backup.then_some(file).ok_or_else(|| unusable("the file was not made by `vez backup`"))
    }

    fn next(&mut self) -> Result<Item> {
        let length = u32::from_be_bytes(self.take(4)?.try_into().map_err(|_| damaged())?);
        if length > MAX_ITEM_BYTES {
            return Err(damaged());
        }
        minicbor::decode(&self.take(length.into())?).map_err(|_| damaged())
    }

    /// Memory follows what the file has, not what it says that it has.
    fn take(&mut self, length: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = self.0.by_ref().take(length).read_to_end(&mut bytes);
        read.map_err(|error| unusable(format!("cannot read the file: {error}")))?;
        self.1.update(&bytes);
        Ok(bytes)
    }
}

fn unusable(cause: impl Into<String>) -> StoreError {
    StoreError::Unusable(cause.into())
}

fn damaged() -> StoreError {
    unusable("the file is damaged or cut short")
}
