//! A sale's journal outside the store: exports, audits and archives.

mod archive;
mod auditing;
mod pages;

pub use archive::Archive;
