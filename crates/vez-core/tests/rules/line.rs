use crate::story::*;

#[test]
fn the_silent_are_passed_with_no_operator() {
    let mut story = Story::new(&[("42", 100)], |sale| {
        sale.line.max_active = 10;
        sale.line.choose_time = Span::minutes(10);
    });
    let crowd = story.crowd(30);
    story.passes_with(Span::minutes(3), &crowd[20..]);
    for &place in &crowd[..10] {
        story.buys(place, "42");
    }
    assert_eq!(story.choosers(&crowd), crowd[20..]);
    assert_eq!(story.count(Standby), 10);
}

#[test]
fn the_counts_by_state_add_up() {
    let mut story = Story::with_stock(10);
    story.does(Command::Pause);
    let crowd = story.crowd(6);
    story.passes_with(Span::hours(1), &crowd[2..]);
    story.does(Command::Resume);
    assert_eq!([Waiting, Expired, Choosing].map(|status| story.count(status)), [0, 2, 4]);
    assert_eq!(story.sale.stats().places.iter().map(|(_, count)| count).sum::<u64>(), 6);
}

#[test]
fn polling_faster_gains_nothing() {
    let turns = |eager_polls: u64| {
        let mut story = Story::new(&[("42", 100)], |sale| sale.line.admit_rate = per_second(1));
        let crowd = story.crowd(10);
        for _ in 0..10 {
            story.hears(&crowd);
            for _ in 0..eager_polls {
                story.passes(Span(1000 / eager_polls));
                story.hears(&crowd[7..8]);
            }
        }
        let turns = story.events().filter(|event| matches!(event, Event::TurnGiven { .. }));
        turns.cloned().collect::<Vec<_>>()
    };
    assert_eq!(turns(1).len(), 10);
    assert_eq!(turns(100), turns(1));
}

#[test]
fn back_after_ten_minutes_of_silence_is_next() {
    let mut story = Story::new(&[("42", 100)], |sale| {
        sale.line.max_active = 1;
        sale.line.choose_time = Span::minutes(7);
    });
    let [_, sleeper, third, fourth] = story.crowd(4)[..] else { panic!() };
    story.passes_with(Span::minutes(10), &[third, fourth]);
    assert_eq!([story.status(sleeper), story.status(third)], [Standby, Choosing]);

    story.hears(&[sleeper]);
    assert_eq!(story.place(sleeper).standby_reason, Some(StandbyReason::Next));
    story.buys(third, "42");
    assert_eq!([story.status(sleeper), story.status(fourth)], [Choosing, Waiting]);
}

#[test]
fn joining_again_with_a_live_place_gives_that_place() {
    let mut story = Story::with_stock(0);
    let place = story.joins();
    assert_eq!(
        story.does(Command::Join { current: Some(place), credentials: None }),
        Outcome::Place(place)
    );
    story.does(Command::Leave { place });
    assert_eq!(
        story.does(Command::Join { current: Some(place), credentials: None }),
        Outcome::Joined(Number(2))
    );
}

#[test]
fn the_position_is_exact_and_only_for_the_waiting() {
    let mut story = Story::new(&[("42", 100)], |sale| sale.line.max_active = 1);
    let crowd = story.crowd(5);
    let positions =
        |story: &Story| crowd.iter().map(|&place| story.place(place).position).collect::<Vec<_>>();
    assert_eq!(positions(&story), [None, Some(1), Some(2), Some(3), Some(4)]);
    story.does(Command::Leave { place: crowd[2] });
    assert_eq!(positions(&story), [None, Some(1), None, Some(2), Some(3)]);
}

#[test]
fn a_place_that_left_gets_no_turn() {
    let mut story = Story::new(&[("42", 5)], |sale| sale.line.max_active = 1);
    let [first, leaver] = story.crowd(2)[..] else { panic!() };
    story.does(Command::Leave { place: leaver });
    story.buys(first, "42");
    story.hears(&[leaver]);
    assert_eq!(story.status(leaver), Left);
    assert!(matches!(story.tries_holding(leaver, &[("42", 1)]), Err(Refusal::NotYourTurn(_))));
}

#[test]
fn a_pause_saves_up_one_second_of_turns_at_most() {
    let mut story = Story::new(&[("42", 500)], |sale| sale.line.admit_rate = per_second(20));
    story.does(Command::Pause);
    story.crowd(100);
    story.passes(secs(60));
    assert_eq!(story.count(Choosing), 0);
    story.does(Command::Resume);
    assert_eq!(story.count(Choosing), 20);
    story.passes(Span(49));
    assert_eq!(story.count(Choosing), 20);
    story.passes(Span(1));
    assert_eq!(story.count(Choosing), 21);
}

