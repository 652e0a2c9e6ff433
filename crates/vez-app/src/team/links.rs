//! One-time links that set a password: for the first owner, an invitation, or a lost password.
//!
//! A link is signed and not stored. So a command can make one while the server has the store.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use vez_core::{Moment, Span};
use vez_engine::random_bytes;
use vez_store::Store;

use super::callers::Caller;
use super::passwords;
use super::permissions::Role;
use super::records::{Team, User};
use super::sessions::Session;
use super::users::{UserRequest, add_user};
use crate::documents::Document;
use crate::tokens::Tokens;
use crate::{App, Code, Error, Vault};

const SECRET: &str = "link_secret";
/// Shows a command whether it has the same key as the server.
const KEY_CHECK: &str = "link_key_check";
const INVITATION_LASTS: Span = Span::days(7);
/// A link that a command prints may end up in a log.
const PRINTED_LASTS: Span = Span::hours(24);
/// Stands where a person's id would be, in the link that makes the first owner.
const FIRST_OWNER: u32 = 0;

/// Signs links. Its key needs the vault's too, so a backup alone cannot make one.
pub struct Links(Tokens);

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

impl Links {
    /// Also returns whether this is the store's first start with accounts.
    pub(crate) async fn open(store: &Store, vault: &Vault) -> Result<(Self, bool), Error> {
        let new = random_bytes::<32>();
        let secret = store.value_or(SECRET, new.to_vec()).await?;
        let links = Self::new(&secret, vault);
        store.set_value(KEY_CHECK, links.key_check()).await?;
        Ok((links, secret == new))
    }

    fn new(secret: &[u8], vault: &Vault) -> Self {
        Self(Tokens::new(&vault.mixed_with(secret)))
    }

    fn key_check(&self) -> Vec<u8> {
        self.0.link_token(&[], Moment(0)).into_bytes()
    }

    /// For the command line: the path of a link for the person with this address. With no address,
    /// it is for the first owner. It only reads the store.
    pub async fn path_for(
        store: &Store,
        vault: &Vault,
        email: Option<&str>,
    ) -> Result<String, Error> {
        let secret = store.value(SECRET).await?;
        let secret =
            secret.ok_or_else(|| Error::invalid("", "start `vez serve` on this store first"))?;
        let links = Self::new(&secret, vault);
        if store.value(KEY_CHECK).await? != Some(links.key_check()) {
            return Err(Error::invalid("", "run this with the same VEZ_SECRET_KEY as the server"));
        }
        let team = Document::<Team>::open(store, Team::NAME).await?.cached();
        let (id, version) = match email.and_then(|email| team.by_email(email)) {
            Some((id, user)) => (id, user.version),
            None if !team.has_had_owner => (FIRST_OWNER, 0),
            None => {
                let known = Vec::from_iter(team.users.values().map(|user| user.email.as_str()));
                return Err(Error::invalid("", format!("name one of these: {}", known.join(", "))));
            }
        };
        Ok(links.path(id, version, Moment(store.now()) + PRINTED_LASTS))
    }

    /// The token is in the fragment, which browsers send to no server.
    fn path(&self, id: u32, version: u32, until: Moment) -> String {
        let content = [id, version].map(u32::to_be_bytes).concat();
        format!("/admin#link={}", self.0.link_token(&content, until))
    }

    /// The person whom the link is for, or `None` for the first owner.
    fn read<'a>(
        &self,
        team: &'a Team,
        token: &str,
        now: Moment,
    ) -> Result<Option<(u32, &'a User)>, Error> {
        let content = self.0.read_link_token(token, now).unwrap_or_default();
        let found =
            match Vec::from_iter(content.as_chunks().0.iter().copied().map(u32::from_be_bytes))[..]
            {
                [FIRST_OWNER, _] if !team.has_had_owner => Some(None),
                [id, version] => team
                    .users
                    .get(&id)
                    .filter(|user| user.version == version)
                    .map(|user| Some((id, user))),
                _ => None,
            };
        found.ok_or_else(|| Error::new(Code::NotFound, "the link has been used, or has expired"))
    }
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
