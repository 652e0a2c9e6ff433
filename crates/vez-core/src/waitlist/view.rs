//! Entries, as their people and the operator see them.

use std::cell::LazyCell;

use vez_journal::{
    Amount, Claims, EntryEnding, EntryNumber, Medium, Moment, OfferNumber, Origin, PersonId, Phase,
    Shared, Span, Topic,
};

use super::entry::{Entry, EntryState, EntryStatus, Obstacle, Standing};
use crate::SaleView;
use crate::holds::Owner;
use crate::parties::Forecast;
use crate::stock::Taker;
use crate::{HoldView, PartyView, WaitReason, Wish};
use crate::{Label, LinkStatus};
use crate::{Refusal, Sale};

/// Polls come this often at the front of the list, and with an offer or a hold.
const FASTEST_POLL: Span = Span::seconds(3);

/// Each entry ahead adds this to the time between polls.
const POLL_STEP: Span = Span(250);

const SLOWEST_POLL: Span = Span::seconds(30);

#[derive(Clone, Debug)]
pub struct OfferView {
    pub number: OfferNumber,
    pub items: Vec<(Shared<Label>, u32)>,
    /// Of all the items together.
    pub quantity: u32,
    /// This can move later until the offer is delivered. It never moves earlier.
    pub expires_at: Moment,
    /// How much longer a deferred accept must wait.
    pub accept_in: Option<Span>,
    /// Whether another entry has bought with the same contact, so that this one must prove it.
    pub needs_proof: bool,
    /// What all the units would cost now, with fees and shipping.
    pub total: Option<Amount>,
}

#[derive(Clone, Debug)]
pub struct EntryView {
    pub sale: SaleView,
    pub number: EntryNumber,
    pub status: EntryStatus,
    pub ending: Option<EntryEnding>,
    /// The record with the person's name and contacts.
    pub person: Option<PersonId>,
    /// The record of the details given at the join. It has the account and the CPF.
    pub identity: Option<PersonId>,
    /// Whether that record also has the e-mail address, so that they must change together.
    pub verifies_email: bool,
    /// The contacts that a visitor typed, if any did.
    pub claims: Option<Claims>,
    /// See [`Sale::require_link`].
    pub link_version: u8,
    /// What became of the last message that only brought the link.
    pub link: LinkStatus,
    pub origin: Origin,
    pub joined_at: Moment,
    /// Whether any channel would carry a message to this person.
    pub has_channel: bool,
    pub standing: Standing,
    pub wants: Vec<Shared<Label>>,
    pub quantity: u32,
    pub min_quantity: u32,
    /// Empty unless it wants all of these together.
    pub mix: Vec<(Shared<Label>, u32)>,
    /// Whether it took part in a raffle's draw.
    pub was_drawn: bool,
    /// Only while waiting.
    pub wait_reason: Option<WaitReason>,
    pub unconfirmed: bool,
    pub obstacle: Option<Obstacle>,
    pub misses: u32,
    /// Whether one more miss ends the entry.
    pub last_chance: bool,
    /// Whether it missed units that are still free. It is offered them again only if it asks.
    pub missed_free_units: bool,
    /// Whether none of its wants is on sale any more.
    pub off_sale: bool,
    /// How many more units `per_person` allows this person.
    pub room: u32,
    /// The last offer that became a hold.
    pub accepted: Option<OfferNumber>,
    /// The position among the eligible entries for its first choice. Only while waiting, and not
    /// before a raffle is drawn.
    pub position: Option<u32>,
    pub estimate: Option<Span>,
    /// When to ask again, before jitter. `None` once it has ended.
    pub poll_after: Option<Span>,
    /// How an offer would reach the person.
    pub media: Vec<Medium>,
    /// Whether messages cannot go to one of the person's addresses.
    pub bounced: bool,
    pub offer: Option<OfferView>,
    /// The entry's latest hold, in any state.
    pub hold: Option<HoldView>,
    /// Only in a sale with reusable items.
    pub party: Option<PartyView>,
}

