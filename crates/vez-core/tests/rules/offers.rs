//! Offers: how a freed unit becomes an entry's hold.

use crate::story::*;
use crate::waiting_story::*;

#[test]
fn every_way_of_freeing_a_unit_makes_one_offer() {
    let mut story = Story::new(&[("42", 1)], |sale| sale.line.enabled = false);
    let sold = story.shop_holds(&[("42", 1)], &[]).unwrap();
    story.pays(sold, "paid");
    let list = story.list(7);

    story.does(Command::Cancel { hold: sold, requested: None, no_show: false });
    assert_eq!(story.offered(), [list[0]]);
    story.accepts(list[0]);
    story.passes(secs(90));
    assert_eq!(story.offered(), [list[1]], "a lapse");
    let hold = story.accepts(list[1]);
    story.does(Command::Release { hold });
    assert_eq!(story.offered(), [list[2]], "a release");
    story.declines(list[2], false);
    assert_eq!(story.offered(), [list[3]], "a decline");
    story.passes(mins(15));
    assert_eq!(story.offered(), [list[4]], "a missed offer");
    story.does(Command::Restock { item: "42".into(), quantity: 1 });
    assert_eq!(story.offered(), [list[4], list[5]], "a restock");

    let hold = story.accepts(list[5]);
    story.pays(hold, "pix");
    assert_eq!(
        (story.entry(list[5]).status, story.hold(hold).source),
        (EntryStatus::Done, Source::Waitlist(list[5]))
    );
    assert_eq!(story.units("42"), [0, 1, 0, 1, 0]);
}

#[test]
fn direct_holds_racing_a_restock_get_nothing() {
    let mut story = Story::sold_out(|_| {});
    let list = story.list(3);
    let held = story.step(|step| {
        step.run(&Command::Restock { item: "42".into(), quantity: 2 }, None).unwrap();
        let direct = Command::HoldDirect { requested: order(&[("42", 1)]), buyer: vec![] };
        (0..100).filter(|_| step.run(&direct, None).is_ok()).count()
    });
    assert_eq!((held, story.offered()), (0, list[..2].to_vec()));
}

#[test]
fn a_party_is_skipped_then_saved_for_but_not_for_ever() {
    let mut story = Story::sold_out(|sale| sale.per_person = 3);
    let party = story.enters_with(None, application(100, &["42"], 3));
    let singles = story.list(9);
    let frees_for = |story: &mut Story, single: EntryNumber| {
        story.frees(1);
        let hold = story.accepts(single);
        story.pays(hold, "paid");
    };
    singles[..3].iter().for_each(|&single| frees_for(&mut story, single));
    story.frees(1);
    story.passes(mins(10));
    story.frees(1);
    assert_eq!((story.offered(), story.units("42")[1]), (vec![], 2));
    assert!(story.shop_holds(&[("42", 1)], &[]).is_err());

    story.passes(mins(5));
    assert_eq!(story.offered(), singles[3..5], "saved for one offer_time at most");
    frees_for(&mut story, singles[5]);
    for _ in 0..3 {
        story.frees(1);
    }
    assert_eq!(story.entry(party).offer.unwrap().quantity, 3);
}

#[test]
fn with_no_skips_allowed_a_saving_in_vain_still_lets_a_unit_go() {
    let mut story = Story::sold_out(|sale| (sale.per_person, sale.waitlist.max_skips) = (3, 0));
    story.enters_with(None, application(100, &["42"], 3));
    let single = story.enters(1);
    story.frees(1);
    assert!(story.offered().is_empty());
    story.passes(mins(15));
    assert_eq!(story.offered(), [single]);
}

#[test]
fn a_party_takes_what_there_is_down_to_its_least() {
    let mut story = Story::sold_out(|sale| sale.per_person = 4);
    let entry = story.enters_with(None, down_to(2, application(100, &["42"], 4)));
    let single = story.enters(1);
    story.frees(3);
    assert_eq!((story.offered(), story.entry(entry).offer.unwrap().quantity), (vec![entry], 3));
    let accept = |quantity| Command::Accept {
        entry,
        offer: OfferNumber(1),
        quantity: Some(quantity),
        max_amount: None,
    };
    assert!(story.tries(accept(1)).is_err() && story.tries(accept(4)).is_err());
    story.does(accept(2));
    assert_eq!(story.offered(), [single]);
}

