//! Rehearses crowds whose outcome can be calculated by hand, and audits each journal.

use vez_core::*;
use vez_sim::rehearsal::{Crowd, Measurements, Report, rehearse};

/// Everyone comes at once, waits for ever, and buys at once.
fn eager(size: u32) -> Crowd {
    let (never, at_once) = (Span::days(3_000), Span::ZERO);
    Crowd {
        size,
        arrival: at_once,
        patience: never,
        name_wants: 0.0,
        take_hold: 1.0,
        choosing: at_once,
        checkout: at_once,
        paying: at_once,
        finish: 1.0,
        join_waitlist: 0.0,
        accept: 1.0,
        answering: at_once,
        cancel: 0.0,
    }
}

fn fickle(size: u32) -> Crowd {
    let (seconds, minutes) = (Span::seconds, Span::minutes);
    Crowd {
        size,
        arrival: minutes(1),
        patience: minutes(5),
        name_wants: 0.8,
        take_hold: 0.8,
        choosing: seconds(10),
        checkout: seconds(70),
        paying: minutes(1),
        finish: 0.7,
        join_waitlist: 0.4,
        accept: 0.5,
        answering: minutes(3),
        cancel: 0.2,
    }
}

fn selling(stocks: &[u32], adjust: impl FnOnce(&mut Settings)) -> Settings {
    let item = |(id, &stock): (usize, &u32)| ItemSettings {
        id: id.to_string(),
        name: id.to_string(),
        stock: Some(stock),
        sold: 0,
        ..ItemSettings::default()
    };
    let mut settings = Settings {
        title: "<b>".into(),
        items: stocks.iter().enumerate().map(item).collect(),
        ..Settings::default()
    };
    adjust(&mut settings);
    settings
}

fn audited(settings: &Settings, crowd: &Crowd) -> (Measurements, Report) {
    let (mut exporter, mut export) = vez_audit::Exporter::begin("sale", [0; 8], None);
    let measurements = rehearse(settings.clone(), crowd, 1, |at, events| {
        export.extend(exporter.batch(at.0, &events.to_bytes()).unwrap())
    });
    export.extend(exporter.end());
    let audit = vez_audit::audit(&export[..], None, Default::default()).unwrap();
    assert!(audit.findings.first.is_empty(), "{:?}", audit.findings.first[0]);
    assert_eq!(
        (audit.turns, audit.offers),
        (measurements.counts.turns, measurements.counts.offers)
    );
    let report = Report::new(settings, crowd, &measurements);
    (measurements, report)
}

#[test]
fn an_eager_crowd_buys_at_the_rate() {
    let settings = selling(&[100], |sale| {
        sale.line.admit_rate = AdmitRate::Fixed(Rate { count: 1, per: Span::seconds(1) })
    });
    let (measurements, report) = audited(&settings, &eager(500));
    assert_eq!(
        measurements.sold_by.map(|after| after.unwrap().0 / 1_000),
        [54, 94, 104],
        "5 s to reveal, and then one a second"
    );
    assert_eq!(
        (
            measurements.counts.turns,
            measurements.peak_active,
            measurements.unsold,
            measurements.wait(100).unwrap().0 / 1_000
        ),
        (100, 1, 0, 104)
    );
    assert!(report.text().contains("Raise line.admit_rate") && report.text().contains("assumed"));
    assert!(report.html().contains("&lt;b&gt;") && !report.html().contains("<b>"));
}

#[test]
fn a_fickle_crowd_is_the_same_each_time_and_is_told_what_wastes_its_stock() {
    let start = Moment(1_800_000_000_000);
    let settings = selling(&[20, 40, 30], |sale| {
        (sale.lobby_opens_at, sale.opens_at) = (Some(start), Some(start + Span::minutes(10)))
    });
    let (measurements, report) = audited(&settings, &fickle(2_000));
    assert!(measurements == audited(&settings, &fickle(2_000)).0);
    assert!(
        measurements.unsold == 0
            && measurements.counts.filled > 0
            && measurements.turns_for_nobody > 0
    );
    assert!(report.text().contains("Raise checkout.hold_time"), "{}", report.text());
}

#[test]
fn a_plain_room_a_sale_without_a_line_and_an_empty_one_can_be_rehearsed() {
    let (room, report) = audited(&selling(&[], |sale| sale.line.max_active = 10), &eager(100));
    assert_eq!((room.counts.turns, room.peak_active), (100, 10));
    assert!(report.text().contains("Raise line.max_active"));
    let (table, _) = audited(&selling(&[10], |sale| sale.line.enabled = false), &fickle(200));
    assert!(table.counts.turns == 0 && table.counts.offers > 0);
    assert!(audited(&selling(&[0], |_| {}), &fickle(1)).1.html().contains("over "));
}

#[test]
fn an_early_close_and_quiet_hours_are_named() {
    let start = Moment(1_800_000_000_000);
    let brief = selling(&[400], |sale| {
        (sale.opens_at, sale.closes_at) = (Some(start), Some(start + Span::seconds(10)));
        sale.line.admit_rate = AdmitRate::Fixed(Rate { count: 1, per: Span::seconds(1) });
    });
    assert!(audited(&brief, &eager(500)).1.text().contains("Move closes_at later"));
    let night = selling(&[50], |sale| {
        (sale.opens_at, sale.time_zone) = (Some(start), "UTC".into());
        sale.waitlist.quiet_hours = Some(vez_core::TimeRange { from: 8 * 60, to: 18 * 60 });
    });
    let advice = audited(&night, &Crowd { patience: Span::minutes(1), ..fickle(1_000) }).1.text();
    assert!(
        advice.contains("waitlist.quiet_hours") && !advice.contains("Lower checkout.payment_time"),
        "{advice}"
    );
}

#[test]
fn offer_time_is_blamed_only_where_it_is_in_force() {
    let is_blamed = |has_line, patience| {
        let settings = selling(&[200], |sale| sale.line.enabled = has_line);
        audited(&settings, &Crowd { patience, ..fickle(1_500) })
            .1
            .text()
            .contains("Lower waitlist.offer_time")
    };
    assert_eq!([is_blamed(true, Span::days(1)), is_blamed(false, Span::ZERO)], [false, true]);
}
