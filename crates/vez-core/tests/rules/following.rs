//! Pages that are far from their turn follow the line, and their places rest.

use crate::story::*;
use crate::waiting_story::mins;

/// 3,000 places, and a turn each second.
fn long_line(adjust: impl FnOnce(&mut Settings)) -> Story {
    let mut story = Story::new(&[("42", 10_000)], |sale| {
        (sale.line.admit_rate, sale.line.max_active) = (per_second(1), 10_000);
        adjust(sale);
    });
    story.step(|step| (0..3_000).for_each(|_| _ = step.run(&Command::join(), None).unwrap()));
    story
}

impl Story {
    /// Returns the length of the rest.
    fn page_polls(&mut self, place: Number) -> Span {
        let (_, rest) = self.sale.urgency_and_rest(self.now, place, Attention::Looking);
        self.step(|step| step.let_rest(&Numbers::from_iter([place.0]), rest));
        rest
    }

    fn everyone_polls_for(&mut self, span: Span, but: Number) {
        let others = Vec::from_iter((1..=3_000).map(Number).filter(|&place| place != but));
        for _ in 0..span.0 / 30_000 {
            self.hears(&others);
            self.passes(secs(30));
        }
    }
}

#[test]
fn a_rest_is_longer_further_back_and_there_is_none_near_the_front() {
    let mut story = long_line(|_| {});
    let is_far = |place| story.sale.far_place(story.now, Number(place)).is_some();
    assert_eq!([1, 50, 70, 3_000].map(is_far), [false, false, true, true]);
    let rests = [70, 1_000, 3_000].map(|place| story.page_polls(Number(place)));
    assert_eq!(rests, [Span::ZERO, mins(3), mins(9)]);
}

#[test]
fn a_place_is_present_while_it_rests_and_its_silence_counts_from_the_end() {
    let (mut story, place) = (long_line(|_| {}), Number(3_000));
    let (rest, away_after) = (story.page_polls(place), story.sale.settings().line.away_after);
    let went_away = |story: &Story| {
        story
            .events()
            .any(|event| matches!(event, Event::WentAway { places } if places.contains(place.0)))
    };
    story.everyone_polls_for(rest + Span(away_after.0 - 30_000), place);
    assert!(!went_away(&story));
    story.everyone_polls_for(secs(30), place);
    assert!(went_away(&story));
}

#[test]
fn a_line_that_speeds_up_gives_a_resting_place_its_turn_and_keeps_it_if_it_is_not_seen() {
    let (mut story, place) = (long_line(|_| {}), Number(3_000));
    story.page_polls(place);
    story.reconfigures(|sale| sale.line.admit_rate = per_second(10_000)).unwrap();
    story.passes(secs(2));
    assert_eq!(story.status(place), Choosing);
    assert!(story.sale.line_progress(story.now).near >= 3_000, "so its page asks at once");
    story.passes(mins(3));
    assert_eq!(story.status(place), Standby);
}

#[test]
fn the_lines_marks_are_true_positions() {
    let mut story = long_line(|_| {});
    (100..3_000)
        .step_by(7)
        .for_each(|place| _ = story.does(Command::Leave { place: Number(place) }));
    story.passes(secs(20));
    let progress = story.sale.line_progress(story.now);
    assert!(progress.marks.len() > 15 && progress.marks.last().unwrap().0 == 3_000);
    for (rank, position) in progress.marks {
        assert_eq!(story.place(Number(rank)).position, Some(position));
    }
}

#[test]
fn a_lobbys_rests_end_before_its_draw() {
    let mut story = Story::new(&[("42", 1)], with_lobby);
    let (place, opens_at) = (story.joins(), START + mins(10));
    while let Some(far) = story.sale.far_place(story.now, place) {
        assert_eq!(far.rank, None, "the draw will give it another");
        assert!(story.now + story.page_polls(place) < opens_at);
        story.passes(far.ask_after);
    }
    assert!(story.now < opens_at && story.status(place) == Lobby);
}
