//! How a sale keeps running when the crowd is too large, or never stops arriving.

use vez_core::*;

use crate::story::*;
use crate::waiting_story::mins;

#[test]
fn a_busy_server_stretches_polls_only_for_those_who_lose_nothing_by_it() {
    let mut story = Story::new(&[("42", 1)], |sale| sale.line.reveal_delay = Span::ZERO);
    let places = Vec::from_iter((0..2_000).map(|_| story.joins()));
    let poll = |index: usize, percent| {
        let mut view = story.sale.place(story.now, places[index]);
        view.slow_polls(percent);
        view.poll_after.unwrap()
    };
    assert_eq!(
        [100, 200, 300, 900].map(|percent| poll(1_999, percent)),
        [30, 60, 90, 90].map(secs)
    );
    assert_eq!(poll(0, 300), poll(0, 100), "it has its turn");
}

#[test]
fn a_plain_room_forgets_its_visitors_and_their_forms_but_not_the_apis_keys() {
    let mut story = Story::new(&[], |_| {});
    let keys = [Some(IdempotencyKey::brief([1; 16])), key(2, 2)];
    keys.iter().for_each(|&key| _ = story.step(|step| step.run(&Command::join(), key)).unwrap());
    let kept = |story: &Story| {
        (story.sale.place(story.now, Number(1)).ending, keys.map(|key| story.sale.remembers(key)))
    };
    story.passes(mins(7));
    assert_eq!(kept(&story), (Some(Ending::TurnOver), [true, true]));
    story.passes(mins(5));
    assert_eq!(kept(&story), (None, [true, true]));
    story.passes(mins(1));
    assert_eq!(kept(&story), (None, [false, true]));
}

#[test]
fn keys_that_start_alike_are_told_apart() {
    let mut story = Story::new(&[], |_| {});
    let alike = |last| {
        Some(IdempotencyKey::brief(std::array::from_fn(|at| if at == 15 { last } else { 7 })))
    };
    let outcomes =
        [1, 2, 1].map(|last| story.step(|step| step.run(&Command::join(), alike(last))).unwrap());
    assert_eq!(outcomes, [1, 2, 1].map(|number| Outcome::Joined(Number(number))));
}

#[test]
fn requests_that_change_nothing_use_up_their_keys_until_there_is_a_flood() {
    let mut story = Story::with_stock(1);
    let again = Command::Join { current: Some(story.joins()), credentials: None };
    let key = |number: u128| Some(IdempotencyKey { key: number.to_le_bytes(), request: [0; 8] });
    story.step(|step| (0..20_000).for_each(|number| _ = step.run(&again, key(number)).unwrap()));
    let kept = (0..20_000).filter(|&number| story.sale.remembers(key(number)));
    assert!(kept.eq(0..10_010));
    story.keyed(Command::join(), key(20_000)).unwrap();
    assert!(story.sale.remembers(key(20_000)), "a request that changes something");
}
