//! What the demo sells.

pub(crate) const LIVE: &str = "aurora";
pub(crate) const SOLD_OUT: &str = "eclipse";
pub(crate) const PRODUCTS: [&str; 2] = [LIVE, SOLD_OUT];
/// The first size is sold out in both sales, to show how that looks.
pub(crate) const SIZES: [&str; 6] = ["38", "39", "40", "41", "42", "43"];
