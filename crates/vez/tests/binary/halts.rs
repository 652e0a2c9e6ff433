//! A store that loses what it had acknowledged, and the operator's way back.

use vez_testbed::{Database, Kind, Proxy, on_stores};

use crate::cluster::{one, selling, until_status};
use crate::harness::*;

on_stores!([sqlite, postgres, redis] { a_damaged_journal_is_halted_until_it_is_recovered });

async fn halts(node: &Server, why: &str) {
    eventually(why, async || node.get("~", "").await.text.contains(why).then_some(())).await;
    assert!(node.post("~/holds", SHOP, one()).await.refuses(503, "unavailable").contains(why));
    assert!(
        text(&node.get("/v1/admin/sales", ADMIN).await.is(200)["data"][0]["halted"]).contains(why)
    );
    node.logs(why).await;
}

/// It comes back from a crash with what it had at its last `SAVE`.
fn forgetful_redis() -> Database {
    Database::with(Kind::Redis, &[("appendonly", "no")])
}

async fn risky_node(config: &Value, store: &str) -> Server {
    let env = [("VEZ_STORE", store), ("VEZ_ACCEPT_DATA_LOSS", "true")];
    Server::with_env(&config.to_string(), true, &env).await
}

fn restart(database: &mut Database) {
    database.crash();
    database.start_again();
}

#[tokio::test]
#[ignore = "needs a database server"]
async fn redis_comes_back_without_its_last_writes() {
    let (mut database, config) = (forgetful_redis(), selling(2, json!({})));
    let (a, b) =
        (risky_node(&config, &database.url()).await, risky_node(&config, &database.url()).await);
    a.logs("appendonly off").await;
    a.post("@/recover", ADMIN, json!({})).await.refuses(409, "not_open");
    assert_eq!(a.pay(&a.hold_directly(one()).await, "kept").await, "sold");
    database.run("SAVE");
    let token = a.join().await;
    let lost = a.hold(&token, "42").await;
    assert_eq!(a.pay(&lost, "lost").await, "sold");
    restart(&mut database);
    // Nobody asks the older nodes anything, and yet a new one is stopped.
    a.logs("lost writes").await;
    let fresh = risky_node(&config, &database.url()).await;
    for node in [&a, &b, &fresh] {
        halts(node, "lost writes").await;
    }

    assert_eq!(fresh.post("@/recover", ADMIN, json!({})).await.is(200)["state"], "paused");
    for node in [&a, &b] {
        until_status(node, "~", 200).await;
        node.post("~/holds", SHOP, one()).await.refuses(409, "not_open");
    }
    assert_eq!(a.stats().await["items"]["42"]["sold"], 1);
    b.call(Method::PATCH, "@/items/42", ADMIN, json!({ "stock": 1 })).await.is(200);
    b.post("@/resume", ADMIN, json!({})).await.is(200);
    a.post("~/holds", SHOP, one()).await.refuses(409, "out_of_stock");
    a.join().await;
    assert_eq!(a.place(&token).await["state"], "expired", "a lost token is nobody else's");
    a.get(&hold_path(&lost, ""), SHOP).await.refuses(404, "not_found");
}

#[tokio::test]
#[ignore = "needs a database server"]
async fn a_fresh_node_grows_the_journal_to_its_old_length() {
    let (mut database, config) = (forgetful_redis(), selling(1, json!({})));
    let proxy = Proxy::to(database.port);
    let older = risky_node(&config, &database.url_at(proxy.port)).await;
    database.run("SAVE");
    older.hold_directly(one()).await;
    proxy.cut(true);
    restart(&mut database);
    let fresh = risky_node(&config, &database.url()).await;
    fresh.hold_directly(one()).await;
    proxy.cut(false);
    halts(&older, "forked").await;
    halts(&fresh, "forked").await;
}

#[tokio::test]
#[ignore = "needs a database server"]
async fn redis_comes_back_empty() {
    let (mut database, config) = (forgetful_redis(), selling(1, json!({})));
    let older = risky_node(&config, &database.url()).await;
    assert_eq!(older.pay(&older.hold_directly(one()).await, "pix").await, "sold");
    restart(&mut database);
    halts(&older, "lost its whole journal").await;
    let fresh = risky_node(&config, &database.url()).await;
    halts(&fresh, "lost its whole journal").await;
    assert!(
        fresh
            .post("@/recover", ADMIN, json!({}))
            .await
            .refuses(409, "not_open")
            .contains("restore a backup")
    );
    assert_eq!(send(fresh.request(Method::DELETE, "@?force=true", ADMIN)).await.status, 204);
    until_status(&older, "~", 404).await;

    older
        .call(Method::PUT, "@", ADMIN, json!({ "items": [{ "id": "42", "stock": 1, "sold": 1 }] }))
        .await
        .is(201);
    older.process.signal("HUP");
    older.logs("reloaded").await;
    assert_eq!(older.stats().await["items"]["42"]["free"], 0);
}

#[tokio::test]
#[ignore = "needs a database server"]
async fn a_fresh_node_makes_the_sale_anew_in_an_emptied_redis() {
    let (database, config) = (forgetful_redis(), selling(1, json!({})));
    let older = risky_node(&config, &database.url()).await;
    older.hold_directly(one()).await;
    older.process.signal("STOP");
    database.run("FLUSHALL");
    let fresh = risky_node(&config, &database.url()).await;
    older.process.signal("CONT");
    halts(&fresh, "lost its whole journal").await;
    eventually("the older node asks to be restarted", async || {
        older.get("/readyz", "").await.text.contains("restart the node").then_some(())
    })
    .await;
}

async fn a_damaged_journal_is_halted_until_it_is_recovered(database: Database) {
    let mut node = risky_node(&selling(5, json!({})), &database.url()).await;
    for _ in 0..3 {
        node.hold_directly(one()).await;
    }
    node.stop("TERM").await;
    database.damage_batch(3, false);
    node.start_again().await;
    halts(&node, "batch 3 of its journal").await;
    node.post("@/recover", ADMIN, json!({})).await.is(200);
    node.crash_and_restart().await;
    assert_eq!(node.stats().await["items"]["42"]["held"], 1);
    node.post("@/resume", ADMIN, json!({})).await.is(200);
    node.hold_directly(one()).await;
}

#[tokio::test]
#[ignore = "needs a database server"]
async fn a_loss_that_no_node_saw_is_recovered_from_by_force() {
    let server = Server::selling(&[("42", 5)], json!({})).await;
    server.hold_directly(one()).await;
    server.post("@/recover", ADMIN, json!({ "force": true })).await.is(200);
    let stats = server.stats().await;
    assert_eq!((&stats["unreconciled"], &stats["items"]["42"]["held"]), (&json!(true), &json!(1)));
}

#[test]
#[ignore = "needs a database server"]
fn a_redis_that_would_forget_sales_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    for setting in [("appendonly", "no"), ("maxmemory-policy", "allkeys-lru")] {
        let database = Database::with(Kind::Redis, &[setting]);
        let arguments = ["serve", "--listen", "127.0.0.1:0", "--store", &database.url()];
        let output = vez(folder.path()).args(arguments).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success()
                && said.contains(setting.0)
                && said.contains("--accept-data-loss"),
            "{said}"
        );
    }
}
