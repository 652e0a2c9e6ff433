//! Calls to Vez's API, with the retries that any client of it should have.

use std::time::Duration;

use reqwest::{Method, RequestBuilder};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

const TIMEOUT: Duration = Duration::from_secs(10);
const RETRIES: u32 = 3;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{code}: {detail}")]
    Refused { code: String, detail: String },
    #[error("cannot reach Vez: {0}")]
    Unreachable(reqwest::Error),
}

/// URLs are left out, since a hold's id is a secret.
impl From<reqwest::Error> for Error {
    fn from(error: reqwest::Error) -> Self {
        Self::Unreachable(error.without_url())
    }
}

impl Error {
    pub(crate) fn code(&self) -> &str {
        match self {
            Self::Refused { code, .. } => code,
            Self::Unreachable(_) => "unavailable",
        }
    }
}

#[derive(Deserialize)]
struct Problem {
    code: String,
    detail: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Client {
    http: reqwest::Client,
    url: String,
    key: Option<String>,
}

impl Client {
    /// The demo's Vez is local, so the client uses no proxy and no certificates.
    pub fn new(url: &str) -> Result<Self, Error> {
        Ok(Self {
            http: reqwest::Client::builder()
                .no_proxy()
                .tls_certs_only([])
                .timeout(TIMEOUT)
                .build()?,
            url: url.to_owned(),
            key: None,
        })
    }

    /// The same client, with a key or a place's token.
    pub fn with_key(&self, key: &str) -> Self {
        Self { key: Some(key.to_owned()), ..self.clone() }
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, Error> {
        self.call(Method::GET, path, None).await
    }

    pub async fn post<T: DeserializeOwned>(&self, path: &str, body: Value) -> Result<T, Error> {
        self.call(Method::POST, path, Some(body)).await
    }

    /// Every try has the same `Idempotency-Key`, so a retry can never act twice.
    pub async fn call<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        body: Option<Value>,
    ) -> Result<T, Error> {
        let (key, mut retries) = (uuid::Uuid::new_v4().to_string(), 0);
        loop {
            let mut request = self
                .http
                .request(method.clone(), format!("{}{path}", self.url))
                .header("Idempotency-Key", &key);
            if let Some(credential) = &self.key {
                request = request.bearer_auth(credential);
            }
            if let Some(body) = &body {
                request = request.json(body);
            }
            match send(request).await {
                Err(error) if error.code() == "unavailable" && retries < RETRIES => retries += 1,
                result => return result,
            }
            tokio::time::sleep(Duration::from_millis(fastrand::u64(500..1_000) << retries)).await;
        }
    }
}

async fn send<T: DeserializeOwned>(request: RequestBuilder) -> Result<T, Error> {
    let response = request.send().await?;
    if response.status().is_success() {
        return Ok(response.json().await?);
    }
    let Problem { code, detail } = response.json().await?;
    Err(Error::Refused { code, detail })
}
