//! `vez pace`: a dispatcher that another program drives, in JSON lines on standard input and output.
//!
//! The program keeps its items and makes the calls. `docs/internals/sender.md` has the messages.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use reqwest::header::HeaderMap;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::signal::unix::SignalKind;
use tokio::sync::{mpsc, oneshot};
use vez_dispatch::{Attempt, Dispatcher, Halt, Hints, Options, Verdict};

use super::display::describe;
use super::input::lines;
use super::pace_args::PaceArgs;
use super::watcher::name_of;
use crate::failure::Failure;
use crate::process;

const VERSION: u32 = 1;

/// The items that have been added, and have not had their first try.
const MAX_WAITING: usize = 1_024;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Message {
    add: Option<u64>,
    #[serde(default)]
    end: bool,
    #[serde(default)]
    stop: bool,
    reply: Option<u64>,
    verdict: Option<Said>,
    status: Option<u16>,
    headers: Option<BTreeMap<String, String>>,
    body: Option<String>,
    /// In seconds.
    retry_after: Option<f64>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Said {
    Sent,
    Throttled,
    Retry,
    Failed,
    Unreachable,
    Unknown,
    Unauthorized,
}

impl Message {
    fn attempt(&self) -> Option<Attempt<()>> {
        let headers = self
            .headers
            .iter()
            .flatten()
            .filter_map(|(name, value)| name.parse().ok().zip(value.parse().ok()));
        let mut hints = Hints::from_headers(&HeaderMap::from_iter(headers), SystemTime::now());
        let wait = self.retry_after.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        hints.retry_after = wait.filter(|&wait| wait <= Hints::MAX_WAIT).or(hints.retry_after);
        let verdict = match self.verdict {
            None => {
                Verdict::of_reply(self.status?, &hints, self.body.as_deref().unwrap_or_default())
            }
            Some(Said::Sent) => Verdict::Accepted,
            Some(Said::Throttled) => Verdict::Throttled,
            Some(Said::Retry) => Verdict::Failed,
            Some(Said::Failed) => Verdict::Rejected,
            Some(Said::Unreachable) => Verdict::Unreachable,
            Some(Said::Unknown) => Verdict::Unknown,
            Some(Said::Unauthorized) => Verdict::Unauthorized,
        };
        Some(Attempt::new(verdict, ()).with_hints(hints))
    }
}

pub fn pace(args: &PaceArgs) -> Result<(), Failure> {
    let options = args.options()?;
    let (reader, messages) = mpsc::channel(MAX_WAITING);
    // Never joined, since it may be waiting on a pipe that stays open.
    std::thread::spawn(move || {
        let lines = lines(io::stdin()).map_while(Result::ok).filter(|line| !line.is_blank());
        lines
            .map(|line| serde_json::from_slice(&line.text.unwrap_or_default()))
            .try_for_each(|message| reader.blocking_send(message).ok())
    });
    // Writing has a thread too. Otherwise a program that writes before it reads could block both sides.
    let (output, unwritten) = std::sync::mpsc::channel::<Value>();
    let writer = std::thread::spawn(move || {
        unwritten
            .iter()
            .try_for_each(|message| io::stdout().write_all(format!("{message}\n").as_bytes()))
    });
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(Failure::failed)?;
    if runtime.block_on(serve(options, messages, move |message| drop(output.send(message))))? {
        writer.join().expect("writing does not panic").map_err(Failure::failed)?;
    }
    Ok(())
}

/// Returns false if the program went away before the end.
async fn serve(
    options: Options,
    mut messages: mpsc::Receiver<serde_json::Result<Message>>,
    say: impl Fn(Value),
) -> Result<bool, Failure> {
    // Ctrl-C reaches the program too, and it decides what happens.
    let _interrupts = process::on(SignalKind::interrupt())?;
    let ((queue, items), awaited) = (mpsc::channel(MAX_WAITING), Mutex::new(HashMap::new()));
    let awaited = || awaited.lock().expect("no holder panics");
    let mut dispatcher = Dispatcher::new(options, items, |&item: &u64| {
        let (answer, reply) = oneshot::channel();
        awaited().insert(item, answer);
        say(json!({ "try": item }));
        async { reply.await.unwrap_or(Attempt::new(Verdict::Unknown, ())) }
    });
    let mut queue = Some(queue);
    say(json!({ "ready": VERSION }));
    loop {
        let message = tokio::select! {
            finished = dispatcher.next() => match finished {
                Some(done) => {
                    say(json!({ "done": done.item, "outcome": name_of(done.outcome), "attempts": done.attempts }));
                    continue;
                }
                None => break,
            },
            message = messages.recv() => message,
        };
        let Some(message) = message else { return Ok(false) };
        match message.map_err(|error| Failure::usage(format!("a message is not valid: {error}")))? {
            Message { add: Some(item), .. } => queue.as_ref().and_then(|queue| queue.try_send(item).ok()).ok_or_else(|| {
                Failure::usage(format!("item {item} came after the end, or while {MAX_WAITING} were waiting for their first try"))
            })?,
            message @ Message { reply: Some(item), .. } => {
                let answered = awaited().remove(&item).zip(message.attempt()).map(|(answer, attempt)| drop(answer.send(attempt)));
                answered.ok_or_else(|| Failure::usage(format!("the reply for item {item} has no try, or has no verdict or status")))?
            }
            Message { end: true, .. } => queue = None,
            Message { stop: true, .. } => dispatcher.stop(),
            _ => return Err(Failure::usage("a message needs add, reply, end or stop")),
        }
    }
    let halt = dispatcher.halt().map(|halt| match halt {
        Halt::Down => "down",
        Halt::Unauthorized => "unauthorized",
        _ => "asked",
    });
    let progress = dispatcher.progress();
    let limiter = progress.limiter.map(describe);
    say(
        json!({ "summary": { "halt": halt, "tries": progress.tries, "throttled": progress.throttled, "limiter": limiter } }),
    );
    Ok(true)
}
