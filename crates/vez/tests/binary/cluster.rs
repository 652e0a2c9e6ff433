//! Several nodes on one store.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use vez_testbed::{Database, Kind, Proxy, on_stores};

use crate::harness::*;

on_stores!([postgres, redis] {
    any_node_serves_any_visitor_at_once,
    nodes_that_start_together_show_one_set_of_keys,
    a_timer_fires_once_and_its_notice_goes_once_whichever_node_is_left,
    a_node_that_freezes_with_the_lock_holds_nobody_up_and_its_batch_is_refused,
    a_payment_whose_connection_drops_is_stored_once,
    a_fast_clock_lapses_no_hold,
    a_full_store_refuses_cleanly_and_recovers,
    a_node_that_is_cut_off_says_that_it_is_not_ready,
});

pub fn selling(stock: u32, sale: Value) -> Value {
    let defaults = json!({ "line": { "reveal_delay": "0s", "admit_rate": "10000/s" } });
    let mut config = json!({ "defaults": defaults, "sales": { "drop": sale } });
    config["sales"]["drop"]["items"] = json!([{ "id": "42", "stock": stock }]);
    config
}

pub async fn node(config: &Value, store: &str) -> Server {
    Server::with_env(&config.to_string(), true, &[("VEZ_STORE", store)]).await
}

async fn two_nodes(config: &Value, database: &Database) -> (Server, Server) {
    let url = database.url();
    tokio::join!(node(config, &url), node(config, &url))
}

async fn behind_proxy(config: &Value, database: &Database) -> (Server, Proxy) {
    let proxy = Proxy::to(database.port);
    (node(config, &database.url_at(proxy.port)).await, proxy)
}

pub fn one() -> Value {
    json!({ "items": { "42": 1 } })
}

pub async fn until_status(api: &Api, path: &str, status: u16) -> Reply {
    eventually(path, async || {
        Some(api.get(path, ADMIN).await).filter(|reply| reply.status == status)
    })
    .await
}

async fn any_node_serves_any_visitor_at_once(database: Database) {
    let (a, b) = two_nodes(&selling(50, json!({})), &database).await;
    for (here, there) in [(&a, &b), (&b, &a)].repeat(10) {
        let token = here.join().await;
        assert_eq!(there.place(&token).await["state"], "choosing");
        send(here.request(Method::DELETE, "~/place", &token)).await.is(200);
        assert_eq!(there.place(&token).await["state"], "left");
    }
    let keyed = async |node: &Server| {
        send(node.keyed("~/place", "", "a-long-and-random-key", json!({}))).await.is(201)["token"]
            .clone()
    };
    assert_eq!(keyed(&a).await, keyed(&b).await);
    let buyer = json!({ "items": { "42": 1 }, "buyer": { "cpf": crate::identity::CPF } });
    assert_eq!(b.pay(&a.hold_directly(buyer.clone()).await, "pix").await, "sold");
    b.post("~/holds", SHOP, buyer).await.refuses(409, "limit_reached");

    for _ in 0..3 {
        a.call(Method::PUT, "/v1/admin/sales/new", ADMIN, json!({})).await.is(201);
        assert_eq!(b.post("/v1/sales/new/place", "", json!({})).await.is(201)["number"], 1);
        send(a.request(Method::DELETE, "/v1/admin/sales/new", ADMIN)).await.is(200);
        b.get("/v1/sales/new", "").await.refuses(404, "not_found");
    }
    assert!(!(a.output("stderr") + &b.output("stderr")).contains("ERROR"));
}

async fn nodes_that_start_together_show_one_set_of_keys(database: Database) {
    let env = [("VEZ_STORE", &*database.url())];
    let (a, b) = tokio::join!(
        Server::with_env("sales: { drop: {} }", false, &env),
        Server::with_env("sales: { drop: {} }", false, &env)
    );
    let shown = a.output("stdout") + &b.output("stdout");
    let keys = Vec::from_iter(shown.lines().filter_map(|line| line.strip_prefix("VEZ_ADMIN_KEY=")));
    assert_eq!(keys.len(), 1);
    for node in [&a, &b] {
        node.get("@/stats", keys[0]).await.is(200);
    }
}

async fn a_timer_fires_once_and_its_notice_goes_once_whichever_node_is_left(database: Database) {
    let (listener, lapsed) = (
        tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap(),
        Arc::new(Mutex::new(Vec::new())),
    );
    let (url, received) = (format!("http://{}", listener.local_addr().unwrap()), lapsed.clone());
    let receive = async move |axum::Json(event): axum::Json<Value>| {
        received.lock().unwrap().push((text(&event["data"]["hold"]["id"]), Instant::now()))
    };
    tokio::spawn(axum::serve(listener, axum::Router::new().fallback(receive)).into_future());
    let mut config = selling(50, json!({ "checkout": { "hold_time": "1s" } }));
    let webhook = json!({ "url": url, "secret": format!("whsec_{}", "A".repeat(32)) });
    config["channels"] =
        json!({ "shop": { "webhook": webhook, "only": ["hold.lapsed"], "rate": "10/s" } });

    let mut nodes = Vec::new();
    for _ in 0..3 {
        nodes.push(node(&config, &database.url()).await);
    }
    let mut held = Vec::new();
    for signal in ["TERM", "KILL", "TERM"] {
        let began = Instant::now();
        for node in nodes.iter().rev().cycle().take(12) {
            held.push(text(&node.hold_directly(one()).await["id"]));
        }
        let is_settled = async || {
            lapsed.lock().unwrap().len() >= held.len()
                && nodes[0].stats().await["notices"]["owed"] == 0
        };
        eventually("every notice", async || is_settled().await.then_some(())).await;
        assert!(
            lapsed.lock().unwrap().last().unwrap().1 - began > Duration::from_millis(1_900),
            "the rate is shared"
        );
        // The oldest node is the one that sends.
        nodes.remove(0).stop(signal).await;
    }
    let mut lapsed = Vec::from_iter(lapsed.lock().unwrap().iter().map(|(id, _)| id.clone()));
    lapsed.sort();
    held.sort();
    assert_eq!(lapsed, held);
}

