//! Tests specific to PostgreSQL or Redis: TLS, weak settings, replicas and TTLs.

use std::time::Duration;

use vez_testbed::{Certificates, free_port};

use crate::*;

async fn opens(url: String) -> bool {
    #[expect(deprecated, reason = "as in the binary")]
    rustls::crypto::ring::default_provider().install_default().ok();
    Store::open(&url).await.is_ok()
}

#[tokio::test]
#[ignore = "needs a database server"]
async fn a_bad_url_is_refused_with_the_cause_and_without_its_password() {
    for (url, cause) in [
        ("mysql://a:secret@127.0.0.1", "must be sqlite:PATH"),
        ("sqlite:", "must be sqlite:PATH"),
        ("redis://a:secret/x@127.0.0.1", "%2F"),
        ("redis://a:secret@127.0.0.1:1?namespace=A;b", "namespace must be"),
        ("redis://a:secret@127.0.0.1:1?replica=1", "parameters can be"),
        ("redis://a:secret@127.0.0.1:1?replicas=all", "whole number"),
        ("postgres://a:secret@127.0.0.1:1?sslmode=allow", "sslmode must be"),
        ("postgres://a:secret@127.0.0.1:1?sslrootcert=/no/such", "cannot read"),
        ("postgres://a:secret@127.0.0.1:1?colour=red", "colour"),
    ] {
        let error = Store::open(url).await.unwrap_err();
        assert!(
            matches!(&error, StoreError::BadUrl(why) if why.contains(cause) && !why.contains("secret")),
            "{error}"
        );
    }
}

#[tokio::test]
#[ignore = "needs a database server"]
async fn postgres_checks_a_certificate_when_asked_to() {
    let (ours, stranger) = (Certificates::generate(), Certificates::generate());
    let (certificate, key) = (ours.path("server.pem"), ours.path("server.key"));
    let mut database = Database::with(
        Kind::Postgres,
        &[("ssl", "on"), ("ssl_cert_file", &certificate), ("ssl_key_file", &key)],
    );
    let (by_address, by_name) = (database.url(), database.url().replace("127.0.0.1", "localhost"));
    let checked = |url: &str, roots: &Certificates| {
        format!("{url}?sslmode=verify-full&sslrootcert={}", roots.path("authority.pem"))
    };
    assert!(
        opens(checked(&by_name, &ours)).await
            && opens(format!("{by_address}?sslmode=require")).await
    );
    for url in [
        checked(&by_name, &stranger),
        checked(&by_address, &ours),
        format!("{by_name}?sslmode=verify-full"),
        format!("{by_name}?sslrootcert=system"),
        format!("{by_name}?sslrootcert=system&sslmode=require"),
    ] {
        assert!(!opens(url.clone()).await, "{url}");
    }
    database.crash();
    database.settings.clear();
    database.start_again();
    assert!(!opens(format!("{by_address}?sslmode=require")).await);
    assert!(
        !opens(format!("{by_name}?sslrootcert=system")).await,
        "it never falls back to plain text"
    );
}

