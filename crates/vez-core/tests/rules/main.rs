//! The rules, told as stories in virtual time.

mod encoding;
mod entering;
mod holds;
mod line;
mod notices;
mod offers;
mod payments;
mod settings;
mod story;
mod time;
mod waiting_story;
mod wants;
