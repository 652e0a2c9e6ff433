//! Rows under sequential keys, stored densely and cloned cheaply.

use std::collections::BTreeMap;
use std::sync::Arc;

use minicbor::{Decode, Decoder, Encode, Encoder, decode, encode};

/// Pages are small: during a snapshot, the sale may wait while polls copy thousands of them.
const PAGE_BYTES: usize = 2_560;

/// A clone shares its pages until one side writes to them, so a snapshot of millions of rows does
/// not stall the sale. A page is freed with its last row.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Table<T> {
    pages: BTreeMap<u32, Arc<Page<T>>>,
    len: u64,
}

#[derive(Clone, Debug)]
struct Page<T> {
    /// The first page grows as rows are added, so that a small sale uses little memory.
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
    const PAGE_ROWS: u32 = PAGE_BYTES.div_ceil(size_of::<Option<T>>()) as u32;

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn get(&self, key: u32) -> Option<&T> {
        let (number, slot) = Self::locate(key);
        self.pages.get(&number)?.rows.get(slot)?.as_ref()
    }

    pub fn get_mut(&mut self, key: u32) -> Option<&mut T> {
        let (number, slot) = Self::locate(key);
        Arc::make_mut(self.pages.get_mut(&number)?).rows.get_mut(slot)?.as_mut()
    }

    pub fn insert(&mut self, key: u32, row: T) {
        let (number, slot) = Self::locate(key);
        let page = self
            .pages
            .entry(number)
            .or_insert_with(|| Arc::new(Page { rows: Vec::new(), filled: 0 }));
        let page = Arc::make_mut(page);
        if slot >= page.rows.len() {
            // Only the first page can belong to a small table.
            let full = Self::PAGE_ROWS as usize;
            let length = if number == 0 { (slot + 1).next_power_of_two().min(full) } else { full };
            page.rows.reserve_exact(length - page.rows.len());
            page.rows.resize(length, None);
        }
        if page.rows[slot].replace(row).is_none() {
            page.filled += 1;
            self.len += 1;
        }
    }

    pub fn remove(&mut self, key: u32) -> Option<T> {
        let (number, slot) = Self::locate(key);
        let page = Arc::make_mut(self.pages.get_mut(&number)?);
        let row = page.rows.get_mut(slot)?.take()?;
        page.filled -= 1;
        self.len -= 1;
        if page.filled == 0 {
            self.pages.remove(&number);
        }
        Some(row)
    }

    /// Decodes a table, and calls `adjust` on each row as it is read.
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

    /// Encodes the table and drops each written page, so that a clone need not copy that page.
    pub fn drain_into<W: encode::Write>(
        self,
        encoder: &mut Encoder<W>,
    ) -> Result<(), encode::Error<W::Error>>
    where
        T: Encode<()>,
    {
        encoder.map(self.len)?;
        for (number, page) in self.pages {
            for (key, row) in Self::rows_of(number, &page) {
                encoder.u32(key)?.encode(row)?;
            }
        }
        Ok(())
    }

    /// The rows from `first` on, in key order.
    pub fn iter_from(&self, first: u32) -> impl Iterator<Item = (u32, &T)> {
        self.pages
            .range(Self::locate(first).0..)
            .flat_map(|(&number, page)| Self::rows_of(number, page))
            .skip_while(move |&(key, _)| key < first)
    }

    fn rows_of(number: u32, page: &Page<T>) -> impl Iterator<Item = (u32, &T)> {
        let rows = (0..Self::PAGE_ROWS).zip(&page.rows);
        rows.filter_map(move |(slot, row)| {
            row.as_ref().map(|row| (number * Self::PAGE_ROWS + slot, row))
        })
    }

    /// The number of a key's page, and the key's slot in that page.
    fn locate(key: u32) -> (u32, usize) {
        (key / Self::PAGE_ROWS, (key % Self::PAGE_ROWS) as usize)
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_a_map_whose_clone_stands_still() {
        // Neither page size divides the range of keys evenly, so the last page is partial.
        fn check<T: Clone + PartialEq + std::fmt::Debug>(row: fn(u32) -> T) {
            let keys = (0..3_000).map(|step| step * 7_919 % 2_003).chain([u32::MAX, u32::MAX - 1]);
            let (mut table, mut map, mut clones) = (Table::default(), BTreeMap::new(), Vec::new());
            for key in keys {
                assert_eq!(table.get(key), map.get(&key));
                if table.remove(key).and(map.remove(&key)).is_none() {
                    table.insert(key, row(key));
                    map.insert(key, row(key));
                }
                if key % 500 == 0 || key == u32::MAX - 1 {
                    clones.push((table.clone(), map.clone()));
                }
            }
            for (table, map) in clones {
                assert_eq!(table.len(), map.len() as u64);
                assert!(table.iter_from(700).eq(map.range(700..).map(|(&key, row)| (key, row))));
            }
        }
        check(|key| key);
        check(|key| [key; 11]);
    }

    #[test]
    fn draining_gives_the_usual_bytes_and_lets_go_of_pages_on_the_way() {
        /// Records whether the first page was released while the last was still shared.
        struct PageWatcher<'a>(&'a Table<u32>, Vec<u8>, bool);
        impl encode::Write for PageWatcher<'_> {
            type Error = std::convert::Infallible;
            fn write_all(&mut self, bytes: &[u8]) -> Result<(), Self::Error> {
                self.1.extend(bytes);
                self.2 |= self.0.pages.values().map(Arc::strong_count).eq([1, 2]);
                Ok(())
            }
        }
        let mut table = Table::default();
        [7, 9, 70_000].into_iter().for_each(|key| table.insert(key, key));
        let mut encoder = Encoder::new(PageWatcher(&table, Vec::new(), false));
        table.clone().drain_into(&mut encoder).unwrap();
        let PageWatcher(_, bytes, let_go) = encoder.into_writer();
        assert_eq!((bytes, let_go), (minicbor::to_vec(&table).unwrap(), true));
    }
}
