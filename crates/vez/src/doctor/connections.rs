//! Channels and payment methods. The server tries them, since it has the secrets and the network.

use reqwest::Method;
use serde::Deserialize;

use super::report::{Finding, Subject};
use crate::failure::Failure;
use crate::server::Server;

const CHANNELS: Subject = Subject("channels");
const PAYMENTS: Subject = Subject("payments");

/// The kinds of channel whose trial needs no recipient.
const SELF_ADDRESSED: [&str; 4] = ["email", "webhook", "rabbitmq", "kafka"];

#[derive(Deserialize)]
struct List {
    data: Vec<Connection>,
}

#[derive(Deserialize)]
struct Connection {
    name: String,
    kind: Option<String>,
    from_file: bool,
    problem: Option<String>,
    last_test: Option<Trial>,
    webhook_url: Option<String>,
    sent: u64,
    backlog: u64,
    is_failing: bool,
}

#[derive(Deserialize)]
struct Trial {
    at: String,
    works: bool,
    result: String,
}

impl Connection {
    fn advice(&self) -> &'static str {
        if self.from_file {
            "Check its settings in vez.yaml, and your account at the provider."
        } else {
            "Check its settings under Set-up in the dashboard, and your account at the provider."
        }
    }

    fn not_in_use(&self, subject: Subject) -> Option<Finding> {
        let text = format!("{} is not in use: {}.", self.name, self.problem.as_ref()?);
        Some(subject.fault(text, self.advice()))
    }

    fn failed(&self, subject: Subject, trial: &Trial) -> Finding {
        subject.fault(format!("{} failed its test: {}.", self.name, trial.result), self.advice())
    }
}

pub async fn check_channels(server: &Server, send: bool) -> Result<Vec<Finding>, Failure> {
    let List { data: channels } = server.ask(Method::GET, &["channels"], &[]).await?;
    if channels.is_empty() {
        return Ok(vec![CHANNELS.warning(
            "There is none, so nobody is told of an order, an offer or a raffle's result.",
            "Add e-mail under Set-up in the dashboard.",
        )]);
    }
    let mut findings = Vec::new();
    for mut channel in channels {
        let can_try = channel.kind.as_deref().is_some_and(|kind| SELF_ADDRESSED.contains(&kind));
        if send && can_try && channel.problem.is_none() {
            let path = ["channels", &channel.name, "test"];
            channel.last_test = Some(server.ask(Method::POST, &path, &[]).await?);
        } else if can_try && channel.from_file {
            // The file may have changed since. The dashboard forgets a trial when it saves a change.
            channel.last_test = None;
        }
        findings.push(channel.not_in_use(CHANNELS).unwrap_or_else(|| judge(&channel, can_try)));
    }
    Ok(findings)
}

fn judge(channel: &Connection, can_try: bool) -> Finding {
    let Connection { name, sent, backlog, .. } = channel;
    match &channel.last_test {
        _ if channel.is_failing => CHANNELS
            .fault(format!("{name} is failing, and {backlog} messages wait."), channel.advice()),
        Some(trial) if !trial.works => channel.failed(CHANNELS, trial),
        Some(Trial { at, .. }) => CHANNELS.ok(format!("{name} passed its test at {at}.")),
        None => CHANNELS.warning(
            format!("{name} was not tested. So far it has sent {sent} messages."),
            if can_try {
                "Run this again with --send."
            } else {
                "Send a test from Set-up in the dashboard."
            },
        ),
    }
}

pub async fn check_payments(server: &Server) -> Result<Vec<Finding>, Failure> {
    let List { data: methods } = server.ask(Method::GET, &["payment-methods"], &[]).await?;
    if methods.is_empty() {
        return Ok(vec![PAYMENTS.warning(
            "There is no method, so buyers cannot pay in Vez.",
            "Add one under Set-up in the dashboard, unless they pay in your own checkout.",
        )]);
    }
    let mut findings = Vec::new();
    for method in methods {
        findings.push(match method.not_in_use(PAYMENTS) {
            Some(finding) => finding,
            None => try_method(server, &method).await?,
        });
    }
    Ok(findings)
}

async fn try_method(server: &Server, method: &Connection) -> Result<Finding, Failure> {
    let name = &method.name;
    if method.kind.as_deref() == Some("pix_key") {
        return Ok(PAYMENTS.ok(format!(
            "{name} has a well-formed Pix key. Only your bank's app can show whose it is: test it in Set-up."
        )));
    }
    let trial: Trial = server.ask(Method::POST, &["payment-methods", name, "test"], &[]).await?;
    Ok(if !trial.works {
        method.failed(PAYMENTS, &trial)
    } else if method.is_failing {
        PAYMENTS.fault(format!("{name} makes no charges for the buyers who wait."), method.advice())
    } else {
        let url = method.webhook_url.as_deref().unwrap_or_default();
        PAYMENTS.ok(format!("{name} accepts its key. The provider must send its webhooks to {url}"))
    })
}
