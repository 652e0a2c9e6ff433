//! The set of running sales.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use ring::hmac;
use tokio::sync::{Mutex, watch};
use tokio::task::{JoinHandle, JoinSet};
use vez_core::{Channel, Command, Event, Moment, Refusal, Sale, Seed, Settings, Shared};
use vez_store::{Appended, Batch, Cursor, Head, Incarnation, SaleEntry, Store};

use crate::following::Rounds;
use crate::load::{Fault, Journal, Loaded, Mark};
use crate::pulse::Pulse;
use crate::snapshots::Backlog;
use crate::task::Task;
use crate::{Board, EngineError, SaleHandle, random_bytes};

/// Every sale is kept in memory, with a task of its own.
const MAX_SALES: usize = 10_000;

/// Cheap to clone. Call [`Engine::stop`] to end it.
#[derive(Clone, Debug)]
pub struct Engine(pub(crate) Arc<Inner>);

#[derive(Debug)]
pub(crate) struct Inner {
    pub store: Store,
    pub pulse: Arc<Pulse>,
    secret: hmac::Key,
    /// Kept ready, since an import hashes with it hundreds of thousands of times.
    pub people_secret: hmac::Key,
    board: Arc<Board>,
    /// The record of the file, as this node last stored it.
    pub filed: Mutex<Option<Vec<u8>>>,
    pub rounds: watch::Sender<Rounds>,
    /// Held while a sale is made or deleted.
    changing: Mutex<()>,
    housekeeping: Mutex<Vec<JoinHandle<()>>>,
}

/// What a sale's task starts from.
pub(crate) type State = Result<Box<Loaded>, Fault>;

impl Engine {
    /// Loads every sale. One whose journal is damaged is halted, and the others run.
    pub async fn start(store: Store, channels: Arc<[Channel]>) -> Result<Self, EngineError> {
        store.require_restored().await?;
        let pulse = Arc::new(Pulse::new(store.clone()).await?);
        let secret = hmac::Key::new(hmac::HMAC_SHA256, &pulse.secret);
        let engine = Self(Arc::new(Inner {
            store: store.clone(),
            pulse: pulse.clone(),
            people_secret: hmac::Key::new(
                hmac::HMAC_SHA256,
                hmac::sign(&secret, b"people").as_ref(),
            ),
            secret,
            board: Arc::default(),
            filed: Mutex::default(),
            rounds: watch::Sender::default(),
            changing: Mutex::default(),
            housekeeping: Mutex::default(),
        }));
        engine.board().set_channels(channels);
        engine.board().owes_clearing.store(true, Ordering::Relaxed);
        let mut cursor = Cursor::default();
        store.changes(&mut cursor).await?;
        let sales = engine.load_all(store.sales().await?).await;
        // After loading, so that the time it took counts as part of the outage.
        pulse.beat().await?;
        for (entry, state) in
            sales.into_iter().filter(|(_, state)| !matches!(state, Err(Fault::Deleted)))
        {
            engine.spawn(entry, state);
        }
        let mut tasks =
            vec![tokio::spawn(pulse.keep_beating()), tokio::spawn(engine.clone().keep_sweeping())];
        tasks
            .extend(store.is_shared().then(|| tokio::spawn(engine.clone().keep_following(cursor))));
        *engine.0.housekeeping.lock().await = tasks;
        Ok(engine)
    }

    /// Among those that this node knows of. See [`Self::find`].
    pub fn sale(&self, id: &str) -> Option<SaleHandle> {
        self.0.board.directory.by_id(id)
    }

    pub fn sale_by_incarnation(&self, incarnation: Incarnation) -> Option<SaleHandle> {
        self.0.board.directory.by_incarnation(incarnation)
    }

    /// The sale with this id, or else the one that this alias means and then the one that it meant
    /// before, whose last checkouts may still be running.
    pub fn sales_named(&self, name: &str) -> Vec<SaleHandle> {
        self.sale(name)
            .map_or_else(|| self.handles(self.0.board.listings.under(name)), |sale| vec![sale])
    }

    /// Whether the sale is halted or its store is failing, as opposed to being busy.
    pub fn is_down(&self, sale: &SaleHandle) -> bool {
        self.ailment().is_some() || self.0.board.listings.is_down(sale.incarnation())
    }

    /// Whether a name that means no sale may be the alias of one that could not be loaded.
    pub fn may_miss_an_alias(&self) -> bool {
        self.0.board.listings.has_unlisted()
    }

    /// The running sales that follow a shop's health.
    pub fn probed_sales(&self) -> Vec<SaleHandle> {
        self.handles(self.0.board.listings.probed())
    }

    /// As last configured, without a trip to the sale's task. The stock in them is not live.
    pub fn settings_of(&self, sale: &SaleHandle) -> Result<Shared<Settings>, EngineError> {
        self.0.board.listings.settings(sale.incarnation()).ok_or(EngineError::Interrupted)
    }

    /// In order of id.
    pub fn sales(&self) -> Vec<SaleHandle> {
        self.0.board.directory.all()
    }

