//! Checks that no event serves, skips or ends someone without a true reason in the journal.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use vez_journal::{
    Ending, EntryNumber, Event, HoldNumber, ItemIndex, ItemQuantity, Items, Moment, Number,
    OfferEnding, Origin, Party, PassReason, Phase, Source, Wants,
};

use super::line::Stage;
use super::recording::Books;
use super::stock::{Limit, Usage};
use super::time::Time;
use crate::Kind::{Contradiction, CutShort, QueueJump};
use crate::report::Fault;

type Checked = Result<(), Fault>;

impl Books {
    /// Called before the event is recorded in the books.
    pub(crate) fn check(&self, at: Moment, event: &Event) -> Checked {
        let now = self.time(at);
        let is_in_place = match self.secret {
            None => event.is_beginning(),
            Some(_) => !matches!(event, Event::Created { .. }),
        };
        Contradiction
            .unless(is_in_place, || "a sale is made once, by its first event".to_owned())?;
        match event {
            Event::Checkpoint { room } => self.check_checkpoint(room),
            Event::Joined { place, rank, .. } => {
                Contradiction.unless(Some(place.0) == self.last_number.checked_add(1), || {
                    format!("number {place} was given after number {}", self.last_number)
                })?;
                self.check_new_rank(rank.0, || format!("number {place}"))
            }
            Event::SentBack { place, rank } => self
                .check_was_in_checkout(*place)
                .and(self.check_new_rank(rank.0, || format!("number {place}"))),
            Event::Yielded { place, .. } => self.check_was_in_checkout(*place),
            Event::EntrySentBack { entry, rank, .. } => {
                self.check_new_rank(rank.0, || format!("entry {entry}"))
            }
            Event::EntryMade { entry, party, rank, priority, .. } => {
                self.check_entry(*entry, party, (*priority, rank.0))
            }
            Event::TurnGiven { place, reserved, .. } => self.check_turn(*place, reserved.as_ref()),
            Event::Passed { place, reason } => self.check_passing(now, *place, *reason),
            Event::WentAway { places } => {
                places.iter().map(Number).try_for_each(|place| self.check_away(now, place))
            }
            Event::TurnUnseen { place } => self.check_ending(now, *place, Ending::TurnOver),
            Event::PlacesEnded { places, ending } => places
                .iter()
                .map(Number)
                .try_for_each(|place| self.check_ending(now, place, *ending)),
            Event::HoldMade { hold, .. } if self.stock.holds.contains_key(hold) => {
                Err(Contradiction.because(format!("hold {hold} was made twice")))
            }
            Event::HoldMade { hold, source, items, bill, replaces, .. } => self
                .check_hold(now, source, items)
                .and(self.check_bill(at, *hold, items, bill.as_deref(), *replaces)),
            Event::LotChanged { lot } => self.check_lot_change(at, *lot),
            Event::TicketChecked { ticket, admitted: true, .. } => {
                self.check_hold_is(ticket.hold, Some(Usage::Sold))
            }
            Event::HoldLapsed { hold } => {
                self.check_hold_is(*hold, Some(Usage::Held)).and_then(|()| {
                    CutShort.unless(self.stock.holds[hold].until <= now, || {
                        format!("hold {hold} lapsed before its deadline")
                    })
                })
            }
            Event::HoldReleased { hold } => self.check_hold_is(*hold, Some(Usage::Held)),
            Event::HoldSold { hold, late, .. } => {
                self.check_hold_is(*hold, (!late).then_some(Usage::Held))
            }
            Event::HoldCancelled { hold, .. } => self.check_hold_is(*hold, Some(Usage::Sold)),
            Event::OfferMade { entry, amount, more, .. }
            | Event::UnitsSaved { entry, amount, more, .. } => {
                self.check_offer(*entry, &amount.with(more))
            }
            Event::OfferEnded { entry, ending: OfferEnding::Missed | OfferEnding::Undelivered } => {
                CutShort.unless(
                    self.waitlist.get(*entry)?.until.is_some_and(|until| until <= now),
                    || format!("entry {entry}'s offer ended before its deadline"),
                )
            }
            Event::OfferAssigned { entry, .. }
            | Event::PartyRestored { entry, .. }
            | Event::OfferEnded { entry, ending: OfferEnding::Withdrawn } => QueueJump
                .unless(self.settings.is_hosted(), || {
                    format!("a host dealt with entry {entry}, in a sale that has no host")
                }),
            Event::EntryPassedOver { entry: number } => {
                let entry = self.waitlist.get(*number)?;
                let units = |counts: &BTreeMap<_, i64>, id| counts.get(&id).copied().unwrap_or(0);
                let most = entry
                    .party
                    .proved()
                    .into_iter()
                    .map(|person| units(&self.owned, person))
                    .chain(
                        entry
                            .party
                            .claimed()
                            .into_iter()
                            .map(|id| units(&self.owned, id) + units(&self.claimed, id)),
                    )
                    .max()
                    .unwrap_or(0);
                let is_at_limit =
                    most + i64::from(entry.party.min_quantity) > self.settings.per_person.into();
                QueueJump.unless(is_at_limit, || {
                    format!("entry {number} was passed over for a limit that it had not reached")
                })
            }
            _ => Ok(()),
        }
    }

