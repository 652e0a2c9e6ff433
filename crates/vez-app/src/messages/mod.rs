//! What Vez tells people and the shop.

mod compose;
mod letter;

pub use letter::Draft;
