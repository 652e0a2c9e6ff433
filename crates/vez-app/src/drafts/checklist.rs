//! What a sale lacks, and what may go wrong with it.

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;
use vez_config::{Config, Invalid};
use vez_core::{Moment, Price, Settings};
use vez_engine::SaleHandle;

use super::draft::SaleKind;
use crate::{App, Error};

#[derive(Serialize, ToSchema)]
pub struct Gap {
    /// The setting, such as `items[0].price`. It may be empty.
    pub(super) field: String,
    /// In English. Its wording may change.
    pub(super) cause: String,
}

impl From<Invalid> for Gap {
    fn from(Invalid { field, cause }: Invalid) -> Self {
        Self { field, cause }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Checklist {
    /// What `vez check` would warn of.
    warnings: Vec<Gap>,
    /// The settings that the configuration file gives for this sale. Null if it has no such sale.
    #[schema(value_type = Option<Object>)]
    from_file: Option<Value>,
}

impl App {
    pub async fn checklist(&self, sale: &SaleHandle) -> Result<Checklist, Error> {
        let (site, settings) =
            (self.fresh_site().await?, sale.read(|sale, _| sale.settings()).await?);
        let warnings = site.config.sale_warnings(&settings, self.engine().now());
        Ok(Checklist {
            warnings: warnings.into_iter().map(Gap::from).collect(),
            from_file: site.config.written_for(sale.id()),
        })
    }
}

/// What a sale of this kind must have, as far as it shows in settings that may not be valid.
pub(super) fn missing_for(kind: SaleKind, typed: &Value) -> impl Iterator<Item = Gap> {
    let has_items = typed["items"].as_array().is_some_and(|items| !items.is_empty());
    gaps([
        (
            "title",
            typed["title"].as_str().is_none_or(|title| title.trim().is_empty()),
            "is required",
        ),
        ("items", kind != SaleKind::WaitingRoom && !has_items, "add at least one item"),
        (
            "waitlist.draw_at",
            kind == SaleKind::Raffle && typed["waitlist"]["draw_at"].is_null(),
            "is required",
        ),
    ])
}

/// What would keep a sale with valid settings from selling.
pub(super) fn obstacles(
    config: &Config,
    sale: &Settings,
    now: Moment,
) -> impl Iterator<Item = Gap> {
    let is_free = sale.items.iter().all(|item| item.price == Some(Price(0)));
    let cannot_pay = sale.takes_payments() && !is_free && config.ways_to_pay(sale).is_empty();
    let has_passed = |time: Option<Moment>| time.is_some_and(|time| time <= now);
    gaps([
        ("payments", cannot_pay, "no payment method takes this sale's currency, so nobody can pay"),
        ("closes_at", has_passed(sale.closes_at), "has passed, so the sale is closed"),
        (
            "waitlist.draw_at",
            has_passed(sale.waitlist.draw_at),
            "has passed, so nobody is in the draw",
        ),
    ])
}

pub(super) fn gaps<const N: usize>(
    all: [(&'static str, bool, &'static str); N],
) -> impl Iterator<Item = Gap> {
    all.into_iter()
        .filter(|&(_, applies, _)| applies)
        .map(|(field, _, cause)| Invalid::new(field, cause).into())
}
