//! What there is to allow, and what each role is allowed.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Every route that is not public needs one of these. An API key's scopes are the same names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Permission {
    /// List the sales, and use one's own account. Every role and every named key has it.
    Basic,
    /// Read figures and settings.
    View,
    /// Find tickets, and let them in.
    Door,
    /// Find people and orders, send messages again, and mark orders and refunds.
    Support,
    /// What the shop's own server does: holds, payments and restocks.
    Shop,
    /// Make, change, pause and close sales, and import lists.
    Manage,
    /// Download people's details and journals.
    Export,
    /// Delete sales, and erase people.
    Delete,
    /// Change the shop's details, its channels and its payment methods.
    Setup,
    /// Manage people and keys, and read the activity. A named key cannot have it.
    Team,
}

/// `door` is for whoever works at the door, or as a host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Owner,
    Manager,
    Support,
    Door,
}

impl Role {
    pub(super) fn permissions(self) -> &'static [Permission] {
        use Permission::{Basic, Delete, Door, Export, Manage, Setup, Shop, Support, Team, View};
        match self {
            Self::Owner => &[Basic, View, Door, Support, Shop, Manage, Export, Delete, Setup, Team],
            Self::Manager => &[Basic, View, Door, Support, Shop, Manage, Export, Delete],
            Self::Support => &[Basic, View, Door, Support],
            Self::Door => &[Basic, Door],
        }
    }
}

/// The ids of the only sales that someone may work on. `None` is every sale.
pub(super) type Sales = Option<BTreeSet<String>>;
