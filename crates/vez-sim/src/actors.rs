//! What visitors, the shop and the operator do. They see only views, as real clients do.

use fastrand::Rng;
use vez_core::{
    Application, Channel, Claims, Command, Contact, Delivery, EntryNumber, FailureKind, HoldNumber,
    HoldStatus, Identity, JoinCredentials, Medium, Moment, NoticeNumber, Number, OfferNumber,
    PaymentRef, PersonId, PlaceStatus, Reach, RequestedItems, Sale, Span, TypedBuyer, Way, Wish,
};

use crate::scenario::{admit_rate, pick};

/// A join whose form may be filled in too fast, and whose identity may be shared with others.
pub(crate) fn join(rng: &mut Rng) -> Command {
    Command::Join { current: None, credentials: Some(credentials(rng)) }
}

fn credentials(rng: &mut Rng) -> Box<JoinCredentials> {
    let among = |rng: &mut Rng, first: u8| {
        (rng.u8(..3) == 0).then(|| PersonId([rng.u8(first..first + 8); 16]))
    };
    let identity = Identity {
        people: vec![PersonId(rng.u128(..).to_be_bytes()), PersonId([rng.u8(..30); 16])],
        account: among(rng, 200),
        email: among(rng, 220),
        cpf: among(rng, 20),
    };
    let challenge_age =
        pick(rng, [None, Some(Span(500)), Some(Span::seconds(5)), Some(Span::seconds(5))]);
    Box::new(JoinCredentials {
        challenge_age,
        identity: (rng.u8(..3) == 0).then_some(identity),
        ..JoinCredentials::default()
    })
}

/// What a visitor does after looking at their place, if anything.
pub(crate) fn visitor(rng: &mut Rng, sale: &Sale, now: Moment, place: Number) -> Option<Command> {
    let view = sale.place(now, place);
    let most = view.sale.settings.per_person;
    Some(match (view.status, rng.u8(..100)) {
        (_, 0) => Command::Leave { place },
        (_, 70..99) if view.unverified => Command::Verify { place, version: 0, own: Some(place) },
        (PlaceStatus::Choosing, 73..90) => Command::Renew { place },
        (_, 98) => Command::Revoke { place },
        (PlaceStatus::Lobby | PlaceStatus::Waiting | PlaceStatus::Standby, 1..15) => {
            let mut wants: Vec<String> =
                view.choices?.iter().map(|choice| choice.label.id.clone()).collect();
            rng.shuffle(&mut wants);
            wants.truncate(rng.usize(..3));
            Command::NameWants { place, wants, quantity: rng.u32(1..=most) }
        }
        (PlaceStatus::Choosing, 1..50) if view.reserved.is_some() => {
            let (label, quantity) = view.reserved?;
            Command::Hold {
                place,
                requested: RequestedItems::from([(label.id.clone(), quantity)]),
                max_amount: None,
            }
        }
        (PlaceStatus::Choosing, 1..70) | (PlaceStatus::Checkout, 1..15) | (_, 99) => {
            Command::Hold { place, requested: order(rng, sale, most), max_amount: None }
        }
        (PlaceStatus::Waiting | PlaceStatus::Standby, 15..17) | (PlaceStatus::Choosing, 70..73) => {
            Command::Enter { place: Some(place), application: application(rng, sale) }
        }
        (PlaceStatus::Checkout, 15..18) => Command::ReleaseOwn { place },
        _ => return None,
    })
}

/// Adds to the waitlist without a place in line: by the form, on someone's behalf or by import.
pub(crate) fn applicant(rng: &mut Rng, sale: &Sale) -> Command {
    let application = application(rng, sale);
    match rng.u8(..6) {
        0 => Command::EnterFor { application },
        1 => Command::Import {
            applications: vec![application, self::application(rng, sale)],
            part: vez_core::ImportPart { index: rng.u32(..2), is_last: rng.u8(..3) > 0 },
            may_offer: rng.bool(),
        },
        _ => Command::Enter {
            place: None,
            application: Application { credentials: Some(credentials(rng)), ..application },
        },
    }
}

