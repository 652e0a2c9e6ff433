//! Reusable items: tables for parties, and bicycles. The story starts on a Friday, at 08:00 UTC.

use HostStep::*;
use PartyStatus as Party;

use crate::story::*;
use crate::waiting_story::mins;

const DELAY: Span = Span::seconds(10);

/// Each item's id is its seats. Without seats, the id is "bike".
fn hosted(items: &[(&str, u32)], adjust: impl FnOnce(&mut Settings)) -> Story {
    Story::new(items, |sale| {
        for item in &mut sale.items {
            (item.reusable, item.seats) = (true, item.id.parse().ok());
        }
        (sale.line.enabled, sale.per_person) = (false, 4);
        (sale.waitlist.offer_time, sale.waitlist.max_skips) = (mins(5), 0);
        adjust(sale);
    })
}

fn hours(from: u16, to: u16) -> Vec<TimeRange> {
    vec![TimeRange { from: from * 60, to: to * 60 }]
}

impl Story {
    fn asks(&self, size: u32, reach: Reach) -> Application {
        let people = vec![PersonId((self.journal.len() as u128).to_be_bytes())];
        Application {
            people,
            reach,
            wish: Wish::Party { size, item: None },
            ..Application::default()
        }
    }

    fn guest_tries(&mut self, size: u32) -> Result<Outcome, Refusal> {
        self.tries_entering(None, self.asks(size, Reach::from_iter([Medium::Sms])))
    }

    #[track_caller]
    fn guest(&mut self, size: u32) -> EntryNumber {
        let Outcome::Entered(entry) = self.guest_tries(size).unwrap() else { panic!() };
        entry
    }

    #[track_caller]
    fn host_adds(&mut self, size: u32) -> EntryNumber {
        let application = self.asks(size, Reach::default());
        let Outcome::Entered(entry) = self.does(Command::EnterFor { application }) else {
            panic!()
        };
        entry
    }

    fn host_tries(&mut self, entry: EntryNumber, step: HostStep) -> Result<Outcome, Refusal> {
        self.tries(Command::Host { entry, step, item: None })
    }

    #[track_caller]
    fn host(&mut self, entry: EntryNumber, step: HostStep) {
        self.host_tries(entry, step).unwrap();
    }

    #[track_caller]
    fn seated(&mut self, size: u32) -> EntryNumber {
        let entry = self.host_adds(size);
        self.host(entry, Seat);
        entry
    }

    fn party(&self, entry: EntryNumber) -> PartyView {
        self.entry(entry).party.unwrap()
    }

    fn statuses<const N: usize>(&self, entries: [EntryNumber; N]) -> [Party; N] {
        entries.map(|entry| self.party(entry).status)
    }

    fn table_of(&self, entry: EntryNumber) -> String {
        self.party(entry).item.map(|label| label.id.clone()).unwrap_or_default()
    }

    fn resizes(&mut self, entry: EntryNumber, size: u32) {
        self.does(Command::ChangeWants { entry, wish: Wish::Party { size, item: None } });
    }

    fn minutes_left(&self, entry: EntryNumber) -> u64 {
        self.entry(entry).estimate.unwrap().0 / mins(1).0
    }
}

#[test]
fn a_party_gets_the_smallest_free_table_that_fits() {
    let mut story = hosted(&[("6", 1), ("2", 1), ("4", 1)], |_| {});
    let parties = [3, 1, 2].map(|size| story.guest(size));
    assert_eq!(parties.map(|party| story.table_of(party)), ["4", "2", "6"]);
    for size in [0, 7] {
        assert_eq!(story.guest_tries(size), Err(Refusal::invalid("size", "must be from 1 to 6")));
    }
}

