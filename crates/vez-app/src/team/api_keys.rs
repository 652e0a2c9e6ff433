//! Named API keys. Vez keeps only a hash of each secret.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use vez_core::{Moment, Span};
use vez_engine::random_bytes;

use super::permissions::Permission;
use super::records::{ApiKey, checked_name, checked_sales};
use crate::resources::Time;
use crate::{App, Error, KeyDigest};

pub(super) const KEY_PREFIX: &str = "vez_";
const MAX_KEYS: usize = 100;
/// How long the old secret works after a rotation, unless the rotation is finished sooner.
const OVERLAP: Span = Span::days(7);

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct KeyRequest {
    name: String,
    scopes: BTreeSet<Permission>,
    /// The ids of the only sales that it may work on. Default: every sale.
    sales: Option<BTreeSet<String>>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = ApiKey)]
pub struct ShownKey {
    id: u32,
    pub name: String,
    scopes: Vec<Permission>,
    sales: Option<BTreeSet<String>>,
    /// When its secret was made.
    made_at: Time,
    /// During a rotation: when the old secret stops working.
    previous_until: Option<Time>,
    /// Shown only when it is made.
    #[serde(skip_serializing_if = "Option::is_none")]
    secret: Option<String>,
}

impl App {
    pub async fn api_keys(&self) -> Result<Vec<ShownKey>, Error> {
        Ok(self
            .team()
            .fresh()
            .await?
            .keys
            .iter()
            .map(|(&id, key)| self.shown_key(id, key))
            .collect())
    }

    pub async fn make_api_key(&self, request: KeyRequest) -> Result<ShownKey, Error> {
        if request.scopes.is_empty() || request.scopes.contains(&Permission::Team) {
            return Err(Error::invalid("scopes", "needs at least one, and cannot have team"));
        }
        let (secret, digest) = new_secret();
        let key = ApiKey {
            name: checked_name(&request.name)?,
            scopes: Vec::from_iter(request.scopes),
            sales: checked_sales(request.sales)?,
            digest,
            made_at: self.engine().now().0,
            previous: None,
        };
        let id = self.team().change(|team| {
            if team.keys.len() >= MAX_KEYS {
                return Err(Error::limit("the number of API keys", MAX_KEYS));
            }
            let id = team.new_id();
            team.keys.insert(id, key.clone());
            Ok(id)
        });
        Ok(ShownKey { secret: Some(secret), ..self.shown_key(id.await?, &key) })
    }

    /// Gives the key a new secret. It is refused during a rotation, when either secret may be in use.
    pub async fn rotate_api_key(&self, id: u32) -> Result<ShownKey, Error> {
        let ((secret, digest), now) = (new_secret(), self.engine().now());
        let rotated = self.change_key(id, |key| {
            if key.previous.as_ref().is_some_and(|&(_, until)| now.0 < until) {
                return Err(Error::rotation_runs());
            }
            key.previous =
                Some((std::mem::replace(&mut key.digest, digest.clone()), (now + OVERLAP).0));
            key.made_at = now.0;
            Ok(())
        });
        Ok(ShownKey { secret: Some(secret), ..rotated.await? })
    }

    /// Stops the old secret.
    pub async fn finish_key_rotation(&self, id: u32) -> Result<ShownKey, Error> {
        self.change_key(id, |key| Ok(_ = key.previous.take())).await
    }

    pub async fn remove_api_key(&self, id: u32) -> Result<ShownKey, Error> {
        let removed = self.team().change(|team| {
            let key = team.keys.remove(&id).ok_or_else(|| Error::not_found("key"))?;
            team.remember(id, key.name.clone());
            Ok(self.shown_key(id, &key))
        });
        removed.await
    }

    async fn change_key(
        &self,
        id: u32,
        change: impl Fn(&mut ApiKey) -> Result<(), Error>,
    ) -> Result<ShownKey, Error> {
        let changed = self.team().change(|team| {
            let key = team.keys.get_mut(&id).ok_or_else(|| Error::not_found("key"))?;
            change(key)?;
            Ok(self.shown_key(id, key))
        });
        changed.await
    }

    fn shown_key(&self, id: u32, key: &ApiKey) -> ShownKey {
        let until = key.previous.as_ref().map(|&(_, until)| Moment(until));
        ShownKey {
            id,
            name: key.name.clone(),
            scopes: key.scopes.clone(),
            sales: key.sales.clone(),
            made_at: Time(Moment(key.made_at)),
            previous_until: until.filter(|&until| self.engine().now() < until).map(Time),
            secret: None,
        }
    }
}

/// A secret and its digest.
fn new_secret() -> (String, String) {
    let secret = format!("{KEY_PREFIX}{}", hex::encode(random_bytes::<24>()));
    let digest = hex::encode(KeyDigest::of(&secret).0);
    (secret, digest)
}
