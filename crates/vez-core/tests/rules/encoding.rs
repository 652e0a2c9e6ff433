//! Journals outlive releases, so the bytes of every event are pinned in `events.golden`.

use crate::story::*;

fn every_event() -> Vec<Event> {
    let mut full = settings(&[("42", 50)]);
    (full.title, full.description, full.image) =
        ("Tênis".into(), Some("d".into()), Some("i".into()));
    (full.opens_at, full.closes_at, full.checkout_url) =
        (Some(START), Some(START + secs(1)), Some("c".into()));
    full.brand = Brand {
        name: Some("n".into()),
        url: Some("u".into()),
        logo: Some("l".into()),
        color: Some([1, 2, 3]),
        background: Some([4, 5, 6]),
    };
    let line = |reveal, admit_rate, on_lapse| {
        let mut settings = settings(&[]);
        (settings.line.reveal, settings.line.admit_rate, settings.line.on_lapse) =
            (reveal, admit_rate, on_lapse);
        Event::Configured { settings: Shared::new(settings) }
    };
    let (place, rank, hold, item, until) = (Number(1), Rank(2), HoldNumber(3), ItemIndex(4), START);
    let (lot, items) = (Lot { item, quantity: 5 }, Items::from([(item, 5)]));
    let (places, payment) = (Numbers::from_iter([1, 70_000]), PaymentRef("pix".into()));
    let mut events = vec![
        Event::Created { settings: Shared::new(full), downtime: secs(1) },
        line(Reveal::Turn, AdmitRate::Auto, OnLapse::Back),
        line(Reveal::Delay, per_second(1), OnLapse::Leave),
        Event::Paused,
        Event::Resumed,
        Event::Closed,
        Event::Outage { gap: secs(6), downtime: secs(7) },
        Event::KeysForgotten { count: 9 },
        Event::Joined { place, rank, ready_at: until },
        Event::WantsNamed { place, wants: Some(Wants { items: vec![item], quantity: 5 }) },
        Event::WantsNamed { place, wants: None },
        Event::Heard { places: places.clone() },
        Event::WentAway { places: places.clone() },
        Event::TurnGiven { place, until, reserved: Some(lot) },
        Event::TurnGiven { place, until, reserved: None },
        Event::Yielded { place, item },
        Event::YieldEnded { item },
        Event::SentBack { place, rank },
        Event::PlacesForgotten { places: places.clone() },
        Event::HoldMade {
            hold,
            source: Source::Line(place),
            items: items.clone(),
            until,
            replaces: Some(HoldNumber(2)),
        },
        Event::HoldMade {
            hold,
            source: Source::Direct,
            items: items.clone(),
            until,
            replaces: None,
        },
        Event::BuyerNamed { hold, buyer: vec![PersonId([7; 16])] },
        Event::PaymentStarted { hold, until, grace: secs(30) },
        Event::HoldLapsed { hold },
        Event::HoldReleased { hold },
        Event::HoldSold { hold, payment: payment.clone(), late: true },
        Event::HoldCancelled { hold, items, no_show: true },
        Event::RefundRequired { hold, payment },
        Event::RefundResolved { hold, index: 1 },
        Event::HoldsForgotten { holds: places },
        Event::Restocked { lot },
        Event::Returned { lot },
        Event::StockSet { item, stock: 8 },
    ];
    events.extend(
        [Phase::Scheduled, Phase::Open, Phase::Closed].map(|phase| Event::PhaseChanged { phase }),
    );
    events.extend(
        [PassReason::Away, PassReason::NoWantFree].map(|reason| Event::Passed { place, reason }),
    );
    let endings = [
        Ending::Bought,
        Ending::Left,
        Ending::Silent,
        Ending::TurnOver,
        Ending::HoldLapsed,
        Ending::Closed,
    ];
    events.extend(
        endings.map(|ending| Event::PlacesEnded { places: Numbers::from_iter([1]), ending }),
    );
    let outcomes = [
        Outcome::Sale,
        Outcome::Item(item),
        Outcome::Joined(place),
        Outcome::Place(place),
        Outcome::Held(hold),
        Outcome::Hold(hold),
    ];
    let confirmed = [Confirmation::Sold, Confirmation::RefundRequired, Confirmation::Cancelled]
        .map(|result| Outcome::Confirmed(hold, result));
    events.extend(
        outcomes
            .into_iter()
            .chain(confirmed)
            .map(|outcome| Event::KeyUsed { key: key(1, 2).unwrap(), outcome }),
    );
    events
}

#[test]
fn every_event_keeps_its_bytes() {
    let golden: Vec<_> = include_str!("events.golden").lines().collect();
    let events = every_event();
    assert_eq!(events.len(), golden.len());
    for (event, golden) in events.into_iter().zip(golden) {
        let batch = vec![event];
        assert_eq!(hex::encode(Event::encode_all(&batch)), golden, "{batch:?}");
        assert_eq!(Event::decode_all(&hex::decode(golden).unwrap()).unwrap(), batch);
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
    story.keyed(Command::Join { current: None }, key(1, 2)).unwrap();
    let bytes = story.sale.snapshot().to_bytes();
    assert_eq!(hex::encode(&bytes), include_str!("snapshot.golden").trim());

    let mut other_layout = bytes.clone();
    other_layout[1] += 1;
    assert!(
        Sale::restore(&other_layout).is_err() && Sale::restore(&bytes[..bytes.len() - 1]).is_err()
    );
}

#[test]
fn an_event_from_a_newer_version_is_an_error() {
    assert!(Event::decode_all(&[0x81, 0x81, 0x18, 0xff]).is_err());
}
