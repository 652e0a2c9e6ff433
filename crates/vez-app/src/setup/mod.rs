//! What the owner sets up in the dashboard, and how it joins the configuration file.

mod connections;
mod current;
mod following;
mod hiding;
mod pass_keys;
mod pictures;
mod records;
mod shop;
mod trials;
mod vault;

pub use connections::{Connection, SavedConnection};
pub use current::Setup;
pub use pass_keys::ShownPassKey;
pub use pictures::MAX_PICTURE_BYTES;
pub use records::{Kind, ShopSettings, Trial};
pub(crate) use records::{PassKeys, Pictures, Trials};
pub use shop::Shop;
pub use vault::Vault;
