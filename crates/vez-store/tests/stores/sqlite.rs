//! Tests specific to SQLite and its file.

use crate::*;

/// Whether any database file contains `text`. It runs `grep`, since closing the files in this
/// process would drop SQLite's locks on them.
fn has(database: &Database, text: &str) -> bool {
    let grep = std::process::Command::new("grep")
        .args(["-rqF", text])
        .arg(database.folder())
        .status()
        .unwrap();
    assert!(grep.code() < Some(2));
    grep.success()
}

#[tokio::test]
async fn a_failed_write_leaves_nothing_behind_and_the_store_recovers() {
    let database = Database::start(Kind::Sqlite);
    let store = open(&database).await;
    let batch = Batch::after(with_journal(&store, 1).await, 2, vec![]);
    database
        .run("CREATE TRIGGER full BEFORE INSERT ON journal BEGIN SELECT raise(FAIL, 'full'); END");
    assert!(matches!(
        store.append(Lock::default(), SALE, &batch, None).await,
        Err(StoreError::Failed(_))
    ));
    assert_eq!(times(&store).await, Ok(vec![1]));
    database.run("DROP TRIGGER full");
    assert_eq!(append(&store, &batch).await, Appended::Stored);
}

#[tokio::test]
async fn a_damaged_snapshot_is_passed_over() {
    for sql in [
        "UPDATE snapshot_chunks SET bytes = x'00' WHERE chunk = 1",
        "DELETE FROM snapshot_chunks WHERE chunk = 2",
    ] {
        let database = Database::start(Kind::Sqlite);
        let store = open(&database).await;
        store
            .save_snapshot(SALE, with_journal(&store, 2).await, of(&vec![7; 1_200_000]))
            .await
            .unwrap();
        database.run(sql);
        assert!(store.load_snapshot(SALE).await.unwrap().is_none());
    }
}

#[tokio::test]
async fn only_long_silences_count_as_downtime() {
    let database = Database::start(Kind::Sqlite);
    let store = open(&database).await;
    for (now, downtime) in
        [(1_000, 0), (6_000, 0), (11_001, 5_001), (9_000, 5_001), (12_000, 5_001), (22_000, 15_001)]
    {
        assert_eq!(
            store.clone().with_clock(move || now).beat(5_000).await.unwrap(),
            (now, downtime)
        );
    }
}

#[tokio::test]
async fn no_file_keeps_an_erased_or_replaced_record_however_the_table_has_churned() {
    let database = Database::start(Kind::Sqlite);
    let (store, sale) = (open(&database).await, Incarnation([1; 8]));
    let id = |n: u32| {
        u128::from(n).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835).to_be_bytes()
    };
    let record = |tag: &str, n: u32| {
        format!("<{tag}>{}<{tag}>", "x".repeat(n as usize * 37 % 5_000)).into_bytes()
    };
    for round in 0..6 {
        let numbers = round * 500..(round + 1) * 500;
        let new = |n| NewPerson {
            id: id(n),
            keys: vec![],
            record: record(if n % 3 == 0 { "kept" } else { "gone" }, n),
        };
        store.add_in_bulk(sale, numbers.clone().map(new).collect(), |_| {}).await.unwrap();
        for n in numbers.clone().filter(|n| n % 30 == 1) {
            store.update_person(id(n), vec![], move |_| record("kept", n + 9)).await.unwrap();
        }
        store
            .erase_people(numbers.filter(|n| n % 3 != 0 && n % 30 != 1).map(id).collect())
            .await
            .unwrap();
    }
    store.scrub().await.unwrap();
    assert_eq!([has(&database, "<kept>"), has(&database, "<gone>")], [true, false]);
    assert_eq!(
        store.people(vec![id(3), id(31)]).await.unwrap(),
        [Some(record("kept", 3)), Some(record("kept", 40))]
    );
}

#[tokio::test]
async fn no_file_keeps_a_deleted_sale_or_its_people() {
    let database = Database::start(Kind::Sqlite);
    let store = open(&database).await;
    let batch = Batch::after(with_journal(&store, 1).await, 2, b"<events>".to_vec());
    assert_eq!(append(&store, &batch).await, Appended::Stored);
    store.save_snapshot(SALE, batch.head(), of(b"<state>")).await.unwrap();
    add_all(&store, SALE, vec![person(1, &[1], b"<details>")]).await;
    let kept = || ["<events>", "<state>", "<details>"].map(|text| has(&database, text));
    assert_eq!(kept(), [true; 3]);
    store.delete_sale(SALE).await.unwrap();
    store.clear_deleted().await.unwrap();
    assert_eq!(kept(), [false; 3]);
}

#[tokio::test]
async fn a_store_that_cannot_be_used_is_refused_with_the_reason() {
    let database = Database::start(Kind::Sqlite);
    let refusal = async || Store::open(&database.url()).await.unwrap_err().to_string();
    assert!(
        Store::open_to_read(&database.url())
            .await
            .unwrap_err()
            .to_string()
            .contains("no Vez store")
    );
    let store = open(&database).await;
    assert!(refusal().await.contains("in use by another process"));
    drop(store);
    for (sql, cause) in [
        ("PRAGMA user_version = 2", "from before the first release"),
        ("PRAGMA user_version = 99", "format 99, written by a newer Vez"),
        ("PRAGMA application_id = 0", "another program's database"),
    ] {
        database.run(sql);
        assert!(refusal().await.contains(cause));
    }
}