#[test]
fn a_couple_gets_a_larger_table_only_if_no_waiting_party_needs_it() {
    let mut story = hosted(&[("2", 1), ("4", 1)], |_| {});
    let [_, at_four] = [2, 4].map(|size| story.seated(size));
    let [couple, three, four] = [2, 3, 4].map(|size| story.guest(size));
    assert_eq!(
        [couple, three, four].map(|party| story.entry(party).position),
        [Some(1), Some(1), Some(2)]
    );
    let mut sitting = at_four;
    for next in [three, four, couple] {
        story.host(sitting, Free);
        assert_eq!((story.party(next).status, story.table_of(next)), (Party::Next, "4".into()));
        story.host(next, Seat);
        sitting = next;
    }
}

#[test]
fn bicycles_are_saved_for_a_group_however_long_that_takes() {
    let mut story = hosted(&[("bike", 3)], |_| {});
    let out = [1, 1, 1].map(|size| story.seated(size));
    let (group, single) = (story.guest(3), story.guest(1));
    for rider in out {
        assert_eq!(story.statuses([group, single]), [Party::Waiting; 2]);
        story.passes(mins(40));
        story.host(rider, Free);
    }
    story.host(group, Seat);
    assert_eq!(story.units("bike"), [0, 0, 3, 0, 0]);
    story.host(group, Free);
    assert_eq!(story.units("bike"), [2, 1, 0, 0, 0]);
    assert_eq!(story.guest_tries(4), Err(Refusal::invalid("size", "must be from 1 to 3")));
}

#[test]
fn the_time_to_show_up_runs_from_the_message_and_then_the_table_passes_on() {
    let mut story = hosted(&[("2", 1)], |_| {});
    story.uses(&[("sms", Medium::Sms)]);
    let (first, second) = (story.guest(2), story.guest(2));
    assert!(!story.owed("sms")[0].is_news_to_its_person(), "it is about to be called");
    story.sends("sms");
    story.passes(DELAY);
    assert_eq!(story.party(first).status, Party::Calling);
    story.passes(mins(20));
    assert_eq!(story.party(first).status, Party::ToCall, "our failure costs it nothing");
    assert_eq!(story.sends("sms"), ["offer.made"]);
    assert_eq!(story.party(first).called_until, Some(story.now + mins(5)));
    story.passes(mins(5));
    assert_eq!(story.statuses([first, second]), [Party::NoShow, Party::Next]);
    assert_eq!(story.sends("sms"), ["offer.missed"]);
}

#[test]
fn a_party_with_no_contact_waits_for_the_host_even_if_a_webhook_is_told() {
    let mut story = hosted(&[("2", 1)], |_| {});
    story.uses(&[("hook", Medium::Webhook), ("sms", Medium::Sms)]);
    let party = story.host_adds(2);
    story.passes(DELAY);
    story.sends("hook");
    story.passes(mins(30));
    assert_eq!(story.party(party).status, Party::ToCall);
    story.host(party, Call);
    assert_eq!(story.party(party).called_until, Some(story.now + mins(5)));
}

#[test]
fn the_host_seats_out_of_turn_and_the_other_party_keeps_its_rank() {
    let mut story = hosted(&[("2", 2)], |_| {});
    let called = story.guest(2);
    story.passes(DELAY);
    let [next, last, friend] = [2, 2, 2].map(|size| story.guest(size));
    story.host(friend, Seat);
    assert_eq!(
        story.statuses([called, next, friend]),
        [Party::ToCall, Party::Waiting, Party::Seated]
    );
    assert_eq!([next, last].map(|party| story.entry(party).position), [Some(1), Some(2)]);
    story.host(called, Seat);
    assert_eq!(
        story.host_tries(last, Seat),
        Err(Refusal::OutOfStock { item: "2".into(), available: 0 })
    );
    story.host(called, Seat);
    assert!(story.host_tries(called, NoShow).is_err() && story.host_tries(last, Free).is_err());
    assert!(
        story.tries(Command::LeaveWaitlist { entry: called }).is_err(),
        "only the host frees a table"
    );
}

