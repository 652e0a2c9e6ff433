//! From a line of the input to a request.

use std::collections::BTreeMap;

use bytes::Bytes;
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::{Method, Url};
use ring::digest::{Context, SHA256};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::input::{Line, MAX_LINE_BYTES};

pub const IDEMPOTENCY_KEY: &str = "idempotency-key";

pub struct Request {
    pub line: u64,
    pub id: Option<Box<RawValue>>,
    pub method: Method,
    pub url: Url,
    pub headers: HeaderMap,
    pub body: Option<Bytes>,
}

/// What all the lines of a run have in common.
pub struct Template {
    pub url: Option<Url>,
    pub headers: HeaderMap,
    pub whole_requests: bool,
    pub batch_id: String,
    /// The number of the last line. For a pipe, which is never resumed, any random number.
    pub end: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with id, method, url, headers and body")]
struct Written<'a> {
    #[serde(rename = "id")]
    _id: Option<IgnoredAny>,
    method: Option<String>,
    url: Option<String>,
    headers: Option<BTreeMap<String, String>>,
    /// Kept as written, to preserve long numbers and the order of keys.
    #[serde(borrow)]
    body: Option<&'a RawValue>,
}

/// The `id` of a line that is an object with one.
pub fn id_of(line: &Line) -> Option<Box<RawValue>> {
    #[derive(Deserialize)]
    struct Named {
        id: Option<Box<RawValue>>,
    }
    let text = line.text.as_deref().filter(|text| text.trim_ascii().starts_with(b"{"))?;
    serde_json::from_slice::<Named>(text).ok()?.id
}

impl Template {
    pub fn request(&self, line: &Line) -> Result<Request, String> {
        let bytes = line
            .text
            .as_ref()
            .ok_or_else(|| format!("the line is longer than {MAX_LINE_BYTES} bytes"))?;
        let text = str::from_utf8(bytes).map_err(|_| "the line is not UTF-8")?;
        let json: &RawValue = serde_json::from_str(text)
            .map_err(|error| format!("the line is not valid JSON: {}", describe(&error)))?;
        let written = match self.whole_requests {
            true if !json.get().starts_with('{') => {
                return Err(
                    "the line must be an object with id, method, url, headers and body".to_owned()
                );
            }
            true => serde_json::from_str(text)
                .map_err(|error| format!("the line is not a request: {}", describe(&error)))?,
            false => {
                Written { _id: None, method: None, url: None, headers: None, body: Some(json) }
            }
        };
        let method = written
            .method
            .map_or(Ok(Method::POST), |method| method.to_uppercase().parse())
            .map_err(|_| "method: it is not an HTTP method")?;
        let url = match written.url {
            Some(url) => {
                parse_url(self.url.as_ref(), &url).map_err(|cause| format!("url: {cause}"))?
            }
            None => self.url.clone().ok_or("url: the line has none, and there is no --url")?,
        };
        // The run's headers often hold credentials, so a line must not send them to another origin.
        let is_ours =
            self.url.as_ref().is_none_or(|ours| *ours == url || ours.origin() == url.origin());
        let mut headers = if is_ours { self.headers.clone() } else { HeaderMap::new() };
        for (name, value) in written.headers.iter().flatten() {
            let (name, value) =
                parse_header(name, value).map_err(|cause| format!("headers: {cause}"))?;
            headers.insert(name, value);
        }
        headers.entry(IDEMPOTENCY_KEY).or_insert_with(|| self.key(line.number, &url, json.get()));
        let body = written.body.map(|body| {
            let media_type =
                headers.entry(CONTENT_TYPE).or_insert(HeaderValue::from_static("application/json"));
            // A string is the body itself if the body is not meant to be JSON, such as a form.
            let is_json = media_type.to_str().is_ok_and(|media_type| media_type.contains("json"));
            let plain =
                if is_json { None } else { serde_json::from_str::<String>(body.get()).ok() };
            plain.map_or_else(|| bytes.slice_ref(body.get().as_bytes()), Bytes::from)
        });
        Ok(Request { line: line.number, id: id_of(line), method, url, headers, body })
    }

    /// The idempotency key. Lines are counted from the end, so a line has the same key in the
    /// `--remaining` file. The host is left out, so that a batch can be resumed at another address.
    fn key(&self, number: u64, url: &Url, json: &str) -> HeaderValue {
        let mut hash = Context::new(&SHA256);
        for part in [
            &self.end.wrapping_sub(number).to_be_bytes(),
            url.path().as_bytes(),
            b"?",
            url.query().unwrap_or_default().as_bytes(),
            b" ",
            json.as_bytes(),
            b"\n",
            self.batch_id.as_bytes(),
        ] {
            hash.update(part);
        }
        let uuid = uuid::Builder::from_random_bytes(
            *hash.finish().as_ref().first_chunk().expect("SHA-256 gives 32 bytes"),
        );
        HeaderValue::try_from(uuid.into_uuid().to_string()).expect("a UUID is ASCII")
    }
}

/// The error's text without the line number, which would always be 1.
fn describe(error: &serde_json::Error) -> String {
    error.to_string().replace(" at line 1 column ", " at column ")
}

pub fn parse_url(base: Option<&Url>, text: &str) -> Result<Url, String> {
    let url = Url::options()
        .base_url(base)
        .parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| "it must start with https:// or http://".to_owned())
}

/// An error names the header, but never its value.
pub fn parse_header(name: &str, value: &str) -> Result<(HeaderName, HeaderValue), String> {
    let name: HeaderName =
        name.trim().parse().map_err(|_| "a header's name has a character that is not allowed")?;
    if matches!(name.as_str(), "content-length" | "transfer-encoding") {
        return Err(format!("{name} follows from the body, and cannot be set"));
    }
    let value =
        value.trim().parse().map_err(|_| format!("the value of {name} has a control character"))?;
    Ok((name, value))
}
