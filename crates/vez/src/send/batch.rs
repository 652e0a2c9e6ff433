//! A batch's id, and the idempotency keys that follow from it.

use reqwest::Url;
use reqwest::header::HeaderValue;
use ring::digest::{Context, SHA256};

/// The ids that Vez makes begin with this.
const MADE_BY_VEZ: &str = "vez-run-";

/// A `--remaining` file begins with a line that begins with this. Such a line is never sent.
pub const ID_LINE: &str = r#"{"vez_batch":"#;

pub struct Batch {
    pub id: String,
    /// The number of the last line. For a pipe, which is never resumed, any random number.
    pub end: u64,
}

pub fn new_id() -> String {
    format!("{MADE_BY_VEZ}{}", hex::encode(vez_engine::random_bytes::<12>()))
}

pub fn id_line(id: &str) -> String {
    format!("{ID_LINE}{}}}", serde_json::Value::from(id))
}

pub fn id_in(line: &[u8]) -> Option<String> {
    serde_json::from_slice(line.strip_prefix(ID_LINE.as_bytes())?.trim_ascii().strip_suffix(b"}")?)
        .ok()
}

impl Batch {
    /// Lines are counted from the end, so a line has the same key in the `--remaining` file. A user
    /// may give one id to batches for several paths, so the path then counts too.
    pub fn key(&self, number: u64, url: &Url, json: &str) -> HeaderValue {
        let url = Some(url).filter(|_| !self.id.starts_with(MADE_BY_VEZ));
        let mut hash = Context::new(&SHA256);
        for part in [
            &self.end.wrapping_sub(number).to_be_bytes(),
            url.map(Url::path).unwrap_or_default().as_bytes(),
            b"?",
            url.and_then(Url::query).unwrap_or_default().as_bytes(),
            b" ",
            json.as_bytes(),
            b"\n",
            self.id.as_bytes(),
        ] {
            hash.update(part);
        }
        let uuid = uuid::Builder::from_random_bytes(
            *hash.finish().as_ref().first_chunk().expect("SHA-256 gives 32 bytes"),
        );
        HeaderValue::try_from(uuid.into_uuid().to_string()).expect("a UUID is ASCII")
    }
}