#[test]
fn each_step_can_be_undone_and_a_quick_undo_sends_nothing() {
    let mut story = hosted(&[("2", 1)], |_| {});
    story.uses(&[("sms", Medium::Sms)]);
    let sitting = story.seated(2);
    let (first, second) = (story.guest(2), story.guest(2));
    story.sends("sms");
    let undo = |story: &mut Story, entry, step| story.tries(Command::Undo { entry, step });

    story.passes(mins(30));
    story.host(sitting, Free);
    undo(&mut story, sitting, Free).unwrap();
    story.passes(mins(1));
    assert_eq!(story.statuses([sitting, first]), [Party::Seated, Party::Waiting]);
    assert_eq!((story.party(sitting).seated_at, story.owed("sms").len()), (Some(START), 0));

    story.host(sitting, Free);
    for step in [NoShow, Leave] {
        story.host(first, step);
        assert_eq!(story.party(second).status, Party::Next);
        undo(&mut story, first, step).unwrap();
        assert_eq!(story.statuses([first, second]), [Party::Next, Party::Waiting]);
        assert!(undo(&mut story, first, step).is_err());
    }
    for step in [Call, Seat] {
        story.host(second, step);
        undo(&mut story, second, step).unwrap();
        assert_eq!(story.statuses([first, second]), [Party::Next, Party::Waiting]);
    }
    story.host(first, Seat);
    assert!(matches!(undo(&mut story, sitting, Free), Err(Refusal::OutOfStock { .. })));
    undo(&mut story, second, Add).unwrap();
    assert_eq!(story.sale.day_summary(story.now, None).unwrap().parties, 2);
}

#[test]
fn a_late_party_keeps_its_rank_while_others_go_first() {
    let mut story = hosted(&[("2", 1)], |_| {});
    let [late, next, last] = [2, 2, 2].map(|size| story.guest(size));
    story.passes(DELAY);
    story.does(Command::SetLate { entry: late, late: true });
    assert_eq!(story.statuses([late, next]), [Party::Late, Party::Next]);
    story.host(next, Seat);
    story.passes(mins(10));
    story.host(next, Free);
    assert_eq!(story.statuses([late, last]), [Party::Next, Party::Waiting]);
    for is_late in [true, false, true, false] {
        story.does(Command::SetLate { entry: late, late: is_late });
    }
    assert!(matches!(
        story.tries(Command::SetLate { entry: late, late: true }),
        Err(Refusal::LimitReached { .. })
    ));
}

#[test]
fn a_party_that_changes_size_keeps_its_rank_and_a_table_that_still_fits() {
    let mut story = hosted(&[("2", 1), ("4", 1)], |_| {});
    let (sitting, party, four) = (story.seated(4), story.guest(1), story.guest(4));
    story.resizes(party, 2);
    assert_eq!(story.table_of(party), "2");
    story.resizes(party, 3);
    assert_eq!((story.entry(party).position, story.entry(four).position), (Some(1), Some(2)));
    assert!(story.party(party).quoted > Some(mins(30)), "it was quoted again");
    story.host(sitting, Free);
    assert_eq!(story.table_of(party), "4");
}

#[test]
fn quotes_follow_the_sitting_tables_and_what_was_learned_and_the_host_overrides_them() {
    let mut story = hosted(&[("2", 1)], |_| {});
    let (sitting, party) = (story.seated(2), story.guest(2));
    assert!((50..=70).contains(&story.minutes_left(party)));
    story.passes(mins(45));
    assert!((12..=28).contains(&story.minutes_left(party)));
    story.does(Command::Quote { entry: party, wait: mins(40) });
    story.passes(mins(10));
    assert_eq!((story.minutes_left(party), story.party(party).quoted), (30, Some(mins(85))));
    story.host(party, Leave);
    story.host(sitting, Free);

    for _ in 0..20 {
        let quick = story.seated(2);
        story.passes(mins(20));
        story.host(quick, Free);
    }
    story.passes(Span::days(1));
    let (_, tomorrow) = (story.seated(2), story.guest(2));
    assert!((17..=28).contains(&story.minutes_left(tomorrow)));
}

