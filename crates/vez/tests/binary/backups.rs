//! `vez backup` and `vez restore`.

use vez_testbed::{Database, on_stores};

use crate::cluster::{node, one, selling};
use crate::harness::*;

on_stores!([sqlite, postgres, redis] { a_running_sale_moves_with_two_commands });

async fn a_running_sale_moves_with_two_commands(database: Database) {
    let config = selling(2, json!({}));
    let old = Server::start(&config.to_string(), true).await;
    let buyer =
        json!({ "items": { "42": 1 }, "buyer": { "name": "Ana", "email": "ana@x.example" } });
    let (sold, open) = (old.hold_directly(buyer.clone()).await, old.hold_directly(one()).await);
    assert_eq!(old.pay(&sold, "pix").await, "sold");
    let token = old.join().await;
    for _ in 0..2 {
        assert_eq!(old.command(&["backup", "all.vez"]).0, 0);
    }
    let later = old.join().await;
    let restore = || old.command(&["restore", "all.vez", "--store", &database.url()]);
    let (status, said) = restore();
    assert!(status == 0 && said.contains("1 sale") && said.contains("paused"), "{said}");
    assert!(matches!(restore(), (1, said) if said.contains("not empty")));

    let new = node(&config, &database.url()).await;
    assert_eq!(new.get("~", "").await.is(200)["state"], "paused");
    assert_eq!(new.get(&hold_path(&sold, ""), SHOP).await.is(200)["buyer"]["name"], "Ana");
    assert_eq!(new.place(&token).await["position"], 1);
    assert_eq!(new.pay(&open, "pix 2").await, "sold");
    new.join().await;
    assert_eq!(new.place(&later).await["state"], "expired");
    new.post("@/resume", ADMIN, json!({})).await.is(200);
    new.post("~/holds", SHOP, buyer).await.refuses(409, "limit_reached");
}

#[tokio::test]
async fn a_backup_replaces_only_a_backup_and_needs_a_store() {
    let server = Server::selling(&[("42", 1)], json!({})).await;
    for (arguments, status, cause) in [
        (&["backup", "vez-data/vez.db"][..], 2, "is not a backup"),
        (&["backup", "no/such/folder"], 1, "cannot write"),
        (&["backup", "b", "--store", "sqlite:typo.db"], 1, "no Vez store"),
        (&["restore", "vez.yaml", "--store", "sqlite:new.db"], 1, "not made by `vez backup`"),
        (&["restore", "none"], 1, "cannot read none"),
    ] {
        let result = server.command(arguments);
        assert!(result.0 == status && result.1.contains(cause), "{result:?}");
    }
    assert!(!server.path("b").exists() && !server.path("typo.db").exists());
}
