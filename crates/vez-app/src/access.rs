//! Checks the shop's key, the admin key and the operator's sessions.

use std::net::IpAddr;

use vez_core::{Actor, Moment, Span};

use crate::App;
use crate::KeyDigest;
use crate::{Code, Error};

/// Long enough for a long working day.
const SESSION_LASTS: Span = Span::hours(12);

/// How the operator has proved who they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperatorProof {
    Key,
    Session,
}

impl App {
    /// Accepts the shop or the operator. The shop's key is never throttled: someone who guesses
    /// keys from the shop's address must not be able to stop its payments.
    pub fn require_shop(
        &self,
        key: Option<&str>,
        client: impl FnOnce() -> IpAddr,
    ) -> Result<Actor, Error> {
        if self.is_shop_key(key) {
            return Ok(Actor::Shop);
        }
        self.check_operator(key, client, "the shop key or the admin key").map(|_| Actor::Operator)
    }

    pub fn require_operator(
        &self,
        key: Option<&str>,
        client: impl FnOnce() -> IpAddr,
    ) -> Result<OperatorProof, Error> {
        if self.is_shop_key(key) {
            return Err(Error::new(
                Code::Forbidden,
                "this route takes the admin key, not the shop key",
            ));
        }
        self.check_operator(key, client, "the admin key")
    }

    /// Returns a new session's token and its expiry. A session cannot create another session.
    pub fn sign_in(&self, proof: OperatorProof) -> Result<(String, Moment), Error> {
        if proof == OperatorProof::Session {
            return Err(Error::new(Code::Forbidden, "this route takes the admin key itself"));
        }
        let until = self.engine().now() + SESSION_LASTS;
        Ok((self.tokens().session_token(self.keys().admin, until), until))
    }

    fn is_shop_key(&self, key: Option<&str>) -> bool {
        key.map(KeyDigest::of) == Some(self.keys().shop)
    }

    fn check_operator(
        &self,
        key: Option<&str>,
        client: impl FnOnce() -> IpAddr,
        takes: &str,
    ) -> Result<OperatorProof, Error> {
        let refusal = || {
            Error::new(
                Code::Unauthorized,
                format!("this route takes {takes}, as Authorization: Bearer KEY"),
            )
        };
        let (key, admin, now) = (key.ok_or_else(refusal)?, self.keys().admin, self.engine().now());
        match self.tokens().read_session_token(admin, key) {
            Some(until) if now < until => return Ok(OperatorProof::Session),
            Some(_) => {
                return Err(Error::new(Code::Unauthorized, "the session has ended; sign in again"));
            }
            None => {}
        }
        let wrong = Some(KeyDigest::of(key)).filter(|&key| key != admin);
        self.key_throttle().check(now, client(), wrong).map_err(|wait| {
            Error::slow_down(
                wait,
                "too many wrong keys have come from this address; try again after Retry-After",
            )
        })?;
        wrong.map_or(Ok(OperatorProof::Key), |_| Err(refusal()))
    }
}
