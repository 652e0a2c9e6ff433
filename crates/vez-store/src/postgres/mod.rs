//! The store in one schema of a PostgreSQL database.

mod commons;
mod journal;
mod people;
mod session;
mod tls;

use std::sync::Arc;

use tokio_postgres::Row;

use crate::address::Remote;
use crate::backend::Result;
use crate::pool::{Pool, Use};
use crate::{FORMAT, StoreError};
use session::{Server, Session, Values};

/// The first with `pg_current_snapshot`.
const OLDEST_VERSION: i32 = 130_000;

pub(crate) struct Postgres {
    pool: Arc<Pool<Server>>,
}

impl Postgres {
    pub async fn open(remote: Remote, writes: bool) -> Result<Self> {
        let (not_opened, schema) = (remote.not_opened("PostgreSQL"), remote.namespace.clone());
        let pool = Pool::new(Server::new(remote, writes)?);
        let format = pool.run(Use::Upkeep, |session| set_up(session, &schema, writes)).await;
        crate::require_known_format(format.map_err(not_opened)?)?;
        Ok(Self { pool })
    }

    /// Runs one statement, as a transaction of its own.
    async fn query(
        &self,
        purpose: Use,
        name: &'static str,
        values: &Values<'_>,
    ) -> Result<Vec<Row>> {
        self.pool.run(purpose, |session| async move { session.query(name, values).await }).await
    }
}

/// Gives the store's format. Of several nodes that start at once, one makes the tables.
async fn set_up(session: Arc<Session>, schema: &str, writes: bool) -> Result<u32> {
    let client = &session.client;
    client.batch_execute("BEGIN").await?;
    client
        .execute("SELECT pg_advisory_xact_lock(hashtext('vez'), hashtext($1))", &[&schema])
        .await?;
    let sql = "SELECT current_setting('server_version_num')::integer,
                      EXISTS (SELECT FROM pg_namespace WHERE nspname = $1),
                      ARRAY(SELECT tablename::text FROM pg_tables WHERE schemaname = $1)";
    let found = client.query_one(sql, &[&schema]).await?;
    let (version, has_schema, tables): (i32, bool, Vec<String>) =
        (found.get(0), found.get(1), found.get(2));
    if version < OLDEST_VERSION {
        return Err(StoreError::failed("Vez needs PostgreSQL 13 or later"));
    }
    if tables.is_empty() && writes {
        // Asked only when needed, since a role that owns the schema may have no right to make one.
        if !has_schema {
            let create = format!(r#"CREATE SCHEMA "{schema}""#);
            client.batch_execute(&create).await.map_err(|error| {
                let cause = error.as_db_error().map_or("it failed", |refusal| refusal.message());
                StoreError::failed(format!(
                    "{cause}; have the database's owner run {create} AUTHORIZATION for this role"
                ))
            })?;
        }
        client.batch_execute(include_str!("schema.sql")).await?;
        client.execute("INSERT INTO vez_format VALUES ($1)", &[&FORMAT.cast_signed()]).await?;
    } else if tables.is_empty() {
        return Err(StoreError::no_store());
    } else if !tables.iter().any(|table| table == "vez_format") {
        return Err(StoreError::failed(format!(
            "the schema {schema} has another program's tables; give another ?namespace="
        )));
    }
    let format: i32 = client.query_one("SELECT version FROM vez_format", &[]).await?.try_get(0)?;
    client.batch_execute("COMMIT").await?;
    Ok(format.cast_unsigned())
}

/// An id or a key, from its column.
fn fixed<const N: usize>(bytes: &[u8]) -> Result<[u8; N]> {
    bytes.try_into().map_err(|_| StoreError::failed("a row has an id of the wrong length"))
}