impl EntryView {
    pub fn wish(&self) -> Wish {
        if let Some(party) = &self.party {
            let item = (!self.sale.settings.has_seats()).then(|| self.wants[0].id.clone());
            return Wish::Party { size: party.size, item };
        }
        if !self.mix.is_empty() {
            return Wish::Mix(
                self.mix.iter().map(|(label, quantity)| (label.id.clone(), *quantity)).collect(),
            );
        }
        let wants = self.wants.iter().map(|label| label.id.clone()).collect();
        Wish::AnyOf { wants, quantity: self.quantity, min_quantity: Some(self.min_quantity) }
    }

    /// Whether nothing but its rank, the stock or a pause stands between the entry and an offer.
    pub fn gets_offers(&self) -> bool {
        self.sale.has_waitlist && !self.unconfirmed && !self.off_sale && self.obstacle.is_none()
    }
}

impl Sale {
    pub fn entry(&self, now: Moment, number: EntryNumber) -> Option<EntryView> {
        self.entry_with(now, number, &LazyCell::new(|| self.forecast(now)))
    }

    /// A forecast covers all parties, so a list of them shares one.
    pub(crate) fn entry_with(
        &self,
        now: Moment,
        number: EntryNumber,
        forecast: &LazyCell<Forecast, impl FnOnce() -> Forecast>,
    ) -> Option<EntryView> {
        let entry = self.waitlist.get(number)?;
        let ending = match entry.state {
            EntryState::Ended { ending, .. } => Some(ending),
            EntryState::Checkout => None,
            // A long list is closed in several steps, but everyone is told at once.
            _ if self.schedule.phase != Phase::Closed => None,
            _ => Some(entry.ending_at_close()),
        };
        let status = ending.map_or(entry.status(), EntryStatus::from);
        let is_waiting = status == EntryStatus::Waiting;
        let (position, estimate) = match self.settings.is_hosted() {
            _ if !is_waiting || self.awaits_raffle() => (None, None),
            true => self.party_outlook(now, number, forecast),
            false => self.outlook(now, entry),
        };
        let (party, history) = (&entry.party, &entry.history);
        let has_free_units = |&item| match &party.wants.mix {
            Some(mix) => self.supply().shortage(Taker::Unranked, mix).is_none(),
            None => self.supply().available(Taker::Unranked, item) >= party.min_quantity,
        };
        let (bounced, media): (Vec<Medium>, Vec<Medium>) = self
            .channels_for(Topic::OfferMade, entry.reach)
            .map(|(_, channel)| channel.medium)
            .filter(|&medium| medium != Medium::Webhook)
            .partition(|&medium| history.bounced.has(medium));
        Some(EntryView {
            sale: self.overview(),
            number,
            status,
            ending,
            person: party.people.first().copied(),
            identity: party.identity.first().copied(),
            verifies_email: self.verifies_email_of(party.origin),
            claims: party.claims.as_deref().copied(),
            link_version: history.link_version,
            link: history.link,
            origin: entry.party.origin,
            joined_at: entry.joined_at,
            has_channel: self
                .channels_for(vez_journal::Topic::EntryLink, entry.reach)
                .next()
                .is_some(),
            standing: entry.standing(),
            wants: entry
                .party
                .wants
                .items
                .iter()
                .map(|&item| self.stock.label(item).clone())
                .collect(),
            quantity: entry.party.wants.quantity,
            min_quantity: entry.party.min_quantity,
            mix: party.wants.mix.as_ref().map(|mix| self.stock.labelled(mix)).unwrap_or_default(),
            was_drawn: history.was_drawn,
            wait_reason: is_waiting.then(|| self.wait_reason(entry)),
            unconfirmed: ending.is_none() && entry.is_unconfirmed(),
            obstacle: match entry.state {
                EntryState::PassedOver(obstacle) if ending.is_none() => Some(obstacle),
                _ => None,
            },
            misses: entry.history.misses,
            last_chance: entry.history.misses + 1 >= self.settings.waitlist.max_misses,
            missed_free_units: entry.state == EntryState::Waiting
                && history.missed.iter().any(has_free_units),
            off_sale: party
                .wants
                .items
                .iter()
                .all(|&item| self.settings.item(&self.stock.label(item).id).is_none()),
            room: self.room_of(
                party
                    .proved()
                    .into_iter()
                    .map(Owner::Person)
                    .chain(party.claimed().into_iter().map(Owner::Claim))
                    .chain(self.visitor_of(party)),
            ),
            accepted: history.accepted.map(|(offer, _)| offer),
            position,
            estimate,
            poll_after: match status {
                EntryStatus::Seated => Some(SLOWEST_POLL),
                _ => status.is_live().then(|| self.entry_poll(now, position)),
            },
            media,
            bounced: !bounced.is_empty(),
            offer: self.offer_view(now, entry).filter(|_| status == EntryStatus::Offered),
            hold: entry.hold().and_then(|hold| self.hold(hold)),
            party: self.settings.is_hosted().then(|| self.party_view(now, entry, ending)),
        })
    }

