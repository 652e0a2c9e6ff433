//! Joining the waitlist, and the order of its entries.

use crate::story::*;
use crate::waiting_story::*;

#[test]
fn an_entry_keeps_its_places_rank_and_the_place_ends() {
    let mut story = Story::with_stock(1);
    let (_, hold) = story.newcomer_holds();
    let [ana, bia] = story.crowd(2)[..] else { panic!() };
    let second = story.enters_with(Some(bia), application(2, &["42"], 1));
    let first = story.enters_with(Some(ana), application(1, &["42"], 1));
    assert_eq!((story.status(ana), story.place(ana).entry), (Waitlisted, Some(first)));
    assert_eq!([first, second].map(|entry| story.entry(entry).position), [Some(1), Some(2)]);
    story.does(Command::Release { hold });
    assert_eq!(story.offered(), [first]);
}

#[test]
fn the_waitlist_is_no_way_ahead_of_the_line() {
    let mut story = Story::new(&[("42", 0)], |sale| {
        (sale.opens_at, sale.line.reveal_delay) = (Some(START + secs(60)), secs(5))
    });
    let wish = || application(1, &["42"], 1);
    assert!(matches!(story.tries_entering(None, wish()), Err(Refusal::NotOpen(_))));
    story.passes(secs(60));
    assert!(matches!(story.tries_entering(None, wish()), Err(Refusal::NotYourTurn(_))));
    let place = story.joins();
    assert!(!story.place(place).can_wait);
    for wish in [wish(), application(1, &["hidden"], 1)] {
        assert!(matches!(story.tries_entering(Some(place), wish), Err(Refusal::NotYourTurn(_))));
    }
    let Outcome::Entered(shops) =
        story.does(Command::EnterFor { application: application(2, &["42"], 1) })
    else {
        panic!()
    };
    story.passes(secs(5));
    assert!(story.place(place).can_wait);
    story.enters_with(Some(place), wish());
    assert_eq!(story.entry(shops).position, Some(2));
}

#[test]
fn a_free_unit_goes_to_the_best_rank_whether_place_or_entry() {
    let mut story = Story::with_stock(0);
    let [ana, bia, caio] = story.crowd(3)[..] else { panic!() };
    let entry = story.enters_with(Some(bia), application(1, &["42"], 1));
    let restock = || Command::Restock { item: "42".into(), quantity: 1 };
    story.does(restock());
    assert_eq!((story.choosers(&[ana, caio]), story.offered()), (vec![ana], vec![]));
    story.does(restock());
    assert_eq!((story.choosers(&[ana, caio]), story.offered()), (vec![ana], vec![entry]));
    story.does(restock());
    assert_eq!(story.choosers(&[ana, caio]), [ana, caio]);
}

#[test]
fn a_stalled_line_does_not_keep_from_an_entry_what_it_does_not_want() {
    let mut story = Story::new(&[("41", 0), ("42", 2)], |sale| sale.line.max_active = 1);
    story.newcomer_holds();
    story.joins_wanting(&["42"]);
    let place = story.joins();
    let entry = story.enters_with(Some(place), application(1, &["41"], 1));
    story.does(Command::Restock { item: "41".into(), quantity: 1 });
    assert_eq!(story.offered(), [entry]);
}

#[test]
fn a_chooser_cannot_click_away_what_a_paused_entry_ahead_waits_for() {
    let mut story = Story::new(&[("41", 0), ("42", 0)], |_| {});
    let [ana, bia] = story.crowd(2)[..] else { panic!() };
    let entry = story.enters_with(Some(ana), application(1, &["42"], 1));
    story.does(Command::Restock { item: "41".into(), quantity: 1 });
    story.does(Command::Pause);
    story.does(Command::Restock { item: "42".into(), quantity: 1 });
    assert!(matches!(story.tries_holding(bia, &[("42", 1)]), Err(Refusal::OutOfStock { .. })));
    assert!(story.shop_holds(&[("42", 1)], &[]).is_err() && story.offered().is_empty());
    story.does(Command::Resume);
    assert_eq!(story.offered(), [entry]);
}

#[test]
fn a_lapsed_place_lets_an_entry_behind_it_go_first() {
    let mut story = Story::with_stock(1);
    let (ana, _) = story.newcomer_holds();
    let bia = story.joins();
    let entry = story.enters_with(Some(bia), application(1, &["42"], 1));
    story.passes_with(secs(90), &[ana]);
    assert_eq!((story.status(ana), story.offered()), (Standby, vec![entry]));
    assert_eq!(story.offer_time_left(entry), mins(5), "someone present waits in line");
}

