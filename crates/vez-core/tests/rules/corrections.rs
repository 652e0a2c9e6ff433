//! An entry is never charged for our failures, for a stranger's entry, or for a typing mistake.

use crate::story::*;
use crate::waiting_story::*;

fn claiming(record: u8, email: u8) -> Application {
    let contacts = Claims { email: Some(PersonId([email; 16])), ..Claims::default() };
    Application { contacts, ..application(record, &["42"], 1) }
}

#[test]
fn an_offer_waits_while_the_only_channel_is_down() {
    let mut story = Story::sold_out(|_| {});
    let list = story.list(3);
    story.uses(&[("mail", Medium::Email)]);
    story.frees(1);
    for _ in 0..4 {
        story.reports("mail", Delivery::Failed(FailureKind::GaveUp.into()));
        story.passes(story.sale.settings().waitlist.offer_time);
    }
    assert_eq!(story.offered(), [list[0]]);
    assert!(list.iter().all(|&entry| story.entry(entry).obstacle.is_none()));
    assert!(
        story.events().any(|event| *event == Event::AlertRaised { alert: Alert::OffersWaiting })
    );
    assert!(story.shop_holds(&[("42", 1)], &[]).is_err());

    story.sends("mail");
    assert_eq!(story.offer_time_left(list[0]), story.sale.settings().waitlist.offer_time);
}

#[test]
fn one_ignored_unit_is_one_miss() {
    let mut story = Story::sold_out(|_| {});
    let entry = story.enters(1);
    story.frees(1);
    story.passes(Span::days(1));
    let view = story.entry(entry);
    assert_eq!((view.status, view.misses, view.missed_free_units), (EntryStatus::Waiting, 1, true));
    story.frees(1);
    assert_eq!(story.offered(), [entry]);
}

#[test]
fn a_declined_offer_comes_back_only_when_asked_for() {
    let mut story = Story::sold_out(|_| {});
    let entry = story.enters(1);
    story.frees(1);
    story.declines(entry, true);
    assert_eq!(story.offered(), []);
    story.does(Command::RetryEntry { entry });
    assert_eq!(story.offered(), [entry]);
}

#[test]
fn a_lapsed_hold_is_announced() {
    let mut story = Story::sold_out(|_| {});
    let entry = story.enters(1);
    story.uses(&[("mail", Medium::Email)]);
    story.frees(1);
    story.sends("mail");
    story.accepts(entry);
    story.passes(mins(30));
    assert_eq!(story.sends("mail"), ["offer.missed"]);
}

#[test]
fn another_size_or_contact_keeps_the_rank() {
    let mut story = Story::new(&[("41", 0), ("42", 0)], |sale| sale.line.enabled = false);
    let entry = story.enters_with(None, application(1, &["41"], 1));
    story.enters(2);
    story.does(Command::ChangeWants { entry, wish: Wish::any_of(vec!["42".into()], 1) });
    story.does(Command::ChangeContacts { entry, application: claiming(3, 50) });
    assert_eq!(story.sale.require_link(entry, 0), Err(Refusal::LinkReplaced));
    story.does(Command::Restock { item: "42".into(), quantity: 1 });
    assert_eq!(story.offered(), [entry]);
}

#[test]
fn a_strangers_entry_and_purchase_do_not_shut_the_owner_out() {
    let mut story = Story::sold_out(|_| {});
    let [stranger, owner] = [1, 2].map(|record| story.enters_with(None, claiming(record, 50)));
    story.frees(1);
    let hold = story.accepts(stranger);
    story.pays(hold, "paid");
    story.frees(1);
    assert!(story.entry(owner).offer.unwrap().needs_proof);
    assert_eq!(story.tries_accepting(owner, 1), Err(Refusal::ContactUsed));
    story.does(Command::ProveContact { entry: owner, contact: Contact::Email });
    story.accepts(owner);
}
