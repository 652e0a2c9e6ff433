//! One HTTP attempt. It tells a request that never left from one that may have arrived.

use std::error::Error;
use std::time::{Duration, SystemTime};

use reqwest::header::HeaderMap;
use reqwest::redirect::Policy;
use reqwest::{Client, ClientBuilder, RequestBuilder, StatusCode, Url};
use vez_dispatch::{Hints, Verdict};

/// A reply's body is cut to this size.
const MAX_REPLY_BYTES: usize = 64 * 1024;

/// Shorter than the time that servers keep an idle connection (Node.js: 5 s). If a request is sent
/// on a connection that the server is closing, its result is unknown.
const IDLE_TIME: Duration = Duration::from_secs(4);

const LONGEST_CONNECT: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub struct Answer {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub hints: Hints,
    pub body: String,
}

impl Answer {
    /// Whether its status and headers ask for a slower pace.
    pub fn is_throttle(&self) -> bool {
        Verdict::of_status(self.status.as_u16(), &self.hints) == Verdict::Throttled
    }

    /// Whether the body may have lost its end.
    pub fn is_cut(&self) -> bool {
        self.body.len() >= MAX_REPLY_BYTES
    }
}

#[derive(Debug)]
pub struct NoAnswer {
    pub verdict: Verdict,
    /// Without the URL, which may hold a secret.
    pub cause: String,
}

/// The client follows no redirect, which would resend the body and its credentials elsewhere.
pub fn client(timeout: Duration) -> reqwest::Result<Client> {
    build(timeout, |builder| builder)
}

/// Like [`client`], for one destination. A local one skips the proxy, which could not reach it.
pub fn client_for(url: &Url, timeout: Duration) -> reqwest::Result<Client> {
    let is_local = matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
    build(timeout, |builder| if is_local { builder.no_proxy() } else { builder })
}

fn build(
    timeout: Duration,
    adjust: impl Fn(ClientBuilder) -> ClientBuilder,
) -> reqwest::Result<Client> {
    // The connect timeout is the shorter one, so we can tell that a request never left.
    let builder = || {
        let builder = adjust(Client::builder())
            .timeout(timeout)
            .connect_timeout(timeout.mul_f64(0.9).min(LONGEST_CONNECT));
        builder
            .redirect(Policy::none())
            .pool_idle_timeout(IDLE_TIME)
            .user_agent(concat!("vez/", env!("CARGO_PKG_VERSION")))
    };
    // A system with no certificates can still send over plain HTTP.
    builder().build().or_else(|_| builder().tls_certs_only([]).build())
}

/// Sends the request. Once a status has arrived it is the answer, even if the body is cut short.
pub async fn exchange(request: RequestBuilder) -> Result<Answer, NoAnswer> {
    let mut response = request.send().await.map_err(|error| {
        let (verdict, what) = match error {
            _ if error.is_builder() => (Verdict::Rejected, ""),
            _ if error.is_connect() => (Verdict::Unreachable, "cannot connect: "),
            _ => (Verdict::Unknown, "no reply: "),
        };
        NoAnswer { verdict, cause: format!("{what}{}", root_cause(&error.without_url())) }
    })?;
    let (status, hints) =
        (response.status(), Hints::from_headers(response.headers(), SystemTime::now()));
    let mut body = Vec::new();
    while body.len() < MAX_REPLY_BYTES
        && let Ok(Some(chunk)) = response.chunk().await
    {
        body.extend_from_slice(&chunk);
    }
    body.truncate(MAX_REPLY_BYTES);
    let headers = std::mem::take(response.headers_mut());
    Ok(Answer { status, headers, hints, body: String::from_utf8_lossy(&body).into_owned() })
}

pub fn root_cause(error: &dyn Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
