//! The API and the visitors' pages. It holds no rule: a handler extracts, asks a sale, and renders.

mod access;
mod accounts;
mod api;
mod app;
mod challenges;
mod connections;
mod contacts;
mod cookies;
mod cors;
mod dashboard;
mod extract;
mod gate;
mod guesses;
mod messages;
mod networks;
mod pages;
mod papers;
mod passes;
mod problem;
mod server;
mod site;
mod tokens;
mod turnstile;
mod unread;

pub use access::{ApiKeys, KeyDigest};
pub use app::App;
pub use server::{bind, serve};
pub use site::Site;
