//! The sale's own clock.

use vez_journal::Span;

/// Milliseconds on the clock that deadlines use, which stops during outages.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Eq, Ord)]
pub struct Time(pub(super) i64);

impl Time {
    /// When the line reaches a place that rests, its silence counts from just before that moment.
    pub(super) fn just_before(self) -> Self {
        Self(self.0.saturating_sub(1))
    }

    pub fn after(self, span: Span) -> Self {
        Self(self.0.saturating_add_unsigned(span.0))
    }
}
