//! Calling a running server as its operator.

use std::io::{self, Write};
use std::time::Duration;

use reqwest::{Client, Method, RequestBuilder, Response, Url};
use serde::de::DeserializeOwned;
use serde_json::Value;
use vez_notify::http::root_cause;

use crate::failure::Failure;

/// An import may have to wait for another, and then takes a while itself.
const TIMEOUT: Duration = Duration::from_secs(30 * 60);

/// Long enough for the server to try a provider that does not answer.
const SHORT_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Server {
    /// The address of the running server. VEZ_ADMIN_KEY gives the key, which may be a named key
    #[arg(long, env = "VEZ_URL", value_name = "URL", default_value = "http://127.0.0.1:8080", value_parser = parse_url)]
    url: Url,
}

fn parse_url(text: &str) -> Result<Url, &'static str> {
    Url::parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .ok_or("expected a URL that starts with http:// or https://")
}

impl Server {
    pub fn url(&self) -> &Url {
        &self.url
    }

    /// A request under `/v1/admin/sales/{sale}`.
    pub fn request(
        &self,
        method: Method,
        sale: &str,
        path: &[&str],
        query: &[(&str, &str)],
    ) -> Result<RequestBuilder, Failure> {
        self.admin_request(method, &[&["sales", sale], path].concat(), query)
    }

    /// A request under `/v1/admin`.
    fn admin_request(
        &self,
        method: Method,
        path: &[&str],
        query: &[(&str, &str)],
    ) -> Result<RequestBuilder, Failure> {
        let key = std::env::var("VEZ_ADMIN_KEY").ok().filter(|key| !key.trim().is_empty());
        let key =
            key.ok_or_else(|| Failure::usage("set VEZ_ADMIN_KEY to the server's admin key"))?;
        let mut url = self.url.clone();
        url.path_segments_mut()
            .expect("a web URL has a path")
            .pop_if_empty()
            .extend(["v1", "admin"])
            .extend(path);
        url.query_pairs_mut().extend_pairs(query);
        let client: Client =
            vez_notify::http::client_for(&url, TIMEOUT).map_err(Failure::failed)?;
        Ok(client.request(method, url).bearer_auth(key.trim()))
    }

    /// Calls a route under `/v1/admin` that answers soon, with JSON.
    pub async fn ask<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &[&str],
        query: &[(&str, &str)],
    ) -> Result<T, Failure> {
        let request = self.admin_request(method, path, query)?.timeout(SHORT_TIMEOUT);
        let reply = self.send(request).await?.json().await;
        reply.map_err(|_| Failure::failed("the reply is not that of Vez; check --url or VEZ_URL"))
    }

    /// Any status other than success becomes a failure with the server's message.
    pub async fn send(&self, request: RequestBuilder) -> Result<Response, Failure> {
        let response = request.send().await.map_err(|error| self.unreachable(&error))?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let problem: Value = response.json().await.unwrap_or_default();
        Err(Failure::failed(
            problem["detail"]
                .as_str()
                .map_or_else(|| format!("{} answered {status}", self.url), str::to_owned),
        ))
    }

    /// Copies the reply to standard output as it comes.
    pub async fn print(&self, request: RequestBuilder) -> Result<(), Failure> {
        let mut response = self.send(request).await?;
        while let Some(bytes) = response.chunk().await.map_err(|error| self.unreachable(&error))? {
            match io::stdout().write_all(&bytes) {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
                result => result.map_err(|error| {
                    Failure::failed(format!("cannot write the output: {error}"))
                })?,
            }
        }
        Ok(())
    }

    pub fn unreachable(&self, error: &reqwest::Error) -> Failure {
        let what = if error.is_connect() { "cannot reach" } else { "lost the connection to" };
        Failure::failed(format!(
            "{what} Vez at {}: {}; check --url or VEZ_URL, and that it is running",
            self.url,
            root_cause(error)
        ))
    }
}
