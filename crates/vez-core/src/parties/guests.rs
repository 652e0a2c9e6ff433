//! What a party can ask for, and what it can change while it waits.

use vez_journal::{EntryNumber, Event, ItemIndex, Moment, OfferEnding, Settings, Wants};

use super::allocating::class_of;
use super::hours::next_opening;
use crate::command::Decision;
use crate::limits::{
    MAX_GUEST_PARTIES, MAX_LATES, MAX_PARTIES_PER_SERVICE, MAX_PARTY, MAX_RESIZES,
    MAX_REUSABLE_UNITS,
};
use crate::waitlist::{Entry, EntryState, changed};
use crate::{Refusal, Sale, Wish};

impl Sale {
    pub(crate) fn largest_party(&self) -> u32 {
        let reusable = self
            .settings
            .items
            .iter()
            .zip(self.stock.listed())
            .take_while(|(item, _)| item.reusable);
        let largest = reusable.map(|(settings, &item)| {
            match (self.stock.units(item).stock, settings.seats) {
                (0, _) => 0,
                (_, Some(seats)) => seats,
                (_, None) => self.most_for_one_party(item),
            }
        });
        largest.max().unwrap_or(0)
    }

    /// For an item without seats.
    fn most_for_one_party(&self, item: ItemIndex) -> u32 {
        self.stock.units(item).stock.min(self.settings.per_person).min(MAX_PARTY)
    }

    /// Like [`Self::entry_wants`], for a party.
    pub(crate) fn party_wants(
        &self,
        size: u32,
        item: Option<&str>,
    ) -> Result<(Wants, u32), Refusal> {
        if !self.settings.is_hosted() {
            return Err(Refusal::invalid("size", "is only for a sale with reusable items"));
        }
        let wrong_size =
            |largest: u32| Refusal::invalid("size", format!("must be from 1 to {largest}"));
        if self.settings.has_seats() {
            let class = class_of(&self.tables(), size).filter(|_| size > 0);
            let (_, smallest) = class.ok_or_else(|| wrong_size(self.largest_party()))?;
            return Ok((
                Wants { items: vec![smallest], quantity: 1, mix: None, size: Some(size) },
                1,
            ));
        }
        let item = match (item, self.stock.listed()) {
            (Some(id), _) => self.stock.item_named("item", id)?,
            (None, &[only]) => only,
            (None, _) => return Err(Refusal::invalid("item", "is required")),
        };
        let largest = self.most_for_one_party(item);
        if !(1..=largest).contains(&size) {
            return Err(wrong_size(largest));
        }
        Ok((Wants { items: vec![item], quantity: size, mix: None, size: None }, size))
    }

    /// For a visitor's entry in any sale. Only a hosted one refuses.
    pub(crate) fn require_taking_guests(&self, now: Moment) -> Result<(), Refusal> {
        let so_far =
            self.services.first_party().map_or(0, |first| self.waitlist.next_number().0 - first.0);
        if !self.settings.is_hosted() {
            Ok(())
        } else if next_opening(&self.settings, now).is_some() {
            Err(Refusal::NotOpen("guests can join only within the opening hours"))
        } else if self.waitlist.index().open.count_ahead(None) >= MAX_GUEST_PARTIES {
            Err(Refusal::limit("the number of parties", MAX_GUEST_PARTIES))
        } else if so_far >= MAX_PARTIES_PER_SERVICE {
            Err(Refusal::limit("the number of parties in one service", MAX_PARTIES_PER_SERVICE))
        } else {
            Ok(())
        }
    }

    /// The party keeps its rank. It also keeps the table that it is called to, if it may.
    pub(crate) fn resize_party(&self, now: Moment, number: EntryNumber, wish: &Wish) -> Decision {
        let entry = self.unseated_party(number)?;
        let (wants, min_quantity) = self.entry_wants(wish)?;
        if wants == entry.party.wants {
            return changed(number, None);
        }
        if entry.visit().resizes >= MAX_RESIZES {
            return Err(Refusal::limit("the number of changes of a party's size", MAX_RESIZES));
        }
        let keeps_table = wants.size.is_some_and(|size| self.may_keep_table(entry, size));
        let is_other_queue = (&wants.items, wants.quantity)
            != (&entry.party.wants.items, entry.party.wants.quantity);
        let quoted = (is_other_queue && !keeps_table)
            .then(|| self.new_quote(now, number, &wants, entry.standing()));
        let withdrawn = self.withdrawal(number).filter(|_| !keeps_table);
        let resized = Event::EntryWantsChanged { entry: number, wants, min_quantity };
        changed(number, withdrawn.into_iter().chain([resized]).chain(quoted.flatten()))
    }

