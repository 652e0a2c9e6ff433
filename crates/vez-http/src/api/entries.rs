//! The operator's routes for a sale's entries.

use axum::extract::{FromRequestParts, State};
use axum::http::request::Parts;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;
use vez_app::App;
use vez_app::resources::ShopEntry;
use vez_app::team::Permission;
use vez_core::{Action, Command, EntryNumber, EntryView, Rank, Standing};
use vez_engine::SaleHandle;

use super::paging::{Page, Paging};
use super::replies::{EmptyBody, Reply, SHOP, ok};
use super::routes::Routes;
use crate::access::StaffSale;
use crate::extract::{IdempotencyHeader, Parameter, Payload};
use crate::problem::Problem;

pub(super) fn routes() -> Routes {
    Routes::default()
        .with(Permission::Support, routes!(list_entries))
        .with(Permission::Support, routes!(read_entry))
        .with(Permission::Manage, routes!(set_priority))
        .with(Permission::Manage, routes!(remove_entry))
        .with(Permission::Support, routes!(resend_link))
        .with(Permission::Support, routes!(retry_entry))
        .with(Permission::Support, routes!(retry_entries))
}

/// List a sale's entries
///
/// A waiting entry has `waits_for`, which says why it has no offer.
#[utoipa::path(get, path = "/v1/admin/sales/{sale}/entries", tag = "operator", params(Paging), responses((status = 200, description = "In the order of service, ended ones included", body = Page<ShopEntry>)))]
async fn list_entries(State(app): State<App>, StaffSale(sale): StaffSale, paging: Paging) -> Reply {
    let standing = |cursor: &str| {
        let (priority, rank) = cursor.split_once('.')?;
        Some(Standing::new(priority.parse().ok()?, Rank(rank.parse().ok()?)))
    };
    let (after, limit) = (paging.after(standing)?, paging.limit);
    let mut views: Vec<EntryView> = sale
        .read(move |sale, now| sale.entries_behind(now, after).take(limit + 1).collect())
        .await?;
    let next = paging
        .cut(&mut views)
        .map(|view| format!("{}.{}", view.standing.priority(), view.standing.rank().0));
    ok(&Page { data: ShopEntry::all(&app, &sale, &views).await?, next })
}

/// The sale and the entry that the path names, for the operator.
pub(super) struct OfEntry(pub SaleHandle, pub EntryNumber);

impl FromRequestParts<App> for OfEntry {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        let StaffSale(sale) = StaffSale::from_request_parts(parts, app).await?;
        let Parameter(id) = Parameter::<1>::from_request_parts(parts, app).await?;
        let entry = app
            .tokens()
            .read_entry_id(sale.incarnation(), &id)
            .ok_or_else(|| Problem::not_found("entry"))?;
        Ok(Self(sale, entry))
    }
}

impl OfEntry {
    async fn change(
        self,
        app: &App,
        idempotency: Option<IdempotencyHeader>,
        command: impl FnOnce(EntryNumber) -> Command,
    ) -> Reply {
        let Self(sale, entry) = self;
        let key = idempotency.and_then(|idempotency| idempotency.key(app, SHOP));
        show(
            app,
            &sale,
            sale.run(command(entry), key, move |sale, now, _| sale.entry(now, entry)).await?,
        )
        .await
    }
}

async fn show(app: &App, sale: &SaleHandle, view: Option<EntryView>) -> Reply {
    let views = [view.ok_or_else(|| Problem::not_found("entry"))?];
    ok(&ShopEntry::all(app, sale, &views).await?[0])
}

/// Read any entry
#[utoipa::path(get, path = "/v1/admin/sales/{sale}/entries/{id}", tag = "operator", responses((status = 200, description = "The entry", body = ShopEntry)))]
async fn read_entry(State(app): State<App>, OfEntry(sale, entry): OfEntry) -> Reply {
    show(&app, &sale, sale.read(move |sale, now| sale.entry(now, entry)).await?).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct PriorityRequest {
    /// Higher is served first, whatever the rank. Places have 0.
    #[schema(minimum = -1000, maximum = 1000)]
    priority: i16,
}

/// Change an entry's priority
#[utoipa::path(patch, path = "/v1/admin/sales/{sale}/entries/{id}", tag = "operator", request_body = PriorityRequest, responses((status = 200, description = "The entry", body = ShopEntry)))]
async fn set_priority(
    State(app): State<App>,
    entry: OfEntry,
    Payload(request, _): Payload<PriorityRequest>,
) -> Reply {
    entry
        .change(&app, None, |entry| Command::SetPriority { entry, priority: request.priority })
        .await
}

/// Take an entry off the waitlist
///
/// Its offer is passed on, and its open hold released. The person's details stay until erased.
#[utoipa::path(delete, path = "/v1/admin/sales/{sale}/entries/{id}", tag = "operator", responses((status = 200, description = "The ended entry", body = ShopEntry)))]
async fn remove_entry(State(app): State<App>, entry: OfEntry) -> Reply {
    entry.change(&app, None, |entry| Command::RemoveEntry { entry }).await
}

/// Send an entry its link again
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/entries/{id}/resend", tag = "operator", responses((status = 200, description = "The entry", body = ShopEntry)))]
async fn resend_link(
    State(app): State<App>,
    entry: OfEntry,
    Payload(_, idempotency): Payload<EmptyBody>,
) -> Reply {
    entry.change(&app, Some(idempotency), |entry| Command::ResendLink { entry }).await
}

/// Give offers again to an entry that could not be reached
///
/// It clears the entry's `unreachable` flag, and lets it have the items whose offers it missed.
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/entries/{id}/retry", tag = "operator", responses((status = 200, description = "The entry", body = ShopEntry)))]
async fn retry_entry(
    State(app): State<App>,
    entry: OfEntry,
    Payload(_, idempotency): Payload<EmptyBody>,
) -> Reply {
    entry
        .0
        .run(Command::Note { action: Action::EntriesRetried, hold: None }, None, |_, _, _| ())
        .await?;
    entry.change(&app, Some(idempotency), |entry| Command::RetryEntry { entry }).await
}

#[derive(Serialize, ToSchema)]
struct Retried {
    /// How many entries get offers again.
    retried: u32,
}

/// Give offers again to every entry that could not be reached
///
/// Each has kept its rank.
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/entries/retry", tag = "operator", responses((status = 200, description = "They are in the running again", body = Retried)))]
async fn retry_entries(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    Payload(_, idempotency): Payload<EmptyBody>,
) -> Reply {
    ok(&sale
        .run(Command::RetryEntries, idempotency.key(&app, SHOP), |_, _, outcome| Retried {
            retried: outcome.count(),
        })
        .await?)
}
