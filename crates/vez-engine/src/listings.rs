//! Facts about the sales that can be read without asking their tasks: their settings, their
//! aliases, and which sales probe a shop's health.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{RwLock, RwLockReadGuard};

use vez_core::{Moment, Sale, SaleState, SaleView, Settings, Shared};
use vez_store::Incarnation;

use crate::load::Fault;

/// Shows only stored state. A sale with a fault keeps its last listing.
#[derive(Debug, Default)]
pub(crate) struct Listings(RwLock<State>);

#[derive(Debug, Default)]
struct State {
    sales: BTreeMap<Incarnation, Listing>,
    aliases: BTreeMap<String, BTreeSet<(Precedence, Incarnation)>>,
    probed: BTreeSet<Incarnation>,
    down: BTreeSet<Incarnation>,
    /// The sales in `down` that have a batch which this version cannot read.
    unreadable: BTreeSet<Incarnation>,
}

#[derive(Debug)]
struct Listing {
    settings: Shared<Settings>,
    state: SaleState,
}

/// Orders the sales that share an alias. The alias means the greatest: the running sale that began
/// last, or else the next sale to begin, or else the sale that closed last.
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

    /// Whether some sale has never loaded, so that its alias is not known.
    pub fn has_unlisted(&self) -> bool {
        let state = self.read();
        state.down.iter().any(|sale| !state.sales.contains_key(sale))
    }

    pub fn settings(&self, sale: Incarnation) -> Option<Shared<Settings>> {
        Some(self.read().sales.get(&sale)?.settings.clone())
    }

    /// The current sale of `alias`, and then its previous sale.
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
