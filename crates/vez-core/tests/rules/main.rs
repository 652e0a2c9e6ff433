//! The rules, told as stories in virtual time.

mod attention;
mod corrections;
mod defences;
mod encoding;
mod endurance;
mod entering;
mod every_event;
mod figures;
mod holds;
mod identity;
mod line;
mod lobby;
mod notices;
mod offers;
mod orders;
mod parties;
mod payments;
mod quotas;
mod raffles;
mod recovery;
mod sessions;
mod settings;
mod story;
mod time;
mod waiting_story;
mod wants;
