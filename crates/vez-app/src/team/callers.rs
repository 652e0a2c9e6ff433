//! Who is calling: the shop's key, the admin key, a named key, or someone who has signed in.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::net::IpAddr;

use vez_core::Actor;

use super::api_keys::KEY_PREFIX;
use super::permissions::{Permission, Role, Sales};
use super::records::User;
use crate::key_throttle::Source;
use crate::tokens::SessionToken;
use crate::{App, Code, Error, KeyDigest};

#[derive(Clone)]
pub struct Caller {
    pub actor: Actor,
    /// Of a person or a named key.
    pub(super) name: Option<String>,
    permissions: Cow<'static, [Permission]>,
    sales: Sales,
    pub(super) session: Option<SessionToken>,
}

impl Caller {
    pub(super) fn admin() -> Self {
        Self::built_in(Actor::Operator, Role::Owner.permissions())
    }

    fn built_in(actor: Actor, permissions: &'static [Permission]) -> Self {
        Self { actor, name: None, permissions: permissions.into(), sales: None, session: None }
    }

    pub(super) fn user(id: u32, user: &User) -> Self {
        Self {
            name: Some(user.name.clone()),
            sales: user.sales.clone(),
            ..Self::built_in(Actor::User(id), user.role.permissions())
        }
    }

    pub fn permissions(&self) -> &[Permission] {
        &self.permissions
    }

    /// `None` if the caller may work on every sale.
    pub fn sales(&self) -> Option<&BTreeSet<String>> {
        self.sales.as_ref()
    }

    pub fn has_sale(&self, id: &str) -> bool {
        self.sales.as_ref().is_none_or(|sales| sales.contains(id))
    }

    pub fn require(&self, permission: Permission) -> Result<(), Error> {
        let cause = match self.actor {
            _ if self.permissions.contains(&permission) => return Ok(()),
            Actor::Shop => "this route takes the admin key, not the shop key".to_owned(),
            _ => format!("this takes the permission {}", serde_json::json!(permission)),
        };
        Err(Error::new(Code::Forbidden, cause))
    }

    /// With `None`, requires every sale.
    pub fn require_sale(&self, id: Option<&str>) -> Result<(), Error> {
        if id.map_or(self.sales.is_none(), |id| self.has_sale(id)) {
            return Ok(());
        }
        Err(Error::new(Code::Forbidden, "your access is limited to other sales"))
    }

    pub(super) fn user_id(&self) -> Result<u32, Error> {
        match self.actor {
            Actor::User(id) => Ok(id),
            _ => Err(Error::new(Code::Forbidden, "this is for a person who has signed in")),
        }
    }
}

impl App {
    /// Finds who has this key or session, and checks their permission. The shop's key and named keys
    /// are never throttled: someone who guesses from the shop's address must not stop its payments.
    pub async fn authorize(
        &self,
        credential: Option<&str>,
        client: impl FnOnce() -> IpAddr,
        permission: Permission,
    ) -> Result<Caller, Error> {
        let refusal = || {
            let shop = if permission == Permission::Shop { "the shop key or " } else { "" };
            let cause =
                format!("this route takes {shop}the admin key, as Authorization: Bearer KEY");
            Error::new(Code::Unauthorized, cause)
        };
        let credential = credential.ok_or_else(refusal)?;
        let digest = KeyDigest::of(credential);
        let caller = if digest == self.keys().shop {
            Caller::built_in(Actor::Shop, &[Permission::Shop])
        } else if let Some(caller) = self.named_key(credential, digest) {
            caller
        } else {
            // Boxed, to keep the future small for the shop's many requests.
            Box::pin(self.identify(credential, digest, client())).await?.ok_or_else(refusal)?
        };
        caller.require(permission).map(|()| caller)
    }

    async fn identify(
        &self,
        credential: &str,
        digest: KeyDigest,
        client: IpAddr,
    ) -> Result<Option<Caller>, Error> {
        if let Some(token) = self.tokens().read_session_token(credential) {
            return self.caller_of_session(token).await.map(Some);
        }
        let is_admin = digest == self.keys().admin;
        if !is_admin && credential.starts_with(KEY_PREFIX) {
            // Another node may have made it a moment ago.
            self.team().fresh().await?;
            if let Some(caller) = self.named_key(credential, digest) {
                return Ok(Some(caller));
            }
        }
        let (now, wrong) = (self.engine().now(), (!is_admin).then_some(digest));
        self.key_throttle().check(now, Source::network(client), wrong).map_err(|wait| {
            Error::slow_down(
                wait,
                "too many wrong keys have come from this address; try again after Retry-After",
            )
        })?;
        Ok(is_admin.then(Caller::admin))
    }

    fn named_key(&self, credential: &str, digest: KeyDigest) -> Option<Caller> {
        credential.starts_with(KEY_PREFIX).then_some(())?;
        let (team, digest, now) =
            (self.team().cached(), hex::encode(digest.0), self.engine().now());
        let (&id, key) = team.keys.iter().find(|(_, key)| {
            key.digest == digest
                || key
                    .previous
                    .as_ref()
                    .is_some_and(|(old, until)| *old == digest && now.0 < *until)
        })?;
        Some(Caller {
            actor: Actor::Key(id),
            name: Some(key.name.clone()),
            permissions: key.scopes.iter().copied().chain([Permission::Basic]).collect(),
            sales: key.sales.clone(),
            session: None,
        })
    }
}
