//! Lets the ACME library use the same HTTP client, and so the same trusted roots, as the rest of Vez.

use std::pin::Pin;
use std::time::Duration;

use bytes::Bytes;
use http_body_util::BodyExt;
use instant_acme::{BodyWrapper, BytesResponse, Error, HttpClient};

const TIMEOUT: Duration = Duration::from_secs(30);

pub struct Client(reqwest::Client);

impl Client {
    pub fn new() -> reqwest::Result<Self> {
        let agent = concat!("vez/", env!("CARGO_PKG_VERSION"));
        reqwest::Client::builder().timeout(TIMEOUT).user_agent(agent).build().map(Self)
    }
}

impl HttpClient for Client {
    fn request(
        &self,
        request: http::Request<BodyWrapper<Bytes>>,
    ) -> Pin<Box<dyn Future<Output = Result<BytesResponse, Error>> + Send>> {
        let (client, (parts, body)) = (self.0.clone(), request.into_parts());
        let exchange = async move {
            let body = body.collect().await?.to_bytes();
            let response =
                client.execute(http::Request::from_parts(parts, body).try_into()?).await?;
            Ok(http::Response::from(response).into())
        };
        Box::pin(async { exchange.await.map_err(Error::Other) })
    }
}
