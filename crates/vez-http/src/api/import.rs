//! The route that imports a waitlist.

use axum::body::{Body, Bytes};
use axum::extract::{RawQuery, State};
use axum::http::{HeaderMap, header};
use axum::response::IntoResponse;
use http_body_util::Channel;
use serde_json::json;
use tokio::sync::watch;
use tracing::Instrument;
use utoipa_axum::routes;
use vez_app::team::Permission;
use vez_app::{App, ImportOptions, Report, import_permit};
use vez_engine::{EngineError, aside};

use super::replies::{DryRun, Reply, flag, ok};
use super::routes::Routes;
use crate::access::StaffSale;
use crate::extract::{fields, read_body};
use crate::problem::Problem;
use axum::Extension;

const NDJSON: &str = "application/x-ndjson";

pub(super) fn routes() -> Routes {
    Routes::default().with(Permission::Manage, routes!(import_entries))
}

/// Import a waitlist
///
/// The body is a CSV, TSV or `.xlsx` file. All its rows are added or none, and nobody twice. A refusal
/// has the `report` too. With `Accept: application/x-ndjson` the reply is always 200: lines of
/// `{stage, done, total}`, and then the report or the problem.
#[utoipa::path(post, path = "/v1/admin/sales/{sale}/entries/import", tag = "operator", params(ImportOptions), request_body(content = String, content_type = "application/octet-stream"), responses((status = 200, description = "What was done, or in a dry run what would be", body = Report)))]
async fn import_entries(
    State(app): State<App>,
    StaffSale(sale): StaffSale,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
    body: Body,
) -> Reply {
    let mut options = ImportOptions::default();
    for (name, value) in fields(query.unwrap_or_default().as_bytes()) {
        match name.as_str() {
            "dry_run" => options.dry_run = flag(&name, &value)?,
            "allow_offers" => options.allow_offers = flag(&name, &value)?,
            "preview" => options.preview = flag(&name, &value)?,
            "expect" => options.expect = Some(value),
            "columns" => options.columns = Some(value),
            "item" => options.item = Some(value),
            _ => {
                return Err(Problem::invalid(
                    &name,
                    "unknown parameter; the choices are dry_run, item, allow_offers, preview, expect, columns",
                ));
            }
        }
    }
    let dry_run = (options.dry_run || options.preview).then_some(Extension(DryRun));
    let turn = import_permit().await;
    let file = read_body(body, vez_app::sheets::MAX_BYTES).await?;
    let (progress, mut news) = watch::channel(("reading", 0, 0));
    // A separate task, so that a client that disconnects does not leave records without entries.
    let task = tokio::spawn(
        async move { (aside(app.import_waitlist(&sale, file, options, &progress)).await, turn).0 }
            .in_current_span(),
    );
    let result = async { Ok::<_, Problem>(task.await.map_err(|_| EngineError::Interrupted)??) };
    if headers.get(header::ACCEPT).is_none_or(|accept| accept != NDJSON) {
        return Ok((dry_run, ok(&result.await?)?).into_response());
    }
    let (mut lines, body) = Channel::<Bytes>::new(1);
    tokio::spawn(async move {
        while news.changed().await.is_ok() {
            let (stage, done, total) = *news.borrow_and_update();
            lines
                .send_data(
                    format!("{}\n", json!({ "stage": stage, "done": done, "total": total })).into(),
                )
                .await
                .ok();
        }
        let last = result.await.map_or_else(|problem| json!(problem), |report| json!(report));
        lines.send_data(format!("{last}\n").into()).await.ok();
    });
    Ok((
        dry_run,
        [(header::CONTENT_TYPE, NDJSON), (header::CACHE_CONTROL, "no-store")],
        Body::new(body),
    )
        .into_response())
}
