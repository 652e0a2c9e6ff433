//! `kill -9` under load.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::task::JoinSet;

use crate::harness::*;

const KILLS: usize = 10;
const CLIENTS: usize = 32;

struct Load {
    api: Mutex<Api>,
    acknowledged: AtomicUsize,
    unanswered: AtomicUsize,
    enough: AtomicBool,
}

impl Load {
    /// Repeats a request under its key until some run of the server answers it.
    async fn insist(&self, path: &str, credential: &str, key: &str, body: Value) -> Reply {
        loop {
            let request = self.api.lock().unwrap().keyed(path, credential, key, body.clone());
            if let Ok(reply) = try_send(request).await {
                self.acknowledged.fetch_add(1, SeqCst);
                return reply;
            }
            self.unanswered.fetch_add(1, SeqCst);
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }

    /// Joins and buys over and over. Gives each place and hold as it was acknowledged.
    async fn client(self: Arc<Self>, client: usize) -> Vec<(Value, Value)> {
        let mut purchases = Vec::new();
        while !self.enough.load(SeqCst) {
            let key = format!("client {client}, purchase {}", purchases.len());
            let place = self.insist("~/place", "", &key, json!({})).await.is(201);
            let hold = self
                .insist(
                    "~/place/hold",
                    &text(&place["token"]),
                    &key,
                    json!({ "items": { "42": 1 } }),
                )
                .await
                .is(201);
            let paid = self
                .insist(&hold_path(&hold, "/confirm"), SHOP, &key, json!({ "payment": key }))
                .await
                .is(200);
            assert_eq!(paid["result"], "sold");
            purchases.push((place, hold));
        }
        purchases
    }
}

#[tokio::test]
async fn every_acknowledged_join_and_sale_is_there_and_none_twice() {
    let mut server = Server::selling(&[("42", 1_000_000)], json!({})).await;
    let load = Arc::new(Load {
        api: Mutex::new(server.api.clone()),
        acknowledged: 0.into(),
        unanswered: 0.into(),
        enough: false.into(),
    });
    let clients = JoinSet::from_iter((0..CLIENTS).map(|client| load.clone().client(client)));
    let mut rng = fastrand::Rng::with_seed(9);
    for _ in 0..KILLS {
        let goal = load.acknowledged.load(SeqCst) + rng.usize(100..500);
        eventually("the load goes on", async || {
            (load.acknowledged.load(SeqCst) >= goal).then_some(())
        })
        .await;
        server.crash_and_restart().await;
        *load.api.lock().unwrap() = server.api.clone();
    }
    load.enough.store(true, SeqCst);
    let purchases: Vec<_> = clients.join_all().await.into_iter().flatten().collect();
    assert!(load.unanswered.load(SeqCst) >= KILLS, "the kills must interrupt requests");

    server.crash_and_restart().await;
    for (joined, held) in &purchases {
        let place = server.place(&text(&joined["token"])).await;
        assert_eq!(
            [&place["number"], &place["state"], &place["hold"]["id"]],
            [&joined["number"], &json!("done"), &held["id"]]
        );
    }
    let numbers: BTreeSet<_> =
        purchases.iter().map(|(place, _)| place["number"].as_u64().unwrap()).collect();
    assert_eq!(numbers, (1..=purchases.len() as u64).collect());
    let stats = server.stats().await;
    assert_eq!(
        [&stats["items"]["42"]["sold"], &stats["places"]["done"], &stats["active"]],
        [&json!(purchases.len()), &json!(purchases.len()), &json!(0)]
    );
}
