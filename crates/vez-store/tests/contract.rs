//! The store's contract, against a real database file.

use tempfile::TempDir;
use vez_store::{Appended, Batch, Head, Incarnation, SaleEntry, Store, StoreError};

const SALE: Incarnation = Incarnation([1; 8]);

struct Folder(TempDir);

impl Folder {
    /// Whether any file in it has these bytes. Another process reads, or closing the files here
    /// would drop SQLite's locks on them.
    fn has(&self, text: &str) -> bool {
        let grep = std::process::Command::new("grep")
            .args(["-rqF", text])
            .arg(self.0.path())
            .status()
            .unwrap();
        assert!(grep.code() < Some(2));
        grep.success()
    }

    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn open(&self) -> Result<Store, StoreError> {
        Store::open(&format!("sqlite:{}/data/vez.db", self.0.path().display()))
    }

    fn tamper(&self, sql: &str) {
        rusqlite::Connection::open(self.0.path().join("data/vez.db"))
            .unwrap()
            .execute_batch(sql)
            .unwrap();
    }

    /// A store with one sale of so many batches, and that journal's head.
    async fn with_journal(&self, batches: i64) -> (Store, Head) {
        let store = self.open().unwrap();
        let first = Batch::after(start(), 1, vec![1]);
        let mut head = first.head();
        assert_eq!(store.create_sale(entry(SALE), first).await.unwrap(), Appended::Stored);
        for at in 2..=batches {
            let batch = Batch::after(head, at, vec![at as u8]);
            head = batch.head();
            assert_eq!(store.append(SALE, batch).await.unwrap(), Appended::Stored);
        }
        (store, head)
    }
}

fn entry(incarnation: Incarnation) -> SaleEntry {
    SaleEntry { id: "tenis".into(), incarnation }
}

fn start() -> Head {
    Head::start("tenis", SALE)
}

async fn times(store: &Store) -> Result<Vec<i64>, StoreError> {
    let (mut head, mut times) = (start(), Vec::new());
    loop {
        let batches = store.read_after(SALE, head).await?;
        let Some(last) = batches.last() else { return Ok(times) };
        head = last.head();
        times.extend(batches.iter().map(Batch::at));
    }
}

#[test]
fn the_chain_keeps_its_formula() {
    let batch = Batch::after(start(), 1_800_000_000_000, b"events".to_vec());
    assert_eq!(
        hex::encode(batch.head().hash),
        "51419b273739869d3ff44f0bbed87917e8299cc6fe337f6f95ebec72d068923d"
    );
}

#[tokio::test]
async fn a_journal_is_there_after_reopening() {
    let folder = Folder::new();
    drop(folder.with_journal(300).await);
    let store = folder.open().unwrap();
    assert_eq!(store.sales().await.unwrap(), [entry(SALE)]);
    assert_eq!(times(&store).await.unwrap(), Vec::from_iter(1..=300));
}

#[tokio::test]
async fn an_append_can_be_repeated_but_a_rival_is_refused() {
    let folder = Folder::new();
    let (store, head) = folder.with_journal(1).await;
    let (ours, rival) = (Batch::after(head, 2, vec![1]), Batch::after(head, 2, vec![2]));
    let results = tokio::join!(
        store.append(SALE, ours.clone()),
        store.append(SALE, rival),
        store.append(SALE, ours)
    );
    assert!(matches!(results, (Ok(Appended::Stored), Ok(Appended::Refused), Ok(Appended::Stored))));
    assert_eq!(times(&store).await.unwrap(), [1, 2]);
}

#[tokio::test]
async fn a_changed_journal_is_reported() {
    for (sql, message) in [
        ("UPDATE journal SET events = x'ff' WHERE position = 2", "batch 2 is missing or altered"),
        ("UPDATE journal SET at = 9 WHERE position = 3", "batch 3 is missing or altered"),
        ("DELETE FROM journal WHERE position = 2", "batch 2 is missing or altered"),
        ("DELETE FROM journal WHERE position = 3", "it ends at batch 2"),
    ] {
        let folder = Folder::new();
        let (store, _) = folder.with_journal(3).await;
        folder.tamper(sql);
        let result = times(&store).await;
        assert!(
            matches!(&result, Err(StoreError::Damaged(why)) if why.contains(message)),
            "{result:?}"
        );
    }
}

