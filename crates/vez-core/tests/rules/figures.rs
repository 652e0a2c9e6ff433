//! Scripted sales with known answers, and each alert firing and clearing.

use crate::story::*;
use crate::waiting_story::*;

fn metrics(story: &Story) -> Metrics {
    story.sale.metrics(story.now)
}

fn alerts(story: &Story) -> Vec<String> {
    metrics(story)
        .alerts
        .into_iter()
        .map(|alert| format!("{} {}", alert.code, alert.setting))
        .collect()
}

fn checks_out(story: &mut Story, to_start: u64, to_pay: u64) {
    let (_, hold) = story.newcomer_holds();
    story.passes(secs(to_start));
    story.starts_payment(hold, None).unwrap();
    story.passes(secs(to_pay));
    story.pays(hold, "pix");
}

fn leave(story: &mut Story, count: usize) {
    story.crowd(count).into_iter().for_each(|place| _ = story.does(Command::Leave { place }));
}

#[test]
fn checkout_times_are_exact_and_by_band() {
    let mut story = Story::with_stock(100);
    (1..=9).for_each(|n| checks_out(&mut story, n, 9 * n));
    leave(&mut story, 91);
    story.newcomer_holds();
    story.passes(secs(90));
    let spread = |count, [mean, p50, p90, p99]: [u64; 4]| Spread {
        count,
        mean: Span(mean),
        p50: secs(p50),
        p90: secs(p90),
        p99: secs(p99),
    };
    let metrics = metrics(&story);
    assert_eq!(metrics.checkouts, Some(spread(10, [54_000, 50, 90, 90])));
    assert_eq!(metrics.before_payment, Some(spread(10, [13_500, 5, 9, 90])));
    assert_eq!(
        metrics.checkouts_by_band,
        [
            (1, Some(100), spread(9, [50_000, 50, 90, 90])),
            (101, Some(1_000), spread(1, [90_000, 90, 90, 90]))
        ]
    );
    assert_eq!(
        (metrics.counts.went_ahead, metrics.counts.abandoned, metrics.counts.joins),
        (10, 91, 101)
    );
}

#[test]
fn abandonment_fires_above_70_percent_and_clears() {
    let mut story = Story::with_stock(100);
    (0..6).for_each(|_| checks_out(&mut story, 1, 1));
    leave(&mut story, 14);
    assert_eq!((metrics(&story).counts.abandonment(), alerts(&story).len()), (Some(0.7), 0));
    leave(&mut story, 1);
    (0..2).for_each(|_| checks_out(&mut story, 1, 1));
    assert_eq!(alerts(&story), ["abandonment line.admit_rate"]);
    checks_out(&mut story, 1, 1);
    assert_eq!(alerts(&story), [""; 0]);
}

#[test]
fn slow_checkouts_fire_until_the_hold_is_made_longer() {
    let mut story = Story::with_stock(100);
    story.uses(&[("shop", Medium::Webhook)]);
    for _ in 0..10 {
        assert!(!alerts(&story).contains(&"checkout_time checkout.hold_time".to_owned()));
        checks_out(&mut story, 72, 1);
    }
    assert!(
        story
            .owed("shop")
            .iter()
            .any(|notice| notice.alert.as_ref().is_some_and(|alert| alert.advice.contains("72 s")))
    );
    story.uses(&[]);
    assert_eq!(alerts(&story), ["checkout_time checkout.hold_time"]);
    story.reconfigures(|sale| sale.checkout.hold_time = secs(120)).unwrap();
    assert_eq!(alerts(&story), [""; 0]);
}

#[test]
fn oversold_units_are_counted_from_the_holds() {
    let mut story = Story::with_stock(3);
    checks_out(&mut story, 1, 1);
    let (_, hold) = story.newcomer_holds();
    story.does(Command::SetStock { item: "42".into(), stock: 1, force: true });
    assert_eq!(
        (metrics(&story).oversold, alerts(&story)),
        (1, vec!["oversold items.stock".to_owned()])
    );
    story.does(Command::Release { hold });
    assert_eq!((metrics(&story).oversold, alerts(&story).len()), (0, 0));

    let mut story = Story::sold_out(|_| {});
    story.does(Command::SetStock { item: "42".into(), stock: 998, force: true });
    assert_eq!((metrics(&story).oversold, alerts(&story).len()), (2, 1));
}

