//! The join form. If refused, it is shown again with its values and the field's error.

use axum::body::Body;
use axum::http::StatusCode;
use axum::response::Response;
use vez_engine::EngineError;

use super::credentials::{Refused, credentials_in, field_named};
use super::show::show;
use super::visit::{SaleVisit, redirect_after, to_page};
use crate::extract::{MAX_BODY_BYTES, read_body};

pub(super) async fn submit(visit: SaleVisit, body: Body) -> Response {
    let form = match read_body(body, MAX_BODY_BYTES).await {
        Ok(form) if !visit.is_cross_site => form,
        _ => return to_page(&visit, None),
    };
    let Some(browser) = &visit.browser else { return to_page(&visit, Some("cookies")) };
    let last = visit.place_token.as_ref().map(|place_token| place_token.holder);
    // A join from a second tab must not use up the idempotency key that a later join needs.
    let mut ended = None;
    if let Some(holder) = last {
        match visit.sale.poll(holder).await {
            Ok((view, _)) if !view.status.is_live() => ended = Some(holder),
            Err(EngineError::Refused(_)) => {}
            result => return redirect_after(&visit, result.map(|_| None).map_err(Into::into)),
        }
    }
    // The key is the same for a double tap, racing tabs or a retry, and changes after each place.
    let attempt = format!("{browser} {:?}", last.map(|holder| (holder.number.0, holder.device)));
    let key = visit.app.tokens().form_key("page", &attempt);
    let (sale, typed) = (visit.sale.clone().held_by(None), credentials_in(&visit, &form));
    match visit.app.join(&sale, ended, visit.client, &typed, Some(key)).await {
        Ok((_, holder, _)) => visit.give_place(holder, None),
        Err(problem) => match field_named(problem.field.as_deref()) {
            None => redirect_after(&visit, Err(problem.into())),
            wrong => show(visit, StatusCode::BAD_REQUEST, Refused { typed, wrong }).await,
        },
    }
}
