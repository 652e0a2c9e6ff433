//! With default settings, no money, stock or detail is lost or given to the wrong person.

use std::fs;

use crate::harness::*;

#[tokio::test]
async fn a_hold_keeps_the_details_with_which_it_was_made() {
    let server = Server::selling(&[("42", 5)], json!({ "per_person": 2 })).await;
    let hold = async |name: &str| {
        let buyer = json!({ "name": name, "email": format!("{name}@x.example"), "phone": "+5511987654321" });
        server.hold_directly(json!({ "items": { "42": 1 }, "buyer": buyer })).await
    };
    let first = hold("first").await;
    server.pay(&first, "pix").await;
    hold("second").await;
    let buyer = &server.get(&hold_path(&first, ""), SHOP).await.is(200)["buyer"];
    assert_eq!((&buyer["name"], &buyer["email"]), (&json!("first"), &json!("first@x.example")));
}

#[tokio::test]
async fn a_token_that_has_bought_cannot_join_for_more() {
    let server = Server::selling(&[("42", 5)], json!({})).await;
    let token = server.join().await;
    server.pay(&server.hold(&token, "42").await, "pix").await;
    let said = server.post("~/place", &token, json!({})).await.refuses(409, "limit_reached");
    assert!(said.contains("already bought"), "{said}");
}

#[tokio::test]
async fn a_sale_with_open_money_is_deleted_only_by_force_and_its_payments_stay_listed() {
    let server = Server::selling(&[("42", 2)], json!({})).await;
    let [paying, paid] = [
        server.hold(&server.join().await, "42").await,
        server.hold(&server.join().await, "42").await,
    ];
    server.on_hold(&paying, "/start-payment", json!({})).await.is(200);
    assert_eq!(
        [server.pay(&paid, "once").await, server.pay(&paid, "twice").await],
        ["sold", "refund_required"]
    );
    let delete = |path| send(server.request(Method::DELETE, path, ADMIN));
    let said = delete("@").await.refuses(409, "sale_in_use");
    assert!(said.contains("payments running: 1; refunds owed: 1"), "{said}");

    delete("@?force=true").await.is(200);
    server
        .on_hold(&paying, "/confirm", json!({ "payment": "late" }))
        .await
        .refuses(404, "not_found");
    let unmatched =
        async || server.get("/v1/admin/payments/unmatched", ADMIN).await.is(200)["data"].take();
    let listed = unmatched().await;
    assert_eq!([&listed[0]["payment"], &listed[1]["payment"]], ["twice", "late"]);
    let resolve = format!("/v1/admin/payments/unmatched/{}/resolve", text(&listed[0]["id"]));
    server.post(&resolve, ADMIN, json!({})).await.is(200);
    assert_eq!(unmatched().await, json!([listed[1]]));
}

#[tokio::test]
async fn a_stock_cut_below_what_is_sold_does_not_stop_the_start() {
    let mut server = Server::selling(&[("42", 7)], json!({})).await;
    server.pay(&server.hold(&server.join().await, "42").await, "pix").await;
    let file = fs::read_to_string(server.path("vez.yaml")).unwrap();
    fs::write(server.path("vez.yaml"), file.replace(r#""stock":7"#, r#""stock":0"#)).unwrap();
    server.crash_and_restart().await;
    let stats = server.stats().await;
    assert_eq!(
        (&stats["items"]["42"]["stock"], &stats["alerts"][0]["code"]),
        (&json!(7), &json!("file_not_applied"))
    );
}

#[test]
fn a_short_key_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["VEZ_SHOP_KEY", "VEZ_ADMIN_KEY"] {
        let output = vez(folder.path())
            .env(name, "123")
            .args(["serve", "--listen", "127.0.0.1:0"])
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && said.contains(name) && said.contains("16"), "{said}");
    }
}

#[tokio::test]
async fn guesses_at_invite_codes_are_slowed() {
    let server = Server::selling(&[("42", 1)], json!({ "invite_only": true })).await;
    let mut statuses = Vec::new();
    for guess in 0..100 {
        statuses.push(
            server.post("~/place", "", json!({ "invite": format!("CODE{guess}") })).await.status,
        );
    }
    assert_eq!((statuses[0], statuses[99]), (403, 429));
}

#[tokio::test]
async fn a_backup_removes_the_draft_of_one_that_was_killed_and_no_other_file() {
    let server = Server::selling(&[("42", 1)], json!({})).await;
    assert_eq!(server.command(&["backup", "first.vez"]).0, 0);
    let names = ["old.vez.a1B2c3.partial", ".tmpa1B2c3", "mine.partial"];
    names
        .iter()
        .for_each(|name| _ = fs::copy(server.path("first.vez"), server.path(name)).unwrap());
    assert_eq!(server.command(&["backup", "second.vez"]).0, 0);
    assert_eq!(names.map(|name| server.path(name).exists()), [false, false, true]);
}
