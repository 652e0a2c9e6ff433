//! The rules, told as stories in virtual time.

mod encoding;
mod holds;
mod line;
mod payments;
mod settings;
mod story;
mod time;
mod wants;
