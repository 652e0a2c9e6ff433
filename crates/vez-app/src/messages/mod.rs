//! Messages to people and to the shop.

mod compose;
mod letter;

pub use letter::Draft;
