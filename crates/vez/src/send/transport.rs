//! Makes one try of a request, and keeps what the printed result needs.

use std::time::Duration;

use reqwest::Client;
use vez_dispatch::{Hints, Verdict};
use vez_notify::http::{self, Answer};

use super::request::Request;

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
        http::client(timeout).map(Self)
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
            match http::exchange(builder).await {
                Ok(Answer { status, hints, body, .. }) => {
                    let error =
                        (!status.is_success()).then(|| format!("the receiver answered {status}"));
                    (
                        Verdict::of_status(status.as_u16()),
                        hints,
                        Reply { status: Some(status.as_u16()), body: Some(body), error },
                    )
                }
                Err(silence) => (silence.verdict, Hints::default(), Reply::error(silence.cause)),
            }
        }
    }
}
