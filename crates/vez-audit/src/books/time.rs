//! The sale's own clock.

use vez_journal::Span;

/// Milliseconds on the clock that deadlines use, which stops during outages.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Eq, Ord)]
pub struct Time(pub(super) i64);

impl Time {
    pub fn after(self, span: Span) -> Self {
        Self(self.0.saturating_add_unsigned(span.0))
    }
}
