//! The set of running sales.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use ring::hmac;
use tokio::sync::{Mutex, watch};
use tokio::task::{JoinHandle, JoinSet};
use vez_core::{Actor, Channel, Command, Moment, Refusal, Sale, Seed, Settings, Shared};
use vez_store::{Appended, Batch, Cursor, Head, Incarnation, SaleEntry, Store};

use crate::EngineError;
use crate::PendingWork;
use crate::SaleHandle;
use crate::heartbeat::Heartbeat;
use crate::load::{Backlog, Fault, Journal, Loaded, Reached};
use crate::random_bytes;
use crate::registry::Registry;
use crate::task::Task;

/// Every sale is kept in memory, with a task of its own.
const MAX_SALES: usize = 10_000;

/// Cheap to clone. Call [`Engine::stop`] to end it.
#[derive(Clone, Debug)]
pub struct Engine(pub(crate) Arc<Inner>);

#[derive(Debug)]
pub(crate) struct Inner {
    pub store: Store,
    pub heartbeat: Arc<Heartbeat>,
    secret: hmac::Key,
    pub registry: Arc<Registry>,
    /// The encoded settings from the file, as this node last stored them.
    pub applied_config: Mutex<Option<Vec<u8>>>,
    pub rounds: watch::Sender<Rounds>,
    /// Held while a sale is created or deleted.
    changing: Mutex<()>,
    housekeeping: Mutex<Vec<JoinHandle<()>>>,
}

/// Counts the rounds of polling the store for changes, and keeps the last round's result.
#[derive(Debug, Default)]
pub(crate) struct Rounds {
    pub begun: u64,
    pub ended: u64,
    pub failure: Option<EngineError>,
}

/// What a sale's task starts from.
pub(crate) type State = Result<Box<Loaded>, Fault>;

impl Engine {
    /// Loads every sale. A sale with a damaged journal is halted, and the other sales run.
    pub async fn start(store: Store, channels: Arc<[Channel]>) -> Result<Self, EngineError> {
        store.require_restored().await?;
        let heartbeat = Arc::new(Heartbeat::new(store.clone()).await?);
        let secret = hmac::Key::new(hmac::HMAC_SHA256, &heartbeat.secret);
        let engine = Self(Arc::new(Inner {
            store: store.clone(),
            heartbeat: heartbeat.clone(),
            secret,
            registry: Arc::default(),
            applied_config: Mutex::default(),
            rounds: watch::Sender::default(),
            changing: Mutex::default(),
            housekeeping: Mutex::default(),
        }));
        engine.pending_work().set_channels(channels);
        engine.0.registry.needs_clearing.store(true, Ordering::Relaxed);
        let mut cursor = Cursor::default();
        store.changes(&mut cursor).await?;
        let sales = engine.load_all(store.sales().await?).await;
        // Beat after loading, so that the loading time counts as part of the outage.
        heartbeat.beat().await?;
        for (entry, state) in
            sales.into_iter().filter(|(_, state)| !matches!(state, Err(Fault::Deleted)))
        {
            engine.spawn(entry, state);
        }
        let mut tasks = vec![
            tokio::spawn(heartbeat.keep_beating()),
            tokio::spawn(engine.0.registry.room.clone().keep_watching(store.clone())),
            tokio::spawn(engine.clone().keep_sweeping()),
        ];
        tasks
            .extend(store.is_shared().then(|| tokio::spawn(engine.clone().keep_following(cursor))));
        *engine.0.housekeeping.lock().await = tasks;
        Ok(engine)
    }

    /// Looks only among the sales that this node already knows. See [`Self::find`].
    pub fn sale(&self, id: &str) -> Option<SaleHandle> {
        self.0.registry.directory.by_id(id)
    }

    pub fn sale_by_incarnation(&self, incarnation: Incarnation) -> Option<SaleHandle> {
        self.0.registry.directory.by_incarnation(incarnation)
    }

    /// Returns the sale with this id. For an alias, returns its current sale and then its previous
    /// sale, whose last checkouts may still be running.
    pub fn sales_named(&self, name: &str) -> Vec<SaleHandle> {
        self.sale(name)
            .map_or_else(|| self.handles(self.0.registry.listings.under(name)), |sale| vec![sale])
    }

    /// Whether the sale is halted or its store is failing, as opposed to being busy.
    pub fn is_down(&self, sale: &SaleHandle) -> bool {
        self.0.heartbeat.problem().is_some() || self.0.registry.listings.is_down(sale.incarnation())
    }

    /// Whether a sale failed to load, so that an unknown name may be its alias.
    pub fn may_miss_an_alias(&self) -> bool {
        self.0.registry.listings.has_unlisted()
    }

    /// The running sales that probe a shop's health.
    pub fn probed_sales(&self) -> Vec<SaleHandle> {
        self.handles(self.0.registry.listings.probed())
    }

    /// The sale's last settings, without asking its task. The stock in them is not live.
    pub fn settings_of(&self, sale: &SaleHandle) -> Result<Shared<Settings>, EngineError> {
        self.0.registry.listings.settings(sale.incarnation()).ok_or(EngineError::Interrupted)
    }

    /// All sales, sorted by id.
    pub fn sales(&self) -> Vec<SaleHandle> {
        self.0.registry.directory.all()
    }

