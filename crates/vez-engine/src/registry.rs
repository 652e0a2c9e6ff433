//! What the engine and the sales' tasks share.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use vez_store::SaleEntry;

use crate::PendingWork;
use crate::directory::Directory;
use crate::listings::Listings;
use crate::room::Room;

#[derive(Debug, Default)]
pub(crate) struct Registry {
    pub directory: Directory,
    pub listings: Listings,
    pub pending_work: PendingWork,
    /// Whether the store may have a deleted sale's rows.
    pub needs_clearing: AtomicBool,
    pub room: Arc<Room>,
}

impl Registry {
    /// Forgets a sale that has been deleted.
    pub fn remove(&self, sale: &SaleEntry) {
        self.directory.remove(sale);
        self.listings.remove(sale.incarnation);
        self.needs_clearing.store(true, Ordering::Relaxed);
    }
}
