//! The waitlist through its API.

use tokio::task::JoinSet;

use crate::harness::*;

/// No line, and an item "42" whose units were all sold elsewhere.
pub async fn sold_out(mut settings: Value) -> Server {
    settings["line"] = json!(false);
    settings["items"] = json!([{ "id": "42", "stock": 500, "sold": 500 }]);
    Server::start(&json!({ "sales": { "drop": settings } }).to_string(), true).await
}

impl Api {
    pub async fn enter(&self, name: &str) -> Value {
        self.post(
            "~/entry",
            "",
            json!({ "wants": ["42"], "name": name, "email": format!("{name}@x.example") }),
        )
        .await
        .is(201)
    }

    pub async fn entry(&self, entry: &Value) -> Value {
        self.get("~/entry", &text(&entry["token"])).await.is(200)
    }

    pub async fn free(&self, quantity: u32) {
        self.post("~/items/42/return", SHOP, json!({ "quantity": quantity })).await.is(200);
    }

    pub async fn accept(&self, entry: &Value) -> Reply {
        let offer = self.entry(entry).await["offer"]["id"].clone();
        self.post("~/entry/accept", &text(&entry["token"]), json!({ "offer": offer })).await
    }

    /// The names on the list, in its order.
    pub async fn listed(&self) -> Vec<String> {
        let page = self.get("@/entries", ADMIN).await.is(200);
        page["data"]
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| entry["name"].as_str().unwrap_or("-").to_owned())
            .collect()
    }
}

#[tokio::test]
async fn a_place_becomes_an_entry_that_is_offered_a_cancelled_unit_and_buys_it() {
    let mut server = Server::selling(&[("42", 1)], json!({})).await;
    let first = server.hold(&server.join().await, "42").await;
    server.pay(&first, "pix-1").await;
    let (place, body) =
        (server.join().await, json!({ "wants": ["42"], "phone": "(31) 8765-4321" }));
    server.post("~/entry", "", body.clone()).await.refuses(409, "not_your_turn");
    let entry =
        send(server.keyed("~/entry", &place, "a-long-and-random-key", body.clone())).await.is(201);
    assert_eq!(
        (&entry["position"], &server.place(&place).await["state"]),
        (&json!(1), &json!("waitlisted"))
    );

    server.crash_and_restart().await;
    assert_eq!(
        send(server.keyed("~/entry", &place, "a-long-and-random-key", body)).await.is(201)["token"],
        entry["token"]
    );

    server.on_hold(&first, "/cancel", json!({})).await.is(200);
    let (offer, token) = (server.entry(&entry).await["offer"].clone(), text(&entry["token"]));
    assert_eq!(offer["items"], json!({ "42": 1 }));
    server
        .post("~/entry/accept", &text(&entry["id"]), json!({ "offer": offer["id"] }))
        .await
        .refuses(401, "unauthorized");
    let hold = server.accept(&entry).await.is(201);
    assert_eq!(
        server.post("~/entry/accept", &token, json!({ "offer": offer["id"] })).await.is(200)["id"],
        hold["id"]
    );
    let seen = server.get(&hold_path(&hold, ""), SHOP).await.is(200);
    assert_eq!(
        (&seen["source"], &seen["buyer"]["phone"]),
        (&json!("waitlist"), &json!("+5531987654321"))
    );
    server
        .on_hold(&hold, "/start-payment", json!({ "buyer": { "phone": "31 98765-4321" } }))
        .await
        .is(200);
    assert_eq!(server.pay(&hold, "pix-2").await, "sold");
    assert_eq!(
        (&server.entry(&entry).await["state"], &server.stats().await["entries"]["done"]),
        (&json!("done"), &json!(1))
    );
}

