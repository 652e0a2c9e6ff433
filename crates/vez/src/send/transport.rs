//! One try of a request over HTTP.

use std::error::Error;
use std::time::{Duration, SystemTime};

use reqwest::redirect::Policy;
use reqwest::{Client, Response};
use vez_dispatch::{Hints, Verdict};

use super::request::Request;

/// More of a reply's body than this is dropped.
const MAX_REPLY_BYTES: usize = 64 * 1024;

/// Shorter than servers keep an idle connection (Node.js: 5 s). A request on one that is being
/// closed would be of unknown fate.
const IDLE_TIME: Duration = Duration::from_secs(4);

const LONGEST_CONNECT: Duration = Duration::from_secs(10);

/// What a result shows of the last try.
#[derive(Clone, Default)]
pub struct Reply {
    pub status: Option<u16>,
    pub body: Option<String>,
    pub error: Option<String>,
}

impl Reply {
    pub fn error(error: impl Into<String>) -> Self {
        Self { error: Some(error.into()), ..Self::default() }
    }
}

#[derive(Clone)]
pub struct Transport(Client);

impl Transport {
    pub fn new(timeout: Duration) -> reqwest::Result<Self> {
        // Connecting times out first, so that a request which never left is known not to have.
        let builder = || {
            let builder = Client::builder()
                .timeout(timeout)
                .connect_timeout(timeout.mul_f64(0.9).min(LONGEST_CONNECT));
            builder
                .redirect(Policy::none())
                .pool_idle_timeout(IDLE_TIME)
                .user_agent(concat!("vez/", env!("CARGO_PKG_VERSION")))
        };
        // A system with no certificates can still send over plain HTTP.
        builder().build().or_else(|_| builder().tls_certs_only([]).build()).map(Self)
    }

    pub fn send(&self, request: &Request) -> impl Future<Output = (Verdict, Hints, Reply)> + use<> {
        let mut builder = self
            .0
            .request(request.method.clone(), request.url.clone())
            .headers(request.headers.clone());
        if let Some(body) = &request.body {
            builder = builder.body(body.clone());
        }
        async move {
            match builder.send().await {
                Ok(response) => read(response).await,
                Err(error) if error.is_builder() => (
                    Verdict::Rejected,
                    Hints::default(),
                    Reply::error(root_cause(&error.without_url())),
                ),
                Err(error) if error.is_connect() => (
                    Verdict::Unreachable,
                    Hints::default(),
                    Reply::error(format!("cannot connect: {}", root_cause(&error.without_url()))),
                ),
                Err(error) => (
                    Verdict::Unknown,
                    Hints::default(),
                    Reply::error(format!("no reply: {}", root_cause(&error.without_url()))),
                ),
            }
        }
    }
}

/// The status decides, even if the body is then cut short.
async fn read(mut response: Response) -> (Verdict, Hints, Reply) {
    let (status, hints) =
        (response.status(), Hints::from_headers(response.headers(), SystemTime::now()));
    let mut body = Vec::new();
    while body.len() < MAX_REPLY_BYTES
        && let Ok(Some(chunk)) = response.chunk().await
    {
        body.extend_from_slice(&chunk);
    }
    body.truncate(MAX_REPLY_BYTES);
    let error = (!status.is_success()).then(|| format!("the receiver answered {status}"));
    let reply = Reply {
        status: Some(status.as_u16()),
        body: Some(String::from_utf8_lossy(&body).into_owned()),
        error,
    };
    (Verdict::of_status(status.as_u16()), hints, reply)
}

fn root_cause(error: &dyn Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
