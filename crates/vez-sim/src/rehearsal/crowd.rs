//! What a rehearsal assumes about its visitors.

use vez_core::Span;

/// Who comes, and how they behave. Times are means, and shares run from 0 to 1.
#[derive(Clone, Debug)]
pub struct Crowd {
    pub size: u32,
    /// After the opening. Where there is a lobby, four in five come during that instead.
    pub arrival: Span,
    /// How long they wait before closing the page.
    pub patience: Span,
    pub name_wants: f64,
    /// Of those who are there for their turn.
    pub take_hold: f64,
    pub choosing: Span,
    /// From the hold to the start of payment.
    pub checkout: Span,
    pub paying: Span,
    /// Half of the others give up before payment starts, and half after.
    pub finish: f64,
    /// Of those who give up, or learn that all is sold.
    pub join_waitlist: f64,
    /// A quarter of the others decline, and the rest say nothing.
    pub accept: f64,
    pub answering: Span,
    /// Of buyers, within a day.
    pub cancel: f64,
}
