use crate::story::*;

fn paused(stock: &[(&str, u32)], adjust: impl FnOnce(&mut Settings)) -> Story {
    let mut story = Story::new(stock, adjust);
    story.does(Command::Pause);
    story
}

fn reserved(story: &Story, place: Number) -> Option<String> {
    story.place(place).reserved.map(|(label, _)| label.id.clone())
}

#[test]
fn the_earlier_place_gets_the_last_unit_whoever_clicks_first() {
    let mut story = paused(&[("41", 1), ("42", 1)], |_| {});
    let earlier = story.joins_wanting(&["42"]);
    let later = story.joins_wanting(&["42", "41"]);
    story.does(Command::Resume);
    assert_eq!(
        [reserved(&story, earlier), reserved(&story, later)],
        [Some("42".into()), Some("41".into())]
    );

    assert!(matches!(story.tries_holding(later, &[("42", 1)]), Err(Refusal::OutOfStock { .. })));
    assert_eq!(story.status(later), Choosing);
    story.buys(earlier, "42");
}

#[test]
fn the_one_who_wants_the_last_size_is_served_from_far_back() {
    let mut story = paused(&[("38", 1), ("42", 0)], |sale| sale.line.admit_rate = per_second(1));
    for _ in 0..5000 {
        story.joins_wanting(&["42"]);
    }
    let small_feet = story.joins_wanting(&["38"]);
    story.does(Command::Resume);
    assert_eq!((story.now, story.status(small_feet)), (START, Choosing));
    assert_eq!(story.count(Standby), 5000);
    assert_eq!(story.place(Number(1)).standby_reason, Some(StandbyReason::NoWantFree));

    story.passes(secs(1));
    story.does(Command::Restock { item: "42".into(), quantity: 1 });
    assert_eq!([story.status(Number(1)), story.status(Number(2))], [Choosing, Standby]);
}

#[test]
fn a_chooser_cannot_take_what_a_better_rank_is_about_to_be_given() {
    let mut story = paused(&[("38", 1), ("42", 0)], |sale| sale.line.max_active = 1);
    let patient = story.joins_wanting(&["42"]);
    let quick = story.joins();
    story.does(Command::Resume);
    story.does(Command::Restock { item: "42".into(), quantity: 1 });
    assert_eq!([story.status(patient), story.status(quick)], [Standby, Choosing]);

    assert!(!story.place(quick).choices.unwrap()[1].available);
    assert!(matches!(story.tries_holding(quick, &[("42", 1)]), Err(Refusal::OutOfStock { .. })));
    story.buys(quick, "38");
    assert_eq!(reserved(&story, patient), Some("42".into()));
}

#[test]
fn a_later_want_does_not_take_the_unit_that_a_chooser_was_let_in_for() {
    let mut story = paused(&[("42", 1)], |_| {});
    let undecided = story.joins();
    let decided = story.joins_wanting(&["42"]);
    story.does(Command::Resume);
    assert_eq!([story.status(undecided), story.status(decided)], [Choosing, Waiting]);
}

#[test]
fn taking_another_item_frees_the_reserved_one() {
    let mut story = paused(&[("41", 1), ("42", 1)], |_| {});
    let fickle = story.joins_wanting(&["42"]);
    let next = story.joins_wanting(&["42"]);
    story.does(Command::Resume);
    story.holds(fickle, "41");
    assert_eq!(reserved(&story, next), Some("42".into()));
}

#[test]
fn items_are_hidden_and_the_line_waits_for_the_reveal_delay() {
    let mut story = Story::new(&[("42", 5)], |sale| sale.line.reveal_delay = secs(5));
    let place = story.joins();
    story.passes(Span(4999));
    assert_eq!(story.status(place), Waiting);
    assert!(story.place(place).choices.is_none());
    assert_eq!(story.tries_wanting(place, &["42"], 1), story.tries_wanting(place, &["none"], 1));
    assert!(matches!(story.tries_wanting(place, &["42"], 1), Err(Refusal::NotYourTurn(_))));
    story.passes(Span(1));
    assert_eq!(story.status(place), Choosing);
    assert!(story.place(place).choices.is_some());
}

#[test]
fn with_reveal_turn_the_line_sees_the_items_once_one_runs_out() {
    let mut story = Story::new(&[("41", 9), ("42", 1)], |sale| {
        sale.line.reveal = Reveal::Turn;
        sale.line.max_active = 1;
    });
    let [first, second] = story.crowd(2)[..] else { panic!() };
    assert!(story.place(first).choices.is_some() && story.place(second).choices.is_none());
    story.holds(first, "42");
    assert!(story.place(second).choices.is_some());
}

#[test]
fn bad_wants_are_refused_with_their_cause() {
    let mut story = paused(&[("42", 5)], |sale| sale.per_person = 2);
    let place = story.joins();
    let mut refusal = |wants: &[&str], quantity| {
        story.tries_wanting(place, wants, quantity).unwrap_err().to_string()
    };
    assert_eq!(refusal(&["43"], 1), r#"wants: the sale has no item "43""#);
    assert_eq!(refusal(&["42", "42"], 1), r#"wants: item "42" is listed twice"#);
    assert_eq!(refusal(&["42"; 9], 1), "wants: may list at most 8 items");
    assert_eq!(refusal(&["42"], 0), "quantity: must be at least 1");
    assert_eq!(refusal(&["42"], 3), "the number of units per person is limited to 2");
}
