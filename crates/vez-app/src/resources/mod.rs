//! The JSON that the API and webhooks show. The comments become the OpenAPI document.

mod buyer;
mod entry;
mod enums;
mod event;
mod hold;
mod order;
mod party;
mod place;
mod refund;
mod sale;
mod stats;
mod stock;
mod time;

pub use buyer::*;
pub use entry::*;
pub use enums::*;
pub use event::*;
pub use hold::*;
pub use order::*;
pub use party::*;
pub use place::*;
pub use refund::*;
pub use sale::*;
pub use stats::*;
pub use stock::*;
pub use time::*;
