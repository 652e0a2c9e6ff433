//! The set of running sales.

use std::collections::BTreeMap;
use std::sync::{Arc, RwLock, RwLockReadGuard};

use ring::hmac;
use tokio::sync::Mutex;
use tokio::task::JoinHandle;
use vez_core::{Channel, Command, Event, Moment, Refusal, Sale, Seed, Settings, Shared};
use vez_store::{Appended, Batch, Head, Incarnation, SaleEntry, Store};

use crate::load::{Loaded, load};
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
    pulse: Arc<Pulse>,
    secret: hmac::Key,
    /// Kept ready, since an import hashes with it hundreds of thousands of times.
    pub people_secret: hmac::Key,
    board: Arc<Board>,
    sales: RwLock<Directory>,
    /// Held while a sale is made or deleted.
    changing: Mutex<()>,
    housekeeping: Mutex<Vec<JoinHandle<()>>>,
}

#[derive(Debug, Default)]
struct Directory {
    by_id: BTreeMap<String, SaleHandle>,
    by_incarnation: BTreeMap<Incarnation, SaleHandle>,
}

impl Engine {
    /// Loads every sale. One whose journal is damaged is halted, and the others run.
    pub async fn start(store: Store, channels: Arc<[Channel]>) -> Result<Self, EngineError> {
        let secret = store.value_or("secret", random_bytes::<32>().to_vec()).await?;
        let mut sales = Vec::new();
        for entry in store.sales().await? {
            sales.push((load(&store, &entry).await, entry));
        }
        // After loading, so that the time it took counts as part of the outage.
        let pulse = Arc::new(Pulse::new(store.clone()));
        pulse.beat().await?;
        let housekeeping =
            vec![clear_deleted(store.clone()), tokio::spawn(pulse.clone().keep_beating())];
        let secret = hmac::Key::new(hmac::HMAC_SHA256, &secret);
        let engine = Self(Arc::new(Inner {
            store,
            pulse,
            people_secret: hmac::Key::new(
                hmac::HMAC_SHA256,
                hmac::sign(&secret, b"people").as_ref(),
            ),
            secret,
            board: Arc::default(),
            sales: RwLock::default(),
            changing: Mutex::default(),
            housekeeping: Mutex::new(housekeeping),
        }));
        engine.board().set_channels(channels);
        for (state, entry) in sales {
            engine.spawn(entry, state);
        }
        engine.0.housekeeping.lock().await.push(tokio::spawn(engine.clone().keep_sweeping()));
        Ok(engine)
    }

    pub fn sale(&self, id: &str) -> Option<SaleHandle> {
        self.directory().by_id.get(id).cloned()
    }

    pub fn sale_by_incarnation(&self, incarnation: Incarnation) -> Option<SaleHandle> {
        self.directory().by_incarnation.get(&incarnation).cloned()
    }

    /// The sale with this id, or else the one that this alias means and then the one that it meant
    /// before, whose last checkouts may still be running.
    pub fn sales_named(&self, name: &str) -> Vec<SaleHandle> {
        self.sale(name)
            .map_or_else(|| self.handles(self.0.board.listings.under(name)), |sale| vec![sale])
    }

    /// Whether the sale is halted or its store is failing, as opposed to being busy.
    pub fn is_down(&self, sale: &SaleHandle) -> bool {
        !self.is_ready() || self.0.board.listings.is_down(sale.incarnation())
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
        self.directory().by_id.values().cloned().collect()
    }

