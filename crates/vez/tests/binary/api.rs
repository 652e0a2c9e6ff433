//! The line and the operator's routes.

use base64::prelude::*;
use ring::signature::{ED25519, UnparsedPublicKey};

use crate::harness::*;

/// The claims of a pass, checked against the published key.
async fn claims(server: &Server, pass: &Value) -> Value {
    let (pass, key) =
        (text(pass), server.get("/.well-known/jwks.json", "").await.is(200)["keys"][0].clone());
    let decode = |part: &str| BASE64_URL_SAFE_NO_PAD.decode(part).unwrap();
    let (signed, signature) = pass.rsplit_once('.').unwrap();
    UnparsedPublicKey::new(&ED25519, decode(&text(&key["x"])))
        .verify(signed.as_bytes(), &decode(signature))
        .unwrap();
    let [header, claims] = [0, 1].map(|part| {
        serde_json::from_slice::<Value>(&decode(signed.split('.').nth(part).unwrap())).unwrap()
    });
    assert_eq!((&header["alg"], &header["kid"]), (&json!("EdDSA"), &key["kid"]));
    claims
}

async fn is_valid(server: &Server, pass: &Value) -> bool {
    server.post("/v1/passes/verify", SHOP, json!({ "pass": pass })).await.is(200)["valid"] == true
}

#[tokio::test]
async fn a_visitor_waits_chooses_and_buys() {
    let server = Server::selling(&[("41", 1), ("42", 1)], json!({ "title": "Tênis" })).await;
    assert_eq!(server.post("@/pause", ADMIN, json!({})).await.is(200)["state"], "paused");
    let (token, other) = (server.join().await, server.join().await);
    let place = server.place(&other).await;
    assert_eq!(
        [&place["number"], &place["position"], &place["token"], &place["pass"]],
        [&json!(2), &json!(2), &Value::Null, &Value::Null]
    );
    assert_eq!(place["choices"][1], json!({ "id": "42", "name": "42", "available": true }));
    server
        .post("~/place/hold", &token, json!({ "items": { "42": 1 } }))
        .await
        .refuses(409, "not_your_turn");
    let sale = server.get("~", "").await;
    assert_eq!(
        (&sale.is(200)["waiting"], sale.header("cache-control")),
        (&json!(2), "public, max-age=1")
    );

    server.call(Method::PUT, "~/place/wants", &token, json!({ "wants": ["42"] })).await.is(200);
    server.post("@/resume", ADMIN, json!({})).await.is(200);
    let turn = server.place(&token).await;
    assert_eq!(
        [&turn["state"], &turn["position"], &turn["reserved"]],
        [&json!("choosing"), &Value::Null, &json!({ "42": 1 })]
    );
    let turn_claims = claims(&server, &turn["pass"]).await;
    assert_eq!(
        [&turn_claims["iss"], &turn_claims["aud"], &turn_claims["kind"]],
        [&json!(server.url), &json!("drop"), &json!("turn")]
    );
    server
        .post("~/place/hold", &other, json!({ "items": { "42": 1 } }))
        .await
        .refuses(409, "out_of_stock");

    let hold = server.hold(&token, "42").await;
    assert_eq!(
        server.post("~/place/hold", &token, json!({ "items": { "42": 1 } })).await.is(200),
        hold
    );
    assert_eq!(
        hold["checkout_url"],
        format!(
            "https://loja.example/checkout?a=1&vez_hold={}&vez_pass={}",
            text(&hold["id"]),
            text(&hold["pass"])
        )
    );
    let held = claims(&server, &hold["pass"]).await;
    assert_eq!(
        [&held["hold"], &held["items"], &held["sub"]],
        [&hold["id"], &json!({ "42": 1 }), &turn_claims["sub"]]
    );

    let paying = server.on_hold(&hold, "/start-payment", json!({})).await.is(200);
    assert_eq!(claims(&server, &paying["pass"]).await["exp"], held["exp"].as_i64().unwrap() + 600);
    assert_eq!(server.pay(&hold, "pix-1").await, "sold");
    let done = server.get("~/place", &token).await;
    assert_eq!(
        (&done.is(200)["state"], done.header("cache-control")),
        (&json!("done"), "no-store")
    );
    assert_eq!(done.is(200)["hold"]["payment"], Value::Null, "only the shop sees the payment");
    assert_eq!(
        server.stats().await["items"]["42"],
        json!({ "stock": 1, "free": 0, "reserved": 0, "held": 0, "sold": 1, "deficit": 0 })
    );
}

#[tokio::test]
async fn one_place_through_reloads_retries_and_a_restart() {
    let mut server = Server::selling(&[("42", 0)], json!({})).await;
    let first = server.join().await;
    let join = |server: &Server| send(server.keyed("~/place", "", "sixteen-characters", json!({})));
    let token = text(&join(&server).await.is(201)["token"]);
    assert_eq!(server.post("~/place", &token, json!({})).await.is(200)["number"], 2);
    server.call(Method::DELETE, "~/place", &first, json!({})).await.is(200);

    server.crash_and_restart().await;
    assert_eq!(join(&server).await.is(201)["token"], token);
    assert_eq!(server.place(&token).await["position"], 1);
    assert_eq!(server.stats().await["places"]["waiting"], 1);
}

