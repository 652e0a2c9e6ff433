//! What the operator sees, and how they get in.

use crate::harness::*;

#[tokio::test]
async fn the_figures_are_the_same_in_stats_in_metrics_and_after_a_crash() {
    let (listener, (sender, mut events)) = (
        tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap(),
        tokio::sync::mpsc::unbounded_channel(),
    );
    let webhook = json!({ "url": format!("http://{}", listener.local_addr().unwrap()), "secret": format!("whsec_{}", "A".repeat(32)) });
    let receive = async move |axum::Json(event): axum::Json<Value>| sender.send(event).unwrap();
    tokio::spawn(axum::serve(listener, axum::Router::new().fallback(receive)).into_future());
    let mut config = crate::cluster::selling(3, json!({}));
    config["channels"] = json!({ "shop": { "webhook": webhook, "only": ["alert.raised"] } });
    let mut server = Server::start(&config.to_string(), true).await;

    let (buyer, leaver) = (server.join().await, server.join().await);
    server.pay(&server.hold(&buyer, "42").await, "pix").await;
    send(server.request(Method::DELETE, "~/place", &leaver)).await.is(200);
    server
        .call(Method::PATCH, "@/items/42", ADMIN, json!({ "stock": 0, "force": true }))
        .await
        .is(200);
    server.join().await;
    let event = events.recv().await.unwrap();
    assert_eq!(
        (&event["type"], &event["data"]["alert"]["setting"]),
        (&json!("alert.raised"), &json!("items.stock"))
    );
    server.logs("Raise items.stock").await;

    let mut before = eventually("it is reported", async || {
        Some(server.stats().await).filter(|stats| stats["channels"]["shop"]["sent"] == 1)
    })
    .await;
    assert_eq!(
        (&before["held_back_by"], &before["abandonment"]["share"]),
        (&json!("stock"), &json!(0.5))
    );
    server.crash_and_restart().await;
    let after = server.stats().await;
    before["channels"]["shop"]["sent_last_minute"] =
        after["channels"]["shop"]["sent_last_minute"].clone();
    assert_eq!(after, before);
    let history = server.get("@/history", ADMIN).await.is(200);
    assert_eq!(history["data"].as_array().unwrap().last().unwrap()["sold"], 1);

    server.get("/metrics", "").await.refuses(401, "unauthorized");
    let metrics = server.get("/metrics", ADMIN).await.text;
    for line in [
        r#"vez_units{sale="drop",item="42",state="deficit"} 1.0"#,
        r#"vez_joins_total{sale="drop"} 3"#,
        r#"vez_abandonment_ratio{sale="drop"} 0.5"#,
        r#"vez_held_back{sale="drop",by="stock"} 1.0"#,
        r#"vez_channel_sent_total{sale="drop",channel="shop"} 1"#,
        r#"vez_alert{sale="drop",code="oversold",setting="items.stock"} 1.0"#,
        r#"vez_checkout_by_position_seconds{sale="drop",first="1",statistic="p90"}"#,
    ] {
        assert!(metrics.contains(line), "{line} is not in {metrics}");
    }
}

#[tokio::test]
async fn a_patch_changes_only_what_it_names_and_a_message_reaches_the_line() {
    let server = Server::selling(&[("42", 0)], json!({ "description": "old" })).await;
    let token = server.join().await;
    let revision = async || server.get("/s/drop/status", "").await.is(200)["revision"].clone();
    let (before, mut expected) = (revision().await, server.get("@", ADMIN).await.is(200));
    server
        .call(Method::PUT, "@/message", ADMIN, json!({ "text": " <b>Volta\nàs 11h " }))
        .await
        .is(200);
    assert_eq!(server.place(&token).await["message"], "<b>Volta às 11h");
    assert!(
        server.get("/s/drop", "").await.text.contains("&lt;b&gt;Volta")
            && revision().await != before
    );
    server
        .call(Method::PUT, "@/message", ADMIN, json!({ "text": "x".repeat(281) }))
        .await
        .refuses(400, "invalid_request");
    assert_eq!(
        server.call(Method::PUT, "@/message", ADMIN, json!({ "text": "" })).await.is(200)["message"],
        Value::Null
    );

    let patched = server
        .call(
            Method::PATCH,
            "@",
            ADMIN,
            json!({ "line": { "admit_rate": "7/m" }, "description": null }),
        )
        .await
        .is(200);
    expected["line"]["admit_rate"] = json!("7/m");
    expected.as_object_mut().unwrap().remove("description");
    assert_eq!(patched, expected);
    assert_eq!(
        server
            .call(Method::PATCH, "@", ADMIN, json!({ "line": { "admit_rate": "fast" } }))
            .await
            .is(400)["field"],
        "line.admit_rate"
    );
}

#[tokio::test]
async fn guessing_the_key_is_slowed_but_stops_neither_a_session_nor_the_shop() {
    let server = Server::selling(&[("42", 1)], json!({})).await;
    let session = text(&server.post("/v1/admin/session", ADMIN, json!({})).await.is(201)["token"]);
    server.post("/v1/admin/session", &session, json!({})).await.refuses(403, "forbidden");
    for path in ["/v1/admin/session", "~/holds"] {
        let guess = async || {
            Some(server.post(path, &fastrand::u128(..).to_string(), json!({})).await)
                .filter(|reply| reply.status != 401)
        };
        let slowed = eventually("it is slowed", guess).await;
        assert!(
            slowed.refuses(429, "slow_down").contains("wrong keys")
                && !slowed.header("retry-after").is_empty()
        );
    }
    server.get("@/stats", &session).await.is(200);
    server.hold_directly(crate::cluster::one()).await;
}