#[test]
fn what_can_be_had_now_is_refused() {
    let mut story = Story::sold_out(|_| {});
    story.frees(1);
    let refusal = story.tries_entering(None, application(1, &["42"], 1));
    assert_eq!(refusal, Err(Refusal::InStock { item: "42".into() }));
}

#[test]
fn a_second_try_sends_the_link_again_a_few_times_a_day() {
    let mut story = Story::sold_out(|_| {});
    story.uses(&[("mail", Medium::Email)]);
    let entry = story.enters(1);
    let mut again = application(2, &["42"], 1);
    again.people.push(PersonId([1; 16]));
    for _ in 0..10 {
        let command = Command::Enter { place: None, application: again.clone() };
        assert_eq!(story.keyed(command, key(1, 1)), Ok(Outcome::AlreadyEntered(entry)));
    }
    assert_eq!(story.sends("mail"), ["entry.joined", "entry.link", "entry.link", "entry.link"]);
    story.passes(Span::hours(24));
    story.tries_entering(None, again).unwrap();
    assert_eq!(story.sends("mail"), ["entry.link"]);
}

#[test]
fn bad_applications_name_their_field() {
    let mut story = Story::sold_out(|sale| sale.per_person = 4);
    let good = || application(1, &["42"], 2);
    for (field, bad) in [
        ("wants", application(1, &[], 1)),
        ("wants", application(1, &["43"], 1)),
        ("quantity", application(1, &["42"], 0)),
        ("min_quantity", down_to(3, good())),
        ("min_quantity", down_to(0, good())),
        ("priority", Application { priority: 1_001, ..good() }),
    ] {
        assert!(
            matches!(story.tries_entering(None, bad), Err(Refusal::Invalid { field: named, .. }) if named == field)
        );
    }
    assert!(matches!(
        story.tries_entering(None, application(1, &["42"], 5)),
        Err(Refusal::LimitReached { .. })
    ));
}

#[test]
fn confirming_keeps_the_rank_and_not_confirming_ends_the_entry() {
    let mut story = Story::sold_out(|sale| sale.waitlist.confirm = true);
    story.uses(&[("mail", Medium::Email)]);
    let [ana, bia, caio] = story.list(3)[..] else { panic!() };
    story.frees(1);
    assert_eq!((story.sends("mail"), story.offered()), (vec!["entry.unconfirmed"; 3], vec![]));
    story.does(Command::Pause);
    story.does(Command::ConfirmEntry { entry: caio });
    story.does(Command::ConfirmEntry { entry: bia });
    story.does(Command::Resume);
    assert_eq!(story.offered(), [bia]);
    let by_phone =
        Application { reach: Reach::from_iter([Medium::Sms]), ..application(9, &["42"], 1) };
    assert!(
        matches!(story.tries_entering(None, by_phone), Err(Refusal::Invalid { field, .. }) if field == "email")
    );
    story.passes(Span::hours(24));
    assert_eq!(story.entry(ana).ending, Some(EntryEnding::Unconfirmed));
}

#[test]
fn priority_beats_rank_until_a_miss() {
    let mut story = Story::sold_out(|_| {});
    let [ana, bia] = story.list(2)[..] else { panic!() };
    story.does(Command::SetPriority { entry: bia, priority: 5 });
    assert_eq!([ana, bia].map(|entry| story.entry(entry).position), [Some(2), Some(1)]);
    story.frees(1);
    story.declines(bia, true);
    assert_eq!(story.offered(), [ana]);
}

#[test]
fn too_many_recent_no_shows_rank_behind_everyone() {
    let mut story = Story::sold_out(|_| {});
    let with = |person, no_shows| Application { no_shows, ..application(person, &["42"], 1) };
    let often = story.enters_with(None, with(1, vec![START; 3]));
    let twice = story.enters_with(None, with(2, vec![START; 2]));
    let long_ago = story.enters_with(None, with(3, vec![START - Span::days(180); 3]));
    let positions =
        |story: &Story| [often, twice, long_ago].map(|entry| story.entry(entry).position.unwrap());
    assert_eq!(positions(&story), [3, 1, 2]);
    story.does(Command::CountNoShows { people: vec![PersonId([2; 16])], no_shows: vec![START; 3] });
    assert_eq!(positions(&story), [2, 3, 1]);
}

