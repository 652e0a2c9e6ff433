//! Exporting and erasing a person, and retention.

use std::fs;

use crate::harness::*;
use crate::waitlist::sold_out;

const DETAILS: [&str; 6] =
    ["Zuleide", "zuleide@x.example", "21998880001", "12345678909", "conta-777", "aparelho-888"];

/// Those of `details` that are anywhere in the data folder or the logs, byte for byte.
pub fn found<'a>(server: &Server, details: &[&'a str]) -> Vec<&'a str> {
    let files = fs::read_dir(server.path("vez-data")).unwrap().map(|file| file.unwrap().path());
    let files = files.chain(["stdout", "stderr"].map(|name| server.path(name)));
    let bytes: Vec<u8> = files.flat_map(|file| fs::read(file).unwrap()).collect();
    let all = String::from_utf8_lossy(&bytes);
    details.iter().copied().filter(|detail| all.contains(detail)).collect()
}

/// She buys and fails to show, and then waits, among others.
async fn zuleide(server: &Server) -> (Value, Value) {
    server.free(1).await;
    let buyer =
        json!({ "name": "Zuleide", "email": DETAILS[1], "cpf": DETAILS[3], "account": DETAILS[4] });
    let hold = server.hold_directly(json!({ "items": { "42": 1 }, "buyer": buyer })).await;
    server
        .on_hold(
            &hold,
            "/start-payment",
            json!({ "buyer": { "account": DETAILS[4], "name": "Zuleide Prado" } }),
        )
        .await
        .is(200);
    server.pay(&hold, "pix").await;
    let others: String = (0..300).map(|row| format!("other{row}@x.example\n")).collect();
    send(server.request(Method::POST, "@/entries/import", ADMIN).body(format!("email\n{others}")))
        .await
        .is(200);
    server.on_hold(&hold, "/cancel", json!({ "no_show": true })).await.is(200);
    let body = json!({ "wants": ["42"], "name": "Zuleide", "email": DETAILS[1], "phone": DETAILS[2], "fcm_token": DETAILS[5] });
    let entry = send(server.keyed("~/entry", "", "a-long-and-random-key", body)).await.is(201);
    assert_eq!(found(server, &DETAILS), DETAILS);
    (hold, entry)
}

#[tokio::test]
async fn after_erasing_a_person_no_file_has_their_details() {
    let mut server = sold_out(json!({})).await;
    let ((hold, entry), who) = (zuleide(&server).await, json!({ "email": "Zuleide@x.example" }));
    let export = server.post("/v1/admin/people/export", ADMIN, who.clone()).await;
    assert!(
        DETAILS.iter().all(|detail| export.text.contains(detail)) && !export.text.contains("other")
    );
    let export = export.is(200);
    assert_eq!(
        (&export["entries"][0]["id"], &export["holds"][0]["id"]),
        (&entry["id"], &hold["id"])
    );
    assert!(
        export["records"]
            .as_array()
            .unwrap()
            .iter()
            .any(|record| record["consent_at"].is_string() && record["no_shows"][0].is_string())
    );

    assert_eq!(
        server.post("/v1/admin/people/erase", ADMIN, who.clone()).await.is(200)["erased"],
        3
    );
    assert_eq!((found(&server, &DETAILS), found(&server, &["other7@"])), (vec![], vec!["other7@"]));
    server.crash_and_restart().await;
    assert!(found(&server, &DETAILS).is_empty());
    assert_eq!(server.entry(&entry).await["state"], "left");
    assert_eq!(server.get(&hold_path(&hold, ""), SHOP).await.is(200)["buyer"]["name"], Value::Null);
    assert_eq!(server.post("/v1/admin/people/erase", ADMIN, who).await.is(200)["erased"], 0);
    server.post("/v1/admin/people/erase", ADMIN, json!({})).await.refuses(400, "invalid_request");
}

#[tokio::test]
async fn a_closed_sale_and_its_people_go_when_its_retention_ends() {
    let mut server =
        sold_out(json!({ "retention": "1s", "waitlist": { "no_show_memory": "2s" } })).await;
    zuleide(&server).await;
    server.post("@/close", ADMIN, json!({})).await.is(200);
    eventually("the sale is gone", async || {
        (server.get("~", "").await.status == 404).then_some(())
    })
    .await;
    let everyone = [&DETAILS[..], &["other"]].concat();
    eventually("its people are gone", async || found(&server, &everyone).is_empty().then_some(()))
        .await;
    let config = fs::read_to_string(server.path("vez.yaml")).unwrap();
    fs::write(server.path("vez.yaml"), config.replace("1s", "9s")).unwrap();
    server.crash_and_restart().await;
    server.get("~", "").await.refuses(404, "not_found");
}

#[tokio::test]
async fn an_erasure_during_a_backup_says_so_and_is_finished_afterwards() {
    let server = sold_out(json!({})).await;
    zuleide(&server).await;
    let backup = rusqlite::Connection::open(server.path("vez-data/vez.db")).unwrap();
    backup.execute_batch("BEGIN").unwrap();
    backup.query_one("SELECT count(*) FROM records", [], |row| row.get::<_, u32>(0)).unwrap();
    let erased = server.post("/v1/admin/people/erase", ADMIN, json!({ "email": DETAILS[1] })).await;
    assert!(erased.refuses(503, "unavailable").starts_with("another program is reading"));
    drop(backup);
    eventually("the log is emptied", async || found(&server, &DETAILS).is_empty().then_some(()))
        .await;
}

#[tokio::test]
async fn in_a_sale_that_never_closes_details_go_after_their_entry_ends() {
    let server = sold_out(json!({ "retention": "1s" })).await;
    let (gone, _) = (server.enter("leaving").await, server.enter("staying").await);
    send(server.request(Method::DELETE, "~/entry", &text(&gone["token"]))).await.is(200);
    eventually("only the live entry has details", async || {
        (found(&server, &["leaving@", "staying@"]) == ["staying@"]).then_some(())
    })
    .await;
}

#[tokio::test]
async fn an_import_that_is_killed_leaves_nobody_without_an_entry() {
    let mut server = sold_out(json!({ "retention": "1s" })).await;
    let rows: String = (0..60_000).map(|row| format!("orphan{row}@x.example\n")).collect();
    let request = server.request(Method::POST, "@/entries/import", ADMIN);
    let import = tokio::spawn(try_send(request.body(format!("email\n{rows}"))));
    let is_stored = |server: &Server| !found(server, &["orphan"]).is_empty();
    eventually("the import has stored someone", async || is_stored(&server).then_some(())).await;
    server.crash_and_restart().await;
    import.abort();
    // On a fast machine the import may have finished. Then everyone has an entry.
    if server.stats().await["entries"]["waiting"] != 60_000 {
        eventually("they are erased", async || (!is_stored(&server)).then_some(())).await;
    }
}
