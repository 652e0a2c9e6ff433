//! What keeps a large crowd cheap, and one network within its budget.

use futures_util::future::join_all;

use crate::harness::*;

#[tokio::test]
async fn the_lines_document_is_the_same_for_everyone_and_names_no_item() {
    let server = Server::selling(&[("secret-size", 5)], json!({})).await;
    server.post("@/pause", ADMIN, json!({})).await.is(200);
    join_all((0..60).map(|_| server.join())).await;
    let reply =
        send(server.request(Method::GET, "/line/drop/pt-BR", "").header("Cookie", "vez_drop=x"))
            .await;
    let document = reply.is(200);
    let headers = ["cache-control", "set-cookie", "vary"].map(|name| reply.header(name));
    assert_eq!(headers, ["public, max-age=1", "", ""]);
    assert_eq!(
        (&document["marks"], &document["paused"]),
        (&json!([[50, 50], [60, 60]]), &json!(true))
    );
    assert!(!reply.text.contains("secret-size"));
    assert_eq!(document["items"], "0");

    let mut revision = document["revision"].clone();
    let mut changed = async || {
        let read = async || {
            Some(server.get("/line/drop/en", "").await.is(200))
                .filter(|new| new["revision"] != revision)
        };
        let document = eventually("the revision changes", read).await;
        revision = document["revision"].clone();
        document["items"].clone()
    };
    server.change(|sale| sale["items"][0]["id"] = "another".into()).await;
    assert_eq!(changed().await, "0");
    server.change(|sale| sale["line"]["reveal"] = "turn".into()).await;
    assert_eq!(changed().await, "");
    server.get("/line/drop/fr", "").await.refuses(404, "not_found");
    server.get("/line/other/en", "").await.refuses(404, "not_found");
}

#[tokio::test]
async fn a_network_that_has_spent_its_budget_keeps_its_entries_and_stops_nobody_else() {
    let sale = json!({ "line": false, "waitlist": { "confirm": false }, "items": [{ "id": "42", "stock": 0 }] });
    let config = json!({ "trusted_proxies": ["127.0.0.1/32"], "sales": { "drop": sale } });
    let server = Server::start(&config.to_string(), true).await;
    let enter = async |address: &str, number: u32| {
        let entry = json!({ "wants": ["42"], "email": format!("{number}@mail.example"), "fcm_token": "t".repeat(2_000) });
        send(
            server
                .request(Method::POST, "~/entry", "")
                .header("X-Forwarded-For", address)
                .json(&entry),
        )
        .await
    };
    let first = text(&enter("203.0.113.7", 0).await.is(201)["token"]);
    let mut numbers = 1..4_000;
    let refusal = loop {
        let replies =
            join_all(numbers.by_ref().take(64).map(|number| enter("203.0.113.7", number))).await;
        assert!(!replies.is_empty(), "the budget never ended");
        if let Some(reply) = replies.into_iter().find(|reply| reply.status != 201) {
            break reply;
        }
    };
    assert_eq!(refusal.is(429)["field"], "network");
    assert!(numbers.start > 2_500 && !refusal.header("retry-after").is_empty());
    send(server.request(Method::GET, "~/entry", &first).header("X-Forwarded-For", "203.0.113.7"))
        .await
        .is(200);
    enter("203.0.113.8", 4_001).await.is(201);
    enter("127.0.0.1", 4_002).await.is(201);
}

#[tokio::test]
async fn a_shop_can_do_without_a_holds_pass() {
    let server = Server::selling(&[("42", 2)], json!({})).await;
    for wanted in [true, false] {
        let hold = server.hold_directly(json!({ "items": { "42": 1 }, "pass": wanted })).await;
        assert_eq!([hold["pass"].is_string(), hold["checkout_url"].is_string()], [wanted; 2]);
        assert!(server.get(&hold_path(&hold, ""), SHOP).await.is(200)["pass"].is_string());
    }
}
