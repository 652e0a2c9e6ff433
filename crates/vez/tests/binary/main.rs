//! The real binary, driven over HTTP and by signals, on loopback.

mod api;
mod commands;
mod crash;
mod harness;
mod holds;
mod pages;
mod personal_data;
mod race;
mod refusals;
mod send;
mod spreadsheets;
mod waitlist;
