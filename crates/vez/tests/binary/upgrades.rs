//! Migrations, and nodes of different releases on one store.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use vez_core::FORMAT;
use vez_store::{Appended, Batch, Head, Lock, Store};
use vez_testbed::{Database, Kind, Proxy, on_stores};

use crate::cluster::{node, one, selling, until_status};
use crate::formats::{answers_as_it_did, file_name, kept};
use crate::harness::*;

on_stores!([postgres, redis] {
    nothing_new_is_written_while_an_older_node_is_live,
    a_node_that_is_too_old_says_so_and_is_not_ready,
    a_node_that_is_killed_while_it_migrates_loses_nothing,
});

fn fill_with_format_3(database: &Database) -> PathBuf {
    let data_set = kept("3").join(file_name(database.kind));
    database.load(&data_set);
    data_set
}

fn in_its_language<T>(database: &Database, sql: T, redis: T) -> T {
    if database.kind == Kind::Postgres { sql } else { redis }
}

fn format_of(database: &Database) -> u32 {
    database
        .run(in_its_language(database, "SELECT version FROM vez_format", "HGET vez:meta format"))
        .parse()
        .unwrap()
}

fn format_in(file: &Path) -> u32 {
    let connection = rusqlite::Connection::open(file).unwrap();
    let check: String =
        connection.pragma_query_value(None, "integrity_check", |row| row.get(0)).unwrap();
    assert_eq!(check, "ok");
    connection.pragma_query_value(None, "user_version", |row| row.get(0)).unwrap()
}

/// The type and the actor of each event in the sale's export.
async fn actors(api: &Api) -> Vec<(String, Value)> {
    let export = api.get("@/journal", ADMIN).await.text;
    let lines = export.lines().map(|line| line.parse::<Value>().unwrap());
    let events = lines.flat_map(|line| line["events"].as_array().cloned().unwrap_or_default());
    events.map(|event| (text(&event["type"]), event["actor"].clone())).collect()
}

