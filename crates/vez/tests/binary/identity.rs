//! CPFs and signed accounts. Verifying an e-mail address is tested in a browser.

use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use ring::{digest, hmac};
use tokio::task::JoinSet;

use crate::harness::*;
use crate::personal_data::found;

pub const CPF: &str = "123.456.789-09";

fn signed(key: &str, account: &str, sale: &str, seconds: i64) -> String {
    let claims =
        json!({ "sub": account, "aud": sale, "exp": jiff::Timestamp::now().as_second() + seconds });
    let text =
        format!("{}.{}", BASE64.encode(r#"{"alg":"HS256"}"#), BASE64.encode(claims.to_string()));
    let key =
        hmac::Key::new(hmac::HMAC_SHA256, digest::digest(&digest::SHA256, key.as_bytes()).as_ref());
    format!("{text}.{}", BASE64.encode(hmac::sign(&key, text.as_bytes())))
}

pub fn account(id: &str) -> Value {
    json!({ "account": signed(SHOP, id, "drop", 600) })
}

#[tokio::test]
async fn a_cpf_limits_purchases_and_reaches_the_shop_but_yields_no_ones_token() {
    let server = Server::selling(&[("42", 5)], json!({ "identity": ["cpf"] })).await;
    for body in [json!({}), json!({ "cpf": "111.111.111-11" })] {
        assert_eq!(server.post("~/place", "", body).await.is(400)["field"], "cpf");
    }
    let join =
        async |cpf| text(&server.post("~/place", "", json!({ "cpf": cpf })).await.is(201)["token"]);
    let (first, second) = (join(CPF).await, join("12345678909").await);
    let hold = server.hold(&first, "42").await;
    server
        .post("~/place/hold", &second, json!({ "items": { "42": 1 } }))
        .await
        .refuses(409, "limit_reached");
    let paying = server
        .on_hold(&hold, "/start-payment", json!({ "buyer": { "account": "7", "name": "Ana" } }))
        .await
        .is(200);
    assert_eq!(
        (&paying["buyer"]["cpf"], &paying["buyer"]["name"]),
        (&json!("12345678909"), &json!("Ana"))
    );
}

#[tokio::test]
async fn an_account_on_twenty_devices_at_once_is_one_place() {
    let (server, mut joins) =
        (Server::selling(&[("42", 5)], json!({ "identity": ["account"] })).await, JoinSet::new());
    for _ in 0..20 {
        let api = server.api.clone();
        joins.spawn(async move { api.post("~/place", "", account("7")).await });
    }
    let replies = joins.join_all().await;
    assert_eq!(replies.iter().filter(|reply| reply.status == 201).count(), 1);
    for reply in &replies {
        assert_eq!(server.place(&text(&reply.is(reply.status)["token"])).await["number"], 1);
    }
    assert_eq!(server.post("~/place", "", account("8")).await.is(201)["number"], 2);
}

#[tokio::test]
async fn only_the_shops_fresh_signature_for_this_sale_is_an_account() {
    let server =
        Server::selling(&[("42", 5)], json!({ "identity": ["account"], "alias": "weekly" })).await;
    for (token, cause) in [
        ("7".to_owned(), "must be a JWT"),
        (signed(ADMIN, "7", "drop", 600), "must be a JWT"),
        (signed(SHOP, "7", "other", 600), "`aud`"),
        (signed(SHOP, "7", "drop", -1), "expired"),
        (signed(SHOP, "7", "drop", 3 * 86_400), "at most a day"),
        (signed(SHOP, " ", "drop", 600), "`sub`"),
    ] {
        let detail = server.post("~/place", "", json!({ "account": token })).await.bars("account");
        assert!(detail.contains(cause), "{detail}");
    }
    server
        .post("~/place", "", json!({ "account": signed(SHOP, "7", "weekly", 600) }))
        .await
        .is(201);
}

#[tokio::test]
async fn erasing_ends_the_place_and_a_refused_join_leaves_nothing() {
    let server = Server::selling(&[("42", 5)], json!({ "identity": ["cpf", "account"] })).await;
    let details = ["conta-777", "12345678909"];
    let mut body = account(details[0]);
    body["cpf"] = json!(CPF);
    let token = text(&server.post("~/place", "", body.clone()).await.is(201)["token"]);
    assert_eq!(found(&server, &details), details);
    server.post("/v1/admin/people/erase", ADMIN, json!({ "account": details[0] })).await.is(200);
    assert_eq!(server.place(&token).await["state"], "left");

    server.change(|sale| sale["invite_only"] = json!(true)).await;
    server.post("~/place", "", body).await.bars("invite");
    assert!(found(&server, &details).is_empty());
}

#[tokio::test]
async fn without_a_line_an_account_has_one_entry_and_a_cpf_keeps_nobody_off_the_list() {
    let server = crate::waitlist::sold_out(json!({ "identity": ["cpf", "account"] })).await;
    let enter = async |id, email: &str| {
        let body = json!({ "wants": ["42"], "email": email, "cpf": CPF, "account": account(id)["account"] });
        server.post("~/entry", "", body).await
    };
    enter("7", "a@x.example").await.is(201);
    enter("7", "b@x.example").await.refuses(409, "already_joined");
    enter("8", "c@x.example").await.is(201);
    server.free(2).await;
    assert_eq!(server.stats().await["entries"]["offered"], 2);
}

#[tokio::test]
async fn a_moved_place_refuses_its_old_token_and_its_old_key() {
    let server = Server::selling(&[("42", 5)], json!({})).await;
    let join = async || {
        text(
            &send(server.keyed("~/place", "", "a-long-and-random-key", json!({}))).await.is(201)["token"],
        )
    };
    let url = text(&server.post("~/place/link", &join().await, json!({})).await.is(201)["url"]);
    let take = async |browser: &str| {
        let request = server.request(Method::POST, url.strip_prefix(&server.url).unwrap(), "");
        send(request.header("Cookie", format!("vez.browser={}", browser.repeat(32)))).await
    };
    let moved = take("a").await;
    assert_eq!(take("a").await.header("set-cookie"), moved.header("set-cookie"));
    assert_eq!(take("b").await.header("location"), "/s/drop?notice=link-gone");

    let (old, new) = (join().await, moved.header("set-cookie").split([';', '=']).nth(1).unwrap());
    server.get("~/place", &old).await.refuses(401, "unauthorized");
    server
        .post("~/place/hold", &old, json!({ "items": { "42": 1 } }))
        .await
        .refuses(401, "unauthorized");
    assert_eq!(
        (
            server.get("/v1/gate/drop", &old).await.status,
            server.get("/v1/gate/drop", new).await.status
        ),
        (401, 204)
    );
}

#[tokio::test]
async fn a_key_that_came_with_a_token_gives_nothing_without_it() {
    let server = Server::selling(&[("42", 5)], json!({})).await;
    let token = text(&server.post("~/place", "", json!({})).await.is(201)["token"]);
    let join = |token| send(server.keyed("~/place", token, "a-long-and-random-key", json!({})));
    assert_eq!(join(&token).await.is(200)["number"], 1);
    assert_eq!(join("").await.is(201)["number"], 2);
}

#[tokio::test]
async fn typing_two_peoples_details_together_does_not_make_them_one() {
    let server = crate::waitlist::sold_out(json!({})).await;
    let (email, phone) = ("a@x.example", "+5511987654321");
    server
        .post("~/entry", "", json!({ "wants": ["42"], "email": email, "phone": phone }))
        .await
        .is(201);
    for contact in
        [json!({ "wants": ["42"], "email": email }), json!({ "wants": ["42"], "phone": phone })]
    {
        server.post("~/entries", SHOP, contact).await.is(201);
    }
}

#[tokio::test]
async fn erasing_by_one_detail_leaves_none_of_a_joins_others() {
    let server = Server::selling(&[("42", 5)], json!({ "identity": ["cpf", "account"] })).await;
    let mut body = account("conta-777");
    body["cpf"] = json!(CPF);
    server.post("~/place", "", body).await.is(201);
    server.post("/v1/admin/people/erase", ADMIN, json!({ "cpf": CPF })).await.is(200);
    assert!(found(&server, &["conta-777", "12345678909"]).is_empty());
}
