//! E-mail over SMTP.

use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use lettre::message::header::{HeaderName, HeaderValue};
use lettre::message::{Mailbox, MultiPart, SinglePart};
use lettre::transport::smtp::Error;
use lettre::transport::smtp::authentication::{Credentials, DEFAULT_MECHANISMS};
use lettre::transport::smtp::client::{AsyncSmtpConnection, TlsParameters};
use lettre::transport::smtp::commands::{Data, Mail, Rcpt};
use lettre::transport::smtp::extension::ClientId;
use tokio::time::{Instant, timeout};
use url::{Host, Url};
use vez_config::{Invalid, channels};
use vez_core::FailureKind;
use vez_dispatch::Verdict;

use super::provider::TIMEOUT;
use super::smtp_replies::{Step, meaning_of};
use super::tried::{AttemptResult, SendResult};
use crate::Letter;

/// Mail providers allow each sender only a few connections at once.
pub(super) const MAX_CONNECTIONS: usize = 8;

/// A connection that has been idle for longer is not used again.
const IDLE_TIME: Duration = Duration::from_secs(20);

#[derive(Clone, Copy, PartialEq)]
enum Security {
    None,
    StartTls,
    Tls,
}

pub(super) struct Email {
    host: String,
    port: u16,
    security: Security,
    credentials: Option<Credentials>,
    pub from: Mailbox,
    reply_to: Option<Mailbox>,
    idle: Mutex<Vec<(Instant, AsyncSmtpConnection)>>,
}

impl Email {
    pub fn new(spec: &channels::Email) -> Result<Self, Invalid> {
        let wrong = || {
            Invalid::new(
                "url",
                "must be smtp://HOST:PORT or smtps://HOST:PORT, and may end in ?tls=required or ?tls=none",
            )
        };
        let url = Url::parse(&spec.url).map_err(|_| wrong())?;
        let (host, is_local) =
            match Host::parse(url.host_str().ok_or_else(wrong)?).map_err(|_| wrong())? {
                Host::Domain(name) => (name.clone(), name == "localhost"),
                Host::Ipv4(address) => (address.to_string(), address.is_loopback()),
                Host::Ipv6(address) => (address.to_string(), address.is_loopback()),
            };
        let (security, port) = match (url.scheme(), url.query()) {
            ("smtps", None) => (Security::Tls, 465),
            ("smtp", None) if is_local => (Security::None, 25),
            ("smtp", Some("tls=none")) => (Security::None, 25),
            ("smtp", None | Some("tls=required")) => (Security::StartTls, 587),
            _ => return Err(wrong()),
        };
        let decoded = |text: &str| {
            percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
        };
        let username =
            spec.username.as_deref().map_or_else(|| decoded(url.username()), str::to_owned);
        let credentials = match spec
            .password
            .as_deref()
            .map(str::to_owned)
            .or(url.password().map(decoded))
        {
            Some(password) if !username.is_empty() => Some(Credentials::new(username, password)),
            None if username.is_empty() => None,
            _ => return Err(Invalid::new("", "needs both a username and a password, or neither")),
        };
        let mailbox = |field: &str, text: &str| {
            mailbox_in(text).ok_or_else(|| {
                Invalid::new(field, "must be an address such as Loja <fila@loja.example>")
            })
        };
        let reply_to =
            spec.reply_to.as_deref().map(|text| mailbox("reply_to", text)).transpose()?;
        Ok(Self {
            host,
            port: url.port().unwrap_or(port),
            security,
            credentials,
            from: mailbox("from", &spec.from)?,
            reply_to,
            idle: Mutex::default(),
        })
    }

    pub async fn send(&self, letter: &Letter) -> SendResult {
        let message = self.message(letter)?;
        let unreachable = || {
            AttemptResult::new(
                Verdict::Unreachable,
                "the mail server does not answer; check the host and port, and whether it needs smtps://",
            )
        };
        let mut connection =
            timeout(TIMEOUT, self.connection()).await.map_err(|_| unreachable())??;
        timeout(TIMEOUT, deliver(&mut connection, &message)).await.map_err(|_| unknown())??;
        self.idle().push((Instant::now(), connection));
        Ok(AttemptResult::accepted())
    }

