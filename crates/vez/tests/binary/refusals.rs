//! Bad requests name their cause, and change nothing.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use crate::harness::*;

#[tokio::test]
async fn a_bad_body_names_its_field_and_changes_nothing() {
    let server = Server::selling(&[("42", 5)], json!({})).await;
    let token = server.join().await;
    let hold = server.hold_directly(json!({ "items": { "42": 1 } })).await;
    let (pay, confirm, before) =
        (hold_path(&hold, "/start-payment"), hold_path(&hold, "/confirm"), journal(&server));
    let (post, put) = (&Method::POST, &Method::PUT);
    for (method, path, credential, body, detail) in [
        (post, "~/place", "", "{", "the body is not valid JSON"),
        (post, "~/place", "", "{} {}", "the body is not valid JSON"),
        (post, "~/place", "", "[]", "the body must be a JSON object"),
        (
            post,
            "~/place",
            "",
            r#"{"returnTo":"/"}"#,
            "returnTo: unknown key `returnTo`; did you mean `return_to`?",
        ),
        (put, "~/place/wants", &token, "", "wants: is required"),
        (
            put,
            "~/place/wants",
            &token,
            r#"{"wants":[42]}"#,
            "wants[0]: invalid type: integer `42`, expected a string",
        ),
        (post, "~/place/hold", &token, r#"{"items":{}}"#, "items: must name at least one item"),
        (
            post,
            "~/place/hold",
            &token,
            r#"{"items":{"43":1}}"#,
            r#"items: the sale has no item "43""#,
        ),
        (post, "~/holds", SHOP, r#"{"items":{"42":0}}"#, "items.42: must be at least 1"),
        (
            post,
            "~/holds",
            SHOP,
            r#"{"items":{"42":-1}}"#,
            "items.42: invalid value: integer `-1`, expected a whole number",
        ),
        (
            post,
            "~/holds",
            SHOP,
            r#"{"items":{"42":1},"buyer":{"cpf":"111.111.111-11"}}"#,
            "buyer.cpf: must have 11 digits",
        ),
        (
            post,
            &pay,
            SHOP,
            r#"{"expires_at":"2999-01-01 10:00"}"#,
            "expires_at: must be an RFC 3339 time with its offset",
        ),
        (
            post,
            &pay,
            SHOP,
            r#"{"expires_at":"2001-01-01T10:00:00Z"}"#,
            "expires_at: is in the past",
        ),
        (post, &confirm, SHOP, r#"{"payment":""}"#, "payment: must be 1 to 256 bytes long"),
        (
            post,
            "~/items/43/restock",
            SHOP,
            r#"{"quantity":1}"#,
            r#"item: the sale has no item "43""#,
        ),
        (
            post,
            "~/items/42/restock",
            SHOP,
            r#"{"quantity":4294967295}"#,
            "quantity: an item's stock is limited",
        ),
        (post, "~/items/%ff/restock", SHOP, r#"{"quantity":1}"#, "the path is not UTF-8"),
        (
            put,
            "@",
            ADMIN,
            r#"{"line":{"max_activ":1}}"#,
            "line.max_activ: unknown key `max_activ`; did you mean `max_active`?",
        ),
        (
            put,
            "@",
            ADMIN,
            r#"{"checkout":{"hold_time":90}}"#,
            "checkout.hold_time: invalid type: integer `90`, expected a duration",
        ),
        (put, "/v1/admin/sales/a%20b", ADMIN, "{}", "sale: a sale's id is 1 to 64 letters"),
        (&Method::GET, "@/holds?limit=0", ADMIN, "", "limit: must be from 1 to 1000"),
        (
            &Method::GET,
            "@/refunds?after=x",
            ADMIN,
            "",
            "after: must be the `next` of an earlier page",
        ),
    ] {
        let found = send(server.request(method.clone(), path, credential).body(body))
            .await
            .refuses(400, "invalid_request");
        assert!(found.starts_with(detail), "{found}");
    }
    assert!(
        send(server.keyed("~/place", "", "short", json!({})))
            .await
            .refuses(400, "invalid_request")
            .starts_with("Idempotency-Key:")
    );
    server
        .post("~/place", "", json!({ "return_to": "x".repeat(140_000) }))
        .await
        .refuses(413, "too_large");
    server.get("/v1/nothing", "").await.refuses(404, "not_found");
    server.get("/v1/holds/h_AAAA", SHOP).await.refuses(404, "not_found");
    server.get("~/holds", SHOP).await.refuses(405, "method_not_allowed");
    assert_eq!(journal(&server), before);
}

#[tokio::test]
async fn every_route_takes_only_the_credentials_that_it_documents() {
    let config =
        "{ trusted_proxies: [127.0.0.1/32], sales: { drop: { items: [{ id: '42', stock: 5 }] } } }";
    let server = Server::start(config, true).await;
    let session = text(&server.post("/v1/admin/session", ADMIN, json!({})).await.is(201)["token"]);
    server.call(Method::PUT, "/v1/admin/sales/other", ADMIN, json!({})).await.is(201);
    let foreign = text(&server.post("/v1/sales/other/place", "", json!({})).await.is(201)["token"]);
    let (token, document) = (server.join().await, server.get("/openapi.json", "").await.is(200));
    let entry = server
        .post("~/entries", SHOP, json!({ "wants": ["42"], "email": "a@x.example" }))
        .await
        .is(201);
    let entry = text(&entry["token"]);
    let mut guarded = 0;
    for (route, operations) in document["paths"].as_object().unwrap() {
        for (method, operation) in operations.as_object().unwrap() {
            let schemes = operation["security"].as_array().cloned().unwrap_or_default();
            let is_open = schemes.is_empty() || schemes.contains(&json!({}));
            assert!(
                !is_open
                    || matches!(operation["tags"][0].as_str(), Some("service" | "gate"))
                    || route == "/v1/sales/{sale}"
                    || [
                        "join",
                        "enter",
                        "get_challenge",
                        "get_draw",
                        "take_webhook",
                        "sign_in_with_password",
                        "read_link",
                        "use_link"
                    ]
                    .contains(&operation["operationId"].as_str().unwrap())
            );
            let path = route.replace("{sale}", "drop").replace("{item}", "42").replace("{id}", "x");
            for (scheme, credential) in [
                ("", ""),
                ("", "wrong"),
                ("", &foreign),
                ("place_token", &token),
                ("entry_token", &entry),
                ("shop_key", SHOP),
                ("admin_key", ADMIN),
                ("admin_key", &session),
            ] {
                if !is_open && !schemes.contains(&json!({ scheme: [] })) {
                    // Each from its own address, since one that sends many wrong keys is slowed.
                    let request =
                        server.request(method.to_uppercase().parse().unwrap(), &path, credential);
                    let address = std::net::Ipv4Addr::from_bits(0x0a00_0000 + guarded).to_string();
                    let reply =
                        send(request.header("X-Forwarded-For", address).json(&json!({}))).await;
                    let (status, code) =
                        if credential == SHOP && schemes.contains(&json!({ "admin_key": [] })) {
                            (403, "forbidden")
                        } else {
                            (401, "unauthorized")
                        };
                    reply.refuses(status, code);
                    guarded += 1;
                } else if method == "get" {
                    let reply = server.get(&path, credential).await;
                    let is_let_in = ![401, 403].contains(&reply.status);
                    assert!(is_let_in || operation["tags"][0] == "gate", "{route}: {}", reply.text);
                }
            }
        }
    }
    assert!(guarded > 100);
}

#[tokio::test]
async fn no_location_leaves_the_allowed_origins() {
    let server =
        Server::start("allowed_origins: [https://loja.example]\nsales: { drop: {} }", true).await;
    let cookie = format!("vez_drop={}", server.join().await);
    let way_in = async |url: &str| {
        let query: String = url.bytes().map(|byte| format!("%{byte:02x}")).collect();
        let page = send(
            server
                .request(Method::GET, &format!("/s/drop?return_to={query}"), "")
                .header("Cookie", &cookie),
        )
        .await;
        let after_join =
            send(server.request(Method::POST, &format!("/s/drop/join?return_to={query}"), ""))
                .await;
        assert!(after_join.header("location").starts_with("/s/drop?"));
        page.text.contains(r#"id="continue""#)
    };
    for url in [
        "//x.invalid",
        "/\\x.invalid",
        "/\t/x.invalid",
        "https://shop@x.invalid",
        "https://loja.example@x.invalid",
        "https://loja.example.x.invalid",
        "https://loja.example:8443/",
        "http://loja.example/",
        "javascript:alert(1)",
        "blob:https://loja.example/1",
        "https://loja.example/\r\nSet-Cookie: a=b",
    ] {
        assert!(
            server
                .post("~/place", "", json!({ "return_to": url }))
                .await
                .refuses(400, "invalid_request")
                .starts_with("return_to:"),
            "{url}"
        );
        assert!(!way_in(url).await, "{url}");
    }
    let good = "https://loja.example/p?a=1&b=x%26y";
    let token =
        text(&server.post("~/place", "", json!({ "return_to": good })).await.is(201)["token"]);
    assert!(server.place(&token).await["return_to"] == good && way_in(good).await);
}

/// A proxy sends the next visitor's request down the same connection, unless it is told not to.
#[tokio::test]
async fn a_refusal_that_needs_no_body_keeps_the_connection_or_says_that_it_ends() {
    let server = Server::selling(&[("42", 5)], json!({})).await;
    let begin = |framing: &str| {
        let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let head = format!("POST /v1/sales/none/place HTTP/1.1\r\nHost: vez\r\n{framing}\r\n\r\n");
        stream.write_all(head.as_bytes()).map(|()| stream).unwrap()
    };
    // The first reply, and the rest. A reset ends them as well as a close does.
    let replies = |mut stream: TcpStream| {
        let mut text = String::new();
        stream.read_to_string(&mut text).ok();
        assert!(text.starts_with("HTTP/1.1 404"), "{text}");
        let (first, rest) = text.split_at(text.find("HTTP/1.1 200").unwrap_or(text.len()));
        (first.to_owned(), rest.to_owned())
    };

    let next = "GET /readyz HTTP/1.1\r\nHost: vez\r\nConnection: close\r\n\r\n";
    for (framing, body) in
        [("Content-Length: 2", "{}"), ("Transfer-Encoding: chunked", "2\r\n{}\r\n0\r\n\r\n")]
    {
        let mut stream = begin(framing);
        tokio::time::sleep(Duration::from_millis(100)).await;
        stream.write_all(format!("{body}{next}").as_bytes()).ok();
        let (first, rest) = replies(stream);
        assert_eq!(first.contains("connection: close"), rest.is_empty(), "{first}");
    }

    // One body never comes, and the other is too large to be asked for.
    for framing in ["Content-Length: 2", "Content-Length: 999999\r\nExpect: 100-continue"] {
        let (first, _) = replies(begin(framing));
        assert!(first.contains("connection: close"), "{first}");
    }
}
