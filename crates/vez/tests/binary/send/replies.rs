//! What a reply means.

use super::*;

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

const THROTTLED: &str = r#"{"errors":[{"message":"Throttled","extensions":{"code":"THROTTLED"}}]}"#;

/// The outcome and the attempts of one line whose first try gets `first`, and any later one 200.
async fn after(first: Reply, flags: &[&str]) -> String {
    let reply = move |_: &Seen, before| if before == 0 { first } else { (200, &[][..], "") };
    let batch = Batch::replying(numbered(1), reply).await;
    outcomes(&batch.run(&[&["in"], flags].concat()).await).concat()
}

#[tokio::test]
async fn a_reply_is_read_with_its_headers_and_its_body() {
    let cases: [(Reply, &str); 8] = [
        ((403, &[("retry-after", "0")], ""), "1 sent 2"),
        ((403, &[("x-ratelimit-remaining", "0")], ""), "1 sent 2"),
        ((403, &[("x-ratelimit-remaining", "7")], ""), "1 failed 1"),
        ((504, &[], ""), "1 unknown 1"),
        ((200, &[], THROTTLED), "1 sent 2"),
        ((200, &[], r#"{"data":null,"errors":[{"message":"No such field"}]}"#), "1 failed 1"),
        ((200, &[], r#"{"data":{"a":1},"errors":[{"message":"b is private"}]}"#), "1 sent 1"),
        (
            (200, &[], r#"{"id":7,"errors":["a warning of an API that is not GraphQL"]}"#),
            "1 sent 1",
        ),
    ];
    for (reply, expected) in cases {
        assert_eq!(after(reply, &[]).await, expected, "{reply:?}");
    }
    assert_eq!(after((504, &[], ""), &["--idempotent"]).await, "1 sent 2");
}

#[tokio::test]
async fn the_users_own_test_decides_first() {
    let cases: [(Reply, [&str; 2], &str); 8] = [
        ((400, &[], r#"{"error":{"code":4}}"#), ["--throttled-if", "error.code=4"], "1 sent 2"),
        ((400, &[], r#"{"error":{"code":40}}"#), ["--throttled-if", "error.code=4"], "1 failed 1"),
        ((200, &[], r#"{"ok":false}"#), ["--failed-if", "ok=false"], "1 failed 1"),
        ((429, &[], r#"{"ok":false}"#), ["--failed-if", "ok=false"], "1 sent 2"),
        ((200, &[], r#"{"ok":false}"#), ["--sent-if", "ok=true"], "1 failed 1"),
        ((200, &[], "made"), ["--sent-if", "status=409"], "1 sent 1"),
        ((200, &[], "Try Later"), ["--retry-if", "body~try later"], "1 sent 2"),
        ((409, &[], "exists"), ["--sent-if", "status=409 && body=exists"], "1 sent 1"),
    ];
    for (reply, flags, expected) in cases {
        assert_eq!(after(reply, &flags).await, expected, "{flags:?}");
    }
}

#[tokio::test]
async fn retry_after_on_a_success_holds_nothing_back() {
    let batch = Batch::replying(numbered(30), |_, _| (200, &[("retry-after", "3600")], "")).await;
    batch.run(&["in"]).await.check(0, "30 sent");
}

#[tokio::test]
async fn one_line_that_is_always_refused_holds_up_no_other() {
    let batch =
        Batch::new(numbered(200), |body, _| if body == r#"{"id":6}"# { 429 } else { 200 }).await;
    batch.run(&["in", "--max-attempts", "2"]).await.check(1, "199 sent, 1 failed");
}