    /// Omits the recipient's name, since a visitor typed it and the address may be a stranger's.
    fn message(&self, letter: &Letter) -> Result<lettre::Message, AttemptResult> {
        let to = letter
            .to
            .email
            .as_deref()
            .and_then(|email| email.parse().ok())
            .ok_or_else(AttemptResult::no_address)?;
        let header = |name: &'static str, value: String| {
            HeaderValue::new(HeaderName::new_from_ascii_str(name), value)
        };
        let mut builder = lettre::Message::builder()
            .from(self.from.clone())
            .to(Mailbox::new(None, to))
            .subject(&letter.subject)
            .message_id(Some(format!("<{}@{}>", letter.id, self.from.email.domain())))
            .raw_header(header("Auto-Submitted", "auto-generated".to_owned()));
        if let Some(reply_to) = &self.reply_to {
            builder = builder.reply_to(reply_to.clone());
        }
        if let Some(url) = &letter.unsubscribe_url {
            builder =
                builder.raw_header(header("List-Unsubscribe", format!("<{url}>"))).raw_header(
                    header("List-Unsubscribe-Post", "List-Unsubscribe=One-Click".to_owned()),
                );
        }
        let body = MultiPart::alternative().singlepart(SinglePart::plain(letter.text.clone()));
        let body = if letter.html.is_empty() {
            body
        } else {
            body.singlepart(SinglePart::html(letter.html.clone()))
        };
        builder.multipart(body).map_err(|_| {
            AttemptResult::rejected(FailureKind::Rejected, "the message cannot be put together")
        })
    }

    /// Tests an idle connection first. Sending on a closed one would give an unknown result.
    async fn connection(&self) -> Result<AsyncSmtpConnection, AttemptResult> {
        loop {
            let Some((since, mut connection)) = self.idle().pop() else { break };
            if since.elapsed() < IDLE_TIME && connection.test_connected().await {
                return Ok(connection);
            }
        }
        let failed = |cause: &'static str| {
            move |error: Error| match code_of(&error) {
                Some(421) => AttemptResult::new(Verdict::Throttled, "the mail server is busy")
                    .with_detail(Some(421), &error.to_string()),
                code => AttemptResult::misconfigured(cause).with_detail(code, &error.to_string()),
            }
        };
        let no_tls = failed(
            "TLS failed; check the server's certificate, and use smtps:// for port 465 and smtp:// for 587",
        );
        let (tls, hello) = (
            || TlsParameters::new(self.host.clone()).map_err(no_tls),
            ClientId::Domain(self.from.email.domain().to_owned()),
        );
        let wrapper = (self.security == Security::Tls).then(tls).transpose()?;
        let connected = AsyncSmtpConnection::connect_tokio1(
            (self.host.as_str(), self.port),
            None,
            &hello,
            wrapper,
            None,
        );
        let mut connection = connected.await.map_err(failed(
            "the mail server cannot be reached; check the host, the port and its certificate",
        ))?;
        if self.security == Security::StartTls {
            connection.starttls(tls()?, &hello).await.map_err(no_tls)?;
        }
        if let Some(credentials) = &self.credentials {
            connection
                .auth(DEFAULT_MECHANISMS, credentials)
                .await
                .map_err(failed("the mail server refused the username and password"))?;
        }
        Ok(connection)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<(Instant, AsyncSmtpConnection)>> {
        self.idle.lock().expect("no holder panics")
    }
}

/// People write a shop's name without the quotes that a comma or a point in it needs.
fn mailbox_in(text: &str) -> Option<Mailbox> {
    text.parse().ok().or_else(|| {
        let (name, address) = text.trim().strip_suffix('>')?.split_once('<')?;
        let name = Some(name.trim().to_owned()).filter(|name| !name.contains(char::is_control))?;
        Some(Mailbox::new(Some(name), address.parse().ok()?))
    })
}

/// Sends the SMTP commands one by one, because a refusal means something different after each.
async fn deliver(
    connection: &mut AsyncSmtpConnection,
    message: &lettre::Message,
) -> Result<(), AttemptResult> {
    let (from, to) = (message.envelope().from().cloned(), message.envelope().to()[0].clone());
    let after = |step| move |error: Error| explain(step, &error);
    connection.command(Mail::new(from, Vec::new())).await.map_err(after(Step::Sender))?;
    connection.command(Rcpt::new(to, Vec::new())).await.map_err(after(Step::Recipient))?;
    connection.command(Data).await.map_err(after(Step::Message))?;
    let sent = connection.message(&message.formatted()).await;
    sent.map(drop).map_err(|error| {
        if code_of(&error).is_some() { explain(Step::Message, &error) } else { unknown() }
    })
}

fn explain(step: Step, error: &Error) -> AttemptResult {
    let (code, text) = (code_of(error), error.to_string());
    let tried = match code {
        Some(code) => meaning_of(step, code, &text),
        None => AttemptResult::new(Verdict::Failed, "the mail server hung up"),
    };
    tried.with_detail(code, &text)
}

fn unknown() -> AttemptResult {
    AttemptResult::new(
        Verdict::Unknown,
        "the connection broke, so the message may or may not have arrived",
    )
}

fn code_of(error: &Error) -> Option<u32> {
    error.status().map(|code| u16::from(code).into())
}
