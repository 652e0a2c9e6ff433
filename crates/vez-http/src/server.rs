//! Accepting connections, within limits, and stopping cleanly.

use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, HttpBody};
use axum::http::header::{CONNECTION, HOST, STRICT_TRANSPORT_SECURITY};
use axum::http::{HeaderValue, Method, Request, StatusCode, Uri, Version};
use axum::response::Response;
use futures_util::{FutureExt, TryFutureExt};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::server::conn::{http1, http2};
use hyper::service::service_fn;
use hyper_util::rt::{TokioExecutor, TokioIo};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::time::{Instant, sleep_until};
use tokio_rustls::Accept;
use tokio_util::io::InspectReader;
use tower::{Layer, Service};
use tracing::Instrument;
use vez_app::App;

use crate::Tls;
use crate::activity::{Activity, Intake, MAX_HEAD_BYTES, RequestGuard};
use crate::client::Peer;
use crate::connections::{Connections, WARN_EVERY};
use crate::cors;
use crate::spans::request_span;
use crate::unread::Unread;

/// The operating system lowers this to its own maximum.
const BACKLOG: u32 = 65_535;

/// The most requests at once on one HTTP/2 connection.
const MAX_STREAMS: u32 = 100;

/// Browsers then use only HTTPS for this host, for half a year.
const ONLY_HTTPS: &str = "max-age=15552000";

/// When the server stops, open connections have this long to send one more request, whose reply
/// closes them. Closing at once would lose the requests that are already on their way.
const LAST_CALL: Duration = Duration::from_millis(300);

/// How long requests in progress have to finish when the server stops.
const DRAIN_TIME: Duration = Duration::from_secs(5);

/// How often to look for stalled connections.
const SWEEP_EVERY: Duration = Duration::from_millis(500);

/// The same while no connection can be accepted. A failed `accept` is then tried again.
const SWEEP_EVERY_WHEN_FULL: Duration = Duration::from_millis(50);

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
    tls: Option<Tls>,
    stop: impl Future<Output = ()>,
) {
    let (mut connections, mut has_failed, mut warned_at) = (Connections::new(), false, None);
    let (intake, mut swept_at) = (Arc::<Intake>::default(), Instant::now());
    let tls = tls.map(|tls| tls.acceptor());
    let take = |connections: &mut Connections, (stream, peer): (TcpStream, SocketAddr)| {
        stream.set_nodelay(true).ok();
        let peer = Peer { address: peer.ip(), activity: Arc::new(Activity::new(intake.clone())) };
        let (activity, app, router) =
            ((peer.address, peer.activity.clone()), app.clone(), router.clone());
        let responder = Responder { peer, app, router, is_secure: tls.is_some() };
        match &tls {
            None => connections.add(activity, responder.serve_http1(stream)),
            Some(tls) => connections.add(activity, responder.serve_tls(tls.accept(stream))),
        }
    };
    tokio::pin!(stop);
    let mut next_sweep = pin!(sleep_until(swept_at));
    loop {
        let can_accept = !has_failed && !connections.is_full();
        let sweep_at = swept_at + if can_accept { SWEEP_EVERY } else { SWEEP_EVERY_WHEN_FULL };
        if next_sweep.deadline() != sweep_at {
            next_sweep.as_mut().reset(sweep_at);
        }
        tokio::select! {
            biased;
            () = &mut stop => break,
            () = &mut next_sweep => {
                connections.sweep(std::mem::take(&mut has_failed));
                swept_at = Instant::now();
            }
            () = intake.needs_sweep() => connections.sweep(false),
            Some(()) = connections.one_ends() => {}
            accepted = listener.accept(), if can_accept => match accepted {
                Ok(accepted) => take(&mut connections, accepted),
                Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
                Err(error) => {
                    if warned_at.is_none_or(|at: Instant| at.elapsed() >= WARN_EVERY) {
                        tracing::warn!(%error, "cannot accept a connection");
                        warned_at = Some(Instant::now());
                    }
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

/// Answers the requests of one connection. Phones often drop connections, so errors are not logged.
struct Responder {
    peer: Peer,
    app: App,
    router: Router,
    is_secure: bool,
}

impl Responder {
    async fn serve_tls(self, handshake: Accept<TcpStream>) {
        let Ok(stream) = handshake.await else { return };
        if stream.get_ref().1.alpn_protocol() == Some(b"h2") {
            self.serve_http2(stream).await;
        } else {
            self.serve_http1(stream).await;
        }
    }

    async fn serve_http1(self, stream: impl AsyncRead + AsyncWrite + Unpin) {
        let stream = InspectReader::new(stream, |read| self.peer.activity.note_read(read.len()));
        let mut http = http1::Builder::new();
        // Replies are small, so copying the head and body together is faster than a vectored write.
        http.header_read_timeout(None).max_buf_size(MAX_HEAD_BYTES).writev(false);
        http.serve_connection(TokioIo::new(stream), service_fn(|request| self.respond(request)))
            .await
            .ok();
    }

    async fn serve_http2(self, stream: impl AsyncRead + AsyncWrite + Unpin) {
        let mut http = http2::Builder::new(TokioExecutor::new());
        http.max_concurrent_streams(MAX_STREAMS).max_header_list_size(MAX_HEAD_BYTES as u32);
        let service = service_fn(|request| self.respond(with_host_header(request)));
        let mut connection = pin!(http.serve_connection(TokioIo::new(stream), service));
        tokio::select! {
            _ = &mut connection => return,
            () = self.peer.activity.last_call() => connection.as_mut().graceful_shutdown(),
        }
        connection.await.ok();
    }

    fn respond(
        &self,
        request: Request<Incoming>,
    ) -> impl Future<Output = Result<Response, Infallible>> + use<> {
        let (busy, site) = (RequestGuard::begin(&self.peer.activity), self.app.site());
        let mut request = without_prefix(request, site.prefix());
        request.extensions_mut().insert(self.peer.clone());
        let (cors, span) = (cors::policy_for(&request, &site), request_span(&request));
        let is_preflight = cors.is_some() && request.method() == Method::OPTIONS;
        let (is_secure, can_close) = (self.is_secure, request.version() != Version::HTTP_2);
        let (request, unread) = Unread::of(request, &self.peer.activity);
        let response = match cors {
            None => self.router.clone().call(request).left_future(),
            Some(cors) => cors.layer(self.router.clone()).call(request).right_future(),
        };
        let response = response.and_then(async move |mut response| {
            if is_preflight {
                *response.status_mut() = StatusCode::NO_CONTENT;
            }
            if is_secure {
                response
                    .headers_mut()
                    .insert(STRICT_TRANSPORT_SECURITY, HeaderValue::from_static(ONLY_HTTPS));
            }
            let is_last = !unread.discard().await || busy.is_last();
            tracing::debug!(status = response.status().as_u16(), "answered");
            Ok(finish(response, busy, is_last && can_close))
        });
        response.instrument(span)
    }
}

/// HTTP/2 has the host in the address. Handlers look for it where HTTP/1 has it.
fn with_host_header(mut request: Request<Incoming>) -> Request<Incoming> {
    if let Some(host) =
        request.uri().authority().and_then(|host| HeaderValue::from_str(host.as_str()).ok())
    {
        request.headers_mut().insert(HOST, host);
    }
    request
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
