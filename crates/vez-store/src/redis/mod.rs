//! The store under one prefix in Redis or Valkey. Each operation is one call of one script. The Lua
//! files list the keys.

mod journal;
mod metadata;
mod people;

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, LazyLock};

use redis::aio::MultiplexedConnection;
use redis::io::tcp::TcpSettings;
use redis::{
    AsyncConnectionConfig, Client, Cmd, FromRedisValue, IntoConnectionInfo, Script,
    TlsCertificates, ToRedisArgs,
};
use vez_journal::{FIRST_FORMAT, FORMAT, Format};

use crate::StoreError;
use crate::address::Remote;
use crate::backend::Result;
use crate::migrations::{Migrations, require_readable};
use crate::node::random_name;
use crate::pool::{ConnectionPool, Purpose, Source};

const MIGRATIONS: Migrations<&str> = [include_str!("migrations/4.lua")];

static SCRIPT: LazyLock<Script> = LazyLock::new(|| {
    let mut script =
        [include_str!("metadata.lua"), include_str!("journal.lua"), include_str!("people.lua")]
            .concat();
    for (format, lua) in crate::migrations::after(FIRST_FORMAT, MIGRATIONS) {
        script += &format!("migrations[{format}] = function()\n{lua}end\n");
    }
    Script::new(&(script + "return operations[ARGV[2]]()"))
});

/// How long replicas have to confirm a write.
const REPLICAS_WITHIN_MS: u32 = 1_000;

pub(crate) struct Redis {
    pool: Arc<ConnectionPool<Server>>,
}

struct Server {
    client: Client,
    namespace: String,
    /// The name under which this node holds and awaits sales' locks.
    node: String,
    /// How many replicas must confirm each write, if the URL says so.
    replicas: Option<u32>,
    /// How many replicas were online at the last heartbeat.
    online: AtomicU32,
}

impl Redis {
    pub async fn open(remote: Remote, writes: bool) -> Result<(Self, Format)> {
        let not_opened = remote.not_opened("Redis");
        let redis = Self { pool: ConnectionPool::new(Server::new(remote)?) };
        let format = async {
            redis.require_suitable(writes).await?;
            let format: Option<u32> =
                redis.read(Purpose::Housekeeping, "format", (FORMAT, writes)).await?;
            format.ok_or_else(StoreError::no_store)
        };
        let format = require_readable(format.await.map_err(not_opened)?)?;
        Ok((redis, format))
    }

    /// Runs an operation without waiting for replicas. Any write in it must be safe to lose.
    async fn read<T: FromRedisValue>(
        &self,
        purpose: Purpose,
        name: &str,
        arguments: impl ToRedisArgs,
    ) -> Result<T> {
        self.command(purpose, &self.pool.source.call(name, arguments)).await
    }

    async fn write<T: FromRedisValue>(
        &self,
        purpose: Purpose,
        name: &str,
        arguments: impl ToRedisArgs,
    ) -> Result<T> {
        let (server, call) = (&self.pool.source, &self.pool.source.call(name, arguments));
        self.pool.run(purpose, |connection| server.replicated(connection, call)).await
    }

    async fn command<T: FromRedisValue>(&self, purpose: Purpose, command: &Cmd) -> Result<T> {
        self.pool
            .run(purpose, |mut connection| async move {
                Ok(command.query_async(&mut connection).await?)
            })
            .await
    }
}

impl Server {
    fn new(mut remote: Remote) -> Result<Self> {
        let replicas = remote.take("replicas").map(|count| count.parse()).transpose();
        let replicas =
            replicas.map_err(|_| StoreError::bad_url("replicas must be a whole number"))?;
        if remote.url.query().is_some() || remote.url.fragment().is_some() {
            return Err(StoreError::bad_url(
                "its parameters can be namespace, replicas and sslrootcert",
            ));
        }
        let bad_url = |error: redis::RedisError| StoreError::bad_url(error.to_string());
        let info = remote.url.as_str().into_connection_info().map_err(bad_url)?;
        let info = info.set_tcp_settings(TcpSettings::default().set_nodelay(true));
        let client = match remote.roots {
            None => Client::open(info),
            root_cert => {
                Client::build_with_tls(info, TlsCertificates { client_tls: None, root_cert })
            }
        };
        let (namespace, node) = (remote.namespace, random_name());
        Ok(Self {
            client: client.map_err(bad_url)?,
            namespace,
            node,
            replicas,
            online: AtomicU32::new(0),
        })
    }

    fn call(&self, name: &str, arguments: impl ToRedisArgs) -> Cmd {
        let mut call = redis::cmd("EVALSHA");
        call.arg(SCRIPT.get_hash()).arg(0).arg(&self.namespace).arg(name).arg(arguments);
        call
    }

    /// How many replicas must confirm a write.
    fn wanted(&self) -> u32 {
        self.replicas.unwrap_or_else(|| self.online.load(Ordering::Relaxed))
    }

    /// Runs `call`, and fails unless the replicas have what it wrote.
    async fn replicated<T: FromRedisValue>(
        &self,
        mut connection: MultiplexedConnection,
        call: &Cmd,
    ) -> Result<T> {
        let wanted = self.wanted();
        if wanted == 0 {
            return Ok(call.query_async(&mut connection).await?);
        }
        let mut both = redis::pipe();
        both.add_command(call.clone()).cmd("WAIT").arg(wanted).arg(REPLICAS_WITHIN_MS);
        let (result, confirmed): (T, u32) = both.query_async(&mut connection).await?;
        if confirmed < wanted {
            return Err(StoreError::failed(format!(
                "{confirmed} of {wanted} replicas confirmed a write"
            )));
        }
        Ok(result)
    }
}

impl Source for Server {
    type Connection = MultiplexedConnection;

    /// Loads the script on each new connection, since a restart of Redis clears its scripts.
    async fn connect(&self) -> Result<MultiplexedConnection> {
        let config =
            AsyncConnectionConfig::new().set_connection_timeout(None).set_response_timeout(None);
        let mut connection =
            self.client.get_multiplexed_async_connection_with_config(&config).await?;
        // Without a password, Redis reports a long command as a protocol error. So send PING first.
        redis::cmd("PING").exec_async(&mut connection).await?;
        SCRIPT.load_async(&mut connection).await?;
        Ok(connection)
    }
}

/// Decodes an id or a key from hexadecimal.
fn fixed<const N: usize>(text: String) -> Result<[u8; N]> {
    let mut bytes = [0; N];
    hex::decode_to_slice(text, &mut bytes)
        .map_err(|_| StoreError::failed("it has an id that is not one of ours"))?;
    Ok(bytes)
}