    fn check_new_rank(&self, rank: u32, who: impl Fn() -> String) -> Checked {
        QueueJump.unless(rank > self.last_rank, || {
            format!("{} was ranked ahead of someone who came earlier", who())
        })
    }

    fn check_was_in_checkout(&self, place: Number) -> Checked {
        QueueJump.unless(self.line.get(place)?.stage == Stage::Checkout, || {
            format!("number {place} was put back for a hold that it did not have")
        })
    }

    fn check_entry(
        &self,
        entry: EntryNumber,
        party: &Party,
        (priority, rank): (i16, u32),
    ) -> Checked {
        Contradiction.unless(self.waitlist.get(entry).is_err(), || {
            format!("entry {entry} was made twice")
        })?;
        let is_operators = matches!(party.origin, Origin::Shop | Origin::Import);
        QueueJump.unless(priority <= 0 || is_operators, || {
            format!("a visitor's entry, {entry}, began with a priority")
        })?;
        match party.origin.place() {
            Some(place) if self.moving == Some((place, rank)) => Ok(()),
            _ => self.check_new_rank(rank, || format!("entry {entry}")),
        }
    }

    fn check_serving(&self, who: impl Fn() -> String) -> Checked {
        QueueJump.unless(
            self.phase == Some(Phase::Open) && !self.is_paused && !self.awaits_raffle(),
            || format!("{} was served while the sale was paused, not open or not yet drawn", who()),
        )
    }

    fn check_turn(&self, number: Number, reserved: Option<&ItemQuantity>) -> Checked {
        let place = self.line.get(number)?;
        self.check_serving(|| format!("number {number}"))?;
        QueueJump.unless(place.is_present(), || {
            format!(
                "number {number} got a turn that it was not waiting for, or was not yet allowed"
            )
        })?;
        let was_wanted = |amount: &ItemQuantity| {
            place.wants.as_ref().is_some_and(|wants| {
                wants.items.contains(&amount.item) && wants.quantity == amount.quantity
            })
        };
        QueueJump.unless(reserved.is_none_or(was_wanted), || {
            format!("number {number} had units reserved that it had not asked for")
        })?;
        let servable = self.line.best_servable(&self.stock, self.settings.items.is_empty());
        if let Some(better) = servable
            .into_iter()
            .chain(self.line.unreached.min())
            .min()
            .filter(|&rank| rank < place.rank)
        {
            return Err(QueueJump.because(format!(
                "number {number} got a turn ahead of number {}, with no reason on record",
                self.line.at_rank(better)
            )));
        }
        match self.waitlist.best_servable(&self.stock).filter(|_| self.settings.waitlist.enabled) {
            Some((standing, entry)) if standing < (Reverse(0), place.rank) => Err(QueueJump
                .because(format!(
                    "number {number} got a turn ahead of entry {entry}, with no reason on record"
                ))),
            _ => Ok(()),
        }
    }

