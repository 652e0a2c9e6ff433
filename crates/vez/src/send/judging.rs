//! The user's own tests of a reply, for a receiver whose statuses do not tell the truth.

use serde_json::Value;
use vez_dispatch::Verdict;
use vez_notify::http::Answer;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Reading a reply")]
pub struct ReplyTests {
    /// A reply that passes this test asks for a slower pace. A test is such as `status=400`,
    /// `error.code=4` for a field of a JSON reply, or `body~slow down` for a part of the body. Join
    /// several with `&&`, and repeat the option for "or". These four options are checked in this
    /// order
    #[arg(long, value_name = "TEST", value_parser = Test::parse)]
    throttled_if: Vec<Test>,
    /// A reply that passes this test is the receiver's failure, and the line is tried again
    #[arg(long, value_name = "TEST", value_parser = Test::parse)]
    retry_if: Vec<Test>,
    /// A reply that passes this test makes the line fail
    #[arg(long, value_name = "TEST", value_parser = Test::parse)]
    failed_if: Vec<Test>,
    /// A reply that passes this test means that the line was sent. A 2xx that does not pass has
    /// failed, unless the test is for another status
    #[arg(long, value_name = "TEST", value_parser = Test::parse)]
    sent_if: Vec<Test>,
}

impl ReplyTests {
    /// The verdict, and why it is not `Accepted`. The first test that passes decides.
    pub fn judge(&self, answer: &Answer) -> (Verdict, Option<String>) {
        let usual = Verdict::of_reply(answer.status.as_u16(), &answer.hints, &answer.body);
        // The body of a throttle or an outage often looks like that of any other error.
        let is_final = matches!(usual, Verdict::Accepted | Verdict::Rejected);
        let tests = [
            (&self.throttled_if, Verdict::Throttled, " and passed --throttled-if"),
            (&self.retry_if, Verdict::Failed, " and passed --retry-if"),
            (&self.failed_if, Verdict::Rejected, " and passed --failed-if"),
            (&self.sent_if, Verdict::Accepted, ""),
        ];
        let passed = tests.into_iter().find(|&(tests, verdict, _)| {
            let applies =
                |test: &&Test| is_final || verdict == Verdict::Throttled || test.has_status();
            tests.iter().filter(applies).any(|test| test.passes(answer))
        });
        let must_pass = || self.sent_if.iter().any(|test| test.allows_status_of(answer));
        let (verdict, remark) = match (passed, usual) {
            (Some((_, verdict, remark)), _) => (verdict, remark),
            (None, Verdict::Accepted) if must_pass() && answer.is_cut() => {
                (Verdict::Unknown, " with a body that is too long for --sent-if")
            }
            (None, Verdict::Accepted) if must_pass() => {
                (Verdict::Rejected, " and did not pass --sent-if")
            }
            (None, _) if answer.status.is_success() => (usual, " with errors and no data"),
            (None, _) => (usual, ""),
        };
        let cause = || format!("the receiver answered {}{remark}", answer.status);
        (verdict, (verdict != Verdict::Accepted).then(cause))
    }
}

/// Conditions that must all hold.
#[derive(Clone)]
struct Test(Vec<Condition>);

#[derive(Clone)]
struct Condition {
    subject: String,
    /// Whether the subject must contain `value`, and not equal it.
    contains: bool,
    value: String,
}

impl Test {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let condition = |text: &str| {
            let at = text.find(['=', '~'])?;
            let (subject, value) = (text[..at].trim(), text[at + 1..].trim());
            let is_plain = !subject.is_empty()
                && !subject.ends_with(['!', '<', '>'])
                && !value.starts_with('=');
            is_plain.then(|| Condition {
                subject: subject.to_owned(),
                contains: text[at..].starts_with('~'),
                value: value.trim_matches('"').to_owned(),
            })
        };
        let conditions: Option<Vec<Condition>> = text.split("&&").map(condition).collect();
        conditions.map(Self).ok_or("write NAME=VALUE or NAME~PART, where NAME is status, body, or a field such as error.code")
    }

    fn statuses(&self) -> impl Iterator<Item = &Condition> {
        self.0.iter().filter(|condition| condition.subject == "status")
    }

    fn has_status(&self) -> bool {
        self.statuses().next().is_some()
    }

    fn allows_status_of(&self, answer: &Answer) -> bool {
        self.statuses().all(|condition| condition.matches(answer.status.as_str()))
    }

    fn passes(&self, answer: &Answer) -> bool {
        self.0.iter().all(|condition| match condition.subject.as_str() {
            "status" => condition.matches(answer.status.as_str()),
            "body" => condition.matches(answer.body.trim()),
            path => {
                let path = Vec::from_iter(path.split('.').filter(|name| !name.is_empty()));
                serde_json::from_str(&answer.body)
                    .is_ok_and(|json| condition.holds_in(&json, &path))
            }
        })
    }
}

impl Condition {
    fn matches(&self, text: &str) -> bool {
        if self.contains {
            text.to_lowercase().contains(&self.value.to_lowercase())
        } else {
            text == self.value
        }
    }

    /// In an array, it is enough that it holds for one element.
    fn holds_in(&self, json: &Value, path: &[&str]) -> bool {
        match (json, path) {
            (Value::Array(elements), _) => {
                elements.iter().any(|element| self.holds_in(element, path))
            }
            (Value::String(text), []) => self.matches(text),
            (value, []) => self.matches(&value.to_string()),
            (value, [name, rest @ ..]) => {
                value.get(name).is_some_and(|value| self.holds_in(value, rest))
            }
        }
    }
}
