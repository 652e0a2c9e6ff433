//! Stopping, resuming and trying again, and the keys that make it safe.

use super::*;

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
        assert_eq!(batch.read("left").split_once('\n').unwrap().1, numbered(100));
    }
}

/// The line and the keys of the first release, which made a key from the line alone.
const OLD_LINE: &str = "{\"id\":12345678901234567890123}\n";
const OLD_KEYS: [&str; 2] =
    ["9136dd13-83f7-412b-a60a-296db0e9e780", "cbbc680b-76ed-4002-be06-638bda171569"];

#[tokio::test]
async fn a_new_run_has_new_keys_unless_it_has_a_batch_id() {
    let batch = Batch::new(OLD_LINE, |_, _| 200).await;
    for flags in [&["--batch-id", ""][..], &["--batch-id", "monday"], &[], &[]] {
        batch.run(&[&["in"], flags].concat()).await.check(0, "1 sent");
    }
    let seen = batch.seen();
    assert_eq!([seen[0].key(), seen[1].key()], OLD_KEYS);
    assert_eq!(BTreeSet::from_iter(seen.iter().map(Seen::key)).len(), 4);
    assert!(batch.read("out").contains("\"id\":12345678901234567890123,"));
}

#[tokio::test]
async fn a_state_file_of_format_1_resumes_with_its_keys() {
    let input = numbered(1) + OLD_LINE;
    let digest = hex::encode(ring::digest::digest(&ring::digest::SHA256, input.as_bytes()));
    let batch = Batch::new(input, |_, _| 200).await;
    for (flags, key) in [&[][..], &["--batch-id", "monday"]].into_iter().zip(OLD_KEYS) {
        batch.write("state", format!("vez-send 1 {digest}\nT1\nS1\nT2\nR2\n"));
        let args = [&["in", "--state", "state"], flags].concat();
        batch.run(&args).await.check(0, "2 sent");
        batch.run(&args).await.check(0, "2 sent");
        assert_eq!(batch.seen()[0].key(), key);
        assert_eq!(batch.take_requests().len(), 1);
    }
}

#[tokio::test]
async fn failed_and_unknown_lines_go_again_with_their_keys() {
    let answer: Answer = |body, before| match body {
        r#"{"id":2}"# if before < 4 => 422,
        r#"{"id":3}"# if before < 4 => 504,
        _ => 200,
    };
    let runs: [[&[&str]; 2]; 2] = [
        [&["in", "--state", "state"], &["in", "--state", "state", "--retry-failed"]],
        [&["in", "--remaining", "left", "--retry-failed"], &["left"]],
    ];
    for [first, second] in runs {
        let batch = Batch::new(numbered(4), answer).await;
        batch.run(first).await.check(1, "2 sent, 1 failed, 1 unknown");
        batch.run(second).await.check(0, "0 failed, 0 unknown");
        assert_eq!((batch.accepted(), batch.seen().len()), (vec![1, 2, 3, 4], 6));
        batch.check_keys();
    }
}

#[tokio::test]
async fn a_line_that_may_have_arrived_never_becomes_failed() {
    let batch = Batch::new(numbered(1), |_, before| if before == 0 { 504 } else { 409 }).await;
    batch.run(&["in", "--state", "state"]).await;
    let ended = batch.run(&["in", "--state", "state", "--retry-failed"]).await;
    assert_eq!((outcomes(&ended), batch.seen().len()), (vec!["1 unknown 1".to_owned()], 2));
}

#[tokio::test]
async fn a_state_file_serves_another_url_only_if_the_receiver_has_moved() {
    let mut batch =
        Batch::new(numbered(2), |body, _| if body.ends_with("2}") { 404 } else { 200 }).await;
    batch.run(&["in", "--state", "state"]).await;
    let moved = Batch::new("", |_, _| 200).await;
    batch.url = format!("{}/v2", moved.url);
    batch.run(&["in", "--state", "state"]).await.check(2, "another --url");
    batch.run(&["in", "--state", "state", "--moved", "--retry-failed"]).await.check(0, "2 sent");
    assert_eq!(moved.accepted(), [2]);
    assert!(batch.seen().iter().any(|seen| seen.key() == moved.seen()[0].key()));
}
