//! `/metrics`: every sale's `/stats`, for Prometheus.

use std::sync::atomic::AtomicU64;

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use futures_util::{StreamExt, stream};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;
use serde_json::{Value, json};
use utoipa_axum::routes;
use vez_app::App;
use vez_app::resources::Stats;
use vez_app::team::Permission;

use super::replies::Reply;
use super::routes::Routes;

/// How many sales are read at once. On a shared store, each read costs a round trip.
const AT_ONCE: usize = 8;

/// Each metric's name, its path in `/stats`, and its help text. In a path, `{label}` matches every
/// key of an object, and `[label]` matches every item of a list, labelled by that field.
const METRICS: [(&str, &str, &str); 42] = [
    ("sale_up", "up", "Whether the sale is being served"),
    ("sale_state", "sale/state={state}", "1 for the state that the sale is in"),
    ("held_back", "held_back_by={by}", "1 for what is holding the line back"),
    ("unreconciled", "unreconciled", "Whether the sale awaits reconciling"),
    ("units", "items/{item}/{state}", "Units; stock + deficit = free + reserved + held + sold"),
    ("quota_units", "quotas/{quota}/units/{state}", "The same, for the items of a quota together"),
    ("admissions", "admissions", "Tickets that have been let in"),
    ("oversold_units", "oversold", "Units held or sold beyond the stock, counted from the holds"),
    ("places", "places/{state}", "Places"),
    ("entries", "entries/{state}", "Entries on the waitlist"),
    ("unreachable_entries", "unreachable", "Entries whose last offer could not be delivered"),
    ("joins_total", "joins", "Places given"),
    ("turns_total", "turns", "Turns given"),
    ("active", "active", "Choosers and open holds"),
    ("admit_rate_per_minute", "turns_per_minute", "The admit_rate in force"),
    ("health_percent", "health_percent", "How much of admit_rate the shop's health allows"),
    (
        "abandonment_ratio",
        "abandonment/share",
        "The share of places that ended without going ahead",
    ),
    ("checkouts_total", "checkout/whole/count", "Holds that have ended"),
    ("checkout_seconds", "checkout/whole/{statistic}", "From a hold's making to its end"),
    (
        "checkout_before_payment_seconds",
        "checkout/before_payment/{statistic}",
        "From a hold's making until payment starts",
    ),
    (
        "checkout_by_position_seconds",
        "checkout/by_position/[first]/whole/{statistic}",
        "Checkout time, by the first position of a band",
    ),
    ("offers_made_total", "offers/made", "Offers made"),
    ("offers_accepted_total", "offers/accepted", "Offers accepted"),
    ("offers_declined_total", "offers/declined", "Offers declined"),
    ("offers_missed_total", "offers/missed", "Offers that ran out"),
    ("offers_undelivered_total", "offers/undelivered", "Offers that could not be delivered"),
    (
        "offer_acceptance_ratio",
        "offers/acceptance",
        "The share of delivered offers that were accepted",
    ),
    (
        "offer_decision_seconds",
        "offers/time_to_decide/{statistic}",
        "How long an offer took to be accepted or declined",
    ),
    ("fill_ratio", "offers/fill_rate", "The share of freed units that the waitlist bought"),
    ("orders", "money/orders", "Orders that are paid"),
    ("revenue", "money/revenue", "What the shop keeps of them, in minor units"),
    ("refunds_due", "money/refunds_due", "What is still to go back to buyers, in minor units"),
    (
        "payments_to_check",
        "money/to_check",
        "Buyers who say that they have paid, and wait for the operator",
    ),
    ("refunds_to_make", "money/refunds_to_make", "Refunds that the operator has to make"),
    (
        "holds_without_charge",
        "money/without_charge",
        "Buyers whose provider has refused or not answered",
    ),
    ("notices", "notices/{state}", "Notices that are owed, and that have failed"),
    ("channel_backlog", "channels/{channel}/backlog", "Notices owed"),
    (
        "channel_backlog_seconds",
        "channels/{channel}/backlog_seconds",
        "How long the oldest of them has waited",
    ),
    ("channel_sent_total", "channels/{channel}/sent", "Notices sent"),
    ("channel_errors_total", "channels/{channel}/errors", "Attempts that failed"),
    (
        "channel_bad_addresses_total",
        "channels/{channel}/bad_addresses",
        "Notices to an address that does not work",
    ),
    (
        "alert",
        "alerts/[code]/setting={setting}",
        "1 for each alert that is raised, with the setting to change",
    ),
];

