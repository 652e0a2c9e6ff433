//! Accepting connections, within limits, and stopping cleanly.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::Router;
use axum::http::header::CONNECTION;
use axum::http::{HeaderValue, Request, Uri};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tower::Service;

use crate::App;
use crate::cors::Cors;
use crate::networks::Peer;

/// Further connections wait in the system's queue.
const MAX_CONNECTIONS: usize = 100_000;

/// The system cuts this down to its own maximum.
const BACKLOG: u32 = 65_535;

/// For a request's head to arrive, which also ends idle connections. Longer than the slowest poll,
/// and than the minute for which nginx keeps a connection, so that Vez is not the one to hang up.
const HEAD_TIMEOUT: Duration = Duration::from_secs(65);

/// Room for a shop's own cookies beside ours.
const MAX_HEAD_BYTES: usize = 64 * 1024;

/// When the server stops, open connections have this long to bring one more request, whose reply
/// ends them. Hanging up at once would lose the requests that were already on their way.
const LAST_CALL: Duration = Duration::from_millis(300);

/// How long requests in progress have to finish when the server stops.
const DRAIN_TIME: Duration = Duration::from_secs(5);

/// Accepting fails when file descriptors run out, and would otherwise be retried in a tight loop.
const ACCEPT_RETRY: Duration = Duration::from_millis(250);

pub fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Serves `router` until `stop`, and then lets the requests in progress finish.
pub async fn serve(
    listener: TcpListener,
    app: App,
    router: Router,
    stop: impl Future<Output = ()>,
) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIMEOUT).max_buf_size(MAX_HEAD_BYTES);
    let (slots, graceful) = (Arc::new(Semaphore::new(MAX_CONNECTIONS)), GracefulShutdown::new());
    tokio::pin!(stop);
    let is_stopping = Arc::new(AtomicBool::new(false));
    loop {
        // Connections that have been made are still taken after `stop`; closing would reset them.
        let (stream, peer, slot) = tokio::select! {
            biased;
            () = &mut stop, if !is_stopping.load(Ordering::Relaxed) => {
                is_stopping.store(true, Ordering::Relaxed);
                continue;
            }
            accepted = accept(&listener, &slots) => accepted,
            () = tokio::task::yield_now(), if is_stopping.load(Ordering::Relaxed) => break,
        };
        let (app, router, stopping) = (app.clone(), router.clone(), is_stopping.clone());
        let service = hyper::service::service_fn(move |request| {
            let site = app.site();
            let mut request = without_prefix(request, site.prefix());
            request.extensions_mut().insert(peer);
            let cors = Cors::of(&request, &site);
            let reply = router.clone().call(request);
            let stopping = stopping.clone();
            async move {
                reply.await.map(|mut response| {
                    if stopping.load(Ordering::Relaxed) {
                        response
                            .headers_mut()
                            .insert(CONNECTION, HeaderValue::from_static("close"));
                    }
                    match cors {
                        Some(cors) => cors.add_to(response),
                        None => response,
                    }
                })
            }
        });
        let connection = graceful.watch(http.serve_connection(TokioIo::new(stream), service));
        tokio::spawn(async move {
            // Phones drop connections all day; that is not worth a line in the log.
            connection.await.ok();
            drop(slot);
        });
    }
    drop(listener);
    tokio::time::timeout(LAST_CALL, slots.acquire_many(MAX_CONNECTIONS as u32)).await.ok();
    if tokio::time::timeout(DRAIN_TIME, graceful.shutdown()).await.is_err() {
        tracing::warn!("some connections did not finish in time");
    }
}

async fn accept(
    listener: &TcpListener,
    slots: &Arc<Semaphore>,
) -> (TcpStream, Peer, OwnedSemaphorePermit) {
    let slot = slots.clone().acquire_owned().await.expect("the semaphore is never closed");
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => {
                stream.set_nodelay(true).ok();
                return (stream, Peer(peer.ip()), slot);
            }
            Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(ACCEPT_RETRY).await;
            }
        }
    }
}

/// A proxy may or may not strip the path of `public_url`, so both forms are served.
fn without_prefix(mut request: Request<Incoming>, prefix: &str) -> Request<Incoming> {
    let rest = request
        .uri()
        .path_and_query()
        .filter(|_| !prefix.is_empty())
        .and_then(|path| path.as_str().strip_prefix(prefix));
    if let Some(uri) =
        rest.filter(|rest| rest.starts_with('/')).and_then(|rest| rest.parse::<Uri>().ok())
    {
        *request.uri_mut() = uri;
    }
    request
}
