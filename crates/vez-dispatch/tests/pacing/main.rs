//! Everything here runs in virtual time.

mod auto;
mod dispatcher;
mod fixed;
mod hints;
mod model;
