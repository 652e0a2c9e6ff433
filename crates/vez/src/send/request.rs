//! From a line of the input to a request.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use bytes::Bytes;
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue};
use reqwest::{Method, Url};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use url::Origin;

use super::args::Args;
use super::batch::Batch;
use super::headers::{IDEMPOTENCY_KEY, headers_of_run, may_be_secret, parse_header};
use super::input::{Line, MAX_LINE_BYTES};
use super::template::{Fields, Template};
use super::urls::parse_url;
use crate::failure::Failure;

const JSON: &str = "application/json";

pub const SECOND_ORIGIN: &str = "the run's headers or token may be credentials, so they go to one origin only; \
    name that origin in --url, or give each line its own headers with --requests";

pub struct Request {
    pub line: u64,
    pub id: Option<Box<RawValue>>,
    pub method: Method,
    pub url: Url,
    pub headers: HeaderMap,
    pub body: Option<Bytes>,
    /// Whether it goes to the origin that the run's credentials are for.
    pub is_trusted: bool,
}

/// What all the requests of a run have in common.
pub struct Builder {
    method: Method,
    url: Option<Template>,
    body: Option<Template>,
    headers: HeaderMap,
    whole_requests: bool,
    /// `--url`, unless its host comes from the lines.
    base: Option<Url>,
    /// Only without `base`, in a run that has credentials: the first origin, which gets them.
    first_origin: Option<OnceLock<Origin>>,
}

#[derive(Default, Deserialize)]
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

impl Builder {
    pub fn new(args: &Args) -> Result<Self, Failure> {
        let wrong =
            |flag: &'static str| move |cause: String| Failure::usage(format!("{flag}: {cause}"));
        let headers = headers_of_run(&args.header)?;
        let url = args.url.as_deref().map(Template::url).transpose().map_err(wrong("--url"))?;
        let sample = |value| {
            url.as_ref()
                .map(|url| parse_url(None, &url.sample(value)))
                .transpose()
                .map_err(wrong("--url"))
        };
        let base = sample("1")?
            .zip(sample("2")?)
            .filter(|(one, two)| one.origin() == two.origin())
            .map(|(one, _)| one);
        if args.requests && url.as_ref().is_some_and(|url| url.names().next().is_some()) {
            return Err(Failure::usage(
                "--url: with --requests it cannot have {{names}}; give each line its url",
            ));
        }
        let body = args.body.as_deref().map(|body| match body.strip_prefix('@') {
            Some(path) => std::fs::read_to_string(path)
                .map_err(|error| format!("cannot read {path}: {error}")),
            None => Ok(body.to_owned()),
        });
        let media_type =
            headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or(JSON);
        let body =
            body.map(|text| Template::body(text?.trim_start_matches('\u{feff}'), media_type));
        let has_credentials = args.token.is_given() || headers.keys().any(may_be_secret);
        Ok(Self {
            method: args.method.clone().unwrap_or(Method::POST),
            body: body.transpose().map_err(wrong("--body"))?,
            whole_requests: args.requests,
            first_origin: (has_credentials && base.is_none()).then(OnceLock::new),
            url,
            headers,
            base,
        })
    }

