//! What can be known of the sales without asking their tasks: their settings, their aliases, and
//! which of them follow a shop's health.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{RwLock, RwLockReadGuard};

use vez_core::{Moment, Sale, SaleState, SaleView, Settings, Shared};
use vez_store::Incarnation;

use crate::load::Fault;

/// It shows only what has been stored. A sale that meets a fault stays listed as it last was.
#[derive(Debug, Default)]
pub(crate) struct Listings(RwLock<State>);

#[derive(Debug, Default)]
struct State {
    sales: BTreeMap<Incarnation, Listing>,
    aliases: BTreeMap<String, BTreeSet<(Precedence, Incarnation)>>,
    probed: BTreeSet<Incarnation>,
    down: BTreeSet<Incarnation>,
    /// Those of them that have a batch which this version cannot read.
    unreadable: BTreeSet<Incarnation>,
}

#[derive(Debug)]
struct Listing {
    settings: Shared<Settings>,
    state: SaleState,
}

/// Where a sale stands among those of its alias. The greatest is the one meant: the running sale
/// that began last, or else the next to begin, or else the last to have closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Closed(Option<Moment>),
    Coming(std::cmp::Reverse<Option<Moment>>),
    Running(Option<Moment>),
}

impl Listing {
    fn precedence(&self) -> Precedence {
        let begins_at = self.settings.lobby_opens_at.or(self.settings.opens_at);
        match self.state {
            SaleState::Closed => Precedence::Closed(self.settings.closes_at.or(begins_at)),
            SaleState::Scheduled => Precedence::Coming(std::cmp::Reverse(begins_at)),
            SaleState::Lobby | SaleState::Open | SaleState::Paused => {
                Precedence::Running(begins_at)
            }
        }
    }
}

impl Listings {
    pub fn update(&self, incarnation: Incarnation, sale: &Sale) {
        let SaleView { settings, state, .. } = sale.overview();
        let is_known = |listing: &Listing| {
            listing.state == state && std::ptr::eq(&*listing.settings, &*settings)
        };
        if !self.read().sales.get(&incarnation).is_some_and(is_known) {
            self.replace(incarnation, Some(Listing { settings, state }));
        }
    }

    pub fn remove(&self, sale: Incarnation) {
        self.replace(sale, None);
        self.set_fault(sale, None);
    }

    pub fn set_fault(&self, sale: Incarnation, fault: Option<&Fault>) {
        let State { down, unreadable, .. } = &mut *self.0.write().expect("no holder panics");
        let is_unreadable = matches!(fault, Some(Fault::Unreadable(_)));
        for (set, is_member) in [(down, fault.is_some()), (unreadable, is_unreadable)] {
            if is_member {
                set.insert(sale)
            } else {
                set.remove(&sale)
            };
        }
    }

    pub fn has_unreadable(&self) -> bool {
        !self.read().unreadable.is_empty()
    }

    pub fn is_down(&self, sale: Incarnation) -> bool {
        self.read().down.contains(&sale)
    }

    /// Whether a sale has been down since the start, so that its alias is not known.
    pub fn has_unlisted(&self) -> bool {
        let state = self.read();
        state.down.iter().any(|sale| !state.sales.contains_key(sale))
    }

    pub fn settings(&self, sale: Incarnation) -> Option<Shared<Settings>> {
        Some(self.read().sales.get(&sale)?.settings.clone())
    }

    /// The sale that `alias` means, and then the one that it meant before.
    pub fn under(&self, alias: &str) -> Vec<Incarnation> {
        let state = self.read();
        let mut sales = state.aliases.get(alias).into_iter().flatten().rev();
        let (meant, before) = (
            sales.next(),
            sales.find(|(precedence, _)| !matches!(precedence, Precedence::Coming(_))),
        );
        meant.into_iter().chain(before).map(|&(_, sale)| sale).collect()
    }

    pub fn probed(&self) -> Vec<Incarnation> {
        self.read().probed.iter().copied().collect()
    }

    fn replace(&self, sale: Incarnation, new: Option<Listing>) {
        let state = &mut *self.0.write().expect("no holder panics");
        if let Some(old) = state.sales.remove(&sale)
            && let Some(alias) = &old.settings.alias
            && let Some(sales) = state.aliases.get_mut(alias)
        {
            sales.remove(&(old.precedence(), sale));
            state.aliases.retain(|_, sales| !sales.is_empty());
        }
        state.probed.remove(&sale);
        let Some(new) = new else { return };
        if let Some(alias) = &new.settings.alias {
            state.aliases.entry(alias.clone()).or_default().insert((new.precedence(), sale));
        }
        if new.settings.line.health.is_some() && matches!(new.precedence(), Precedence::Running(_))
        {
            state.probed.insert(sale);
        }
        state.sales.insert(sale, new);
    }

    fn read(&self) -> RwLockReadGuard<'_, State> {
        self.0.read().expect("no holder panics")
    }
}
