//! Signs one-time links. A link is not stored, so a command can make one while the server has the store.

use super::records::{Team, User};
use crate::documents::Document;
use crate::tokens::Tokens;
use crate::{Code, Error, Vault};
use vez_core::{Moment, Span};
use vez_engine::random_bytes;
use vez_store::Store;

const SECRET: &str = "link_secret";
/// Shows a command whether it has the same key as the server.
const KEY_CHECK: &str = "link_key_check";
/// A link that a command prints may end up in a log.
pub(super) const PRINTED_LASTS: Span = Span::hours(24);
/// Stands where a person's id would be, in the link that makes the first owner.
pub(super) const FIRST_OWNER: u32 = 0;

/// Signs links. Its key needs the vault's too, so a backup alone cannot make one.
pub struct Links(Tokens);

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
    pub(super) fn path(&self, id: u32, version: u32, until: Moment) -> String {
        let content = [id, version].map(u32::to_be_bytes).concat();
        format!("/admin#link={}", self.0.link_token(&content, until))
    }

    /// The person whom the link is for, or `None` for the first owner.
    pub(super) fn read<'a>(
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
