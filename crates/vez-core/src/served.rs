//! Whose turn it is, so that a busy server can answer them ahead of the crowd.

use roaring::RoaringBitmap;
use vez_journal::{EntryNumber, Number};

use crate::Sale;

/// The places and entries that have a turn, an offer or an open hold.
#[derive(Clone, Debug, Default)]
pub struct BeingServed {
    places: RoaringBitmap,
    entries: RoaringBitmap,
}

impl BeingServed {
    pub fn has_place(&self, place: Number) -> bool {
        self.places.contains(place.0)
    }

    pub fn has_entry(&self, entry: EntryNumber) -> bool {
        self.entries.contains(entry.0)
    }
}

impl Sale {
    pub fn being_served(&self) -> BeingServed {
        BeingServed {
            places: self.line.index().being_served.clone(),
            entries: self.waitlist.index().being_served.clone(),
        }
    }
}
