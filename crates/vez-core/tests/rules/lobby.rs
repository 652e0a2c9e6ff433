//! The lobby and the draw.

use crate::story::*;
use crate::waiting_story::*;

/// A lobby whose turns are stopped, so that positions can be read after the draw.
fn paused_lobby(adjust: impl FnOnce(&mut Settings)) -> Story {
    let mut story = Story::new(&[("42", 1)], |sale| {
        with_lobby(sale);
        adjust(sale);
    });
    story.does(Command::Pause);
    story
}

fn sha256(text: &str) -> String {
    hex::encode(ring::digest::digest(&ring::digest::SHA256, text.as_bytes()))
}

/// The draw's algorithm, as `docs/internals/audit.md` describes it.
fn hash_for(draw: Draw, place: Number) -> String {
    sha256(&format!("{}:{}:{place}", draw.seed.text(), draw.last))
}

fn positions(story: &Story, places: &[Number]) -> Vec<u32> {
    places.iter().map(|&place| story.place(place).position.unwrap()).collect()
}

#[test]
fn the_lobby_opens_on_time_and_has_no_positions() {
    let mut story = paused_lobby(|sale| sale.lobby_opens_at = Some(START + mins(5)));
    assert!(matches!(story.tries(Command::join()), Err(Refusal::NotOpen(_))));
    story.passes(mins(5));
    let place = story.joins();
    assert_eq!((story.status(place), story.place(place).position), (Lobby, None));
    assert_eq!((story.sale.overview().state, story.sale.overview().waiting), (SaleState::Lobby, 1));
}

#[test]
fn the_seed_is_promised_from_the_start_and_gives_the_order() {
    let mut story = paused_lobby(|_| {});
    let promised = story.sale.draw().unwrap();
    assert_eq!(promised.made, None);
    let mut crowd = story.crowd(50);
    story.does(Command::Leave { place: crowd.remove(7) });
    story.passes(mins(10));

    let shown = story.sale.draw().unwrap();
    let draw = shown.made.unwrap();
    assert_eq!(
        (shown.hash, sha256(&draw.seed.text()), draw.first, draw.last),
        (promised.hash.clone(), promised.hash, Number(1), Number(50))
    );

    crowd.sort_by_key(|&place| hash_for(draw, place));
    assert_eq!(positions(&story, &crowd), Vec::from_iter(1..=49));
    assert!(!crowd.is_sorted());
    let late = story.joins();
    assert_eq!(story.place(late).position, Some(50));
}

/// The expected hash is from `printf %s "$(printf '01%.0s' $(seq 32)):10:3" | sha256sum`.
#[test]
fn the_published_algorithm_does_not_change() {
    let draw = Draw { seed: Seed([1; 32]), first: Number(1), last: Number(10) };
    assert_eq!(
        hash_for(draw, Number(3)),
        "9736f1850cfd4dad51cc531bfdf68a3c74dd9527d586a6646810b42c72f93d21"
    );
}

/// Each of the 24 orders of four places should come up as often as any other.
#[test]
fn the_draw_is_uniform() {
    const DRAWS: u32 = 12_000;
    let mut counts = std::collections::BTreeMap::<Vec<Option<u32>>, f64>::new();
    let mut paused = settings(&[("42", 0)]);
    with_lobby(&mut paused);
    for round in 0..DRAWS {
        let mut secret = [0; 32];
        secret[..4].copy_from_slice(&round.to_be_bytes());
        let (mut sale, _) = Sale::create(START, paused.clone(), Span::ZERO, Seed(secret));
        let mut step = sale.step(START);
        (0..4).for_each(|_| _ = step.run(&Command::join(), None));
        step.finish();
        sale.step(START + mins(10)).finish();
        *counts
            .entry((1..=4).map(|place| sale.place(START, Number(place)).position).collect())
            .or_default() += 1.0;
    }
    let expected = f64::from(DRAWS) / 24.0;
    let chi_squared: f64 = counts.values().map(|count| (count - expected).powi(2) / expected).sum();
    // With 23 degrees of freedom, a fair draw exceeds this once in a thousand tries.
    assert!(counts.len() == 24 && chi_squared < 49.7, "{chi_squared}: {counts:?}");
}

#[test]
fn by_arrival_the_lobby_keeps_its_order() {
    let mut story = paused_lobby(|sale| sale.line.order = LobbyOrder::Arrival);
    let crowd = story.crowd(20);
    story.passes(mins(10));
    assert_eq!((positions(&story, &crowd), story.sale.draw()), (Vec::from_iter(1..=20), None));
}

#[test]
fn a_phone_pocketed_until_the_opening_has_its_place() {
    let mut story = Story::new(&[("42", 1)], |sale| {
        with_lobby(sale);
        sale.opens_at = Some(START + Span::hours(30));
    });
    let place = story.joins_wanting(&["42"]);
    story.passes(Span::hours(30) + mins(2));
    story.hears(&[place]);
    story.passes(Span::ZERO);
    assert_eq!((story.status(place), story.units("42")), (Choosing, [0, 1, 0, 0, 0]));
}

#[test]
fn the_lobby_has_no_way_round_the_draw() {
    let mut story = Story::new(&[("42", 1)], with_lobby);
    let place = story.joins();
    assert!(!story.place(place).can_wait);
    for from in [None, Some(place)] {
        assert!(matches!(
            story.tries_entering(from, application(1, &["42"], 1)),
            Err(Refusal::NotOpen(_))
        ));
    }
    assert!(matches!(story.tries_holding(place, &[("42", 1)]), Err(Refusal::NotYourTurn(_))));
    assert!(matches!(story.shop_holds(&[("42", 1)], &[]), Err(Refusal::NotOpen(_))));
    assert_eq!(story.sale.entrance_of_place(story.now, place), None);
}

#[test]
fn a_second_lobby_has_a_new_seed_and_stands_behind_the_first() {
    let mut story = paused_lobby(|_| {});
    let first = story.crowd(5);
    story.passes(mins(10));
    let (before, old) = (positions(&story, &first), story.sale.draw().unwrap());
    story.reconfigures(|sale| sale.opens_at = Some(START + mins(20))).unwrap();
    assert_ne!(story.sale.draw().unwrap().hash, old.hash);
    let second = story.crowd(5);
    story.passes(mins(10));
    assert_eq!(positions(&story, &first), before);
    assert!(positions(&story, &second).iter().all(|&position| position > 5));
    assert_eq!(story.sale.draw().unwrap().made.unwrap().first, Number(6));
}

#[test]
fn a_sale_that_closes_in_its_lobby_ends_those_places() {
    let mut story = paused_lobby(|_| {});
    let place = story.joins();
    story.does(Command::Close);
    assert_eq!((story.status(place), story.count(Lobby), story.sale.draw()), (Closed, 0, None));
}
