//! A token that expires: getting it, and renewing it during a run.

use std::io::{self, Read, Seek};
use std::process::{Command, Stdio};
use std::time::Duration;

use reqwest::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, HeaderName, HeaderValue};
use reqwest::{Client, Url};
use serde_json::Value;
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep, sleep_until};
use vez_notify::http::exchange;

use super::urls::parse_url;

const CLIENT_VARIABLES: [&str; 2] = ["VEZ_CLIENT_ID", "VEZ_CLIENT_SECRET"];

/// A token is asked for at most this often, because some lines may get 401 with any token.
const LEAST_GAP: Duration = Duration::from_secs(1);

/// A token is renewed after this share of its stated life.
const RENEW_AFTER: f64 = 0.8;

const MAX_OUTPUT_BYTES: u64 = 64 << 10;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "A token that expires")]
pub struct TokenArgs {
    /// A shell command that prints the bare token, or JSON with `access_token` and perhaps
    /// `expires_in`. It runs at the start, before the token expires, and after a 401
    #[arg(long, value_name = "COMMAND", group = "token")]
    token_command: Option<String>,
    /// Get the token from this URL, with the OAuth client credentials in VEZ_CLIENT_ID and
    /// VEZ_CLIENT_SECRET. They go by HTTP Basic, and then in the form if that gets 400 or 401
    #[arg(long, value_name = "URL", group = "token", value_parser = |text: &str| parse_url(None, text))]
    oauth_url: Option<Url>,
    /// One more parameter for --oauth-url, such as scope=write. You can repeat it
    #[arg(long, value_name = "NAME=VALUE", requires = "oauth_url", value_parser = parameter)]
    oauth_param: Vec<(String, String)>,
    /// Send the bare token in this header [default: Authorization, after "Bearer"]
    #[arg(long, value_name = "NAME", requires = "token")]
    token_header: Option<HeaderName>,
}

impl TokenArgs {
    pub fn is_given(&self) -> bool {
        self.token_command.is_some() || self.oauth_url.is_some()
    }

    pub fn header(&self) -> HeaderName {
        self.token_header.clone().unwrap_or(AUTHORIZATION)
    }
}

fn parameter(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(name, value)| (name.to_owned(), value.to_owned()))
        .ok_or("write it as NAME=VALUE")
}

pub struct Tokens {
    source: Source,
    /// It stays locked during a renewal, so that all requests wait for the same one.
    state: Mutex<State>,
}

struct State {
    value: HeaderValue,
    renew_at: Option<Instant>,
    asked_at: Instant,
    /// Why the latest renewal failed.
    fault: Option<String>,
}

struct Source {
    args: TokenArgs,
    client: Client,
    timeout: Duration,
}

impl Tokens {
    pub async fn first(args: TokenArgs, client: Client, timeout: Duration) -> Result<Self, String> {
        let source = Source { args, client, timeout };
        Ok(Self { state: Mutex::new(source.fetch().await?), source })
    }

    pub fn header(&self) -> HeaderName {
        self.source.args.header()
    }

    /// If an early renewal fails, the old token may still work.
    pub async fn current(&self) -> HeaderValue {
        let mut state = self.state.lock().await;
        if state.renew_at.is_some_and(|at| at <= Instant::now()) {
            self.renew(&mut state).await;
        }
        state.value.clone()
    }

    /// Another token than the one that was `refused`, or `None` if there is no other to be had.
    pub async fn after_refusal(
        &self,
        refused: &HeaderValue,
    ) -> Result<Option<HeaderValue>, String> {
        let asked_at = self.state.lock().await.asked_at;
        if self.state.lock().await.value == refused {
            sleep_until(asked_at + LEAST_GAP).await;
        }
        let mut state = self.state.lock().await;
        if state.value == refused {
            self.renew(&mut state).await;
        }
        match &state.fault {
            _ if state.value != refused => Ok(Some(state.value.clone())),
            Some(fault) => Err(fault.clone()),
            None => Ok(None),
        }
    }

