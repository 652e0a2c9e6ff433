//! What the API's routes have in common.

use axum::body::Body;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::{Stream, StreamExt, stream};
use serde::{Deserialize, Serialize};

use crate::extract::fields;
use crate::problem::Problem;
use crate::reply::json;

pub(super) type Reply = Result<Response, Problem>;

/// The shop and the operator share idempotency keys, because both may call the shop's routes.
pub(super) const SHOP: &str = "shop";

/// The body of a request that takes no fields.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EmptyBody {}

pub(super) fn ok(body: &impl Serialize) -> Reply {
    Ok(json(StatusCode::OK, body))
}

/// A query parameter that is on or off.
pub(super) fn flag(name: &str, value: &str) -> Result<bool, Problem> {
    value.parse().map_err(|_| Problem::invalid(name, "must be true or false"))
}

/// Reads a query that can have only this parameter.
pub(super) fn only_parameter(own: &str, query: Option<String>) -> Result<Option<String>, Problem> {
    fields(query.unwrap_or_default().as_bytes()).try_fold(None, |_, (name, value)| {
        if name != own {
            return Err(Problem::invalid(
                &name,
                format!("unknown parameter; the only one is {own}"),
            ));
        }
        Ok(Some(value))
    })
}

pub(super) fn only_flag(name: &str, query: Option<String>) -> Result<bool, Problem> {
    only_parameter(name, query)?.map_or(Ok(false), |value| flag(name, &value))
}

/// 201 if the request created the resource, otherwise 200.
pub(super) fn made(is_new: bool, body: &impl Serialize) -> Reply {
    Ok(json(if is_new { StatusCode::CREATED } else { StatusCode::OK }, body))
}

/// A file that is sent page by page. If a later page fails, the connection is cut.
pub(super) async fn download<E: Into<Problem> + Into<axum::BoxError> + Send + 'static>(
    name: String,
    media_type: &str,
    pages: impl Stream<Item = Result<Vec<u8>, E>> + Send + 'static,
) -> Reply {
    let mut pages = Box::pin(pages);
    let first = pages.next().await.transpose().map_err(Into::<Problem>::into)?;
    let body = Body::from_stream(stream::iter(first.map(Ok)).chain(pages));
    let headers = [
        (header::CONTENT_TYPE, media_type.to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"")),
        (header::CACHE_CONTROL, "no-store".to_owned()),
    ];
    Ok((headers, body).into_response())
}
