//! What happens to a place or an entry when its hold lapses.

use vez_journal::{Ending, Event, HoldNumber, ItemIndex, OnLapse};

use super::hold::HoldState;
use crate::Sale;
use crate::clock::SaleTime;

impl Sale {
    pub(crate) fn lapse(&self, time: SaleTime, number: HoldNumber) -> Vec<Event> {
        let hold = &self.holds[number];
        let item = *hold.items.keys().next().expect("a hold has items");
        let mut events = vec![Event::HoldLapsed { hold: number }];
        if let Some(place) = hold.place() {
            let forgiven =
                matches!(hold.state, HoldState::Held { .. }) && !self.line[place].has_lapsed;
            let second_chance = match self.settings.line.on_lapse {
                OnLapse::Front if forgiven => Some(Event::Yielded { place, item }),
                OnLapse::Back if forgiven => {
                    Some(Event::SentBack { place, rank: self.line.next_rank() })
                }
                _ => None,
            };
            events.extend(self.away_in_checkout(time, place).filter(|_| second_chance.is_some()));
            events.push(second_chance.unwrap_or(Event::place_ended(place, Ending::HoldLapsed)));
        }
        events.extend(self.entry_in_checkout(number).map(|entry| self.miss(entry, item)));
        events
    }

    /// An item that places can stop yielding: others had their turn, or nobody else can take it.
    pub(crate) fn yield_to_end(&self) -> Option<ItemIndex> {
        let index = self.line.index();
        let is_wanted = |item| {
            index.units_wanted(item, self.supply().free(item))
                + self.supply().wanted_on_waitlist(item, None)
                > 0
        };
        let done = self.line.yields().iter().find(|&(item, turns)| {
            turns == 0
                || self.supply().free(item) == 0
                || (index.present_without_wants() == 0 && !self.stock.rivals(item).any(is_wanted))
        });
        done.map(|(item, _)| item)
    }
}
