//! The operator's lists, a page at a time: sales, holds, and refunds to resolve.

use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use vez_app::App;
use vez_app::resources::{Refund, Sale, ShopHold};
use vez_core::{Command, HoldNumber, RefundView};
use vez_engine::{EngineError, SaleHandle};

use super::paging::{Page, Paging};
use super::replies::{EmptyBody, Reply, SHOP, ok};
use crate::access::{Admin, AdminSale};
use crate::extract::{Parameter, Payload};
use crate::problem::Problem;

pub(super) fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(list_sales))
        .routes(routes!(list_holds))
        .routes(routes!(list_refunds))
        .routes(routes!(resolve_refund))
}

#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum ListedSale {
    Running(Sale),
    Halted {
        id: String,
        /// Why it cannot be served.
        halted: String,
    },
}

/// List the sales
#[utoipa::path(get, path = "/v1/admin/sales", tag = "operator", params(Paging), responses((status = 200, description = "In order of id", body = Page<ListedSale>)))]
async fn list_sales(_: Admin, State(app): State<App>, paging: Paging) -> Reply {
    app.engine().learn_of_new_sales().await?;
    let mut sales = app.engine().sales();
    sales.retain(|sale| Some(sale.id()) > paging.after.as_deref());
    let next = paging.cut(&mut sales).map(|sale| sale.id().to_owned());
    let mut data = Vec::new();
    for sale in sales {
        data.push(match sale.read(|sale, _| sale.overview()).await {
            Err(EngineError::Halted(why)) => {
                ListedSale::Halted { id: sale.id().to_owned(), halted: why.to_string() }
            }
            view => ListedSale::Running(Sale::new(sale.id(), &view?)),
        });
    }
    ok(&Page { data, next })
}

/// List a sale's holds
#[utoipa::path(get, path = "/v1/admin/sales/{sale}/holds", tag = "operator", params(Paging), responses((status = 200, description = "Oldest first", body = Page<ShopHold>)))]
async fn list_holds(State(app): State<App>, AdminSale(sale): AdminSale, paging: Paging) -> Reply {
    let (after, limit) =
        (paging.after(|id| app.tokens().read_hold_id_in(sale.incarnation(), id))?, paging.limit);
    let first = HoldNumber(after.map_or(0, |hold| hold.0.saturating_add(1)));
    let mut holds =
        sale.read(move |sale, _| sale.holds_from(first).take(limit + 1).collect()).await?;
    let next =
        paging.cut(&mut holds).map(|hold| app.tokens().hold_id(sale.incarnation(), hold.number));
    ok(&Page { data: ShopHold::all(&app, &sale, &holds).await?, next })
}

/// List the refunds that are not resolved
#[utoipa::path(get, path = "/v1/admin/sales/{sale}/refunds", tag = "operator", params(Paging), responses((status = 200, description = "In order of hold", body = Page<Refund>)))]
async fn list_refunds(State(app): State<App>, AdminSale(sale): AdminSale, paging: Paging) -> Reply {
    let (after, limit) = (paging.after(|id| refund_in(&app, &sale, id))?, paging.limit);
    let views: Vec<RefundView> = sale
        .read(move |sale, _| {
            let open = sale.open_refunds_from(after.map_or(HoldNumber(0), |(hold, _)| hold));
            open.filter(|refund| Some((refund.hold, refund.index)) > after)
                .take(limit + 1)
                .collect()
        })
        .await?;
    let mut data = views.into_iter().map(|view| Refund::new(&app, &sale, view)).collect();
    let next = paging.cut(&mut data).map(|refund| refund.id.clone());
    ok(&Page { data, next })
}

/// Mark a refund as made
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/refunds/{id}/resolve", tag = "operator", responses((status = 200, description = "The refund", body = Refund)))]
async fn resolve_refund(
    State(app): State<App>,
    AdminSale(sale): AdminSale,
    Parameter(id): Parameter<1>,
    Payload(_, idempotency): Payload<EmptyBody>,
) -> Reply {
    let (hold, index) = refund_in(&app, &sale, &id).ok_or_else(|| Problem::not_found("refund"))?;
    let resolved = sale.run(
        Command::ResolveRefund { hold, index },
        idempotency.key(&app, SHOP),
        move |sale, _, _| sale.refunds_of(hold).nth(index as usize),
    );
    ok(&Refund::new(&app, &sale, resolved.await?.ok_or_else(|| Problem::not_found("refund"))?))
}

fn refund_in(app: &App, sale: &SaleHandle, id: &str) -> Option<(HoldNumber, u32)> {
    let (hold, index) = id.split_once('.')?;
    Some((app.tokens().read_hold_id_in(sale.incarnation(), hold)?, index.parse().ok()?))
}
