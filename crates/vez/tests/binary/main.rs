//! The real binary, driven over HTTP and by signals, on loopback.

mod api;
mod audit;
mod backups;
mod bots;
mod cluster;
mod commands;
mod crash;
mod faults;
mod figures;
mod formats;
mod fuzzing;
mod gate;
mod halts;
mod harness;
mod holds;
mod identity;
mod invites;
mod overload;
mod pages;
mod personal_data;
mod race;
mod refusals;
mod send;
mod spreadsheets;
mod upgrades;
mod waitlist;
