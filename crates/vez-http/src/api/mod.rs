//! The JSON API. Each route is declared together with its entry in `/openapi.json`.

mod account;
mod admission;
mod connections;
mod door;
mod drafts;
mod entries;
mod export;
mod gate;
mod import;
mod installation;
mod invites;
mod journal;
mod lists;
mod metrics;
mod notices;
mod openapi;
mod operator;
mod orders;
mod paging;
mod parties;
mod paying;
mod payments;
mod people;
mod receipts;
mod replies;
mod routes;
mod service;
mod setup;
mod shop;
mod stats;
mod team;
mod visitors;
mod waitlist;

use axum::Router;
use axum::routing::get;
use utoipa_axum::router::OpenApiRouter;
use vez_app::App;

pub use self::installation::Probe;

pub(crate) fn router(app: &App) -> Router<App> {
    let routes = [
        visitors::routes(),
        admission::routes(),
        gate::routes(),
        invites::routes(),
        waitlist::routes(),
        shop::routes(),
        operator::routes(),
        stats::routes(),
        metrics::routes(),
        journal::routes(),
        lists::routes(),
        entries::routes(),
        import::routes(),
        export::routes(),
        notices::routes(),
        orders::routes(),
        paying::routes(),
        door::routes(),
        parties::routes(),
        receipts::routes(),
        payments::routes(),
        people::routes(),
        account::routes(),
        team::routes(),
        setup::routes(),
        connections::routes(),
        drafts::routes(),
        installation::routes(),
        service::routes(),
    ];
    let (router, paths) = routes
        .into_iter()
        .fold(OpenApiRouter::new(), |router, routes| routes.add_to(router, app))
        .split_for_parts();
    let document = std::sync::Arc::new(openapi::complete(paths));
    router.route("/openapi.json", get(move |app| openapi::serve(app, document.clone())))
}