type Labels = Vec<(&'static str, String)>;

pub(super) fn routes() -> Routes {
    Routes::default().with(Permission::View, routes!(get_metrics))
}

/// Read every sale's figures, for Prometheus
///
/// Every node gives the same figures for a sale, so do not add them up.
#[utoipa::path(get, path = "/metrics", tag = "operator", responses((status = 200, description = "In the OpenMetrics format", body = String, content_type = "application/openmetrics-text")))]
async fn get_metrics(State(app): State<App>) -> Reply {
    let read = |sale: vez_engine::SaleHandle| async move {
        let stats = Stats::of(&sale).await;
        let mut figures = stats.as_ref().map_or(Value::Null, |stats| json!(stats));
        figures["up"] = stats.is_ok().into();
        (sale.id().to_owned(), figures)
    };
    let sales: Vec<_> =
        stream::iter(app.engine().sales()).map(read).buffered(AT_ONCE).collect().await;
    let is_ready = app.engine().problem().is_none();
    let text = tokio::task::spawn_blocking(move || render(is_ready, &sales))
        .await
        .expect("rendering does not panic");
    let headers = [
        (header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    Ok((headers, text).into_response())
}

fn render(is_ready: bool, sales: &[(String, Value)]) -> String {
    let (mut registry, ready) = (Registry::with_prefix("vez"), Gauge::<i64>::default());
    ready.set(is_ready.into());
    registry.register("ready", "Whether this node can serve", ready);
    for (name, path, help) in METRICS {
        let (path, mut found) = (Vec::from_iter(path.split(['/', '='])), Vec::new());
        for (id, figures) in sales {
            collect(figures, &path, &mut vec![("sale", id.clone())], &mut found);
        }
        if let Some(name) = name.strip_suffix("_total") {
            let counters = Family::<Labels, Counter>::default();
            found.iter().for_each(|(labels, value)| {
                _ = counters.get_or_create(labels).inc_by(*value as u64)
            });
            registry.register(name, help, counters);
        } else {
            let gauges = Family::<Labels, Gauge<f64, AtomicU64>>::default();
            found.iter().for_each(|(labels, value)| _ = gauges.get_or_create(labels).set(*value));
            registry.register(name, help, gauges);
        }
    }
    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, &registry)
        .expect("writing to a string cannot fail");
    text
}

/// Adds each figure at the end of `path` to `found`. A string becomes a label with the value 1.
fn collect(
    value: &Value,
    path: &[&'static str],
    labels: &mut Labels,
    found: &mut Vec<(Labels, f64)>,
) {
    let Some((step, rest)) = path.split_first() else {
        return found.extend(
            value
                .as_f64()
                .or(value.as_bool().map(f64::from))
                .map(|figure| (labels.clone(), figure)),
        );
    };
    let label = step.trim_matches(['{', '}', '[', ']']);
    let mut under = |name: &str, value: &Value| {
        labels.push((label, name.replace('\\', r"\\").replace('"', r#"\""#)));
        collect(value, rest, labels, found);
        labels.pop();
    };
    match value {
        _ if label == *step => collect(&value[step], rest, labels, found),
        Value::String(text) => under(text, &json!(1)),
        Value::Object(fields) => fields
            .iter()
            .filter(|(key, _)| label != "statistic" || *key != "count")
            .for_each(|(key, value)| under(key, value)),
        Value::Array(items) => {
            items.iter().for_each(|item| under(item[label].to_string().trim_matches('"'), item))
        }
        _ => {}
    }
}
