//! The owner's work on the team: inviting, changing and removing people.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use vez_core::Actor;

use super::callers::Caller;
use super::permissions::Role;
use super::records::{Team, User, checked_name, checked_sales};
use crate::{App, Code, Error};

/// The team is one document, which each node reads every second.
const MAX_USERS: usize = 200;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct UserRequest {
    pub(super) name: String,
    /// What the person signs in with.
    pub(super) email: String,
    pub(super) role: Role,
    /// The ids of the only sales that they may work on. Default: every sale.
    pub(super) sales: Option<BTreeSet<String>>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = User)]
pub struct ShownUser {
    id: u32,
    pub name: String,
    email: String,
    role: Role,
    sales: Option<BTreeSet<String>>,
    /// False until they have used their link.
    has_password: bool,
    has_second_factor: bool,
    /// Give it to the person. It works once, within seven days, and is shown only now.
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<String>,
}

impl ShownUser {
    fn new(id: u32, user: &User) -> Self {
        Self {
            id,
            name: user.name.clone(),
            email: user.email.clone(),
            role: user.role,
            sales: user.sales.clone(),
            has_password: user.password.is_some(),
            has_second_factor: user.has_second_factor(),
            link: None,
        }
    }
}

impl App {
    pub async fn users(&self) -> Result<Vec<ShownUser>, Error> {
        Ok(self
            .team()
            .fresh()
            .await?
            .users
            .iter()
            .map(|(&id, user)| ShownUser::new(id, user))
            .collect())
    }

    /// `None` if the caller has a key, and is not a person.
    pub fn own_account(&self, caller: &Caller) -> Option<ShownUser> {
        let id = caller.user_id().ok()?;
        Some(ShownUser::new(id, self.team().cached().users.get(&id)?))
    }

    pub async fn invite_user(&self, request: UserRequest) -> Result<ShownUser, Error> {
        let invited = self.team().change(|team| {
            let id = add_user(team, &request)?;
            Ok(self.with_link(id, team.user(id)?))
        });
        invited.await
    }

    /// It applies to the person's next request.
    pub async fn update_user(&self, id: u32, request: UserRequest) -> Result<ShownUser, Error> {
        let updated = self.team().change(|team| {
            let new = checked(team, Some(id), &request)?;
            if new.role != Role::Owner {
                require_another_owner(team, id)?;
            }
            let user = team.user(id)?;
            (user.name, user.email, user.role, user.sales) =
                (new.name, new.email, new.role, new.sales);
            let shown = ShownUser::new(id, user);
            team.has_had_owner |= shown.role == Role::Owner && shown.has_password;
            Ok(shown)
        });
        updated.await
    }

    /// Ends the person's sessions, forgets their password and second factor, and makes a new link.
    pub async fn reset_user(&self, id: u32) -> Result<ShownUser, Error> {
        let reset = self.team().change(|team| {
            require_another_owner(team, id)?;
            let user = team.user(id)?;
            (user.password, user.second_factor, user.version) = (None, None, user.version + 1);
            Ok(self.with_link(id, user))
        });
        reset.await
    }

    pub async fn remove_user(&self, id: u32) -> Result<ShownUser, Error> {
        let removed = self.team().change(|team| {
            require_another_owner(team, id)?;
            let shown = ShownUser::new(id, team.user(id)?);
            team.users.remove(&id);
            team.remember(id, shown.name.clone());
            Ok(shown)
        });
        removed.await
    }

    /// The names of the people and named keys among these actors, by id.
    pub fn names_of(&self, actors: impl Iterator<Item = Actor>) -> BTreeMap<u32, String> {
        let team = self.team().cached();
        let named = |actor| match actor {
            Actor::User(id) | Actor::Key(id) => Some((id, team.name_of(id)?.clone())),
            _ => None,
        };
        actors.filter_map(named).collect()
    }

    fn with_link(&self, id: u32, user: &User) -> ShownUser {
        ShownUser { link: Some(self.invitation_link(id, user)), ..ShownUser::new(id, user) }
    }
}

pub(super) fn add_user(team: &mut Team, request: &UserRequest) -> Result<u32, Error> {
    if team.users.len() >= MAX_USERS {
        return Err(Error::limit("the number of people in the team", MAX_USERS));
    }
    let (user, id) = (checked(team, None, request)?, team.new_id());
    team.users.insert(id, user);
    Ok(id)
}

fn checked(team: &Team, id: Option<u32>, request: &UserRequest) -> Result<User, Error> {
    let name = checked_name(&request.name)?;
    let email =
        vez_contact::email(&request.email).map_err(|cause| Error::invalid("email", cause.0))?;
    if team.by_email(&email).is_some_and(|(other, _)| Some(other) != id) {
        let taken = Error::new(Code::AlreadyExists, "someone in the team has this e-mail address");
        return Err(taken.about("email"));
    }
    if request.role == Role::Owner && request.sales.is_some() {
        return Err(Error::invalid("sales", "an owner has every sale"));
    }
    Ok(User {
        name,
        email: email.to_lowercase(),
        role: request.role,
        sales: checked_sales(request.sales.clone())?,
        password: None,
        second_factor: None,
        version: 0,
    })
}

/// Refuses to take away the last owner who can sign in.
fn require_another_owner(team: &Team, id: u32) -> Result<(), Error> {
    let owners =
        team.users.iter().filter(|(_, user)| user.role == Role::Owner && user.password.is_some());
    if owners.map(|(&owner, _)| owner).eq([id]) {
        return Err(Error::invalid("", "this is the only owner; make another owner first"));
    }
    Ok(())
}
