//! Makes one try of a request, and keeps what the printed result needs.

use std::sync::Arc;

use reqwest::{Client, RequestBuilder, StatusCode};
use vez_dispatch::{Hints, Verdict};
use vez_notify::http::{self, Answer, NoAnswer};

use super::args::Args;
use super::judging::ReplyTests;
use super::request::Request;
use super::token::Tokens;
use crate::failure::Failure;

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

pub struct Transport {
    client: Client,
    tests: ReplyTests,
    tokens: Option<Tokens>,
}

impl Transport {
    /// Gets the first token, if the run has one.
    pub async fn new(args: &Args) -> Result<Arc<Self>, Failure> {
        let client = http::client(args.timeout).map_err(Failure::failed)?;
        let tokens = match args.token.is_given() {
            true => Some(
                Tokens::first(args.token.clone(), client.clone(), args.timeout)
                    .await
                    .map_err(Failure::usage)?,
            ),
            false => None,
        };
        Ok(Arc::new(Self { client, tests: args.reply_tests.clone(), tokens }))
    }

    pub fn send(
        self: &Arc<Self>,
        request: &Request,
    ) -> impl Future<Output = (Verdict, Hints, Reply)> + use<> {
        let mut builder = self
            .client
            .request(request.method.clone(), request.url.clone())
            .headers(request.headers.clone());
        if let Some(body) = &request.body {
            builder = builder.body(body.clone());
        }
        let lacks_token =
            |tokens: &Tokens| request.is_trusted && !request.headers.contains_key(tokens.header());
        let (transport, takes_token) =
            (self.clone(), self.tokens.as_ref().is_some_and(lacks_token));
        async move {
            let answer = match transport.tokens.as_ref().filter(|_| takes_token) {
                Some(tokens) => Box::pin(exchange_with(tokens, builder)).await,
                None => http::exchange(builder).await,
            };
            match answer {
                Ok(answer) => {
                    let (verdict, error) = transport.tests.judge(&answer);
                    (
                        verdict,
                        answer.hints,
                        Reply {
                            status: Some(answer.status.as_u16()),
                            body: Some(answer.body),
                            error,
                        },
                    )
                }
                Err(silence) => (silence.verdict, Hints::default(), Reply::error(silence.cause)),
            }
        }
    }
}

/// After a 401, the request goes once more with a new token. That uses none of the line's attempts.
async fn exchange_with(tokens: &Tokens, request: RequestBuilder) -> Result<Answer, NoAnswer> {
    let (token, again) = (tokens.current().await, request.try_clone());
    let answer = http::exchange(request.header(tokens.header(), &token)).await?;
    let Some(again) = again.filter(|_| answer.status == StatusCode::UNAUTHORIZED) else {
        return Ok(answer);
    };
    match tokens.after_refusal(&token).await {
        Ok(Some(token)) => http::exchange(again.header(tokens.header(), token)).await,
        Ok(None) => Ok(answer),
        Err(cause) => Err(NoAnswer { verdict: Verdict::Unreachable, cause }),
    }
}
