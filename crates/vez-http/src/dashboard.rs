//! The dashboard's files. They are the same for everyone; all that they show comes from the API.

use axum::Router;
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use include_dir::{Dir, include_dir};
use vez_app::App;

use crate::problem::Problem;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../web/dashboard");

/// The dashboard shows personal data, so it may load only our own files and cannot be framed.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; connect-src 'self'; frame-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(crate) fn router() -> Router<App> {
    Router::new()
        .route("/admin", get(async || file("index.html")))
        .route("/t/{ticket}", get(to_door))
        .route("/admin/", get(async || Redirect::to("../admin")))
        .route("/admin/{*name}", get(async |Path(name): Path<String>| file(&name)))
}

/// A ticket's QR code leads here, so that a phone's own camera app can scan it.
async fn to_door(State(app): State<App>, Path(id): Path<String>) -> Result<Redirect, Problem> {
    let sale = app
        .engine()
        .find(|engine| engine.sale_by_incarnation(app.tokens().read_ticket_id(&id)?.0))
        .await?;
    let sale = sale.ok_or_else(|| Problem::not_found("ticket"))?;
    Ok(Redirect::to(&format!("../admin#/sales/{}/door/{id}", sale.id())))
}

fn file(name: &str) -> Result<Response, Problem> {
    let file = FILES.get_file(name).ok_or_else(|| Problem::not_found("file"))?;
    let media_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("json") => "application/json",
        Some("svg") => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    };
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CACHE_CONTROL, "no-cache"),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    Ok((headers, file.contents()).into_response())
}