#[tokio::test]
async fn entries_beat_a_hundred_racing_direct_holds_to_a_restock() {
    let server = sold_out(json!({})).await;
    let entries = [server.enter("a").await, server.enter("b").await, server.enter("c").await];
    let mut calls = JoinSet::new();
    for index in 0..=100 {
        let (path, body) = if index == 50 {
            ("~/items/42/restock", json!({ "quantity": 2 }))
        } else {
            ("~/holds", json!({ "items": { "42": 1 } }))
        };
        calls.spawn(send(server.request(Method::POST, path, SHOP).json(&body)));
    }
    assert_eq!(calls.join_all().await.iter().filter(|reply| reply.status == 409).count(), 100);
    for (entry, state) in entries.iter().zip(["offered", "offered", "waiting"]) {
        assert_eq!(server.entry(entry).await["state"], state);
    }
}

#[tokio::test]
async fn one_contact_that_the_shop_sends_twenty_times_at_once_is_one_entry() {
    let server = sold_out(json!({})).await;
    let body = json!({ "wants": ["42"], "email": "a@x.example" });
    let calls: JoinSet<_> = (0..20)
        .map(|_| send(server.request(Method::POST, "~/entries", SHOP).json(&body)))
        .collect();
    assert_eq!(calls.join_all().await.iter().filter(|reply| reply.status == 201).count(), 1);
    server.post("~/entries", SHOP, body).await.refuses(409, "already_joined");
    let kept = server
        .post("/v1/admin/people/export", ADMIN, json!({ "email": "a@x.example" }))
        .await
        .is(200);
    assert_eq!(kept["records"].as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn a_visitor_gets_the_same_answer_whether_or_not_the_contact_is_listed() {
    let server = sold_out(json!({})).await;
    let body = json!({ "wants": ["42"], "email": "a@x.example", "phone": "+5511987654321" });
    server.post("~/entries", SHOP, body.clone()).await.is(201);
    for position in [2, 3] {
        assert_eq!(server.post("~/entry", "", body.clone()).await.is(201)["position"], position);
    }
}

#[tokio::test]
async fn a_corrected_entry_keeps_its_rank_and_gets_a_new_token() {
    let server = sold_out(json!({})).await;
    let old = text(&server.enter("tpyo").await["token"]);
    server.enter("second").await;
    let new = server
        .call(Method::PATCH, "~/entry", &old, json!({ "email": "typo@x.example" }))
        .await
        .is(200);
    assert_eq!(server.entry(&new).await["position"], 1);
    server.get("~/entry", &old).await.refuses(401, "unauthorized");
    assert_eq!(server.get("@/entries", ADMIN).await.is(200)["data"][0]["email"], "typo@x.example");
}

#[tokio::test]
async fn the_export_has_the_cpf_that_was_given_at_the_join() {
    let server = Server::selling(&[("42", 0)], json!({ "identity": ["cpf"] })).await;
    let place = server.post("~/place", "", json!({ "cpf": "529.982.247-25" })).await.is(201);
    server
        .post("~/entry", &text(&place["token"]), json!({ "wants": ["42"], "email": "a@x.example" }))
        .await
        .is(201);
    let export = server.get("@/entries/export", ADMIN).await.text;
    assert!(export.replace(['.', '-'], "").contains("52998224725"), "{export}");
}

#[tokio::test]
async fn an_accept_told_to_wait_keeps_its_offer_and_a_declined_one_is_gone() {
    let server = sold_out(json!({ "waitlist": { "accept_rate": "1/h" } })).await;
    let (a, b) = (server.enter("a").await, server.enter("b").await);
    server.free(2).await;
    server.accept(&a).await.is(201);
    let told = server.accept(&b).await;
    told.refuses(429, "slow_down");
    assert!((3_000..=3_700).contains(&told.header("retry-after").parse::<u32>().unwrap()));

    let (answer, token) = (
        json!({ "offer": server.entry(&b).await["offer"]["id"], "stay": false }),
        text(&b["token"]),
    );
    server
        .post("~/entry/decline", &text(&a["token"]), answer.clone())
        .await
        .refuses(409, "offer_gone");
    for _ in 0..2 {
        assert_eq!(
            server.post("~/entry/decline", &token, answer.clone()).await.is(200)["state"],
            "left"
        );
    }
    server
        .post("~/entry/accept", &token, json!({ "offer": answer["offer"] }))
        .await
        .refuses(409, "offer_gone");
    server
        .post("~/entry", "", json!({ "wants": ["42"], "email": "c@x.example" }))
        .await
        .refuses(409, "in_stock");
}

#[tokio::test]
async fn a_bad_entry_names_its_cause() {
    let server = sold_out(json!({})).await;
    for (body, cause) in [
        (json!({ "email": "a@x.example" }), "wants: is required"),
        (json!({ "wants": ["42"] }), "an entry needs an email or a phone"),
        (json!({ "wants": ["43"], "email": "a@x.example" }), "wants: the sale has no item"),
        (
            json!({ "wants": ["42"], "email": "a@x.example\r\nBcc: b@x.example" }),
            "email: must be one address",
        ),
        (json!({ "wants": ["42"], "phone": "98765-4321" }), "phone: must be a Brazilian number"),
        (json!({ "wants": ["42"], "email": "a@x.example", "name": "a\nb" }), "name: must be"),
    ] {
        let found = server.post("~/entry", "", body).await.refuses(400, "invalid_request");
        assert!(found.starts_with(cause), "{found}");
    }
    assert!(server.listed().await.is_empty());

    let unasked = json!({ "wants": ["42"], "email": "a@x.example", "account": "7" });
    server.post("~/entry", "", unasked).await.is(201);
    assert_eq!(server.get("@/entries", ADMIN).await.is(200)["data"][0]["account"], Value::Null);
}

#[tokio::test]
async fn the_operator_pages_through_the_list_and_changes_it() {
    let server = sold_out(json!({})).await;
    let path = |entry: &Value| format!("@/entries/{}", text(&entry["id"]));
    let a = server.enter("a").await;
    server.enter("b").await;
    let c = server.post("~/entries", SHOP, json!({ "wants": ["42"], "name": "c", "phone": "21998880001", "cpf": "123.456.789-09" })).await.is(201);
    server
        .call(Method::PATCH, &path(&c), ADMIN, json!({ "priority": 1_001 }))
        .await
        .refuses(400, "invalid_request");
    assert_eq!(
        server.call(Method::PATCH, &path(&c), ADMIN, json!({ "priority": 1 })).await.is(200)["position"],
        1
    );

    let (mut names, mut after) = (Vec::new(), json!(""));
    while !after.is_null() {
        let page =
            server.get(&format!("@/entries?limit=1&after={}", text(&after)), ADMIN).await.is(200);
        names.push(text(&page["data"][0]["name"]));
        after = page["next"].clone();
    }
    assert_eq!(names, ["c", "a", "b"]);
    assert_eq!(
        server.call(Method::DELETE, &path(&a), ADMIN, json!({})).await.is(200)["state"],
        "left"
    );
    assert_eq!(server.get(&path(&c), ADMIN).await.is(200)["cpf"], "12345678909");
}

#[tokio::test]
async fn no_shows_in_one_sale_send_a_person_to_the_back_in_another() {
    let server = sold_out(json!({ "waitlist": { "max_no_shows": 1 } })).await;
    server
        .call(
            Method::PUT,
            "/v1/admin/sales/tables",
            ADMIN,
            json!({ "line": false, "items": [{ "id": "t", "stock": 1 }] }),
        )
        .await
        .is(201);
    let a = server.enter("a").await;
    server.enter("b").await;
    for order in [["a", "b"], ["b", "a"]] {
        let hold = server
            .post(
                "/v1/sales/tables/holds",
                SHOP,
                json!({ "items": { "t": 1 }, "buyer": { "email": "A@x.example" } }),
            )
            .await
            .is(201);
        server.pay(&hold, "pix").await;
        for _ in 0..2 {
            server.on_hold(&hold, "/cancel", json!({ "no_show": true })).await.is(200);
        }
        assert_eq!(server.listed().await, order);
    }
    server.call(Method::DELETE, "~/entry", &text(&a["token"]), json!({})).await.is(200);
    let again = server.enter("a").await;
    server.enter("c").await;
    assert_eq!(server.entry(&again).await["position"], 3);
}