#[test]
fn each_service_starts_empty_and_guests_join_only_within_the_hours() {
    let mut story = hosted(&[("2", 1)], |sale| {
        sale.time_zone = "America/Sao_Paulo".into();
        sale.hours = Some(OpeningHours {
            fri: hours(18, 1),
            sat: [hours(12, 15), hours(18, 23)].concat(),
            ..Default::default()
        });
    });
    let local = |hour: u64| START + Span::hours(hour - 5);
    story.uses(&[("sms", Medium::Sms)]);
    assert!(matches!(story.guest_tries(2), Err(Refusal::NotOpen(_))));
    assert_eq!(story.sale.host_list(story.now).unwrap().next_opening, Some(local(18)));

    story.passes(local(17).since(story.now));
    let early = story.seated(2);
    story.passes(local(24).since(story.now));
    let waiting = story.guest(2);
    story.sends("sms");
    story.passes(Span::hours(3));
    assert!(story.guest_tries(2).is_err());
    assert_eq!(story.statuses([early, waiting]), [Party::Seated, Party::Waiting]);
    story.passes(Span::hours(1));
    assert_eq!(
        (story.statuses([early, waiting]), story.units("2")),
        ([Party::Done, Party::Closed], [1, 0, 0, 0, 0])
    );
    assert!(story.owed("sms").iter().all(|notice| !notice.is_news_to_its_person()));
    assert!(story.tries(Command::Undo { entry: early, step: Free }).is_err());

    story.passes(local(24 + 12).since(story.now));
    story.guest(2);
    let list = story.sale.host_list(story.now).unwrap();
    assert_eq!(
        (list.live.len(), list.recent.len(), list.clears_at),
        (1, 0, Some(local(24 + 16) + mins(30)))
    );
    assert_eq!(list.items[0].usual, mins(60), "a forgotten table teaches nothing");
}

#[test]
fn new_hours_do_not_clear_the_list_and_a_night_of_downtime_does() {
    let mut story = hosted(&[("2", 1)], |_| {});
    let party = story.seated(2);
    story.passes(Span::hours(11));
    story
        .reconfigures(|sale| {
            sale.hours = Some(OpeningHours { fri: hours(18, 23), ..Default::default() })
        })
        .unwrap();
    assert_eq!(story.party(party).status, Party::Seated);
    story.restarts_after(Span::hours(20));
    assert_eq!(story.party(party).status, Party::Done);
}

#[test]
fn the_summary_counts_each_day_and_details_expire_a_day_after_the_party() {
    let mut story = hosted(&[("4", 1)], |_| {});
    let sitting = story.seated(4);
    let [served, gone, absent] = [3, 2, 2].map(|size| story.guest(size));
    story.does(Command::Quote { entry: served, wait: mins(40) });
    story.passes(mins(30));
    story.does(Command::LeaveWaitlist { entry: gone });
    story.host(absent, NoShow);
    story.host(sitting, Free);
    story.host(served, Seat);
    story.host(served, Free);
    let is_kept = |story: &Story| {
        let mut people = [story.entry(served).person.unwrap()].into();
        story.sale.records(story.now).unwrap().remove_needed(&mut people);
        people.is_empty()
    };
    story.passes(Span::hours(23));
    assert!(is_kept(&story));
    story.passes(Span::hours(1));
    assert!(!is_kept(&story));

    story.guest(2);
    let today = story.sale.day_summary(story.now, None).unwrap();
    let day = story.sale.day_summary(story.now, Some(today.dates[1])).unwrap();
    assert_eq!((today.parties, today.unserved), (1, 1));
    assert_eq!(
        [day.parties, day.seated, day.guests, day.walk_aways, day.no_shows],
        [4, 2, 7, 1, 1]
    );
    assert_eq!(
        (day.waits.len(), day.waits[0].quoted, day.waits[0].waited),
        (1, mins(40), mins(30))
    );
}