async fn a_node_that_freezes_with_the_lock_holds_nobody_up_and_its_batch_is_refused(
    database: Database,
) {
    let config = selling(1, json!({}));
    let ((frozen, proxy), other) =
        (behind_proxy(&config, &database).await, node(&config, &database.url()).await);
    let hold = other.hold_directly(one()).await;
    proxy.hold_at("<stale>");
    let (stale, ()) =
        tokio::join!(frozen.on_hold(&hold, "/confirm", json!({ "payment": "<stale>" })), async {
            eventually("the append is on its way", async || proxy.has_caught().then_some(())).await;
            frozen.process.signal("STOP");
            other.on_hold(&hold, "/release", json!({})).await.is(200);
            assert_eq!(other.pay(&other.hold_directly(one()).await, "pix").await, "sold");
            proxy.let_go();
            frozen.process.signal("CONT");
        });
    stale.refuses(503, "unavailable");
    assert_eq!(until_status(&frozen, "@/stats", 200).await.is(200)["items"]["42"]["sold"], 1);
    assert_eq!(frozen.pay(&hold, "<stale>").await, "refund_required");
}

async fn a_payment_whose_connection_drops_is_stored_once(database: Database) {
    let (node, proxy) = behind_proxy(&selling(5, json!({})), &database).await;
    for arrives in [true, false] {
        let hold = node.hold_directly(one()).await;
        proxy.cut_at("<doomed>", arrives);
        for _ in 0..2 {
            assert_eq!(node.pay(&hold, "<doomed>").await, "sold");
        }
        assert!(proxy.has_caught());
    }
    assert_eq!(node.stats().await["items"]["42"]["sold"], 2);
}

async fn a_fast_clock_lapses_no_hold(database: Database) {
    let library = std::process::Command::new("faketime")
        .args(["-m", "now", "printenv", "LD_PRELOAD"])
        .output();
    let library = String::from_utf8(library.expect("this test needs faketime").stdout).unwrap();
    let (config, url) = (selling(5, json!({})), database.url());
    let right = node(&config, &url).await;
    let hold = right.hold_directly(one()).await;
    let env = [
        ("VEZ_STORE", &*url),
        ("LD_PRELOAD", library.trim()),
        ("FAKETIME", "+10m"),
        ("DONT_FAKE_MONOTONIC", "1"),
    ];
    let fast = Server::with_env(&config.to_string(), true, &env).await;
    let ahead = |time: &Value| {
        text(time).parse::<jiff::Timestamp>().unwrap().as_second()
            - jiff::Timestamp::now().as_second()
    };
    let logged: Value =
        serde_json::from_str(fast.output("stderr").lines().next().unwrap()).unwrap();
    assert!(ahead(&logged["timestamp"]) > 400, "its clock is fast");

    assert!(ahead(&fast.hold_directly(one()).await["expires_at"]) <= 91);
    assert_eq!(fast.get(&hold_path(&hold, ""), SHOP).await.is(200)["state"], "held");
}

/// PostgreSQL's disk is not filled: it is made to answer as it does when that is full.
async fn a_full_store_refuses_cleanly_and_recovers(database: Database) {
    let node = node(&selling(5, json!({})), &database.url()).await;
    let hold = node.hold_directly(one()).await;
    let (fill, make_room) = match database.kind {
        Kind::Postgres => (
            "CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
             CREATE TRIGGER full_disk BEFORE INSERT ON journal EXECUTE FUNCTION full_disk()",
            "DROP TRIGGER full_disk ON journal",
        ),
        _ => ("CONFIG SET maxmemory 1", "CONFIG SET maxmemory 0"),
    };
    database.run(fill);
    node.on_hold(&hold, "/confirm", json!({ "payment": "pix" })).await.refuses(503, "unavailable");
    node.post("~/place", "", json!({})).await.refuses(503, "unavailable");
    database.run(make_room);
    let units = &until_status(&node, "@/stats", 200).await.is(200)["items"]["42"];
    assert_eq!((&units["held"], &units["sold"]), (&json!(1), &json!(0)));
    assert_eq!(node.post("~/place", "", json!({})).await.is(201)["number"], 1);
}

async fn a_node_that_is_cut_off_says_that_it_is_not_ready(database: Database) {
    let (node, proxy) = behind_proxy(&selling(5, json!({})), &database).await;
    let token = node.join().await;
    proxy.cut(true);
    until_status(&node, "/readyz", 503).await;
    node.get("~/place", &token).await.refuses(503, "unavailable");
    node.get("/v1/sales/other", "").await.refuses(503, "unavailable");
    node.get("/healthz", "").await.is(200);
    proxy.cut(false);
    until_status(&node, "/readyz", 200).await;
    until_status(&node, "~", 200).await;
    assert_eq!(node.place(&token).await["number"], 1);
}
