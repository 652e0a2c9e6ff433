//! Raffles, and lobbies that people can walk away from.

use crate::story::*;
use crate::waiting_story::*;

const DRAW_AT: Moment = Moment(START.0 + 3_600_000);

fn raffle(stock: u32, confirm: bool) -> Story {
    let mut story = Story::new(&[("42", stock)], |sale| {
        (sale.line.enabled, sale.waitlist.draw_at, sale.waitlist.confirm) =
            (false, Some(DRAW_AT), confirm);
    });
    story.uses(&[("mail", Medium::Email)]);
    story
}

impl Story {
    fn enters_as(&mut self, record: u8, email: u8) -> EntryNumber {
        let contacts = Claims { email: Some(PersonId([email; 16])), ..Claims::default() };
        self.enters_with(None, Application { contacts, ..application(record, &["42"], 1) })
    }

    fn confirms(&mut self, entry: EntryNumber) {
        self.does(Command::ProveContact { entry, contact: Contact::Email });
        self.does(Command::ConfirmEntry { entry });
    }

    fn order_of_service(&self) -> Vec<EntryNumber> {
        self.sale.entries_behind(self.now, None).map(|entry| entry.number).collect()
    }
}

#[test]
fn nobody_is_served_before_the_draw_and_unpaid_units_roll_down_its_order() {
    let mut story = raffle(2, false);
    let entries = story.list(20);
    story.sends("mail");
    let (first, promised) = (story.entry(entries[0]), story.sale.draw().unwrap());
    assert_eq!(
        (first.position, first.wait_reason, promised.made),
        (None, Some(WaitReason::Draw), None)
    );
    assert_eq!((story.item("42").entries, story.offered()), (20, vec![]));
    assert!(story.shop_holds(&[("42", 1)], &[]).is_err());

    story.passes(mins(60));
    let order = story.order_of_service();
    assert_ne!(order, entries);
    assert_eq!(
        (story.offered(), story.sale.draw().unwrap().hash),
        (order[..2].to_vec(), promised.hash)
    );
    assert_eq!(story.sends("mail"), [&["offer.made"; 2][..], &["entry.drawn"; 18]].concat());

    let late = story.enters(21);
    assert_eq!([order[2], late].map(|entry| story.entry(entry).position), [Some(1), Some(19)]);
    story.passes(mins(15));
    assert_eq!(story.offered(), order[2..4]);
    assert_eq!(story.replayed(), story.sale);
}

#[test]
fn only_a_confirmed_entry_is_drawn_and_each_person_has_one() {
    let mut story = raffle(1, true);
    let (silent, stranger) = (story.enters_as(1, 101), story.enters_as(2, 102));
    let (own, second) = (story.enters_as(3, 102), story.enters_as(4, 102));
    story.confirms(own);
    story.confirms(second);
    assert_eq!(story.entry(second).ending, Some(EntryEnding::Duplicate));
    story.passes(mins(60));
    story.confirms(silent);
    assert_eq!((story.offered(), story.entry(silent).was_drawn), (vec![own], false));
    assert_eq!(story.order_of_service(), [own, silent, stranger, second]);
}

#[test]
fn entries_with_one_address_have_one_chance() {
    let mut story = raffle(1, false);
    let entries =
        Vec::from_iter((1..=30).map(|record| {
            story.enters_as(record, if record % 3 == 0 { 100 } else { 100 + record })
        }));
    story.passes(mins(60));
    let order = story.order_of_service();
    assert_eq!(order[21..], Vec::from_iter(entries.into_iter().skip(5).step_by(3)));
}

#[test]
fn a_draw_can_be_moved_but_not_called_off_or_repeated() {
    let mut story = raffle(1, false);
    story.list(2);
    assert!(story.reconfigures(|sale| sale.waitlist.draw_at = None).is_err());
    story.reconfigures(|sale| sale.waitlist.draw_at = Some(START + mins(1))).unwrap();
    story.passes(mins(1));
    assert!(story.reconfigures(|sale| sale.waitlist.draw_at = Some(DRAW_AT)).is_err());
    story.reconfigures(|sale| sale.waitlist.draw_at = None).unwrap();
    assert!(story.reconfigures(|sale| sale.waitlist.draw_at = Some(DRAW_AT)).is_err());
}

#[test]
fn people_who_left_a_long_lobby_are_called_in_its_order_and_wait_for_that() {
    let mut story = Story::new(&[("42", 1)], |sale| {
        (sale.lobby_opens_at, sale.opens_at) = (Some(START), Some(START + Span::hours(48)));
        (sale.line.order, sale.line.place_ttl) = (LobbyOrder::Arrival, mins(3));
    });
    story.uses(&[("mail", Medium::Email)]);
    let places = Vec::from_iter((1..=12).map(|person| {
        let identity = Identity {
            people: vec![PersonId([person; 16])],
            email: Some(PersonId([100 + person; 16])),
            ..Identity::default()
        };
        let place = story
            .joins_with(JoinCredentials { identity: Some(identity), ..JoinCredentials::default() });
        story.does(Command::Verify { place, version: 0, own: Some(place) });
        place
    }));
    story.sends("mail");
    story.passes(Span::hours(48));
    let called = Vec::from_iter(
        story.owed("mail").iter().map(|notice| (notice.topic, notice.place.unwrap().0)),
    );
    assert_eq!(called, Vec::from_iter(places[..3].iter().map(|&place| (Topic::TurnNear, place))));
    story.passes(mins(7));
    assert_eq!((story.owed("mail").len(), story.status(places[0])), (12, PlaceStatus::Expired));
    story.hears(&places[11..]);
    story.passes(secs(1));
    assert_eq!(story.choosers(&places), [places[11]]);
    assert_eq!(story.replayed(), story.sale);
}

#[test]
fn a_draw_of_nobody_can_be_set_again() {
    let mut story = raffle(1, false);
    story.passes(mins(60));
    story.reconfigures(|sale| sale.waitlist.draw_at = Some(DRAW_AT + mins(5))).unwrap();
    story.list(3);
    assert_eq!(story.offered(), []);
    story.passes(mins(5));
    assert_eq!(story.offered().len(), 1);
    assert_eq!(story.replayed(), story.sale);
}

#[test]
fn another_spelling_of_a_mailbox_is_the_same_person() {
    let mut story = raffle(3, true);
    let [_, second] = [1, 2].map(|record| {
        let [email, mailbox] = [100 + record, 200].map(|id| Some(PersonId([id; 16])));
        let contacts = Claims { email, mailbox, ..Claims::default() };
        let entry =
            story.enters_with(None, Application { contacts, ..application(record, &["42"], 1) });
        story.confirms(entry);
        entry
    });
    assert_eq!(story.entry(second).ending, Some(EntryEnding::Duplicate));
}