#[test]
fn accepting_against_the_deadline_always_gives_one_owner() {
    for offset in 0..1_000 {
        let mut story = Story::sold_out(|_| {});
        let [ana, bia] = story.list(2)[..] else { panic!() };
        story.frees(1);
        // The clock jumps, so the accept arrives before the timer has fired.
        story.now = story.now + Span(mins(15).0 - 500 + offset);
        let result = story.tries_accepting(ana, 1);
        if offset < 500 {
            assert_eq!((result, story.offered()), (Ok(Outcome::Held(HoldNumber(1))), vec![]));
        } else {
            assert_eq!((result, story.offered()), (Err(Refusal::OfferGone), vec![bia]));
        }
    }
}

#[test]
fn accepting_and_declining_can_be_repeated() {
    let mut story = Story::sold_out(|_| {});
    let [ana, bia, _] = story.list(3)[..] else { panic!() };
    story.frees(2);
    let hold = story.accepts(ana);
    assert_eq!(story.tries_accepting(ana, 1), Ok(Outcome::Hold(hold)));
    for _ in 0..3 {
        story.does(Command::Decline { entry: bia, offer: OfferNumber(1), stay: true });
    }
    assert_eq!(
        (story.entry(bia).misses, story.tries_accepting(bia, 1)),
        (1, Err(Refusal::OfferGone))
    );
    story.passes(secs(90));
    assert_eq!(story.tries_accepting(ana, 1), Err(Refusal::OfferGone));
}

#[test]
fn a_wave_of_cancellations_flows_at_the_rates_and_nobody_loses_time() {
    let mut story = Story::sold_out(|_| {});
    let list = story.list(200);
    story.frees(200);
    assert_eq!((story.units("42")[1], story.offered().len()), (200, 10));
    for (index, &entry) in list.iter().enumerate().skip(10) {
        story.passes(Span(100));
        assert_eq!((story.offered().len(), story.offer_time_left(entry)), (index + 1, mins(15)));
    }

    // Everyone accepts just before the first offers expire.
    story.passes(story.offer_time_left(list[0]).0.checked_sub(1).map(Span).unwrap());
    let outcomes: Vec<_> =
        list.iter().rev().map(|&entry| story.tries_accepting(entry, 1).unwrap()).collect();
    assert!(outcomes[..10].iter().all(|outcome| matches!(outcome, Outcome::Held(_))));
    for (slot, &entry) in (1..).zip(list.iter().rev().skip(10)) {
        assert_eq!(outcomes[slot as usize + 9], Outcome::Deferred(Span(slot * 100)));
        assert_eq!(story.tries_accepting(entry, 1), Ok(Outcome::Deferred(Span(100))));
        story.passes(Span(100));
        story.accepts(entry);
    }
    assert_eq!(story.units("42")[2], 200);
}

#[test]
fn a_miss_goes_to_the_back_and_the_last_one_expires() {
    let mut story = Story::sold_out(|_| {});
    let [ana, bia] = story.list(2)[..] else { panic!() };
    story.frees(1);
    story.passes(mins(15));
    assert_eq!((story.offered(), story.entry(ana).last_chance), (vec![bia], true));
    story.declines(bia, true);
    assert_eq!(story.offered(), [], "both have missed this unit");
    story.does(Command::RetryEntry { entry: ana });
    story.does(Command::RetryEntry { entry: bia });
    story.accepts(ana);
    story.passes(secs(90));
    assert_eq!((story.entry(ana).status, story.offered()), (EntryStatus::Expired, vec![bia]));
}

#[test]
fn a_late_payment_takes_the_unit_that_its_own_entry_is_offered_again() {
    let mut story = Story::sold_out(|_| {});
    let ana = story.enters(1);
    story.frees(1);
    let hold = story.accepts(ana);
    story.passes(mins(2));
    story.does(Command::RetryEntry { entry: ana });
    assert_eq!(story.offered(), [ana]);
    assert_eq!(story.pays(hold, "pix"), Confirmation::Sold);
    assert_eq!(
        (story.entry(ana).status, story.units("42")),
        (EntryStatus::Done, [0, 0, 0, 1_000, 0])
    );
}

