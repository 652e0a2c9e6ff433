//! Tells a destination's limit from an item that is refused for its own sake, such as a message to
//! a recipient who has had too many.
//!
//! The first refusal of an item looks the same in both cases. So the pacer learns from it, and
//! forgets that lesson if the item goes on being refused while others pass.

/// An item is at fault after it has been refused alone this often, not counting its first refusal.
const STRIKES: u32 = 2;

/// One item's refusals.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Refusals {
    /// [`Blame::answers`] at its first refusal.
    answers_before: Option<u64>,
    strikes: u32,
}

impl Refusals {
    pub fn any(self) -> bool {
        self.answers_before.is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Limit,
    /// It may be the item. If it is the limit, the next request is refused too.
    Unclear,
    /// `is_news` the first time that the item is found to be at fault.
    Item {
        is_news: bool,
    },
}

#[derive(Debug, Default)]
pub(crate) struct Blame {
    answers: u64,
    /// The item that was refused in the latest reply, unless it is known to be at fault.
    last_refused: Option<u64>,
    /// Whether the latest refusal that was explained was an item's own.
    suspects_items: bool,
}

impl Blame {
    /// The destination has dealt with an item.
    pub fn answered(&mut self, refusals: Refusals) {
        (self.answers, self.last_refused) = (self.answers + 1, None);
        self.suspects_items &= !refusals.any();
    }

    /// `is_blocked` if the destination seems to be refusing everything.
    pub fn refused(&mut self, item: u64, refusals: &mut Refusals, is_blocked: bool) -> Cause {
        if refusals.strikes >= STRIKES && !is_blocked {
            return Cause::Item { is_news: false };
        }
        let is_alone =
            self.last_refused.replace(item).is_none_or(|last| last == item) && !is_blocked;
        let is_first = !refusals.any();
        let others_passed = self.answers > *refusals.answers_before.get_or_insert(self.answers);
        refusals.strikes += u32::from(is_alone && others_passed);
        if is_alone && refusals.strikes >= STRIKES {
            (self.last_refused, self.suspects_items) = (None, true);
            Cause::Item { is_news: true }
        } else if is_alone && (others_passed || (is_first && self.suspects_items)) {
            Cause::Unclear
        } else {
            Cause::Limit
        }
    }
}
