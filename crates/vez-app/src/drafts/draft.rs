//! Keeping drafts. A draft is a sale's settings as typed so far, so it may be incomplete or wrong.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;
use vez_config::{Language, SaleId, merge};
use vez_core::Settings;
use vez_engine::SaleHandle;

use crate::documents::{from_json, to_json};
use crate::resources::Time;
use crate::{App, Code, Error};

const PREFIX: &str = "draft:";
/// The list of drafts is read whole.
const MAX_DRAFTS: usize = 100;
const MAX_DRAFT_BYTES: usize = 256 << 10;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SaleKind {
    Drop,
    Raffle,
    Tickets,
    Waitlist,
    WaitingRoom,
    Restaurant,
    Rental,
}

#[derive(Deserialize, Serialize, ToSchema)]
pub struct Draft {
    /// The id that the sale will have.
    pub id: String,
    pub(super) kind: SaleKind,
    /// As for making a sale.
    #[schema(value_type = Object)]
    pub(crate) settings: Value,
    saved_at: Time,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct DraftRequest {
    kind: SaleKind,
    /// Without them, the draft must be new. It then starts from its kind and the shop's details.
    #[schema(value_type = Option<Object>)]
    settings: Option<serde_json::Map<String, Value>>,
}

impl SaleKind {
    fn of(sale: &Settings) -> Self {
        match () {
            () if sale.items.is_empty() => Self::WaitingRoom,
            () if sale.has_seats() => Self::Restaurant,
            () if sale.is_hosted() => Self::Rental,
            () if sale.waitlist.draw_at.is_some() => Self::Raffle,
            () if sale.has_tickets() => Self::Tickets,
            () if !sale.line.enabled => Self::Waitlist,
            () => Self::Drop,
        }
    }

    /// The settings that make a sale of this kind.
    fn settings(self, language: Language) -> Value {
        let (table_for, bicycle) = match language {
            Language::English => ("Table for", "Bicycle"),
            Language::Portuguese | Language::Spanish => ("Mesa para", "Bicicleta"),
        };
        let table = |seats: u32, stock: u32, use_time: &str| {
            let (id, name) = (seats.to_string(), format!("{table_for} {seats}"));
            json!({ "id": id, "name": name, "stock": stock, "reusable": true, "seats": seats, "use_time": use_time })
        };
        match self {
            Self::Drop | Self::WaitingRoom => json!({}),
            Self::Raffle | Self::Waitlist => json!({ "line": false }),
            Self::Tickets => json!({ "tickets": true, "per_person": 4 }),
            Self::Restaurant => {
                json!({ "items": [table(2, 6, "1h"), table(4, 6, "75m"), table(6, 2, "90m")] })
            }
            Self::Rental => {
                let item = json!({ "id": "1", "name": bicycle, "stock": 10, "reusable": true, "use_time": "1h" });
                json!({ "items": [item], "per_person": 4 })
            }
        }
    }
}

impl App {
    pub async fn stored_drafts(&self) -> Result<Vec<Draft>, Error> {
        self.engine().store().values_under(PREFIX).await?.iter().map(|it| from_json(it)).collect()
    }

    pub async fn stored_draft(&self, id: &str) -> Result<Draft, Error> {
        let missing = || Error::not_found("draft");
        let SaleId(id) = id.parse().map_err(|_| missing())?;
        from_json(
            &self.engine().store().value(&format!("{PREFIX}{id}")).await?.ok_or_else(missing)?,
        )
    }

    pub async fn put_draft(
        &self,
        id: &str,
        DraftRequest { kind, settings }: DraftRequest,
    ) -> Result<Draft, Error> {
        if let Some(settings) = settings {
            return self.save_draft(id, kind, settings.into(), false).await;
        }
        let site = self.fresh_site().await?;
        let mut settings = kind.settings(site.config.locale);
        let zone = &site.config.defaults().time_zone;
        merge(&mut settings, json!({ "brand": self.shop_brand(), "time_zone": zone }));
        self.save_draft(id, kind, settings, true).await
    }

    /// A draft with the sale's settings, without its dates, its alias and its counts.
    pub async fn copy_sale(&self, sale: &SaleHandle, id: &str) -> Result<Draft, Error> {
        let old = sale.read(|sale, _| sale.settings()).await?;
        let mut settings = self.site().config.sale_to_json(sale.id(), &old);
        let dates =
            json!({ "alias": null, "lobby_opens_at": null, "opens_at": null, "closes_at": null });
        merge(&mut settings, dates);
        remove(&mut settings["waitlist"], "draw_at");
        each(&mut settings, "items").for_each(|item| remove(item, "sold"));
        let lots = each(&mut settings, "quotas").flat_map(|quota| each(quota, "lots"));
        lots.for_each(|lot| remove(lot, "until"));
        self.save_draft(id, SaleKind::of(&old), settings, true).await
    }

    pub async fn remove_draft(&self, id: &str) -> Result<Draft, Error> {
        let draft = self.stored_draft(id).await?;
        self.engine().store().remove_values(&[format!("{PREFIX}{id}")]).await?;
        Ok(draft)
    }

    async fn save_draft(
        &self,
        id: &str,
        kind: SaleKind,
        settings: Value,
        is_new: bool,
    ) -> Result<Draft, Error> {
        let SaleId(id) = id.parse().map_err(|cause: String| Error::invalid("sale", cause))?;
        let (store, name) = (self.engine().store(), format!("{PREFIX}{id}"));
        let names = store.value_names(PREFIX).await?;
        let exists = names.contains(&name);
        if (exists && is_new)
            || (!exists && self.engine().find(|engine| engine.sale(&id)).await?.is_some())
        {
            return Err(id_taken());
        }
        if !exists && names.len() >= MAX_DRAFTS {
            return Err(Error::limit("the number of drafts", MAX_DRAFTS));
        }
        let draft = Draft { id, kind, settings, saved_at: Time(self.engine().now()) };
        let bytes = to_json(&draft);
        if bytes.len() > MAX_DRAFT_BYTES {
            return Err(Error::limit("the size of a draft, in bytes,", MAX_DRAFT_BYTES));
        }
        store.set_value(&name, bytes).await?;
        Ok(draft)
    }
}

pub(super) fn id_taken() -> Error {
    Error::new(Code::AlreadyExists, "a sale or a draft has this id").about("sale")
}

fn each<'a>(object: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    object.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

fn remove(object: &mut Value, key: &str) {
    object.as_object_mut().map(|fields| fields.remove(key));
}
