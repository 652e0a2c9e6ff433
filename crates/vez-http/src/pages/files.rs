//! The files that a page loads: its own, and the shop's assets and pictures.

use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, HeaderValue, header};
use axum::response::{IntoResponse, Response};
use vez_app::App;

use crate::extract::Parameter;
use crate::problem::Problem;

pub(super) async fn built_in(
    State(app): State<App>,
    Parameter(name): Parameter<0>,
    request: HeaderMap,
) -> Result<Response, Problem> {
    let site = app.site();
    let file = site.theme.files.get(&name).ok_or_else(|| Problem::not_found("file"))?;
    let accepted = request
        .get(header::ACCEPT_ENCODING)
        .and_then(|accepted| accepted.to_str().ok())
        .unwrap_or_default();
    let takes_gzip = accepted.split(',').any(|coding| coding.trim() == "gzip");
    let body = if takes_gzip { &file.gzipped } else { &file.plain };
    let mut response = reply(file.media_type, "public, max-age=31536000, immutable", body.clone());
    response.headers_mut().insert(header::VARY, HeaderValue::from_static("Accept-Encoding"));
    if takes_gzip {
        response.headers_mut().insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
    }
    Ok(response)
}

pub(super) async fn asset(
    State(app): State<App>,
    Parameter(name): Parameter<0>,
) -> Result<Response, Problem> {
    let site = app.site();
    let (media_type, bytes) =
        site.config.assets.get(&name).ok_or_else(|| Problem::not_found("file"))?;
    Ok(reply(media_type, "public, max-age=600", Bytes::from_owner(bytes.clone())))
}

pub(super) async fn picture(
    State(app): State<App>,
    Parameter(name): Parameter<0>,
) -> Result<Response, Problem> {
    let media_type = match name.rsplit('.').next() {
        Some("jpeg") => "image/jpeg",
        Some("png") => "image/png",
        Some("webp") => "image/webp",
        _ => "image/gif",
    };
    Ok(reply(media_type, "public, max-age=31536000, immutable", app.picture(&name).await?))
}

fn reply(media_type: &'static str, caching: &'static str, body: Bytes) -> Response {
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CACHE_CONTROL, caching),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        // An SVG that is opened by itself must not run scripts on this origin.
        (header::CONTENT_SECURITY_POLICY, "sandbox"),
    ];
    (headers, body).into_response()
}