#[tokio::test]
#[ignore = "needs a database server"]
async fn postgres_takes_a_version_1_certificate_when_it_is_not_asked_to_check() {
    let files = Certificates::generate();
    let (request, certificate, key) =
        (files.path("v1.csr"), files.path("v1.pem"), files.path("server.key"));
    let openssl = |arguments: &[&str]| {
        let output = std::process::Command::new("openssl").args(arguments).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    openssl(&["req", "-new", "-subj", "/CN=localhost", "-key", &key, "-out", &request]);
    // From OpenSSL 3.2 on, only `req -x509v1` makes version 1.
    if openssl(&["version"]).starts_with("OpenSSL 3.0") {
        openssl(&["x509", "-req", "-in", &request, "-signkey", &key, "-out", &certificate]);
    } else {
        openssl(&[
            "req",
            "-x509v1",
            "-config",
            "/dev/null",
            "-in",
            &request,
            "-key",
            &key,
            "-out",
            &certificate,
        ]);
    }
    assert!(openssl(&["x509", "-noout", "-text", "-in", &certificate]).contains("Version: 1 "));
    let database = Database::with(
        Kind::Postgres,
        &[("ssl", "on"), ("ssl_cert_file", &certificate), ("ssl_key_file", &key)],
    );
    for mode in ["prefer", "require"] {
        assert!(opens(format!("{}?sslmode={mode}", database.url())).await, "{mode}");
    }
}

#[tokio::test]
#[ignore = "needs a database server"]
async fn redis_checks_a_certificate() {
    let (ours, stranger, port) = (Certificates::generate(), Certificates::generate(), free_port());
    let (certificate, key) = (ours.path("server.pem"), ours.path("server.key"));
    let tls = [
        ("tls-port", &*port.to_string()),
        ("tls-cert-file", &certificate),
        ("tls-key-file", &key),
        ("tls-auth-clients", "no"),
    ];
    let database = Database::with(Kind::Redis, &tls);
    let url = database.url_at(port).replace("redis:", "rediss:").replace("127.0.0.1", "localhost");
    assert!(opens(format!("{url}?sslrootcert={}", ours.path("authority.pem"))).await);
    assert!(
        !opens(format!("{url}?sslrootcert={}", stranger.path("authority.pem"))).await
            && !opens(url).await
    );
}

#[tokio::test]
#[ignore = "needs a database server"]
async fn each_weak_setting_is_named() {
    for (kind, setting, said) in [
        (Kind::Postgres, ("fsync", "off"), "fsync off"),
        (Kind::Redis, ("appendonly", "no"), "appendonly off"),
        (Kind::Redis, ("appendfsync", "everysec"), "last two seconds"),
        (Kind::Valkey, ("appendfsync", "no"), "appendfsync no"),
        (Kind::Redis, ("no-appendfsync-on-rewrite", "yes"), "while it saves"),
        (Kind::Redis, ("maxmemory-policy", "allkeys-lru"), "may evict"),
        (Kind::Redis, ("rename-command CONFIG", ""), "hides its appendfsync"),
    ] {
        let database = Database::with(kind, &[setting]);
        let risks = open(&database).await.risks().await.unwrap();
        assert!(matches!(&risks[..], [only] if only.text.contains(said)), "{risks:?}");
    }
}

#[tokio::test]
#[ignore = "needs a database server"]
async fn postgres_leaves_another_programs_schema_alone() {
    let database = Database::start(Kind::Postgres);
    database.run("CREATE SCHEMA vez; CREATE TABLE vez.orders ()");
    assert!(
        Store::open(&database.url())
            .await
            .unwrap_err()
            .to_string()
            .contains("another program's tables")
    );
}

#[tokio::test]
#[ignore = "needs a database server"]
async fn redis_waits_for_its_replicas() {
    let (primary, replica) = (
        Database::with(Kind::Redis, &[("repl-diskless-sync-delay", "0")]),
        Database::start(Kind::Redis),
    );
    replica.run(&format!("REPLICAOF 127.0.0.1 {}", primary.port));
    let strict = Store::open(&format!("{}?replicas=1", primary.url())).await.unwrap();
    while strict.beat(0).await.is_err() {}
    assert!(Store::open(&replica.url()).await.unwrap_err().to_string().contains("it is a replica"));
    let store = open(&primary).await;
    let head = with_journal(&store, 2).await;
    assert_eq!(times(&Store::open_to_read(&replica.url()).await.unwrap()).await, Ok(vec![1, 2]));

    replica.signal("STOP");
    let batch = Batch::after(head, 3, vec![]);
    let unconfirmed = store.append(Lock::default(), SALE, &batch, None).await.unwrap_err();
    assert!(unconfirmed.to_string().contains("0 of 1 replicas"), "{unconfirmed}");
    let last_beat = primary.run("HGET vez:last_beat at");
    assert!(
        strict.beat(0).await.is_err() && primary.run("HGET vez:last_beat at") == last_beat,
        "it counts as an outage"
    );
    assert!(strict.lock(SALE, head).await.unwrap().1.release().await.is_err());
    replica.signal("CONT");
    assert_eq!(append(&store, &batch).await, Appended::Stored);
}

#[tokio::test]
#[ignore = "needs a database server"]
async fn in_redis_only_an_ended_sale_has_a_ttl() {
    let database = Database::start(Kind::Redis);
    let store = open(&database).await;
    let mut head = with_journal(&store, 1).await;
    store.save_snapshot(SALE, head, of(b"state")).await.unwrap();
    let ttls = || {
        ["journal", "snapshot"].map(|key| {
            database.run(&format!("TTL vez:{key}:0101010101010101")).parse::<i64>().unwrap()
        })
    };
    let mut expires = async |at| {
        let batch = Batch::after(head, 2, vec![]);
        head = batch.head();
        assert_eq!(
            store.append(Lock::default(), SALE, &batch, at).await.unwrap(),
            Appended::Stored
        );
    };
    assert_eq!(ttls(), [-1; 2]);
    expires(Some(store.now() + 3_600_000)).await;
    assert!(ttls().iter().all(|ttl| (3_000..3_700).contains(ttl)), "{:?}", ttls());
    expires(None).await;
    assert_eq!(ttls(), [-1; 2], "a sale that is reopened stays");

    expires(Some(store.now() - 59_900)).await;
    while ttls() != [-2; 2] {
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    assert_eq!(times(&store).await, Err(JournalProblem::Deleted), "it expired, and was not lost");
}
