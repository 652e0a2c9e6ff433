//! What the demo sells.

pub(crate) const LIVE: &str = "aurora";
pub(crate) const SOLD_OUT: &str = "eclipse";
/// It is paid for in Vez's own checkout, to a Pix key. The others use the sample shop's checkout.
pub(crate) const BY_PIX_KEY: &str = "brisa";
pub(crate) const PRODUCTS: [&str; 3] = [BY_PIX_KEY, LIVE, SOLD_OUT];
/// The first size is sold out in every sale, to show how that looks.
pub(crate) const SIZES: [&str; 6] = ["38", "39", "40", "41", "42", "43"];
