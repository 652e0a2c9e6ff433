//! Templates and texts, for pages and messages.

mod templates;
pub mod translations;

pub use templates::{Theme, fingerprint};
pub use translations::negotiate;
pub(crate) use translations::{date_and_time, known_locale};
