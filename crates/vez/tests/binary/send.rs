//! `vez send` against a receiver in this process. How it paces is tested in `vez-dispatch`.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::http::{HeaderMap, StatusCode, Uri};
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
}

struct Ended {
    status: Option<i32>,
    results: Vec<Value>,
    stderr: String,
}

/// Gives the status for a body, given how many requests came before it.
type Answer = fn(&str, usize) -> u16;

/// The request is taken, and never answered.
const HANG: u16 = 0;

impl Batch {
    async fn new(input: impl AsRef<[u8]>, answer: Answer) -> Self {
        let (seen, folder) = (Arc::new(Mutex::new(Vec::new())), tempfile::tempdir().unwrap());
        fs::write(folder.path().join("in"), input).unwrap();
        let log = seen.clone();
        let handler = async move |method: Method, uri: Uri, headers: HeaderMap, body: String| {
            let status = {
                let mut log = log.lock().unwrap();
                let status = answer(&body, log.len());
                log.push(Seen { target: format!("{method} {uri}"), headers, body, status });
                status
            };
            tokio::time::sleep(if status == HANG {
                Duration::MAX
            } else {
                Duration::from_millis(20)
            })
            .await;
            (StatusCode::from_u16(status).unwrap(), "thanks")
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/in", listener.local_addr().unwrap());
        tokio::spawn(
            async move { axum::serve(listener, axum::Router::new().fallback(handler)).await },
        );
        Self { url, seen, folder }
    }

    fn start(&self, args: &[&str]) -> Process {
        let path = |name| self.folder.path().join(name);
        let mut command = vez(self.folder.path());
        command
            .args(["send", "--url", &self.url])
            .args(args)
            .env("VEZ_HEADER", "Authorization: Bearer secret\nX-Both: variable");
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

#[tokio::test]
async fn a_bad_line_is_reported_by_number_and_the_rest_go_on() {
    let long = format!("\"{}\"", "x".repeat(2 << 20));
    let lines: [&[u8]; 8] = [
        "\u{feff}{\"id\":\"ç\",\"n\":1.50}".as_bytes(),
        b" ",
        b"{oops",
        b"\"\xe7\"",
        long.as_bytes(),
        b"[1]",
        b"[1]",
        b"\"bad\"",
    ];
    for input in ["in", "-"] {
        let batch = Batch::new(
            lines.join(&b"\r\n"[..]),
            |body, _| if body == "\"bad\"" { 422 } else { 200 },
        )
        .await;
        let ended = batch.run(&[input, "--header", "X-Both: flag"]).await;
        assert_eq!(
            outcomes(&ended),
            [
                "1 sent 1",
                "3 failed 0",
                "4 failed 0",
                "5 failed 0",
                "6 sent 1",
                "7 sent 1",
                "8 failed 1"
            ]
        );
        assert_eq!(
            ended.results[0],
            json!({ "line": 1, "id": "ç", "outcome": "sent", "status": 200, "attempts": 1, "body": "thanks", "error": null })
        );
        assert!(
            ended.status == Some(1)
                && ended.stderr.contains("line 3: the line is not valid JSON")
                && ended.stderr.contains("3 sent, 4 failed")
        );

        let seen = batch.seen();
        let first = seen.iter().find(|seen| seen.body == "{\"id\":\"ç\",\"n\":1.50}").unwrap();
        assert_eq!(
            ["authorization", "x-both", "content-type"].map(|name| &first.headers[name]),
            ["Bearer secret", "flag", "application/json"]
        );
        assert_eq!(
            seen.iter().map(Seen::key).collect::<BTreeSet<_>>().len(),
            4,
            "equal lines are different items"
        );
    }
}

#[tokio::test]
async fn whole_requests_go_where_they_say_and_a_hung_origin_delays_no_other() {
    let hung = Batch::new("", |_, _| HANG).await;
    let lines = [
        json!({ "id": "slow", "url": hung.url, "body": 1 }),
        json!({ "id": "a", "method": "put", "url": "/a?b=c", "headers": { "Idempotency-Key": "mine" }, "body": { "n": 1 } }),
        json!({ "headers": { "Content-Type": "text/plain" }, "body": "a=b" }),
        json!({ "id": "d", "ur": "/" }),
    ];
    let batch = Batch::new(lines.map(|line| format!("{line}\n")).concat(), |_, _| 200).await;
    let process = batch.start(&["in", "--requests", "--timeout", "10m"]);
    eventually("the others end", async || (batch.read("out").lines().count() == 3).then_some(()))
        .await;
    hung.has_seen(1).await;
    assert!(!hung.seen()[0].headers.contains_key("authorization"), "credentials stay with --url");
    process.signal("INT");
    eventually("it is stopping", async || {
        batch.read("err").contains("Interrupt again").then_some(())
    })
    .await;
    process.signal("INT");

    let ended = batch.end(process).await;
    assert_eq!(outcomes(&ended), ["1 unknown 1", "2 sent 1", "3 sent 1", "4 failed 0"]);
    assert!(
        ended.results[3]["id"] == "d"
            && text(&ended.results[3]["error"]).contains("unknown field `ur`")
    );
    let mut seen = batch.seen();
    seen.sort_by(|a, b| a.target.cmp(&b.target));
    assert_eq!(
        [&seen[0].target, &seen[0].body, &seen[1].target, &seen[1].body, seen[1].key()],
        ["POST /in", "a=b", "PUT /a?b=c", "{\"n\":1}", "mine"]
    );
}

#[tokio::test]
async fn a_try_with_no_reply_is_repeated_only_if_that_is_safe() {
    for (flags, outcome) in [
        (&["--max-attempts", "2"][..], "1 unknown 1"),
        (&["--max-attempts", "2", "--idempotent"], "1 unknown 2"),
    ] {
        let batch = Batch::new(numbered(1), |_, _| HANG).await;
        let ended = batch.run(&[&["in", "--timeout", "1s"], flags].concat()).await;
        assert_eq!((outcomes(&ended), ended.status), (vec![outcome.to_owned()], Some(1)));
        batch.check_keys();
    }
}

#[tokio::test]
async fn after_kill_9_every_line_ends_and_none_is_sent_twice() {
    let batch =
        Batch::new(numbered(600), |_, before| if before % 50 == 49 { 429 } else { 200 }).await;
    let mut results = std::collections::BTreeMap::new();
    for kill_at in [Some(60), Some(150), Some(300), None] {
        let process = batch.start(&["in", "--state", "state", "--pace", "even", "--rate", "200/s"]);
        if let Some(count) = kill_at {
            batch.has_seen(count).await;
            process.signal("KILL");
        }
        for result in batch.end(process).await.results {
            results.entry(result["line"].as_u64().unwrap()).or_insert(text(&result["outcome"]));
        }
    }
    let accepted = batch.accepted();
    assert!(
        results.keys().copied().eq(1..=600) && accepted.windows(2).all(|pair| pair[0] != pair[1])
    );
    assert!(
        results.iter().all(|(line, outcome)| outcome == "unknown"
            || (outcome == "sent" && accepted.contains(line)))
    );
    batch.check_keys();
}

#[tokio::test]
async fn a_line_on_its_way_at_a_kill_is_unknown_or_sent_again_under_its_key() {
    for (flags, outcome, status) in [
        (&["--state", "state"][..], "1 unknown 1", 1),
        (&["--state", "state", "--idempotent"], "1 sent 1", 0),
    ] {
        let (batch, args) = (
            Batch::new(numbered(1), |_, before| if before == 0 { HANG } else { 200 }).await,
            [&["-"], flags].concat(),
        );
        let process = batch.start(&args);
        batch.has_seen(1).await;
        drop(process);
        fs::write(batch.folder.path().join("state"), batch.read("state") + "S").unwrap();
        let ended = batch.run(&args).await;
        assert_eq!((outcomes(&ended), ended.status), (vec![outcome.to_owned()], Some(status)));
        batch.check_keys();
    }
}

#[tokio::test]
async fn an_interrupted_run_resumes_and_its_state_fits_no_other_input() {
    let batch = Batch::new(numbered(300), |_, _| 200).await;
    let process = batch.start(&["in", "--state", "state", "--rate", "10/s"]);
    batch.has_seen(3).await;
    process.signal("INT");
    assert_eq!(batch.end(process).await.status, Some(75));

    fs::write(batch.folder.path().join("other"), numbered(301)).unwrap();
    for (args, cause) in [
        (["other", "--state", "state"], "belongs to another input"),
        (["in", "--state", "other"], "not a state file"),
    ] {
        let refused = batch.run(&args).await;
        assert!(refused.status == Some(2) && refused.stderr.contains(cause), "{}", refused.stderr);
    }
    let resumed = batch.run(&["in", "--state", "state"]).await;
    assert!(
        resumed.status == Some(0) && resumed.stderr.contains("300 sent, 0 failed, 0 unknown"),
        "{}",
        resumed.stderr
    );
    assert_eq!((batch.accepted(), batch.read("other")), ((1..=300).collect(), numbered(301)));
}

#[tokio::test]
async fn the_remaining_lines_are_the_next_runs_input_with_the_same_keys() {
    let batch =
        Batch::new(
            numbered(60),
            |body, before| if body.ends_with("3}") && before < 50 { 500 } else { 200 },
        )
        .await;
    let mut runs = 1;
    while batch
        .run(&["in", "--remaining", "in", "--time-budget", "400ms", "--rate", "50/s"])
        .await
        .status
        == Some(75)
    {
        runs += 1;
    }
    assert_eq!(
        (runs > 2, batch.accepted(), batch.read("in")),
        (true, (1..=60).collect(), String::new())
    );
    batch.check_keys();
}

#[tokio::test]
async fn a_run_of_401s_or_a_receiver_that_stays_down_fails_no_line() {
    let answers: [(Answer, &str); 2] =
        [(|_, _| 401, "check the credentials"), (|_, _| 503, "has accepted nothing for 1s")];
    for (answer, reason) in answers {
        let batch = Batch::new(numbered(100), answer).await;
        let ended = batch.run(&["in", "--remaining", "left", "--give-up-after", "1s"]).await;
        assert!(
            ended.status == Some(75) && ended.results.is_empty() && ended.stderr.contains(reason),
            "{}",
            ended.stderr
        );
        assert_eq!(batch.read("left"), numbered(100));
    }
}

#[tokio::test]
async fn bad_usage_sends_nothing_and_shows_no_secret() {
    let batch = Batch::new(numbered(1), |_, _| 200).await;
    fs::write(batch.folder.path().join("wide"), b"\xff\xfe{\0}\0").unwrap();
    for (args, cause) in [
        (&["missing"][..], "cannot use missing as the input"),
        (&["wide"], "it is UTF-16"),
        (&["in", "--pace", "even"], "--rate"),
        (&["in", "--rate", "100"], "is not a rate"),
        (&["in", "--batch-size", "5"], "need --pace batch"),
        (&["in", "--header", "Bearer hunter2"], "Name: value"),
        (&["in", "--remaining", "no/such/folder"], "as --remaining"),
        (&["in", "--state", "state", "--remaining", "./in"], "a file that --state needs"),
        (&["in", "--header", "Idempotency-Key: a"], "see --batch-id"),
    ] {
        let ended = batch.run(args).await;
        assert!(
            ended.status == Some(2)
                && ended.stderr.contains(cause)
                && !ended.stderr.contains("hunter2"),
            "{}",
            ended.stderr
        );
    }
    assert!(batch.seen().is_empty());
}

/// A batch may be stopped by one version and resumed by the next.
#[tokio::test]
async fn keys_do_not_change_unless_the_batch_id_does() {
    let batch = Batch::new("{\"id\":12345678901234567890123}\n", |_, _| 200).await;
    batch.run(&["in"]).await;
    batch.run(&["in", "--batch-id", "monday"]).await;
    let seen = batch.seen();
    assert_eq!(
        [seen[0].key(), seen[1].key()],
        ["9136dd13-83f7-412b-a60a-296db0e9e780", "cbbc680b-76ed-4002-be06-638bda171569"]
    );
    assert!(batch.read("out").contains("\"id\":12345678901234567890123,"));
}

#[tokio::test]
async fn results_that_cannot_be_written_go_to_standard_error() {
    let batch = Batch::new(numbered(1), |_, _| 200).await;
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = vez(batch.folder.path());
    command.args(["send", "in", "--url", &batch.url]).stdout(writer);
    let output = tokio::task::spawn_blocking(move || command.output().unwrap()).await.unwrap();
    assert!(
        output.status.code() == Some(75)
            && String::from_utf8(output.stderr).unwrap().contains(r#""outcome":"sent""#)
    );
}