#[tokio::test]
async fn after_leaving_the_token_gives_no_turn_and_no_pass() {
    let server = Server::selling(&[("42", 5)], json!({})).await;
    let token = server.join().await;
    let pass = server.place(&token).await["pass"].clone();
    assert!(is_valid(&server, &pass).await);
    server.call(Method::DELETE, "~/place", &token, json!({})).await.is(200);

    let place = server.place(&token).await;
    assert_eq!(
        [&place["state"], &place["pass"], &place["poll_after_ms"]],
        [&json!("left"), &Value::Null, &Value::Null]
    );
    server
        .post("~/place/hold", &token, json!({ "items": { "42": 1 } }))
        .await
        .refuses(409, "not_your_turn");
    assert!(!is_valid(&server, &pass).await && !is_valid(&server, &json!("a.b.c")).await);
}

#[tokio::test]
async fn a_sale_made_again_refuses_old_tokens_passes_and_holds() {
    let server = Server::selling(&[("42", 5)], json!({})).await;
    let (buyer, chooser) = (server.join().await, server.join().await);
    let (hold, turn) = (server.hold(&buyer, "42").await, server.place(&chooser).await);
    let settings = server.call(Method::DELETE, "@", ADMIN, json!({})).await.is(200);
    server.get("~", "").await.refuses(404, "not_found");
    assert_eq!(server.call(Method::PUT, "@", ADMIN, settings.clone()).await.is(201), settings);
    let (new_buyer, _) = (server.join().await, server.join().await);
    assert!(is_valid(&server, &server.hold(&new_buyer, "42").await["pass"]).await);

    server.get("~/place", &buyer).await.refuses(401, "unauthorized");
    server.on_hold(&hold, "/confirm", json!({ "payment": "pix" })).await.refuses(404, "not_found");
    assert!(!is_valid(&server, &hold["pass"]).await && !is_valid(&server, &turn["pass"]).await);
}

#[tokio::test]
async fn the_servers_clock_moves_the_line_and_ends_turns() {
    let server = Server::selling(
        &[("42", 1)],
        json!({ "line": { "reveal_delay": "200ms", "choose_time": "200ms" } }),
    )
    .await;
    let place = server.post("~/place", "", json!({})).await.is(201);
    assert_eq!((&place["state"], &place["choices"]), (&json!("waiting"), &Value::Null));
    let is_ended = |event: &vez_core::Event| matches!(event, vez_core::Event::TurnUnseen { .. });
    eventually("the turn ends with no request", async || {
        journal(&server).iter().any(is_ended).then_some(())
    })
    .await;
    eventually("a turn that is seen is used up", async || {
        (server.place(&text(&place["token"])).await["state"] == "expired").then_some(())
    })
    .await;
}

#[tokio::test]
async fn a_sale_opens_on_schedule_and_closes_on_command() {
    let server = Server::selling(&[("42", 1)], json!({ "opens_at": "2999-03-01 10:00" })).await;
    let sale = server.get("~", "").await.is(200);
    assert_eq!(
        (&sale["state"], &sale["opens_at"]),
        (&json!("scheduled"), &json!("2999-03-01T13:00:00Z"))
    );
    server.post("~/place", "", json!({})).await.refuses(409, "not_open");

    let soon = jiff::Timestamp::now() + jiff::SignedDuration::from_millis(300);
    server.call(Method::PUT, "@", ADMIN, json!({ "opens_at": soon.to_string() })).await.is(200);
    eventually("it opens", async || {
        (server.get("~", "").await.is(200)["state"] == "open").then_some(())
    })
    .await;
    let token = server.join().await;
    assert_eq!(server.post("@/close", ADMIN, json!({})).await.is(200)["state"], "closed");
    assert_eq!(server.place(&token).await["state"], "closed");
}

#[tokio::test]
async fn lists_come_a_page_at_a_time() {
    let server = Server::selling(&[("42", 9)], json!({})).await;
    let mut holds = Vec::new();
    for id in ["a", "b", "c"] {
        let hold = server.hold_directly(json!({ "items": { "42": 1 } })).await;
        for payment in ["first", "second", "third"] {
            server.pay(&hold, payment).await;
        }
        holds.push(hold["id"].clone());
        server.call(Method::PUT, &format!("/v1/admin/sales/{id}"), ADMIN, json!({})).await.is(201);
    }
    let all = async |path: &str, limit: usize| {
        let (mut ids, mut after) = (Vec::new(), String::new());
        loop {
            let page =
                server.get(&format!("{path}?limit={limit}&after={after}"), ADMIN).await.is(200);
            assert!(page["data"].as_array().unwrap().len() <= limit);
            ids.extend(page["data"].as_array().unwrap().iter().map(|row| row["id"].clone()));
            let Some(next) = page["next"].as_str() else { return ids };
            after = next.to_owned();
        }
    };
    assert_eq!(all("/v1/admin/sales", 3).await, ["a", "b", "c", "drop"]);
    assert_eq!(all("@/holds", 2).await, holds);
    let refunds = all("@/refunds", 3).await;
    assert_eq!(refunds.len(), 6);
    let resolved = server
        .post(&format!("@/refunds/{}/resolve", text(&refunds[0])), ADMIN, json!({}))
        .await
        .is(200);
    assert_eq!((&resolved["payment"], &resolved["resolved"]), (&json!("second"), &json!(true)));
    assert_eq!(all("@/refunds", 1).await, refunds[1..]);
}
