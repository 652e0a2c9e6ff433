//! A store that fills up.

use futures_util::future::join_all;
use vez_testbed::{Database, on_stores};

use crate::cluster::{node, one, selling, until_status};
use crate::harness::*;
use crate::pages::cookie;

on_stores!([redis] { a_flood_of_entries_leaves_redis_room_to_sell_and_to_close, });
on_stores!([postgres] { a_flood_of_entries_leaves_postgres_room_if_its_url_has_a_size, });

fn without_a_line() -> Value {
    selling(1, json!({ "line": false, "waitlist": { "confirm": false } }))
}

/// Enters large entries until they are refused. Those who came before must not notice.
async fn flood(server: &Server, make_room: impl FnOnce()) {
    let hold = server.hold_directly(one()).await;
    let enter = async |number: u32| {
        let (email, token) = (format!("{number}@mail.example"), "t".repeat(2_000));
        let entry =
            json!({ "wants": ["42"], "email": email, "fcm_token": token, "name": "n".repeat(200) });
        server.post("~/entry", "", entry).await
    };
    let first = text(&enter(0).await.is(201)["token"]);
    let mut numbers = 1..100_000;
    let refusal = loop {
        let replies = join_all(numbers.by_ref().take(16).map(enter)).await;
        assert!(!replies.is_empty(), "the store never filled");
        if let Some(reply) = replies.into_iter().find(|reply| reply.status != 201) {
            break reply;
        }
    };
    assert!(refusal.refuses(503, "unavailable").contains("nearly full"), "{}", refusal.text);
    assert_eq!(server.stats().await["alerts"][0]["code"], "store_nearly_full");
    server.get("/readyz", "").await.is(200);
    server.get("~/entry", &first).await.is(200);
    assert_eq!(server.pay(&hold, "pix").await, "sold");
    server.post("@/close", ADMIN, json!({})).await.is(200);

    make_room();
    server.logs("the store has room again").await;
    server.call(Method::PUT, "@/message", ADMIN, json!({ "text": "Obrigado" })).await.is(200);
    assert_eq!(server.stats().await["alerts"], json!([]));
}

async fn a_flood_of_entries_leaves_postgres_room_if_its_url_has_a_size(database: Database) {
    database.run(
        "CREATE TABLE public.ballast AS SELECT md5(n::text) FROM generate_series(1, 100000) AS n",
    );
    let used: u64 =
        database.run("SELECT pg_database_size(current_database()) >> 20").trim().parse().unwrap();
    let (url, most) = (database.url(), (used + 4) * 4 / 3);
    let server = node(
        &without_a_line(),
        &format!("{url}{}max_mib={most}", if url.contains('?') { '&' } else { '?' }),
    )
    .await;
    flood(&server, || drop(database.run("DROP TABLE public.ballast"))).await;
}

async fn a_flood_of_entries_leaves_redis_room_to_sell_and_to_close(database: Database) {
    database.run("CONFIG SET maxmemory 6mb");
    let server = node(&without_a_line(), &database.url()).await;
    flood(&server, || drop(database.run("CONFIG SET maxmemory 0"))).await;
}

#[tokio::test]
async fn a_flood_of_entries_leaves_a_file_room_to_sell_and_to_close() {
    let server = Server::start(&without_a_line().to_string(), true).await;
    server.limit_file_size(4 << 20);
    flood(&server, || server.limit_file_size(rlimit::INFINITY)).await;
}

#[tokio::test]
async fn a_limit_on_a_files_size_is_a_full_disk() {
    let server = Server::start(&without_a_line().to_string(), true).await;
    let hold = server.hold_directly(one()).await;
    server.limit_file_size(16 << 10);
    server
        .on_hold(&hold, "/confirm", json!({ "payment": "pix" }))
        .await
        .refuses(503, "unavailable");
    server.logs("cannot record the heartbeat").await;
    server.limit_file_size(rlimit::INFINITY);
    until_status(&server, "@/stats", 200).await;
    assert_eq!(server.pay(&hold, "pix").await, "sold");
}

#[tokio::test]
async fn the_page_tells_a_refused_visitor_that_they_are_not_in_line() {
    let mut server = Server::selling(&[("42", 1)], json!({})).await;
    server.stop("TERM").await;
    let fill = "INSERT INTO named_values (name, value) VALUES ('filler', zeroblob(7 << 20))";
    rusqlite::Connection::open(server.path("vez-data/vez.db"))
        .unwrap()
        .execute_batch(fill)
        .unwrap();
    server.start_again().await;
    let browser = cookie(&server.get("/s/drop", "").await);
    server.limit_file_size(9 << 20);
    server.logs("the store is nearly full").await;

    let join = server.request(Method::POST, "/s/drop/join", "").header("Cookie", browser);
    let refused = send(join.header("Sec-Fetch-Site", "same-origin")).await;
    let page = server.get(&format!("{}&lang=en", refused.header("location")), "").await;
    assert!(page.text.contains("you are not in line yet"), "{}", page.text);
}
