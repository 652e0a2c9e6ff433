//! Typed and verified identities. These tests make each person id from one byte.

use crate::story::*;
use crate::waiting_story::*;

const CPF: u8 = 200;

fn id(byte: u8) -> PersonId {
    PersonId([byte; 16])
}

fn identified(people: &[u8], account: Option<u8>, email: Option<u8>) -> JoinCredentials {
    let people = people.iter().copied().map(id).collect();
    JoinCredentials {
        identity: Some(Identity {
            people,
            account: account.map(id),
            email: email.map(id),
            cpf: None,
        }),
        ..JoinCredentials::default()
    }
}

fn with_cpf(record: u8) -> JoinCredentials {
    let identity = Identity { people: vec![id(record)], cpf: Some(id(CPF)), ..Identity::default() };
    JoinCredentials { identity: Some(identity), ..JoinCredentials::default() }
}

fn with_email(record: u8, email: u8) -> JoinCredentials {
    identified(&[record, email], None, Some(email))
}

fn is_at_limit<T>(result: Result<T, Refusal>) -> bool {
    matches!(result, Err(Refusal::LimitReached { .. } | Refusal::AlreadyBought { .. }))
}

#[test]
fn a_typed_cpf_keeps_nobody_out_but_limits_purchases() {
    let mut story = Story::new(&[("41", 5), ("42", 5)], |sale| sale.identity.cpf = true);
    assert!(matches!(story.tries(Command::join()), Err(Refusal::Invalid { .. })));
    let [first, second] = [1, 2].map(|record| story.joins_with(with_cpf(record)));
    story.holds(first, "41");
    let hold = story.holds(first, "42");
    assert_eq!(story.hold(hold).buyer, Some(id(1)));
    assert!(is_at_limit(story.tries_holding(second, &[("42", 1)])));
    story.does(Command::Release { hold });
    story.holds(second, "42");
    assert!(
        story.shop_holds(&[("42", 1)], &[3, CPF]).is_ok(),
        "a claim does not count against a proof"
    );
}

#[test]
fn naming_another_buyer_does_not_shed_the_identity() {
    let mut story = Story::with_stock(5);
    let [first, second] = [1, 2].map(|record| story.joins_with(with_cpf(record)));
    let hold = story.holds(first, "42");
    story.does(Command::StartPayment { hold, expires_at: None, buyer: vec![id(9)] });
    assert_eq!((story.hold(hold).buyer, story.hold(hold).identity), (Some(id(9)), Some(id(1))));
    assert!(is_at_limit(story.tries_holding(second, &[("42", 1)])));
}

#[test]
fn entries_that_share_a_cpf_buy_only_once() {
    let mut story = Story::new(&[("42", 9)], |sale| sale.items[0].sold = 9);
    let [first, second] = [1, 2].map(|record| {
        let place = story.joins_with(with_cpf(record));
        story.enters_with(Some(place), application(10 + record, &["42"], 1))
    });
    story.frees(2);
    assert_eq!(story.offered(), [first, second], "an offer to a stranger blocks nobody");
    let hold = story.accepts(second);
    assert_eq!(story.hold(hold).identity, Some(id(2)));
    assert!(is_at_limit(story.tries_accepting(first, 1)));
}

#[test]
fn an_account_has_one_live_place_and_no_second_lot() {
    let mut story = Story::new(&[("42", 1)], with_lobby);
    let place = story.joins_with(identified(&[1], Some(50), None));
    assert_eq!(story.tries_joining(identified(&[2], Some(50), None)), Ok(Outcome::Place(place)));
    story.does(Command::Leave { place });
    assert_ne!(story.joins_with(identified(&[3], Some(50), None)), place);
}