    /// A party that shrinks must not keep a table from a waiting party that needs it more.
    fn may_keep_table(&self, entry: &Entry, size: u32) -> bool {
        let (tables, reserved) = (self.tables(), entry.reserved());
        let Some(&(seats, _)) = tables.iter().find(|(_, item)| reserved.contains_key(item)) else {
            return false;
        };
        let class = |size| class_of(&tables, size);
        let is_needed = self
            .waitlist
            .index()
            .by_size
            .range(..=seats)
            .any(|(&other, _)| class(other) > class(size));
        size <= seats && (class(size) >= class(entry.size()) || !is_needed)
    }

    /// A late party keeps its rank, and its table goes to the next party meanwhile.
    pub(crate) fn set_late(&self, now: Moment, number: EntryNumber, late: bool) -> Decision {
        let entry = self.unseated_party(number)?;
        match (late, entry.is_late()) {
            (true, true) | (false, false) => changed(number, None),
            (false, true) => changed(number, [Event::EntryResumed { entry: number }]),
            (true, false) if entry.may_be_late() => {
                let until = now + self.settings.waitlist.late_time;
                changed(
                    number,
                    self.withdrawal(number)
                        .into_iter()
                        .chain([Event::PartyLate { entry: number, until }]),
                )
            }
            (true, false) => {
                Err(Refusal::limit("the number of times that a party is late", MAX_LATES))
            }
        }
    }

    /// Frees the units that are reserved for a party. It goes on waiting with its rank.
    pub(super) fn withdrawal(&self, entry: EntryNumber) -> Option<Event> {
        match self.waitlist[entry].state {
            EntryState::Offered(_) => {
                Some(Event::OfferEnded { entry, ending: OfferEnding::Withdrawn })
            }
            EntryState::Saving { .. } => Some(Event::EntryResumed { entry }),
            _ => None,
        }
    }

    pub(crate) fn unseated_party(&self, number: EntryNumber) -> Result<&Entry, Refusal> {
        self.require_hosted()?;
        let entry = self.waitlist.live(number)?;
        match entry.state {
            EntryState::Seated { .. } => Err(Refusal::NotYourTurn("the party is already seated")),
            _ => Ok(entry),
        }
    }

    pub(super) fn require_hosted(&self) -> Result<(), Refusal> {
        self.settings
            .is_hosted()
            .then_some(())
            .ok_or(Refusal::NotOpen("the sale has no reusable items"))
    }

    pub(crate) fn require_not_hosted(&self) -> Result<(), Refusal> {
        let refusal =
            Refusal::NotOpen("the sale's items are reusable, so only its host hands them out");
        (!self.settings.is_hosted()).then_some(()).ok_or(refusal)
    }

    /// The people who have come so far asked for something else than the new settings would give.
    pub(crate) fn require_same_kind(&self, new: &Settings) -> Result<(), Refusal> {
        let kind = |settings: &Settings| (settings.is_hosted(), settings.has_seats());
        let is_unused = self.line.next_rank().0 == 1 && self.holds.numbers_from(0).next().is_none();
        if kind(new) == kind(&self.settings) || is_unused {
            return Ok(());
        }
        Err(Refusal::invalid(
            "items",
            "cannot start or stop being reusable, or having seats, once people have come; make a new sale",
        ))
    }

    /// Refuses settings under which a waiting party could never be served.
    pub(crate) fn require_parties_fit(&self, field: &str, new: &Settings) -> Result<(), Refusal> {
        let fits = |settings: &Settings, wants: &Wants| {
            settings.items.iter().filter(|item| item.stock >= Some(wants.quantity)).any(|item| {
                match wants.size {
                    Some(size) => item.seats >= Some(size),
                    None => item.id == self.stock.label(wants.items[0]).id,
                }
            })
        };
        let (old, mut waiting) = (
            self.settings(),
            self.live_parties().filter(|(_, entry)| entry.visit().seating.is_none()),
        );
        match waiting
            .find(|(_, entry)| fits(&old, &entry.party.wants) && !fits(new, &entry.party.wants))
        {
            Some((_, entry)) => Err(Refusal::invalid(
                field,
                format!(
                    "would leave nothing for a waiting party of {}; seat it or end it first",
                    entry.size()
                ),
            )),
            None => Ok(()),
        }
    }

    pub(crate) fn require_few_reusable(&self, field: &str, more: u32) -> Result<(), Refusal> {
        if self.settings.is_hosted()
            && self.stock.total(|units| units.stock) + u64::from(more) > MAX_REUSABLE_UNITS.into()
        {
            return Err(Refusal::invalid(
                field,
                format!("a sale has at most {MAX_REUSABLE_UNITS} reusable units"),
            ));
        }
        Ok(())
    }
}

impl Entry {
    pub(super) fn is_late(&self) -> bool {
        matches!(self.state, EntryState::Delayed { .. }) && self.visit().lates > 0
    }

    /// A party that the bot delay holds back may not, or it could end that delay.
    pub(super) fn may_be_late(&self) -> bool {
        let is_waiting = matches!(
            self.state,
            EntryState::Waiting | EntryState::Saving { .. } | EntryState::Offered(_)
        );
        is_waiting && self.visit().lates < MAX_LATES
    }
}
