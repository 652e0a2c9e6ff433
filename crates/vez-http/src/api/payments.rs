//! The operator's routes for payments that no sale can answer for.

use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;
use vez_app::resources::Time;
use vez_app::team::Permission;
use vez_app::{App, UnmatchedPayment};

use super::paging::{Page, Paging};
use super::replies::{EmptyBody, Reply, ok};
use super::routes::Routes;
use crate::extract::{Parameter, Payload};

pub(super) fn routes() -> Routes {
    Routes::default()
        .with(Permission::Support, routes!(list_unmatched))
        .with(Permission::Support, routes!(resolve_unmatched))
}

#[derive(Serialize, ToSchema)]
struct Unmatched {
    id: String,
    /// Null if the sale was already deleted when the payment was reported.
    sale: Option<String>,
    hold: String,
    payment: String,
    reported_at: Time,
    /// Whether it is known to have bought nothing. Otherwise, look it up in the shop's orders.
    needs_refund: bool,
    resolved: bool,
}

impl From<UnmatchedPayment> for Unmatched {
    fn from(found: UnmatchedPayment) -> Self {
        let UnmatchedPayment { id, sale, hold, payment, reported_at, needs_refund, resolved } =
            found;
        Self {
            id,
            sale,
            hold,
            payment: payment.0,
            reported_at: Time(reported_at),
            needs_refund,
            resolved,
        }
    }
}

/// List the unmatched payments
///
/// These were reported for a hold that is gone, or were still to be refunded when their sale was
/// deleted by force. The latter have `needs_refund: true`.
#[utoipa::path(get, path = "/v1/admin/payments/unmatched", tag = "operator", params(Paging), responses((status = 200, description = "Those that are not resolved, oldest first", body = Page<Unmatched>)))]
async fn list_unmatched(State(app): State<App>, paging: Paging) -> Reply {
    let after = paging.after(|cursor| {
        let (at, id) = cursor.split_once('.')?;
        Some((at.parse::<i64>().ok()?, id.to_owned()))
    })?;
    let mut payments = app.unmatched_payments().await?;
    payments.retain(|found| Some((found.reported_at.0, found.id.clone())) > after);
    payments.truncate(paging.limit + 1);
    let next = paging.cut(&mut payments).map(|last| format!("{}.{}", last.reported_at.0, last.id));
    ok(&Page { data: payments.into_iter().map(Unmatched::from).collect(), next })
}

/// Take an unmatched payment off the list
#[utoipa::path(post, path = "/v1/admin/payments/unmatched/{id}/resolve", tag = "operator", responses((status = 200, description = "The payment", body = Unmatched)))]
async fn resolve_unmatched(
    State(app): State<App>,
    Parameter(id): Parameter<0>,
    _: Payload<EmptyBody>,
) -> Reply {
    ok(&Unmatched::from(app.resolve_unmatched(&id).await?))
}
