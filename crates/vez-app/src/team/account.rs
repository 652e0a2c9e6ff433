//! What people do with their own account: sign in, and change the password or the second factor.

use std::net::IpAddr;

use serde::Deserialize;
use utoipa::ToSchema;
use vez_engine::random_bytes;

use super::callers::Caller;
use super::passwords;
use super::records::{SecondFactor, User};
use super::second_factor::{NewSecondFactor, period_of};
use super::sessions::Session;
use crate::key_throttle::Source;
use crate::{App, Code, Error, KeyDigest};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SignIn {
    email: String,
    password: String,
    /// From the authenticator app, if the account has a second factor.
    code: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PasswordChange {
    current_password: String,
    /// From 12 to 200 characters.
    password: String,
}

impl App {
    pub async fn sign_in(&self, request: SignIn, client: IpAddr) -> Result<Session, Error> {
        let team = self.team().fresh().await?;
        let found = team.by_email(&request.email);
        let hash = found.and_then(|(_, user)| user.password.clone());
        let is_right =
            self.guess(Source::network(client), passwords::matches(request.password, hash));
        let is_right = is_right.await?;
        let (id, user) = found.filter(|_| is_right).ok_or_else(|| {
            Error::new(Code::Unauthorized, "the e-mail address or the password is wrong")
        })?;
        if user.has_second_factor() {
            let code = request.code.ok_or_else(|| {
                Error::new(Code::CodeRequired, "give the code from your authenticator app")
            })?;
            self.use_code(id, &code).await?;
        }
        self.note_activity(&Caller::user(id, user), "sign_in", None, None).await;
        self.begin_session(id, user.version).await
    }

    /// Ends the person's sessions, and returns a new one.
    pub async fn change_password(
        &self,
        caller: &Caller,
        change: PasswordChange,
    ) -> Result<Session, Error> {
        let id = self.require_password(caller, change.current_password).await?;
        let hash = passwords::hash(change.password).await?;
        let version = self.change_user(id, |user| {
            (user.password, user.version) = (Some(hash.clone()), user.version + 1);
            Ok(user.version)
        });
        self.begin_session(id, version.await?).await
    }

    /// The second factor is off until [`Self::confirm_second_factor`] has a code from it.
    pub async fn begin_second_factor(
        &self,
        caller: &Caller,
        password: String,
    ) -> Result<NewSecondFactor, Error> {
        let id = self.require_password(caller, password).await?;
        let salt = hex::encode(random_bytes::<16>());
        self.change_user(id, |user| {
            if user.has_second_factor() {
                return Err(Error::new(Code::AlreadyExists, "turn off the second factor first"));
            }
            user.second_factor = Some(SecondFactor { salt: salt.clone(), last_period: None });
            Ok(NewSecondFactor::new(&self.tokens().second_factor_secret(&salt), &user.email))
        })
        .await
    }

    pub async fn confirm_second_factor(&self, caller: &Caller, code: &str) -> Result<(), Error> {
        self.use_code(caller.user_id()?, code).await
    }

    pub async fn remove_second_factor(
        &self,
        caller: &Caller,
        password: String,
    ) -> Result<(), Error> {
        let id = self.require_password(caller, password).await?;
        self.change_user(id, |user| Ok(_ = user.second_factor.take())).await
    }

    async fn require_password(&self, caller: &Caller, password: String) -> Result<u32, Error> {
        let id = caller.user_id()?;
        let hash = self.team().fresh().await?.users.get(&id).and_then(|user| user.password.clone());
        if self.guess(Source::User(id), passwords::matches(password, hash)).await? {
            return Ok(id);
        }
        Err(Error::invalid("current_password", "is wrong"))
    }

    /// Each code works once, so that one which was overseen is of no use.
    async fn use_code(&self, id: u32, code: &str) -> Result<(), Error> {
        let used = self.change_user(id, |user| {
            let Some(factor) = &mut user.second_factor else { return Ok(false) };
            let secret = self.tokens().second_factor_secret(&factor.salt);
            let period = period_of(&secret, code, self.engine().now());
            let is_new = period > factor.last_period;
            factor.last_period = factor.last_period.max(period);
            Ok(is_new)
        });
        if self.guess(Source::User(id), used).await? {
            return Ok(());
        }
        Err(Error::invalid("code", "is wrong, or has been used"))
    }

    /// Counts the guess before `check` runs, so that many at once cannot pass the limit.
    async fn guess(
        &self,
        source: Source,
        check: impl Future<Output = Result<bool, Error>>,
    ) -> Result<bool, Error> {
        let (throttle, guess) = (self.password_throttle(), KeyDigest(random_bytes()));
        throttle.check(self.engine().now(), source, Some(guess)).map_err(|wait| {
            Error::slow_down(wait, "there were too many wrong tries; try again after Retry-After")
        })?;
        let is_right = check.await?;
        if is_right {
            throttle.forgive(source);
        } else if throttle.check(self.engine().now(), source, None).is_err() {
            tracing::warn!(
                "many wrong passwords or codes have come from one source, which now has to wait"
            );
        }
        Ok(is_right)
    }

    async fn change_user<T>(
        &self,
        id: u32,
        mut change: impl FnMut(&mut User) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.team().change(|team| change(team.user(id)?)).await
    }
}