    /// Whether the store has taken a write in the last few seconds.
    pub fn is_ready(&self) -> bool {
        self.0.pulse.fresh().is_some()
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

    /// Makes the sale, or replaces its settings. Says whether it was made.
    pub async fn put(
        &self,
        id: String,
        settings: Settings,
    ) -> Result<(SaleHandle, bool), EngineError> {
        self.exclusively(|engine| async move {
            if settings
                .alias
                .as_ref()
                .is_some_and(|alias| *alias == id || engine.sale(alias).is_some())
            {
                return Err(
                    Refusal::invalid("alias", "is the id of a sale, which would hide it").into()
                );
            }
            match engine.sale(&id) {
                Some(sale) => sale
                    .run(Command::Configure { settings: Box::new(settings) }, None, |_, _, _| ())
                    .await
                    .map(|()| (sale, false)),
                None => engine.create(id, settings).await.map(|sale| (sale, true)),
            }
        })
        .await
    }

    /// Removes the sale with its whole journal.
    pub async fn delete(&self, sale: SaleHandle) -> Result<(), EngineError> {
        self.exclusively(|engine| async move {
            engine.0.store.delete_sale(sale.incarnation()).await?;
            {
                let mut directory = engine.0.sales.write().expect("no holder panics");
                if directory.by_incarnation.remove(&sale.incarnation()).is_some() {
                    directory.by_id.remove(sale.id());
                }
            }
            sale.stop().await;
            engine.0.board.listings.remove(sale.incarnation());
            let mut housekeeping = engine.0.housekeeping.lock().await;
            housekeeping.retain(|task| !task.is_finished());
            housekeeping.push(clear_deleted(engine.0.store.clone()));
            tracing::info!(sale = sale.id(), "deleted the sale");
            Ok(())
        })
        .await
    }

    /// Answers what is waiting, ends every sale's task, and records the moment.
    pub async fn stop(&self) {
        let _changing = self.0.changing.lock().await;
        for sale in self.sales() {
            sale.stop().await;
        }
        for task in self.0.housekeeping.lock().await.drain(..) {
            task.abort();
            task.await.ok();
        }
        if let Err(error) = self.0.pulse.beat().await {
            tracing::error!(%error, "cannot record the last heartbeat");
        }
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

    async fn create(&self, id: String, settings: Settings) -> Result<SaleHandle, EngineError> {
        if self.directory().by_id.len() >= MAX_SALES {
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
        let head = first.head();
        if self.0.store.create_sale(entry.clone(), first).await? == Appended::Refused {
            // An earlier try reported a failure, yet was stored. Run that one; the caller retries.
            for stored in
                self.0.store.sales().await?.into_iter().filter(|stored| stored.id == entry.id)
            {
                self.spawn(stored.clone(), load(&self.0.store, &stored).await);
            }
            return Err(EngineError::Interrupted);
        }
        tracing::info!(sale = entry.id, "created the sale");
        Ok(self.spawn(entry, Ok(Loaded { sale, head, backlog: Backlog::default() })))
    }

    fn spawn(&self, entry: SaleEntry, state: Result<Loaded, EngineError>) -> SaleHandle {
        if let Ok(loaded) = &state {
            self.0.board.listings.update(entry.incarnation, &loaded.sale);
        }
        let (handle, inbox) = SaleHandle::new(entry.clone());
        let mut directory = self.0.sales.write().expect("no holder panics");
        directory.by_id.insert(entry.id.clone(), handle.clone());
        directory.by_incarnation.insert(entry.incarnation, handle.clone());
        tokio::spawn(
            Task::new(
                entry,
                self.0.store.clone(),
                self.0.pulse.clone(),
                self.0.board.clone(),
                inbox,
            )
            .run(state),
        );
        handle
    }

    pub(crate) fn handles(&self, sales: Vec<Incarnation>) -> Vec<SaleHandle> {
        sales.into_iter().filter_map(|sale| self.sale_by_incarnation(sale)).collect()
    }

    fn directory(&self) -> RwLockReadGuard<'_, Directory> {
        self.0.sales.read().expect("no holder panics")
    }
}

fn clear_deleted(store: Store) -> JoinHandle<()> {
    tokio::spawn(async move {
        if let Err(error) = store.clear_deleted().await {
            tracing::warn!(%error, "cannot clear away a deleted sale; the next start will");
        }
    })
}