    /// The columns or fields that the templates need.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.url.iter().chain(&self.body).flat_map(Template::names)
    }

    /// Whether each line is the body, although the run's headers say that it is not JSON.
    pub fn sends_lines_as_another_type(&self) -> bool {
        self.body.is_none() && self.has_body() && !is_json(&self.headers)
    }

    fn has_body(&self) -> bool {
        !matches!(self.method, Method::GET | Method::HEAD | Method::DELETE)
    }

    /// Whether a line can be refused for [`SECOND_ORIGIN`].
    pub fn needs_one_origin(&self) -> bool {
        self.first_origin.is_some()
    }

    /// Where the lines go and as what. A state file keeps its hash.
    pub fn target(&self) -> String {
        let [url, body] =
            [&self.url, &self.body].map(|text| text.as_ref().map(|text| text.sample("{{}}")));
        serde_json::json!([self.method.as_str(), url, body, Vec::from_iter(self.names())])
            .to_string()
    }

    pub fn request(&self, line: &Line, batch: &Batch) -> Result<Request, String> {
        let bytes = line
            .text
            .as_ref()
            .ok_or_else(|| format!("the line is longer than {MAX_LINE_BYTES} bytes"))?;
        let text = str::from_utf8(bytes).map_err(|_| "the line is not UTF-8")?;
        let json: &RawValue = serde_json::from_str(text).map_err(|error| {
            let hint = if text.starts_with(['{', '[']) {
                ""
            } else {
                "; for a CSV file, add --format table"
            };
            format!("the line is not valid JSON: {}{hint}", describe(&error))
        })?;
        let (written, fields) = (self.written(json)?, self.fields(json)?);
        let method =
            written.method.map_or(Ok(self.method.clone()), |method| method.to_uppercase().parse());
        let method = method.map_err(|_| "method: it is not an HTTP method")?;
        let url = match (written.url, &self.url, &self.base) {
            (Some(url), ..) => parse_url(self.base.as_ref(), &url),
            (None, _, Some(base)) if self.names().next().is_none() => Ok(base.clone()),
            (None, Some(url), _) => url.fill(&fields).and_then(|url| parse_url(None, &url)),
            (None, None, _) => Err("the line has none, and there is no --url".to_owned()),
        };
        let url = url.map_err(|cause| format!("url: {cause}"))?;
        let is_trusted = self.trusts(&url)?;
        let mut headers = if is_trusted { self.headers.clone() } else { HeaderMap::new() };
        for (name, value) in written.headers.iter().flatten() {
            let (name, value) =
                parse_header(name, value).map_err(|cause| format!("headers: {cause}"))?;
            headers.insert(name, value);
        }
        headers.entry(IDEMPOTENCY_KEY).or_insert_with(|| batch.key(line.number, &url, json.get()));
        let body = match (&self.body, written.body) {
            (Some(body), _) => {
                Some(body.fill(&fields).map_err(|cause| format!("body: {cause}"))?.into())
            }
            (None, Some(body)) => {
                // A string is the body itself if the body is not meant to be JSON, such as a form.
                let plain = if is_json(&headers) {
                    None
                } else {
                    serde_json::from_str::<String>(body.get()).ok()
                };
                Some(plain.map_or_else(|| bytes.slice_ref(body.get().as_bytes()), Bytes::from))
            }
            (None, None) => None,
        };
        if body.is_some() {
            headers.entry(CONTENT_TYPE).or_insert(HeaderValue::from_static(JSON));
        }
        Ok(Request { line: line.number, id: id_of(line), method, url, headers, body, is_trusted })
    }

    fn written<'a>(&self, json: &'a RawValue) -> Result<Written<'a>, String> {
        match self.whole_requests {
            true if !json.get().starts_with('{') => {
                Err("the line must be an object with id, method, url, headers and body".to_owned())
            }
            true => serde_json::from_str(json.get())
                .map_err(|error| format!("the line is not a request: {}", describe(&error))),
            false => Ok(Written { body: self.has_body().then_some(json), ..Written::default() }),
        }
    }

    fn fields<'a>(&self, json: &'a RawValue) -> Result<Fields<'a>, &'static str> {
        let fields = self.names().next().map(|_| serde_json::from_str(json.get()));
        fields
            .unwrap_or(Ok(Fields::new()))
            .map_err(|_| "the line must be an object, since a template names its fields")
    }

    /// Whether the run's headers and its token go to this URL.
    fn trusts(&self, url: &Url) -> Result<bool, &'static str> {
        match (&self.base, &self.first_origin) {
            (Some(base), _) => Ok(base == url || base.origin() == url.origin()),
            (None, Some(first)) if *first.get_or_init(|| url.origin()) != url.origin() => {
                Err(SECOND_ORIGIN)
            }
            (None, _) => Ok(true),
        }
    }
}

fn is_json(headers: &HeaderMap) -> bool {
    headers.get(CONTENT_TYPE).is_none_or(|own| own.to_str().is_ok_and(|own| own.contains("json")))
}

/// The error's text without the line number, which would always be 1.
fn describe(error: &serde_json::Error) -> String {
    error.to_string().replace(" at line 1 column ", " at column ")
}