#[test]
fn per_person_counts_across_offers_and_direct_holds() {
    let mut story = Story::new(&[("41", 2), ("42", 0)], |sale| sale.line.enabled = false);
    let [ana, bia] = story.list(2)[..] else { panic!() };
    let hold = story.shop_holds(&[("41", 1)], &[1]).unwrap();
    story.does(Command::Restock { item: "42".into(), quantity: 2 });
    assert_eq!((story.offered(), story.entry(ana).obstacle), (vec![bia], Some(Obstacle::AtLimit)));
    assert!(matches!(story.shop_holds(&[("41", 1)], &[2]), Err(Refusal::LimitReached { .. })));
    story.does(Command::Release { hold });
    assert_eq!(story.offered(), [ana, bia]);
}

#[test]
fn after_the_close_a_lapse_makes_no_offer_and_leftovers_apply() {
    for (leftovers, at_the_door) in [(Leftovers::Stock, false), (Leftovers::Door, true)] {
        let mut story = Story::sold_out(|sale| sale.waitlist.leftovers = leftovers);
        let list = story.list(3);
        story.frees(2);
        story.accepts(list[0]);
        story.does(Command::Close);
        assert_eq!(
            (story.entry(list[0]).status, story.sale.expires_at()),
            (EntryStatus::Checkout, None)
        );
        assert_eq!(story.tries_accepting(list[1], 1), Err(Refusal::OfferGone));
        story.passes(secs(90));
        assert!(list.iter().all(|&entry| story.entry(entry).status == EntryStatus::Closed));
        assert_eq!(
            (story.units("42")[0], story.sale.expires_at()),
            (2, Some(START + Span::days(90)))
        );
        assert_eq!(story.shop_holds(&[("42", 1)], &[]).is_ok(), at_the_door);
    }
}

#[test]
fn offers_are_short_near_the_close_and_never_outlast_it() {
    let mut story = Story::sold_out(|sale| sale.closes_at = Some(START + Span::hours(3)));
    let list = story.list(3);
    for (entry, wait, length) in [(list[0], 0, 15), (list[1], 60, 5), (list[2], 118, 2)] {
        story.passes(mins(wait));
        story.frees(1);
        assert_eq!(story.offer_time_left(entry), mins(length));
        let hold = story.accepts(entry);
        story.pays(hold, "paid");
    }
}

#[test]
fn an_offer_made_in_quiet_hours_starts_when_they_end() {
    // The story starts at 05:00 in São Paulo.
    for (from, to, wait) in [(22, 8, 3), (1, 6, 1), (4, 2, 21), (6, 22, 0), (22, 5, 0)] {
        let mut story = Story::sold_out(|sale| {
            sale.time_zone = "America/Sao_Paulo".into();
            sale.waitlist.quiet_hours = Some(TimeRange { from: from * 60, to: to * 60 });
        });
        story.uses(&[("mail", Medium::Email)]);
        let entry = story.enters(1);
        story.sends("mail");
        story.frees(1);
        if wait > 0 {
            story.passes(Span(Span::hours(wait).0 - 1));
            assert_eq!((story.owed("mail").len(), story.offered()), (0, vec![entry]));
            story.passes(Span(1));
        }
        assert_eq!(
            (story.sends("mail"), story.offer_time_left(entry)),
            (vec!["offer.made"], mins(15))
        );
    }
}

#[test]
fn an_outage_moves_an_offers_deadline() {
    let mut story = Story::sold_out(|_| {});
    let entry = story.enters(1);
    story.frees(1);
    story.restarts_after(Span::hours(1));
    assert_eq!(story.offer_time_left(entry), mins(15));
}

#[test]
fn raising_per_person_puts_those_at_the_limit_back_in_the_running() {
    let mut story = Story::sold_out(|sale| sale.per_person = 2);
    let entry = story.enters_with(None, application(1, &["42"], 2));
    story.reconfigures(|sale| sale.per_person = 1).unwrap();
    story.frees(2);
    assert!(story.offered().is_empty());
    story.reconfigures(|sale| sale.per_person = 2).unwrap();
    assert_eq!(story.offered(), [entry]);
}

#[test]
fn a_sale_does_not_expire_with_a_refund_unresolved() {
    let mut story = Story::with_stock(1);
    let (_, hold) = story.newcomer_holds();
    assert_eq!(
        ["a", "b"].map(|payment| story.pays(hold, payment))[1],
        Confirmation::RefundRequired
    );
    story.does(Command::Close);
    assert_eq!(story.sale.expires_at(), None);
    story.does(Command::ResolveRefund { hold, index: 0 });
    assert_eq!(story.sale.expires_at(), Some(START + Span::days(90)));
}