/// What the entry's person or the operator does with the entry, if anything.
pub(crate) fn entrant(
    rng: &mut Rng,
    sale: &Sale,
    now: Moment,
    entry: EntryNumber,
) -> Option<Command> {
    let view = sale.entry(now, entry)?;
    let offer = view.offer.as_ref().map_or(OfferNumber(1), |offer| offer.number);
    Some(match (view.offer.is_some(), rng.u8(..100)) {
        (_, 0) => Command::LeaveWaitlist { entry },
        (_, 99) => Command::RemoveEntry { entry },
        (_, 1) => Command::SetPriority { entry, priority: rng.i16(-1..=1) },
        (_, 2) | (true, 3..50) => Command::Accept {
            entry,
            offer,
            quantity: rng.bool().then(|| rng.u32(1..=3)),
            max_amount: None,
        },
        (true, 50..65) => Command::Decline { entry, offer, stay: rng.u8(..4) > 0 },
        (false, 3..50) if view.unconfirmed => Command::ConfirmEntry { entry },
        (false, 3..20) => Command::RetryEntry { entry },
        (false, 50..54) => Command::ChangeWants { entry, wish: application(rng, sale).wish },
        (false, 54) => {
            let people = vec![PersonId(rng.u128(..).to_be_bytes())];
            Command::ChangeContacts {
                entry,
                application: Application { people, ..application(rng, sale) },
            }
        }
        (_, 65..70) => Command::ProveContact { entry, contact: Contact::Email },
        _ => return None,
    })
}

/// The sender's report on the oldest notice of some backlog. Providers sometimes fail.
pub(crate) fn sender(rng: &mut Rng, sale: &Sale) -> Option<Command> {
    let backlog = rng.choice(sale.backlogs())?;
    let notice = sale.owed_from(&backlog.channel, backlog.urgent, NoticeNumber(0)).next()?;
    let failed =
        Delivery::Failed(pick(rng, [FailureKind::Rejected, FailureKind::BadAddress]).into());
    let delivery =
        pick(rng, [Delivery::Sent, Delivery::Sent, Delivery::Sent, Delivery::Started, failed]);
    Some(Command::ReportNotice { notice, delivery })
}

/// A random command of the shop, usually on one of the `holds` made so far, in any state.
pub(crate) fn shop(rng: &mut Rng, sale: &Sale, now: Moment, holds: u32) -> Command {
    if holds == 0 || rng.u8(..8) == 0 {
        return Command::HoldDirect { requested: order(rng, sale, 3), buyer: buyer(rng) };
    }
    let oldest = if rng.bool() { 1 } else { holds.saturating_sub(4).max(1) };
    let hold = HoldNumber(rng.u32(oldest..=holds));
    let sold = sale.hold(hold).is_some_and(|hold| hold.status == HoldStatus::Sold);
    if has_quotas(sale) && rng.u8(..3) == 0 {
        return with_money(rng, sale, hold);
    }
    match rng.u8(..10) {
        0..3 if sold => Command::Cancel {
            hold,
            requested: rng.bool().then(|| order(rng, sale, 1)),
            no_show: false,
        },
        0..3 => {
            let expires_at = rng.bool().then(|| now + Span::seconds(rng.u64(..300)));
            Command::StartPayment { hold, expires_at, buyer: buyer(rng) }
        }
        3 => Command::Release { hold },
        4 => Command::ResolveRefund { hold, index: 0 },
        _ => Command::Confirm { hold, payment: PaymentRef(rng.u8(..3).to_string()) },
    }
}

