//! The shop's routes.

use tokio::task::JoinSet;

use crate::harness::*;

#[tokio::test]
async fn of_200_holds_of_three_at_once_one_succeeds() {
    let server = Server::selling(&[("42", 5)], json!({})).await;
    let request = || {
        send(server.request(Method::POST, "~/holds", SHOP).json(&json!({ "items": { "42": 3 } })))
    };
    let (made, refused): (Vec<_>, Vec<_>) = JoinSet::from_iter((0..200).map(|_| request()))
        .join_all()
        .await
        .into_iter()
        .partition(|reply| reply.status == 201);
    assert!(
        refused
            .iter()
            .all(|reply| reply.refuses(409, "out_of_stock") == r#"item "42" has 2 available"#)
    );
    assert_eq!((made.len(), &server.stats().await["items"]["42"]["free"]), (1, &json!(2)));
}

#[tokio::test]
async fn one_confirmation_twenty_times_at_once_and_after_a_restart_is_one_sale() {
    let mut server = Server::selling(&[("42", 5)], json!({})).await;
    let hold = server.hold(&server.join().await, "42").await;
    let confirm = |server: &Server| {
        send(
            server
                .request(Method::POST, &hold_path(&hold, "/confirm"), SHOP)
                .json(&json!({ "payment": "pix" })),
        )
    };
    let replies = JoinSet::from_iter((0..20).map(|_| confirm(&server))).join_all().await;
    server.crash_and_restart().await;
    let answer = confirm(&server).await.is(200);
    assert!(replies.iter().all(|reply| reply.is(200) == answer));
    assert_eq!(
        (&answer["result"], &server.stats().await["items"]["42"]["sold"]),
        (&json!("sold"), &json!(1))
    );
}

#[tokio::test]
async fn cancelling_in_parts_with_keys_frees_each_unit_once() {
    let server = Server::selling(&[("42", 5)], json!({})).await;
    let hold = server.hold_directly(json!({ "items": { "42": 5 } })).await;
    server.on_hold(&hold, "/cancel", json!({})).await.refuses(409, "not_sold");
    server.pay(&hold, "pix").await;
    let cancel = |key, quantity| {
        send(server.keyed(
            &hold_path(&hold, "/cancel"),
            SHOP,
            key,
            json!({ "items": { "42": quantity } }),
        ))
    };
    for (key, quantity, free) in [("a", 2, 2), ("a", 2, 2), ("b", 3, 5), ("a", 2, 5), ("b", 3, 5)] {
        assert_eq!(cancel(key, quantity).await.is(200)["cancelled_items"]["42"], free);
        assert_eq!(server.stats().await["items"]["42"]["free"], free);
    }
    cancel("a", 1).await.refuses(422, "key_reused");
    assert_eq!(server.pay(&hold, "pix").await, "cancelled");
}

#[tokio::test]
async fn a_repeat_may_be_spelt_differently_but_not_sent_elsewhere() {
    let server = Server::selling(&[("41", 5), ("42", 5)], json!({})).await;
    let post = |path, body: &'static str| {
        send(server.request(Method::POST, path, SHOP).header("Idempotency-Key", "k").body(body))
    };
    let first = post("~/holds", r#"{"items":{"41":1,"42":1}}"#).await.is(201);
    assert_eq!(post("~/holds", r#" { "items": { "42": 1, "41": 1 } } "#).await.is(201), first);
    post("~/items/42/restock", r#"{"quantity":1}"#).await.refuses(422, "key_reused");
}

#[tokio::test]
async fn a_late_payment_buys_a_free_unit_or_is_refunded() {
    let server =
        Server::selling(&[("42", 1)], json!({ "checkout": { "hold_time": "100ms" } })).await;
    let lapsed_hold = async || {
        let hold = server.hold_directly(json!({ "items": { "42": 1 } })).await;
        let state = async || server.get(&hold_path(&hold, ""), SHOP).await.is(200)["state"].clone();
        eventually("the hold lapses", async || (state().await == "lapsed").then_some(())).await;
        hold
    };
    let (first, second) = (lapsed_hold().await, lapsed_hold().await);
    server.on_hold(&first, "/start-payment", json!({})).await.refuses(409, "hold_lapsed");
    let late = server.on_hold(&second, "/confirm", json!({ "payment": "b" })).await.is(200);
    assert_eq!((&late["result"], &late["hold"]["late"]), (&json!("sold"), &json!(true)));
    assert_eq!(server.pay(&first, "a").await, "refund_required");
    assert_eq!(server.get("@/refunds", ADMIN).await.is(200)["data"][0]["hold"], first["id"]);
}

#[tokio::test]
async fn stock_is_added_returned_and_cut() {
    let server = Server::start(
        "sales: { drop: { line: false, items: [{ id: M/L 42, stock: 3, sold: 2 }] } }",
        true,
    )
    .await;
    assert_eq!(
        server.post("~/items/M%2FL%2042/restock", SHOP, json!({ "quantity": 2 })).await.is(200)["free"],
        3
    );
    assert_eq!(
        server.post("~/items/M%2FL%2042/return", SHOP, json!({ "quantity": 1 })).await.is(200)["sold"],
        1
    );
    server.hold_directly(json!({ "items": { "M/L 42": 3 } })).await;
    let cut = |force| {
        server.call(
            Method::PATCH,
            "@/items/M%2FL%2042",
            ADMIN,
            json!({ "stock": 2, "force": force }),
        )
    };
    cut(false).await.refuses(409, "stock_committed");
    assert_eq!(
        cut(true).await.is(200),
        json!({ "stock": 2, "free": 0, "reserved": 0, "held": 3, "sold": 1, "deficit": 2 })
    );
}

#[tokio::test]
async fn a_buyer_is_one_person_and_stays_out_of_the_journal_and_the_log() {
    let mut server = Server::selling(&[("42", 9)], json!({})).await;
    let ana =
        json!({ "name": "Ana Conceição", "email": "Ana@Loja.example", "cpf": "529.982.247-25" });
    let first = server.hold_directly(json!({ "items": { "42": 1 }, "buyer": ana })).await;
    assert_eq!(
        (&first["buyer"]["cpf"], &first["source"]),
        (&json!("52998224725"), &json!("direct"))
    );
    for same in
        [json!({ "cpf": "52998224725", "name": "Other" }), json!({ "email": "ana@loja.example" })]
    {
        server
            .post("~/holds", SHOP, json!({ "items": { "42": 1 }, "buyer": same }))
            .await
            .refuses(409, "limit_reached");
    }
    let token = server.join().await;
    let from_line = server.hold(&token, "42").await;
    server
        .on_hold(&from_line, "/start-payment", json!({ "buyer": ana }))
        .await
        .refuses(409, "limit_reached");
    assert_eq!(server.get(&hold_path(&first, ""), SHOP).await.is(200)["buyer"], first["buyer"]);

    server.stop("TERM").await;
    let (log, events) =
        (server.output("stderr"), vez_core::EventBatch::from(journal(&server)).to_bytes());
    assert!(log.lines().all(|line| serde_json::from_str::<Value>(line).is_ok()), "{log}");
    for secret in ["Conceição", "Ana@", "52998224725", &token, &text(&first["id"]), SHOP, ADMIN] {
        assert!(
            !log.contains(secret) && !String::from_utf8_lossy(&events).contains(secret),
            "{secret}"
        );
    }
}

#[tokio::test]
async fn two_accounts_with_one_phone_share_a_limit_but_stay_two_people() {
    let server = Server::selling(&[("42", 9)], json!({ "per_person": 2 })).await;
    let order = |account: &str, phone: &str, quantity: u32| json!({ "items": { "42": quantity }, "buyer": { "account": account, "phone": phone } });
    let ana = server.hold_directly(order("ana", "+55 31 98765-4321", 1)).await;
    server
        .post("~/holds", SHOP, order("bia", "5531987654321", 2))
        .await
        .refuses(409, "limit_reached");
    server.hold_directly(order("bia", "5531900000000", 2)).await;

    let caio = server.hold_directly(order("caio", "5531987654321", 1)).await;
    assert_ne!(caio["buyer"]["id"], ana["buyer"]["id"]);
    assert_eq!(server.get(&hold_path(&ana, ""), SHOP).await.is(200)["buyer"], ana["buyer"]);
}
