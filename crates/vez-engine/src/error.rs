//! Why a request was not carried out.

use std::sync::Arc;

use vez_core::Refusal;
use vez_store::StoreError;

#[derive(Clone, Debug, thiserror::Error)]
pub enum EngineError {
    /// The rules said no, and nothing changed.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// Nothing changed.
    #[error("too many requests are waiting for this sale")]
    Busy,
    /// Nothing changed. The sale has been deleted, or this node is stopping.
    #[error("the sale is no longer running here")]
    Stopped,
    /// The request may or may not have taken effect.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// The sale was stopping, or starting again from its journal. The request may or may not have
    /// taken effect.
    #[error("the sale is not running at the moment")]
    Interrupted,
    /// The sale's journal cannot be trusted, so the sale is not served until an operator acts.
    #[error("the sale is halted: {0}")]
    Halted(Arc<str>),
}

impl EngineError {
    pub fn changed_nothing(&self) -> bool {
        matches!(self, Self::Refused(_) | Self::Busy | Self::Stopped | Self::Halted(_))
    }
}
