//! Sales with reusable items: the quotes, and the audit of whatever a host may do.

use fastrand::Rng;
use vez_core::*;
use vez_sim::audit;
use vez_sim::evening::{Evenings, errors, play, restaurant};

const START: Moment = Moment(1_800_000_000_000);
const STEPS: [HostStep; 6] = [
    HostStep::Add,
    HostStep::Call,
    HostStep::Seat,
    HostStep::Free,
    HostStep::NoShow,
    HostStep::Leave,
];

fn party(size: u32, item: Option<String>) -> Command {
    Command::EnterFor {
        application: Application { wish: Wish::Party { size, item }, ..Application::default() },
    }
}

#[test]
fn on_a_friday_night_the_median_error_of_a_quote_is_under_a_fifth_of_the_wait() {
    let second_evening = |seed| {
        let mut journal = Vec::new();
        let evenings = Evenings { count: 2, parties: 100, real_stay: 1.25 };
        let mut played =
            play(restaurant(), evenings, seed, |at, events| journal.push((at, events.to_bytes())));
        assert_eq!(audit(&journal).unwrap().interventions.count, 0);
        played.remove(1)
    };
    let (quote, by_position, _) = errors(&Vec::from_iter((0..12).map(second_evening)));
    assert!(quote < 0.2 && quote < by_position, "{quote} against {by_position}");
}

fn any_command(rng: &mut Rng, sale: &Sale, last: u32) -> Command {
    let (entry, mut settings) =
        (EntryNumber(rng.u32(last.saturating_sub(12)..=last)), sale.settings());
    let item = rng.choice(&settings.items).unwrap().id.clone();
    let step = rng.choice(STEPS).unwrap();
    match rng.u32(0..100) {
        0..20 => party(rng.u32(0..8), Some(item)),
        20..65 => Command::Host { entry, step, item: (rng.u32(0..4) == 0).then_some(item) },
        65..82 => Command::Undo { entry, step },
        82..87 => Command::SetLate { entry, late: rng.bool() },
        87..92 => Command::ChangeWants {
            entry,
            wish: Wish::Party { size: rng.u32(1..7), item: Some(item) },
        },
        92 => Command::SetPriority { entry, priority: rng.i16(-1..2) },
        93 => Command::LeaveWaitlist { entry },
        94 => Command::Pause,
        95..97 => Command::Resume,
        97..99 => Command::SetStock { item, stock: rng.u32(0..4), force: rng.bool() },
        _ => {
            settings.items.rotate_left(1);
            settings.items[0].seats = settings.items[0].seats.map(|_| rng.u32(1..7));
            Command::Configure { settings: Box::new(settings) }
        }
    }
}

#[test]
fn whatever_hosts_and_guests_do_the_audit_agrees_and_no_party_waits_beside_a_free_table() {
    let (mut out_of_turn, mut undone) = (0, 0);
    for seed in 0..60 {
        let (mut rng, mut settings, mut now, mut last) =
            (Rng::with_seed(seed), restaurant(), START, 0);
        for item in &mut settings.items {
            (item.stock, item.seats) = (Some(rng.u32(1..4)), item.seats.filter(|_| seed % 2 == 0));
        }
        settings.per_person = 3;
        let (mut sale, first) = Sale::create(now, settings, Span::ZERO, Seed([0; 32]));
        let mut journal = vec![(now, first.to_bytes())];
        for _ in 0..400 {
            now = now
                + if rng.u32(0..200) == 0 { Span::days(1) } else { Span::seconds(rng.u64(0..30)) };
            let command = any_command(&mut rng, &sale, last);
            let mut step = sale.step(now);
            if let Ok(Outcome::Entered(entry)) = step.run(&command, None) {
                last = entry.0;
            }
            journal.push((now, step.finish().to_bytes()));
            let list = sale.host_list(now).unwrap();
            let largest_free = list
                .items
                .iter()
                .filter(|item| item.units.free() > 0)
                .filter_map(|item| item.seats)
                .max();
            let is_overlooked = |party: &PartyView| {
                party.status == PartyStatus::Waiting && Some(party.size) <= largest_free
            };
            let mut parties = list.live.iter().filter_map(|entry| entry.party.as_ref());
            assert!(
                list.sale.state == SaleState::Paused || !parties.any(is_overlooked),
                "seed {seed}"
            );
        }
        let report =
            audit(&journal).unwrap_or_else(|violation| panic!("seed {seed}: {violation:?}"));
        let units = sale.host_list(now).unwrap().items;
        for item in &report.items {
            let own = units.iter().find(|own| own.label.id == item.id).unwrap().units;
            assert_eq!(
                (item.reserved, item.held),
                (own.reserved.into(), own.held.into()),
                "seed {seed}"
            );
        }
        let count = |words| {
            report
                .interventions
                .first
                .iter()
                .filter(|sentence| sentence.text.contains(words))
                .count()
        };
        (out_of_turn, undone) = (out_of_turn + count("out of turn"), undone + count("undid"));
        assert!(Sale::restore(&sale.snapshot().into_bytes()).unwrap() == sale, "seed {seed}");
    }
    assert!(out_of_turn > 50 && undone > 50, "{out_of_turn} and {undone}");
}

/// A couple and then a party of four wait, in a paused sale. Then `event` is planted.
fn audit_with(event: Event) -> Result<vez_audit::Report, vez_sim::Violation> {
    let (mut sale, first) = Sale::create(START, restaurant(), Span::ZERO, Seed([0; 32]));
    let mut step = sale.step(START);
    for command in [Command::Pause, party(2, None), party(4, None)] {
        step.run(&command, None).unwrap();
    }
    let mut batch = step.finish();
    batch.push(Actor::Operator, Event::Resumed);
    batch.push(Actor::System, event);
    audit(&[(START, first.to_bytes()), (START, batch.to_bytes())])
}

#[test]
fn the_audit_finds_a_wrong_table_and_lists_the_hosts_own_choice() {
    let offer = |entry, item| Event::OfferMade {
        entry: EntryNumber(entry),
        amount: ItemQuantity { item: ItemIndex(item), quantity: 1 },
        quiet_until: None,
        more: None,
    };
    assert!(audit_with(offer(1, 0)).is_ok() && audit_with(offer(2, 1)).is_ok());
    for wrong in
        [offer(1, 1), offer(2, 0), offer(2, 2), Event::PartySeated { entry: EntryNumber(1) }]
    {
        assert!(audit_with(wrong.clone()).is_err(), "{wrong:?}");
    }
    let assigned = |entry| {
        audit_with(Event::OfferAssigned {
            entry: EntryNumber(entry),
            items: [(ItemIndex(1), 1)].into(),
        })
    };
    let last = |entry| assigned(entry).unwrap().interventions.first.pop().unwrap().text;
    assert_eq!(last(1), "The host gave 1 × 4 to entry 1 out of turn, ahead of entry 2.");
    assert!(!last(2).contains("out of turn"));
}
