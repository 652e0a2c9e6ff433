//! The visitor's page. The server renders every scene; its script only keeps the page current.

mod actions;
mod brand;
mod context;
mod files;
mod guest;
mod scene;
mod show;
mod theme;
mod trial;
mod wording;

use axum::Router;
use axum::routing::{get, post};

pub(crate) use theme::Theme;
pub(crate) use trial::try_every_scene;

use crate::App;

pub(crate) fn router() -> Router<App> {
    // A browser that reloads a failed form sends GET, which leads back to the page.
    let action = |handler: axum::routing::MethodRouter<App>| handler.get(actions::back_to_page);
    Router::new()
        .route("/s/{sale}", get(show::page))
        .route("/s/{sale}/", get(actions::back_to_page))
        .route("/s/{sale}/status", get(show::status))
        .route("/s/{sale}/join", action(post(actions::join)))
        .route("/s/{sale}/wants", action(post(actions::wants)))
        .route("/s/{sale}/hold", action(post(actions::hold)))
        .route("/s/{sale}/leave", action(post(actions::leave)))
        .route("/static/{name}", get(files::built_in))
        .route("/assets/{name}", get(files::asset))
}
