//! One client who tries to use up the connections, the memory or the journal.

use std::io::{Read, Write};
use std::net::TcpStream;

use crate::harness::*;

#[tokio::test]
async fn more_slow_and_idle_connections_than_it_has_files_do_not_stop_a_payment() {
    let mut server = Server::selling(&[("42", 9)], json!({})).await;
    let join = "POST /v1/sales/drop/place HTTP/1.1\r\nHost: vez\r\n";
    let half_a_body = format!("{join}Content-Length: 9\r\n\r\n{{");
    server.limit_files(64);
    for start in ["", join, &half_a_body] {
        let connect = |_| {
            let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
            stream.write_all(start.as_bytes()).map(|()| stream).unwrap()
        };
        let _lingering = Vec::from_iter((0..80).map(connect));
        let shop = Api::new(server.url.clone());
        let hold = shop.hold_directly(json!({ "items": { "42": 1 } })).await;
        assert_eq!(shop.pay(&hold, "pix").await, "sold");
        server.logs("connections are running out").await;
        server.crash_and_restart().await;
        server.limit_files(64);
    }
}

#[tokio::test]
async fn large_unfinished_requests_are_closed_and_a_small_one_is_not() {
    let server = Server::selling(&[("42", 9)], json!({})).await;
    let start = |text: &str| {
        let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
        // The server may close it first.
        stream.write_all(text.as_bytes()).ok();
        stream
    };
    let join = "POST /v1/sales/drop/place HTTP/1.1\r\nHost: vez\r\nConnection: close\r\n";
    let mut small = start(&format!("{join}Content-Length: 2\r\n\r\n{{"));
    let (cookie, body) = ("c".repeat(60_000), " ".repeat(130_000));
    let large = format!("{join}Cookie: {cookie}\r\nContent-Length: 131000\r\n\r\n{body}");
    let _lingering = Vec::from_iter((0..450).map(|_| start(&large)));
    server.logs("unfinished requests take too much memory").await;

    let mut reply = String::new();
    small.write_all(b"}").and_then(|()| small.read_to_string(&mut reply)).unwrap();
    assert!(reply.starts_with("HTTP/1.1 201"), "{reply}");
}

#[tokio::test]
async fn one_place_or_entry_has_a_budget_of_changes() {
    let server =
        Server::selling(&[("41", 0), ("42", 0), ("43", 1)], json!({ "line": { "max_active": 1 } }))
            .await;
    let (_first, token) = (server.join().await, server.join().await);
    let entry = json!({ "wants": ["42"], "email": "ana@mail.example" });
    let entry = server.post("~/entries", SHOP, entry).await.is(201);
    let link = text(&entry["url"]).rsplit('/').next().unwrap().to_owned();
    for (method, path, credential) in
        [(Method::PUT, "~/place/wants", &token), (Method::PATCH, "~/entry", &link)]
    {
        let want = |id: u32| {
            server.call(method.clone(), path, credential, json!({ "wants": [id.to_string()] }))
        };
        for change in 0..100 {
            want(41 + change % 2).await.is(200);
        }
        assert_eq!(want(41).await.is(409)["field"], "changes");
        want(42).await.is(200);
    }
}
