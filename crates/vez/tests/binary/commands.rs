//! The command line, signals, and the life of the process.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use crate::harness::*;

/// The exit status, standard output and standard error.
fn run(folder: &Path, args: &[&str]) -> (i32, String, String) {
    let output = vez(folder).args(args).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[tokio::test]
async fn the_file_from_init_passes_check_and_serves_with_keys_shown_once() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(run(folder.path(), &["init"]).0, 0);
    let (status, report, _) = run(folder.path(), &["check"]);
    assert!(
        status == 0 && report.ends_with("vez.yaml is valid: 1 sale, 3 warnings.\n"),
        "{report}"
    );
    assert_eq!(run(folder.path(), &["init"]).0, 2);
    assert_eq!(
        run(folder.path(), &["schema"]).1,
        fs::read_to_string(folder.path().join("vez.schema.json")).unwrap()
    );

    let mut server =
        Server::start(&fs::read_to_string(folder.path().join("vez.yaml")).unwrap(), false).await;
    let shown = server.output("stdout");
    let key = shown.lines().find_map(|line| line.strip_prefix("VEZ_ADMIN_KEY=")).unwrap();
    assert!(shown.contains("VEZ_SHOP_KEY=") && !server.output("stderr").contains(key));
    assert!(server.stop("TERM").await.success() && server.output("stderr").contains("stopped"));

    server.start_again().await;
    let shown = server.output("stdout");
    assert!(!shown.contains("_KEY=") && shown.contains("/admin#link="), "{shown}");
    assert_eq!(server.get("/v1/admin/sales/tenis", key).await.is(200)["title"], "Tênis Aurora");
    assert_eq!(
        [server.get("/healthz", "").await.status, server.get("/readyz", "").await.status],
        [200, 200]
    );

    for with_keys in [true, false] {
        server.stop("TERM").await;
        server.with_keys = with_keys;
        server.start_again().await;
        server.get("/v1/admin/sales/tenis", key).await.refuses(401, "unauthorized");
    }
}

#[test]
fn a_bad_configuration_ends_with_2_and_leaves_nothing() {
    for (config, template, message) in [
        (
            "sales:\n  a:\n    titel: x\n",
            ("", ""),
            "vez.yaml:3:5: sales.a.titel: unknown key `titel`; did you mean `title`?",
        ),
        ("templates: .", ("footer.html", "\n{% if %}"), "footer.html:2"),
        (
            "templates: .",
            ("scene-done.html", "{{ t('no-such') }}"),
            "there is no message \"no-such\" in pt-BR.ftl (in scene-done.html:1)",
        ),
        ("templates: .", ("en.ftl", "a = b\n= c"), "en.ftl:2"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("vez.yaml"), config).unwrap();
        fs::write(folder.path().join(template.0), template.1).ok();
        for command in [&["check"][..], &["serve", "--listen", "127.0.0.1:0"]] {
            let (status, _, error) = run(folder.path(), command);
            assert!(status == 2 && error.contains(message), "{error}");
        }
        assert!(!folder.path().join("vez-data").exists());
    }
}

#[tokio::test]
async fn a_store_serves_one_process() {
    let server = Server::selling(&[], json!({})).await;
    let (status, _, error) = run(&server.path(""), &["serve", "--listen", "127.0.0.1:0"]);
    assert!(status == 1 && error.contains("in use by another process"), "{error}");
    server.join().await;
}

#[tokio::test]
async fn a_restart_or_sighup_applies_only_what_changed_in_the_file() {
    let config = |stock: u32, max_active: u32| {
        format!(
            "sales: {{ drop: {{ items: [{{ id: 42, stock: {stock} }}], line: {{ max_active: {max_active} }} }} }}"
        )
    };
    let mut server = Server::start(&config(5, 10), true).await;
    server.post("~/items/42/restock", SHOP, json!({ "quantity": 5 })).await.is(200);
    server.hold_directly(json!({ "items": { "42": 3 } })).await;
    server.post("@/pause", ADMIN, json!({})).await.is(200);
    server.crash_and_restart().await;

    for (text, logged) in [
        (config(5, 20), "reloaded the configuration"),
        (config(2, 30), "would be left with 2"),
        ("sale: 1".into(), "did you mean"),
    ] {
        fs::write(server.path("vez.yaml"), text).unwrap();
        server.process.signal("HUP");
        server.logs(logged).await;
        let settings = server.get("@", ADMIN).await.is(200);
        assert_eq!(
            (&settings["items"][0]["stock"], &settings["line"]["max_active"]),
            (&json!(10), &json!(20))
        );
    }
    assert_eq!(server.get("~", "").await.is(200)["state"], "paused");
}

#[tokio::test]
async fn time_in_which_the_server_was_down_is_given_back() {
    let mut server = Server::selling(&[("42", 1)], json!({})).await;
    let hold = server.hold_directly(json!({ "items": { "42": 1 } })).await;
    server.stop("KILL").await;
    // Dating the last heartbeat back makes this short stop count as an outage.
    let database = rusqlite::Connection::open(server.path("vez-data/vez.db")).unwrap();
    database.execute("UPDATE heartbeat SET at = at - 6000", []).unwrap();
    drop(database);
    server.start_again().await;
    let deadline = |hold: &Value| text(&hold["expires_at"]).parse::<jiff::Timestamp>().unwrap();
    assert!(deadline(&server.get(&hold_path(&hold, ""), SHOP).await.is(200)) > deadline(&hold));
}

#[tokio::test]
async fn a_damaged_journal_makes_its_sale_unavailable() {
    let mut server = Server::selling(&[("42", 1)], json!({})).await;
    server.pay(&server.hold_directly(json!({ "items": { "42": 1 } })).await, "pix").await;
    server.stop("TERM").await;
    rusqlite::Connection::open(server.path("vez-data/vez.db"))
        .unwrap()
        .execute("DELETE FROM journal WHERE position > 1", [])
        .unwrap();
    server.start_again().await;
    let reply = server.post("~/holds", SHOP, json!({ "items": { "42": 1 } })).await;
    assert!(
        reply.refuses(503, "unavailable").contains("halted") && reply.header("retry-after") == "2"
    );
    assert_eq!(server.get("/s/drop", "").await.status, 503);
    assert!(
        text(&server.get("/v1/admin/sales", ADMIN).await.is(200)["data"][0]["halted"])
            .contains("its journal")
    );
}

#[tokio::test]
async fn the_demo_runs_a_crowd_that_buys_and_cleans_up_after_itself() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = vez(folder.path());
    let mut demo = Process(
        command
            .env("TMPDIR", folder.path())
            .args(["demo", "--listen", "127.0.0.1:0"])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    let mut lines = BufReader::new(demo.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let api = Api::new(
        lines
            .find(|line| line.contains("http://"))
            .unwrap()
            .trim()
            .trim_end_matches('/')
            .to_owned(),
    );
    let key = lines.find_map(|line| Some(line.strip_prefix("VEZ_ADMIN_KEY=")?.to_owned())).unwrap();

    assert!(api.get("/", "").await.text.contains("Aurora One"));
    let done = async || {
        api.get("/v1/admin/sales/aurora/stats", &key).await.is(200)["places"]["done"].as_u64()
    };
    eventually("a simulated visitor buys", async || done().await.filter(|&done| done > 0)).await;
    demo.signal("INT");
    assert!(eventually("the demo stops", async || demo.0.try_wait().unwrap()).await.success());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}
