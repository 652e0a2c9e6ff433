//! A map for numbers that are mostly consecutive. It takes half the memory of a hash map, and never
//! needs a second copy to grow.

use std::collections::HashMap;

/// Small, since an altered export can put each number on a page of its own.
const PAGE: u32 = 16;

#[derive(Debug)]
pub(super) struct Rows<T>(HashMap<u32, Box<[Option<T>; PAGE as usize]>>);

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T> Rows<T> {
    pub fn get(&self, key: u32) -> Option<&T> {
        self.0.get(&(key / PAGE))?[(key % PAGE) as usize].as_ref()
    }

    pub fn get_mut(&mut self, key: u32) -> Option<&mut T> {
        self.0.get_mut(&(key / PAGE))?[(key % PAGE) as usize].as_mut()
    }

    pub fn insert(&mut self, key: u32, row: T) {
        self.0.entry(key / PAGE).or_default()[(key % PAGE) as usize] = Some(row);
    }

    pub fn remove(&mut self, key: u32) -> Option<T> {
        let page = self.0.get_mut(&(key / PAGE))?;
        let row = page[(key % PAGE) as usize].take();
        if page.iter().all(Option::is_none) {
            self.0.remove(&(key / PAGE));
        }
        row
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        self.0.iter().flat_map(|(&page, rows)| {
            (0..PAGE)
                .zip(&rows[..])
                .filter_map(move |(slot, row)| Some((page * PAGE + slot, row.as_ref()?)))
        })
    }
}
