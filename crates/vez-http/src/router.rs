//! All the routes.

use axum::Router;
use vez_app::{App, Code};

use crate::problem::Problem;
use crate::{api, dashboard, pages};

pub fn router(app: &App) -> Router {
    api::router(app)
        .merge(pages::router())
        .merge(dashboard::router())
        .fallback(async || {
            Problem::new(Code::NotFound, "there is no such route; /openapi.json lists them")
        })
        .method_not_allowed_fallback(async || {
            Problem::new(
                Code::MethodNotAllowed,
                "this route takes only the methods in the Allow header",
            )
        })
        .with_state(app.clone())
}
