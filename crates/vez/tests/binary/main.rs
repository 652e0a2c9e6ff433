//! The real binary, driven over HTTP and by signals, on loopback.

mod api;
mod bots;
mod commands;
mod crash;
mod gate;
mod harness;
mod holds;
mod identity;
mod invites;
mod pages;
mod personal_data;
mod race;
mod refusals;
mod send;
mod spreadsheets;
mod waitlist;
