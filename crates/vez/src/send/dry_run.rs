//! `--dry-run`: checks every line, and shows the first requests.

use std::collections::BTreeMap;

use serde::Serialize;

use super::args::Args;
use super::files::Files;
use super::headers::may_be_secret;
use super::input::lines;
use super::request::{Builder, Request};
use crate::failure::Failure;
use crate::process::print;

const SHOWN: u64 = 5;
const HIDDEN: &str = "(hidden)";

#[derive(Serialize)]
struct Shown {
    line: u64,
    method: String,
    url: String,
    headers: BTreeMap<String, String>,
    body: Option<String>,
}

pub fn run(
    args: &Args,
    builder: &Builder,
    Files { stream, state_file, batch, .. }: Files,
) -> Result<(), Failure> {
    let (mut good, mut bad) = (0, 0);
    for line in lines(stream) {
        let line =
            line.map_err(|error| Failure::failed(format!("cannot read the input: {error}")))?;
        if line.is_blank() || state_file.has_ended(line.number) {
            continue;
        }
        match builder.request(&line, &batch) {
            Ok(request) => {
                good += 1;
                if good <= SHOWN {
                    print(
                        &serde_json::to_string(&shown(args, request)).expect("a request is JSON"),
                    )?;
                }
            }
            Err(cause) => {
                bad += 1;
                eprintln!("line {}: {cause}", line.number);
            }
        }
    }
    eprintln!("Lines that would be sent: {good}. Nothing was sent.");
    if bad > 0 { Err(Failure::failed(format!("{bad} of the lines would fail"))) } else { Ok(()) }
}

fn shown(
    args: &Args,
    Request { line, method, mut url, headers, body, is_trusted, .. }: Request,
) -> Shown {
    let token = (args.token.is_given() && is_trusted)
        .then(|| (args.token.header().to_string(), HIDDEN.to_owned()));
    let headers = headers.iter().map(|(name, value)| {
        (
            name.to_string(),
            if may_be_secret(name) {
                HIDDEN.to_owned()
            } else {
                String::from_utf8_lossy(value.as_bytes()).into_owned()
            },
        )
    });
    _ = url.set_password(url.password().map(|_| "hidden"));
    Shown {
        line,
        method: method.to_string(),
        url: url.into(),
        headers: headers.chain(token).collect(),
        body: body.map(|body| String::from_utf8_lossy(&body).into_owned()),
    }
}
