//! The operator's routes for notices that have failed.

use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;
use vez_app::App;
use vez_app::resources::{Reason, Time};
use vez_app::team::Permission;
use vez_core::{Command, NoticeNumber, NoticeView};
use vez_engine::SaleHandle;

use super::paging::{Page, Paging};
use super::replies::{EmptyBody, Reply, SHOP, ok};
use super::routes::Routes;
use crate::access::StaffSale;
use crate::extract::{Parameter, Payload};
use crate::problem::Problem;

pub(super) fn routes() -> Routes {
    Routes::default()
        .with(Permission::Support, routes!(list_failed))
        .with(Permission::Support, routes!(resend_failed))
        .with(Permission::Support, routes!(resend_notice))
}

#[derive(Serialize, ToSchema)]
struct FailedNotice<'a> {
    id: String,
    /// The id that its receiver sees, such as `webhook-id`. Sending it again keeps this.
    message_id: String,
    r#type: &'static str,
    channel: &'a str,
    timestamp: Time,
    reason: Option<Reason>,
    /// The provider's error code, or else the HTTP or SMTP status.
    code: Option<u32>,
    entry: Option<String>,
    hold: Option<String>,
}

impl<'a> FailedNotice<'a> {
    fn new(app: &App, sale: &SaleHandle, view: &'a NoticeView) -> Self {
        let (tokens, sale) = (app.tokens(), sale.incarnation());
        Self {
            id: tokens.notice_id(sale, view.number),
            message_id: tokens.notice_id(sale, view.first_number),
            r#type: view.topic.name(),
            channel: &view.channel,
            timestamp: Time(view.happened_at),
            reason: view.failure.map(|failure| failure.kind.into()),
            code: view.failure.and_then(|failure| failure.code),
            entry: view.entry.as_ref().map(|entry| tokens.entry_id(sale, entry.number)),
            hold: view.hold.as_ref().map(|hold| tokens.hold_id(sale, hold.number)),
        }
    }
}

/// List the notices that have failed
#[utoipa::path(get, path = "/v1/admin/sales/{sale}/notices/failed", tag = "operator", params(Paging), responses((status = 200, description = "Oldest first", body = Page<FailedNotice>)))]
async fn list_failed(State(app): State<App>, StaffSale(sale): StaffSale, paging: Paging) -> Reply {
    let (after, limit) =
        (paging.after(|id| app.tokens().read_notice_id(sale.incarnation(), id))?, paging.limit);
    let first = NoticeNumber(after.map_or(0, |notice| notice.0.saturating_add(1)));
    let mut views: Vec<NoticeView> =
        sale.read(move |sale, now| sale.failed_from(now, first).take(limit + 1).collect()).await?;
    let next =
        paging.cut(&mut views).map(|view| app.tokens().notice_id(sale.incarnation(), view.number));
    ok(&Page {
        data: views.iter().map(|view| FailedNotice::new(&app, &sale, view)).collect(),
        next,
    })
}

#[derive(Serialize, ToSchema)]
struct Resent {
    /// How many notices are owed again.
    resent: u32,
}

/// Send a failed notice again
///
/// Refused with `offer_gone` if it tells of an offer that has ended.
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/notices/{id}/resend", tag = "operator", responses((status = 200, description = "It is owed again, and off the list", body = Resent)))]
async fn resend_notice(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    Parameter(id): Parameter<1>,
    Payload(_, idempotency): Payload<EmptyBody>,
) -> Reply {
    let notice = app
        .tokens()
        .read_notice_id(sale.incarnation(), &id)
        .ok_or_else(|| Problem::not_found("failed notice"))?;
    ok(&sale.run(Command::ResendNotice { notice }, idempotency.key(&app, SHOP), resent).await?)
}

/// Send failed notices again, after an outage or a wrong setting
///
/// All those that are `rejected`, `gave_up` or `stale`, unless their offer has ended.
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/notices/failed/resend", tag = "operator", responses((status = 200, description = "They are owed again", body = Resent)))]
async fn resend_failed(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    Payload(_, idempotency): Payload<EmptyBody>,
) -> Reply {
    ok(&sale.run(Command::ResendFailed, idempotency.key(&app, SHOP), resent).await?)
}

fn resent(_: &vez_core::Sale, _: vez_core::Moment, outcome: vez_core::Outcome) -> Resent {
    Resent { resent: outcome.count() }
}
