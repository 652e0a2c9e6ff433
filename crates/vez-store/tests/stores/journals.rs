//! Journals, snapshots, halts and values.

use crate::*;

on_stores!([sqlite, postgres, redis, valkey] {
    a_journal_is_there_after_a_crash,
    an_append_can_be_repeated_but_a_rival_is_refused,
    damage_is_reported_and_a_halted_journal_can_be_recovered,
    a_reader_who_has_seen_more_or_another_history_is_told,
    a_sale_that_was_lost_can_be_halted_under_its_id,
    a_snapshot_comes_back_while_its_journal_has_its_head,
    a_deleted_sale_frees_its_id_and_is_told_from_a_lost_one,
    the_first_value_stands_and_a_long_silence_is_downtime,
});

#[test]
fn the_chain_keeps_its_formula() {
    let batch = Batch::after(start(), 1_800_000_000_000, b"events".to_vec());
    assert_eq!(
        hex::encode(batch.head().hash),
        "51419b273739869d3ff44f0bbed87917e8299cc6fe337f6f95ebec72d068923d"
    );
}

async fn a_journal_is_there_after_a_crash(mut database: Database) {
    with_journal(&open(&database).await, 300).await;
    database.crash();
    database.start_again();
    let store = open(&database).await;
    assert_eq!(store.sales().await.unwrap(), [entry(SALE)]);
    assert_eq!(times(&store).await, Ok(Vec::from_iter(1..=300)));
}

async fn an_append_can_be_repeated_but_a_rival_is_refused(database: Database) {
    let store = open(&database).await;
    let head = with_journal(&store, 1).await;
    let rivals = [0, 1, 2].map(|n| Batch::after(head, 2, vec![n; 3_000_000]));
    let results = tokio::join!(
        append(&store, &rivals[0]),
        append(&store, &rivals[1]),
        append(&store, &rivals[2])
    );
    let results = <[_; 3]>::from(results);
    assert_eq!(results.iter().filter(|&&result| result == Appended::Stored).count(), 1);
    for (rival, result) in rivals.iter().zip(results) {
        assert_eq!(append(&store, rival).await, result);
    }
    assert_eq!(times(&store).await, Ok(vec![1, 2]));
}

async fn damage_is_reported_and_a_halted_journal_can_be_recovered(database: Database) {
    let store = open(&database).await;
    let end = with_journal(&store, 4).await;
    for (position, removes, why) in
        [(4, true, "ends at batch 3"), (3, false, "batch 3 of"), (2, true, "batch 2 of")]
    {
        database.damage_batch(position, removes);
        let result = times(&store).await;
        assert!(
            matches!(&result, Err(JournalProblem::Damaged(reason)) if reason.contains(why)),
            "{result:?}"
        );
    }
    let whole = store.read_after(SALE, start()).await.unwrap().batches;
    let recovery = Batch::after(whole[0].head(), 50, vec![]);
    assert_eq!(
        store.recover(SALE, &recovery).await.unwrap(),
        Appended::Refused,
        "it is not halted"
    );

    for reason in ["first", "second"] {
        store.halt(&entry(SALE), reason, 0).await.unwrap();
    }
    assert_eq!(times(&store).await, Err(JournalProblem::Halted("first".into())));
    assert_eq!(append(&store, &Batch::after(end, 5, vec![])).await, Appended::Refused);
    for _ in 0..2 {
        assert_eq!(store.recover(SALE, &recovery).await.unwrap(), Appended::Stored);
    }
    store.halt(&entry(SALE), "found before the recovery", 0).await.unwrap();
    assert_eq!(times(&store).await, Ok(vec![1, 50]));
    assert_eq!(store.read_after(SALE, start()).await.unwrap().recovered_at, 50);
}

async fn a_reader_who_has_seen_more_or_another_history_is_told(database: Database) {
    let store = open(&database).await;
    let head = with_journal(&store, 3).await;
    let other = |position| Head { position, hash: [9; 32] };
    for (seen, why) in [
        (Batch::after(head, 4, vec![]).head(), "lost writes"),
        (other(3), "forked"),
        (other(2), "another history"),
    ] {
        let tail = store.read_after(SALE, seen).await.unwrap();
        assert!(
            matches!(&tail.trouble, Some(JournalProblem::Damaged(reason)) if reason.contains(why)),
            "{tail:?}"
        );
        assert!(tail.batches.is_empty());
    }
}