    fn check_passing(&self, now: Time, number: Number, reason: PassReason) -> Checked {
        let place = self.line.get(number)?;
        let is_true = match reason {
            PassReason::Away => place.is_away,
            PassReason::Unverified => place.checks().is_unverified,
            PassReason::Delayed => place
                .checks()
                .delay
                .is_some_and(|(length, from)| from.is_none_or(|from| now <= from.after(length))),
            PassReason::NoWantFree => place.wants.as_ref().is_some_and(|wants| {
                wants.items.iter().all(|&item| self.stock.free(item) < wants.quantity)
            }),
        };
        QueueJump.unless(is_true, || {
            format!("number {number} was passed over for a reason that was not true: {reason:?}")
        })
    }

    /// A buyer whose hold has just lapsed may be on the shop's pages, so no silence is needed.
    fn check_away(&self, now: Time, number: Number) -> Checked {
        let place = self.line.get(number)?;
        let is_silent = place.heard_at.after(self.settings.line.away_after) <= now;
        CutShort.unless(is_silent || place.stage == Stage::Checkout, || too_soon(number))
    }

    fn check_expiry(&self, now: Time, number: Number) -> Checked {
        let since = self.line.get(number)?.heard_at.max(self.opened_at);
        CutShort.unless(since.after(self.settings.line.place_ttl) <= now, || too_soon(number))
    }

    fn check_ending(&self, now: Time, number: Number, ending: Ending) -> Checked {
        match ending {
            Ending::Silent => self.check_expiry(now, number),
            Ending::TurnOver => {
                let is_over = matches!(self.line.get(number)?.stage, Stage::Choosing { until, .. } if until <= now);
                CutShort.unless(is_over, || {
                    format!("number {number}'s turn was ended before its deadline")
                })
            }
            Ending::HoldLapsed => self.check_was_in_checkout(number),
            Ending::Closed => CutShort
                .unless(self.phase == Some(Phase::Closed) || !self.settings.line.enabled, || {
                    format!("number {number} was closed while the line ran")
                }),
            _ => Ok(()),
        }
    }

    fn check_hold(&self, now: Time, source: &Source, items: &Items) -> Checked {
        match *source {
            Source::Line(place) => {
                let stage = &self.line.get(place)?.stage;
                let may = *stage == Stage::Checkout
                    || matches!(*stage, Stage::Choosing { until, .. } if now < until);
                QueueJump.unless(may, || format!("number {place} held units outside its turn"))
            }
            Source::Waitlist(number) => {
                let entry = self.waitlist.get(number)?;
                let was_offered = |(&item, &quantity): (&ItemIndex, &u32)| {
                    entry.reserved.get(&item).is_some_and(|&offered| quantity <= offered)
                };
                let may = entry.is_offered
                    && entry.until.is_none_or(|until| now < until)
                    && items.iter().all(was_offered);
                QueueJump.unless(may, || {
                    format!("entry {number} held units that it was not being offered")
                })
            }
            Source::Direct => self.check_direct(items),
        }
    }

