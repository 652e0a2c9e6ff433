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

/// What the activity says that a request was about.
#[derive(Clone)]
pub(super) struct Subject(pub String);

/// Marks a reply whose request changed nothing, so that the activity leaves it out.
#[derive(Clone)]
pub(super) struct DryRun;

/// `subject` must not be a buyer's personal detail.
pub(super) fn about(subject: impl Into<String>, reply: Reply) -> Reply {
    let mut response = reply?;
    response.extensions_mut().insert(Subject(vez_config::abridged(subject.into())));
    Ok(response)
}

pub(super) fn no_content() -> Reply {
    Ok(StatusCode::NO_CONTENT.into_response())
}

/// A list that is always whole.
#[derive(Serialize, utoipa::ToSchema)]
pub(super) struct List<T> {
    pub data: Vec<T>,
}

/// Takes the parameter with this name out of a query's. An empty one counts as absent.
pub(super) fn take(parameters: &mut Vec<(String, String)>, wanted: &str) -> Option<String> {
    let taken = parameters.extract_if(.., |(name, _)| name == wanted).last();
    taken.map(|(_, value)| value).filter(|value| !value.is_empty())
}

pub(super) fn parameters(query: Option<String>) -> Vec<(String, String)> {
    fields(query.unwrap_or_default().as_bytes()).collect()
}

pub(super) fn search_text(text: String) -> Result<String, Problem> {
    const MAX_BYTES: usize = 300;
    if text.len() > MAX_BYTES {
        return Err(Problem::invalid("q", format!("must be at most {MAX_BYTES} bytes long")));
    }
    Ok(text)
}
