//! Accepting connections, within limits, and stopping cleanly.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, HttpBody};
use axum::http::header::CONNECTION;
use axum::http::{HeaderValue, Method, Request, StatusCode, Uri};
use axum::response::Response;
use futures_util::{FutureExt, TryFutureExt};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::time::MissedTickBehavior;
use tower::{Layer, Service};
use tracing::Instrument;
use vez_app::App;

use crate::client::Peer;
use crate::connections::{Activity, Connections, RequestGuard};
use crate::cors;
use crate::spans::request_span;
use crate::unread::Unread;

/// The operating system lowers this to its own maximum.
const BACKLOG: u32 = 65_535;

/// Room for a shop's own cookies beside ours.
const MAX_HEAD_BYTES: usize = 64 * 1024;

/// When the server stops, open connections have this long to send one more request, whose reply
/// closes them. Closing at once would lose the requests that are already on their way.
const LAST_CALL: Duration = Duration::from_millis(300);

/// How long requests in progress have to finish when the server stops.
const DRAIN_TIME: Duration = Duration::from_secs(5);

/// How often to look for stalled connections, and to retry a failed `accept`.
const SWEEP_EVERY: Duration = Duration::from_millis(500);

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
    let (mut connections, mut has_failed) = (Connections::new(), false);
    let mut sweeps = tokio::time::interval(SWEEP_EVERY);
    sweeps.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let take = |connections: &mut Connections, (stream, peer): (TcpStream, SocketAddr)| {
        let activity = Arc::<Activity>::default();
        connections.add(
            activity.clone(),
            serve_connection(
                stream,
                Peer { address: peer.ip(), activity },
                app.clone(),
                router.clone(),
            ),
        );
    };
    tokio::pin!(stop);
    loop {
        tokio::select! {
            biased;
            () = &mut stop => break,
            _ = sweeps.tick() => connections.sweep(std::mem::take(&mut has_failed)),
            Some(()) = connections.one_ends() => {}
            accepted = listener.accept(), if !has_failed && !connections.is_full() => match accepted {
                Ok(accepted) => take(&mut connections, accepted),
                Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
                Err(error) => {
                    tracing::warn!(%error, "cannot accept a connection");
                    has_failed = true;
                }
            },
        }
    }
    // Accept the connections that are already queued, because closing the listener resets them.
    tokio::task::yield_now().await;
    while !connections.is_full()
        && let Some(Ok(accepted)) = tokio::task::unconstrained(listener.accept()).now_or_never()
    {
        take(&mut connections, accepted);
    }
    drop(listener);
    if !connections.close(LAST_CALL, DRAIN_TIME).await {
        tracing::warn!("some connections did not finish in time");
    }
}

async fn serve_connection(stream: TcpStream, peer: Peer, app: App, router: Router) {
    stream.set_nodelay(true).ok();
    let service = hyper::service::service_fn(|request| {
        let (busy, site) = (RequestGuard::begin(&peer.activity), app.site());
        let mut request = without_prefix(request, site.prefix());
        request.extensions_mut().insert(peer.clone());
        let (cors, span) = (cors::policy_for(&request, &site), request_span(&request));
        let is_preflight = cors.is_some() && request.method() == Method::OPTIONS;
        let (request, unread) = Unread::of(request);
        let response = match cors {
            None => router.clone().call(request).left_future(),
            Some(cors) => cors.layer(router.clone()).call(request).right_future(),
        };
        let response = response.and_then(async move |mut response| {
            if is_preflight {
                *response.status_mut() = StatusCode::NO_CONTENT;
            }
            let is_last = !unread.discard().await || busy.is_last();
            tracing::debug!(status = response.status().as_u16(), "answered");
            Ok(finish(response, busy, is_last))
        });
        response.instrument(span)
    });
    let mut http = http1::Builder::new();
    // Replies are small, so copying the head and body together is faster than a vectored write.
    http.header_read_timeout(None).max_buf_size(MAX_HEAD_BYTES).writev(false);
    // Phones often drop connections, so the error is not logged.
    http.serve_connection(TokioIo::new(stream), service).await.ok();
}

fn finish(mut response: Response, busy: RequestGuard, is_last: bool) -> Response {
    if is_last {
        response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
    }
    if response.size_hint().exact().is_some() {
        return response;
    }
    // An export or an import is in progress until its last line has been sent.
    response.map(|body| Body::new(body.map_frame(move |frame| (frame, &busy).0)))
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