    /// Too few free units is not reported here. The stock check reports that.
    fn check_direct(&self, items: &Items) -> Checked {
        QueueJump.unless(!self.awaits_raffle(), || {
            "the shop held units directly before their draw".to_owned()
        })?;
        for limit in
            self.stock.limits_of(items).into_iter().filter(|_| self.phase == Some(Phase::Open))
        {
            let Some(spare) = limit.free.checked_sub(limit.count(items)) else { continue };
            let of_entries = |item| {
                let entries = self
                    .waitlist
                    .fitting(&self.stock, item)
                    .filter(|_| self.settings.waitlist.enabled);
                let wanted =
                    |wants: &Wants| wants.mix.as_ref().map_or(wants.quantity, |mix| mix[&item]);
                entries
                    .take(spare as usize + 1)
                    .map(|entry| u64::from(wanted(&entry.party.wants)))
                    .sum()
            };
            QueueJump.unless(
                self.claims_under(&limit, u32::MAX, of_entries) <= spare.into(),
                || {
                    format!(
                        "the shop held {:?} directly while others were waiting for it",
                        self.stock.name(limit.items[0])
                    )
                },
            )?;
        }
        Ok(())
    }

    /// The units of a limit that the places up to `last_rank` could take, with `more` for each item.
    fn claims_under(&self, limit: &Limit, last_rank: u32, more: impl Fn(ItemIndex) -> u64) -> u64 {
        let of_item = |&item: &ItemIndex| {
            let free = self.stock.free(item);
            self.line.claims(item, free, last_rank, 0).saturating_add(more(item)).min(free.into())
        };
        // With no item to fit, only the places without wants are counted.
        let undecided = self.line.claims(ItemIndex(0), 0, last_rank, self.settings.per_person);
        limit.items.iter().map(of_item).fold(undecided, u64::saturating_add)
    }

    fn check_hold_is(&self, hold: HoldNumber, usage: Option<Usage>) -> Checked {
        let is_so = self.stock.holds.get(&hold).is_some_and(|hold| hold.usage == usage);
        Contradiction.unless(is_so, || format!("hold {hold} was not in a state that allows this"))
    }

    /// `items` are all that the entry has afterwards.
    fn check_offer(&self, number: EntryNumber, items: &Items) -> Checked {
        let entry = self.waitlist.get(number)?;
        self.check_serving(|| format!("entry {number}"))?;
        let wants = &entry.party.wants;
        if let Some(size) = wants.size {
            return self.check_table(number, size, items);
        }
        let was_wanted = |(&item, &quantity): (&ItemIndex, &u32)| {
            let most = wants
                .mix
                .as_ref()
                .map_or(Some(wants.quantity).filter(|_| items.len() == 1), |mix| {
                    mix.get(&item).copied()
                });
            entry.open_wants().any(|open| open == item) && Some(quantity) <= most
        };
        QueueJump.unless(entry.is_eligible && items.iter().all(was_wanted), || {
            format!("entry {number} was given units that it was not waiting for")
        })?;
        let mut new = items.clone();
        new.retain(|item, quantity| {
            *quantity = quantity.saturating_sub(entry.reserved.get(item).copied().unwrap_or(0));
            *quantity > 0
        });
        let rivals = new.keys().flat_map(|&item| self.stock.rivals(item));
        let best = rivals.filter_map(|item| self.waitlist.best_fitting(&self.stock, item)).min();
        if let Some((_, better)) = best.filter(|(standing, _)| *standing < entry.standing) {
            return Err(QueueJump.because(format!(
                "entry {number} was given units ahead of entry {better}, with no reason on record"
            )));
        }
        let last_ahead = match entry.standing {
            (Reverse(1..), _) => 0,
            (Reverse(0), rank) => rank.saturating_sub(1),
            _ => u32::MAX,
        };
        let leaves_enough = |limit: &Limit| {
            limit
                .free
                .checked_sub(limit.count(&new))
                .is_none_or(|left| self.claims_under(limit, last_ahead, |_| 0) <= left.into())
        };
        QueueJump.unless(self.stock.limits_of(&new).iter().all(leaves_enough), || {
            format!("entry {number} was given units that places ahead of it were waiting for")
        })
    }
}

fn too_soon(number: Number) -> String {
    format!("number {number} was taken for silent too soon")
}
