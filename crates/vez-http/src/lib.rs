//! HTTP for Vez: the API, the pages and the dashboard's files.
//!
//! A handler extracts what it needs, calls a use case of `vez-app` or sends one command, and
//! renders the result. It decides nothing.

mod access;
mod activity;
mod api;
mod client;
mod connections;
mod cookies;
mod cors;
mod dashboard;
mod extract;
mod pages;
mod problem;
mod qr;
mod redirect;
mod reply;
mod router;
mod server;
mod spans;
mod tls;
mod unread;

pub use api::Probe;
pub use pages::check_templates;
pub use redirect::redirect_router;
pub use router::router;
pub use server::{bind, serve};
pub use tls::Tls;
