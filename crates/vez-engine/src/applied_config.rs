//! Applying the configuration file to sales that live in the store.

use std::collections::BTreeMap;

use minicbor::bytes::ByteArray;
use minicbor::{Decode, Encode};
use ring::digest::{SHA256, digest};
use vez_core::{Actor, Command, Moment, Refusal, Setting, Settings};
use vez_store::StoreError;

use crate::Engine;
use crate::EngineError;
use crate::SaleHandle;

/// The name of the stored value that has each sale's settings, as last applied from the file.
const APPLIED_CONFIG: &str = "filed_settings";
/// The name of the stored value that has each sale's [`History`].
const HISTORIES: &str = "filed_settings_history";
/// How many of a sale's earlier settings are recognised.
const MAX_REPLACED: usize = 100;

type AppliedConfig = BTreeMap<String, Settings>;

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("sales.{id}: {cause}")]
    Sale { id: String, cause: EngineError },
    #[error(transparent)]
    Engine(#[from] EngineError),
}

/// Which copy of the file a node has read.
#[derive(Clone, Debug, Default, Encode, Decode)]
#[rustfmt::skip]
pub struct FileOrigin {
    /// The file's path, and its machine if nodes share the store.
    #[n(0)] pub location: String,
    #[n(1)] pub saved_at: Option<Moment>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    /// A node must come up, so a sale that cannot take the file's settings keeps its own.
    Start,
    /// The operator asked for the file, so all of it is applied or none.
    Reload,
}

/// What a start needs in order to recognise an old file.
#[derive(Default, Encode, Decode)]
#[rustfmt::skip]
struct History {
    /// The hashes of the settings that a later file has replaced, oldest first.
    #[n(0)] replaced: Vec<ByteArray<32>>,
    /// The file that the current settings came from.
    #[n(1)] origin: FileOrigin,
}

impl History {
    /// Earlier settings are not stale if the operator has just written them back into the same file.
    fn is_stale(&self, settings: &Settings, file: &FileOrigin) -> bool {
        let was_edited =
            file.location == self.origin.location && file.saved_at > self.origin.saved_at;
        !was_edited && self.replaced.contains(&hash(settings))
    }
}

enum Change {
    None,
    Create,
    Run(SaleHandle, Command),
    Refused(EngineError),
    Stale,
}

impl Engine {
    /// Applies only what changed in the file since it was last applied, so that a restart never
    /// undoes a restock, a pause or a deletion. A sale that was removed from the file stays as it is.
    pub async fn apply_file(
        &self,
        sales: &AppliedConfig,
        file: &FileOrigin,
        occasion: Occasion,
    ) -> Result<(), FileError> {
        self.alone("file", self.apply_changes(sales, file, occasion)).await?
    }

    async fn apply_changes(
        &self,
        sales: &AppliedConfig,
        file: &FileOrigin,
        occasion: Occasion,
    ) -> Result<(), FileError> {
        self.learn_of_new_sales().await?;
        let mut applied: AppliedConfig = self.stored(APPLIED_CONFIG).await?;
        let mut histories: BTreeMap<String, History> = self.stored(HISTORIES).await?;
        applied.retain(|id, _| sales.contains_key(id) || self.sale(id).is_some());
        histories.retain(|id, _| applied.contains_key(id));
        let mut changes = Vec::new();
        for (id, new) in sales {
            let is_stale = occasion == Occasion::Start
                && applied.get(id) != Some(new)
                && histories.get(id).is_some_and(|history| history.is_stale(new, file));
            let change = if is_stale {
                Change::Stale
            } else {
                self.change_for(id, applied.get(id), new).await?
            };
            match change {
                Change::Refused(cause) if occasion == Occasion::Reload => {
                    return Err(FileError::Sale { id: id.clone(), cause });
                }
                change => changes.push((id, new, change)),
            }
        }
        let mut result = Ok(());
        for (id, new, change) in changes {
            match self.make_change(id, new, change).await {
                Ok(false) => {}
                Ok(true) => {
                    let history = histories.entry(id.clone()).or_default();
                    history.origin = file.clone();
                    history
                        .replaced
                        .extend(applied.insert(id.clone(), new.clone()).as_ref().map(hash));
                    history.replaced.drain(..history.replaced.len().saturating_sub(MAX_REPLACED));
                }
                Err(cause @ EngineError::Refused(_)) if occasion == Occasion::Start => {
                    tracing::error!(sale = id, %cause, "the file's settings were refused, so the sale is as it was");
                    self.report_file(id, false).await;
                }
                Err(cause) => {
                    result = Err(FileError::Sale { id: id.clone(), cause });
                    break;
                }
            }
        }
        let store = &self.0.store;
        store.set_value(HISTORIES, encoded(&histories)).await.map_err(EngineError::from)?;
        store.set_value(APPLIED_CONFIG, encoded(&applied)).await.map_err(EngineError::from)?;
        *self.0.applied_config.lock().await = Some(encoded(&applied));
        result
    }

