//! What each event does to the waitlist, and to the units that its entries have reserved.

use vez_journal::{
    Delivery, EntryNumber, Event, FailureKind, OfferEnding, Source, WaitlistSettings,
};

use super::entry::{Entry, EntryState, History, Obstacle, Offer, Stage};
use super::state::Waitlist;
use crate::clock::{EventTime, SaleTime};
use crate::draw::raffle_order;
use crate::limits::CONFIRM_TIME;
use crate::notices::Outbox;
use crate::stock::Stock;
use vez_journal::ItemIndex;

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
                let was_at_limit = self[entry].state == EntryState::PassedOver(Obstacle::AtLimit);
                self.set_state(entry, EntryState::Waiting, stock);
                if !was_at_limit {
                    self.update(entry, |entry| entry.history.missed.clear());
                }
            }
            Event::ItemRenewed { item } => {
                for entry in self.index().missed.get(&item).cloned().unwrap_or_default() {
                    self.update(EntryNumber(entry), |entry| {
                        let is_mix = entry.party.wants.mix.is_some();
                        entry.history.missed.retain(|&missed| missed != item && !is_mix)
                    });
                }
            }
            Event::EntryWantsChanged { entry, ref wants, min_quantity } => {
                self.update(entry, |entry| {
                    (entry.party.wants, entry.party.min_quantity) = (wants.clone(), min_quantity);
                    (entry.history.skips, entry.history.missed) = (0, Vec::new());
                    entry.history.changes = entry.history.changes.saturating_add(1);
                })
            }
            Event::EntryContactsChanged { entry, ref party, reach, confirm_by } => {
                self.update_people(entry, |entry| {
                    (entry.party, entry.reach) = (party.clone(), reach);
                    (entry.history.link, entry.history.bounced) = Default::default();
                    entry.history.link_version += 1;
                });
                if let Some(until) = confirm_by {
                    self.set_state(
                        entry,
                        EntryState::Unconfirmed { until: clock.time(until) },
                        stock,
                    );
                }
            }
            Event::ContactProved { entry, contact } => self.update(entry, |entry| {
                entry.party.claims.get_or_insert_default().proved = Some(contact)
            }),
            Event::EntryDelayed { entry, until } => {
                self.set_state(entry, EntryState::Delayed { until: clock.time(until) }, stock)
            }
            Event::EntryPassedOver { entry } => {
                self.set_state(entry, EntryState::PassedOver(Obstacle::AtLimit), stock)
            }
            Event::EntrySkipped { entry } => self.update(entry, |entry| entry.history.skips += 1),
            Event::EntriesDrawn { draw } => self.reorder(&raffle_order(self, draw)),
            Event::UnitsSaved { entry, amount, until, ref more } => self.set_state(
                entry,
                EntryState::Saving { items: amount.with(more), until: clock.time(until) },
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
            Event::EntrySentBack { entry, rank, missed } => self.update(entry, |entry| {
                (entry.state, entry.rank) = (EntryState::Waiting, rank);
                entry.priority = entry.priority.min(0);
                entry.history.misses += 1;
                match entry.party.wants.mix {
                    Some(_) => entry.history.missed = entry.party.wants.items.clone(),
                    // The same unit could be offered again as another item of its quota.
                    None => {
                        let is_rival = |want: &ItemIndex| {
                            missed.is_some_and(|missed| {
                                stock.rivals(missed).any(|rival| rival == *want)
                            })
                        };
                        let wants = entry.party.wants.items.iter().copied();
                        let rivals = Vec::from_iter(wants.filter(|want| {
                            Some(*want) != missed
                                && is_rival(want)
                                && !entry.history.missed.contains(want)
                        }));
                        entry.history.missed.extend(missed.into_iter().chain(rivals));
                    }
                }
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
            Event::ReachChanged { entry, reach } => self.update(entry, |entry| {
                (entry.reach, entry.history.changes) =
                    (reach, entry.history.changes.saturating_add(1))
            }),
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
            Event::ImportStaged { .. } | Event::ImportDropped | Event::ImportPartAdded => {
                self.imports_mut().apply(time, event)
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
            Event::OfferMade { entry, amount, quiet_until, ref more } => {
                for quantity in 1..=amount.quantity {
                    self.pace.offered.entry((amount.item, quantity)).or_default().advance(time);
                }
                let offer = Offer::queued(amount.with(more), time, quiet_until.is_some());
                self.set_offer(entry, offer, stock);
            }
            Event::OfferAssigned { entry, ref items } => {
                self.set_offer(entry, Offer::queued(items.clone(), time, false), stock)
            }
            Event::OfferSent { entry, length, until } => {
                self.pace.offers.spend(time, settings.offer_rate.into());
                self.update_offer(entry, |offer| {
                    let overdue = matches!(offer.stage, Stage::Sent { .. });
                    offer.stage = Stage::Sent { length, until: clock.time(until), overdue }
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

    /// Follows the messages to each entry. `outbox` is as it was before the event.
    pub fn apply_delivery(&mut self, time: SaleTime, event: &Event, outbox: &Outbox) {
        if let Some((about, news)) = outbox.link_news(event)
            && let Some(entry) = about.entry().filter(|&entry| self.get(entry).is_some())
        {
            self.update(entry, |entry| {
                entry.history.link.follow(news);
                if let EntryState::Unconfirmed { until } = &mut entry.state {
                    *until = (*until).max(time + CONFIRM_TIME);
                }
            });
        }
        if let Event::NoticeReported { notice, delivery } = *event
            && let Some(notice) = outbox.get(notice)
            && let Some(entry) =
                notice.news.about.entry().filter(|&entry| self.get(entry).is_some())
        {
            let bounced = match delivery {
                Delivery::Sent => false,
                Delivery::Failed(failure) => match failure.kind {
                    FailureKind::BadAddress | FailureKind::Abroad => true,
                    FailureKind::Flood if notice.urgent => true,
                    // The host calls a party whose messages are over a cap.
                    FailureKind::Capped if self[entry].history.visit.is_some() => true,
                    _ => return,
                },
                _ => return,
            };
            self.update(entry, |entry| {
                entry.history.bounced.set(outbox.channel(notice.channel).medium, bounced);
                if let EntryState::Offered(offer) = &mut entry.state {
                    offer.bounced |= bounced && notice.urgent;
                }
            });
        }
    }

    /// Frees the units of the old state, and takes those of the new one.
    pub(super) fn set_state(&mut self, number: EntryNumber, state: EntryState, stock: &mut Stock) {
        let before = self[number].units();
        self.update(number, |entry| entry.state = state);
        let after = self[number].units();
        stock.exchange((before.0, &before.1), (after.0, &after.1));
    }

    fn set_offer(&mut self, number: EntryNumber, offer: Offer, stock: &mut Stock) {
        self.set_state(number, EntryState::Offered(Box::new(offer)), stock);
        self.update(number, |entry| {
            entry.history.offers += 1;
            entry.history.skips = 0;
        });
    }

    fn update_offer(&mut self, number: EntryNumber, change: impl FnOnce(&mut Offer)) {
        self.update(number, |entry| match &mut entry.state {
            EntryState::Offered(offer) => change(offer),
            _ => panic!("an event names a standing offer"),
        });
    }
}
