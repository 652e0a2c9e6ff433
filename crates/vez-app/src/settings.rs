//! Making sales and changing their settings, from JSON.

use serde_json::Value;
use vez_config::{SaleId, SaleSpec};
use vez_core::{Actor, Command};
use vez_engine::{EngineError, SaleHandle};

use crate::App;
use crate::Error;

impl App {
    /// Creates the sale, or replaces its settings. Also returns whether it was created.
    pub async fn put_sale(
        &self,
        id: &str,
        settings: Value,
        actor: Actor,
    ) -> Result<(SaleHandle, bool), Error> {
        let SaleId(id) = id.parse().map_err(|cause: String| Error::invalid("sale", cause))?;
        let settings = self.site().config.sale_from_json(&id, settings)?;
        let (sale, is_new) = self.engine().put(id, settings, actor).await?;
        tracing::info!(sale = sale.id(), "the operator put the settings");
        Ok((sale, is_new))
    }

    /// Changes only what the JSON Merge Patch names.
    pub async fn patch_sale(&self, sale: &SaleHandle, patch: Value) -> Result<(), Error> {
        let old = Box::new(sale.read(|sale, _| sale.settings()).await?);
        let mut settings = self.site().config.sale_to_json(sale.id(), &old);
        merge(&mut settings, patch);
        let new = Box::new(self.site().config.sale_from_json(sale.id(), settings)?);
        self.engine().require_free_alias(sale.id(), &new)?;
        sale.run(Command::Amend { old, new }, None, |_, _, _| ()).await?;
        tracing::info!(sale = sale.id(), "the operator changed the settings");
        Ok(())
    }
}

/// The sale's settings, with all defaults filled in and the current stock.
pub async fn settings_of(sale: &SaleHandle) -> Result<SaleSpec, EngineError> {
    Ok(SaleSpec::from(&sale.read(|sale, _| sale.settings()).await?))
}

/// JSON Merge Patch (RFC 7396).
fn merge(target: &mut Value, patch: Value) {
    let Value::Object(patch) = patch else { return *target = patch };
    if !target.is_object() {
        *target = Value::Object(serde_json::Map::new());
    }
    for (key, value) in patch {
        match (value, target.as_object_mut()) {
            (Value::Null, Some(target)) => drop(target.remove(&key)),
            (value, _) => merge(&mut target[&key], value),
        }
    }
}
