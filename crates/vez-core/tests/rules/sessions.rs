//! The gate, and turns that follow the shop's health.

use crate::story::*;
use crate::waiting_story::*;

fn passes(story: &Story, place: Number) -> bool {
    story.sale.entrance_of_place(story.now, place).is_some()
}

#[test]
fn the_gate_is_open_from_the_turn_until_a_while_after_the_purchase() {
    let mut story = Story::with_stock(1);
    let [buyer, behind] = [(); 2].map(|()| story.joins());
    assert_eq!([buyer, behind].map(|place| passes(&story, place)), [true, false]);
    let hold = story.buys(buyer, "42");
    story.passes(Span(299_999));
    assert_eq!(story.sale.entrance_of_place(story.now, buyer).unwrap().hold, Some(hold));
    story.passes(Span(1));
    assert!(!passes(&story, buyer));
}

#[test]
fn an_entry_passes_only_once_it_has_accepted() {
    let mut story = Story::sold_out(|_| {});
    let entry = story.enters(1);
    story.frees(1);
    assert_eq!(story.sale.entrance_of_entry(story.now, entry), None);
    let hold = story.accepts(entry);
    assert_eq!(story.sale.entrance_of_entry(story.now, entry).unwrap().hold, Some(hold));
}

#[test]
fn revoking_ends_the_turn_and_frees_the_hold() {
    let mut story = Story::with_stock(1);
    let (place, _) = story.newcomer_holds();
    story.does(Command::Revoke { place });
    assert_eq!((passes(&story, place), story.units("42")), (false, [1, 0, 0, 0, 0]));
    assert_eq!(story.tries(Command::Revoke { place: Number(2) }), Err(Refusal::NotFound("place")));
}

#[test]
fn requests_renew_a_visit_with_few_writes_but_never_revive_it() {
    let mut story = Story::new(&[], |sale| sale.line.renew = true);
    let place = story.joins();
    for _ in 0..700 {
        story.passes(secs(1));
        story.does(Command::Renew { place });
    }
    let renewals = story.events().filter(|event| matches!(event, Event::TurnRenewed { .. }));
    assert_eq!((renewals.count(), passes(&story, place)), (100, true));
    story.now = story.now + mins(2);
    story.does(Command::Renew { place });
    assert_eq!(story.status(place), Expired);
}

#[test]
fn without_renew_a_visit_has_its_fixed_time() {
    let mut story = Story::new(&[], |_| {});
    let place = story.joins();
    story.passes(mins(1));
    story.does(Command::Renew { place });
    story.passes(mins(1));
    assert!(!passes(&story, place));
}

#[test]
fn turns_slow_down_fast_and_recover_slowly() {
    let mut story = Story::new(&[], |sale| {
        sale.line.health = Some(Health { url: "u".into(), every: secs(2), slow_after: secs(1) });
        sale.line.admit_rate = per_second(20);
    });
    let report = |story: &mut Story, healthy| {
        story.does(Command::ReportHealth { healthy });
        story.sale.stats().health_percent
    };
    assert_eq!([false; 6].map(|healthy| report(&mut story, healthy)), [50, 25, 12, 6, 5, 5]);
    story.crowd(100);
    story.passes(secs(10));
    assert_eq!(story.count(Choosing), 11);
    assert_eq!([true; 2].map(|healthy| report(&mut story, healthy)), [15, 25]);
    story.reconfigures(|sale| sale.line.health = None).unwrap();
    assert_eq!((report(&mut story, false), story.sale.stats().turns_per_minute), (100, 1_200.0));
}
