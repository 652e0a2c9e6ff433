//! A token that expires during a run.

use super::*;

/// Takes the token `t1` for ten requests, and then only `t2`.
async fn expiring() -> Batch {
    let reply = |seen: &Seen, before| -> Reply {
        let valid = if before < 10 { "Bearer t1" } else { "Bearer t2" };
        (if seen.headers["authorization"] == valid { 200 } else { 401 }, &[], "")
    };
    Batch { variables: Vec::new(), ..Batch::replying(numbered(30), reply).await }
}

#[tokio::test]
async fn a_command_renews_the_token_once_for_all_requests() {
    let batch = expiring().await;
    let command = "if [ -e asked ]; then echo t2; else echo t1; fi; echo >> asked";
    batch.run(&["in", "--token-command", command]).await.check(0, "30 sent");
    assert_eq!((batch.accepted(), batch.read("asked").len()), ((1..=30).collect(), 2));
    batch.check_keys();
}

#[tokio::test]
async fn client_credentials_renew_the_token() {
    let issue = |seen: &Seen, before| -> Reply {
        assert_eq!(seen.headers["authorization"], "Basic c2hvcDpodW50ZXIy");
        assert_eq!(seen.body, "grant_type=client_credentials&scope=a+b");
        let tokens = [r#"{"access_token":"t1","expires_in":3600}"#, r#"{"access_token":"t2"}"#];
        (200, &[], tokens[before])
    };
    let (issuer, mut batch) = (Batch::replying("", issue).await, expiring().await);
    batch.variables = vec![("VEZ_CLIENT_ID", "shop"), ("VEZ_CLIENT_SECRET", "hunter2")];
    let ended = batch.run(&["in", "--oauth-url", &issuer.url, "--oauth-param", "scope=a b"]).await;
    ended.check(0, "30 sent");
    assert_eq!(issuer.seen().len(), 2);
}

#[tokio::test]
async fn without_a_first_token_nothing_is_sent_and_no_output_is_shown() {
    let batch = expiring().await;
    for command in ["echo hunter2; exit 3", "true", "echo hunter2; echo hunter2"] {
        let ended = batch.run(&["in", "--token-command", command]).await;
        ended.check(2, "--token-command gave no token");
        assert!(!ended.stderr.contains("hunter2") && batch.seen().is_empty());
    }
}
