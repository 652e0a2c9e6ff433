//! What each event does to the waitlist, and to the units that its entries have reserved.

use vez_journal::{EntryNumber, Event, OfferEnding, Source, WaitlistSettings};

use super::entry::{Entry, EntryState, History, Obstacle, Offer, Stage};
use super::state::Waitlist;
use crate::clock::EventTime;
use crate::stock::{Stock, Usage, items_of};

impl Waitlist {
    /// `settings` are as they were before the event.
    pub fn apply(
        &mut self,
        at: EventTime,
        event: &Event,
        settings: &WaitlistSettings,
        stock: &mut Stock,
    ) {
        let (time, clock) = (at.time, at.clock);
        match *event {
            Event::EntryMade { entry, ref party, rank, priority, reach, confirm_by } => {
                let unconfirmed = |until| EntryState::Unconfirmed { until: clock.time(until) };
                let (party, state) =
                    (party.clone(), confirm_by.map_or(EntryState::Waiting, unconfirmed));
                let history = History::default();
                self.add(
                    entry,
                    Entry { party, rank, priority, reach, joined_at: at.moment, state, history },
                );
            }
            Event::EntryConfirmed { entry } | Event::EntryResumed { entry } => {
                self.set_state(entry, EntryState::Waiting, stock)
            }
            Event::EntryDelayed { entry, until } => {
                self.set_state(entry, EntryState::Delayed { until: clock.time(until) }, stock)
            }
            Event::EntryPassedOver { entry } => {
                self.set_state(entry, EntryState::PassedOver(Obstacle::AtLimit), stock)
            }
            Event::EntrySkipped { entry } => self.update(entry, |entry| entry.history.skips += 1),
            Event::UnitsSaved { entry, amount, until } => self.set_state(
                entry,
                EntryState::Saving { amount, until: clock.time(until) },
                stock,
            ),
            Event::SavingEnded { entry } => {
                self.set_state(entry, EntryState::Waiting, stock);
                self.update(entry, |entry| {
                    (entry.history.skips, entry.history.saving_failed) = (0, true)
                });
            }
            // A raised priority is reset. Otherwise the entry would be offered the same units
            // again.
            Event::EntrySentBack { entry, rank } => self.update(entry, |entry| {
                (entry.state, entry.rank) = (EntryState::Waiting, rank);
                entry.priority = entry.priority.min(0);
                entry.history.misses += 1;
            }),
            Event::EntriesEnded { ref entries, ending } => {
                for entry in entries.iter() {
                    self.set_state(
                        EntryNumber(entry),
                        EntryState::Ended { ending, at: time },
                        stock,
                    );
                }
            }
            Event::EntriesForgotten { ref entries } => {
                entries.iter().for_each(|entry| self.forget(EntryNumber(entry)))
            }
            Event::PrioritySet { entry, priority, .. } => {
                self.update(entry, |entry| entry.priority = priority)
            }
            Event::ReachChanged { entry, reach } => self.update(entry, |entry| entry.reach = reach),
            Event::LinkResent { entry, by_operator } => self.update(entry, |entry| {
                let (count, since) = entry.resends_so_far(time);
                entry.history.resends = (count + u32::from(!by_operator), since);
            }),
            Event::Configured { settings: ref new } => {
                let new = &new.waitlist;
                self.pace.offers.change_rate(
                    time,
                    settings.offer_rate.into(),
                    new.offer_rate.into(),
                );
                self.pace.accepts.change_rate(
                    time,
                    settings.accept_rate.into(),
                    new.accept_rate.into(),
                );
            }
            Event::Recovered { skipped } => self.skip_numbers(skipped),
            _ => self.apply_offer(at, event, settings, stock),
        }
    }

    fn apply_offer(
        &mut self,
        at: EventTime,
        event: &Event,
        settings: &WaitlistSettings,
        stock: &mut Stock,
    ) {
        let (time, clock) = (at.time, at.clock);
        match *event {
            Event::OfferMade { entry, amount, quiet_until } => {
                self.pace.offered.entry(amount.item).or_default().advance(time);
                let stage = Stage::Queued { shown: quiet_until.is_some() };
                let offer = Offer { amount, stage, slot: None, since: time };
                self.set_state(entry, EntryState::Offered(Box::new(offer)), stock);
                self.update(entry, |entry| {
                    entry.history.offers += 1;
                    entry.history.skips = 0;
                });
            }
            Event::OfferSent { entry, length, until } => {
                self.pace.offers.spend(time, settings.offer_rate.into());
                self.update_offer(entry, |offer| {
                    offer.stage = Stage::Sent { length, until: clock.time(until) }
                });
            }
            Event::OfferStarted { entry, until, remind_at } => {
                let (until, remind_at) = (clock.time(until), remind_at.map(|at| clock.time(at)));
                self.update_offer(entry, |offer| {
                    (offer.stage, offer.since) = (Stage::Running { until, remind_at }, time)
                });
            }
            Event::OfferReminded { entry } => self.update_offer(entry, |offer| {
                if let Stage::Running { remind_at, .. } = &mut offer.stage {
                    *remind_at = None;
                }
            }),
            // The person has seen the offer, so it runs from now on, and needs no reminder.
            Event::AcceptDeferred { entry, slot, until } => {
                self.pace.accepts.spend(time, settings.accept_rate.into());
                let stage = Stage::Running { until: clock.time(until), remind_at: None };
                self.update_offer(entry, |offer| {
                    (offer.slot, offer.stage) = (Some(clock.time(slot)), stage)
                });
            }
            // The holds have already moved the offer's units to the hold.
            Event::HoldMade { hold, source: Source::Waitlist(entry), .. } => {
                if self[entry].offer().expect("a standing offer is accepted").slot.is_none() {
                    self.pace.accepts.spend(time, settings.accept_rate.into());
                }
                self.update(entry, |entry| {
                    entry.state = EntryState::Checkout;
                    entry.history.accepted = Some((entry.offer_number(), hold));
                });
            }
            Event::OfferEnded { entry, ending: OfferEnding::Undelivered } => {
                self.set_state(entry, EntryState::PassedOver(Obstacle::Unreachable), stock)
            }
            Event::OfferEnded { entry, ending } => {
                self.set_state(entry, EntryState::Waiting, stock);
                if ending == OfferEnding::Declined {
                    self.update(entry, |entry| entry.history.declined = Some(entry.offer_number()));
                }
            }
            _ => {}
        }
    }

    /// Frees the units that the old state reserved, and reserves those of the new one.
    fn set_state(&mut self, number: EntryNumber, state: EntryState, stock: &mut Stock) {
        let before = items_of(self[number].reserved());
        self.update(number, |entry| entry.state = state);
        stock.exchange(
            (Usage::Reserved, &before),
            (Usage::Reserved, &items_of(self[number].reserved())),
        );
    }

    fn update_offer(&mut self, number: EntryNumber, change: impl FnOnce(&mut Offer)) {
        self.update(number, |entry| match &mut entry.state {
            EntryState::Offered(offer) => change(offer),
            _ => panic!("an event names a standing offer"),
        });
    }
}
