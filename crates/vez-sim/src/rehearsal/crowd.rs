//! What a rehearsal assumes about its visitors.

use vez_core::Span;

/// Who comes, and how they behave. Times are means, and shares run from 0 to 1.
#[derive(Clone, Debug)]
pub struct Crowd {
    pub size: u32,
    /// Time from the opening to the arrival. If there is a lobby, four in five come during it.
    pub arrival: Span,
    /// How long they wait before closing the page.
    pub patience: Span,
    pub name_wants: f64,
    /// The share who take a hold, of those who are present for their turn.
    pub take_hold: f64,
    pub choosing: Span,
    /// From the hold to the start of payment.
    pub checkout: Span,
    pub paying: Span,
    /// The share of holds that are paid. Half of the rest stop before payment, half during it.
    pub finish: f64,
    /// The share who join the waitlist, of those who give up or learn that all is sold.
    pub join_waitlist: f64,
    /// The share who accept an offer. A quarter of the others decline, and the rest do not answer.
    pub accept: f64,
    pub answering: Span,
    /// The share of buyers who cancel within a day.
    pub cancel: f64,
}
