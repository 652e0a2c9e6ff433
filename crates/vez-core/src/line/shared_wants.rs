//! One copy of each list of wants, for the many places that name the same.

use std::collections::BTreeMap;

use vez_journal::{Shared, Wants};

use super::place::{Extras, Place};

/// The most lists that are shared. Above this, each place keeps its own copy of a new list.
const MAX_LISTS: usize = 4_096;

#[derive(Clone, Debug, Default)]
pub(super) struct SharedWants(BTreeMap<Wants, Shared<Extras>>);

impl SharedWants {
    /// Does nothing if the place's extras contain anything other than wants.
    pub fn share(&mut self, place: &mut Place) {
        let Some(own) = &mut place.extras else { return };
        let Some(wants) = &own.wants else { return };
        match self.0.get(wants) {
            Some(known) if known == own => *own = known.clone(),
            None if self.0.len() < MAX_LISTS
                && **own == (Extras { wants: own.wants.clone(), ..Extras::default() }) =>
            {
                self.0.insert(wants.clone(), own.clone());
            }
            _ => {}
        }
    }
}

/// Always equal: this cache only saves memory, and is not part of a sale's state.
impl PartialEq for SharedWants {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