async fn a_sale_that_was_lost_can_be_halted_under_its_id(database: Database) {
    let store = open(&database).await;
    assert_eq!(times(&store).await, Err(JournalProblem::Missing));
    store.halt(&entry(SALE), "lost", 0).await.unwrap();
    assert_eq!(times(&store).await, Err(JournalProblem::Halted("lost".into())));
    let again = Incarnation([2; 8]);
    let first = Batch::after(Head::start("tenis", again), 1, vec![]);
    assert_eq!(store.create_sale(&entry(again), &first).await.unwrap(), Appended::Refused);

    store.delete_sale(SALE).await.unwrap();
    assert_eq!(store.create_sale(&entry(again), &first).await.unwrap(), Appended::Stored);
    store.halt(&entry(Incarnation([3; 8])), "made anew", 0).await.unwrap();
    assert_eq!(
        store.read_after(again, first.head()).await.unwrap().trouble,
        Some(JournalProblem::Halted("made anew".into()))
    );
}

async fn a_snapshot_comes_back_while_its_journal_has_its_head(database: Database) {
    let (store, bytes) =
        (open(&database).await, Vec::from_iter((0..1_200_000_u32).map(|n| (n % 251) as u8)));
    let head = with_journal(&store, 2).await;
    assert!(store.load_snapshot(SALE).await.unwrap().is_none());
    store.save_snapshot(SALE, start(), of(b"an older one")).await.unwrap();
    assert_eq!(store.save_snapshot(SALE, head, of(&bytes)).await.unwrap(), bytes.len());
    let cut_short = store.save_snapshot(SALE, Batch::after(head, 3, vec![]).head(), |writer| {
        of(&[7; 300_000])(writer).and(Err(std::io::Error::other("cut short")))
    });
    assert!(cut_short.await.is_err());
    assert!(store.load_snapshot(SALE).await.unwrap() == Some((head, bytes)));
    database.damage_batch(2, true);
    assert!(store.load_snapshot(SALE).await.unwrap().is_none());
}

async fn a_deleted_sale_frees_its_id_and_is_told_from_a_lost_one(database: Database) {
    let store = open(&database).await;
    let head = with_journal(&store, 3).await;
    store.save_snapshot(SALE, head, of(b"state")).await.unwrap();
    store.delete_sale(SALE).await.unwrap();
    assert_eq!(append(&store, &Batch::after(head, 4, vec![])).await, Appended::Refused);
    store.clear_deleted().await.unwrap();
    store.halt(&entry(SALE), "too late", 0).await.unwrap();
    let tail = store.read_after(SALE, start()).await.unwrap();
    assert_eq!((tail.trouble, tail.batches), (Some(JournalProblem::Deleted), vec![]));
    assert!(
        store.load_snapshot(SALE).await.unwrap().is_none()
            && store.sales().await.unwrap().is_empty()
    );
}

async fn the_first_value_stands_and_a_long_silence_is_downtime(database: Database) {
    let store = open(&database).await;
    assert_eq!(store.value("secret").await.unwrap(), None);
    assert_eq!(store.value_or("secret", vec![0xff]).await.unwrap(), [0xff]);
    assert_eq!(store.value_or("secret", vec![2]).await.unwrap(), [0xff]);
    store.set_value("secret", vec![]).await.unwrap();
    assert_eq!(store.value("secret").await.unwrap(), Some(vec![]));

    let swaps = [(None, 1), (None, 2), (Some(2), 3), (Some(1), 3), (Some(1), 3)];
    let mut stored = Vec::new();
    for (old, new) in swaps {
        let old = old.as_ref().map(std::slice::from_ref);
        stored.push(store.swap_value("a_%:2", old, &[new]).await.unwrap());
    }
    assert_eq!(stored, [true, false, false, true, true]);
    for name in ["a_%:1", "a_%:3", "abc:4"] {
        store.set_value(name, vec![7]).await.unwrap();
    }
    store.remove_values(&["a_%:3".into(), "absent".into()]).await.unwrap();
    assert_eq!(store.values_under("a_%").await.unwrap(), [[7], [3]]);

    store.beat(0).await.unwrap();
    let (before, none) = store.beat(600_000).await.unwrap();
    tokio::time::sleep(std::time::Duration::from_millis(30)).await;
    let (after, downtime) = store.beat(20).await.unwrap();
    assert_eq!((none, downtime), (0, after - before));
    assert!(store.risks().await.unwrap().is_empty());
}
