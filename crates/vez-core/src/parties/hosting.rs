//! What the host does with a party.

use std::cmp::Reverse;

use vez_journal::{
    EntryEnding, EntryNumber, Event, ItemIndex, Items, Medium, Moment, Reach, Topic,
};

use crate::command::{Decision, HostStep};
use crate::waitlist::{Entry, EntryState, Stage, changed};
use crate::{EntryStatus, Refusal, Sale};

impl Sale {
    /// Several hosts may press the same button, so a step that is already done changes nothing.
    pub(crate) fn host(
        &self,
        now: Moment,
        number: EntryNumber,
        step: HostStep,
        item: Option<&str>,
    ) -> Decision {
        self.require_hosted()?;
        let entry = self.waitlist.known(number)?;
        let end = |ending| match entry.state {
            EntryState::Ended { ending: done, .. } if done == ending => Ok(Vec::new()),
            EntryState::Seated { .. } if ending == EntryEnding::Served => {
                Ok(vec![Event::entry_ended(number, ending)])
            }
            _ if ending == EntryEnding::Served => {
                Err(Refusal::NotYourTurn("the party is not seated"))
            }
            _ => self.unseated_party(number).map(|_| vec![Event::entry_ended(number, ending)]),
        };
        let events = match step {
            HostStep::Add => return Err(Refusal::invalid("step", "add can only be undone")),
            HostStep::Call => self.call(now, number, item)?,
            HostStep::Seat if entry.status() == EntryStatus::Seated => Vec::new(),
            HostStep::Seat => {
                [self.assign(number, item)?, vec![Event::PartySeated { entry: number }]].concat()
            }
            HostStep::Free => end(EntryEnding::Served)?,
            HostStep::NoShow => end(EntryEnding::NoShow)?,
            HostStep::Leave => end(EntryEnding::Left)?,
        };
        changed(number, events)
    }

    /// Sends the message now. If none can go, or it has already gone, this is the host's own call,
    /// and the party's time starts.
    fn call(
        &self,
        now: Moment,
        number: EntryNumber,
        item: Option<&str>,
    ) -> Result<Vec<Event>, Refusal> {
        let (mut events, entry) = (self.assign(number, item)?, &self.waitlist[number]);
        let started = self.start_offer(now, number, self.offer_length(now));
        match entry.offer().filter(|_| events.is_empty()).map(|offer| offer.stage) {
            Some(Stage::Sent { .. }) => events.push(started),
            Some(Stage::Running { .. }) => {
                events.extend([started, Event::OfferReminded { entry: number }])
            }
            Some(Stage::Queued { .. }) | None => {
                events.extend(self.sending(now, number));
                events.extend((!self.can_message(entry)).then_some(started));
            }
        }
        Ok(events)
    }

    pub(super) fn can_message(&self, entry: &Entry) -> bool {
        let media = Vec::from_iter(
            self.channels_for(Topic::OfferMade, entry.reach).map(|(_, channel)| channel.medium),
        );
        let works = |&medium: &Medium| !medium.takes_events() && !entry.history.bounced.has(medium);
        let shop_sends = !media.is_empty() && media.iter().all(|medium| medium.takes_events());
        media.iter().any(works) || (shop_sends && entry.reach != Reach::default())
    }

    /// Gives the party an offer, whoever is ahead of it. No events if it already has the right one.
    fn assign(&self, number: EntryNumber, item: Option<&str>) -> Result<Vec<Event>, Refusal> {
        let entry = self.unseated_party(number)?;
        self.schedule.require_open()?;
        self.schedule.require_reconciled()?;
        let named = item.map(|id| self.stock.item_named("item", id)).transpose()?;
        if entry.offer().is_some_and(|offer| named.is_none_or(|item| offer.first_item() == item)) {
            return Ok(Vec::new());
        }
        let (wants, tables) = (&entry.party.wants, self.tables());
        let fitting =
            tables.iter().filter(|&&(seats, _)| wants.size <= Some(seats)).map(|&(_, item)| item);
        let choices = match named {
            Some(item) => vec![item],
            None if wants.size.is_some() => fitting.collect(),
            None => wants.items.clone(),
        };
        let possible = choices
            .iter()
            .filter_map(|&item| Some((item, self.to_displace(number, item, wants.quantity)?)));
        let was_called =
            |&other: &EntryNumber| self.waitlist[other].status() == EntryStatus::Offered;
        let (item, displaced) = possible
            .min_by_key(|(_, displaced)| (displaced.iter().any(was_called), !displaced.is_empty()))
            .ok_or_else(|| self.all_in_use(choices.first().copied().unwrap_or(wants.items[0])))?;
        let withdrawn =
            displaced.into_iter().chain([number]).filter_map(|entry| self.withdrawal(entry));
        Ok(withdrawn
            .chain([Event::OfferAssigned {
                entry: number,
                items: Items::from([(item, wants.quantity)]),
            }])
            .collect())
    }

    /// The parties that must give up their reserved units so that `taker` can have `quantity`.
    /// Those that have not been called go first. `None` if too many units are in use.
    pub(super) fn to_displace(
        &self,
        taker: EntryNumber,
        item: ItemIndex,
        quantity: u32,
    ) -> Option<Vec<EntryNumber>> {
        let reserved = |entry: &Entry| entry.reserved().get(&item).copied().unwrap_or(0);
        let units = self.stock.units(item);
        let mut lacking = (units.committed() - reserved(&self.waitlist[taker]) + quantity)
            .saturating_sub(units.stock);
        let mut others = Vec::from_iter(
            self.live_parties().filter(|&(number, entry)| number != taker && reserved(entry) > 0),
        );
        others.sort_by_key(|(_, entry)| {
            (entry.status() == EntryStatus::Offered, Reverse(entry.standing()))
        });
        let mut displaced = Vec::new();
        for (number, entry) in others {
            displaced.extend((lacking > 0).then_some(number));
            lacking = lacking.saturating_sub(reserved(entry));
        }
        (lacking == 0).then_some(displaced)
    }

    pub(super) fn all_in_use(&self, item: ItemIndex) -> Refusal {
        let units = self.stock.units(item);
        Refusal::OutOfStock {
            item: self.stock.label(item).id.clone(),
            available: units.stock.saturating_sub(units.held),
        }
    }

    /// The parties that wait or are seated, in the order of service.
    pub(super) fn live_parties(&self) -> impl Iterator<Item = (EntryNumber, &Entry)> {
        let numbers =
            self.waitlist.index().open.behind(None).map(|standing| self.waitlist.at(standing));
        numbers.map(|number| (number, &self.waitlist[number]))
    }

    pub(crate) fn end_service(&self) -> Vec<Event> {
        [self.close_entries(usize::MAX), vec![Event::ServiceEnded]].concat()
    }
}
