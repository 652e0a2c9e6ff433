//! Sends a batch as fast as its receiver allows, and no faster.
//!
//! If no rate is given, the crate learns the limit and the kind of limiter from real replies, and
//! follows the limit when it changes. It obeys `Retry-After` and the `RateLimit` headers, and
//! retries with backoff. It has no transport: you give it a function that makes one attempt.
//!
//! ```
//! use vez_dispatch::{Attempt, Dispatcher, Options, Outcome, Verdict};
//!
//! # #[tokio::main(flavor = "current_thread", start_paused = true)] async fn main() {
//! let (queue, items) = tokio::sync::mpsc::channel(64);
//! tokio::spawn(async move {
//!     for number in 0..1_000 {
//!         queue.send(number).await.unwrap();
//!     }
//! });
//!
//! let mut dispatcher = Dispatcher::new(Options::default(), items, |number: &u32| {
//!     let body = format!("message {number}");
//!     // Send it here. For HTTP, `Verdict::of_reply` and `Hints::from_headers` read the reply.
//!     async move { Attempt::new(Verdict::Accepted, body.len()) }
//! });
//!
//! let mut sent = 0;
//! while let Some(finished) = dispatcher.next().await {
//!     sent += u32::from(finished.outcome == Outcome::Sent);
//! }
//! assert_eq!(sent, 1_000);
//! # }
//! ```
//!
//! One [`Dispatcher`] serves one destination. Inside it is a [`Pacer`], a pure state machine that
//! can be driven without tokio.

mod attempt;
mod backlog;
mod blame;
mod dispatcher;
mod graphql;
mod hints;
mod options;
mod pacer;

pub use attempt::{Attempt, Finished, Outcome, Verdict};
pub use dispatcher::{Dispatcher, Halt, Progress};
pub use hints::Hints;
pub use options::{Options, Pace};
pub use pacer::{Limiter, Pacer, Permit};
