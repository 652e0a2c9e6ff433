//! Applying the configuration file to sales that live in the store.

use std::collections::BTreeMap;

use vez_core::{Actor, Command, Refusal, Setting, Settings};

use crate::Engine;
use crate::EngineError;

/// The name of the stored value that has each sale's settings, as last applied from the file.
const APPLIED_CONFIG: &str = "filed_settings";

type AppliedConfig = BTreeMap<String, Settings>;

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("sales.{id}: {cause}")]
    Sale { id: String, cause: EngineError },
    #[error(transparent)]
    Engine(#[from] EngineError),
}

impl Engine {
    /// Applies only what changed in the file since it was last applied, so that a restart never
    /// undoes a restock, a pause or a deletion. If any sale would refuse its change, no sale is
    /// changed. A sale that was removed from the file stays as it is.
    pub async fn apply_file(&self, sales: &AppliedConfig) -> Result<(), FileError> {
        self.alone("file", self.apply_changes(sales)).await?
    }

    async fn apply_changes(&self, sales: &AppliedConfig) -> Result<(), FileError> {
        self.learn_of_new_sales().await?;
        let mut applied_config = self.applied_config().await?;
        applied_config.retain(|id, _| sales.contains_key(id) || self.sale(id).is_some());
        if let Some((id, _)) = sales.iter().find(|(_, new)| new.format() > self.0.store.format()) {
            return Err(FileError::Sale { id: id.clone(), cause: Refusal::NotUpgraded.into() });
        }
        let mut changes = Vec::new();
        for (id, new) in sales {
            let failed = |cause: EngineError| FileError::Sale { id: id.clone(), cause };
            match (self.sale(id), applied_config.get(id)) {
                // Do not create a deleted sale again for other edits: its units would sell twice.
                (None, Some(old))
                    if (old.opens_at, old.closes_at, &old.items)
                        == (new.opens_at, new.closes_at, &new.items) =>
                {
                    tracing::warn!(
                        sale = id,
                        "the sale was deleted or has expired, and is not made again until its dates or items in the file change"
                    );
                }
                (Some(_), Some(old)) if old == new => {}
                (None, _) => changes.push((id, None)),
                (Some(sale), old) => {
                    let new = Box::new(new.clone());
                    let command = match old {
                        Some(old) => Command::Amend { old: Box::new(old.clone()), new },
                        None => Command::Configure { settings: new },
                    };
                    match sale
                        .read(move |sale, now| sale.decide(now, &command).map(|_| command))
                        .await
                    {
                        Ok(trial) => changes.push((
                            id,
                            Some((sale, trial.map_err(|refusal| failed(refusal.into()))?)),
                        )),
                        Err(EngineError::Halted(_)) => tracing::warn!(
                            sale = id,
                            "the file's changes wait, since the sale is halted"
                        ),
                        Err(cause) => return Err(failed(cause)),
                    }
                }
            }
        }

        let mut result = Ok(());
        for (id, change) in changes {
            let applied = match change {
                Some((sale, command)) => {
                    sale.acting_as(Actor::File).run(command, None, |_, _, _| ()).await
                }
                None => self.put(id.clone(), sales[id].clone(), Actor::File).await.map(drop),
            };
            if let Err(cause) = applied {
                result = Err(FileError::Sale { id: id.clone(), cause });
                break;
            }
            tracing::info!(sale = id, "applied the file's settings");
            applied_config.insert(id.clone(), sales[id].clone());
        }
        let bytes = minicbor::to_vec(&applied_config).expect("writing to a vector cannot fail");
        self.0.store.set_value(APPLIED_CONFIG, bytes.clone()).await.map_err(EngineError::from)?;
        *self.0.applied_config.lock().await = Some(bytes);
        result
    }

    /// Writes the applied settings back to a store that was emptied. Otherwise the whole file would
    /// be applied again, and would overwrite the stock that the operator has reconciled.
    pub(crate) async fn restore_applied_config(&self) -> Result<(), EngineError> {
        if let Some(bytes) = &*self.0.applied_config.lock().await {
            self.0.store.value_or(APPLIED_CONFIG, bytes.clone()).await?;
        }
        Ok(())
    }

    async fn applied_config(&self) -> Result<AppliedConfig, EngineError> {
        let Some(bytes) = self.0.store.value(APPLIED_CONFIG).await? else {
            return Ok(AppliedConfig::new());
        };
        let damaged = |error| {
            vez_store::StoreError::Unusable(format!(
                "the record of the configuration file cannot be read: {error}"
            ))
        };
        Ok(minicbor::decode(&bytes).map_err(damaged)?)
    }
}
