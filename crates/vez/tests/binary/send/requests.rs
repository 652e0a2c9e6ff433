//! From lines to requests: whole requests, templates, credentials and dry runs.

use super::*;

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
async fn bad_usage_sends_nothing_and_shows_no_secret() {
    let batch = Batch::new(numbered(1), |_, _| 200).await;
    fs::write(batch.folder.path().join("wide"), b"\xff\xfe{\0}\0").unwrap();
    batch.write("rows.csv", "id\n1\n");
    batch.write("rest", "{\"vez_batch\":\"monday\"}\n1\n");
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
        (&["in", "--header", "X-Id: {{id}}"], "cannot have {{names}}"),
        (&["rows.csv", "--requests"], "needs JSON"),
        (&["rows.csv", "--header", "Content-Type: text/xml"], "add --body"),
        (&["rest", "--batch-id", "tuesday"], "the batch \"monday\""),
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

#[tokio::test]
async fn a_credential_goes_to_one_origin_only() {
    let (mut first, second) = (Batch::new("", |_, _| 200).await, Batch::new("", |_, _| 200).await);
    let urls = [std::mem::take(&mut first.url), second.url.clone()];
    first.write("in", urls.map(|url| format!("{}\n", json!({ "url": url }))).concat());
    first.run(&["in", "--requests"]).await.check(2, "line 2 is for a second origin");
    assert!(first.seen().is_empty());

    // A pipe cannot be read ahead, so only its second line fails.
    let piped = format!("cat in | {} send - --requests -H 'X-Key: 1'", env!("CARGO_BIN_EXE_vez"));
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &piped]).current_dir(first.folder.path());
    let output = tokio::task::spawn_blocking(move || shell.output().unwrap()).await.unwrap();
    assert_eq!((output.status.code(), first.seen().len(), second.seen().len()), (Some(1), 1, 0));

    first.variables.clear();
    first.run(&["in", "--requests", "-H", "Accept: text/plain"]).await.check(0, "2 sent");
}

#[tokio::test]
async fn a_value_is_escaped_for_the_place_where_it_goes() {
    let mut batch = Batch::new(r#"{"name":"Zé \"&/<?","n":"1.5"}"#, |_, _| 200).await;
    let base = batch.url.clone();
    for (path, media_type, body, expected) in [
        ("/{{name}}?n={{ n }}", "application/json", "{}", "/Z%C3%A9%20%22%26%2F%3C%3F?n=1.5 {}"),
        (
            "",
            "application/json",
            r#"{"to":"a {{name}}","n":{{n}}}"#,
            r#" {"to":"a Zé \"&/<?","n":1.5}"#,
        ),
        ("", "application/x-www-form-urlencoded", "to={{name}}", " to=Z%C3%A9%20%22%26%2F%3C%3F"),
        ("", "text/xml", "<to>{{name}}</to>", " <to>Zé &quot;&amp;/&lt;?</to>"),
        ("", "text/plain", "{{name}}", " Zé \"&/<?"),
    ] {
        batch.url = format!("{base}{path}");
        let header = format!("Content-Type: {media_type}");
        batch.run(&["in", "-X", "put", "-H", &header, "--body", body]).await.check(0, "1 sent");
        assert_eq!(batch.take_requests(), [format!("PUT /in{expected}")]);
    }
}

#[tokio::test]
async fn a_value_that_would_change_the_request_fails_its_line() {
    let lines = [
        r#"{"id":"..","n":1}"#,
        r#"{"id":"","n":1}"#,
        r#"{"id":1,"n":"1,\"admin\":true"}"#,
        r#"{"id":1}"#,
    ];
    let mut batch = Batch::new(lines.join("\n"), |_, _| 200).await;
    batch.url += "/{{id}}";
    let ended = batch.run(&["in", "--body", r#"{"n":{{n}}}"#]).await;
    let causes = ["only dots", "is blank", "is not a number", "has no \"n\""];
    assert_eq!((ended.results.len(), batch.seen().len()), (4, 0));
    for (result, cause) in ended.results.iter().zip(causes) {
        assert!(text(&result["error"]).contains(cause), "{result}");
    }
}

#[tokio::test]
async fn a_dry_run_checks_every_line_and_sends_and_writes_nothing() {
    let batch = Batch::new(numbered(9) + "{oops", |_, _| 200).await;
    let ended = batch.run(&["in", "--dry-run", "--state", "state"]).await;
    ended.check(1, "line 10: the line is not valid JSON");
    let first = &ended.results[0];
    assert_eq!(ended.results.len(), 5);
    assert_eq!(
        [&first["url"], &first["body"], &first["headers"]["authorization"]],
        [&batch.url, r#"{"id":1}"#, "(hidden)"]
    );
    assert!(batch.seen().is_empty() && !batch.folder.path().join("state").exists());
}

#[tokio::test]
async fn the_report_has_the_totals_and_no_secret() {
    let mut batch =
        Batch::new(numbered(5), |body, _| if body.ends_with("3}") { 422 } else { 200 }).await;
    batch.url += "?key=hunter2";
    batch.write("<i>", numbered(5));
    batch.run(&["<i>", "--html", "report.html"]).await.check(1, "4 sent, 1 failed");
    let page = batch.read("report.html");
    assert!(page.contains("4 sent, 1 failed, 0 unknown") && page.matches("<svg").count() >= 2);
    assert!(["hunter2", "Bearer", "<i>"].iter().all(|text| !page.contains(text)));
}
