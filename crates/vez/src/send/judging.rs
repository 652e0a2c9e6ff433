//! The user's own tests of a reply, for a receiver whose statuses do not tell the truth.

use serde_json::Value;
use vez_dispatch::Verdict;
use vez_notify::http::Answer;

#[derive(Clone, clap::Args)]
#[command(
    next_help_heading = "Reading a reply. A TEST is status=400, error.code=4 or body~slow down; join several with &&"
)]
pub struct ReplyTests {
    /// It asks for a slower pace
    #[arg(long, value_name = "TEST", value_parser = Test::parse)]
    throttled_if: Vec<Test>,
    /// The receiver failed, and the line can be tried again
    #[arg(long, value_name = "TEST", value_parser = Test::parse)]
    retry_if: Vec<Test>,
    /// The line has failed
    #[arg(long, value_name = "TEST", value_parser = Test::parse)]
    failed_if: Vec<Test>,
    /// The line was sent
    #[arg(long, value_name = "TEST", value_parser = Test::parse)]
    sent_if: Vec<Test>,
}

impl ReplyTests {
    /// The verdict, and why it is not `Accepted`. The first test that passes decides.
    pub fn judge(&self, answer: &Answer) -> (Verdict, Option<String>) {
        let tests = [
            (&self.throttled_if, Verdict::Throttled, " and passed --throttled-if"),
            (&self.retry_if, Verdict::Failed, " and passed --retry-if"),
            (&self.failed_if, Verdict::Rejected, " and passed --failed-if"),
            (&self.sent_if, Verdict::Accepted, ""),
        ];
        let passed =
            tests.into_iter().find(|(tests, ..)| tests.iter().any(|test| test.passes(answer)));
        let (verdict, remark) =
            passed.map(|(_, verdict, remark)| (verdict, remark)).unwrap_or_else(|| {
                let verdict =
                    Verdict::of_reply(answer.status.as_u16(), &answer.hints, &answer.body);
                (verdict, if answer.status.is_success() { " with errors and no data" } else { "" })
            });
        (
            verdict,
            (verdict != Verdict::Accepted)
                .then(|| format!("the receiver answered {}{remark}", answer.status)),
        )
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
