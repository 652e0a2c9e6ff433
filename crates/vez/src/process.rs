//! What a long-running command needs of its process: output, logs, a runtime and signals.

use std::io::{self, Write};
use std::net::{SocketAddr, ToSocketAddrs};

use tokio::net::TcpListener;
use tokio::runtime::Builder;
use tokio::signal::unix::{Signal, SignalKind, signal};
use tracing::Level;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use crate::failure::Failure;

pub const DEFAULT_LISTEN: &str = "127.0.0.1:8080";

/// A file has reached the limit on its size. Linux and macOS have the same number.
const SIGXFSZ: i32 = 25;

/// Unlike `println!`, this does not panic when the reader has gone.
pub fn print(line: &str) -> Result<(), Failure> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::failed(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

/// One JSON object to a line, panics included. `VEZ_LOG` may give another level.
pub fn log_as_json(default: Level) -> Result<(), Failure> {
    let level = std::env::var("VEZ_LOG").map_or(Ok(default), |level| level.parse());
    let level = level.map_err(|_| Failure::usage("VEZ_LOG must be error, warn, info or debug"))?;
    tracing_subscriber::fmt()
        .json()
        .flatten_event(true)
        .with_span_list(false)
        .with_target(false)
        .with_max_level(level)
        .with_writer(io::stderr)
        .log_internal_errors(false)
        .finish()
        // The brokers' clients would log every failed attempt, and TLS every stranger's handshake.
        .with(
            Targets::new()
                .with_default(level.min(Level::INFO))
                .with_target("vez", level)
                .with_targets(
                    ["lapin", "amq_protocol", "krafka", "rustls"]
                        .map(|name| (name, LevelFilter::OFF)),
                ),
        )
        .init();
    std::panic::set_hook(Box::new(|panic| tracing::error!(%panic, "this is a bug in Vez")));
    Ok(())
}

pub fn block_on(work: impl Future<Output = Result<(), Failure>>) -> Result<(), Failure> {
    // Looking for new requests less often makes the batches larger, which saves about a tenth.
    Builder::new_multi_thread()
        .event_interval(1_021)
        .enable_all()
        .build()
        .map_err(|error| Failure::failed(format!("cannot start: {error}")))?
        .block_on(async {
            // By default this signal ends the process. With a handler, the write fails as on a full disk.
            let _too_large = on(SignalKind::from_raw(SIGXFSZ))?;
            work.await
        })
}

/// For clap: `127.0.0.1:8080`, `[::]:8080` or `localhost:8080`.
pub fn parse_address(text: &str) -> Result<SocketAddr, String> {
    let first = text.to_socket_addrs().ok().and_then(|addresses| addresses.min());
    first.ok_or_else(|| format!("expected a host and a port, such as {DEFAULT_LISTEN}"))
}

/// Also returns the bound address, which differs from `address` when its port is 0.
pub fn listen(address: SocketAddr, flag: &str) -> Result<(TcpListener, SocketAddr), Failure> {
    raise_file_limit();
    let bound = vez_http::bind(address)
        .and_then(|listener| listener.local_addr().map(|address| (listener, address)));
    bound.map_err(|error| {
        let is_denied = error.kind() == io::ErrorKind::PermissionDenied;
        let allow = if is_denied {
            "allow it with `sudo setcap cap_net_bind_service=+ep` on the program, or "
        } else {
            ""
        };
        Failure::failed(format!(
            "cannot listen on {address}: {error}; {allow}choose another address with {flag}"
        ))
    })
}

/// Each connection takes a file descriptor, and the usual soft limit is 1,024.
pub fn raise_file_limit() {
    if let Err(error) = rlimit::increase_nofile_limit(u64::MAX) {
        tracing::warn!(%error, "cannot raise the limit on open files");
    }
}

/// Completes on SIGTERM or Ctrl-C. The handlers are in place from the moment of the call.
pub fn stop_signal() -> Result<impl Future<Output = ()>, Failure> {
    let (mut terminate, mut interrupt) =
        (on(SignalKind::terminate())?, on(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

pub fn on(kind: SignalKind) -> Result<Signal, Failure> {
    signal(kind).map_err(|error| Failure::failed(format!("cannot handle signals: {error}")))
}
