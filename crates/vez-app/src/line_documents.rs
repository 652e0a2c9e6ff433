//! The public document of each sale's line. Everyone who asks at about the same time shares one, so
//! a crowd does not reach the sale even if no cache is in front of Vez.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use tokio::sync::OnceCell;
use vez_config::Language;
use vez_core::Moment;
use vez_engine::Incarnation;

/// A cache may keep a document for a second more.
const SHARED_FOR_MS: i64 = 500;

type Documents = HashMap<(Incarnation, Language), Arc<OnceCell<Bytes>>>;

/// The number of the current period, and its documents.
#[derive(Default)]
pub struct LineDocuments(Mutex<(i64, Documents)>);

impl LineDocuments {
    /// Only the first request of a period calls `make`. The others wait for it.
    pub async fn get<E>(
        &self,
        now: Moment,
        key: (Incarnation, Language),
        make: impl AsyncFnOnce() -> Result<Bytes, E>,
    ) -> Result<Bytes, E> {
        let document = {
            let (period, documents) = &mut *self.0.lock().expect("no holder panics");
            if std::mem::replace(period, now.0 / SHARED_FOR_MS) != *period {
                documents.clear();
            }
            documents.entry(key).or_default().clone()
        };
        document.get_or_try_init(|| make()).await.cloned()
    }
}