#[tokio::test]
async fn a_failed_write_leaves_nothing_behind_and_the_store_recovers() {
    let folder = Folder::new();
    let (store, head) = folder.with_journal(1).await;
    folder.tamper(
        "CREATE TRIGGER full BEFORE INSERT ON journal BEGIN SELECT raise(FAIL, 'full'); END",
    );
    let batch = Batch::after(head, 2, vec![]);
    assert!(matches!(store.append(SALE, batch.clone()).await, Err(StoreError::Failed(_))));
    assert_eq!(times(&store).await.unwrap(), [1]);
    folder.tamper("DROP TRIGGER full");
    assert_eq!(store.append(SALE, batch).await.unwrap(), Appended::Stored);
}

#[tokio::test]
async fn a_snapshot_comes_back_unless_it_is_damaged() {
    let bytes: Vec<u8> = (0..1_200_000_u32).map(|n| (n % 251) as u8).collect();
    for sql in [
        "UPDATE snapshot_chunks SET bytes = x'00' WHERE chunk = 1",
        "DELETE FROM snapshot_chunks WHERE chunk = 2",
        "DELETE FROM journal WHERE position = 2",
    ] {
        let folder = Folder::new();
        let (store, head) = folder.with_journal(2).await;
        store.save_snapshot(SALE, start(), b"an older one").await.unwrap();
        store.save_snapshot(SALE, head, &bytes).await.unwrap();
        assert!(store.load_snapshot(SALE).await.unwrap() == Some((head, bytes.clone())));
        folder.tamper(sql);
        assert!(store.load_snapshot(SALE).await.unwrap().is_none());
    }
}

#[tokio::test]
async fn a_deleted_sale_frees_its_id_and_its_rows() {
    let folder = Folder::new();
    let (store, head) = folder.with_journal(3).await;
    store.save_snapshot(SALE, head, b"state").await.unwrap();
    let again = Incarnation([2; 8]);
    let first = Batch::after(Head::start("tenis", again), 9, vec![]);
    assert_eq!(store.create_sale(entry(again), first.clone()).await.unwrap(), Appended::Refused);

    store.delete_sale(SALE).await.unwrap();
    assert_eq!(store.append(SALE, Batch::after(head, 4, vec![])).await.unwrap(), Appended::Refused);
    assert_eq!(store.create_sale(entry(again), first).await.unwrap(), Appended::Stored);
    store.clear_deleted().await.unwrap();
    let db = rusqlite::Connection::open(folder.0.path().join("data/vez.db")).unwrap();
    let rows = ["sales", "journal", "snapshots", "snapshot_chunks"].map(|table| {
        db.query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get::<_, i64>(0))
            .unwrap()
    });
    assert_eq!(rows, [1, 1, 0, 0]);
}

#[tokio::test]
async fn only_long_silences_count_as_downtime() {
    let folder = Folder::new();
    let store = folder.open().unwrap();
    for (now, downtime) in
        [(1_000, 0), (6_000, 0), (11_001, 5_001), (9_000, 5_001), (12_000, 5_001), (22_000, 15_001)]
    {
        assert_eq!(store.beat(now, 5_000).await.unwrap(), downtime);
    }
}

fn person(id: u8, keys: &[u8], record: &[u8]) -> vez_store::NewPerson {
    vez_store::NewPerson {
        id: [id; 16],
        keys: keys.iter().map(|&key| [key; 32]).collect(),
        record: record.to_vec(),
    }
}

fn short(ids: &[[u8; 16]]) -> Vec<u8> {
    ids.iter().map(|id| id[0]).collect()
}

#[tokio::test]
async fn keys_find_people_and_are_linked_only_to_a_new_or_updated_one() {
    let folder = Folder::new();
    let (store, sale) = (folder.open().unwrap(), Incarnation([1; 8]));
    let find = async |keys: &[u8], is_same: bool, new_id: u8| {
        short(
            &store
                .find_or_add_buyer(sale, person(new_id, keys, &[new_id]), move |_| is_same)
                .await
                .unwrap(),
        )
    };
    assert_eq!([find(&[1], true, 1).await, find(&[2], true, 2).await], [[1], [2]]);
    assert_eq!(find(&[3, 2, 1], true, 3).await, [2, 1]);
    assert_eq!(find(&[3, 1], false, 4).await, [4, 1]);

    store.update_person([2; 16], vec![[5; 32], [1; 32]], |old| [old, &[9]].concat()).await.unwrap();
    assert_eq!(find(&[5, 3, 1], true, 6).await, [2, 4, 1]);
    assert_eq!(store.people(vec![[2; 16], [3; 16]]).await.unwrap(), [Some(vec![2, 9]), None]);

    store.add_people(sale, vec![person(7, &[7], b"an entry's")]).await.unwrap();
    assert_eq!(find(&[7], true, 8).await, [8, 7], "no buyer is taken for an entry's person");
    store.erase_people(vec![[7; 16]]).await.unwrap();
    assert_eq!(find(&[7], false, 9).await, [9, 7], "a key keeps its stand-in while anyone has it");
    store.erase_people(vec![[8; 16], [9; 16]]).await.unwrap();
    assert_eq!(find(&[7], false, 10).await, [10]);
}

