//! The promises, as questions put to the ledger.

use vez_core::{AdmitRate, Event, ItemIndex, Moment, Number, PassReason, Rank, Sale, Source, Span};

use super::{Hold, Ledger, Place, Stage, Violation};

impl Ledger {
    /// Compares the sale with the ledger after a step, and checks that it left nothing undone.
    pub fn compare(&mut self, sale: &Sale, now: Moment) -> Result<(), Violation> {
        for (item, (_, units)) in self.items().zip(sale.stats().items).filter(|_| !self.trusting) {
            let shown = [units.stock, units.reserved, units.held, units.sold()];
            let counted = [
                self.settings.items[usize::from(item.0)].stock,
                self.reserved(item),
                self.held(item),
                self.sold(item),
            ];
            let balanced = units.stock + units.deficit()
                == units.free() + units.reserved + units.held + units.sold();
            if shown != counted || !balanced || (units.deficit() > 0 && units.free() > 0) {
                return Err(Violation::Oversold(format!(
                    "{item:?} shows {units:?}, but the journal gives {counted:?}"
                )));
            }
        }
        self.check_positions(sale, now)?;
        if self.trusting {
            return Ok(());
        }
        self.check_nothing_idle(sale, now)?;
        self.check_entries(sale, now)
    }

    pub(super) fn deficits(&self) -> Vec<u32> {
        self.items().map(|item| self.committed(item).saturating_sub(self.stock(item))).collect()
    }

    pub(super) fn check_no_new_deficit(
        &self,
        before: &[u32],
        event: &Event,
    ) -> Result<(), Violation> {
        if self.deficits().iter().zip(before).any(|(after, before)| after > before) {
            return Err(Violation::Oversold(format!("{event:?} took units that were not there")));
        }
        Ok(())
    }

    /// Whether `event` serves or passes a place out of its order, or without a true reason.
    pub(super) fn check_order(&self, now: Moment, event: &Event) -> Result<(), Violation> {
        let fair = match event {
            Event::TurnGiven { place, .. } => {
                let place = &self.places[place];
                let is_ahead = |other: &&Place| other.rank < place.rank;
                let passed_rightly = |other: &Place| match other.stage {
                    Stage::Lobby { .. } | Stage::Waiting { .. } => false,
                    Stage::Standby => !self.can_use_turn(other),
                    _ => true,
                };
                self.open
                    && !self.paused
                    && place.is_present()
                    && self.active() < self.settings.line.max_active
                    && self.places.values().filter(is_ahead).all(passed_rightly)
            }
            Event::Passed { place, reason: PassReason::Away } => self.places[place].away,
            Event::Passed { place, reason: PassReason::Unverified } => {
                self.places[place].vetting.unverified
            }
            Event::Passed { place, reason: PassReason::Delayed } => {
                self.places[place].vetting.delayed_until.is_some_and(|until| now < until)
            }
            Event::DelaysServed { places } => places.iter().all(|place| {
                self.places[&Number(place)].vetting.delayed_until.is_some_and(|until| until <= now)
            }),
            Event::TurnRenewed { place, .. } => {
                matches!(self.places[place].stage, Stage::Choosing { until, .. } if now < until)
            }
            Event::Passed { place, reason: PassReason::NoWantFree } => {
                !self.can_use_turn(&self.places[place])
            }
            Event::WentAway { places } => places.iter().all(|place| {
                now.since(self.places[&Number(place)].heard_at) >= self.settings.line.away_after
            }),
            Event::HoldLapsed { hold } => self.holds[hold].deadline <= now,
            Event::HoldMade { source: Source::Line(place), .. } => match self.places[place].stage {
                Stage::Choosing { until, .. } => now < until,
                stage => stage == Stage::Checkout,
            },
            Event::HoldMade { source: Source::Direct, items, .. } => items
                .iter()
                .all(|(&item, &quantity)| quantity + self.claims(item) <= self.free(item)),
            _ => true,
        };
        if (fair && self.is_fair_to_entries(now, event)) || self.trusting {
            Ok(())
        } else {
            Err(Violation::OutOfOrder(format!("{event:?}")))
        }
    }

    fn check_positions(&mut self, sale: &Sale, now: Moment) -> Result<(), Violation> {
        let mut waiting: Vec<_> = self
            .places
            .iter_mut()
            .filter(|(_, place)| matches!(place.stage, Stage::Waiting { .. }))
            .collect();
        waiting.sort_by_key(|(_, place)| place.rank);
        for (position, (&number, place)) in (1..).zip(waiting) {
            let shown = sale.place(now, number).position;
            if shown != Some(position) || position > place.last_position {
                return Err(Violation::OutOfOrder(format!(
                    "{number:?} is at {position}, was at {} and is shown {shown:?}",
                    place.last_position
                )));
            }
            place.last_position = position;
        }
        Ok(())
    }

