//! Challenges, solved by ALTCHA's own library.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use tokio::task::JoinSet;
use vez_core::Event;

use crate::harness::*;

async fn with_work() -> Server {
    let bots = json!({ "challenge": "proof_of_work", "work": 1, "human_time": "0s" });
    Server::selling(&[("42", 5)], json!({ "bots": bots })).await
}

/// A challenge, and its solution.
async fn solved(api: &Api, sale: &str) -> Value {
    let challenge =
        serde_json::from_value(api.get(&format!("{sale}/challenge"), "").await.is(200)).unwrap();
    let solution = altcha::solve_challenge(altcha::SolveChallengeOptions::new(&challenge)).unwrap();
    json!({ "challenge": challenge, "solution": solution })
}

fn answering(payload: &Value) -> Value {
    json!({ "challenge": BASE64_STANDARD.encode(payload.to_string()) })
}

#[tokio::test]
async fn one_proof_sent_fifty_times_at_once_and_after_a_restart_is_one_place() {
    let mut server = with_work().await;
    let (body, mut joins) = (answering(&solved(&server, "~").await), JoinSet::new());
    for _ in 0..50 {
        let (api, body) = (server.api.clone(), body.clone());
        joins.spawn(async move { api.post("~/place", "", body).await.status });
    }
    let mut statuses = joins.join_all().await;
    statuses.sort_unstable();
    assert_eq!(statuses, [[201].as_slice(), &[403; 49]].concat());
    server.crash_and_restart().await;
    assert!(server.post("~/place", "", body).await.bars("challenge").contains("has been used"));
}

#[tokio::test]
async fn a_proof_must_be_whole_and_of_this_sale_but_a_retry_needs_no_new_one() {
    let server = with_work().await;
    let settings = server.get("@", ADMIN).await.is(200);
    server.call(Method::PUT, "/v1/admin/sales/other", ADMIN, settings).await.is(201);
    let good = solved(&server, "~").await;
    let [mut wrong_key, mut cheaper] = [good.clone(), good.clone()];
    wrong_key["solution"]["derivedKey"] = json!("00".repeat(32));
    cheaper["challenge"]["parameters"]["cost"] = json!(1);
    let foreign = solved(&server, "/v1/sales/other").await;
    for body in [json!({}), json!({ "challenge": "?" })]
        .into_iter()
        .chain([wrong_key, cheaper, foreign].iter().map(answering))
    {
        server.post("~/place", "", body).await.bars("challenge");
    }
    let join = async || {
        send(server.keyed("~/place", "", "a-long-and-random-key", answering(&good))).await.is(201)
    };
    let place = join().await;
    assert_eq!(join().await["token"], place["token"]);
    assert_eq!(
        server.post("~/place", &text(&place["token"]), json!({ "challenge": "?" })).await.is(200)["number"],
        1
    );
}

#[tokio::test]
async fn two_thousand_people_behind_one_address_all_get_places_with_no_delay() {
    let (mut server, mut crowds) = (with_work().await, JoinSet::new());
    for _ in 0..40 {
        let api = server.api.clone();
        crowds.spawn(async move {
            for _ in 0..50 {
                api.post("~/place", "", answering(&solved(&api, "~").await)).await.is(201);
            }
        });
    }
    crowds.join_all().await;
    assert!(solved(&server, "~").await["solution"]["counter"].as_u64() >= Some(4), "it costs more");
    server.stop("TERM").await;
    let events = journal(&server);
    assert_eq!(events.iter().filter(|event| matches!(event, Event::Joined { .. })).count(), 2_000);
    assert!(!events.iter().any(|event| matches!(event, Event::Delayed { .. })));
}

#[tokio::test]
async fn haste_is_counted_by_network_and_only_a_trusted_proxy_names_it() {
    for (trusted, expected) in [("127.0.0.1", [30, 60, 30]), ("192.0.2.1", [30, 60, 60])] {
        let config = json!({ "trusted_proxies": [trusted], "sales": { "drop": { "bots": { "per_network": 1 } } } });
        let mut server = Server::start(&config.to_string(), true).await;
        for address in ["2001:db8::1", "2001:db8::2", "2001:db8:0:1::1"] {
            let request =
                server.request(Method::POST, "~/place", "").header("X-Forwarded-For", address);
            assert_eq!(send(request).await.is(201)["state"], "standby");
        }
        server.stop("TERM").await;
        let delays = journal(&server).into_iter().filter_map(|event| match event {
            Event::Delayed { delay, .. } => Some(delay.0 / 1_000),
            _ => None,
        });
        assert_eq!(Vec::from_iter(delays), expected);
    }
}
