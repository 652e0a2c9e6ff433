//! Creates a new PostgreSQL store, or migrates a store of an earlier format.

use std::sync::Arc;

use tokio_postgres::Client;
use vez_journal::{FIRST_FORMAT, FORMAT, Format};

use super::session::Session;
use crate::StoreError;
use crate::backend::Result;
use crate::migrations;
use crate::migrations::Migrations;

const MIGRATIONS: Migrations<&str> = [include_str!("migrations/4.sql")];

/// Returns the store's format. If several nodes start at once, only one creates the tables.
pub(super) async fn set_up(session: Arc<Session>, schema: &str, writes: bool) -> Result<Format> {
    let client = &session.client;
    begin_alone(client, schema).await?;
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
        // Not `IF NOT EXISTS`: a role that owns the schema may lack the right to create one.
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
        client
            .execute("INSERT INTO vez_format VALUES ($1)", &[&FIRST_FORMAT.cast_signed()])
            .await?;
        run_migrations(client, FORMAT).await?;
    } else if tables.is_empty() {
        return Err(StoreError::no_store());
    } else if !tables.iter().any(|table| table == "vez_format") {
        return Err(StoreError::failed(format!(
            "the schema {schema} has another program's tables; give another ?namespace="
        )));
    }
    let format = stored_format(client).await?;
    client.batch_execute("COMMIT").await?;
    Ok(format)
}

/// The first version with `pg_current_snapshot`.
const OLDEST_VERSION: i32 = 130_000;

pub(super) async fn migrate(session: Arc<Session>, schema: &str, target: Format) -> Result<()> {
    begin_alone(&session.client, schema).await?;
    run_migrations(&session.client, target).await?;
    session.execute("COMMIT").await
}

pub(super) async fn stored_format(client: &Client) -> Result<Format> {
    let format: i32 = client.query_one("SELECT version FROM vez_format", &[]).await?.try_get(0)?;
    Ok(format.cast_unsigned())
}

/// Begins a transaction in which no other node sets up or migrates the store.
async fn begin_alone(client: &Client, schema: &str) -> Result<()> {
    client.batch_execute("BEGIN").await?;
    client
        .execute("SELECT pg_advisory_xact_lock(hashtext('vez'), hashtext($1))", &[&schema])
        .await?;
    Ok(())
}

async fn run_migrations(client: &Client, target: Format) -> Result<()> {
    let due = migrations::after(stored_format(client).await?, MIGRATIONS);
    for (format, sql) in due.filter(|&(format, _)| format <= target) {
        client.batch_execute(sql).await?;
        client.execute("UPDATE vez_format SET version = $1", &[&format.cast_signed()]).await?;
    }
    Ok(())
}
