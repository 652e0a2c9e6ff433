//! The options of `vez send`.

use std::path::PathBuf;
use std::time::Duration;

use reqwest::Method;

use super::formats::Format;
use super::judging::ReplyTests;
use super::pace_args::{PaceArgs, above_zero};
use super::token::TokenArgs;

const AFTER_HELP: &str = "\
Environment:
  VEZ_HEADER         Headers as for --header, one to a line. It keeps secrets out of `ps`
  VEZ_CLIENT_ID      The OAuth client's id, for --oauth-url
  VEZ_CLIENT_SECRET  The OAuth client's secret, for --oauth-url

It prints one JSON result for each line, and a summary on standard error. It needs no Vez server,
and reads no configuration file.

Exit status: 0 all sent, 1 some failed or unknown, 2 bad usage, 75 stopped early and resumable.";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// JSON lines, a JSON array, CSV or .xlsx, or - for standard input
    pub file: PathBuf,
    /// The file's format [default: from its name and its first line]
    #[arg(long, value_enum)]
    pub format: Option<Format>,
    /// Where to send each line. `{{name}}` stands for the line's column or field of that name
    #[arg(long, required_unless_present = "requests")]
    pub url: Option<String>,
    /// The body, with `{{name}}` as in --url. `@FILE` reads it from a file [default: the line
    /// itself]
    #[arg(long, value_name = "TEMPLATE", conflicts_with = "requests")]
    pub body: Option<String>,
    /// The HTTP method. GET, HEAD and DELETE have no body unless you give --body [default: POST]
    #[arg(long, short = 'X', value_parser = |text: &str| text.to_uppercase().parse::<Method>())]
    pub method: Option<Method>,
    /// Read each line as a whole request: a JSON object with `id`, `method`, `url`, `headers` and
    /// `body`
    #[arg(long)]
    pub requests: bool,
    /// A header, as "Name: value", for requests to the origin of --url. You can repeat it. It wins
    /// over VEZ_HEADER, and a line's own header wins over it. It cannot be Idempotency-Key
    #[arg(long, short = 'H', value_name = "HEADER")]
    pub header: Vec<String>,
    /// Runs with the same id give the same lines the same Idempotency-Key [default: a new id]
    #[arg(long, value_name = "TEXT")]
    pub batch_id: Option<String>,
    /// Check every line and show the first requests, but send nothing. The exit status is 1 if a
    /// line would fail
    #[arg(long)]
    pub dry_run: bool,
    /// Write a page with the pace and the errors over time
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,

    #[command(flatten)]
    pub pacing: PaceArgs,
    /// How long to wait for the reply to each try
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = above_zero, help_heading = "Retries")]
    pub timeout: Duration,
    #[command(flatten)]
    pub reply_tests: ReplyTests,
    #[command(flatten)]
    pub token: TokenArgs,

    /// Record progress in this file, and resume from it
    #[arg(long, value_name = "FILE", help_heading = "Stopping and resuming")]
    pub state: Option<PathBuf>,
    /// On exit, write the lines that have not ended to this file, to be the next run's input
    #[arg(long, value_name = "FILE", help_heading = "Stopping and resuming")]
    pub remaining: Option<PathBuf>,
    /// Send the failed and unknown lines of --state again with their keys, and keep such lines in
    /// --remaining
    #[arg(long, help_heading = "Stopping and resuming")]
    pub retry_failed: bool,
    /// Go on with --state although --url, --method or --body has changed
    #[arg(long, requires = "state", help_heading = "Stopping and resuming")]
    pub moved: bool,
    /// Start no request after this long, such as 14m
    #[arg(long, value_name = "TIME", value_parser = above_zero, help_heading = "Stopping and resuming")]
    pub time_budget: Option<Duration>,
}