/// Vez's own checkout with a Pix key, whose payments may be doubled or wrong, and the door.
fn with_money(rng: &mut Rng, sale: &Sale, hold: HoldNumber) -> Command {
    let view = sale.hold(hold);
    let total = view.as_ref().and_then(|view| Some(view.order.as_ref()?.total)).unwrap_or(1);
    match (rng.u8(..4), view.and_then(|view| rng.choice(view.tickets))) {
        (0, Some(ticket)) => {
            Command::CheckTicket { ticket: ticket.ticket, door: None, admitted: rng.u8(..4) > 0 }
        }
        (0 | 1, _) => {
            let buyer =
                TypedBuyer { record: PersonId(rng.u128(..).to_be_bytes()), claims: buyer(rng) };
            Command::Pay { hold, method: Some(("pix".to_owned(), Way::PixKey)), buyer: Some(buyer) }
        }
        _ => {
            let line =
                (PaymentRef(format!("line {}", rng.u8(..3))), total + u64::from(rng.u8(..5) == 0));
            Command::ReportTransfer { hold, line: rng.bool().then_some(line) }
        }
    }
}

fn has_quotas(sale: &Sale) -> bool {
    !sale.overview().settings.quotas.is_empty()
}

pub(crate) fn operator(rng: &mut Rng, sale: &Sale) -> Command {
    let item = item(rng, sale);
    match rng.u8(..17) {
        14.. => Command::ReportHealth { healthy: rng.bool() },
        0 => Command::Pause,
        1..5 => Command::Resume,
        5..8 => Command::Restock { item, quantity: rng.u32(1..4) },
        8 => Command::Return { item, quantity: 1 },
        9 => Command::SetStock { item, stock: rng.u32(..20), force: rng.bool() },
        10 | 11 => {
            let channels = [("shop", Medium::Webhook), ("mail", Medium::Email)]
                .into_iter()
                .filter(|_| rng.bool());
            Command::UseChannels {
                channels: channels
                    .map(|(name, medium)| Channel { name: name.to_owned(), medium, only: None })
                    .collect(),
            }
        }
        _ => {
            let mut settings = sale.settings();
            settings.line.admit_rate = admit_rate(rng);
            settings.line.max_active = rng.u32(1..10);
            settings
                .quotas
                .iter_mut()
                .for_each(|quota| quota.size = (quota.size + rng.u32(..6)).saturating_sub(1));
            Command::Configure { settings: Box::new(settings) }
        }
    }
}

fn application(rng: &mut Rng, sale: &Sale) -> Application {
    let quantity = rng.u32(1..=sale.overview().settings.per_person);
    let mut wants = vec![item(rng, sale), item(rng, sale)];
    wants.dedup();
    Application {
        people: vec![PersonId([rng.u8(..120); 16])],
        wish: if has_quotas(sale) && rng.bool() {
            Wish::Mix(order(rng, sale, sale.overview().settings.per_person))
        } else {
            Wish::AnyOf { wants, quantity, min_quantity: rng.bool().then(|| rng.u32(1..=quantity)) }
        },
        contacts: Claims {
            mailbox: None,
            email: rng.bool().then(|| PersonId([rng.u8(..30); 16])),
            phone: rng.bool().then(|| PersonId([rng.u8(..30); 16])),
            ..Claims::default()
        },
        reach: Reach::from_iter(rng.bool().then_some(Medium::Email)),
        ..Application::default()
    }
}

fn item(rng: &mut Rng, sale: &Sale) -> String {
    rng.usize(..sale.overview().settings.items.len().max(1)).to_string()
}

fn order(rng: &mut Rng, sale: &Sale, most: u32) -> RequestedItems {
    let kinds = if most > 1 && rng.bool() { 2 } else { 1 };
    (0..kinds).map(|_| (item(rng, sale), rng.u32(1..=most / kinds))).collect()
}

fn buyer(rng: &mut Rng) -> Vec<PersonId> {
    Vec::from_iter(rng.bool().then(|| PersonId([rng.u8(..30); 16])))
}
