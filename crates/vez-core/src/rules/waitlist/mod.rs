//! The rules of the waitlist, in the order in which an entry meets them.

mod allotting;
mod answering;
mod entering;
mod importing;
mod offering;
mod quiet;
mod upkeep;

pub use importing::ImportPlan;
