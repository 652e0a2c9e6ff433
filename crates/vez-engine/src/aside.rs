//! Long work, such as a draw or an import. It keeps its thread, and another thread takes over the
//! requests that this one would serve. So other sales and their payments go on, even on one core.

use tokio::runtime::{Handle, RuntimeFlavor};
use tokio::task::block_in_place;

/// For work that computes a lot between its waits. It cannot be cancelled.
pub async fn aside<T>(work: impl Future<Output = T>) -> T {
    if has_threads() { block_in_place(|| Handle::current().block_on(work)) } else { work.await }
}

/// Handing over costs more than a usual step, so only a long one does.
pub(crate) fn aside_if<T>(is_long: bool, work: impl FnOnce() -> T) -> T {
    if is_long && has_threads() { block_in_place(work) } else { work() }
}

/// Simulations have only one.
fn has_threads() -> bool {
    Handle::current().runtime_flavor() != RuntimeFlavor::CurrentThread
}