#[test]
fn offers_are_counted_and_suggest_their_time() {
    let mut story = Story::new(&[("42", 30)], |sale| {
        (sale.items[0].sold, sale.line.enabled, sale.waitlist.max_misses) = (30, false, 1)
    });
    let entries = Vec::from_iter(
        (1..=30).map(|person| story.enters_with(None, application(person, &["42"], 1))),
    );
    story.frees(1);
    story.passes(mins(15));
    for (index, &entry) in entries[1..21].iter().enumerate() {
        assert_eq!(alerts(&story), [""; 0]);
        story.passes(secs(70));
        if index < 5 {
            story.declines(entry, false);
        } else {
            let hold = story.accepts(entry);
            story.pays(hold, "pix");
            story.frees(1);
        }
    }
    let (metrics, counts) = (metrics(&story), metrics(&story).counts);
    assert_eq!([counts.offers, counts.accepted, counts.declined, counts.missed], [22, 15, 5, 1]);
    assert_eq!((counts.acceptance(), counts.fill_rate()), (Some(15.0 / 21.0), Some(15.0 / 16.0)));
    assert_eq!(
        (metrics.decisions.unwrap().mean, metrics.suggested_offer_time),
        (secs(70), Some(mins(2)))
    );
    assert_eq!(alerts(&story), ["offer_time waitlist.offer_time"]);
    story.reconfigures(|sale| sale.waitlist.offer_time = mins(2)).unwrap();
    assert_eq!(alerts(&story), [""; 0]);
}

#[test]
fn a_channel_that_lags_or_fails_fires_until_it_recovers() {
    let mut story = Story::sold_out(|_| {});
    story.uses(&[("mail", Medium::Email)]);
    story.enters_with(None, application(1, &["42"], 1));
    story.passes(secs(59));
    assert_eq!((alerts(&story).len(), metrics(&story).channels[0].waited), (0, Some(secs(59))));
    story.passes(secs(1));
    let notice = story.owed("mail")[0].number;
    (0..5).for_each(|_| {
        _ = story.does(Command::ReportNotice { notice, delivery: Delivery::NotArrived })
    });
    assert_eq!(
        alerts(&story),
        ["channel_errors channels.mail", "channel_backlog channels.mail.rate"]
    );

    (2..=45).for_each(|person| _ = story.enters_with(None, application(person, &["42"], 1)));
    story.sends("mail");
    let channel = &metrics(&story).channels[0];
    assert_eq!(
        (channel.backlog, channel.sent_in_last_minute, channel.error_rate, alerts(&story).len()),
        (0, 45, Some(0.1), 0)
    );
    story.passes(secs(61));
    assert_eq!(metrics(&story).channels[0].sent_in_last_minute, 0);
}

#[test]
fn it_says_what_holds_the_line_back() {
    let bottleneck = |stock, adjust: fn(&mut Settings), crowd, command: Option<Command>| {
        let mut story = Story::new(&[("42", stock)], adjust);
        story.crowd(crowd);
        command.map(|command| story.does(command));
        story.sale.bottleneck()
    };
    fn slow(sale: &mut Settings) {
        (sale.line.admit_rate, sale.line.health) =
            (per_second(1), Some(Health { url: "u".into(), every: secs(1), slow_after: secs(1) }));
    }
    assert_eq!(bottleneck(9, |_| {}, 1, None), Bottleneck::Nobody);
    assert_eq!(bottleneck(1, |_| {}, 2, None), Bottleneck::Stock);
    assert_eq!(bottleneck(9, |sale| sale.line.max_active = 1, 2, None), Bottleneck::MaxActive);
    assert_eq!(
        bottleneck(9, |sale| sale.line.reveal_delay = secs(5), 1, None),
        Bottleneck::RevealDelay
    );
    assert_eq!(bottleneck(9, slow, 3, None), Bottleneck::Rate);
    assert_eq!(
        bottleneck(9, slow, 3, Some(Command::ReportHealth { healthy: false })),
        Bottleneck::Health
    );
    assert_eq!(bottleneck(9, slow, 3, Some(Command::Pause)), Bottleneck::Paused);
    assert_eq!(bottleneck(9, with_lobby, 3, None), Bottleneck::NotOpen);
}

#[test]
fn the_history_is_bounded_and_sharp_at_its_recent_end() {
    let mut story = Story::with_stock(0);
    for _ in 0..2_000 {
        story.joins();
        story.passes(secs(2));
    }
    let history = story.sale.history(story.now);
    assert!(
        history.len() <= 482
            && history[0].at == START
            && history.is_sorted_by_key(|sample| sample.at)
    );
    assert!(
        history.iter().rev().skip(1).take(200).map(|sample| sample.joins).eq((1_801..=2_000).rev())
    );
}

#[test]
fn units_count_as_freed_however_the_stock_is_raised() {
    let mut story = Story::sold_out(|_| {});
    (1..=9).for_each(|person| _ = story.enters(person));
    story.does(Command::Restock { item: "42".into(), quantity: 1 });
    story.does(Command::SetStock { item: "42".into(), stock: 1_003, force: false });
    let (old, mut new) = (Box::new(story.sale.settings()), Box::new(story.sale.settings()));
    new.items[0].stock = Some(1_007);
    story.does(Command::Amend { old, new });
    assert_eq!(metrics(&story).counts.freed, 7);
}
