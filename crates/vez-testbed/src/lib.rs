//! Real databases on loopback, each with a folder and a port of its own, a network that fails,
//! and damaged input.
//!
//! A program that is missing fails the test that needs it. `scripts/test` installs them all.

mod certificates;
mod database;
mod mutations;
mod proxy;

pub use certificates::Certificates;
pub use database::{Database, Kind, PASSWORD, free_port};
pub use mutations::fuzz;
pub use proxy::Proxy;

/// Makes a test of each `async fn(Database)` for each of these kinds, in a module named for it.
#[macro_export]
macro_rules! on_stores {
    ([$($kind:ident),*] $tests:tt) => { $($crate::on_stores!($kind $tests);)* };
    ($kind:ident { $($test:ident),* $(,)? }) => {
        mod $kind {
            $(#[tokio::test]
            async fn $test() {
                super::$test($crate::Database::start($crate::Kind::named(stringify!($kind)))).await
            })*
        }
    };
}
