//! Tells a destination's limit from an item that is refused for its own sake, such as a message to
//! a recipient who has had too many.
//!
//! The first refusal of an item looks the same in both cases. So the pacer learns from it, and
//! forgets that lesson after a *strike*: the item is refused again, alone, while others pass.
//! Where the destination is known to have a limit, a strike can be chance, so more is needed.

/// The others that must pass before each of an item's strikes.
const OTHERS_PASSED: u64 = 3;

/// Many new items being refused show a limit. Each scores this much, and each answer takes off one.
const REFUSAL_SCORE: u32 = 3;
const SCORE_OF_A_LIMIT: u32 = 4 * REFUSAL_SCORE;

/// One item's refusals.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Refusals {
    count: u64,
    strikes: u32,
    /// [`Blame::answers`] at the latest strike, or else at the first refusal.
    answers_before: u64,
    /// Whether the latest one had `Retry-After`.
    pub had_wait: bool,
}

impl Refusals {
    pub fn any(self) -> bool {
        self.count > 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Limit,
    /// It may be the item. If it is the limit, the next request is refused too.
    Unclear,
    Item,
}

#[derive(Debug, Default)]
pub(crate) struct Blame {
    answers: u64,
    /// Whether the latest reply was a refusal that no item explains.
    was_refused: bool,
    score: u32,
    has_limit: bool,
    /// Whether an item was found to be at fault, and no refused item has passed since.
    suspects_items: bool,
    /// The items that have left since the latest one that had been refused.
    others_sent: u64,
}

impl Blame {
    /// Whether other items should leave first, to show whether this one is at fault. Their number
    /// varies, so that the item does not meet the end of a small quota every time.
    pub fn needs_others_before(&self, refusals: Refusals) -> bool {
        let is_suspect =
            refusals.count > 1 || refusals.any() && (self.suspects_items || refusals.had_wait);
        let is_early = self.answers - refusals.answers_before < OTHERS_PASSED;
        is_suspect && (is_early || self.others_sent <= OTHERS_PASSED + refusals.count % 3)
    }

    pub fn sent(&mut self, refusals: Refusals) {
        self.others_sent = if refusals.any() { 0 } else { self.others_sent + 1 };
    }

    /// The destination has dealt with an item.
    pub fn answered(&mut self, refusals: Refusals) {
        (self.answers, self.was_refused) = (self.answers + 1, false);
        self.score = self.score.saturating_sub(1);
        if refusals.any() {
            (self.has_limit, self.suspects_items) = (true, false);
        }
    }

    /// `is_blocked` if the destination seems to be refusing everything.
    pub fn refused(&mut self, refusals: &mut Refusals, is_blocked: bool) -> Cause {
        if !refusals.any() {
            refusals.answers_before = self.answers;
            self.score = self.score.saturating_add(REFUSAL_SCORE);
            self.has_limit |= self.score >= SCORE_OF_A_LIMIT;
        }
        let is_alone = !self.was_refused && !is_blocked;
        let is_strike = is_alone && self.answers - refusals.answers_before >= OTHERS_PASSED;
        refusals.count += 1;
        if is_strike {
            (refusals.strikes, refusals.answers_before) = (refusals.strikes + 1, self.answers);
        }
        let is_at_fault = match self.has_limit {
            true => is_strike && refusals.strikes > 1,
            false => is_strike || self.suspects_items && refusals.count > 1,
        };
        (self.was_refused, self.suspects_items) =
            (!is_at_fault, self.suspects_items || is_at_fault);
        if is_at_fault {
            Cause::Item
        } else if is_strike || (is_alone && self.suspects_items && refusals.count == 1) {
            Cause::Unclear
        } else {
            Cause::Limit
        }
    }
}
