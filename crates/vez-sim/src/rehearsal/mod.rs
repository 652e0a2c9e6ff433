//! Plays a crowd against a sale's settings and the real rules, in virtual time.
//!
//! The rules are the server's own. How the crowd behaves is assumed, so a rehearsal is good for
//! comparing settings, and is not a forecast.

mod advice;
mod crowd;
mod measurements;
mod play;
mod report;

pub use crowd::Crowd;
pub use measurements::Measurements;
pub use report::Report;
use vez_core::{EventBatch, Moment, Settings};

/// `record` is given each batch of the journal. The same `seed` always gives the same result.
pub fn rehearse(
    mut settings: Settings,
    crowd: &Crowd,
    seed: u64,
    record: impl FnMut(Moment, &EventBatch),
) -> Measurements {
    // The whole crowd is assumed to be honest and allowed to join.
    (settings.bots.enabled, settings.identity, settings.invite_only) =
        (false, Default::default(), false);
    play::Play::new(settings, crowd, seed, record).run()
}