#[test]
fn an_unverified_place_keeps_its_rank_and_blocks_nobody() {
    let mut story = Story::new(&[("42", 9)], |sale| sale.line.max_active = 1);
    story.uses(&[("mail", Medium::Email), ("sms", Medium::Sms)]);
    let slow = story.joins_with(with_email(1, 50));
    let [second, third] = [(); 2].map(|()| story.joins());
    assert_eq!((story.status(slow), story.place(slow).unverified), (Standby, true));
    assert_eq!((story.owed("mail")[0].place, story.owed("sms").len()), (Some((slow, 0, id(1))), 0));

    assert_eq!(
        story.does(Command::Verify { place: slow, version: 0, own: None }),
        Outcome::Place(slow)
    );
    story.buys(second, "42");
    assert_eq!((story.choosers(&[slow, third]), story.owed("mail")[0].place), (vec![slow], None));
}

#[test]
fn a_second_place_leads_back_to_the_first_only_by_its_link() {
    let mut story = Story::with_stock(0);
    let first = story.joins_with(with_email(1, 50));
    story.does(Command::Verify { place: first, version: 0, own: None });
    let second = story.joins_with(with_email(2, 50));
    for _ in 0..2 {
        assert_eq!(
            story.does(Command::Verify { place: second, version: 0, own: None }),
            Outcome::Place(first)
        );
    }
    assert_eq!([first, second].map(|place| story.status(place)), [Waiting, Left]);
}

#[test]
fn one_address_has_one_lot_however_often_it_joins() {
    let mut story = Story::new(&[("42", 0)], with_lobby);
    let tries = [1, 2, 3].map(|record| story.joins_with(with_email(record, 50)));
    let [squatter, owner] = [4, 5].map(|record| story.joins_with(with_email(record, 60)));
    story.crowd(20);
    story.passes(mins(10));
    let position = |place| story.place(place).position.unwrap();
    assert_eq!(tries.map(|place| position(place) - position(tries[0])), [0, 1, 2]);
    assert_eq!(position(owner), position(squatter) + 1, "a stranger cannot take an address's lot");
}

#[test]
fn a_link_that_a_stranger_caused_serves_the_owner_and_not_the_stranger() {
    for own_browser in [true, false] {
        let mut story = Story::with_stock(0);
        let [stranger, owner] = [1, 2].map(|record| story.joins_with(with_email(record, 50)));
        let verified = story.does(Command::Verify {
            place: stranger,
            version: 0,
            own: own_browser.then_some(owner),
        });
        assert_eq!(verified, Outcome::Place(if own_browser { owner } else { stranger }));
        let theirs = story.place(stranger);
        assert!(theirs.unverified || theirs.device == 1);
        assert_eq!(story.place(owner).device, 0);
    }
}

#[test]
fn the_link_of_a_place_that_has_ended_verifies_the_address_still() {
    let mut story = Story::with_stock(0);
    let place = story.joins_with(with_email(1, 50));
    story.does(Command::Leave { place });
    assert!(story.tries(Command::Verify { place, version: 0, own: None }).is_err());
    let owner = story.joins_with(with_email(2, 50));
    assert_eq!(story.does(Command::Verify { place, version: 0, own: None }), Outcome::Place(owner));
}

#[test]
fn whoever_is_known_to_have_bought_their_share_gets_no_more_turns() {
    let mut story = Story::with_stock(5);
    let place = story.joins_with(identified(&[1, 50, 60], Some(50), None));
    story.buys(place, "42");
    assert!(is_at_limit(story.tries_joining(identified(&[2, 50], Some(50), None))));
    let place = story.joins_with(with_email(3, 60));
    story.does(Command::Verify { place, version: 0, own: None });
    assert_eq!(story.place(place).ending, Some(Ending::AtLimit));
}

#[test]
fn no_longer_asking_for_an_address_frees_those_who_await_a_link() {
    let mut story = Story::new(&[("42", 5)], |sale| sale.identity.email = true);
    let places = [1, 2].map(|record| story.joins_with(with_email(record, 50)));
    story.reconfigures(|sale| sale.identity.email = false).unwrap();
    story.passes(secs(5));
    assert_eq!(story.choosers(&places), places);
}

