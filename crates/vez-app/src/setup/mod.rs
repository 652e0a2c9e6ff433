//! What the owner sets up in the dashboard, and how it joins the configuration file.

mod connections;
mod current;
mod hiding;
mod pass_keys;
mod pictures;
mod records;
mod shop;
mod trials;
mod vault;

pub use connections::{Connection, SavedConnection};
pub use current::Setup;
pub(crate) use pass_keys::PassKeys;
pub use pass_keys::ShownPassKey;
pub use pictures::MAX_PICTURE_BYTES;
pub(crate) use pictures::Pictures;
pub use records::{Kind, ShopSettings};
pub use shop::Shop;
pub use trials::Trial;
pub(crate) use trials::Trials;
pub use vault::Vault;
