//! The stored document with the shop's people and named keys.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use vez_config::SaleId;

use super::permissions::{Permission, Role, Sales};
use crate::Error;

/// Journals name people and keys by id, so this many names outlive their owners.
const MAX_FORMER: usize = 1_000;
/// The most sales that one person or key can be limited to.
const MAX_SALES: usize = 200;

/// Times are in milliseconds since the Unix epoch.
#[derive(Default, Deserialize, Serialize)]
pub(crate) struct Team {
    /// People and keys share one sequence of ids, and no id is used twice.
    last_id: u32,
    /// From then on, the link that makes the first owner is void.
    pub(super) has_had_owner: bool,
    pub(super) users: BTreeMap<u32, User>,
    pub(super) keys: BTreeMap<u32, ApiKey>,
    former: BTreeMap<u32, String>,
}

#[derive(Clone, Deserialize, Serialize)]
pub(super) struct User {
    pub name: String,
    /// In lower case. It is only a name to sign in with: Vez sends nothing to it.
    pub email: String,
    pub role: Role,
    pub sales: Sales,
    /// In the PHC string format. `None` until the person has used their link.
    pub password: Option<String>,
    pub second_factor: Option<SecondFactor>,
    /// Raising it ends the person's sessions, and voids their links.
    pub version: u32,
}

#[derive(Clone, Deserialize, Serialize)]
pub(super) struct SecondFactor {
    /// The shared secret is derived from this.
    pub salt: String,
    /// The period of the last code that was accepted. `None` until a first code turns it on.
    pub last_period: Option<i64>,
}

#[derive(Clone, Deserialize, Serialize)]
pub(super) struct ApiKey {
    pub name: String,
    pub scopes: Vec<Permission>,
    pub sales: Sales,
    /// The SHA-256 of the secret.
    pub digest: String,
    pub made_at: i64,
    /// The digest of the secret before the last rotation, and when it stops working.
    pub previous: Option<(String, i64)>,
}

impl Team {
    pub(crate) const NAME: &str = "team";

    pub(super) fn new_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    pub(super) fn user(&mut self, id: u32) -> Result<&mut User, Error> {
        self.users.get_mut(&id).ok_or_else(|| Error::not_found("person"))
    }

    pub(super) fn by_email(&self, email: &str) -> Option<(u32, &User)> {
        let email = email.trim().to_lowercase();
        self.users.iter().find_map(|(&id, user)| (user.email == email).then_some((id, user)))
    }

    pub(super) fn remember(&mut self, id: u32, name: String) {
        self.former.insert(id, name);
        if self.former.len() > MAX_FORMER {
            self.former.pop_first();
        }
    }

    /// The name of a person or a key, even one that has been removed.
    pub(super) fn name_of(&self, id: u32) -> Option<&String> {
        let user = self.users.get(&id).map(|user| &user.name);
        user.or(self.keys.get(&id).map(|key| &key.name)).or(self.former.get(&id))
    }
}

impl User {
    pub fn has_second_factor(&self) -> bool {
        self.second_factor.as_ref().is_some_and(|factor| factor.last_period.is_some())
    }
}

pub(super) fn checked_name(name: &str) -> Result<String, Error> {
    let name = Some(name.trim()).filter(|name| !name.is_empty());
    let name = name.ok_or_else(|| Error::invalid("name", "is required"))?;
    vez_contact::name(name).map_err(|cause| Error::invalid("name", cause.0))
}

pub(super) fn checked_sales(sales: Sales) -> Result<Sales, Error> {
    if sales.as_ref().is_some_and(|sales| !(1..=MAX_SALES).contains(&sales.len())) {
        return Err(Error::invalid("sales", format!("must have from 1 to {MAX_SALES} sales")));
    }
    for id in sales.iter().flatten() {
        id.parse::<SaleId>().map_err(|cause| Error::invalid("sales", cause))?;
    }
    Ok(sales)
}
