//! Backups, from every store into every other.

use std::io::Cursor as File;

use crate::*;

async fn backup_of(store: &Store) -> Vec<u8> {
    let mut file = Vec::new();
    store.back_up(&mut file).await.unwrap();
    file
}

async fn filled(database: &Database) -> Store {
    let store = open(database).await.with_clock(|| 7);
    with_journal(&store, 300).await;
    store.set_value("secret", vec![0xff, 0]).await.unwrap();
    add_all(&store, SALE, vec![person(16, &[1, 2], b"gone"), person(32, &[2], b"typed")]).await;
    store.erase_people(vec![[16; 16]]).await.unwrap();
    store
        .find_or_add_buyer(SALE, person(48, &[3], b"buyer"), |_| Likeness::SameRecord)
        .await
        .unwrap();
    store.add_no_show([48; 16], (SALE, 5), i64::from(u32::MAX) << 10).await.unwrap();
    add_all(&store, Incarnation([7; 8]), vec![person(64, &[8], b"of a deleted sale")]).await;
    let crowd = (0..1_500_u128).map(|n| NewPerson {
        id: n.to_be_bytes(),
        keys: vec![[9; 32]],
        record: vec![1],
    });
    store.add_in_bulk(SALE, crowd.collect(), |_| {}).await.unwrap();
    store
}

#[tokio::test]
async fn everything_survives_a_tour_of_the_stores() {
    let mut source = Database::start(Kind::Sqlite);
    let _serving = filled(&source).await;
    for kind in [Kind::Postgres, Kind::Redis, Kind::Valkey, Kind::Sqlite] {
        let file = backup_of(&Store::open_to_read(&source.url()).await.unwrap()).await;
        source = Database::start(kind);
        let store = open(&source).await;
        store.restore(File::new(file)).await.unwrap().finish().await.unwrap();

        assert_eq!(times(&store).await, Ok(Vec::from_iter(1..=300)));
        assert_eq!(store.value("secret").await.unwrap(), Some(vec![0xff, 0]));
        assert_eq!(
            store.group_ids(vec![([0; 16], vec![[1; 32], [2; 32]])]).await.unwrap()[0][1][15],
            18
        );
        assert_eq!(
            store
                .find_or_add_buyer(SALE, person(0, &[3], b""), |known| if known == b"buyer" {
                    Likeness::SameRecord
                } else {
                    Likeness::OtherPerson
                })
                .await
                .unwrap(),
            [[48; 16]]
        );
        assert_eq!(store.no_shows(vec![vec![[3; 32]]]).await.unwrap(), [[7]]);
        assert_eq!(store.people(vec![[64; 16]]).await.unwrap(), [None]);
        assert_eq!(store.sales_of(vec![[32; 16]]).await.unwrap(), [SALE]);
        assert_eq!(store.people_with(vec![[9; 32]]).await.unwrap().len(), 1_500);
    }
}

#[tokio::test]
async fn a_bad_file_writes_nothing_and_an_unfinished_restore_goes_on() {
    let (source, target) = (Database::start(Kind::Sqlite), Database::start(Kind::Sqlite));
    let (full, empty) = (filled(&source).await, open(&target).await);
    let file = backup_of(&full).await;
    let refusal = async |store: &Store, file: &[u8]| {
        store.restore(File::new(file)).await.unwrap_err().to_string()
    };
    for at in (11..file.len()).step_by(file.len() / 40) {
        let mut altered = file.clone();
        altered[at] ^= 0x80;
        assert!(
            refusal(&empty, &altered).await.contains("damaged")
                && refusal(&empty, &file[..at]).await.contains("cut short")
        );
    }
    assert!(refusal(&empty, &[&file[..], b"x"].concat()).await.contains("damaged"));
    assert!(refusal(&empty, b"").await.contains("not made by `vez backup`"));
    assert!(refusal(&full, &file).await.contains("not empty"));

    drop(empty.restore(File::new(&file)).await.unwrap());
    assert!(empty.require_restored().await.is_err());
    empty.restore(File::new(&file)).await.unwrap().finish().await.unwrap();
    assert!(
        times(&empty).await.unwrap().len() == 300
            && refusal(&empty, &file).await.contains("not empty")
    );
}

#[tokio::test]
async fn a_damaged_journal_is_copied_as_far_as_it_is_whole_and_reported() {
    let database = Database::start(Kind::Sqlite);
    let store = filled(&database).await;
    database.damage_batch(290, false);
    let copied = store.back_up(std::io::sink()).await.unwrap();
    assert_eq!((copied.batches, copied.troubled.len()), (289, 1));
}
