//! The operator's lists, a page at a time: sales, holds, and refunds to resolve.

use axum::extract::{RawQuery, State};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;
use vez_app::App;
use vez_app::resources::{Refund, Sale, ShopHold, Stats};
use vez_app::team::Permission;
use vez_core::{Command, HoldNumber};
use vez_engine::{EngineError, SaleHandle};

use super::paging::{Page, Paging};
use super::replies::{EmptyBody, Reply, SHOP, about, flag, ok, parameters, search_text, take};
use super::routes::Routes;
use crate::access::{Staff, StaffSale};
use crate::extract::{Parameter, Payload};
use crate::problem::Problem;
use vez_app::orders::{ListedRefund, RefundFilter, order_code};

pub(super) fn routes() -> Routes {
    Routes::default()
        .with(Permission::Basic, routes!(list_sales))
        .for_own_sales()
        .with(Permission::Support, routes!(list_holds))
        .with(Permission::Support, routes!(list_refunds))
        .with(Permission::Support, routes!(resolve_refund))
}

#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum ListedSale {
    Running(Box<RunningSale>),
    Halted {
        id: String,
        /// Why it cannot be served.
        halted: String,
    },
}

#[derive(Serialize, ToSchema)]
struct RunningSale {
    #[serde(flatten)]
    sale: Sale,
    time_zone: String,
    has_tickets: bool,
    /// Only with `stats=true`.
    #[serde(skip_serializing_if = "Option::is_none")]
    stats: Option<Stats>,
}

/// List the sales
///
/// A halted sale has only `id` and `halted`, which gives the reason.
#[utoipa::path(get, path = "/v1/admin/sales", tag = "operator", params(
    Paging,
    ("stats" = Option<bool>, Query, description = "Add each sale's figures. It takes the permission `view`"),
), responses((status = 200, description = "In order of id", body = Page<ListedSale>)))]
async fn list_sales(
    Staff(caller): Staff,
    State(app): State<App>,
    RawQuery(query): RawQuery,
) -> Reply {
    let mut query = parameters(query);
    let with_stats = take(&mut query, "stats").map_or(Ok(false), |value| flag("stats", &value))?;
    if with_stats {
        caller.require(Permission::View)?;
    }
    let paging = Paging::read(query)?;
    app.engine().learn_of_new_sales().await?;
    let mut sales = app.engine().sales();
    sales.retain(|sale| Some(sale.id()) > paging.after.as_deref() && caller.has_sale(sale.id()));
    let next = paging.cut(&mut sales).map(|sale| sale.id().to_owned());
    let mut data = Vec::new();
    for sale in sales {
        data.push(match running(&sale, with_stats).await {
            Err(EngineError::Halted(why)) => {
                ListedSale::Halted { id: sale.id().to_owned(), halted: why.to_string() }
            }
            running => ListedSale::Running(Box::new(running?)),
        });
    }
    ok(&Page { data, next })
}

async fn running(sale: &SaleHandle, with_stats: bool) -> Result<RunningSale, EngineError> {
    let view = sale.read(|sale, _| sale.overview()).await?;
    Ok(RunningSale {
        sale: Sale::new(sale.id(), &view),
        time_zone: view.settings.time_zone.clone(),
        has_tickets: view.settings.has_tickets(),
        stats: if with_stats { Some(Stats::of(sale).await?) } else { None },
    })
}

/// List a sale's holds
#[utoipa::path(get, path = "/v1/admin/sales/{sale}/holds", tag = "operator", params(Paging), responses((status = 200, description = "Oldest first", body = Page<ShopHold>)))]
async fn list_holds(State(app): State<App>, StaffSale(sale): StaffSale, paging: Paging) -> Reply {
    let (after, limit) =
        (paging.after(|id| app.tokens().read_hold_id_in(sale.incarnation(), id))?, paging.limit);
    let first = HoldNumber(after.map_or(0, |hold| hold.0.saturating_add(1)));
    let mut holds =
        sale.read(move |sale, _| sale.holds_from(first).take(limit + 1).collect()).await?;
    let next =
        paging.cut(&mut holds).map(|hold| app.tokens().hold_id(sale.incarnation(), hold.number));
    ok(&Page { data: ShopHold::all(&app, &sale, &holds).await?, next })
}

/// List a sale's refunds
///
/// By default it lists only those that are not resolved. Vez is making those that are `automatic`.
#[utoipa::path(get, path = "/v1/admin/sales/{sale}/refunds", tag = "operator", params(
    Paging,
    ("all" = Option<bool>, Query, description = "Also those that are resolved"),
    ("q" = Option<String>, Query, description = "As for orders"),
), responses((status = 200, description = "In order of hold", body = Page<ListedRefund>)))]
async fn list_refunds(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    RawQuery(query): RawQuery,
) -> Reply {
    let mut query = parameters(query);
    let filter = RefundFilter {
        with_resolved: take(&mut query, "all").map_or(Ok(false), |value| flag("all", &value))?,
        text: search_text(take(&mut query, "q").unwrap_or_default())?,
    };
    let paging = Paging::read(query)?;
    let after = paging.after(|id| refund_in(&app, &sale, id))?;
    let mut data = app.find_refunds(&sale, filter, after, paging.limit + 1).await?;
    let next = paging.cut(&mut data).map(|listed| listed.refund.id.clone());
    ok(&Page { data, next })
}

/// Mark a refund as made
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/refunds/{id}/resolve", tag = "operator", responses((status = 200, description = "The refund", body = Refund)))]
async fn resolve_refund(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    Parameter(id): Parameter<1>,
    Payload(_, idempotency): Payload<EmptyBody>,
) -> Reply {
    let (hold, index) = refund_in(&app, &sale, &id).ok_or_else(|| Problem::not_found("refund"))?;
    let resolved = sale.run(
        Command::ResolveRefund { hold, index },
        idempotency.key(&app, SHOP),
        move |sale, _, _| sale.refunds_of(hold).nth(index as usize),
    );
    let resolved = resolved.await?.ok_or_else(|| Problem::not_found("refund"))?;
    about(order_code(sale.incarnation(), hold), ok(&Refund::new(&app, &sale, resolved)))
}

fn refund_in(app: &App, sale: &SaleHandle, id: &str) -> Option<(HoldNumber, u32)> {
    let (hold, index) = id.split_once('.')?;
    Some((app.tokens().read_hold_id_in(sale.incarnation(), hold)?, index.parse().ok()?))
}