    /// Why this node cannot serve, if it cannot.
    pub fn ailment(&self) -> Option<&'static str> {
        self.0.pulse.ailment()
    }

    pub fn board(&self) -> &Board {
        &self.0.board
    }

    pub fn now(&self) -> Moment {
        Moment(self.0.store.now())
    }

    /// A secret for one `purpose`, the same for the whole life of the store.
    pub fn secret(&self, purpose: &str) -> [u8; 32] {
        hmac::sign(&self.0.secret, purpose.as_bytes())
            .as_ref()
            .try_into()
            .expect("HMAC-SHA256 gives 32 bytes")
    }

    pub fn require_free_alias(&self, id: &str, settings: &Settings) -> Result<(), Refusal> {
        match &settings.alias {
            Some(alias) if alias == id || self.sale(alias).is_some() => {
                Err(Refusal::invalid("alias", "is the id of a sale, which would hide it"))
            }
            _ => Ok(()),
        }
    }

    /// Makes the sale, or replaces its settings. Says whether it was made.
    pub async fn put(
        &self,
        id: String,
        settings: Settings,
    ) -> Result<(SaleHandle, bool), EngineError> {
        self.exclusively(|engine| async move {
            engine.require_free_alias(&id, &settings)?;
            let configure = async |sale: SaleHandle| {
                let command = Command::Configure { settings: Box::new(settings.clone()) };
                sale.run(command, None, |_, _, _| ()).await.map(|()| (sale, false))
            };
            if let Some(sale) = engine.sale(&id) {
                let configured = configure(sale).await;
                // Unless another node has just deleted it.
                if engine.sale(&id).is_some() {
                    return configured;
                }
            }
            if let Some(sale) = engine.create(id.clone(), settings.clone()).await? {
                return Ok((sale, true));
            }
            // Another node has made it, or an earlier try that seemed to fail.
            let stored = engine.0.store.sales().await?.into_iter().filter(|stored| stored.id == id);
            engine.adopt(stored.collect()).await?;
            configure(engine.sale(&id).ok_or(EngineError::Interrupted)?).await
        })
        .await
    }

    /// Removes the sale with its whole journal.
    pub async fn delete(&self, sale: SaleHandle) -> Result<(), EngineError> {
        self.exclusively(|engine| async move {
            engine.0.store.delete_sale(sale.incarnation()).await?;
            engine.0.board.directory.remove(sale.entry());
            sale.stop().await;
            engine.0.board.remove(sale.entry());
            tracing::info!(sale = sale.id(), "deleted the sale");
            Ok(())
        })
        .await
    }

    /// Answers what is waiting, ends every sale's task, and records the moment.
    pub async fn stop(&self) {
        for task in self.0.housekeeping.lock().await.drain(..) {
            task.abort();
            task.await.ok();
        }
        let _changing = self.0.changing.lock().await;
        JoinSet::from_iter(self.sales().into_iter().map(|sale| async move { sale.stop().await }))
            .join_all()
            .await;
        self.0.pulse.beat().await.ok();
    }

    /// Runs a change of the directory alone, and to its end even if the caller gives up.
    async fn exclusively<T, F>(
        &self,
        change: impl FnOnce(Self) -> F + Send + 'static,
    ) -> Result<T, EngineError>
    where
        T: Send + 'static,
        F: Future<Output = Result<T, EngineError>> + Send,
    {
        let engine = self.clone();
        let task = tokio::spawn(async move {
            let _changing = engine.0.changing.lock().await;
            change(engine.clone()).await
        });
        task.await.unwrap_or(Err(EngineError::Interrupted))
    }

    /// `None` if the store has a sale with this id.
    async fn create(
        &self,
        id: String,
        settings: Settings,
    ) -> Result<Option<SaleHandle>, EngineError> {
        if self.0.board.directory.len() >= MAX_SALES {
            return Err(Refusal::LimitReached {
                what: "the number of sales",
                limit: MAX_SALES as u64,
            }
            .into());
        }
        let (now, downtime) = self.0.pulse.read().await?;
        let (sale, events) = Sale::create(now, settings, downtime, Seed(random_bytes()));
        let entry = SaleEntry { id, incarnation: Incarnation(random_bytes()) };
        let first = Batch::after(
            Head::start(&entry.id, entry.incarnation),
            now.0,
            Event::encode_all(&events),
        );
        if self.0.store.create_sale(&entry, &first).await? == Appended::Refused {
            return Ok(None);
        }
        tracing::info!(sale = entry.id, "created the sale");
        let loaded = Loaded {
            sale,
            at: Mark { head: first.head(), recovered_at: 0 },
            backlog: Backlog::default(),
        };
        Ok(Some(self.spawn(entry, Ok(Box::new(loaded)))))
    }

    /// Gives the sale that has this id afterwards, which may have been there before.
    pub(crate) fn spawn(&self, entry: SaleEntry, state: State) -> SaleHandle {
        let (board, (handle, inbox)) = (&self.0.board, SaleHandle::new(entry.clone()));
        if let Err(known) = board.directory.add(&handle) {
            return known;
        }
        match &state {
            Ok(loaded) => board.listings.update(entry.incarnation, &loaded.sale),
            Err(_) => board.listings.set_down(entry.incarnation, true),
        }
        tokio::spawn(
            Task::new(self.journal(entry), self.0.pulse.clone(), board.clone(), inbox).run(state),
        );
        handle
    }

    pub(crate) fn journal(&self, entry: SaleEntry) -> Journal {
        Journal { store: self.0.store.clone(), entry }
    }

    pub(crate) fn handles(&self, sales: Vec<Incarnation>) -> Vec<SaleHandle> {
        sales.into_iter().filter_map(|sale| self.sale_by_incarnation(sale)).collect()
    }
}