#[test]
fn without_a_line_only_e_mail_carries_the_link_that_verifies() {
    let mut story = Story::sold_out(|sale| sale.identity.email = true);
    story.uses(&[("mail", Medium::Email), ("sms", Medium::Sms)]);
    let (credentials, reach) =
        (Some(Box::new(with_email(2, 50))), Reach::from_iter([Medium::Email, Medium::Sms]));
    let entry =
        story.enters_with(None, Application { credentials, reach, ..application(1, &["42"], 1) });
    assert!(story.entry(entry).unconfirmed);
    assert_eq!((story.sends("mail"), story.sends("sms")), (vec!["entry.unconfirmed"], vec![]));
}

#[test]
fn erasing_a_person_ends_their_place_unless_it_is_paying() {
    let mut story = Story::new(&[("42", 5)], |sale| sale.per_person = 5);
    let [held, paying, other] = [1, 2, 3].map(|record| story.joins_with(with_cpf(record)));
    let [_, hold] = [held, paying].map(|place| story.holds(place, "42"));
    story.starts_payment(hold, None).unwrap();
    story.does(Command::RemovePeople { people: vec![id(1), id(2), id(CPF)] });
    assert_eq!([held, paying, other].map(|place| story.status(place)), [Left, Checkout, Choosing]);
    assert_eq!(story.units("42"), [4, 0, 1, 0, 0]);
}

#[test]
fn a_move_ends_the_old_token_and_can_be_repeated_by_its_key() {
    let mut story = Story::with_stock(1);
    let place = story.joins();
    let [old, new] = [0, 1].map(|device| Holder { number: place, device });
    let mut run =
        |holder, command: Command, key| story.step(|step| step.run_as(holder, &command, key));
    for _ in 0..2 {
        assert_eq!(run(old, Command::Move { place }, key(1, 1)), Ok(Outcome::Place(place)));
    }
    assert_eq!(run(old, Command::Move { place }, key(2, 1)), Err(Refusal::Moved));
    assert_eq!(run(old, Command::Leave { place }, None), Err(Refusal::Moved));
    assert_eq!(run(new, Command::Leave { place }, None), Ok(Outcome::Place(place)));
}

#[test]
fn a_corrected_address_keeps_the_rank_and_ends_the_old_link() {
    let mut story = Story::with_stock(0);
    story.uses(&[("mail", Medium::Email)]);
    let place = story.joins_with(with_email(1, 50));
    story.crowd(3);
    assert_eq!(story.place(place).link, LinkStatus::Sending);
    story.reports("mail", Delivery::Failed(FailureKind::BadAddress.into()));
    assert_eq!(story.place(place).link, LinkStatus::Failed);

    story
        .does(Command::SendPlaceLink { place, identity: with_email(2, 51).identity.map(Box::new) });
    story.sends("mail");
    assert_eq!((story.place(place).link, story.place(place).position), (LinkStatus::Sent, Some(1)));
    assert!(story.tries(Command::Verify { place, version: 0, own: None }).is_err());
    story.does(Command::Verify { place, version: 1, own: None });
    assert!(!story.place(place).unverified);
}

#[test]
fn a_visitor_who_has_bought_is_told_so_at_the_next_join() {
    let mut story = Story::new(&[("42", 9)], |sale| sale.per_person = 2);
    let mut place = story.joins();
    for room in [1, 0] {
        story.buys(place, "42");
        assert_eq!(story.place(place).room, room);
        match story.tries(Command::Join { current: Some(place), credentials: None }) {
            Ok(Outcome::Joined(next)) if room > 0 => place = next,
            refused => assert_eq!(refused, Err(Refusal::AlreadyBought { per_person: 2 })),
        }
    }
    assert_eq!(story.units("42"), [7, 0, 0, 2, 0]);
}