#[tokio::test]
async fn no_file_keeps_an_erased_or_replaced_record_however_the_table_has_churned() {
    let folder = Folder::new();
    let (store, sale) = (folder.open().unwrap(), Incarnation([1; 8]));
    let id = |n: u32| {
        u128::from(n).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835).to_be_bytes()
    };
    let record = |tag: &str, n: u32| {
        format!("<{tag}>{}<{tag}>", "x".repeat(n as usize * 37 % 5_000)).into_bytes()
    };
    for round in 0..6 {
        let numbers = round * 500..(round + 1) * 500;
        let new = |n| vez_store::NewPerson {
            id: id(n),
            keys: vec![],
            record: record(if n % 3 == 0 { "kept" } else { "gone" }, n),
        };
        store.add_people(sale, numbers.clone().map(new).collect()).await.unwrap();
        for n in numbers.clone().filter(|n| n % 30 == 1) {
            store.update_person(id(n), vec![], move |_| record("kept", n + 9)).await.unwrap();
        }
        store
            .erase_people(numbers.filter(|n| n % 3 != 0 && n % 30 != 1).map(id).collect())
            .await
            .unwrap();
    }
    store.scrub().await.unwrap();
    assert_eq!([folder.has("<kept>"), folder.has("<gone>")], [true, false]);
    assert_eq!(
        store.people(vec![id(3), id(31)]).await.unwrap(),
        [Some(record("kept", 3)), Some(record("kept", 40))]
    );
}

#[tokio::test]
async fn a_person_goes_with_their_last_sale_or_no_show() {
    let folder = Folder::new();
    let store = folder.open().unwrap().with_clock(|| 1_000);
    let (deleted, other) = (Incarnation([1; 8]), Incarnation([2; 8]));
    let entry = SaleEntry { id: "a".into(), incarnation: deleted };
    assert_eq!(
        store.create_sale(entry, Batch::after(Head::start("a", deleted), 0, vec![])).await.unwrap(),
        Appended::Stored
    );
    let people = vec![
        person(1, &[1], b"<only here>"),
        person(2, &[2], b"<also there>"),
        person(3, &[3], b"<no-show>"),
    ];
    store.add_people(deleted, people.clone()).await.unwrap();
    store.add_people(other, people[1..2].to_vec()).await.unwrap();
    for _ in 0..2 {
        store.add_no_show([3; 16], (deleted, 1), 2_000).await.unwrap();
    }
    store.delete_sale(deleted).await.unwrap();
    store.clear_deleted().await.unwrap();
    assert_eq!(
        ["<only here>", "<also there>", "<no-show>"].map(|text| folder.has(text)),
        [false, true, true]
    );
    assert_eq!(
        store.no_shows(vec![vec![[3; 32]], vec![[2; 32]]]).await.unwrap(),
        [vec![1_000], vec![]]
    );

    let store = store.with_clock(|| 2_000);
    assert!(store.forget_no_shows().await.unwrap());
    store.scrub().await.unwrap();
    assert!(!folder.has("<no-show>"));
}

#[tokio::test]
async fn the_first_value_stands() {
    let folder = Folder::new();
    let store = folder.open().unwrap();
    assert_eq!(store.value("secret").await.unwrap(), None);
    assert_eq!(store.value_or("secret", vec![1]).await.unwrap(), [1]);
    assert_eq!(store.value_or("secret", vec![2]).await.unwrap(), [1]);
}

#[test]
fn a_store_that_cannot_be_used_is_refused_with_the_reason() {
    let folder = Folder::new();
    let refusal = || folder.open().unwrap_err().to_string();
    let store = folder.open().unwrap();
    assert!(refusal().contains("in use by another process"));
    drop(store);
    folder.tamper("PRAGMA user_version = 1");
    assert!(matches!(folder.open(), Err(StoreError::UnreleasedFormat(1))));
    folder.tamper("PRAGMA user_version = 3");
    assert!(refusal().contains("format 3, written by a newer Vez"));
    folder.tamper("PRAGMA application_id = 0");
    assert!(refusal().contains("another program's database"));
    assert!(matches!(Store::open("mysql://user:secret@host"), Err(StoreError::BadUrl)));
}
