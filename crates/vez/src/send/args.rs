//! The options of `vez send`.

use std::path::PathBuf;
use std::time::Duration;

use reqwest::Method;

use super::formats::Format;
use super::judging::ReplyTests;
use super::pace_args::{PaceArgs, above_zero};
use super::token::TokenArgs;

#[derive(clap::Args)]
#[command(
    after_help = "Prints one JSON result for each line, and a summary on standard error.\nExit status: 0 all sent, 1 some failed or unknown, 2 bad usage, 75 stopped early and resumable."
)]
pub struct Args {
    /// JSON lines, a JSON array, CSV or .xlsx; - is standard input
    pub file: PathBuf,
    /// The file's format [default: from its name and its first line]
    #[arg(long, value_enum)]
    pub format: Option<Format>,
    /// Where to send each line. {{name}} stands for the line's column or field of that name
    #[arg(long, required_unless_present = "requests")]
    pub url: Option<String>,
    /// The body, with {{name}} as in --url, or @FILE [default: the line itself]
    #[arg(long, value_name = "TEMPLATE", conflicts_with = "requests")]
    pub body: Option<String>,
    /// [default: POST]
    #[arg(long, short = 'X', value_parser = |text: &str| text.to_uppercase().parse::<Method>())]
    pub method: Option<Method>,
    /// Each line is a whole request: {id, method, url, headers, body}
    #[arg(long)]
    pub requests: bool,
    /// "Name: value", for requests to the origin of --url. VEZ_HEADER takes more, one to a line,
    /// out of sight of `ps`
    #[arg(long, short = 'H', value_name = "HEADER")]
    pub header: Vec<String>,
    /// Runs with the same id give the same lines the same Idempotency-Key [default: a new id]
    #[arg(long, value_name = "TEXT")]
    pub batch_id: Option<String>,
    /// Checks every line and shows the first requests, but sends nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Writes a page with the pace and the errors over time
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,

    #[command(flatten)]
    pub pacing: PaceArgs,
    /// For each try
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = above_zero, help_heading = "Retries")]
    pub timeout: Duration,
    #[command(flatten)]
    pub reply_tests: ReplyTests,
    #[command(flatten)]
    pub token: TokenArgs,

    /// Records progress here, and resumes from it
    #[arg(long, value_name = "FILE", help_heading = "Stopping and resuming")]
    pub state: Option<PathBuf>,
    /// Writes the unsent lines here, to be the next run's input
    #[arg(long, value_name = "FILE", help_heading = "Stopping and resuming")]
    pub remaining: Option<PathBuf>,
    /// Sends the failed and unknown lines of --state again with their keys, and keeps such lines in --remaining
    #[arg(long, help_heading = "Stopping and resuming")]
    pub retry_failed: bool,
    /// Goes on with --state although --url, --method or --body has changed
    #[arg(long, requires = "state", help_heading = "Stopping and resuming")]
    pub moved: bool,
    /// Starts nothing after this long, such as 14m
    #[arg(long, value_name = "TIME", value_parser = above_zero, help_heading = "Stopping and resuming")]
    pub time_budget: Option<Duration>,
}