    /// The entries behind `standing`, or all, in the order of service.
    pub fn entries_behind(
        &self,
        now: Moment,
        standing: Option<Standing>,
    ) -> impl Iterator<Item = EntryView> {
        let standings = self.waitlist.index().all.behind(standing);
        let forecast = LazyCell::new(move || self.forecast(now));
        standings
            .filter_map(move |standing| self.entry_with(now, self.waitlist.at(standing), &forecast))
    }

    /// The entries that belong to a record, oldest first.
    pub fn entries_of(&self, now: Moment, person: PersonId) -> impl Iterator<Item = EntryView> {
        let entries =
            self.waitlist.of_person(person).filter_map(move |number| self.entry(now, number));
        entries.filter(move |entry| entry.person == Some(person))
    }

    fn entry_poll(&self, now: Moment, position: Option<u32>) -> Span {
        let draw = self.settings.waitlist.draw_at.filter(|_| self.awaits_raffle());
        let wait = draw
            .map_or(Span(POLL_STEP.0 * u64::from(position.unwrap_or(1) - 1)), |at| at.since(now));
        (FASTEST_POLL + wait).min(SLOWEST_POLL)
    }

    /// A waiting entry's position, and its estimated wait.
    fn outlook(&self, now: Moment, entry: &Entry) -> (Option<u32>, Option<Span>) {
        let (party, position) = (&entry.party, self.position(entry));
        // Offers of single units say nothing about when a party's units will be free together.
        let trend = self.waitlist.pace().offered.get(&(party.wants.items[0], party.min_quantity));
        // Nor do they for an entry that is not offered the units that it missed.
        let trend = trend.filter(|_| !entry.history.missed.contains(&party.wants.items[0]));
        (Some(position), trend.and_then(|trend| trend.estimate(self.time(now), position)))
    }

    fn position(&self, entry: &Entry) -> u32 {
        let queue = self.waitlist.index().by_item.get(&entry.party.wants.items[0]);
        // An entry whose offer is not sent yet has already left the queue.
        let ahead = queue
            .filter(|_| entry.offer().is_none())
            .map_or(0, |queue| queue.count_ahead(Some(entry.standing())));
        u32::try_from(ahead + 1).expect("ranks fit")
    }

    fn offer_view(&self, now: Moment, entry: &Entry) -> Option<OfferView> {
        let offer = entry.offer()?;

        Some(OfferView {
            total: self.bill_for(now, &offer.items, None).map(|bill| bill.total(&offer.items)),
            number: entry.offer_number(),
            items: self.stock.labelled(&offer.items),
            quantity: offer.quantity(),
            expires_at: self.offer_deadline(now, offer),
            accept_in: offer.slot.map(|slot| slot.since(self.time(now))),
            needs_proof: self.require_room_to_accept(
                &entry.party,
                entry.party.min_quantity,
                offer.quantity(),
            ) == Err(Refusal::ContactUsed),
        })
    }
}
