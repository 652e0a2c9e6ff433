//! No turn is spent on someone who is not looking.

use crate::story::*;
use crate::waiting_story::*;

#[test]
fn the_second_chance_waits_for_a_buyer_who_is_still_at_the_shop() {
    let mut story = Story::with_stock(1);
    let (place, _) = story.newcomer_holds();
    story.passes(mins(6));
    assert_eq!((story.status(place), story.units("42")), (Standby, [1, 0, 0, 0, 0]));
    story.hears(&[place]);
    story.passes(Span::ZERO);
    assert_eq!(story.place(place).expires_at, Some(story.now + mins(2)));
}

#[test]
fn a_locked_screen_in_the_lobby_loses_no_place() {
    for locked_for in [mins(10), secs(20)] {
        let mut story = Story::new(&[("42", 1)], with_lobby);
        let place = story.joins();
        story.passes(Span(mins(10).0 - locked_for.0));
        story.hears(&[place]);
        story.passes(locked_for + mins(5));
        assert_eq!(story.status(place), Standby);
        story.hears(&[place]);
        story.passes(secs(1));
        story.buys(place, "42");
    }
}

#[test]
fn a_hidden_page_neither_sees_a_turn_nor_brings_a_place_back() {
    let mut story = Story::with_stock(1);
    story.passes(secs(1));
    story.does(Command::Pause);
    let place = story.joins();
    story.passes(secs(1));
    story.does(Command::Resume);
    for (wait, status) in [(secs(60), Choosing), (secs(61), Standby)] {
        story.passes(wait);
        let urgency = story.sale.poll_urgency(story.now, place, Attention::Hidden);
        assert_eq!((story.status(place), urgency), (status, PollUrgency::Never));
    }
}

#[test]
fn unseen_turns_come_back_only_a_few_times() {
    let mut story = Story::with_stock(1);
    story.does(Command::Pause);
    let place = story.joins();
    for _ in 0..=limits::MAX_UNSEEN_TURNS {
        story.does(Command::Pause);
        story.hears(&[place]);
        story.passes(secs(1));
        story.does(Command::Resume);
        assert_eq!(story.status(place), Choosing);
        story.passes(mins(2));
    }
    assert_eq!(story.place(place).ending, Some(Ending::TurnOver));
}
