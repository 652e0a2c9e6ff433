//! The shop's side of a drop: a checkout that takes Pix for what Vez holds.
//!
//! Vez sends the buyer here with a hold. The shop reads it, says when payment starts, and reports
//! each payment that arrives. The bank is simulated, but a real shop makes the same calls to Vez.

use std::collections::BTreeMap;

use axum::Router;
use axum::extract::{Form, Query, State};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::client::{Client, Error};
use crate::pages::Pages;
use crate::products::PRODUCTS;
use crate::sales::product;

/// The shortest life that the large providers allow a Pix charge.
const PIX_MINUTES: i64 = 30;

pub(crate) fn router(vez: Client, dashboard_url: String) -> Router {
    Router::new()
        .route("/", get(move |vez, pages| home(vez, pages, dashboard_url)))
        .route("/shop/checkout", get(checkout))
        .route("/shop/pay", post(pay))
        .route("/shop/paid", post(paid))
        .route("/shop/refund", get(refund))
        .route("/shop/give-up", post(give_up))
        .with_state(vez)
}

/// The fields of Vez's Hold that this shop uses.
#[derive(Deserialize)]
struct Hold {
    id: String,
    sale: String,
    state: String,
    items: BTreeMap<String, u32>,
}

/// A hold's id as the browser gave it: in Vez's link, or in one of our forms.
#[derive(Deserialize)]
struct Given {
    #[serde(alias = "vez_hold", default)]
    hold: String,
}

impl Given {
    /// The id is untrusted and the request carries our key, so other characters are replaced.
    fn id(&self) -> String {
        self.hold.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_', "_")
    }

    fn path(&self, action: &str) -> String {
        format!("/v1/holds/{}{action}", self.id())
    }

    /// Every form ends in a redirect, so that Back and Reload never send it again.
    fn then_show(&self, page: &str) -> Response {
        Redirect::to(&format!("/shop/{page}?hold={}", self.id())).into_response()
    }
}

async fn home(State(vez): State<Client>, pages: Pages, dashboard_url: String) -> Response {
    let mut products = Vec::new();
    for id in PRODUCTS {
        let (mut product, sale) =
            (product(id), vez.get::<Value>(&format!("/v1/sales/{id}")).await.unwrap_or_default());
        (product["waiting"], product["availability"]) =
            (sale["waiting"].as_u64().unwrap_or(0).into(), sale["availability"].clone());
        products.push(product);
    }
    pages.render("home.html", json!({ "products": products, "dashboard_url": dashboard_url }))
}

/// What is being bought comes from Vez, never from the browser.
async fn checkout(State(vez): State<Client>, pages: Pages, Query(given): Query<Given>) -> Response {
    show(&pages, vez.get(&given.path("")).await)
}

/// The hold is extended first, to the charge's own expiry. If Vez refuses, no charge is made.
async fn pay(State(vez): State<Client>, pages: Pages, Form(given): Form<Given>) -> Response {
    let expires_at = Timestamp::now() + SignedDuration::from_mins(PIX_MINUTES);
    match vez
        .post(&given.path("/start-payment"), json!({ "expires_at": expires_at.to_string() }))
        .await
    {
        // A real shop now makes the charge, with that expiry and the hold's id as its reference.
        Ok(Hold { .. }) => given.then_show("checkout"),
        Err(error) if matches!(error.code(), "hold_lapsed" | "already_sold") => {
            given.then_show("checkout")
        }
        Err(error) => show(&pages, Err(error)),
    }
}

#[derive(Deserialize)]
struct Confirmed {
    result: String,
}

/// In a real shop this is the provider's webhook, which may come twice or days late. Vez is told
/// every time, whatever the hold's state, and its result says whether to ship or to refund.
async fn paid(State(vez): State<Client>, pages: Pages, Form(given): Form<Given>) -> Response {
    let payment = format!("pix-{}", given.hold.chars().rev().take(8).collect::<String>());
    match vez.post(&given.path("/confirm"), json!({ "payment": payment })).await {
        Ok(Confirmed { result }) if result == "refund_required" => given.then_show("refund"),
        Ok(_) => given.then_show("checkout"),
        Err(error) => show(&pages, Err(error)),
    }
}

async fn refund(State(vez): State<Client>, pages: Pages, Query(given): Query<Given>) -> Response {
    let hold = vez.get(&given.path("")).await;
    show(&pages, hold.map(|hold| Hold { state: "refund_required".to_owned(), ..hold }))
}

/// Releasing passes the units on at once, instead of when the hold lapses.
async fn give_up(State(vez): State<Client>, pages: Pages, Form(given): Form<Given>) -> Response {
    match vez.post(&given.path("/release"), json!({})).await {
        Ok(Hold { .. }) => given.then_show("checkout"),
        Err(error) if error.code() == "already_sold" => given.then_show("checkout"),
        Err(error) => show(&pages, Err(error)),
    }
}

fn show(pages: &Pages, hold: Result<Hold, Error>) -> Response {
    let Ok(hold) =
        hold.inspect_err(|error| tracing::warn!(%error, "the shop's call to Vez failed"))
    else {
        return pages.render("result.html", json!({ "result": "error" }));
    };
    let page = match hold.state.as_str() {
        "held" => "checkout.html",
        "paying" => "pix.html",
        _ => "result.html",
    };
    let items: Vec<Value> = hold
        .items
        .iter()
        .map(|(size, quantity)| json!({ "name": size, "quantity": quantity }))
        .collect();
    pages.render(page, json!({ "hold": { "id": hold.id, "items": items }, "product": product(&hold.sale), "result": hold.state, "minutes": PIX_MINUTES }))
}
