//! Tests of a store that several nodes share.

use std::time::Duration;

use tokio::time::{sleep, timeout};
use vez_testbed::{PASSWORD, Proxy};

use crate::*;

on_stores!([postgres, redis, valkey] {
    a_lock_has_one_holder_who_sees_all_that_came_before,
    a_lock_expires_and_its_late_batch_is_refused,
    an_append_whose_connection_drops_is_stored_once,
    a_node_learns_of_each_change_and_of_everything_after_a_restart,
    a_lease_has_one_holder_until_it_ends,
    namespaces_are_apart_and_a_wrong_password_or_format_is_named,
});

async fn a_lock_has_one_holder_who_sees_all_that_came_before(database: Database) {
    let first = with_journal(&open(&database).await, 1).await;
    let write = async |node: u8| {
        let (store, mut head) = (open(&database).await, first);
        for _ in 0..30 {
            let (tail, lock) = store.lock(SALE, head).await.unwrap();
            let batch = Batch::after(tail.batches.last().map_or(head, Batch::head), 2, vec![node]);
            assert_eq!(store.append(lock, SALE, &batch, None).await.unwrap(), Appended::Stored);
            head = batch.head();
        }
    };
    tokio::join!(write(1), write(2), write(3));
    assert_eq!(times(&open(&database).await).await.unwrap().len(), 91);
}

async fn a_lock_expires_and_its_late_batch_is_refused(database: Database) {
    let (frozen, other) = (open(&database).await, open(&database).await);
    let head = with_journal(&frozen, 1).await;
    let (_, stale) = frozen.lock(SALE, head).await.unwrap();
    let (_, lock) = other.lock(SALE, head).await.unwrap();
    assert_eq!(
        other.append(lock, SALE, &Batch::after(head, 2, vec![]), None).await.unwrap(),
        Appended::Stored
    );
    assert_eq!(
        frozen.append(stale, SALE, &Batch::after(head, 3, vec![]), None).await.unwrap(),
        Appended::Refused
    );
    assert_eq!(times(&frozen).await, Ok(vec![1, 2]));
}

async fn an_append_whose_connection_drops_is_stored_once(database: Database) {
    let proxy = Proxy::to(database.port);
    let store = Store::open(&database.url_at(proxy.port)).await.unwrap();
    let mut head = with_journal(&store, 1).await;
    for (at, arrives) in [(2, true), (3, false)] {
        let (batch, (_, lock)) =
            (Batch::after(head, at, b"<doomed>".to_vec()), store.lock(SALE, head).await.unwrap());
        proxy.cut_at("<doomed>", arrives);
        assert_eq!(store.append(lock, SALE, &batch, None).await.unwrap(), Appended::Stored);
        assert!(proxy.has_caught());
        head = batch.head();
    }
    assert_eq!(times(&store).await, Ok(vec![1, 2, 3]));
}

async fn a_node_learns_of_each_change_and_of_everything_after_a_restart(mut database: Database) {
    let (writer, reader, mut cursor) =
        (open(&database).await, open(&database).await, Cursor::default());
    let mut news = async || {
        reader.changes(&mut cursor).await.map(|changes| (changes.is_whole, changes.sales)).unwrap()
    };
    let listed = vec![(SALE, Some("tenis".to_owned()))];
    assert_eq!(news().await, (true, vec![]));
    let head = with_journal(&writer, 1).await;
    assert_eq!([news().await.1, news().await.1], [listed.clone(), vec![]]);
    assert_eq!(append(&writer, &Batch::after(head, 2, vec![])).await, Appended::Stored);
    assert_eq!(news().await, (false, listed.clone()));
    writer.halt(&entry(SALE), "why", 0).await.unwrap();
    assert_eq!(news().await, (false, listed.clone()));

    database.crash();
    database.start_again();
    assert!([news().await, news().await].contains(&(true, listed)));
    writer.delete_sale(SALE).await.unwrap();
    assert_eq!(news().await, (false, vec![(SALE, None)]));
}

async fn a_lease_has_one_holder_until_it_ends(database: Database) {
    let (one, other, long) =
        (open(&database).await, open(&database).await, Duration::from_secs(600));
    let takes = async |store: &Store, length| store.lease("mail", length).await.unwrap();
    assert_eq!(
        [takes(&one, long).await, takes(&other, Duration::ZERO).await, takes(&other, long).await],
        [true, false, false]
    );
    assert!(other.lease("sms", long).await.unwrap() && takes(&one, Duration::ZERO).await);
    assert!(takes(&other, Duration::from_millis(50)).await);
    let expiry = async {
        while !takes(&one, long).await {
            sleep(Duration::from_millis(10)).await;
        }
    };
    timeout(Duration::from_secs(60), expiry).await.unwrap();
    assert!(!takes(&other, long).await);
}

async fn namespaces_are_apart_and_a_wrong_password_or_format_is_named(database: Database) {
    let other = format!("{}?namespace=loja-2", database.url());
    assert!(Store::open_to_read(&other).await.unwrap_err().to_string().contains("no Vez store"));
    let (first, ..) = tokio::join!(open(&database), open(&database), open(&database));
    with_journal(&first, 1).await;
    assert_eq!(Store::open(&other).await.unwrap().sales().await.unwrap(), []);

    let refusal =
        Store::open(&database.url().replace(PASSWORD, "<wrong>")).await.unwrap_err().to_string();
    assert!(
        refusal.to_lowercase().contains("password")
            && !refusal.contains("wrong%3E")
            && !refusal.contains("<wrong>"),
        "{refusal}"
    );
    database.run(if database.kind == Kind::Postgres {
        "UPDATE vez_format SET version = 99"
    } else {
        "HSET vez:meta format 99"
    });
    assert!(matches!(
        Store::open(&database.url()).await,
        Err(StoreError::NewerFormat { found: 99, .. })
    ));
}
