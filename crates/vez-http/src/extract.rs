//! Extractors for the parts of a request. Every failure is a problem that names its cause.

use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{FromRequest, FromRequestParts, RawPathParams, Request};
use axum::http::request::Parts;
use axum::http::{HeaderValue, Method};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use serde::de::DeserializeOwned;
use vez_app::{App, Code};
use vez_config::Invalid;
use vez_core::{Actor, IdempotencyKey};
use vez_engine::SaleHandle;

use crate::problem::Problem;

/// Enough for an order that names every item of the largest sale.
pub(crate) const MAX_BODY_BYTES: usize = 128 * 1024;

/// The time to read a body, plus a second for each [`SLOWEST_UPLOAD`] bytes of its size limit.
const BODY_TIMEOUT: Duration = Duration::from_secs(30);
const SLOWEST_UPLOAD: usize = 256 * 1024;

const MAX_KEY_BYTES: usize = 255;

/// Repeating some idempotency keys returns a token, so they must be as hard to guess as a token.
const MIN_SECRET_KEY_BYTES: usize = 16;

/// The sale that the path names, for a visitor.
pub(crate) struct VisitorSale(pub SaleHandle);

impl FromRequestParts<App> for VisitorSale {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Problem> {
        let sale =
            match with_parameter(parts, 0, |id| app.engine().sale(id).ok_or_else(|| id.to_owned()))
                .await?
            {
                Ok(sale) => Some(sale),
                Err(id) => app.engine().find(|engine| engine.sale(&id)).await?,
            };
        sale.map(|sale| Self(sale.acting_as(Actor::Visitor)))
            .ok_or_else(|| Problem::not_found("sale"))
    }
}

/// The path's parameter at `INDEX`.
pub(crate) struct Parameter<const INDEX: usize>(pub String);

impl<const INDEX: usize> FromRequestParts<App> for Parameter<INDEX> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self, Problem> {
        with_parameter(parts, INDEX, str::to_owned).await.map(Self)
    }
}

async fn with_parameter<T>(
    parts: &mut Parts,
    index: usize,
    read: impl FnOnce(&str) -> T,
) -> Result<T, Problem> {
    let parameters = RawPathParams::from_request_parts(parts, &())
        .await
        .map_err(|_| Problem::invalid("", "the path is not UTF-8"))?;
    Ok(read(parameters.iter().nth(index).expect("the route has that parameter").1))
}

/// The name and value of each field in a query or a form.
pub(crate) fn fields(encoded: &[u8]) -> impl Iterator<Item = (String, String)> {
    url::form_urlencoded::parse(encoded).into_owned()
}

pub(crate) async fn read_body(body: Body, limit: usize) -> Result<Bytes, Problem> {
    if body.is_end_stream() {
        return Ok(Bytes::new());
    }
    let patience = BODY_TIMEOUT + Duration::from_secs((limit / SLOWEST_UPLOAD) as u64);
    match tokio::time::timeout(patience, Limited::new(body, limit).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => {
            Err(Problem::new(Code::TooLarge, format!("the body is limited to {limit} bytes")))
        }
        _ => Err(Problem::invalid("", "the body did not arrive whole and in time")),
    }
}

/// A JSON object, where an empty body is `{}`, and the request's `Idempotency-Key`.
pub(crate) struct Payload<T, const LIMIT: usize = MAX_BODY_BYTES>(pub T, pub IdempotencyHeader);

impl<T: DeserializeOwned, const LIMIT: usize> FromRequest<App> for Payload<T, LIMIT> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &App) -> Result<Self, Problem> {
        let (parts, body) = request.into_parts();
        let body = read_body(body, LIMIT).await?;
        let json = match body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body).trim_ascii() {
            [] => b"{}",
            json @ [b'{', ..] => json,
            _ => return Err(Problem::invalid("", "the body must be a JSON object")),
        };
        let value = serde_json::from_slice(json).map_err(|error| explain::<T>(json, &error))?;
        let idempotency =
            match parts.headers.get("idempotency-key").filter(|_| parts.method == Method::POST) {
                Some(key) => IdempotencyHeader::new(key.clone(), parts.uri.path(), json)?,
                None => IdempotencyHeader(None),
            };
        Ok(Self(value, idempotency))
    }
}

/// Parses `json` again with a slower parser, to find the invalid field.
fn explain<T: DeserializeOwned>(json: &[u8], error: &serde_json::Error) -> Invalid {
    let located =
        serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_slice(json))
            .err();
    match located.filter(|_| error.is_data()) {
        Some(located) => {
            let message = error.to_string();
            Invalid::from_serde(
                located.path(),
                message.rsplit_once(" at line ").map_or(&message, |(message, _)| message),
            )
        }
        None => Invalid::new("", format!("the body is not valid JSON: {error}")),
    }
}

/// An `Idempotency-Key` and the request that it came with, if there was one.
pub(crate) struct IdempotencyHeader(Option<(HeaderValue, String)>);

impl IdempotencyHeader {
    fn new(key: HeaderValue, path: &str, json: &[u8]) -> Result<Self, Problem> {
        if key.is_empty() || key.len() > MAX_KEY_BYTES {
            return Err(Problem::invalid(
                "Idempotency-Key",
                format!("must be 1 to {MAX_KEY_BYTES} characters long"),
            ));
        }
        // A retry may order and space its fields differently.
        let mut body: serde_json::Value = serde_json::from_slice(json).unwrap_or_default();
        body.sort_all_objects();
        Ok(Self(Some((key, format!("{path} {body}")))))
    }

    /// Like [`Self::key`], for a request whose reply has a token. Refuses a short key.
    pub fn secret_key(&self, app: &App, caller: &str) -> Result<Option<IdempotencyKey>, Problem> {
        if self.0.as_ref().is_some_and(|(key, _)| key.len() < MIN_SECRET_KEY_BYTES) {
            let cause = format!(
                "here it must be random and at least {MIN_SECRET_KEY_BYTES} characters long, since a repeat gives the token"
            );
            return Err(Problem::invalid("Idempotency-Key", cause));
        }
        Ok(self.key(app, caller))
    }

    /// The key as the sale remembers it for this `caller`.
    pub fn key(&self, app: &App, caller: &str) -> Option<IdempotencyKey> {
        let (key, request) = self.0.as_ref()?;
        Some(app.tokens().idempotency_key(caller, key.as_bytes(), request.as_bytes()))
    }
}
