//! Visitors' pages. The server renders every scene; a script only keeps it current.

mod actions;
mod address;
mod check;
mod context;
mod credentials;
mod entry;
mod entry_change;
mod entry_context;
mod fairness;
mod fairness_context;
mod files;
mod form;
mod form_context;
mod form_values;
mod handover;
mod join;
mod line_document;
mod notices;
mod order;
mod order_context;
mod party;
mod party_context;
mod place_context;
mod preview;
mod price_context;
mod render;
mod request;
mod scene;
mod show;
mod sign_in;
mod staff;
mod visit;

use axum::Router;
use axum::http::header;
use axum::middleware::map_response;
use axum::response::Response;
use axum::routing::{MethodRouter, get, post};
pub use check::check_templates;
use vez_app::App;

pub(crate) fn router() -> Router<App> {
    // A browser that reloads a failed form sends GET, which leads back to the page.
    let action = |handler: MethodRouter<App>| handler.get(visit::back_to_page);
    // An entry's or an order's URL contains its token, so other sites must not see it in `Referer`.
    let keep_secret =
        async |response: Response| ([(header::REFERRER_POLICY, "strict-origin")], response);
    Router::new()
        .route("/s/{sale}", get(show::page))
        .route("/s/{sale}/", get(visit::back_to_page))
        .route("/s/{sale}/status", get(show::status))
        .route("/s/{sale}/join", action(post(join::submit)))
        .route("/s/{sale}/wants", action(post(actions::wants)))
        .route("/s/{sale}/hold", action(post(actions::hold)))
        .route("/s/{sale}/leave", action(post(actions::leave)))
        .route("/s/{sale}/waitlist", get(form::show).post(form::submit))
        .route("/s/{sale}/address", get(address::show).post(address::submit))
        .route("/s/{sale}/move", get(handover::offer))
        .route("/s/{sale}/take/{token}", get(handover::ask_to_take).post(handover::take))
        .route("/s/{sale}/verify/{token}", get(handover::ask_to_verify).post(handover::verify))
        .route("/s/{sale}/poster", get(party::poster))
        .route("/s/{sale}/fairness", get(fairness::page))
        .route("/s/{sale}/receipt", get(fairness::place_receipt))
        .route("/s/{sale}/staff", get(staff::show).post(staff::submit))
        .merge(entry_router().merge(order_router()).layer(map_response(keep_secret)))
        .route("/line/{sale}/{language}", get(line_document::serve))
        .route("/static/{name}", get(files::built_in))
        .route("/assets/{name}", get(files::asset))
        .route("/pictures/{name}", get(files::picture))
        .route("/preview/{token}", get(preview::page))
}

fn entry_router() -> Router<App> {
    let action = |handler: MethodRouter<App>| handler.get(entry::back_to_page);
    Router::new()
        .route("/w/{token}", get(entry::page))
        .route("/w/{token}/status", get(entry::status))
        .route("/w/{token}/accept", action(post(entry::accept)))
        .route("/w/{token}/decline", action(post(entry::decline)))
        .route("/w/{token}/leave", action(post(entry::leave)))
        .route("/w/{token}/confirm", action(post(entry::confirm)))
        .route("/w/{token}/here", action(post(entry::here)))
        .route("/w/{token}/size", action(post(entry::resize)))
        .route("/w/{token}/late", action(post(entry::late)))
        .route("/w/{token}/change", get(entry_change::show).post(entry_change::submit))
        .route("/w/{token}/resend", action(post(entry_change::resend)))
        .route("/w/{token}/unsubscribe", action(post(entry::unsubscribe)))
        .route("/w/{token}/receipt", get(fairness::entry_receipt))
        .route("/w/{token}/push", post(entry::push))
}

fn order_router() -> Router<App> {
    let action = |handler: MethodRouter<App>| handler.get(order::back_to_page);
    Router::new()
        .route("/o/{token}", get(order::page))
        .route("/o/{token}/status", get(order::status))
        .route("/o/{token}/change", get(order::change))
        .route("/o/{token}/pay", action(post(order::pay)))
        .route("/o/{token}/paid", action(post(order::claim)))
        .route("/o/{token}/leave", action(post(order::give_up)))
}
