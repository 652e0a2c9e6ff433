//! The settings of a run, drawn from its seed.

use fastrand::Rng;
use vez_core::{
    AdmitRate, Currency, Health, ItemSettings, Leftovers, LobbyOrder, Lot, Moment, OnLapse, Price,
    QuotaSettings, Rate, Reveal, Seed, Settings, Span, TimeRange,
};

/// Uses small stocks and tight limits, so that the rules interact often.
pub(crate) fn settings(rng: &mut Rng, now: Moment) -> Settings {
    let mut settings = Settings { per_person: rng.u32(1..=3), ..Settings::default() };
    let items = if rng.u8(..10) == 0 { 0 } else { rng.u32(1..=4) };
    for id in 0..items {
        let stock = rng.u32(0..=15);
        let sold = if rng.bool() { 0 } else { rng.u32(0..=stock / 2) };
        settings.items.push(ItemSettings {
            id: id.to_string(),
            name: id.to_string(),
            stock: Some(stock),
            sold,
            ..ItemSettings::default()
        });
    }
    settings.opens_at = rng.bool().then(|| now + Span::seconds(rng.u64(..30)));
    settings.closes_at = (rng.u8(..4) == 0).then(|| now + Span::minutes(rng.u64(10..30)));

    let line = &mut settings.line;
    line.reveal = pick(rng, [Reveal::Delay, Reveal::Delay, Reveal::Turn]);
    line.reveal_delay = Span(pick(rng, [0, 250, 5_000]));
    line.admit_rate = admit_rate(rng);
    line.max_active = pick(rng, [1, 3, 8, 200]);
    line.choosers_per_unit = pick(rng, [1, 1, 2]);
    line.choose_time = Span::seconds(pick(rng, [20, 120]));
    line.away_after = Span::seconds(pick(rng, [30, 180]));
    line.place_ttl = Span::seconds(pick(rng, [120, 600, 3_600]));
    line.on_lapse = pick(rng, [OnLapse::Front, OnLapse::Front, OnLapse::Back, OnLapse::Leave]);
    settings.checkout.hold_time = Span::seconds(pick(rng, [20, 90]));
    settings.checkout.payment_time = Span::seconds(pick(rng, [30, 600]));

    settings.line.enabled = items == 0 || rng.u8(..5) > 0;
    let waitlist = &mut settings.waitlist;
    waitlist.offer_time = Span::seconds(pick(rng, [30, 200]));
    waitlist.short_offer_time = Span::seconds(20);
    waitlist.offer_rate.count = pick(rng, [1, 10]);
    waitlist.accept_rate = Rate { count: 1, per: Span(pick(rng, [100, 20_000])) };
    waitlist.max_skips = rng.u32(..3);
    waitlist.max_misses = rng.u32(1..4);
    waitlist.confirm = rng.u8(..4) == 0;
    waitlist.leftovers = pick(rng, [Leftovers::Stock, Leftovers::Door]);
    // A run starts at 08:00.
    waitlist.quiet_hours = (rng.u8(..4) == 0).then_some(TimeRange { from: 485, to: 490 });

    if settings.line.enabled && rng.u8(..3) == 0 {
        (settings.lobby_opens_at, settings.opens_at) = (Some(now), Some(now + Span::minutes(3)));
    }
    settings.line.order = pick(rng, [LobbyOrder::Draw, LobbyOrder::Draw, LobbyOrder::Arrival]);
    (settings.line.renew, settings.bots.enabled) = (items == 0, rng.bool());
    settings.line.health = (rng.u8(..4) == 0).then(|| Health {
        url: String::new(),
        every: Span::seconds(2),
        slow_after: Span::seconds(1),
    });
    settings
}

/// Makes every fourth run a sale with quotas and lots, every fourth a raffle, and some both.
pub(crate) fn vary(rng: &mut Rng, seed: u64, now: Moment, settings: &mut Settings) {
    if settings.items.is_empty() {
        return;
    }
    if seed % 4 == 2 || seed % 8 == 7 {
        add_quotas(rng, now, settings);
    }
    if seed % 4 == 3 {
        (settings.line.enabled, settings.lobby_opens_at, settings.opens_at) = (false, None, None);
        settings.waitlist.draw_at = Some(now + Span::minutes(rng.u64(8..10)));
    }
}

/// The first quota has every item and the lots. The second has some items, so they are in both.
fn add_quotas(rng: &mut Rng, now: Moment, settings: &mut Settings) {
    (settings.currency, settings.fee, settings.per_person) =
        (Some(Currency::BRL), Some(Price(7)), rng.u32(2..=4));
    let ids = Vec::from_iter(settings.items.iter().map(|item| item.id.clone()));
    for item in &mut settings.items {
        (item.stock, item.sold) = (item.stock.filter(|_| rng.bool()), 0);
    }
    let lot = |number: u64, size, minutes: Option<u64>| Lot {
        name: number.to_string(),
        size,
        until: minutes.map(|minutes| now + Span::minutes(minutes)),
        prices: ids.iter().cloned().zip((100 * number..).map(Price)).collect(),
    };
    let lots = vec![
        lot(1, Some(rng.u32(1..5)), None),
        lot(2, Some(rng.u32(1..8)), Some(rng.u64(1..10))),
        lot(3, None, (rng.u8(..4) == 0).then_some(15)),
    ];
    settings.quotas = vec![QuotaSettings {
        id: "all".to_owned(),
        size: rng.u32(2..20),
        items: ids.clone(),
        lots,
    }];
    if ids.len() > 2 {
        let items = ids[1..].to_vec();
        settings.quotas.push(QuotaSettings {
            id: "some".to_owned(),
            size: rng.u32(2..12),
            items,
            lots: Vec::new(),
        });
    }
}

pub(crate) fn secret(seed: u64) -> Seed {
    let mut secret = [0; 32];
    secret[..8].copy_from_slice(&seed.to_be_bytes());
    Seed(secret)
}

pub(crate) fn admit_rate(rng: &mut Rng) -> AdmitRate {
    let fixed =
        |count: u32, seconds: u64| AdmitRate::Fixed(Rate { count, per: Span::seconds(seconds) });
    pick(rng, [AdmitRate::Auto, fixed(20, 1), fixed(1, 1), fixed(6, 60)])
}

pub(crate) fn pick<T: Copy, const N: usize>(rng: &mut Rng, options: [T; N]) -> T {
    options[rng.usize(..N)]
}
