//! `vez journal export`, `vez audit` and `vez rehearse`.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD as BASE64;
use vez_core::{Event, Moment, Sale};

use crate::harness::*;

/// Exports the sale to `journal.jsonl`, and gives the events in its bytes.
pub async fn exported(server: &Server) -> Vec<(Moment, Event)> {
    let export = eventually("an export", async || {
        Some(server.command(&["journal", "export", "drop"])).filter(|(status, _)| *status == 0)
    })
    .await
    .1;
    std::fs::write(server.path("journal.jsonl"), &export).unwrap();
    let batches = export
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
        .filter(|line| line["bytes"].is_string());
    let events = |batch: Value| {
        let (at, events) = (
            Moment(batch["at"].as_i64().unwrap()),
            vez_core::EventBatch::from_bytes(&BASE64.decode(text(&batch["bytes"])).unwrap()),
        );
        events.unwrap().into_iter().map(move |event| (at, event))
    };
    batches.flat_map(events).collect()
}

#[tokio::test]
async fn an_export_is_the_stored_chain_and_rebuilds_the_sale_and_tells_a_story() {
    let mut server = Server::selling(&[("42", 1)], json!({})).await;
    let (buyer, other) = (server.join().await, server.join().await);
    let hold = server.hold(&buyer, "42").await;
    server.pay(&hold, "pix").await;
    let entry = server
        .post("~/entry", &other, json!({ "wants": ["42"], "email": "bia@x.example" }))
        .await
        .is(201);
    server.post("~/items/42/restock", SHOP, json!({ "quantity": 2 })).await.is(200);
    server.call(Method::PATCH, "@", ADMIN, json!({ "line": { "max_active": 7 } })).await.is(200);
    server.post("/v1/admin/people/erase", ADMIN, json!({ "email": "bia@x.example" })).await.is(200);

    let journal = exported(&server).await;
    let mut sale = Sale::begin(journal[0].0, &journal[0].1).unwrap();
    journal[1..].iter().for_each(|(at, event)| sale.apply(*at, event));
    let (units, stats) = (sale.stats().items[0].units, server.stats().await);
    assert_eq!(
        json!([units.stock, units.free(), units.sold()]),
        json!(["stock", "free", "sold"].map(|key| &stats["items"]["42"][key]))
    );

    let (status, said) = server.command(&["audit", "journal.jsonl", "--number", "2"]);
    for part in [
        "Stock was added: 2 × 42",
        "line.max_active: 200 → 7",
        "erased",
        "Joined with number 2",
        "Was offered 1 × 42",
        "nothing was oversold",
    ] {
        assert!(status == 0 && said.contains(part), "{part}: {said}");
    }
    assert_eq!(server.command(&["audit", "journal.jsonl", "--number", "3"]).0, 1);
    let story = async |query: String| {
        server.get(&format!("@/audit?lang=pt-BR&{query}"), ADMIN).await.is(200)
    };
    let (of_entry, of_hold) = (
        story(format!("entry={}", text(&entry["id"]))).await,
        story(format!("hold={}", text(&hold["id"]))).await,
    );
    assert_eq!(of_entry["story"]["first"][1]["text"], "Recebeu a oferta de 1 × 42.");
    assert_eq!(of_hold["story"]["first"][1]["text"], "Pagou, e a compra foi concluída.");

    server.stop("KILL").await;
    let database = rusqlite::Connection::open(server.path("vez-data/vez.db")).unwrap();
    let head: String =
        database.query_one("SELECT lower(hex(hash)) FROM sales", [], |row| row.get(0)).unwrap();
    assert_eq!(of_hold["head"], head);
    let export = std::fs::read_to_string(server.path("journal.jsonl")).unwrap();
    std::fs::write(
        server.path("journal.jsonl"),
        export.replace(r#""payment":"pix""#, r#""payment":"pox""#),
    )
    .unwrap();
    assert!(
        matches!(server.command(&["audit", "journal.jsonl"]), (1, said) if said.contains("altered line"))
    );
    assert!(
        matches!(server.command(&["audit", "vez.yaml"]), (1, said) if said.contains("does not begin as"))
    );
}

#[tokio::test]
async fn what_the_operator_does_in_the_shops_stead_is_listed_and_no_export_reveals_a_draw() {
    let server = Server::selling(&[("42", 2)], json!({})).await;
    let interventions = async |sale: &str| {
        let report = server.get(&format!("/v1/admin/sales/{sale}/audit"), ADMIN).await.is(200);
        Vec::from_iter(
            report["interventions"]["first"]
                .as_array()
                .unwrap()
                .iter()
                .map(|one| text(&one["text"])),
        )
    };
    for key in [SHOP, ADMIN] {
        let hold = server.hold(&server.join().await, "42").await;
        server.post(&hold_path(&hold, "/release"), key, json!({})).await.is(200);
    }
    exported(&server).await;
    assert_eq!(interventions("drop").await, ["The operator made or changed hold 2 by hand."]);

    let lobby =
        json!({ "lobby_opens_at": "2020-01-01T00:00:00Z", "opens_at": "2999-01-01T00:00:00Z" });
    server.call(Method::PUT, "/v1/admin/sales/lobby", ADMIN, lobby).await.is(201);
    server.get("/v1/admin/sales/lobby/journal", ADMIN).await.refuses(409, "draw_pending");
    let (status, said) = server.command(&["journal", "export", "lobby"]);
    assert!(status != 0 && said.contains("draw"), "{said}");
}

#[tokio::test]
async fn the_starter_sale_is_rehearsed_and_its_journal_passes() {
    let server = Server::start(vez_config::STARTER, true).await;
    let (status, said) = server.command(&[
        "rehearse",
        "tenis",
        "--crowd",
        "500",
        "--html",
        "r.html",
        "--journal",
        "r.jsonl",
    ]);
    assert!(status == 0 && said.contains("Time to sell out") && said.contains("assumed"), "{said}");
    assert!(std::fs::read_to_string(server.path("r.html")).unwrap().contains("<svg"));
    assert_eq!(server.command(&["audit", "r.jsonl"]).0, 0);
    assert!(
        matches!(server.command(&["rehearse", "tenes"]), (2, said) if said.contains("it has tenis"))
    );
    assert_eq!(server.command(&["rehearse", "tenis", "--finish", "0.8"]).0, 2);
}
