//! Continuing from a journal that may have lost its last events.

use crate::story::*;
use crate::waiting_story::*;

#[test]
fn a_recovered_sale_makes_no_hold_until_it_is_resumed_and_reuses_no_number() {
    let mut story = Story::with_stock(5);
    let ((_, open), chooser) = (story.newcomer_holds(), story.joins());
    story.step(|step| step.recover(Span::ZERO));
    assert!(matches!(story.tries_holding(chooser, &[("42", 1)]), Err(Refusal::NotOpen(_))));
    assert!(matches!(story.shop_holds(&[("42", 1)], &[]), Err(Refusal::NotOpen(_))));
    assert_eq!(story.pays(open, "pix"), Confirmation::Sold);
    assert_eq!(story.joins(), Number(10_000_003));

    story.does(Command::Resume);
    story.does(Command::Pause);
    assert_eq!(story.holds(chooser, "42"), HoldNumber(10_000_002));
}

#[test]
fn a_closed_sale_can_be_resumed_after_a_recovery_to_sell_at_the_door() {
    let mut story = Story::new(&[("42", 5)], |sale| sale.waitlist.leftovers = Leftovers::Door);
    story.does(Command::Close);
    story.step(|step| step.recover(Span::ZERO));
    assert!(story.shop_holds(&[("42", 1)], &[]).is_err());
    story.does(Command::Resume);
    assert!(story.shop_holds(&[("42", 1)], &[]).is_ok());
}

#[test]
fn a_queue_keeps_every_event_in_order_and_delivers_no_offer() {
    let mut story = Story::sold_out(|_| {});
    story.uses(&[("broker", Medium::Queue)]);
    let entry = story.enters_with(None, application(1, &["42"], 1));
    story.frees(1);
    story.declines(entry, false);
    assert_eq!(
        story.sends("broker"),
        ["entry.joined", "offer.made", "offer.declined", "entry.ended"]
    );
}

#[test]
fn until_it_is_resumed_no_turn_runs_out_and_no_late_payment_buys() {
    let mut story = Story::with_stock(5);
    let ((_, released), chooser) = (story.newcomer_holds(), story.joins());
    story.does(Command::Release { hold: released });
    story.step(|step| step.recover(Span::ZERO));
    story.passes(mins(90));
    assert!(
        story
            .tries(Command::Confirm { hold: released, payment: PaymentRef("pix".into()) })
            .is_err()
    );
    story.does(Command::Resume);
    assert_eq!(story.place(chooser).expires_at, Some(story.now + mins(2)));
    assert_eq!(story.pays(released, "pix"), Confirmation::Sold);
}
