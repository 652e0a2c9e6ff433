//! Rows under sequential keys, stored densely and cloned cheaply.

use std::collections::BTreeMap;
use std::sync::Arc;

use minicbor::{Decode, Decoder, Encode, Encoder, decode, encode};

/// Small enough that copying one page takes microseconds.
const PAGE_ROWS: u32 = 256;

/// A clone shares its pages until one side writes to them, so a snapshot of millions of rows does
/// not stall the sale. A page is freed with its last row.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Table<T> {
    pages: BTreeMap<u32, Arc<Page<T>>>,
    len: u64,
}

#[derive(Clone, Debug)]
struct Page<T> {
    /// It grows as far as rows have come, so that a sale with ten places pays for ten.
    rows: Vec<Option<T>>,
    filled: u32,
}

impl<T: PartialEq> PartialEq for Page<T> {
    fn eq(&self, other: &Self) -> bool {
        self.filled == other.filled
            && self.rows.iter().zip(&other.rows).all(|(ours, theirs)| ours == theirs)
            && self.rows.iter().skip(other.rows.len()).all(Option::is_none)
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { pages: BTreeMap::new(), len: 0 }
    }
}

impl<T: Clone> Table<T> {
    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn get(&self, key: u32) -> Option<&T> {
        self.pages.get(&(key / PAGE_ROWS))?.rows.get(slot(key))?.as_ref()
    }

    pub fn get_mut(&mut self, key: u32) -> Option<&mut T> {
        Arc::make_mut(self.pages.get_mut(&(key / PAGE_ROWS))?).rows.get_mut(slot(key))?.as_mut()
    }

    pub fn insert(&mut self, key: u32, row: T) {
        let page = self
            .pages
            .entry(key / PAGE_ROWS)
            .or_insert_with(|| Arc::new(Page { rows: Vec::new(), filled: 0 }));
        let page = Arc::make_mut(page);
        if slot(key) >= page.rows.len() {
            // Only the first page can belong to a small table.
            let length = if key < PAGE_ROWS {
                (slot(key) + 1).next_power_of_two()
            } else {
                PAGE_ROWS as usize
            };
            page.rows.reserve_exact(length - page.rows.len());
            page.rows.resize(length, None);
        }
        if page.rows[slot(key)].replace(row).is_none() {
            page.filled += 1;
            self.len += 1;
        }
    }

    pub fn remove(&mut self, key: u32) -> Option<T> {
        let page = Arc::make_mut(self.pages.get_mut(&(key / PAGE_ROWS))?);
        let row = page.rows.get_mut(slot(key))?.take()?;
        page.filled -= 1;
        self.len -= 1;
        if page.filled == 0 {
            self.pages.remove(&(key / PAGE_ROWS));
        }
        Some(row)
    }

    /// Decodes a table, letting `adjust` see each row as it is read.
    pub fn decode_each<'b, C>(
        decoder: &mut Decoder<'b>,
        context: &mut C,
        mut adjust: impl FnMut(&mut T),
    ) -> Result<Self, decode::Error>
    where
        T: Decode<'b, C>,
    {
        let mut table = Self::default();
        for entry in decoder.map_iter_with(context)? {
            let (key, mut row) = entry?;
            adjust(&mut row);
            table.insert(key, row);
        }
        Ok(table)
    }

    /// The rows from `first` on, in key order.
    pub fn iter_from(&self, first: u32) -> impl Iterator<Item = (u32, &T)> {
        self.pages
            .range(first / PAGE_ROWS..)
            .flat_map(|(&number, page)| {
                let rows = (0..PAGE_ROWS).zip(&page.rows);
                rows.filter_map(move |(slot, row)| Some((number * PAGE_ROWS + slot, row.as_ref()?)))
            })
            .skip_while(move |&(key, _)| key < first)
    }
}

fn slot(key: u32) -> usize {
    (key % PAGE_ROWS) as usize
}

impl<C, T: Clone + Encode<C>> Encode<C> for Table<T> {
    fn encode<W: encode::Write>(
        &self,
        encoder: &mut Encoder<W>,
        context: &mut C,
    ) -> Result<(), encode::Error<W::Error>> {
        encoder.map(self.len)?;
        for (key, row) in self.iter_from(0) {
            encoder.u32(key)?.encode_with(row, context)?;
        }
        Ok(())
    }
}

impl<'b, C, T: Clone + Decode<'b, C>> Decode<'b, C> for Table<T> {
    fn decode(decoder: &mut Decoder<'b>, context: &mut C) -> Result<Self, decode::Error> {
        Self::decode_each(decoder, context, |_| {})
    }
}