    /// Finds what the file asks of one sale, and changes nothing.
    async fn change_for(
        &self,
        id: &str,
        old: Option<&Settings>,
        new: &Settings,
    ) -> Result<Change, FileError> {
        if new.format() > self.0.store.format() {
            return Ok(Change::Refused(Refusal::NotUpgraded.into()));
        }
        let sale = match (self.sale(id), old) {
            // Do not create a deleted sale again for other edits: its units would sell twice.
            (None, Some(old))
                if (old.opens_at, old.closes_at, &old.items)
                    == (new.opens_at, new.closes_at, &new.items) =>
            {
                tracing::warn!(
                    sale = id,
                    "the sale was deleted or has expired, and is not made again until its dates or items in the file change"
                );
                return Ok(Change::None);
            }
            (None, _) => return Ok(Change::Create),
            (Some(_), Some(old)) if old == new => return Ok(Change::None),
            (Some(sale), _) => sale,
        };
        let new = Box::new(new.clone());
        let command = match old {
            Some(old) => Command::Amend { old: Box::new(old.clone()), new },
            None => Command::Configure { settings: new },
        };
        match sale.read(move |sale, now| sale.decide(now, &command).map(|_| command)).await {
            Ok(Ok(command)) => Ok(Change::Run(sale, command)),
            Ok(Err(refusal)) => Ok(Change::Refused(refusal.into())),
            Err(EngineError::Halted(_)) => {
                tracing::warn!(sale = id, "the file's changes wait, since the sale is halted");
                Ok(Change::None)
            }
            Err(cause) => Err(FileError::Sale { id: id.to_owned(), cause }),
        }
    }

    /// Returns whether the sale took new settings.
    async fn make_change(
        &self,
        id: &str,
        new: &Settings,
        change: Change,
    ) -> Result<bool, EngineError> {
        match change {
            Change::Refused(cause) => return Err(cause),
            Change::Stale => {
                tracing::error!(
                    sale = id,
                    "the file has settings that a later file replaced, so the sale is as it was. Update this node's file; to go back to those settings, send SIGHUP"
                );
                self.report_file(id, false).await;
                return Ok(false);
            }
            Change::None => {
                self.report_file(id, true).await;
                return Ok(false);
            }
            Change::Create => drop(self.put(id.to_owned(), new.clone(), Actor::File).await?),
            Change::Run(sale, command) => {
                sale.acting_as(Actor::File).run(command, None, |_, _, _| ()).await?;
                self.report_file(id, true).await;
            }
        }
        tracing::info!(sale = id, "applied the file's settings");
        Ok(true)
    }

    /// Raises or clears the sale's alert. The log has the same news, so a failure is ignored.
    async fn report_file(&self, id: &str, applied: bool) {
        let Some(sale) = self.sale(id) else { return };
        let command = Command::ReportFile { applied };
        let is_news = sale.read(move |sale, now| {
            sale.decide(now, &command).is_ok_and(|(_, events)| !events.is_empty())
        });
        if is_news.await.unwrap_or(false) {
            sale.acting_as(Actor::File)
                .run(Command::ReportFile { applied }, None, |_, _, _| ())
                .await
                .ok();
        }
    }

    /// Writes the applied settings back to a store that was emptied. Otherwise the whole file would
    /// be applied again, and would overwrite the stock that the operator has reconciled.
    pub(crate) async fn restore_applied_config(&self) -> Result<(), EngineError> {
        if let Some(bytes) = &*self.0.applied_config.lock().await {
            self.0.store.value_or(APPLIED_CONFIG, bytes.clone()).await?;
        }
        Ok(())
    }

    async fn stored<T: Default + for<'b> Decode<'b, ()>>(
        &self,
        name: &str,
    ) -> Result<T, EngineError> {
        let Some(bytes) = self.0.store.value(name).await? else { return Ok(T::default()) };
        let damaged = |error| {
            StoreError::Unusable(format!(
                "the record of the configuration file cannot be read: {error}"
            ))
        };
        Ok(minicbor::decode(&bytes).map_err(damaged)?)
    }
}

fn encoded(value: &impl Encode<()>) -> Vec<u8> {
    minicbor::to_vec(value).expect("writing to a vector cannot fail")
}

fn hash(settings: &Settings) -> ByteArray<32> {
    let hash: [u8; 32] =
        digest(&SHA256, &encoded(settings)).as_ref().try_into().expect("SHA-256 gives 32 bytes");
    hash.into()
}
