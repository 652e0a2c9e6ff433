//! Learning a limit that is not stated.
//!
//! 1. **Climb.** The rate grows with each accepted request, until the first refusal. That wall
//!    says little, since the limiter began full and the pace was uneven.
//! 2. **Measure.** After a rest, one run goes from an opening to a wall and on to the next opening.
//!    What got through in that cycle gives the rate. If the wall stood for the time of several
//!    requests, slots return together, and the cycle is the window's length.
//! 3. **Cruise** evenly, just under that rate, creeping up until a refusal corrects it. While the
//!    limit stays where it was, the creep slows; if no refusal comes, it quickens.

mod crowding;
mod delay;
mod history;
mod learner;
mod refusals;

pub(super) use learner::Learner;
pub(super) use refusals::Reaction;
