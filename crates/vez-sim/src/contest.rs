//! A drop in which a fifth of the crowd is scripted, played against the real rules to see what each
//! defence is worth. How people and scripts behave is assumed here, not measured.

use std::collections::BTreeSet;

use fastrand::Rng;
use vez_core::{
    Challenge, Command, Event, Identity, Invite, InviteId, ItemSettings, JoinCredentials, Moment,
    Outcome, PaymentRef, PersonId, RequestedItems, Sale, Settings, Span,
};

use crate::scenario::secret;

pub const CROWD: u32 = 2_000;
pub const SCRIPTED: u32 = CROWD / 5;
pub const UNITS: u32 = 100;

const LOBBY_OPENS: Moment = Moment(1_800_000_000_000);
const LOBBY_TIME: Span = Span::minutes(30);

/// The defences that the sale enables.
#[derive(Clone, Copy, Debug, Default)]
pub struct Defences {
    pub draw: bool,
    pub delay: bool,
    pub proof_of_work: bool,
    pub cpf: bool,
    pub account: bool,
    pub invites: bool,
}

/// A script joins as early as it can, from its own address. Like a person, it has one account and
/// one invite. It invents as many CPFs as it needs.
#[derive(Clone, Copy, Debug)]
pub enum Script {
    /// Posts one join, and knows nothing of challenges.
    Crude,
    /// Fetches its challenge ahead, solves it, and waits out `human_time`.
    Adapted,
    /// Like `Adapted`, but joins ten times.
    Greedy,
}

/// The share of the units that went to scripts. Whoever gets a turn buys at once.
pub fn scripts_share(seed: u64, defences: Defences, script: Script) -> f64 {
    let (mut sale, _) = Sale::create(LOBBY_OPENS, settings(defences), Span::ZERO, secret(seed));
    let invites =
        (0..CROWD).map(|member| Invite { id: InviteId(id(member, 0)), uses: Some(1) }).collect();
    run(&mut sale, LOBBY_OPENS, &Command::SetInvites { invites }).0.expect("so few are taken");

    let (mut joins, mut scripted) =
        (joins(seed, defences, script).into_iter().peekable(), BTreeSet::new());
    let (mut sold, mut to_scripts) = (0, 0);
    while sold < UNITS {
        let deadline = sale.next_deadline();
        let (now, mut events) =
            match joins.next_if(|(at, ..)| deadline.is_none_or(|deadline| *at <= deadline)) {
                Some((at, is_script, credentials)) => {
                    let (outcome, events) = run(
                        &mut sale,
                        at,
                        &Command::Join { current: None, credentials: Some(Box::new(credentials)) },
                    );
                    if let (Some(Outcome::Joined(place)), true) = (outcome, is_script) {
                        scripted.insert(place);
                    }
                    (at, events)
                }
                None => {
                    let now = deadline.expect("people are still waiting");
                    (now, sale.step(now).finish().to_vec())
                }
            };
        while let Some(event) = events.pop() {
            let Event::TurnGiven { place, .. } = event else { continue };
            let (held, more) = run(
                &mut sale,
                now,
                &Command::Hold {
                    place,
                    requested: RequestedItems::from([("42".to_owned(), 1)]),
                    max_amount: None,
                },
            );
            let Some(Outcome::Held(hold)) = held else { panic!("a turn can buy") };
            let (_, yet_more) = run(
                &mut sale,
                now,
                &Command::Confirm { hold, payment: PaymentRef("pix".to_owned()) },
            );
            events.extend(more.into_iter().chain(yet_more));
            (sold, to_scripts) = (sold + 1, to_scripts + u32::from(scripted.contains(&place)));
        }
    }
    f64::from(to_scripts) / f64::from(UNITS)
}

fn run(sale: &mut Sale, now: Moment, command: &Command) -> (Option<Outcome>, Vec<Event>) {
    let mut step = sale.step(now);
    (step.run(command, None).ok(), step.finish().to_vec())
}

fn settings(defences: Defences) -> Settings {
    let mut settings = Settings {
        items: vec![ItemSettings {
            id: "42".to_owned(),
            name: "42".to_owned(),
            stock: Some(UNITS),
            sold: 0,
            ..ItemSettings::default()
        }],
        lobby_opens_at: defences.draw.then_some(LOBBY_OPENS),
        opens_at: Some(LOBBY_OPENS + LOBBY_TIME),
        invite_only: defences.invites,
        ..Settings::default()
    };
    (settings.identity.cpf, settings.identity.account) = (defences.cpf, defences.account);
    // Everyone keeps their page open.
    settings.line.away_after = settings.line.place_ttl;
    settings.bots.enabled = defences.delay || defences.proof_of_work;
    if defences.proof_of_work {
        settings.bots.challenge = Challenge::ProofOfWork;
    }
    settings
}

/// Returns the joins in order of time, each with whether a script made it. People join at any time
/// in the lobby, or else 1 to 30 s after the opening. The page delays their form for `human_time`.
fn joins(seed: u64, defences: Defences, script: Script) -> Vec<(Moment, bool, JoinCredentials)> {
    let (mut rng, mut joins) = (Rng::with_seed(seed), Vec::new());
    let (start, last_person) = if defences.draw {
        (LOBBY_OPENS, LOBBY_TIME.0)
    } else {
        (LOBBY_OPENS + LOBBY_TIME, 30_000)
    };
    for member in 0..CROWD {
        let is_script = member < SCRIPTED;
        let (tries, answers) = match script {
            Script::Crude if is_script => (1, false),
            Script::Greedy if is_script => (10, true),
            _ => (1, true),
        };
        for attempt in 0..tries {
            let account = defences.account.then_some(PersonId(id(member, 0)));
            let identity = Identity {
                people: [PersonId(id(member, attempt + 1))].into_iter().chain(account).collect(),
                account,
                cpf: None,
                email: None,
            };
            let credentials = JoinCredentials {
                challenge_age: answers.then_some(Span::seconds(2)),
                earlier_fast_joins: 0,
                solution: answers.then_some(id(member, attempt)),
                invites: vec![InviteId(id(member, 0))],
                identity: (defences.cpf || defences.account).then_some(identity),
            };
            joins.push((
                start + Span(if is_script { rng.u64(..100) } else { rng.u64(1_000..last_person) }),
                is_script,
                credentials,
            ));
        }
    }
    joins.sort_by_key(|(at, ..)| *at);
    joins
}

fn id(member: u32, attempt: u32) -> [u8; 16] {
    (u128::from(member) << 32 | u128::from(attempt)).to_be_bytes()
}
