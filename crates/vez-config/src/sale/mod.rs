//! A sale's settings as people write them.

mod spec;
mod switch;
mod written;

pub use spec::SaleSpec;
