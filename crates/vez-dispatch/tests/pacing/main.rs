//! Everything here runs in virtual time.

mod auto;
mod blame;
mod dispatcher;
mod fixed;
mod hints;
mod model;
