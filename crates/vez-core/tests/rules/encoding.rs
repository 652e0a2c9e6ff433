//! Later releases must read old journals, so every event's bytes are fixed in `events.golden`.

use crate::every_event::every_event;
use crate::story::*;
use crate::waiting_story::*;

#[test]
fn every_event_keeps_its_bytes() {
    let golden: Vec<_> = include_str!("events.golden").lines().collect();
    let events = every_event();
    let line = |event: &Event| hex::encode(EventBatch::from(vec![event.clone()]).to_bytes());
    let missing = Vec::from_iter(events.iter().skip(golden.len()).map(line));
    assert_eq!(events.len(), golden.len(), "add to events.golden:\n{}\n", missing.join("\n"));
    for (event, golden) in events.into_iter().zip(golden) {
        let batch = vec![event];
        assert_eq!(hex::encode(EventBatch::from(batch.clone()).to_bytes()), golden, "{batch:?}");
        assert_eq!(*EventBatch::from_bytes(&hex::decode(golden).unwrap()).unwrap(), batch);
    }
}

/// If this fails, raise `LAYOUT` in `snapshot.rs` and replace the golden bytes.
#[test]
fn a_snapshot_keeps_its_bytes() {
    let mut story = Story::new(&[("41", 1), ("42", 2)], |sale| sale.line.max_active = 2);
    let (_, sold) = story.newcomer_holds();
    assert_eq!(
        ["a", "b"].map(|payment| story.pays(sold, payment)),
        [Confirmation::Sold, Confirmation::RefundRequired]
    );
    story.newcomer_holds();
    story.joins_wanting(&["41"]);
    story.keyed(Command::join(), key(1, 2)).unwrap();
    story.uses(&[("mail", Medium::Email)]);
    story.does(Command::EnterFor { application: application(1, &["42"], 1) });
    story.does(Command::Restock { item: "42".into(), quantity: 2 });
    let bytes = story.sale.snapshot().into_bytes();
    assert_eq!(hex::encode(&bytes), include_str!("snapshot.golden").trim());

    let mut other_layout = bytes.clone();
    other_layout[1] += 1;
    assert!(
        Sale::restore(&other_layout).is_err() && Sale::restore(&bytes[..bytes.len() - 1]).is_err()
    );
}

#[test]
fn an_event_from_a_newer_version_is_an_error() {
    assert!(EventBatch::from_bytes(&[0x81, 0x81, 0x18, 0xff]).is_err());
}

#[test]
fn a_command_has_its_actor_and_what_follows_from_it_is_the_systems() {
    let mut story = Story::with_stock(1);
    story.step(|step| {
        step.act_as(Actor::Visitor);
        step.run(&Command::join(), None).unwrap();
    });
    let stored = EventBatch::from_bytes(&story.journal.last().unwrap().1.to_bytes()).unwrap();
    assert!(matches!(
        Vec::from_iter(stored.with_actors())[..],
        [
            (Some(Actor::Visitor), Event::Joined { .. }),
            (Some(Actor::System), Event::TurnGiven { .. })
        ]
    ));
}

#[test]
fn a_step_for_the_first_format_stores_only_what_that_format_has() {
    let mut sale = Story::with_stock(1).sale.clone();
    let mut step = sale.step_in(FIRST_FORMAT, START);
    step.act_as(Actor::Operator);
    step.run(&Command::Pause, None).unwrap();
    assert_eq!(step.finish().to_bytes(), minicbor::to_vec([Event::Paused]).unwrap());
}

#[test]
fn a_batch_of_a_newer_format_is_an_error_even_if_its_events_are_known() {
    let mut batch = EventBatch::new(FORMAT + 1);
    batch.push(Actor::Operator, Event::Paused);
    let error = EventBatch::from_bytes(&batch.to_bytes()).unwrap_err();
    assert!(error.to_string().contains(&format!("format {}", FORMAT + 1)), "{error}");
}

#[test]
fn a_refund_has_its_reason_only_in_a_format_that_has_the_field() {
    let mut story = Story::with_stock(1);
    let (_, hold) = story.newcomer_holds();
    story.pays(hold, "first");
    let reasons = [FIRST_FORMAT, FORMAT].map(|format| {
        let mut sale = story.sale.clone();
        let mut step = sale.step_in(format, story.now);
        step.run(&Command::Confirm { hold, payment: PaymentRef("second".into()) }, None).unwrap();
        let Event::RefundRequired { reason, .. } = step.finish()[0] else { panic!() };
        reason
    });
    assert_eq!(reasons, [None, Some(RefundReason::AlreadyPaid)]);
}
