//! The headers that the user gives.

use reqwest::header::{HeaderMap, HeaderName, HeaderValue};

use crate::failure::Failure;

pub const IDEMPOTENCY_KEY: &str = "idempotency-key";

const HEADER_VARIABLE: &str = "VEZ_HEADER";

/// Parsed here and not by clap, whose error messages would print a secret.
pub fn headers_of_run(flags: &[String]) -> Result<HeaderMap, Failure> {
    let variable =
        std::env::var_os(HEADER_VARIABLE).unwrap_or_default().to_string_lossy().into_owned();
    let mut headers =
        read_headers(HEADER_VARIABLE, variable.lines().filter(|line| !line.trim().is_empty()))?;
    headers.extend(read_headers("--header", flags.iter().map(String::as_str))?);
    Ok(headers)
}

/// Any name can carry a key, so only the names that are known not to are trusted.
pub fn may_be_secret(name: &HeaderName) -> bool {
    let name = name.as_str();
    !(name.starts_with("accept")
        || name.starts_with("content-")
        || matches!(name, "user-agent" | "cache-control" | IDEMPOTENCY_KEY))
}

fn read_headers<'a>(
    source: &str,
    texts: impl Iterator<Item = &'a str>,
) -> Result<HeaderMap, Failure> {
    let read = |text: &str| match text
        .split_once(':')
        .map(|(name, value)| parse_header(name, value))
    {
        Some(Ok((name, _))) if name == IDEMPOTENCY_KEY => {
            Err("one Idempotency-Key for all lines would make them one; see --batch-id".to_owned())
        }
        Some(_) if text.contains("{{") && text.contains("}}") => {
            Err("a header cannot have {{names}}; give each line its own with --requests".to_owned())
        }
        Some(header) => header,
        None => Err("write each header as \"Name: value\"".to_owned()),
    };
    texts
        .map(read)
        .collect::<Result<_, _>>()
        .map_err(|cause| Failure::usage(format!("{source}: {cause}")))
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
