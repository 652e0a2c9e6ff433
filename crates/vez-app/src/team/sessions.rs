//! Sessions. Each is a value in the store, so that ending one ends it on every node at once.

use ring::digest::{SHA256, digest};
use serde::Serialize;
use utoipa::ToSchema;
use vez_core::{Actor, Span};
use vez_engine::random_bytes;
use vez_store::SESSIONS;

use super::callers::Caller;
use crate::resources::Time;
use crate::tokens::SessionToken;
use crate::{App, Code, Error};

/// Long enough for a long working day.
const LASTS: Span = Span::hours(12);
/// Beyond this many, the oldest session of that person, or of the admin key, ends.
const MAX_FOR_ONE: usize = 100;
/// Stands for the admin key where a person's id would be.
const ADMIN_KEY: u32 = 0;

#[derive(Serialize, ToSchema)]
pub struct Session {
    /// Send it as `Authorization: Bearer TOKEN`.
    token: String,
    expires_at: Time,
}

impl App {
    /// Trades the admin key for a session. A session cannot make another.
    pub async fn sign_in_with_key(&self, caller: &Caller) -> Result<Session, Error> {
        if caller.actor != Actor::Operator || caller.session.is_some() {
            return Err(Error::new(Code::Forbidden, "this route takes the admin key itself"));
        }
        self.begin_session(ADMIN_KEY, self.tokens().admin_key_version(self.keys().admin)).await
    }

    pub async fn sign_out(&self, caller: &Caller) -> Result<(), Error> {
        let token = caller.session.ok_or_else(|| Error::not_found("session"))?;
        Ok(self.engine().store().remove_values(&[name_of(token)]).await?)
    }

    /// The session lasts only while the person, or the admin key, has this `version`.
    pub(super) async fn begin_session(&self, user: u32, version: u32) -> Result<Session, Error> {
        let (store, now) = (self.engine().store(), self.engine().now());
        let token = SessionToken { user, until: now + LASTS, random: random_bytes() };
        store.set_value(&name_of(token), version.to_be_bytes().to_vec()).await?;

        let mut names = store.value_names(SESSIONS).await?;
        let live = names.split_off(names.partition_point(|name| *name < start_of_name(now.0)));
        let own = live.into_iter().rev().filter(|name| name.ends_with(&format!(":{user}")));
        names.extend(own.skip(MAX_FOR_ONE));
        store.remove_values(&names).await?;
        Ok(Session { token: self.tokens().session_token(token), expires_at: Time(token.until) })
    }

    pub(super) async fn caller_of_session(&self, token: SessionToken) -> Result<Caller, Error> {
        let ended = || Error::new(Code::Unauthorized, "the session has ended; sign in again");
        let stored = self.engine().store().value(&name_of(token)).await?;
        let stored = stored.filter(|_| self.engine().now() < token.until).ok_or_else(ended)?;
        let (mut caller, version) = if token.user == ADMIN_KEY {
            (Caller::admin(), self.tokens().admin_key_version(self.keys().admin))
        } else {
            let team = self.team().fresh().await?;
            let user = team.users.get(&token.user).ok_or_else(ended)?;
            (Caller::user(token.user, user), user.version)
        };
        caller.session = Some(token);
        if stored == version.to_be_bytes() { Ok(caller) } else { Err(ended()) }
    }
}

/// Names sort by expiry. They have only a hash of the token, so that the store reveals no session.
fn name_of(SessionToken { user, until, random }: SessionToken) -> String {
    format!("{}:{}:{user}", start_of_name(until.0), hex::encode(digest(&SHA256, &random)))
}

fn start_of_name(until: i64) -> String {
    format!("{SESSIONS}{until:015}")
}
