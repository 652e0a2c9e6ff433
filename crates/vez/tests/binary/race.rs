//! A whole drop, with a crowd a hundred times its stock.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use vez_core::{Event, Number};

use crate::harness::*;

const SIZES: [(&str, u32); 6] =
    [("38", 5), ("39", 8), ("40", 10), ("41", 10), ("42", 10), ("43", 7)];

/// Within the usual limit of 1,024 open files.
const CONNECTIONS: usize = 256;

/// Plays one visitor until they buy, give up, or are told that all is sold. Says if they bought.
async fn visitor(api: Api, connections: Arc<Semaphore>, mut rng: fastrand::Rng) -> bool {
    let call = async |method, path: &str, credential: &str, body| {
        let _connection = connections.acquire().await.unwrap();
        api.call(method, path, credential, body).await
    };
    let mut place = call(Method::POST, "~/place", "", json!({})).await.is(201);
    let (token, size, mut position) = (text(&place["token"]), SIZES[rng.usize(..6)].0, u64::MAX);
    if rng.bool() {
        place =
            call(Method::PUT, "~/place/wants", &token, json!({ "wants": [size] })).await.is(200);
    }
    while place["availability"] != "sold_out" {
        if let Some(now) = place["position"].as_u64() {
            assert!(now <= position, "the position rose");
            position = now;
        }
        let mut available = place["choices"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|choice| choice["available"] == true);
        if let Some(choice) = available
            .clone()
            .find(|choice| choice["id"] == size)
            .or(available.next())
            .filter(|_| place["state"] == "choosing")
        {
            let reply = call(
                Method::POST,
                "~/place/hold",
                &token,
                json!({ "items": { text(&choice["id"]): 1 } }),
            )
            .await;
            if reply.status == 201 && rng.u8(..4) == 0 {
                return call(Method::DELETE, "~/place/hold", &token, json!({})).await.is(200)["state"]
                    != "released";
            } else if reply.status == 201 {
                let paid = call(
                    Method::POST,
                    &hold_path(&reply.is(201), "/confirm"),
                    SHOP,
                    json!({ "payment": "pix" }),
                )
                .await;
                return paid.is(200)["result"] == "sold";
            }
            reply.refuses(409, "out_of_stock");
        }
        // Far more eagerly than they are told to, each at a pace of their own.
        tokio::time::sleep(Duration::from_millis(
            place["poll_after_ms"].as_u64().unwrap() / rng.u64(10..30),
        ))
        .await;
        place = call(Method::GET, "~/place", &token, json!({})).await.is(200);
    }
    false
}

#[tokio::test]
async fn five_thousand_visitors_buy_exactly_fifty_pairs_in_rank_order() {
    let mut server = Server::selling(&SIZES, json!({ "line": { "choose_time": "10m", "away_after": "10m" }, "checkout": { "hold_time": "10m" } })).await;
    server.post("@/pause", ADMIN, json!({})).await.is(200);
    let connections = Arc::new(Semaphore::new(CONNECTIONS));
    let crowd = JoinSet::from_iter((0..5_000).map(|seed| {
        visitor(server.api.clone(), connections.clone(), fastrand::Rng::with_seed(seed))
    }));
    eventually("all have joined", async || {
        (server.stats().await["places"]["waiting"] == 5_000).then_some(())
    })
    .await;
    server.post("@/resume", ADMIN, json!({})).await.is(200);

    assert_eq!(crowd.join_all().await.into_iter().filter(|&bought| bought).count(), 50);
    let stats = server.stats().await;
    for (size, stock) in SIZES {
        assert_eq!(
            stats["items"][size],
            json!({ "stock": stock, "free": 0, "reserved": 0, "held": 0, "sold": stock, "deficit": 0 })
        );
    }

    server.stop("TERM").await;
    let (mut reached, mut on_standby, mut turns) = (0, BTreeSet::new(), 0);
    for event in journal(&server) {
        let (Event::TurnGiven { place, .. } | Event::Passed { place, .. }) = event else {
            continue;
        };
        if !on_standby.remove(&place) {
            reached += 1;
            assert_eq!(place, Number(reached), "the line skipped a place");
        }
        match event {
            Event::Passed { .. } => assert!(on_standby.insert(place)),
            _ => turns += 1,
        }
    }
    assert!(turns >= 50);
}
