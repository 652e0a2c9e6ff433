//! What others have stored or built on must not change unseen. `tests/formats/README.md` has the rules.

use std::fs;
use std::path::{Path, PathBuf};

use vez_testbed::{Database, Kind, on_stores};

use crate::cluster::node;
use crate::harness::*;

on_stores!([sqlite, postgres, redis, valkey] { every_stored_data_set_opens_whole });

pub fn file_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Sqlite => "sqlite.db",
        Kind::Postgres => "postgres.sql",
        Kind::Redis | Kind::Valkey => "redis.aof",
    }
}

pub fn kept(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats").join(name)
}

fn is_writing() -> bool {
    std::env::var_os("WRITE_FORMATS").is_some()
}

/// The folder of each format.
fn data_sets() -> impl Iterator<Item = PathBuf> {
    fs::read_dir(kept("")).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir())
}

async fn every_stored_data_set_opens_whole(database: Database) {
    let (kind, current) = (database.kind, kept(&vez_core::FORMAT.to_string()));
    let name = file_name(kind);
    if is_writing() && kind != Kind::Valkey && !current.join(name).exists() {
        write_data_set(&database, &current.join(name)).await;
    }
    assert!(current.join(name).exists(), "this format has no data set yet");
    for folder in data_sets() {
        let database = Database::start(kind);
        database.load(&folder.join(name));
        let server = node(&json!({}), &database.url()).await;
        let kept = answers_as_it_did(&server, &folder.join(name)).await;

        assert_eq!(server.pay(&kept["open"], "pix 3").await, "sold");
        assert_eq!(
            server
                .post(
                    "/v1/sales/presale/place",
                    "",
                    json!({ "invite": kept["code"], "cpf": "529.982.247-25" })
                )
                .await
                .is(201)["number"],
            1
        );
        assert_eq!(server.get("@/audit", ADMIN).await.is(200)["findings"]["count"], 0);
        if kind == Kind::Sqlite {
            its_backup_restores_and_its_export_passes(&folder).await;
        }
    }
}

async fn its_backup_restores_and_its_export_passes(folder: &Path) {
    let database = Database::start(Kind::Sqlite);
    for arguments in
        [&["restore", "backup.vez", "--store", &database.url()][..], &["audit", "journal.jsonl"]]
    {
        let output = vez(folder).args(arguments).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
    let server = node(&json!({}), &database.url()).await;
    server.post("@/resume", ADMIN, json!({})).await.is(200);
    answers_as_it_did(&server, &folder.join("sqlite.db")).await;
}

#[tokio::test]
async fn the_api_and_the_configuration_are_as_last_recorded() {
    let server = Server::start("public_url: https://fila.example", true).await;
    let mut api = server.get("/openapi.json", "").await.is(200);
    api["info"]["version"] = Value::Null;
    for (name, now) in [
        ("openapi.json", api),
        ("config.schema.json", server.command(&["schema"]).1.parse().unwrap()),
    ] {
        if is_writing() {
            fs::write(kept(name), format!("{now:#}\n")).unwrap();
        }
        let recorded: Value = fs::read_to_string(kept(name)).unwrap().parse().unwrap();
        assert!(now == recorded, "{name} has changed; tests/formats/README.md says what to do");
    }
}

/// Asks again what was asked before the data set was stored, and gives all that was kept with it.
pub async fn answers_as_it_did(server: &Server, data_set: &Path) -> Value {
    let kept: Value = fs::read_to_string(data_set.with_extension("json")).unwrap().parse().unwrap();
    for asked in kept["asked"].as_array().unwrap() {
        let reply = ask(server, asked).await;
        assert!(
            has_all_of(&reply, &asked["reply"]),
            "{}: {reply}\nwas {}",
            asked["path"],
            asked["reply"]
        );
    }
    kept
}

async fn ask(server: &Server, asked: &Value) -> Value {
    let method = if asked["body"].is_null() { Method::GET } else { Method::POST };
    server
        .call(method, &text(&asked["path"]), &text(&asked["as"]), asked["body"].clone())
        .await
        .is(200)
}

/// A later version may add fields. Deadlines move with the downtime, and links with the port.
fn has_all_of(now: &Value, then: &Value) -> bool {
    const MOVING: [&str; 7] = [
        "expires_at",
        "pass",
        "checkout_url",
        "url",
        "poll_after_ms",
        "eta_seconds",
        "turns_per_minute",
    ];
    match (now, then) {
        (_, Value::Object(fields)) => fields
            .iter()
            .all(|(key, then)| MOVING.contains(&key.as_str()) || has_all_of(&now[key], then)),
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| has_all_of(now, then))
        }
        _ => now == then,
    }
}

