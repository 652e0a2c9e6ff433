//! What can go wrong with a store.

use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug, thiserror::Error)]
pub enum StoreError {
    /// The URL is left out of the message, since it may hold a password.
    #[error("a store is given as sqlite:PATH, such as sqlite:vez-data/vez.db")]
    BadUrl,
    #[error("cannot open {}: {cause}", path.display())]
    Open { path: PathBuf, cause: String },
    #[error("{} is in use by another process; a SQLite store serves one at a time", .0.display())]
    InUse(PathBuf),
    #[error(
        "the store has format {found}, written by a newer Vez; this one reads up to format {known}"
    )]
    NewerFormat { found: u32, known: u32 },
    #[error("the store has format {0}, from before the first release; start with a new one")]
    UnreleasedFormat(u32),
    /// Such as a backup. All that was erased is gone from the tables.
    #[error(
        "another program is reading the database, so its log still has what was erased; Vez keeps trying to empty it"
    )]
    BeingRead,
    /// Trying again will not help.
    #[error("the journal is damaged: {0}")]
    Damaged(String),
    /// Such as a full disk. Trying again may help.
    #[error("the store failed: {0}")]
    Failed(Arc<dyn std::error::Error + Send + Sync>),
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Failed(Arc::new(error))
    }
}

impl From<std::io::Error> for StoreError {
    fn from(error: std::io::Error) -> Self {
        Self::Failed(Arc::new(error))
    }
}
