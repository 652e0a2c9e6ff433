//! Who would lose a place or an entry through an operator's change.

use vez_journal::Moment;

use crate::{Command, EntryStatus, PlaceStatus, Refusal, Sale};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HeadCount {
    /// Live places, with those that have a turn.
    pub places: u64,
    /// Those of the places that have a turn.
    pub turns: u64,
    /// Live entries, with those that have an offer.
    pub entries: u64,
}

impl Sale {
    /// Runs the command and all that follows from it at once, and counts whom that ends. Call it on
    /// a copy of the sale.
    pub fn losses_from(&mut self, now: Moment, command: &Command) -> Result<HeadCount, Refusal> {
        let before = self.settled_head_count(now);
        let mut step = self.step(now);
        step.run(command, None)?;
        step.finish();
        let after = self.settled_head_count(now);
        let places = before.places.saturating_sub(after.places);
        Ok(HeadCount {
            places,
            turns: before.turns.saturating_sub(after.turns).min(places),
            entries: before.entries.saturating_sub(after.entries),
        })
    }

    fn settled_head_count(&mut self, now: Moment) -> HeadCount {
        while !self.step(now).finish().is_empty() {}
        let places = PlaceStatus::ALL.into_iter().filter(|status| status.is_live());
        let entries = EntryStatus::ALL.into_iter().filter(|status| status.is_live());
        HeadCount {
            places: places.map(|status| self.line.count(status)).sum(),
            turns: self.line.count(PlaceStatus::Choosing),
            entries: entries.map(|status| self.waitlist.count(status)).sum(),
        }
    }
}
