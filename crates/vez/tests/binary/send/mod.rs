//! `vez send` against a receiver in this process. How it paces is tested in `vez-dispatch`.

mod formats;
mod pace;
mod replies;
mod requests;
mod resuming;
mod tokens;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::AppendHeaders;
use tempfile::TempDir;

use crate::harness::*;

#[derive(Clone, Debug)]
struct Seen {
    target: String,
    headers: HeaderMap,
    body: String,
    status: u16,
}

impl Seen {
    fn key(&self) -> &str {
        self.headers["idempotency-key"].to_str().unwrap()
    }
}

/// A receiver, and a folder with the input `in`.
struct Batch {
    url: String,
    seen: Arc<Mutex<Vec<Seen>>>,
    folder: TempDir,
    variables: Vec<(&'static str, &'static str)>,
}

struct Ended {
    status: Option<i32>,
    results: Vec<Value>,
    stderr: String,
}

impl Ended {
    #[track_caller]
    fn check(&self, status: i32, message: &str) {
        assert!(
            self.status == Some(status) && self.stderr.contains(message),
            "{:?}: {}",
            self.status,
            self.stderr
        );
    }
}

/// A status, its headers and its body.
type Reply = (u16, &'static [(&'static str, &'static str)], &'static str);

/// Gives the status for a body, given how many requests came before it.
type Answer = fn(&str, usize) -> u16;

/// The request is taken, and never answered.
const HANG: u16 = 0;

impl Batch {
    async fn new(input: impl AsRef<[u8]>, answer: Answer) -> Self {
        Self::replying(input, move |seen, before| (answer(&seen.body, before), &[], "thanks")).await
    }

    async fn replying(
        input: impl AsRef<[u8]>,
        reply: impl Fn(&Seen, usize) -> Reply + Clone + Send + Sync + 'static,
    ) -> Self {
        let (seen, folder) = (Arc::new(Mutex::new(Vec::new())), tempfile::tempdir().unwrap());
        fs::write(folder.path().join("in"), input).unwrap();
        let log = seen.clone();
        let handler = async move |method: Method, uri: Uri, headers: HeaderMap, body: String| {
            let (status, headers, body) = {
                let mut log = log.lock().unwrap();
                let seen = Seen { target: format!("{method} {uri}"), headers, body, status: 0 };
                let reply = reply(&seen, log.len());
                log.push(Seen { status: reply.0, ..seen });
                reply
            };
            tokio::time::sleep(if status == HANG {
                Duration::MAX
            } else {
                Duration::from_millis(20)
            })
            .await;
            (StatusCode::from_u16(status).unwrap(), AppendHeaders(headers.to_vec()), body)
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/in", listener.local_addr().unwrap());
        tokio::spawn(
            async move { axum::serve(listener, axum::Router::new().fallback(handler)).await },
        );
        let variables = vec![("VEZ_HEADER", "Authorization: Bearer secret\nX-Both: variable")];
        Self { url, seen, folder, variables }
    }

    fn start(&self, args: &[&str]) -> Process {
        let path = |name| self.folder.path().join(name);
        let mut command = vez(self.folder.path());
        let url = ["--url", &self.url].into_iter().filter(|_| !self.url.is_empty());
        command.arg("send").args(url).args(args).envs(self.variables.iter().copied());
        command
            .stdin(File::open(path("in")).unwrap())
            .stdout(File::create(path("out")).unwrap())
            .stderr(File::create(path("err")).unwrap());
        Process(command.spawn().unwrap())
    }

    async fn end(&self, mut process: Process) -> Ended {
        let status =
            eventually("vez send ends", async || process.0.try_wait().unwrap()).await.code();
        let mut results: Vec<Value> =
            self.read("out").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        results.sort_by_key(|result| result["line"].as_u64());
        Ended { status, results, stderr: self.read("err") }
    }

    async fn run(&self, args: &[&str]) -> Ended {
        self.end(self.start(args)).await
    }

    async fn has_seen(&self, count: usize) {
        eventually("requests arrive", async || (self.seen().len() >= count).then_some(())).await;
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.folder.path().join(name), bytes).unwrap()
    }

    /// Each request's target and body, sorted. They are forgotten then.
    fn take_requests(&self) -> Vec<String> {
        let seen = std::mem::take(&mut *self.seen.lock().unwrap());
        let mut all =
            Vec::from_iter(seen.iter().map(|seen| format!("{} {}", seen.target, seen.body)));
        all.sort();
        all
    }

    fn seen(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }

    /// The ids that were accepted, in order, with any repeats.
    fn accepted(&self) -> Vec<u64> {
        let taken = self.seen().into_iter().filter(|seen| matches!(seen.status, 200 | HANG));
        let mut ids: Vec<_> = taken
            .map(|seen| serde_json::from_str::<Value>(&seen.body).unwrap()["id"].as_u64().unwrap())
            .collect();
        ids.sort_unstable();
        ids
    }

    /// Checks that each body had one key on all its tries, and no two had the same.
    fn check_keys(&self) {
        let seen = self.seen();
        let count =
            |of: fn(&Seen) -> (&str, &str)| seen.iter().map(of).collect::<BTreeSet<_>>().len();
        let pairs = count(|seen| (seen.key(), &seen.body));
        assert_eq!([count(|seen| (seen.key(), "")), count(|seen| ("", &seen.body))], [pairs; 2]);
    }
}

fn numbered(count: u64) -> String {
    (1..=count).map(|id| format!("{{\"id\":{id}}}\n")).collect()
}

fn outcomes(ended: &Ended) -> Vec<String> {
    ended
        .results
        .iter()
        .map(|result| {
            format!("{} {} {}", result["line"], text(&result["outcome"]), result["attempts"])
        })
        .collect()
}