#[test]
fn a_position_counts_those_wanting_the_first_choice_and_the_estimate_needs_evidence() {
    let mut story = Story::new(&[("41", 0), ("42", 0)], |sale| sale.line.enabled = false);
    story.enters_with(None, application(9, &["41"], 1));
    story.list(4);
    let entry = story.enters_with(None, application(8, &["42", "41"], 1));
    assert_eq!((story.entry(entry).position, story.entry(entry).estimate), (Some(5), None));
    for _ in 0..3 {
        story.passes(mins(2));
        story.does(Command::Restock { item: "42".into(), quantity: 1 });
    }
    assert_eq!(
        (story.entry(entry).position, story.entry(entry).estimate),
        (Some(2), Some(mins(4)))
    );
}

#[test]
fn an_import_into_a_sale_sold_elsewhere_offers_nothing_until_a_return() {
    let mut story = Story::sold_out(|_| {});
    story.uses(&[("mail", Medium::Email)]);
    let import = |people: &[u8], may_offer| Command::Import {
        applications: people.iter().map(|&person| application(person, &["42"], 1)).collect(),
        part: ImportPart::WHOLE,
        may_offer,
    };
    assert_eq!(story.does(import(&[1, 2, 1], false)), Outcome::Counted(2));
    assert!(story.offered().is_empty() && story.owed("mail").is_empty());
    story.does(Command::LeaveWaitlist { entry: EntryNumber(2) });
    assert_eq!(story.does(import(&[1, 2], false)), Outcome::Counted(0));
    story.frees(2);
    assert_eq!(story.offered(), [EntryNumber(1)]);
    assert_eq!(story.tries(import(&[3, 4], false)), Err(Refusal::WouldOffer { offers: 1 }));
    assert_eq!(story.does(import(&[3, 4], true)), Outcome::Counted(2));

    let applications = vec![application(5, &["42"], 1), application(6, &["43"], 1)];
    assert!(
        story
            .tries(Command::Import { applications, part: ImportPart::WHOLE, may_offer: true })
            .is_err()
    );
    assert_eq!(story.sale.entries_behind(story.now, None).count(), 4);
}

#[test]
fn removing_a_person_ends_their_entry_and_passes_on_its_offer() {
    let mut story = Story::sold_out(|_| {});
    let [ana, bia] = story.list(2)[..] else { panic!() };
    story.frees(1);
    story.does(Command::RemovePeople { people: vec![PersonId([1; 16])] });
    assert_eq!((story.entry(ana).ending, story.offered()), (Some(EntryEnding::Removed), vec![bia]));
    story.passes(Span::days(91));
    assert!(story.sale.entry(story.now, ana).is_none());
    assert!(story.sale.stats().entries.contains(&(EntryStatus::Left, 1)));
}

#[test]
fn a_payment_goes_on_when_its_entry_is_removed_and_does_not_bring_it_back() {
    for pays in [true, false] {
        let mut story = Story::sold_out(|_| {});
        let [ana, bia] = story.list(2)[..] else { panic!() };
        story.frees(1);
        let hold = story.accepts(ana);
        story.starts_payment(hold, None).unwrap();
        story.does(Command::RemovePeople { people: vec![PersonId([1; 16])] });
        assert_eq!((story.hold(hold).status, story.offered()), (HoldStatus::Paying, vec![]));
        if pays {
            assert_eq!(story.pays(hold, "pix"), Confirmation::Sold);
        }
        story.passes(mins(13));
        assert_eq!((story.entry(ana).status, story.offered() == [bia]), (EntryStatus::Left, !pays));
    }
}

#[test]
fn an_entry_is_given_no_estimate_for_units_that_it_missed() {
    let mut story = Story::sold_out(|_| {});
    let list = story.list(8);
    for &entry in &list[..6] {
        story.passes(secs(60));
        story.frees(1);
        let hold = story.accepts(entry);
        story.pays(hold, "paid");
    }
    story.frees(1);
    assert!(story.entry(list[7]).estimate.is_some());
    story.declines(list[6], true);
    assert_eq!((story.entry(list[6]).position, story.entry(list[6]).estimate), (Some(1), None));
}
