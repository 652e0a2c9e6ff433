//! Learns a rate limit that the receiver does not state.
//!
//! A *blocked period* lasts from a refusal until the *opening*, when a probe is accepted again. A
//! *run* is the requests from one opening to the next. A *rest* is a pause in sending.
//!
//! 1. **Climb.** Each accepted request raises the rate, until the first refusal. That refusal says
//!    little about the limit, because the limiter began full and the pace was uneven.
//! 2. **Measure.** After a rest, count the requests accepted in one run, which gives the rate. If
//!    the blocked period lasted for several slots, the limiter is a window as long as the run.
//! 3. **Cruise.** Send evenly just under that rate, and raise it slowly until a refusal corrects
//!    it. The rise gets slower while the limit stays the same, and faster if no refusal comes.
//!
//! The constants were chosen with `examples/sweep.rs`. After changing one, run it and the tests.

mod crowding;
mod delay;
mod history;
mod learner;
mod naming;
mod refusals;

pub(super) use learner::Learner;
pub(super) use refusals::Reaction;