    /// Why this node is not ready for requests, or `None` if it is ready.
    pub fn problem(&self) -> Option<&'static str> {
        const UNREADABLE: &str =
            "this Vez is too old: a sale has events that it cannot read. Upgrade this node";
        self.0
            .heartbeat
            .problem()
            .or_else(|| self.0.registry.listings.has_unreadable().then_some(UNREADABLE))
    }

    pub fn pending_work(&self) -> &PendingWork {
        &self.0.registry.pending_work
    }

    pub fn store(&self) -> &Store {
        &self.0.store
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

    /// Creates the sale, or replaces its settings. Also returns whether the sale was created.
    pub async fn put(
        &self,
        id: String,
        settings: Settings,
        actor: Actor,
    ) -> Result<(SaleHandle, bool), EngineError> {
        self.exclusively(move |engine| async move {
            engine.require_free_alias(&id, &settings)?;
            let configure = async |sale: SaleHandle| {
                let command = Command::Configure { settings: Box::new(settings.clone()) };
                let sale = sale.acting_as(actor);
                sale.run(command, None, |_, _, _| ()).await.map(|()| (sale, false))
            };
            if let Some(sale) = engine.sale(&id) {
                let configured = configure(sale).await;
                // If another node has just deleted the sale, continue and create it.
                if engine.sale(&id).is_some() {
                    return configured;
                }
            }
            if let Some(sale) = engine.create(id.clone(), settings.clone(), actor).await? {
                return Ok((sale, true));
            }
            // The sale exists: another node created it, or an earlier try that seemed to fail did.
            let stored = engine.0.store.sales().await?.into_iter().filter(|stored| stored.id == id);
            engine.adopt(stored.collect()).await?;
            configure(engine.sale(&id).ok_or(EngineError::Interrupted)?).await
        })
        .await
    }

    /// Like [`Self::put`], but returns `None` if a sale has this id.
    pub async fn put_new(
        &self,
        id: String,
        settings: Settings,
        actor: Actor,
    ) -> Result<Option<SaleHandle>, EngineError> {
        self.exclusively(move |engine| async move {
            engine.require_free_alias(&id, &settings)?;
            engine.create(id, settings, actor).await
        })
        .await
    }

    /// Removes the sale with its whole journal.
    pub async fn delete(&self, sale: SaleHandle) -> Result<(), EngineError> {
        self.exclusively(|engine| async move {
            engine.0.store.delete_sale(sale.incarnation()).await?;
            engine.0.registry.directory.remove(sale.entry());
            sale.stop().await;
            engine.0.registry.remove(sale.entry());
            tracing::info!(sale = sale.id(), "deleted the sale");
            Ok(())
        })
        .await
    }

    /// Answers the waiting requests, ends every sale's task, and writes a last heartbeat.
    pub async fn stop(&self) {
        for task in self.0.housekeeping.lock().await.drain(..) {
            task.abort();
            task.await.ok();
        }
        let _changing = self.0.changing.lock().await;
        JoinSet::from_iter(self.sales().into_iter().map(|sale| async move { sale.stop().await }))
            .join_all()
            .await;
        self.0.heartbeat.beat().await.ok();
    }

    /// Runs one change of the directory at a time. It finishes even if the caller is cancelled.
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

    /// Returns `None` if the store already has a sale with this id.
    async fn create(
        &self,
        id: String,
        settings: Settings,
        actor: Actor,
    ) -> Result<Option<SaleHandle>, EngineError> {
        if self.0.registry.directory.len() >= MAX_SALES {
            return Err(Refusal::LimitReached {
                what: "the number of sales",
                limit: MAX_SALES as u64,
            }
            .into());
        }
        let (now, downtime) = self.0.heartbeat.read().await?;
        let (sale, events) = Sale::create_in(
            self.0.store.format(),
            actor,
            now,
            settings,
            downtime,
            Seed(random_bytes()),
        )?;
        let entry = SaleEntry { id, incarnation: Incarnation(random_bytes()) };
        let first =
            Batch::after(Head::start(&entry.id, entry.incarnation), now.0, events.to_bytes());
        if self.0.store.create_sale(&entry, &first).await? == Appended::Refused {
            return Ok(None);
        }
        tracing::info!(sale = entry.id, "created the sale");
        let loaded = Loaded {
            sale,
            at: Reached { head: first.head(), recovered_at: 0 },
            backlog: Backlog::default(),
        };
        Ok(Some(self.spawn(entry, Ok(Box::new(loaded)))))
    }

    /// Starts the sale's task. If a sale with this id is already running, returns that one instead.
    pub(crate) fn spawn(&self, entry: SaleEntry, state: State) -> SaleHandle {
        let (registry, (handle, inbox)) = (&self.0.registry, SaleHandle::new(entry.clone()));
        if let Err(known) = registry.directory.add(&handle) {
            return known;
        }
        match &state {
            Ok(loaded) => registry.listings.update(entry.incarnation, &loaded.sale),
            Err(fault) => registry.listings.set_fault(entry.incarnation, Some(fault)),
        }
        let (journal, heartbeat) = (self.journal(entry), self.0.heartbeat.clone());
        tokio::spawn(
            Task::new(journal, heartbeat, registry.clone(), inbox, handle.lanes()).run(state),
        );
        handle
    }

    pub(crate) fn journal(&self, entry: SaleEntry) -> Journal {
        Journal { store: self.0.store.clone(), entry }
    }

    /// Returns the sales' handles, and skips sales that this node does not run.
    pub fn handles(&self, sales: Vec<Incarnation>) -> Vec<SaleHandle> {
        sales.into_iter().filter_map(|sale| self.sale_by_incarnation(sale)).collect()
    }
}
