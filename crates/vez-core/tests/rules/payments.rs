use vez_core::Confirmation::{Cancelled, RefundRequired, Sold};

use crate::story::*;

#[test]
fn starting_payment_repeatedly_extends_once() {
    let mut story = Story::with_stock(1);
    let (_, hold) = story.newcomer_holds();
    story.passes(Span(89_999));
    story.starts_payment(hold, None).unwrap();
    story.passes(Span::minutes(10));
    story.starts_payment(hold, Some(story.now + Span::minutes(30))).unwrap();
    assert_eq!(story.hold(hold).expires_at, Some(START + secs(90) + Span::minutes(10)));
}

#[test]
fn payment_follows_the_charge_within_the_maximum_and_never_shortens() {
    for (asked, given) in [
        (Span::minutes(30), Span::minutes(30)),
        (Span::hours(24), Span::minutes(35)),
        (secs(5), secs(90)),
    ] {
        let mut story = Story::with_stock(1);
        let (_, hold) = story.newcomer_holds();
        assert!(matches!(story.starts_payment(hold, Some(START)), Err(Refusal::Invalid { .. })));
        story.starts_payment(hold, Some(START + asked)).unwrap();
        assert_eq!(story.time_left(hold), given);
    }
}

#[test]
fn a_grace_follows_payment_time_unseen() {
    let mut story = Story::with_stock(1);
    let (_, hold) = story.newcomer_holds();
    story.starts_payment(hold, Some(START + secs(100))).unwrap();
    story.passes(Span(129_999));
    assert_eq!(
        (story.hold(hold).status, story.hold(hold).expires_at),
        (HoldStatus::Paying, Some(START + secs(100)))
    );
    story.passes(Span(1));
    assert_eq!(story.hold(hold).status, HoldStatus::Lapsed);
}

#[test]
fn a_deadline_has_passed_at_its_instant_however_far_behind_the_sweep_is() {
    let mut story = Story::with_stock(5000);
    let last = (0..5000).map(|_| story.shop_holds(&[("42", 1)], &[]).unwrap()).last().unwrap();
    story.now = START + secs(90);
    let pay = Command::StartPayment { hold: last, expires_at: None, buyer: vec![] };
    assert_eq!(story.step(|step| step.run(&pay, None)), Err(Refusal::HoldLapsed));
    assert!(story.units("42")[2] > 0, "the sweep is bounded");
}

#[test]
fn one_confirmation_twenty_times_and_after_a_restart_is_one_sale() {
    let mut story = Story::with_stock(5);
    let (place, hold) = story.newcomer_holds();
    assert_eq!([(); 20].map(|()| story.pays(hold, "pix-1")), [Sold; 20]);
    story.restarts_after(secs(60));
    assert_eq!(story.pays(hold, "pix-1"), Sold);
    assert_eq!(story.events().filter(|event| matches!(event, Event::HoldSold { .. })).count(), 1);
    assert_eq!((story.status(place), story.hold(hold).late), (Done, false));
    assert_eq!(story.starts_payment(hold, None), Err(Refusal::AlreadySold));
}

#[test]
fn a_second_payment_for_a_sold_or_cancelled_hold_is_refunded() {
    let mut story = Story::with_stock(5);
    let (_, hold) = story.newcomer_holds();
    assert_eq!(
        ["a", "b", "b"].map(|payment| story.pays(hold, payment)),
        [Sold, RefundRequired, RefundRequired]
    );
    story.does(Command::Cancel { hold, requested: None, no_show: false });
    assert_eq!(
        ["a", "b", "c"].map(|payment| story.pays(hold, payment)),
        [Cancelled, RefundRequired, RefundRequired]
    );

    story.does(Command::ResolveRefund { hold, index: 0 });
    let open: Vec<_> =
        story.sale.open_refunds_from(HoldNumber(0)).map(|refund| refund.payment.0).collect();
    assert_eq!((open, story.units("42")), (vec!["c".to_owned()], [5, 0, 0, 0, 0]));
}

#[test]
fn paying_for_both_holds_of_a_swap_gives_one_sale_and_one_refund() {
    for (lapse, old_first) in [(false, false), (false, true), (true, false), (true, true)] {
        let mut story = Story::new(&[("41", 5), ("42", 5)], |_| {});
        let (place, old) = story.newcomer_holds();
        let new = story.holds(place, "41");
        story.passes(secs(if lapse { 100 } else { 10 }));
        let holds = if old_first { [old, new] } else { [new, old] };
        let results = holds.map(|hold| story.pays(hold, "paid"));
        assert!(results.contains(&Sold) && results.contains(&RefundRequired), "{results:?}");
        assert_eq!(story.place(place).hold.unwrap().status, HoldStatus::Sold);
    }
}

#[test]
fn a_payment_for_a_unit_that_went_to_someone_else_is_refunded_for_good() {
    let mut story = Story::with_stock(1);
    let (_, lapsed) = story.newcomer_holds();
    let next = story.joins();
    story.passes(secs(90));
    let bought = story.buys(next, "42");
    assert_eq!((story.pays(lapsed, "late"), story.units("42")), (RefundRequired, [0, 0, 0, 1, 0]));

    story.does(Command::Cancel { hold: bought, requested: None, no_show: false });
    assert_eq!(story.pays(lapsed, "late"), RefundRequired);
}

#[test]
fn a_payment_a_day_late_buys_a_free_unit() {
    let mut story = Story::with_stock(1);
    let (_, hold) = story.newcomer_holds();
    story.passes(Span::hours(25));
    assert_eq!(story.pays(hold, "late"), Sold);
    assert_eq!((story.hold(hold).late, story.units("42")), (true, [0, 0, 0, 1, 0]));
}

#[test]
fn a_late_payment_may_take_the_unit_that_its_own_second_turn_reserved() {
    let mut story = Story::with_stock(1);
    let place = story.joins_wanting(&["42"]);
    let hold = story.holds(place, "42");
    story.passes_with(secs(95), &[place]);
    assert_eq!(story.units("42"), [0, 1, 0, 0, 0]);
    assert_eq!((story.pays(hold, "late"), story.status(place)), (Sold, Done));
}

#[test]
fn a_late_payment_respects_per_person() {
    let mut story = Story::with_stock(5);
    let lapsed = story.shop_holds(&[("42", 1)], &[7]).unwrap();
    story.passes(secs(90));
    story.shop_holds(&[("42", 1)], &[7]).unwrap();
    assert_eq!(story.pays(lapsed, "late"), RefundRequired);
}

#[test]
fn cancelling_in_parts_frees_each_unit_once() {
    let mut story = Story::with_stock(5);
    let hold = story.shop_holds(&[("42", 5)], &[]).unwrap();
    let cancel = |quantity| Command::Cancel {
        hold,
        requested: Some(order(&[("42", quantity)])),
        no_show: false,
    };
    assert_eq!(story.tries(cancel(2)), Err(Refusal::NotSold));
    story.pays(hold, "paid");
    for (quantity, free, status) in [(2, 2, HoldStatus::Sold), (3, 5, HoldStatus::Cancelled)] {
        for _ in 0..2 {
            story.keyed(cancel(quantity), key(quantity as u8, 0)).unwrap();
            assert_eq!((story.units("42")[0], story.hold(hold).status), (free, status));
        }
    }
    let refusal = story.tries(cancel(1)).unwrap_err();
    assert_eq!(refusal.to_string(), "items.42: the hold has only 0 left to cancel");
}