    fn check_nothing_idle(&self, sale: &Sale, now: Moment) -> Result<(), Violation> {
        if self.holds.values().any(|hold| hold.open && hold.deadline <= now) {
            return Err(Violation::Idle("a hold has outlived its deadline".to_owned()));
        }
        if self.places.values().any(|place| place.vetting.delayed_until.is_some_and(|at| at <= now))
        {
            return Err(Violation::Idle("a delay has outlived its end".to_owned()));
        }
        let limited = !self.open
            || self.slowed
            || self.paused
            || self.active() >= self.settings.line.max_active
            || !self.rate_allows(sale, now);
        let mut in_order: Vec<_> = self.places.iter().collect();
        in_order.sort_by_key(|(_, place)| place.rank);
        for (number, place) in in_order.into_iter().filter(|_| !limited) {
            match place.stage {
                Stage::Waiting { ready_at } if now < ready_at => break,
                Stage::Waiting { .. } | Stage::Standby if self.can_use_turn(place) => {
                    if self.has_room_for(place) && !self.has_entry_ahead_of(place.rank) {
                        return Err(Violation::Idle(format!("{number:?} could be served")));
                    }
                    break;
                }
                Stage::Yielding { item }
                    if self.claims(ItemIndex(item)) == 0
                        && self.wanting(ItemIndex(item)).next().is_none() =>
                {
                    return Err(Violation::Idle(format!("{number:?} yields to nobody")));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether so long has passed since the last turn that the rate must allow another.
    fn rate_allows(&self, sale: &Sale, now: Moment) -> bool {
        let gap = match self.settings.line.admit_rate {
            AdmitRate::Fixed(rate) => Span(rate.per.0 / u64::from(rate.count)),
            // The slowest that `auto` can be, with a second for what it had saved up when faster.
            AdmitRate::Auto => {
                sale.stats().mean_checkout + sale.stats().mean_checkout + Span::seconds(1)
            }
        };
        self.last_turn_at.is_none_or(|at| now.since(at) > gap)
    }

    fn can_use_turn(&self, place: &Place) -> bool {
        place.is_present()
            && place.wants.as_ref().is_none_or(|wants| {
                wants.items.iter().any(|&item| self.free(item) >= wants.quantity)
            })
    }

    fn has_room_for(&self, place: &Place) -> bool {
        let free: u32 = self.items().map(|item| self.free(item)).sum();
        let choosers = self.count(|stage| matches!(stage, Stage::Choosing { reserved: None, .. }));
        let quantity = place.wants.as_ref().map_or(1, |wants| wants.quantity);
        self.settings.items.is_empty()
            || choosers < self.settings.line.choosers_per_unit * (free + 1 - quantity)
    }

    /// The units of `item` that those who are present and await a turn could take.
    pub(super) fn claims(&self, item: ItemIndex) -> u32 {
        self.claims_of(item, |_| true)
    }

    pub(super) fn claims_of(&self, item: ItemIndex, ranks: impl Fn(Rank) -> bool) -> u32 {
        let present = self.places.values().filter(|place| {
            ranks(place.rank)
                && place.is_present()
                && matches!(
                    place.stage,
                    Stage::Lobby { .. } | Stage::Waiting { .. } | Stage::Standby
                )
        });
        let claim = |place: &Place| match &place.wants {
            Some(wants) if wants.items.contains(&item) && wants.quantity <= self.free(item) => {
                wants.quantity
            }
            Some(_) => 0,
            None => self.settings.per_person,
        };
        present.map(claim).sum()
    }

    fn active(&self) -> u32 {
        self.count(|stage| matches!(stage, Stage::Choosing { .. }))
            + self.holds.values().map(|hold| u32::from(hold.open)).sum::<u32>()
    }

    pub(super) fn count(&self, test: impl Fn(Stage) -> bool) -> u32 {
        self.places.values().map(|place| u32::from(test(place.stage))).sum()
    }

    pub(super) fn items(&self) -> impl Iterator<Item = ItemIndex> + use<> {
        (0..).map(ItemIndex).take(self.settings.items.len())
    }

    fn stock(&self, item: ItemIndex) -> u32 {
        self.settings.items[usize::from(item.0)].stock
    }

    fn reserved(&self, item: ItemIndex) -> u32 {
        let reserved = |place: &Place| match place.stage {
            Stage::Choosing { reserved: Some(lot), .. } if lot.item == item => lot.quantity,
            _ => 0,
        };
        let for_entries =
            self.entries.values().filter_map(|entry| entry.reserved).filter(|lot| lot.item == item);
        self.places.values().map(reserved).chain(for_entries.map(|lot| lot.quantity)).sum()
    }

    fn held(&self, item: ItemIndex) -> u32 {
        self.in_holds(item, |hold| hold.open)
    }

    fn sold(&self, item: ItemIndex) -> u32 {
        self.in_holds(item, |hold| hold.sold) + self.settings.items[usize::from(item.0)].sold
    }

    fn in_holds(&self, item: ItemIndex, test: impl Fn(&Hold) -> bool) -> u32 {
        self.holds.values().filter(|hold| test(hold)).filter_map(|hold| hold.items.get(&item)).sum()
    }

    fn committed(&self, item: ItemIndex) -> u32 {
        self.reserved(item) + self.held(item) + self.sold(item)
    }

    pub(super) fn free(&self, item: ItemIndex) -> u32 {
        self.stock(item).saturating_sub(self.committed(item))
    }
}