#[test]
fn a_changed_rate_takes_effect_at_once() {
    let hourly = AdmitRate::Fixed(Rate { count: 1, per: Span::hours(1) });
    let mut story = Story::new(&[("42", 500)], |sale| sale.line.admit_rate = hourly);
    story.crowd(200);
    assert_eq!(story.count(Choosing), 1);
    story.reconfigures(|sale| sale.line.admit_rate = per_second(100)).unwrap();
    assert_eq!(story.count(Choosing), 100);
    story.reconfigures(|sale| sale.line.admit_rate = per_second(1)).unwrap();
    story.passes(secs(3));
    assert_eq!(story.count(Choosing), 103);
}

#[test]
fn the_auto_rate_is_slots_over_the_mean_checkout_time() {
    let mut story = Story::new(&[("42", 50)], |sale| sale.line.admit_rate = AdmitRate::Auto);
    assert_eq!(story.sale.stats().turns_per_minute.round(), 67.0);
    let crowd = story.crowd(50);
    story.passes(secs(30));
    assert_eq!(story.count(Choosing), 34);

    let holds: Vec<_> = crowd[..30].iter().map(|&place| story.holds(place, "42")).collect();
    story.passes(secs(15));
    for hold in holds {
        story.pays(hold, "paid");
    }
    let stats = story.sale.stats();
    assert!((secs(15)..secs(20)).contains(&stats.mean_checkout), "{stats:?}");
    assert!(stats.turns_per_minute > 150.0);
}

#[test]
fn choosers_without_wants_are_limited_by_the_free_units() {
    for (choosers_per_unit, choosing) in [(1, 3), (2, 6)] {
        let mut story = Story::new(&[("41", 1), ("42", 2)], |sale| {
            sale.line.choosers_per_unit = choosers_per_unit
        });
        story.crowd(10);
        assert_eq!([story.count(Choosing), story.count(Waiting)], [choosing, 10 - choosing]);
    }
}

#[test]
fn everyone_is_told_when_all_is_held_and_when_all_is_sold() {
    let mut story = Story::with_stock(5);
    let crowd = story.crowd(105);
    assert!(!story.place(crowd[10]).unlikely && story.place(crowd[104]).unlikely);
    let holds: Vec<_> = crowd[..5].iter().map(|&place| story.holds(place, "42")).collect();
    assert!(
        crowd[5..]
            .iter()
            .all(|&place| story.place(place).sale.availability == Availability::AllHeld)
    );
    for hold in holds {
        story.pays(hold, "paid");
    }
    for &place in &crowd[5..] {
        let view = story.place(place);
        assert_eq!((view.status, view.sale.availability), (Waiting, Availability::SoldOut));
        assert!(view.unlikely && view.estimate.is_none() && view.choices.unwrap()[0].sold_out);
    }
}

#[test]
fn the_estimate_comes_from_the_measured_pace() {
    let mut story = Story::new(&[("42", 500)], |sale| sale.line.admit_rate = per_second(2));
    let last = *story.crowd(100).last().unwrap();
    assert_eq!(story.place(last).estimate, None);
    story.passes(secs(19));
    let view = story.place(last);
    assert_eq!((view.position, view.estimate), (Some(60), Some(secs(30))));
    story.does(Command::Pause);
    assert_eq!(story.place(last).estimate, None);
}

#[test]
fn polls_are_frequent_at_the_front_and_rare_at_the_back() {
    let mut story = Story::with_stock(0);
    let crowd = story.crowd(3000);
    let polls = [0, 500, 2999].map(|index| story.place(crowd[index]).poll_after.unwrap());
    assert_eq!(polls, [secs(1), secs(11), secs(30)]);
    story.reconfigures(|sale| sale.line.away_after = secs(6)).unwrap();
    assert_eq!(story.place(crowd[2999]).poll_after, Some(secs(2)));
}

#[test]
fn in_a_plain_waiting_room_the_turn_is_the_visit() {
    let mut story = Story::new(&[], |sale| {
        sale.line.max_active = 1;
        sale.line.reveal_delay = secs(5);
    });
    let [first, second] = story.crowd(2)[..] else { panic!() };
    assert_eq!([story.status(first), story.status(second)], [Choosing, Waiting]);
    assert!(story.place(first).choices.is_none() && !story.place(second).unlikely);
    story.passes(Span::minutes(2));
    assert_eq!([story.status(first), story.status(second)], [Expired, Choosing]);
}
