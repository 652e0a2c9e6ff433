//! One-time links that set a password: for the first owner, an invitation, or a lost password.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use vez_core::Span;

use super::callers::Caller;
use super::link_signer::{FIRST_OWNER, PRINTED_LASTS};
use super::passwords;
use super::permissions::Role;
use super::records::User;
use super::sessions::Session;
use super::users::{UserRequest, add_user};
use crate::{App, Error};

const INVITATION_LASTS: Span = Span::days(7);
#[derive(Serialize, ToSchema)]
pub struct LinkDetails {
    /// Null in the link that makes the first owner, who gives both.
    name: Option<String>,
    email: Option<String>,
    role: Role,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct LinkUse {
    /// What follows `#link=` in the link.
    token: String,
    /// From 12 to 200 characters.
    password: String,
    /// Only for the first owner, as is `email`.
    name: Option<String>,
    email: Option<String>,
}

impl App {
    /// `None` once the shop has had an owner.
    pub fn first_owner_link(&self) -> Option<String> {
        let path = self.links().path(FIRST_OWNER, 0, self.engine().now() + PRINTED_LASTS);
        (!self.team().cached().has_had_owner).then(|| format!("{}{path}", self.site().url()))
    }

    pub(super) fn invitation_link(&self, id: u32, user: &User) -> String {
        let until = self.engine().now() + INVITATION_LASTS;
        format!("{}{}", self.site().url(), self.links().path(id, user.version, until))
    }

    pub async fn read_link(&self, token: &str) -> Result<LinkDetails, Error> {
        let team = self.team().fresh().await?;
        let user = self.links().read(&team, token, self.engine().now())?.map(|(_, user)| user);
        Ok(LinkDetails {
            name: user.map(|user| user.name.clone()),
            email: user.map(|user| user.email.clone()),
            role: user.map_or(Role::Owner, |user| user.role),
        })
    }

    /// Sets the password, turns off the second factor, ends other sessions, and signs in.
    pub async fn use_link(&self, request: LinkUse) -> Result<Session, Error> {
        let LinkUse { token, password, name, email } = request;
        self.read_link(&token).await?;
        let (hash, now) = (passwords::hash(password).await?, self.engine().now());
        let owner = UserRequest {
            name: name.unwrap_or_default(),
            email: email.unwrap_or_default(),
            role: Role::Owner,
            sales: None,
        };
        let changed = self.team().change(|team| {
            let id = match self.links().read(team, &token, now)? {
                Some((id, _)) => id,
                None => add_user(team, &owner)?,
            };
            let user = team.user(id)?;
            (user.password, user.second_factor) = (Some(hash.clone()), None);
            user.version += 1;
            let user = user.clone();
            team.has_had_owner |= user.role == Role::Owner;
            Ok((id, user))
        });
        let (id, user) = changed.await?;
        self.note_activity(&Caller::user(id, &user), "use_link", None, None).await;
        self.begin_session(id, user.version).await
    }
}
