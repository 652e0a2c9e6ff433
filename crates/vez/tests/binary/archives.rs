//! The old journal of a room that never closes leaves the store, and can still be audited.

use std::path::PathBuf;

use vez_store::Store;
use vez_testbed::{Database, Kind, on_stores};

use crate::cluster::node;
use crate::harness::*;

on_stores!([sqlite, postgres, redis] { a_room_goes_on_from_its_checkpoint_and_every_part_is_audited });

fn room() -> Value {
    json!({ "sales": { "drop": { "line": { "max_active": 2, "admit_rate": "10000/s", "choose_time": "1h" } } } })
}

async fn churn(server: &Server) {
    for number in 0..40 {
        server
            .call(Method::PUT, "@/message", ADMIN, json!({ "text": format!("{number}") }))
            .await
            .is(200);
    }
}

/// A server looks for what to archive when it starts.
async fn restart_and_archive(server: &mut Server) {
    server.stop("TERM").await;
    server.start_again().await;
    server.logs("archived the journal").await;
}

fn files(server: &Server) -> Vec<PathBuf> {
    let list = |folder| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files = Vec::from_iter(list(server.path("old")).flat_map(list));
    files.sort();
    files
}

async fn start(config: &Value, store: &str) -> Server {
    let env = [("VEZ_STORE", store), ("VEZ_ARCHIVE", "old"), ("VEZ_ARCHIVE_AFTER", "200")];
    Server::with_env(&config.to_string(), true, &env).await
}

async fn a_room_goes_on_from_its_checkpoint_and_every_part_is_audited(database: Database) {
    let mut server = start(&room(), &database.url()).await;
    // This node misses the batches that are archived, and must not take that for damage.
    let frozen = match database.kind {
        Kind::Sqlite => None,
        _ => Some(node(&room(), &database.url()).await),
    };
    let mut tokens = Vec::new();
    for _ in 0..2 {
        for _ in 0..3 {
            tokens.push(server.join().await);
        }
        frozen.iter().for_each(|node| node.process.signal("STOP"));
        churn(&server).await;
        restart_and_archive(&mut server).await;
    }
    server.crash_and_restart().await;
    frozen.iter().for_each(|node| node.process.signal("CONT"));
    send(server.request(Method::DELETE, "~/place", &tokens[0])).await.is(200);
    for node in frozen.iter().chain([&server]) {
        let last = eventually("the node serves", async || {
            Some(node.get("~/place", &tokens[5]).await).filter(|reply| reply.status == 200)
        });
        assert_eq!(last.await.is(200)["position"], 3);
        assert_eq!(node.place(&tokens[2]).await["state"], "choosing");
        assert_eq!(node.stats().await["joins"], 6);
    }

    let store = Store::open_to_read(&database.url()).await.unwrap();
    let sale = store.sales().await.unwrap().remove(0);
    let all = store
        .read_after(sale.incarnation, vez_store::Head::start("drop", sale.incarnation))
        .await
        .unwrap();
    assert!(matches!(all.trouble, Some(vez_store::JournalProblem::Archived(_))), "{all:?}");

    let audit = |file: &PathBuf| {
        let (status, report) = server.command(&["audit", "--json", file.to_str().unwrap()]);
        assert_eq!(status, 0, "{report}");
        serde_json::from_str(&report).unwrap()
    };
    let mut reports = Vec::<Value>::from_iter(files(&server).iter().map(audit));
    reports.push(server.get("@/audit", ADMIN).await.is(200));
    let count = |report: usize, name| reports[report][name].as_u64().unwrap_or(0);
    assert_eq!((reports.len(), &reports[2]["findings"]["count"]), (3, &json!(0)));
    for part in 0..2 {
        assert_eq!(
            count(part, "archived") + count(part, "batches"),
            count(part + 1, "archived") + 1
        );
    }

    assert_eq!(server.command(&["backup", "all.vez", "--store", &database.url()]).0, 0);
    let other = Database::start(database.kind);
    let (status, said) = server.command(&["restore", "all.vez", "--store", &other.url()]);
    assert_eq!(status, 0, "{said}");
    let restored = node(&room(), &other.url()).await;
    assert_eq!(restored.place(&tokens[5]).await["position"], 3);
    assert_eq!(restored.get("@/audit", ADMIN).await.is(200)["findings"]["count"], 0);
}

#[tokio::test]
async fn nothing_leaves_the_store_until_its_file_is_written_and_old_files_are_removed() {
    let mut server = start(&room(), "sqlite:vez.db").await;
    churn(&server).await;
    std::fs::write(server.path("old"), "not a folder").unwrap();
    server.crash_and_restart().await;
    server.logs("cannot archive the journal").await;
    assert_eq!(server.get("@/audit", ADMIN).await.is(200)["archived"], Value::Null);

    std::fs::remove_file(server.path("old")).unwrap();
    restart_and_archive(&mut server).await;
    let first = files(&server).remove(0);
    std::fs::File::open(&first).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    churn(&server).await;
    restart_and_archive(&mut server).await;
    assert!(matches!(&files(&server)[..], [only] if *only != first));
}

#[tokio::test]
async fn the_archive_of_a_restored_room_leaves_that_of_the_lost_history() {
    let mut server = start(&room(), "sqlite:vez.db").await;
    assert_eq!(server.command(&["backup", "all.vez", "--store", "sqlite:vez.db"]).0, 0);
    churn(&server).await;
    restart_and_archive(&mut server).await;

    assert_eq!(server.command(&["restore", "all.vez", "--store", "sqlite:new.db"]).0, 0);
    server.env[0].1 = "sqlite:new.db".into();
    server.crash_and_restart().await;
    server.post("@/resume", ADMIN, json!({})).await.is(200);
    churn(&server).await;
    restart_and_archive(&mut server).await;
    assert_eq!(files(&server).len(), 2);
}
