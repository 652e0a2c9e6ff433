//! Channels and payment methods that are set up in the dashboard.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Map, Value};
use utoipa::ToSchema;
use vez_config::Invalid;
use vez_core::{Refusal, SaleState, Settings};

use super::hiding::without_secrets;
use super::records::{Kind, Stored, Trial};
use crate::documents::to_json;
use crate::{App, Code, Error};

/// A channel or a payment method.
#[derive(Default, Serialize, ToSchema)]
pub struct Connection {
    name: String,
    /// Such as `email` or `pix_key`. Null if its settings cannot be read.
    kind: Option<String>,
    /// If so, only the file can change it.
    from_file: bool,
    /// As in the file, without the secrets. Null if it comes from the file.
    #[schema(value_type = Option<Object>)]
    settings: Option<Value>,
    /// Why it is not in use.
    problem: Option<String>,
    /// Whether a webhook is still signed with its old secret too.
    is_rotating: bool,
    last_test: Option<Trial>,
    /// Where a payment provider sends its webhooks.
    webhook_url: Option<String>,
    /// Of a channel, in the sales that are kept: notices sent, and notices that wait.
    sent: u64,
    backlog: u64,
    /// Whether a sale has an alert for this channel's errors, or has buyers whom no provider answers.
    is_failing: bool,
}

#[derive(Serialize, ToSchema)]
pub struct SavedConnection {
    /// A webhook's secret, if Vez has just made it. It is shown only now.
    secret: Option<String>,
}

impl App {
    pub async fn connections(&self, kind: Kind) -> Result<Vec<Connection>, Error> {
        let (site, trials) = (self.fresh_site().await?, self.trials().fresh().await?);
        let sources = self.setup().sources().clone();
        let mut all = BTreeMap::new();
        let new = |name: &str| Connection {
            name: name.to_owned(),
            kind: match kind {
                Kind::Channels => site.config.channels.get(name).map(|it| it.kind.key().to_owned()),
                Kind::Payments => site.config.payments.get(name).map(|it| it.key().to_owned()),
            },
            last_test: trials.get(&kind.path(name)).cloned(),
            webhook_url: (kind == Kind::Payments)
                .then(|| format!("{}/v1/payments/{name}/webhook", site.url())),
            ..Connection::default()
        };
        for name in sources.stored.names(kind) {
            let settings = sources.stored.open(&self.setup().vault, kind, name).ok();
            let connection = Connection {
                problem: sources.problems.get(&kind.path(name)).map(Invalid::to_string),
                is_rotating: settings
                    .as_ref()
                    .is_some_and(|it| it["webhook"]["previous_secret"].is_string()),
                settings: settings.map(without_secrets),
                ..new(name)
            };
            all.insert(name.clone(), connection);
        }
        for name in kind.names_in(&sources.file.config) {
            all.insert(name.clone(), Connection { from_file: true, ..new(name) });
        }
        self.add_figures(kind, &mut all).await;
        Ok(all.into_values().collect())
    }

    async fn add_figures(&self, kind: Kind, all: &mut BTreeMap<String, Connection>) {
        for sale in self.engine().sales() {
            let read = sale.read(|sale, now| (sale.metrics(now), sale.methods_without_charge()));
            let Ok((metrics, failing_methods)) = read.await else { continue };
            for (name, connection) in all.iter_mut() {
                if kind == Kind::Payments {
                    let has_provider = connection.kind.as_deref() != Some("pix_key");
                    connection.is_failing |= has_provider && failing_methods.contains(name);
                } else if let Some(channel) = metrics.channels.iter().find(|it| it.name == *name) {
                    connection.sent += channel.sent;
                    connection.backlog += channel.backlog;
                    let mut alerts = metrics.alerts.iter().filter(|it| it.code == "channel_errors");
                    connection.is_failing |= alerts.any(|it| it.channel.as_ref() == Some(name));
                }
            }
        }
    }

    /// Replaces all of its settings. A secret is never kept for new settings, since these could send
    /// it to another server. Keys that Vez can make are made, or kept, if they are left out.
    pub async fn put_connection(
        &self,
        kind: Kind,
        name: &str,
        settings: Value,
    ) -> Result<SavedConnection, Error> {
        self.change_connection(kind, name, |old| {
            let (mut settings, old, mut secret) = (settings.clone(), old.unwrap_or_default(), None);
            if let Some(webhook) = lacking(&mut settings, "webhook", "secret")
                && !keep(webhook, &old["webhook"], ["secret", "previous_secret"])
            {
                let new = secret.insert(vez_notify::new_webhook_secret());
                webhook.insert("secret".to_owned(), new.clone().into());
            }
            if let Some(push) = lacking(&mut settings, "web_push", "private_key")
                && !keep(push, &old["web_push"], ["private_key", "public_key"])
            {
                let (public, private) = vez_notify::new_push_keys();
                push.extend([
                    ("public_key".into(), public.into()),
                    ("private_key".into(), private.into()),
                ]);
            }
            Ok((settings, SavedConnection { secret }))
        })
        .await
    }