/// A sale with a purchase, a refund to make, an open hold, a turn, a place that waits, an offer and an entry that waits.
async fn write_data_set(database: &Database, file: &Path) {
    let line = json!({ "reveal_delay": "0s", "admit_rate": "1000/s", "max_active": 2 });
    let items = json!([{ "id": "41", "stock": 1, "sold": 1 }, { "id": "42", "name": "Tamanho 42", "stock": 5 }]);
    let drop = json!({ "title": "Tênis", "checkout_url": "https://loja.example/checkout", "line": line, "items": items });
    let presale = json!({ "invite_only": true, "identity": ["cpf"] });
    let mut server =
        node(&json!({ "sales": { "drop": drop, "presale": presale } }), &database.url()).await;

    let sold = server
        .hold_directly(
            json!({ "items": { "42": 1 }, "buyer": { "name": "Ana", "email": "ana@x.example" } }),
        )
        .await;
    assert_eq!(
        [server.pay(&sold, "pix 1").await, server.pay(&sold, "pix 2").await],
        ["sold", "refund_required"]
    );
    let mut asked = Vec::new();
    for email in ["bia@x.example", "caio@x.example"] {
        let entry = server
            .post("~/entries", SHOP, json!({ "wants": ["41"], "email": email }))
            .await
            .is(201);
        asked.push(json!({ "path": "~/entry", "as": entry["token"] }));
    }
    send(server.keyed("~/items/41/restock", SHOP, "restock", json!({ "quantity": 1 })))
        .await
        .is(200);
    let places = [server.join().await, server.join().await, server.join().await];
    let open = server.hold(&places[0], "42").await;
    server.call(Method::PUT, "~/place/wants", &places[2], json!({ "wants": ["42"] })).await.is(200);
    server.call(Method::PUT, "@/message", ADMIN, json!({ "text": "Já voltamos" })).await.is(200);
    let code =
        server.post("/v1/admin/sales/presale/invites", ADMIN, json!({})).await.is(201)["codes"][0]
            .take();

    asked.extend(places.map(|token| json!({ "path": "~/place", "as": token })));
    asked.extend(
        ["@", "@/stats", "@/holds", "@/refunds", "@/entries", "/.well-known/jwks.json"]
            .map(|path| json!({ "path": path, "as": ADMIN })),
    );
    asked.push(json!({ "path": "/v1/admin/people/export", "as": ADMIN, "body": { "email": "ana@x.example" } }));
    for asked in &mut asked {
        asked["reply"] = ask(&server, asked).await;
    }
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(
        file.with_extension("json"),
        format!("{}\n", json!({ "asked": asked, "open": open, "code": code })),
    )
    .unwrap();
    if database.kind == Kind::Sqlite {
        fs::write(
            file.with_file_name("journal.jsonl"),
            server.command(&["journal", "export", "drop"]).1,
        )
        .unwrap();
        assert_eq!(
            server
                .command(&[
                    "backup",
                    file.with_file_name("backup.vez").to_str().unwrap(),
                    "--store",
                    &database.url()
                ])
                .0,
            0
        );
    }
    server.stop("TERM").await;
    database.dump(file);
}
