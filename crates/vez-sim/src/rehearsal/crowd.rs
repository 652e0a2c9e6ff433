//! What a rehearsal assumes about its visitors.

use vez_core::Span;

/// Who comes, and how they behave. Times are means, and shares run from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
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

impl Crowd {
    /// What a rehearsal assumes unless it is told otherwise.
    pub fn typical(size: u32) -> Self {
        Self {
            size,
            arrival: Span::minutes(1),
            patience: Span::minutes(15),
            name_wants: 0.8,
            take_hold: 0.85,
            choosing: Span::seconds(10),
            checkout: Span::seconds(45),
            paying: Span::minutes(1),
            finish: 0.8,
            join_waitlist: 0.3,
            accept: 0.6,
            answering: Span::minutes(3),
            cancel: 0.03,
        }
    }
}
