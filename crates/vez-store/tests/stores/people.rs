//! People's records and no-shows.

use tokio::task::JoinSet;

use crate::*;

on_stores!([sqlite, postgres, redis, valkey] {
    keys_find_people_and_are_linked_only_to_a_new_or_updated_one,
    typed_details_stand_apart_and_imported_ones_together,
    racing_writers_agree_on_who_is_who,
    a_person_goes_with_their_last_sale_or_no_show,
});

fn short(ids: &[[u8; 16]]) -> Vec<u8> {
    ids.iter().map(|id| id[15]).collect()
}

async fn keys_find_people_and_are_linked_only_to_a_new_or_updated_one(database: Database) {
    let store = open(&database).await;
    let find = async |keys: &[u8], is_same: bool, new_id: u8| {
        short(
            &store
                .find_or_add_buyer(SALE, person(new_id, keys, &[new_id]), move |_| {
                    if is_same { Likeness::SameRecord } else { Likeness::OtherPerson }
                })
                .await
                .unwrap(),
        )
    };
    assert_eq!([find(&[1], true, 1).await, find(&[2], true, 2).await], [[1], [2]]);
    assert_eq!(find(&[3, 2, 1], true, 3).await, [2, 1]);
    assert_eq!(find(&[3, 1], false, 4).await, [4, 1]);
    assert_eq!(find(&[], true, 20).await, [20]);

    store.update_person([2; 16], vec![[5; 32], [1; 32]], |old| [old, &[9]].concat()).await.unwrap();
    assert_eq!(find(&[5, 3, 1], true, 6).await, [2, 4, 1]);
    assert_eq!(store.people(vec![[3; 16], [2; 16]]).await.unwrap(), [None, Some(vec![2, 9])]);
    assert_eq!(short(&store.people_with(vec![[1; 32], [5; 32]]).await.unwrap()), [1, 2, 4]);

    add_all(&store, SALE, vec![person(7, &[7], b"an entry's")]).await;
    assert_eq!(find(&[7], true, 8).await, [8, 6], "no buyer is taken for an entry's person");
    store.erase_people(vec![[7; 16]]).await.unwrap();
    assert_eq!(find(&[7], false, 9).await, [9, 6], "a key keeps its stand-in while anyone has it");
    store.erase_people(vec![[8; 16], [9; 16]]).await.unwrap();
    assert_eq!(find(&[7], false, 10).await, [10]);
    store.update_person([8; 16], vec![[8; 32]], |_| vec![1]).await.unwrap();
    assert_eq!(store.people(vec![[8; 16]]).await.unwrap(), [None]);
}

async fn typed_details_stand_apart_and_imported_ones_together(database: Database) {
    let store = open(&database).await;
    let typed =
        add_all(&store, SALE, vec![person(16, &[1, 2], b"a"), person(32, &[2], b"b")]).await;
    assert_eq!([short(&typed[0]), short(&typed[1])], [vec![17, 18], vec![18]]);

    let crowd = Vec::from_iter((0..600_u16).map(|n| {
        let id = (1 << 100 | u128::from(n)).to_be_bytes();
        NewPerson {
            id,
            keys: vec![[id, id].concat().try_into().unwrap(), [(n % 2) as u8 + 2; 32]],
            record: vec![1],
        }
    }));
    let planned = store.group_ids(vec![(crowd[0].id, crowd[0].keys.clone())]).await.unwrap();
    let added = store.add_in_bulk(SALE, crowd, |_| {}).await.unwrap();
    assert_eq!(
        [&planned[0], &added[0], &added[1], &added[3]].map(|ids| short(ids)),
        [vec![0, 18], vec![0, 18], vec![1], vec![3, 1]]
    );
    assert_eq!(store.people_with(vec![[3; 32]]).await.unwrap().len(), 300);
}

async fn racing_writers_agree_on_who_is_who(database: Database) {
    let (store, mut race) = (open(&database).await, JoinSet::new());
    add_all(&store, SALE, vec![person(200, &[], b"-")]).await;
    for n in 0..20 {
        let store = store.clone();
        race.spawn(async move {
            let buyer = store
                .find_or_add_buyer(SALE, person(n, &[1, 2], b"b"), |_| Likeness::SameRecord)
                .await
                .unwrap();
            let identity =
                store.find_or_add_people(SALE, vec![person(50 + n, &[3], b"a")]).await.unwrap();
            let typed = add_all(&store, SALE, vec![person(100 + n, &[4], b"t")]).await;
            store.update_person([200; 16], vec![], |old| [old, &[n]].concat()).await.unwrap();
            (buyer, identity, *typed[0].last().unwrap())
        });
    }
    let results = race.join_all().await;
    assert!(results.iter().all(|result| *result == results[0]), "{results:?}");
    assert_eq!(store.people(vec![[200; 16]]).await.unwrap()[0].as_ref().unwrap().len(), 21);
}

async fn a_person_goes_with_their_last_sale_or_no_show(database: Database) {
    let (store, other) = (open(&database).await.with_clock(|| 1_000), Incarnation([2; 8]));
    with_journal(&store, 1).await;
    let people = vec![person(1, &[1], b"only here"), person(3, &[3, 4], b"no-show")];
    add_all(&store, SALE, people).await;
    store.find_or_add_people(SALE, vec![person(2, &[2], b"also there")]).await.unwrap();
    assert_eq!(
        store.find_or_add_people(other, vec![person(9, &[2], b"")]).await.unwrap(),
        [[2; 16]]
    );
    assert_eq!(store.sales_of(vec![[1; 16], [2; 16]]).await.unwrap(), [SALE, other]);
    for _ in 0..2 {
        store.add_no_show([3; 16], (SALE, 1), 2_000).await.unwrap();
    }
    store.delete_sale(SALE).await.unwrap();
    store.clear_deleted().await.unwrap();
    assert!(!store.forget_no_shows().await.unwrap());
    let left = async |store: &Store| {
        short(&store.people_with(vec![[1; 32], [2; 32], [3; 32]]).await.unwrap())
    };
    assert_eq!(left(&store).await, [2, 3]);
    assert_eq!(
        store.no_shows(vec![vec![[2; 32]], vec![[3; 32], [4; 32]]]).await.unwrap(),
        [vec![], vec![1_000]]
    );

    let store = store.with_clock(|| 2_000);
    assert!(store.forget_no_shows().await.unwrap());
    assert_eq!(
        (left(&store).await, store.people(vec![[3; 16]]).await.unwrap()),
        (vec![2], vec![None])
    );
}
