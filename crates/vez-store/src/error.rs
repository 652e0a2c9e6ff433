//! What can go wrong with a store.

use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the store's URL will not do: {0}")]
    BadUrl(String),
    #[error("cannot open {what}: {cause}")]
    Open { what: String, cause: String },
    #[error("{} is in use by another process; a SQLite store serves one at a time", .0.display())]
    InUse(PathBuf),
    #[error(
        "the store has format {found}, written by a newer Vez; this one reads up to format {known}"
    )]
    NewerFormat { found: u32, known: u32 },
    #[error("the store has format {0}, from before the first release; start with a new one")]
    UnreleasedFormat(u32),
    /// The reader may be a backup tool. The erased data is already gone from the tables.
    #[error(
        "another program is reading the database, so its log still has what was erased; Vez keeps trying to empty it"
    )]
    BeingRead,
    /// Trying again will not help.
    #[error("{0}")]
    Unusable(String),
    /// Such as a full disk or a lost connection. Trying again may help.
    #[error("the store failed: {0}")]
    Failed(Arc<str>),
}

impl StoreError {
    pub fn failed(cause: impl ToString) -> Self {
        Self::Failed(cause.to_string().into())
    }

    pub(crate) fn bad_url(cause: impl Into<String>) -> Self {
        Self::BadUrl(cause.into())
    }

    pub(crate) fn while_opening(self, what: impl ToString) -> Self {
        match self {
            Self::Failed(cause) => Self::Open { what: what.to_string(), cause: cause.to_string() },
            other => other,
        }
    }

    pub(crate) fn no_store() -> Self {
        Self::failed("there is no Vez store there")
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        Self::failed(error)
    }
}

impl From<redis::RedisError> for StoreError {
    fn from(error: redis::RedisError) -> Self {
        let text = error.to_string();
        Self::failed(text.split(" script: ").next().unwrap_or(&text))
    }
}

impl From<tokio_postgres::Error> for StoreError {
    /// Leaves out the server's detail text, which may quote a row.
    fn from(error: tokio_postgres::Error) -> Self {
        match (error.as_db_error(), error.source()) {
            (Some(refusal), _) => Self::failed(refusal.message()),
            (None, Some(cause)) => Self::failed(format!("{error}: {cause}")),
            (None, None) => Self::failed(error),
        }
    }
}

impl From<std::io::Error> for StoreError {
    fn from(error: std::io::Error) -> Self {
        Self::failed(error)
    }
}
