//! Test support: real databases on loopback, a network that fails, and damaged input.
//!
//! A test that needs more than Rust is marked `#[ignore]`, with the reason. `scripts/test` installs
//! the programs, and runs those tests too.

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
    (sqlite $tests:tt) => { $crate::on_stores!(sqlite, cfg(test), $tests); };
    ($kind:ident $tests:tt) => { $crate::on_stores!($kind, ignore = "needs a database server", $tests); };
    ($kind:ident, $attribute:meta, { $($test:ident),* $(,)? }) => {
        mod $kind {
            $(#[tokio::test]
            #[$attribute]
            async fn $test() {
                super::$test($crate::Database::start($crate::Kind::named(stringify!($kind)))).await
            })*
        }
    };
}