#[test]
fn nothing_is_sold_and_guests_leave_room_for_the_host() {
    let mut story = hosted(&[("2", 1)], |_| {});
    let party = story.guest(2);
    story.passes(DELAY);
    assert!(
        story.tries_accepting(party, 1).is_err() && story.shop_holds(&[("2", 1)], &[]).is_err()
    );
    assert!(story.reconfigures(|sale| sale.items[0].seats = None).is_err());
    assert!(story.tries(Command::Restock { item: "2".into(), quantity: 1_000 }).is_err());
    (1..limits::MAX_GUEST_PARTIES).for_each(|_| _ = story.guest(2));
    assert!(matches!(story.guest_tries(2), Err(Refusal::LimitReached { .. })));
    story.host_adds(2);
}

#[test]
fn a_party_that_shrinks_gives_up_a_table_that_a_larger_one_needs() {
    let mut story = hosted(&[("2", 1), ("4", 1)], |_| {});
    let [_, at_four] = [2, 4].map(|size| story.seated(size));
    let (couple, four) = (story.guest(2), story.guest(4));
    story.resizes(couple, 3);
    story.host(at_four, Free);
    story.passes(DELAY);
    story.resizes(couple, 1);
    assert_eq!(story.statuses([couple, four]), [Party::Waiting, Party::Next]);
    assert!(story.sale.day_summary(story.now, None).unwrap().waits.is_empty(), "its wait goes on");
    (2..limits::MAX_RESIZES).for_each(|turn| story.resizes(couple, 2 - u32::from(turn % 2)));
    assert!(
        story
            .tries(Command::ChangeWants {
                entry: couple,
                wish: Wish::Party { size: 2, item: None }
            })
            .is_err()
    );
}

#[test]
fn a_party_whose_messages_are_capped_is_left_to_the_host() {
    let mut story = hosted(&[("2", 1)], |_| {});
    story.uses(&[("sms", Medium::Sms)]);
    let party = story.guest(2);
    story.reports("sms", Delivery::Failed(FailureKind::Capped.into()));
    story.passes(DELAY);
    assert_eq!((story.party(party).status, story.owed("sms").len()), (Party::ToCall, 0));

    let application = story.asks(2, Reach::from_iter([Medium::Sms]));
    story.does(Command::ChangeContacts { entry: party, application });
    assert_eq!((story.sends("sms"), story.table_of(party)), (vec!["entry.link"], "2".into()));
}

#[test]
fn undoing_a_call_in_turn_only_stops_the_time() {
    let mut story = hosted(&[("2", 1)], |_| {});
    story.uses(&[("sms", Medium::Sms)]);
    let party = story.guest(2);
    story.host(party, Call);
    story.sends("sms");
    story.does(Command::Undo { entry: party, step: Call });
    story.passes(mins(20));
    assert_eq!((story.party(party).status, story.owed("sms").len()), (Party::ToCall, 0));
}

#[test]
fn no_change_strands_a_waiting_party_and_downtime_does_not_keep_its_details() {
    let mut story = hosted(&[("2", 1), ("6", 1)], |_| {});
    let party = story.guest(6);
    story.does(Command::SetLate { entry: party, late: true });
    assert!(story.reconfigures(|sale| sale.items.truncate(1)).is_err());
    assert!(story.tries(Command::SetStock { item: "6".into(), stock: 0, force: false }).is_err());
    story.host(party, Leave);
    story.reconfigures(|sale| sale.items.truncate(1)).unwrap();

    story.restarts_after(Span::days(1));
    let mut people = [story.entry(party).person.unwrap()].into();
    story.sale.records(story.now).unwrap().remove_needed(&mut people);
    assert_eq!(people.len(), 1);
}
