//! The sales that this node runs.

use std::collections::BTreeMap;
use std::sync::{RwLock, RwLockReadGuard};

use vez_store::{Incarnation, SaleEntry};

use crate::SaleHandle;

#[derive(Debug, Default)]
pub(crate) struct Directory(RwLock<Sales>);

#[derive(Debug, Default)]
struct Sales {
    by_id: BTreeMap<String, SaleHandle>,
    by_incarnation: BTreeMap<Incarnation, SaleHandle>,
}

impl Directory {
    pub fn by_id(&self, id: &str) -> Option<SaleHandle> {
        self.read().by_id.get(id).cloned()
    }

    pub fn by_incarnation(&self, incarnation: Incarnation) -> Option<SaleHandle> {
        self.read().by_incarnation.get(&incarnation).cloned()
    }

    /// All sales, sorted by id.
    pub fn all(&self) -> Vec<SaleHandle> {
        self.read().by_id.values().cloned().collect()
    }

    pub fn len(&self) -> usize {
        self.read().by_id.len()
    }

    /// If a sale already has this id, returns that sale as the error.
    pub fn add(&self, sale: &SaleHandle) -> Result<(), SaleHandle> {
        let mut sales = self.0.write().expect("no holder panics");
        if let Some(known) = sales.by_id.get(sale.id()) {
            return Err(known.clone());
        }
        sales.by_id.insert(sale.id().to_owned(), sale.clone());
        sales.by_incarnation.insert(sale.incarnation(), sale.clone());
        Ok(())
    }

    pub fn remove(&self, sale: &SaleEntry) {
        let mut sales = self.0.write().expect("no holder panics");
        if sales.by_incarnation.remove(&sale.incarnation).is_some() {
            sales.by_id.remove(&sale.id);
        }
    }

    fn read(&self) -> RwLockReadGuard<'_, Sales> {
        self.0.read().expect("no holder panics")
    }
}
