//! Where a journal begins, once its first batches have been archived outside the store.

use crate::backend::{Result, SaleEntry};
use crate::{Head, Incarnation, Store};

/// The names of the stored values that have a journal's start.
pub(crate) const STARTS: &str = "journal_start:";

pub(crate) fn start_name(sale: Incarnation) -> String {
    format!("{STARTS}{}", hex::encode(sale.0))
}

impl Store {
    /// The head before the first batch that the store keeps.
    pub async fn journal_start(&self, sale: &SaleEntry) -> Result<Head> {
        let archived = self.archived_head(sale.incarnation).await?;
        Ok(archived.unwrap_or_else(|| Head::start(&sale.id, sale.incarnation)))
    }

    /// The batch after `head` must have a checkpoint. Earlier ones stay until [`Self::drop_archived`].
    /// The start never moves back, since those batches may be gone.
    pub async fn set_journal_start(&self, sale: Incarnation, head: Head) -> Result<()> {
        let (name, new) =
            (start_name(sale), [&head.position.to_be_bytes()[..], &head.hash].concat());
        loop {
            // Positions are big-endian, so their bytes sort as they do.
            let old = self.value(&name).await?;
            if old.as_ref() >= Some(&new) || self.swap_value(&name, old.as_deref(), &new).await? {
                return Ok(());
            }
        }
    }

    /// Removes the batches before the journal's start, a page at a time.
    pub async fn drop_archived(&self, sale: Incarnation) -> Result<()> {
        let Some(start) = self.archived_head(sale).await? else { return Ok(()) };
        while self.journals.drop_batches(sale, start.position).await? {}
        Ok(())
    }

    pub(crate) async fn archived_head(&self, sale: Incarnation) -> Result<Option<Head>> {
        Ok(self.value(&start_name(sale)).await?.and_then(|bytes| {
            let (position, hash) = bytes.split_first_chunk()?;
            Some(Head { position: i64::from_be_bytes(*position), hash: hash.try_into().ok()? })
        }))
    }
}
