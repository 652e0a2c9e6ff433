//! The protocol of `vez pace`. The SDKs' tests cover more of it.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use super::*;

#[test]
fn a_program_makes_the_tries_and_is_told_how_each_item_ended() {
    let mut command = vez(&std::env::temp_dir());
    command.arg("pace").stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut process = Process(command.spawn().unwrap());
    let (mut input, output) = (process.0.stdin.take().unwrap(), process.0.stdout.take().unwrap());
    let mut say = |message: Value| writeln!(input, "{message}").unwrap();
    [json!({ "add": 1 }), json!({ "add": 2 }), json!({ "end": true })]
        .into_iter()
        .for_each(&mut say);

    let (mut statuses, mut heard) = ([429, 200].into_iter(), Vec::new());
    for line in BufReader::new(output).lines() {
        let message: Value = serde_json::from_str(&line.unwrap()).unwrap();
        match message["try"].as_u64() {
            Some(1) => say(json!({ "reply": 1, "status": statuses.next() })),
            Some(item) => say(json!({ "reply": item, "verdict": "unknown" })),
            None => heard.push(message),
        }
    }
    let summary = &heard.pop().unwrap()["summary"];
    heard.sort_by_key(|message| message["done"].as_u64());
    let expected = [
        json!({ "ready": 1 }),
        json!({ "done": 1, "outcome": "sent", "attempts": 2 }),
        json!({ "done": 2, "outcome": "unknown", "attempts": 1 }),
    ];
    assert_eq!(heard, expected);
    assert_eq!([&summary["tries"], &summary["throttled"]], [3, 1]);
    assert!(process.0.wait().unwrap().success());
}