    /// With `begin`, gives a webhook a new secret and signs with both. Otherwise drops the old one.
    pub async fn rotate_webhook_secret(
        &self,
        name: &str,
        begin: bool,
    ) -> Result<SavedConnection, Error> {
        self.change_connection(Kind::Channels, name, |old| {
            let mut settings = old.unwrap_or_default();
            let webhook = settings.get_mut("webhook").and_then(Value::as_object_mut);
            let webhook = webhook.ok_or_else(|| Error::not_found("webhook from the dashboard"))?;
            let (previous, secret) =
                (webhook.remove("previous_secret"), begin.then(vez_notify::new_webhook_secret));
            if let Some(secret) = &secret {
                if previous.is_some() {
                    return Err(Error::rotation_runs());
                }
                let replaced = webhook.insert("secret".to_owned(), secret.clone().into());
                webhook.insert("previous_secret".to_owned(), replaced.into());
            }
            Ok((settings, SavedConnection { secret }))
        })
        .await
    }

    /// Without `force`, it is refused while a sale may still need it.
    pub async fn remove_connection(
        &self,
        kind: Kind,
        name: &str,
        force: bool,
    ) -> Result<(), Error> {
        let mut users = Vec::new();
        for sale in self.engine().sales().into_iter().filter(|_| !force) {
            let read = sale
                .read(|sale, _| (sale.overview(), sale.unfinished(), sale.stats().notices_owed));
            let Ok((view, money, owed)) = read.await else { continue };
            let has_work = money.payments > 0 || !money.refunds.is_empty() || owed > 0;
            if (view.state != SaleState::Closed || has_work)
                && self.uses(&view.settings, kind, name)
            {
                users.push(sale.id().to_owned());
            }
        }
        if !users.is_empty() {
            return Err(Error::new(
                Code::SaleInUse,
                format!("these sales use it: {}", users.join(", ")),
            ));
        }
        self.change_setup(|stored| {
            stored.outlines.retain(|known, _| kind != Kind::Channels || known != name);
            let removed = stored.connections.get_mut(&kind).and_then(|all| all.remove(name));
            removed
                .map(drop)
                .ok_or_else(|| Error::not_found("one from the dashboard with this name"))
        })
        .await?;
        self.forget_trial(kind, name).await
    }

    fn uses(&self, sale: &Settings, kind: Kind, name: &str) -> bool {
        match kind {
            Kind::Channels => {
                sale.notify.as_ref().is_none_or(|all| all.iter().any(|it| it == name))
            }
            Kind::Payments => {
                self.site().config.ways_to_pay(sale).iter().any(|&(it, _)| it == name)
            }
        }
    }

    async fn change_connection<T>(
        &self,
        kind: Kind,
        name: &str,
        change: impl Fn(Option<Value>) -> Result<(Value, T), Error>,
    ) -> Result<T, Error> {
        let (vault, file) = (&self.setup().vault, self.setup().sources().file.clone());
        let result = self.change_setup(|stored| {
            let (settings, result) = change(stored.open(vault, kind, name).ok())?;
            let mut config = file.config.clone();
            for other in stored.names(kind).filter(|other| *other != name) {
                stored
                    .open(vault, kind, other)
                    .and_then(|it| kind.add(&mut config, other, it))
                    .ok();
            }
            kind.add(&mut config, name, settings.clone()).map_err(|invalid| {
                let field = invalid.field.strip_prefix(&format!("{}.", kind.path(name)));
                Invalid::new(field.unwrap_or(&invalid.field), invalid.cause)
            })?;
            let sealed = vault.seal(&kind.path(name), &to_json(&settings)).ok_or_else(|| {
                Error::invalid(
                    "",
                    "secrets cannot be saved until every node has the same VEZ_SECRET_KEY",
                )
            })?;
            if kind == Kind::Channels {
                let outline = vez_notify::Channel::new(name, &config.channels[name])?.described();
                let bytes = minicbor::to_vec(outline).expect("writing to a vector cannot fail");
                stored.outlines.insert(name.to_owned(), bytes);
            }
            stored.connections.entry(kind).or_default().insert(name.to_owned(), sealed);
            Ok(result)
        });
        let result = result.await?;
        self.forget_trial(kind, name).await.map(|()| result)
    }

    pub(super) async fn change_setup<T>(
        &self,
        change: impl FnMut(&mut Stored) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.require_upgraded()?;
        let result = self.setup().document.change(change).await?;
        self.fresh_site().await.map(|_| result)
    }

    /// An older node would not follow the change.
    pub(super) fn require_upgraded(&self) -> Result<(), Refusal> {
        if self.engine().store().format() < vez_core::FORMAT {
            Err(Refusal::NotUpgraded)
        } else {
            Ok(())
        }
    }
}

/// The settings under `kind`, if they lack `key`.
fn lacking<'a>(
    settings: &'a mut Value,
    kind: &str,
    key: &str,
) -> Option<&'a mut Map<String, Value>> {
    settings.get_mut(kind)?.as_object_mut().filter(|fields| !fields.contains_key(key))
}

/// Copies those of `keys` that `old` has, and returns whether it has the first. These keys only
/// sign, so they never leave the server.
fn keep(new: &mut Map<String, Value>, old: &Value, keys: [&str; 2]) -> bool {
    new.extend(keys.iter().filter_map(|&key| Some((key.to_owned(), old.get(key)?.clone()))));
    new.contains_key(keys[0])
}
