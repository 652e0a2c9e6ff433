//! A waiting room's journal can be replayed and audited from any of its checkpoints.

use fastrand::Rng;
use vez_audit::{Exporter, Kind, Language, Report, audit};
use vez_core::*;

const START: Moment = Moment(1_800_000_000_000);

type Batches = Vec<(Moment, EventBatch)>;

fn settings(rng: &mut Rng) -> Settings {
    let mut room = Settings { invite_only: rng.bool(), ..Settings::default() };
    (room.lobby_opens_at, room.opens_at) = (Some(START), Some(START + Span::seconds(30)));
    (room.bots.enabled, room.identity.email, room.line.renew) =
        (rng.bool(), rng.bool(), rng.bool());
    (room.line.max_active, room.line.place_ttl) = (3, Span::minutes(10));
    room
}

fn any_command(rng: &mut Rng, last: u32) -> Command {
    let (place, email) =
        (Number(rng.u32(last.saturating_sub(30)..=last)), PersonId([rng.u8(..); 16]));
    match rng.u8(..12) {
        0 => Command::Leave { place },
        1 => Command::Renew { place },
        2 | 3 => Command::Verify { place, version: 0, own: Some(place) },
        4 => Command::ReportHealth { healthy: rng.bool() },
        5 => Command::ReportNotice { notice: NoticeNumber(place.0), delivery: Delivery::Sent },
        _ => {
            let identity = Identity {
                people: vec![PersonId(rng.u128(..).to_le_bytes()), email],
                email: Some(email),
                ..Identity::default()
            };
            let credentials = JoinCredentials {
                invites: vec![InviteId([1; 16])],
                identity: Some(identity),
                ..JoinCredentials::default()
            };
            Command::Join { current: None, credentials: Some(Box::new(credentials)) }
        }
    }
}

/// Half an hour of a room with all that a room can have. Each hundredth step has a checkpoint.
fn journal(seed: u64) -> Batches {
    let (rng, mut now, mut downtime, mut last) = (&mut Rng::with_seed(seed), START, Span::ZERO, 0);
    let (mut sale, first) = Sale::create(START, settings(rng), downtime, Seed([7; 32]));
    let mut batches = vec![(START, first)];
    for count in 0..=600 {
        let gap = if rng.u8(..100) == 0 { Span::seconds(20) } else { Span::ZERO };
        (now, downtime) = (now + Span(rng.u64(..6_000)) + gap, downtime + gap);
        let mut step = sale.step(now);
        step.account_for(downtime);
        let key = Some(IdempotencyKey::brief(rng.u128(..).to_le_bytes()));
        if count == 0 {
            let channels = vec![Channel { name: "mail".into(), medium: Medium::Email, only: None }];
            step.run(&Command::UseChannels { channels }, None).unwrap();
            let invites = vec![Invite { id: InviteId([1; 16]), uses: Some(1_000) }];
            step.run(&Command::SetInvites { invites }, None).unwrap();
        } else if count % 100 == 0 {
            step.run(&Command::Checkpoint, None).unwrap();
        } else if let Ok(Outcome::Joined(place)) = step.run(&any_command(rng, last), key) {
            last = place.0;
        }
        let polling = Numbers::from_iter((1..=last).filter(|_| rng.u8(..30) == 0));
        if rng.bool() {
            step.hear(&polling)
        } else {
            step.let_rest(&polling, Span::minutes(1))
        }
        batches.push((now, step.finish()));
    }
    assert!(last > 100, "seed {seed} has only {last} places");
    batches
}

fn checkpoint_in(events: &[Event]) -> Option<&Checkpoint> {
    events.iter().find_map(|event| match event {
        Event::Checkpoint { room } => Some(&**room),
        _ => None,
    })
}

fn report(batches: &[(Moment, EventBatch)], archived: u64) -> Report {
    let (mut exporter, mut export) = match archived {
        0 => Exporter::begin("room", [1; 8], None),
        _ => Exporter::begin_after("room", [1; 8], None, (archived, [2; 32])),
    };
    batches
        .iter()
        .for_each(|(at, events)| export.extend(exporter.batch(at.0, &events.to_bytes()).unwrap()));
    export.extend(exporter.end());
    audit(&export[..], None, Language::English).unwrap()
}

#[test]
fn a_replay_from_a_checkpoint_comes_to_every_later_one_and_its_audit_is_clean() {
    for seed in 0..8 {
        let batches = journal(seed);
        for first in [101, 401] {
            let mut events = batches[first..]
                .iter()
                .flat_map(|(at, events)| events.iter().map(|event| (*at, event)));
            let mut sale = events.find_map(|(at, event)| Sale::begin(at, event)).unwrap();
            for (at, event) in events {
                if let Event::Checkpoint { .. } = event {
                    let (_, again) = sale.decide(at, &Command::Checkpoint).unwrap();
                    assert!(again == [event.clone()], "seed {seed}");
                }
                sale.apply(at, event);
            }
        }
        for first in [0, 101, 401] {
            let findings = report(&batches[first..], first as u64).findings.first;
            assert!(findings.is_empty(), "seed {seed}, from {first}: {findings:?}");
        }
    }
}

#[test]
fn a_checkpoint_that_tells_another_story_is_a_finding() {
    fn live(room: &Checkpoint) -> usize {
        room.line
            .places
            .iter()
            .position(|place| !matches!(place.stage, KeptStage::Ended { .. }))
            .unwrap()
    }
    let lies: [fn(&mut Checkpoint, usize); 5] = [
        |room, place| drop(room.line.places.remove(place)),
        |room, place| room.line.places[place].rank = Rank(0),
        |room, place| room.line.places[place].away ^= true,
        |room, place| room.line.places[place].heard_at = START - Span(1),
        |room, _| room.secret = Seed([8; 32]),
    ];
    let honest = &journal(0)[..=201];
    for lie in lies {
        let (mut batches, (at, events)) = (honest.to_vec(), &honest[201]);
        let mut room = checkpoint_in(events).unwrap().clone();
        let place = live(&room);
        lie(&mut room, place);
        let before = events.iter().take_while(|event| !event.is_beginning()).cloned();
        batches[201] = (
            *at,
            Vec::from_iter(before.chain([Event::Checkpoint { room: Shared::new(room) }])).into(),
        );
        let findings = report(&batches, 0).findings.first;
        assert!(
            matches!(&findings[..], [only] if only.kind == Kind::Contradiction),
            "{findings:?}"
        );
    }
}

#[test]
fn a_journal_that_begins_with_a_checkpoint_must_say_that_it_follows_an_archive() {
    let (at, events) = &journal(0)[101];
    let room = Shared::new(checkpoint_in(events).unwrap().clone());
    let batches = [(*at, vec![Event::Checkpoint { room }].into())];
    assert_eq!([0, 101].map(|archived| report(&batches, archived).findings.count), [1, 0]);
}
