//! Making sales and changing their settings, from JSON.

use serde_json::Value;
use vez_config::{SaleId, SaleSpec};
use vez_core::{Actor, Command};
use vez_engine::{EngineError, SaleHandle};

use crate::App;
use crate::Error;
use crate::resources::Sale;
use serde::Serialize;
use utoipa::ToSchema;
use vez_config::merge;
use vez_core::HeadCount;

impl App {
    /// Creates the sale, or replaces its settings. Also returns whether it was created.
    pub async fn put_sale(
        &self,
        id: &str,
        settings: Value,
        actor: Actor,
    ) -> Result<(SaleHandle, bool), Error> {
        let SaleId(id) = id.parse().map_err(|cause: String| Error::invalid("sale", cause))?;
        let settings = self.fresh_site().await?.config.sale_from_json(&id, settings)?;
        let (sale, is_new) = self.engine().put(id, settings, actor).await?;
        tracing::info!(sale = sale.id(), "the operator put the settings");
        Ok((sale, is_new))
    }

    /// Changes only what the JSON Merge Patch names.
    pub async fn patch_sale(&self, sale: &SaleHandle, patch: Value) -> Result<(), Error> {
        sale.run(self.amendment(sale, patch).await?, None, |_, _, _| ()).await?;
        tracing::info!(sale = sale.id(), "the operator changed the settings");
        Ok(())
    }

    /// What this patch would do, or without one, what closing the sale would. It changes nothing.
    pub async fn consequences(
        &self,
        sale: &SaleHandle,
        patch: Option<Value>,
    ) -> Result<Consequences, Error> {
        let command = match patch {
            Some(patch) => self.amendment(sale, patch).await?,
            None => Command::Close,
        };
        let (mut copy, now) = sale.read(|sale, now| (sale.clone(), now)).await?;
        let tried =
            tokio::task::spawn_blocking(move || (copy.losses_from(now, &command), copy.overview()));
        let (losses, view) = tried.await.map_err(|_| EngineError::Interrupted)?;
        let HeadCount { places, turns, entries } = losses?;
        Ok(Consequences { places, turns, entries, sale: Sale::new(sale.id(), &view) })
    }

    async fn amendment(&self, sale: &SaleHandle, patch: Value) -> Result<Command, Error> {
        let old = Box::new(sale.read(|sale, _| sale.settings()).await?);
        let site = self.fresh_site().await?;
        let mut settings = site.config.sale_to_json(sale.id(), &old);
        merge(&mut settings, patch);
        let new = Box::new(site.config.sale_from_json(sale.id(), settings)?);
        self.engine().require_free_alias(sale.id(), &new)?;
        Ok(Command::Amend { old, new })
    }
}

#[derive(Serialize, ToSchema)]
pub struct Consequences {
    /// The places that would end for good, with those that have a turn.
    places: u64,
    /// Those of the places that have a turn.
    turns: u64,
    /// The entries that would end for good.
    entries: u64,
    /// The sale as it would be.
    sale: Sale,
}

/// The sale's settings, with all defaults filled in and the current stock.
pub async fn settings_of(sale: &SaleHandle) -> Result<SaleSpec, EngineError> {
    Ok(SaleSpec::from(&sale.read(|sale, _| sale.settings()).await?))
}