    async fn renew(&self, state: &mut State) {
        if state.asked_at.elapsed() >= LEAST_GAP {
            match self.source.fetch().await {
                Ok(new) => *state = new,
                Err(fault) => {
                    (state.asked_at, state.renew_at, state.fault) =
                        (Instant::now(), None, Some(fault))
                }
            }
        }
    }
}

impl Source {
    /// No error quotes the answer, which may hold a token.
    async fn fetch(&self) -> Result<State, String> {
        let began = Instant::now();
        let (flag, answer) = match (&self.args.oauth_url, &self.args.token_command) {
            (Some(url), _) => ("--oauth-url", self.ask(url).await),
            (None, command) => (
                "--token-command",
                self.run(command.as_deref().unwrap_or_default())
                    .await
                    .map_err(|error| error.to_string()),
            ),
        };
        let answer = answer.map_err(|cause| format!("{flag} gave no token: {cause}"))?;
        let json: Value = serde_json::from_str(&answer).unwrap_or_default();
        let token = if json.is_object() || self.args.oauth_url.is_some() {
            json["access_token"].as_str()
        } else {
            Some(answer.trim())
        };
        let is_bare = self.args.token_header.is_none() && !answer.trim().starts_with("Bearer ");
        let prefix = if is_bare { "Bearer " } else { "" };
        let value = token
            .filter(|token| !token.is_empty())
            .and_then(|token| HeaderValue::try_from(format!("{prefix}{token}")).ok());
        let life =
            json["expires_in"].as_f64().or_else(|| json["expires_in"].as_str()?.parse().ok());
        Ok(State {
            value: value.ok_or_else(|| {
                format!("{flag} gave no token: expected one line, or JSON with access_token")
            })?,
            renew_at: life.and_then(|life| {
                began.checked_add(Duration::try_from_secs_f64(life * RENEW_AFTER).ok()?)
            }),
            asked_at: Instant::now(),
            fault: None,
        })
    }

    async fn run(&self, command: &str) -> io::Result<String> {
        let (mut output, began) = (tempfile::tempfile()?, Instant::now());
        let mut child = Command::new("sh")
            .args(["-c", command])
            .stdin(Stdio::null())
            .stdout(output.try_clone()?)
            .spawn()?;
        while child.try_wait()?.is_none() {
            if began.elapsed() > self.timeout {
                child.kill().and_then(|()| child.wait())?;
                return Err(io::Error::other("it took longer than --timeout"));
            }
            sleep(Duration::from_millis(5)).await;
        }
        let (status, mut text) = (child.wait()?, String::new());
        output.rewind().and_then(|()| output.take(MAX_OUTPUT_BYTES).read_to_string(&mut text))?;
        if status.success() {
            Ok(text)
        } else {
            Err(io::Error::other(format!("it ended with {status}")))
        }
    }

    /// RFC 6749 has servers take the client's credentials by HTTP Basic, but many take them only in the form.
    async fn ask(&self, url: &Url) -> Result<String, String> {
        let [id, secret] = CLIENT_VARIABLES
            .map(|name| std::env::var(name).map_err(|_| format!("{name} is not set")));
        let (id, secret) = (id?, secret?);
        let request = |credentials: &[(&str, &str)]| {
            let mut form = url::form_urlencoded::Serializer::new(String::new());
            form.append_pair("grant_type", "client_credentials")
                .extend_pairs(&self.args.oauth_param)
                .extend_pairs(credentials);
            let request = self.client.post(url.clone()).header(ACCEPT, "application/json");
            request.header(CONTENT_TYPE, "application/x-www-form-urlencoded").body(form.finish())
        };
        let mut answer = exchange(request(&[]).basic_auth(&id, Some(&secret)))
            .await
            .map_err(|failed| failed.cause)?;
        if matches!(answer.status.as_u16(), 400 | 401) {
            answer = exchange(request(&[("client_id", &id), ("client_secret", &secret)]))
                .await
                .map_err(|failed| failed.cause)?;
        }
        if answer.status.is_success() {
            return Ok(answer.body);
        }
        let json: Value = serde_json::from_str(&answer.body).unwrap_or_default();
        Err(format!(
            "it answered {}{}",
            answer.status,
            json["error"].as_str().map(|code| format!(" ({code:?})")).unwrap_or_default()
        ))
    }
}