fn spawn_on(store: &str, folder: &Path) -> Process {
    let mut command = vez(folder);
    command.args(["serve", "--listen", "127.0.0.1:0", "--store", store]);
    Process(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
}

#[tokio::test]
async fn each_event_says_who_caused_it() {
    let server = Server::selling(&[("42", 5)], json!({})).await;
    let hold = server.hold(&server.join().await, "42").await;
    server.pay(&hold, "pix").await;
    server.post(&hold_path(&hold, "/cancel"), ADMIN, json!({})).await.is(200);
    server.post("@/pause", ADMIN, json!({})).await.is(200);
    let actors = actors(&server).await;
    for (event, actor) in [
        ("created", "file"),
        ("joined", "visitor"),
        ("turn_given", "system"),
        ("hold_made", "visitor"),
        ("hold_sold", "shop"),
        ("hold_cancelled", "operator"),
        ("paused", "operator"),
    ] {
        assert!(actors.contains(&(event.to_owned(), actor.into())), "{event}: {actors:?}");
    }
}

/// The kills are timed by the files that appear, and then at growing delays after those.
#[tokio::test]
async fn a_sqlite_migration_leaves_a_copy_and_survives_a_kill_at_any_point() {
    let signs = ["lock", "format-3.partial", "format-3"];
    for (sign, delay) in
        signs.into_iter().flat_map(|sign| [0, 300, 1_500].map(|micros| (sign, micros)))
    {
        let database = Database::start(Kind::Sqlite);
        let data_set = fill_with_format_3(&database);
        let file =
            |ending: &str| database.folder().join("data/vez.db").with_added_extension(ending);
        let (process, began) = (spawn_on(&database.url(), database.folder()), Instant::now());
        while !(file(sign).exists() || file("format-3").exists()) {
            assert!(began.elapsed() < PATIENCE, "it made no copy");
            std::thread::yield_now();
        }
        std::thread::sleep(Duration::from_micros(delay));
        drop(process);

        let mut server = node(&json!({}), &database.url()).await;
        answers_as_it_did(&server, &data_set).await;
        server.logs("vez.db.format-3 is the store as it was").await;
        server.stop("KILL").await;
        assert_eq!([format_in(&file("")), format_in(&file("format-3"))], [FORMAT, 3]);
        let mode = std::os::unix::fs::MetadataExt::mode(&fs::metadata(file("format-3")).unwrap());
        assert_eq!((mode & 0o777, file("format-3.partial").exists()), (0o600, false));
    }
}

#[tokio::test]
async fn a_sqlite_store_that_cannot_be_copied_is_not_migrated() {
    let database = Database::start(Kind::Sqlite);
    fill_with_format_3(&database);
    fs::create_dir(database.folder().join("data/vez.db.format-3")).unwrap();
    let refusal = Store::open(&database.url()).await.unwrap_err().to_string();
    assert!(refusal.contains("not migrated") && refusal.contains("vez.db.format-3"), "{refusal}");
    assert_eq!(format_in(&database.folder().join("data/vez.db")), 3);
}

async fn a_node_that_is_killed_while_it_migrates_loses_nothing(database: Database) {
    let data_set = fill_with_format_3(&database);
    let proxy = Proxy::to(database.port);
    // On PostgreSQL, that is in the middle of the migration's transaction.
    let point = in_its_language(&database, "UPDATE vez_format", "\r\nmigrate\r\n");
    proxy.hold_at(point);
    let process = spawn_on(&database.url_at(proxy.port), database.folder());
    eventually(point, async || proxy.has_caught().then_some(())).await;
    drop(process);
    assert_eq!(format_of(&database), 3);
    proxy.let_go();
    let server = node(&json!({}), &database.url()).await;
    eventually("the migration", async || (format_of(&database) == FORMAT).then_some(())).await;
    answers_as_it_did(&server, &data_set).await;
}

/// The heartbeat stands in for a node of format 3. The test below runs a real one.
async fn nothing_new_is_written_while_an_older_node_is_live(database: Database) {
    fill_with_format_3(&database);
    let old_beat = |ahead_ms: i64| {
        let at = jiff::Timestamp::now().as_millisecond() + ahead_ms;
        let (sql, redis) =
            (format!("UPDATE heartbeat SET at = {at}"), format!("HSET vez:heartbeat at {at}"));
        database.refusal_of(&in_its_language(&database, sql, redis))
    };
    // Dated ahead, so that the node counts as live however long this test takes.
    assert_eq!(old_beat(600_000), None);
    let server = node(&json!({}), &database.url()).await;
    server.logs("the store keeps format 3 for now: a node that reads only format 3 is live").await;
    server.join().await;
    assert!(actors(&server).await.iter().all(|(_, actor)| actor.is_null()));
    assert_eq!(format_of(&database), 3);

    database.run(in_its_language(
        &database,
        "DELETE FROM leases WHERE name = 'format 3'",
        "DEL vez:live:3",
    ));
    server.logs("migrated the store from format 3").await;
    server.join().await;
    let joins =
        Vec::from_iter(actors(&server).await.into_iter().filter(|(event, _)| event == "joined"));
    assert!(
        matches!(&joins[..], [.., (_, Value::Null), (_, last)] if last == "visitor"),
        "{joins:?}"
    );
    assert_eq!(server.get("@/audit", ADMIN).await.is(200)["findings"]["count"], 0);
    assert!(old_beat(0).unwrap().contains(in_its_language(&database, "too old", "WRONGTYPE")));
}

async fn a_node_that_is_too_old_says_so_and_is_not_ready(database: Database) {
    let server = node(&selling(5, json!({})), &database.url()).await;
    database.run(in_its_language(
        &database,
        "UPDATE vez_format SET version = 99",
        "HSET vez:meta format 99",
    ));
    assert!(
        until_status(&server, "/readyz", 503).await.refuses(503, "unavailable").contains("too old")
    );
    server.post("~/holds", SHOP, one()).await.refuses(503, "unavailable");
    server.logs("format 99, written by a newer Vez").await;
}

#[tokio::test]
async fn a_node_that_meets_an_unknown_event_is_not_ready() {
    let database = Database::start(Kind::Sqlite);
    let mut server = node(&selling(5, json!({})), &database.url()).await;
    server.stop("TERM").await;
    let store = Store::open(&database.url()).await.unwrap();
    let sale = store.sales().await.unwrap().remove(0);
    let tail =
        store.read_after(sale.incarnation, Head::start("drop", sale.incarnation)).await.unwrap();
    let unknown = Batch::after(
        tail.batches.last().unwrap().head(),
        store.now(),
        vec![0x81, 0x81, 0x18, 0xff],
    );
    assert_eq!(
        store.append(Lock::default(), sale.incarnation, &unknown, None).await.unwrap(),
        Appended::Stored
    );
    drop(store);

    server.start_again().await;
    assert!(server.get("~", "").await.refuses(503, "unavailable").contains("newer Vez"));
    assert!(server.get("/readyz", "").await.refuses(503, "unavailable").contains("too old"));
    assert_eq!(send(server.request(Method::DELETE, "@?force=true", ADMIN)).await.status, 204);
    server.get("/readyz", "").await.is(200);
}

/// Eight buyers, who each change node at every request, until `stop`. Gives how many units they bought.
async fn buy_until(stop: &AtomicBool, nodes: &[&Api]) -> usize {
    let buyer = async |first: usize| {
        let (mut nodes, mut bought) = (nodes.iter().cycle().skip(first), 0);
        let mut next = || nodes.next().unwrap();
        while !stop.load(Ordering::Relaxed) {
            let token = next().join().await;
            while next().place(&token).await["state"] != "choosing" {}
            let hold = next().hold(&token, "42").await;
            assert_eq!(next().pay(&hold, "pix").await, "sold");
            bought += 1;
        }
        bought
    };
    futures_util::future::join_all((0..8).map(buyer)).await.into_iter().sum()
}

#[tokio::test]
#[ignore = "needs the last release's binary; scripts/test-upgrade builds it and runs this"]
async fn beside_the_released_binary_under_load() {
    let (program, config) = (std::env::var(OTHER_PROGRAM).unwrap(), selling(1_000_000, json!({})));
    for database in [Kind::Postgres, Kind::Redis].map(Database::start) {
        let env = [("VEZ_STORE", &*database.url()), (OTHER_PROGRAM, &program)];
        let old = Server::with_env(&config.to_string(), true, &env).await;
        let released_format = format_of(&database);
        let new = node(&config, &database.url()).await;

        let stop = AtomicBool::new(false);
        let edit = async {
            // Longer than a silent node counts as live.
            for (second, node) in (1..=15).zip([&old, &new].into_iter().cycle()) {
                node.call(Method::PATCH, "@", ADMIN, json!({ "per_person": second })).await.is(200);
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
            stop.store(true, Ordering::Relaxed);
        };
        let both = [&old.api, &new.api];
        let (together, ()) = tokio::join!(buy_until(&stop, &both), edit);
        assert_eq!(format_of(&database), released_format);
        assert_eq!(old.get("@/audit", ADMIN).await.is(200)["findings"]["count"], 0);
        assert!(!(old.output("stderr") + &new.output("stderr")).contains("ERROR"));

        // A frozen node is left behind, and must then shut itself out.
        old.process.signal("STOP");
        let (stop, only_new) = (AtomicBool::new(false), [&new.api]);
        let wake = async {
            new.logs("migrated the store").await;
            old.process.signal("CONT");
            until_status(&old, "/readyz", 503).await;
            old.post("~/holds", SHOP, one()).await.refuses(503, "unavailable");
            stop.store(true, Ordering::Relaxed);
        };
        let (alone, ()) = tokio::join!(buy_until(&stop, &only_new), wake);
        assert_eq!(new.stats().await["items"]["42"]["sold"], together + alone);
        assert_eq!(new.get("@/audit", ADMIN).await.is(200)["findings"]["count"], 0);
        let refusal = std::process::Command::new(&program)
            .args(["serve", "--listen", "127.0.0.1:0", "--store", &database.url()])
            .current_dir(database.folder())
            .output()
            .unwrap();
        assert!(String::from_utf8_lossy(&refusal.stderr).contains("written by a newer Vez"));
        println!(
            "{:?}: {together} purchases across both nodes, then {alone} during the migration",
            database.kind
        );
        println!(
            "The released node said: {}",
            old.output("stderr").lines().find(|line| line.contains("ERROR")).unwrap()
        );
    }
}
