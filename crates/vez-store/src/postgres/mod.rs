//! The store in one schema of a PostgreSQL database.

mod journal;
mod metadata;
mod migrate;
mod people;
mod session;
mod tls;

use std::sync::Arc;

use session::{Server, Values};
use tokio_postgres::Row;
use vez_journal::Format;

use crate::StoreError;
use crate::address::Remote;
use crate::backend::Result;
use crate::migrations::require_readable;
use crate::pool::{ConnectionPool, Purpose};

pub(crate) struct Postgres {
    pool: Arc<ConnectionPool<Server>>,
    schema: String,
    /// In bytes, from the URL. PostgreSQL cannot tell how much of its disk is free.
    max_size: Option<u64>,
}

impl Postgres {
    pub async fn open(mut remote: Remote, writes: bool) -> Result<(Self, Format)> {
        let (not_opened, schema) = (remote.not_opened("PostgreSQL"), remote.namespace.clone());
        let max_size = remote.take("max_mib").map(|text| text.parse::<u32>()).transpose();
        let max_size = max_size
            .map_err(|_| StoreError::bad_url("max_mib must be a whole number of mebibytes"))?
            .map(|mebibytes| u64::from(mebibytes) << 20);
        let pool = ConnectionPool::new(Server::new(remote, writes)?);
        let format = pool
            .run(Purpose::Housekeeping, |session| migrate::set_up(session, &schema, writes))
            .await;
        Ok((Self { pool, schema, max_size }, require_readable(format.map_err(not_opened)?)?))
    }

    /// Runs one statement in its own transaction.
    async fn query(
        &self,
        purpose: Purpose,
        name: &'static str,
        values: &Values<'_>,
    ) -> Result<Vec<Row>> {
        self.pool.run(purpose, |session| async move { session.query(name, values).await }).await
    }
}

/// Converts a column's bytes to an id or a key.
fn fixed<const N: usize>(bytes: &[u8]) -> Result<[u8; N]> {
    bytes.try_into().map_err(|_| StoreError::failed("a row has an id of the wrong length"))
}
