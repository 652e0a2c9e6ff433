//! An index of the sales' owed notices, open charges and expiry times, so that workers need not ask
//! every sale.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use tokio::sync::watch;
use vez_core::{Channel, Moment, NoticeNumber, Sale};
use vez_store::Incarnation;

/// A channel's name, and whether this is its queue of urgent notices.
type Queue = (String, bool);

/// One sale's part of [`PendingWork`].
#[derive(Debug, Default, PartialEq)]
pub(crate) struct SaleWork {
    newest: BTreeMap<Queue, NoticeNumber>,
    expires_at: Option<Moment>,
    /// See [`Sale::provider_work`].
    provider_work: (bool, bool),
}

impl SaleWork {
    pub fn of(sale: &Sale) -> Self {
        let backlogs = sale.backlogs().into_iter();
        Self {
            newest: backlogs
                .map(|backlog| ((backlog.channel, backlog.urgent), backlog.newest))
                .collect(),
            expires_at: sale.expires_at(),
            provider_work: sale.provider_work(),
        }
    }
}

/// Shows only stored state.
#[derive(Debug, Default)]
pub struct PendingWork {
    state: Mutex<State>,
    news: watch::Sender<()>,
    recoveries: watch::Sender<()>,
}

#[derive(Debug, Default)]
struct State {
    owing: BTreeMap<Queue, BTreeMap<Incarnation, NoticeNumber>>,
    expiries: BTreeMap<Incarnation, Moment>,
    channels: Arc<[Channel]>,
    /// The sales that have charges at a provider, and whether any of those needs a call now.
    charged: BTreeMap<Incarnation, bool>,
}

impl PendingWork {
    /// Each sale adopts these channels before its next step. Returns the previous channels.
    pub fn set_channels(&self, channels: Arc<[Channel]>) -> Arc<[Channel]> {
        std::mem::replace(&mut self.state().channels, channels)
    }

    /// The sales that owe notices in this queue, each with its newest notice.
    pub fn owing(&self, channel: &str, urgent: bool) -> BTreeMap<Incarnation, NoticeNumber> {
        self.state().owing.get(&(channel.to_owned(), urgent)).cloned().unwrap_or_default()
    }

    /// The sales that have charges at a provider. With `only_open`, those that need a call now.
    pub fn charged(&self, only_open: bool) -> Vec<Incarnation> {
        let state = self.state();
        state
            .charged
            .iter()
            .filter(|&(_, &is_open)| is_open || !only_open)
            .map(|(&sale, _)| sale)
            .collect()
    }

    /// Changes whenever a new notice is owed.
    pub fn watch(&self) -> watch::Receiver<()> {
        self.news.subscribe()
    }

    /// Changes whenever a sale is recovered, after which it may owe old notices again.
    pub fn watch_recoveries(&self) -> watch::Receiver<()> {
        self.recoveries.subscribe()
    }

    pub(crate) fn announce_recovery(&self) {
        self.recoveries.send_replace(());
    }

    pub(crate) fn channels(&self) -> Arc<[Channel]> {
        self.state().channels.clone()
    }

    pub(crate) fn expired(&self, now: Moment) -> Vec<Incarnation> {
        self.state().expiries.iter().filter(|&(_, &at)| at <= now).map(|(&sale, _)| sale).collect()
    }

    /// Replaces the sale's `posted` work with `new`.
    pub(crate) fn post(&self, sale: Incarnation, posted: &mut SaleWork, new: SaleWork) {
        if *posted == new {
            return;
        }
        let mut state = self.state();
        for queue in posted.newest.keys() {
            state.owing.entry(queue.clone()).or_default().remove(&sale);
        }
        for (queue, &newest) in &new.newest {
            state.owing.entry(queue.clone()).or_default().insert(sale, newest);
        }
        match new.expires_at {
            Some(at) => state.expiries.insert(sale, at),
            None => state.expiries.remove(&sale),
        };
        match new.provider_work {
            (is_open, true) => state.charged.insert(sale, is_open),
            (_, false) => state.charged.remove(&sale),
        };
        drop(state);
        if new.newest.values().max() > posted.newest.values().max() {
            self.news.send_replace(());
        }
        *posted = new;
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no holder panics")
    }
}
