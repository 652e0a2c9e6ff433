use crate::story::*;

#[test]
fn of_200_holds_of_three_from_five_units_one_succeeds() {
    let mut story = Story::with_stock(5);
    let command = Command::HoldDirect { requested: order(&[("42", 3)]), buyer: vec![] };
    let made = story.step(|step| (0..200).filter(|_| step.run(&command, None).is_ok()).count());
    assert_eq!((made, story.units("42")), (1, [2, 0, 3, 0, 0]));
}

#[test]
fn a_hold_is_all_or_nothing() {
    let mut story = Story::new(&[("41", 1), ("42", 0)], |_| {});
    let refusal = story.shop_holds(&[("41", 1), ("42", 1)], &[]);
    assert_eq!(refusal, Err(Refusal::OutOfStock { item: "42".into(), available: 0 }));
    assert_eq!(story.units("41"), [1, 0, 0, 0, 0]);
}

#[test]
fn asking_again_gives_the_same_hold_and_deadline() {
    let mut story = Story::with_stock(5);
    let (place, hold) = story.newcomer_holds();
    story.passes(secs(30));
    assert_eq!(story.tries_holding(place, &[("42", 1)]), Ok(Outcome::Hold(hold)));
    assert_eq!(story.time_left(hold), secs(60));
}

#[test]
fn a_swap_keeps_the_deadline_and_is_allowed_five_times() {
    let mut story = Story::new(&[("41", 1), ("42", 1), ("43", 0)], |_| {});
    let (place, first) = story.newcomer_holds();
    story.passes(secs(30));
    assert!(matches!(story.tries_holding(place, &[("43", 1)]), Err(Refusal::OutOfStock { .. })));
    assert_eq!(story.hold(first).status, HoldStatus::Held);

    let last = ["41", "42", "41", "42", "41"].map(|item| story.holds(place, item))[4];
    assert_eq!((story.hold(first).status, story.time_left(last)), (HoldStatus::Released, secs(60)));
    assert_eq!([story.units("41"), story.units("42")], [[0, 0, 1, 0, 0], [1, 0, 0, 0, 0]]);
    assert!(matches!(
        story.tries_holding(place, &[("42", 1)]),
        Err(Refusal::LimitReached { limit: 5, .. })
    ));
}

#[test]
fn there_is_no_swap_once_payment_has_started() {
    let mut story = Story::new(&[("41", 1), ("42", 1)], |_| {});
    let (place, hold) = story.newcomer_holds();
    story.starts_payment(hold, None).unwrap();
    assert_eq!(story.tries_holding(place, &[("41", 1)]), Err(Refusal::PaymentStarted));
}

#[test]
fn a_direct_hold_gets_only_what_those_present_could_not_take() {
    let mut story = Story::new(&[("41", 1), ("42", 2)], |_| {});
    story.does(Command::Pause);
    story.joins_wanting(&["42"]);
    assert!(story.shop_holds(&[("42", 2)], &[]).is_err());
    assert!(story.shop_holds(&[("42", 1)], &[]).is_ok());

    story.joins();
    assert!(story.shop_holds(&[("41", 1)], &[]).is_err());
    story.passes(Span::minutes(3));
    assert!(story.shop_holds(&[("41", 1), ("42", 2)], &[]).is_ok());
}

#[test]
fn per_person_counts_every_hold_of_a_named_buyer() {
    let mut story = Story::new(&[("42", 9)], |sale| sale.per_person = 2);
    let first = story.shop_holds(&[("42", 2)], &[1]).unwrap();
    assert!(matches!(story.shop_holds(&[("42", 1)], &[2, 1]), Err(Refusal::LimitReached { .. })));

    let (_, from_line) = story.newcomer_holds();
    let pay =
        Command::StartPayment { hold: from_line, expires_at: None, buyer: vec![PersonId([1; 16])] };
    assert!(matches!(story.tries(pay.clone()), Err(Refusal::LimitReached { .. })));
    assert_eq!(story.hold(from_line).status, HoldStatus::Held);
    story.does(Command::Release { hold: first });
    story.does(pay);
    assert_eq!(story.hold(from_line).buyer, Some(PersonId([1; 16])));
}

