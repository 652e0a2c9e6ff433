//! The API and the visitors' pages. It holds no rule: a handler extracts, asks a sale, and renders.

mod access;
mod api;
mod app;
mod contacts;
mod extract;
mod messages;
mod pages;
mod passes;
mod problem;
mod server;
mod site;
mod tokens;

pub use access::{ApiKeys, KeyDigest};
pub use app::App;
pub use server::{bind, serve};
pub use site::Site;
