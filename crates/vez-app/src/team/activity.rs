//! Who did what, in every sale and outside them. A sale's journal is the lasting record.

use std::sync::atomic::{AtomicU32, Ordering};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use vez_core::Actor;
use vez_engine::random_bytes;

use super::callers::Caller;
use crate::documents::{from_json, to_json};
use crate::resources::Time;
use crate::{App, Error};

/// Each action is one of the store's named values, so that nodes need no lock to add one.
const PREFIX: &str = "activity:";
const MAX_KEPT: usize = 10_000;
/// A node removes the oldest after each so many actions.
const TRIM_EVERY: u32 = 200;
/// How many are read at once.
const PAGE: usize = 200;

static NOTED: AtomicU32 = AtomicU32::new(0);

#[derive(Deserialize, Serialize, ToSchema)]
pub struct Activity {
    pub id: String,
    at: Time,
    by: Author,
    /// The route's `operationId`, such as `pause`.
    action: String,
    sale: Option<String>,
    /// What it was done to, such as an order's code or a key's name. It is never a buyer's detail.
    subject: Option<String>,
}

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Author {
    AdminKey,
    User { id: u32, name: String },
    Key { id: u32, name: String },
}

impl App {
    /// The action has already happened, so a failure is only logged.
    pub async fn note_activity(
        &self,
        caller: &Caller,
        action: &str,
        sale: Option<String>,
        subject: Option<String>,
    ) {
        let name = caller.name.clone().unwrap_or_default();
        let by = match caller.actor {
            Actor::User(id) => Author::User { id, name },
            Actor::Key(id) => Author::Key { id, name },
            _ => Author::AdminKey,
        };
        let (now, count) = (self.engine().now(), NOTED.fetch_add(1, Ordering::Relaxed));
        let id = format!("{:015}-{count:08x}{}", now.0, hex::encode(random_bytes::<4>()));
        let (name, action) = (format!("{PREFIX}{id}"), action.to_owned());
        let activity = Activity { id, at: Time(now), by, action, sale, subject };
        let store = self.engine().store();
        let stored = async {
            store.set_value(&name, to_json(&activity)).await?;
            if !count.is_multiple_of(TRIM_EVERY) {
                return Ok(());
            }
            let names = store.value_names(PREFIX).await?;
            store.remove_values(&names[..names.len().saturating_sub(MAX_KEPT)]).await
        };
        if let Err(error) = stored.await {
            tracing::error!(%error, action = activity.action, "an action is missing from the activity");
        }
    }

    /// Newest first, from the one that is older than `after`. It returns `enough` or more.
    pub async fn activity(
        &self,
        (sale, author): (Option<&str>, Option<u32>),
        after: Option<&str>,
        enough: usize,
    ) -> Result<Vec<Activity>, Error> {
        let (store, mut found) = (self.engine().store(), Vec::new());
        let mut names = store.value_names(PREFIX).await?;
        names.retain(|name| after.is_none_or(|after| name[PREFIX.len()..] < *after));
        names.reverse();
        for names in names.chunks(PAGE) {
            for (_, value) in store.values(names).await? {
                let activity: Activity = from_json(&value)?;
                let id = match activity.by {
                    Author::User { id, .. } | Author::Key { id, .. } => id,
                    Author::AdminKey => 0,
                };
                if (sale.is_none() || sale == activity.sale.as_deref())
                    && author.is_none_or(|author| author == id)
                {
                    found.push(activity);
                }
            }
            if found.len() >= enough {
                break;
            }
        }
        Ok(found)
    }
}
