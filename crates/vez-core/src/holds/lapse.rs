//! What happens to a place or an entry when its hold lapses.

use vez_journal::{Ending, Event, HoldNumber, ItemIndex, OnLapse};

use super::hold::HoldState;
use crate::Sale;

impl Sale {
    pub(crate) fn lapse(&self, number: HoldNumber) -> Vec<Event> {
        let hold = &self.holds[number];
        let fate = hold.place().map(|place| {
            let forgiven =
                matches!(hold.state, HoldState::Held { .. }) && !self.line[place].has_lapsed;
            let item = *hold.items.keys().next().expect("a hold has items");
            match self.settings.line.on_lapse {
                OnLapse::Front if forgiven => Event::Yielded { place, item },
                OnLapse::Back if forgiven => Event::SentBack { place, rank: self.line.next_rank() },
                _ => Event::place_ended(place, Ending::HoldLapsed),
            }
        });
        let fate = fate.or_else(|| self.entry_in_checkout(number).map(|entry| self.miss(entry)));
        [Event::HoldLapsed { hold: number }].into_iter().chain(fate).collect()
    }

    /// An item that places can stop yielding: others had their turn, or nobody else can take it.
    pub(crate) fn yield_to_end(&self) -> Option<ItemIndex> {
        let index = self.line.index();
        let done = self.line.yields().iter().find(|&(item, turns)| {
            let free = self.supply().free(item);
            turns == 0
                || free == 0
                || index.present_without_wants()
                    + index.units_wanted(item, free)
                    + self.supply().wanted_on_waitlist(item, None)
                    == 0
        });
        done.map(|(item, _)| item)
    }
}
