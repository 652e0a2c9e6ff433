//! One connection to PostgreSQL, and the statements that it has prepared.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use tokio::task::AbortHandle;
use tokio_postgres::config::TargetSessionAttrs;
use tokio_postgres::types::ToSql;
use tokio_postgres::{Client, Config, Row, Statement};
use tokio_postgres_rustls::MakeRustlsConnect;
use vez_journal::FORMAT;

use super::tls;
use crate::StoreError;
use crate::address::Remote;
use crate::backend::Result;
use crate::pool::{LOCK_LASTS, Source, TIMEOUT};

pub(super) type Values<'a> = [&'a (dyn ToSql + Sync)];

pub(super) struct Server {
    config: Config,
    tls: MakeRustlsConnect,
    /// SQL that runs first on each new connection.
    settings: String,
}

pub(super) struct Session {
    pub client: Client,
    prepared: Mutex<HashMap<&'static str, Statement>>,
    driver: AbortHandle,
}

impl Server {
    pub fn new(mut remote: Remote, writes: bool) -> Result<Self> {
        let mode = remote.take("sslmode");
        let (mode, tls) = tls::choose(mode.as_deref(), &remote)?;
        let mut config: Config =
            remote.url.as_str().parse().map_err(|error| match StoreError::from(error) {
                StoreError::Failed(cause) => StoreError::bad_url(&*cause),
                other => other,
            })?;
        // If the URL has several hosts, this selects the primary.
        if writes {
            config.target_session_attrs(TargetSessionAttrs::ReadWrite);
        }
        config.ssl_mode(mode);
        // A host that does not answer must leave enough time to try the next one.
        if config.get_connect_timeout().is_none() {
            config.connect_timeout(TIMEOUT / 3);
        }
        if config.get_application_name().is_none() {
            config.application_name("vez");
        }
        // The timeouts end a frozen node's session, which releases its locks. The other settings
        // override defaults that the database may have for other programs. A plan that was made
        // while a table was small would go on reading all of it, so such plans are avoided.
        let (schema, lock_ms, patience_ms) =
            (&remote.namespace, LOCK_LASTS.as_millis(), TIMEOUT.as_millis());
        let settings = format!(
            r#"SET search_path = "{schema}";
            SET idle_in_transaction_session_timeout = {lock_ms};
            SET tcp_user_timeout = {lock_ms};
            SET statement_timeout = {patience_ms};
            SET default_transaction_isolation = 'read committed';
            SET jit = off;
            SET enable_seqscan = off;
            SET vez.format = {FORMAT};
            SELECT set_config('synchronous_commit', 'on', false)
            WHERE current_setting('synchronous_commit') IN ('off', 'local')"#
        );
        Ok(Self { config, tls, settings })
    }
}

impl Source for Server {
    type Connection = Arc<Session>;

    async fn connect(&self) -> Result<Arc<Session>> {
        let (client, connection) = self.config.connect(self.tls.clone()).await?;
        let driver = tokio::spawn(connection).abort_handle();
        let session = Session { client, prepared: Mutex::default(), driver };
        session.client.batch_execute(&self.settings).await?;
        Ok(Arc::new(session))
    }
}

impl Session {
    /// Runs the statement that has this name in `statements.sql`.
    pub async fn query(&self, name: &'static str, values: &Values<'_>) -> Result<Vec<Row>> {
        Ok(self.client.query(&self.prepare(name).await?, values).await?)
    }

    pub async fn execute(&self, sql: &str) -> Result<()> {
        Ok(self.client.batch_execute(sql).await?)
    }

    /// Once prepared, a statement is sent when its future is first polled. So futures that are
    /// joined in order run in that order, and share one round trip.
    pub async fn prepare(&self, name: &'static str) -> Result<Statement> {
        let prepared = || self.prepared.lock().expect("no holder panics");
        if let Some(statement) = prepared().get(name) {
            return Ok(statement.clone());
        }
        let mut statements = include_str!("statements.sql").split("\n-- name: ");
        let sql = statements.find_map(|text| text.strip_prefix(name)?.strip_prefix('\n'));
        let statement = self.client.prepare(sql.expect("the statement is in the file")).await?;
        prepared().insert(name, statement.clone());
        Ok(statement)
    }
}

/// Without this, the connection would stay open, waiting for replies that may never come.
impl Drop for Session {
    fn drop(&mut self) {
        self.driver.abort();
    }
}
