//! `vez waitlist import` and `export`, against a running server.

use std::fs;

use crate::harness::*;
use crate::waitlist::sold_out;

const LIST: &str = "Nome;E-mail;Qtd;Data\n=1+1;b@x.example;2;03/11/2026 10:00\nAna Araújo;a@x.example;1;02/11/2026 09:15\n";

fn waitlist(server: &Server, args: &[&str]) -> (i32, String) {
    server.command(&[&["waitlist"], args].concat())
}

fn import(server: &Server, sale: &str, file: &str, flags: &[&str]) -> (i32, String) {
    fs::write(server.path("list.csv"), file).unwrap();
    waitlist(server, &[&["import", sale, "list.csv"], flags].concat())
}

#[tokio::test]
async fn an_import_adds_nobody_twice_and_its_export_imports_again_unchanged() {
    let server = sold_out(json!({ "per_person": 2 })).await;
    assert_eq!(
        import(&server, "drop", LIST, &["--dry-run"]),
        (0, "Dry run: it would add 2 entries, skip 0 rows and make 0 offers.\n".into())
    );
    assert!(server.listed().await.is_empty());
    assert_eq!(
        import(&server, "drop", LIST, &[]).1,
        "Added 2 entries, skipped 0 rows, made 0 offers.\n"
    );
    assert!(
        import(&server, "drop", LIST, &[])
            .1
            .ends_with("Added 0 entries, skipped 2 rows, made 0 offers.\n")
    );
    assert_eq!(server.listed().await, ["Ana Araújo", "=1+1"]);

    let (status, exported) = waitlist(&server, &["export", "drop"]);
    assert!(
        status == 0
            && exported.ends_with(
                "\r\n2;'=1+1;b@x.example;;;;42;2;2;0;;2026-11-03T10:00:00-03:00;waiting\r\n"
            ),
        "{exported}"
    );
    server
        .call(Method::PUT, "/v1/admin/sales/copy", ADMIN, server.get("@", ADMIN).await.is(200))
        .await
        .is(201);
    assert_eq!(import(&server, "copy", &exported, &[]).0, 0);
    assert_eq!(waitlist(&server, &["export", "copy"]).1, exported);

    assert_eq!(server.stats().await["entries"]["offered"], 0);
    server.free(1).await;
    assert_eq!(server.stats().await["entries"]["offered"], 1);
}

#[tokio::test]
async fn one_bad_row_imports_nothing() {
    let server = sold_out(json!({})).await;
    let expected = "error: line 2: the number of units per person is limited to 1\nerror: nothing was imported: the file has 1 problem\n";
    assert_eq!(import(&server, "drop", LIST, &[]), (1, expected.into()));
    let refused =
        send(server.request(Method::POST, "@/entries/import", ADMIN).body(LIST)).await.is(400);
    assert_eq!(refused["report"]["problems"][0]["line"], 2);
    let kept = server
        .post("/v1/admin/people/export", ADMIN, json!({ "email": "a@x.example" }))
        .await
        .is(200);
    assert!(server.listed().await.is_empty() && kept["records"] == json!([]));

    assert_eq!(
        import(&server, "drop", LIST, &["--item", "43"]),
        (1, "error: item: the sale has no item \"43\"\n".into())
    );
    assert_eq!(import(&server, "nope", LIST, &[]), (1, "error: there is no such sale\n".into()));
    assert_eq!(waitlist(&server, &["import", "drop", "missing.csv"]).0, 2);
}

#[tokio::test]
async fn an_import_that_would_make_offers_needs_a_yes() {
    let server = sold_out(json!({ "per_person": 2 })).await;
    server.free(1).await;
    let (status, said) = import(&server, "drop", LIST, &[]);
    assert!(status == 1 && said.contains("--yes") && server.listed().await.is_empty(), "{said}");
    assert_eq!(
        import(&server, "drop", LIST, &["--yes"]),
        (0, "Added 2 entries, skipped 0 rows, made 1 offer.\n".into())
    );
}

#[tokio::test]
async fn a_long_import_reports_its_progress_and_survives_a_crash_whole() {
    let mut server = sold_out(json!({})).await;
    let file: String = (0..4_500).map(|row| format!("p{row}@x.example\n")).collect();
    let request = server
        .request(Method::POST, "@/entries/import", ADMIN)
        .header("accept", "application/x-ndjson");
    let reply = send(request.body(format!("email\n{file}"))).await;
    let lines: Vec<Value> =
        reply.text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        lines[lines.len() - 2],
        json!({ "stage": "storing", "done": 4_500, "total": 4_500 })
    );
    server.crash_and_restart().await;
    let exported = waitlist(&server, &["export", "drop"]).1;
    assert!(exported.lines().skip(1).map(|line| line.split(';').nth(2).unwrap()).eq(file.lines()));
}

#[tokio::test]
async fn phones_and_dates_are_read_as_in_the_shops_country() {
    for (top, typed, stored, month) in [
        ("", "00351 912 345 678", "+351912345678", "11"),
        ("", "0044 7911 123456", "+447911123456", "11"),
        ("locale: en", "+44 (0)7911 123456", "+447911123456", "02"),
        ("country: PT", "912 345 678", "+351912345678", "11"),
        ("locale: en\ncountry: GB", "07400 123456", "+447400123456", "11"),
        ("country: us", "(201) 555-0123", "+12015550123", "02"),
    ] {
        let server = Server::start(
            &format!("{top}\nsales: {{ drop: {{ items: [{{ id: 42, stock: 0 }}] }} }}"),
            true,
        )
        .await;
        let file = format!("phone,date,item\n{typed},02/11/2025 12:00,42\n");
        send(server.request(Method::POST, "@/entries/import", ADMIN).body(file)).await.is(200);
        let found =
            server.post("/v1/admin/people/export", ADMIN, json!({ "phone": typed })).await.is(200);
        assert_eq!(found["records"][0]["phone"], stored, "{top}");
        assert_eq!(&text(&found["records"][0]["consent_at"])[5..7], month, "{top}");
    }
}
