//! What there is to allow, and what each role is allowed.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Each route of the shop and the operator needs one permission. A named key's scopes are these
/// names.
///
/// - `basic`: List the sales, and use your own account. Every role and every named key has it.
/// - `view`: Read settings, figures and `/metrics`.
/// - `door`: Find tickets with their buyers' names, and let them in. Run a host's list of parties,
///   with their phones.
/// - `support`: Read people, orders, entries and the audit. Mark orders and refunds, and send
///   messages again.
/// - `shop`: Do what the shop's own server does: holds, payments and restocks. The shop key has
///   only this one.
/// - `manage`: Make, change, pause and close sales. Work on drafts, stock, invites, imports and
///   pictures. Change or remove entries.
/// - `export`: Download orders, entries, a person's details and the journal.
/// - `delete`: Delete a sale, and erase a person.
/// - `setup`: Change the shop's details, channels, payment methods and the keys for passes.
/// - `team`: Manage people and named keys, and read the activity. A named key cannot have it.
///
/// A person or key that is limited to some sales sees only those in lists and searches. It gets 403
/// for other sales, and for routes that cover every sale, such as `/metrics`, unmatched payments,
/// and exporting or erasing a person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Permission {
    Basic,
    View,
    Door,
    Support,
    Shop,
    Manage,
    Export,
    Delete,
    Setup,
    Team,
}

/// A person's role gives their permissions.
///
/// - `owner`: Has every permission.
/// - `manager`: Has every permission but `setup` and `team`.
/// - `support`: Has `basic`, `view`, `door` and `support`.
/// - `door`: Has `basic` and `door`. It is for whoever works at the door, or as a host.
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