#[test]
fn a_lapsed_unit_goes_to_the_next_person_and_then_back_to_the_front() {
    let mut story = Story::with_stock(1);
    let (slow, hold) = story.newcomer_holds();
    let [next, third] = story.crowd(2)[..] else { panic!() };
    story.passes_with(secs(90), &[slow]);
    assert_eq!(story.hold(hold).status, HoldStatus::Lapsed);
    assert_eq!([slow, next, third].map(|place| story.status(place)), [Standby, Choosing, Waiting]);

    story.does(Command::Leave { place: next });
    story.holds(slow, "42");
    story.passes_with(secs(90), &[third]);
    assert_eq!([story.status(slow), story.status(third)], [Expired, Choosing]);
}

#[test]
fn a_lapsed_size_waits_for_the_next_person_who_wants_that_size() {
    let mut story = Story::new(&[("41", 1), ("42", 1)], |sale| sale.line.max_active = 1);
    story.does(Command::Pause);
    let [slow, other_size, same_size] =
        [["42"], ["41"], ["42"]].map(|wants| story.joins_wanting(&wants));
    story.does(Command::Resume);
    story.holds(slow, "42");
    story.passes(secs(90));
    story.buys(other_size, "41");
    assert_eq!([story.status(slow), story.status(same_size)], [Standby, Choosing]);
}

#[test]
fn with_nobody_behind_a_lapsed_place_chooses_again() {
    let mut story = Story::with_stock(1);
    let (place, _) = story.newcomer_holds();
    story.passes_with(secs(90), &[place]);
    assert_eq!(story.status(place), Choosing);
}

#[test]
fn the_other_lapse_policies_send_back_or_end_the_place() {
    for (policy, status, position) in
        [(OnLapse::Back, Waiting, Some(2)), (OnLapse::Leave, Expired, None)]
    {
        let mut story = Story::new(&[("42", 1)], |sale| sale.line.on_lapse = policy);
        let (slow, _) = story.newcomer_holds();
        story.crowd(2);
        story.passes(secs(90));
        assert_eq!((story.status(slow), story.place(slow).position), (status, position));
    }
}

#[test]
fn a_release_or_a_lapse_during_payment_ends_the_place() {
    let mut story = Story::with_stock(3);
    let [(releaser, _), (leaver, left), (payer, paying)] = [(); 3].map(|()| story.newcomer_holds());
    story.does(Command::ReleaseOwn { place: releaser });
    story.does(Command::Leave { place: leaver });
    story.starts_payment(paying, None).unwrap();
    story.passes(Span::minutes(12));
    assert_eq!([releaser, leaver, payer].map(|place| story.status(place)), [Left, Left, Expired]);
    assert_eq!(
        (story.hold(left).status, story.units("42")),
        (HoldStatus::Released, [3, 0, 0, 0, 0])
    );
}

#[test]
fn a_key_repeats_its_outcome_and_a_refusal_is_not_remembered() {
    let mut story = Story::with_stock(0);
    let hold = Command::HoldDirect { requested: order(&[("42", 1)]), buyer: vec![] };
    assert!(story.keyed(hold.clone(), key(1, 1)).is_err());
    story.does(Command::Restock { item: "42".into(), quantity: 5 });
    let first = story.keyed(hold.clone(), key(1, 1));
    story.restarts_after(Span::hours(23));
    assert_eq!(
        [first, story.keyed(hold.clone(), key(1, 1))],
        [const { Ok(Outcome::Held(HoldNumber(1))) }; 2]
    );
    assert_eq!(story.keyed(hold.clone(), key(1, 2)), Err(Refusal::KeyReused));

    story.passes(Span::hours(2));
    assert_eq!(story.keyed(hold, key(1, 2)), Ok(Outcome::Held(HoldNumber(2))));
}
