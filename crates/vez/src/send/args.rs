//! The options of `vez send`.

use std::path::PathBuf;
use std::time::Duration;

use reqwest::Url;
use reqwest::header::HeaderMap;
use vez_dispatch::{Options, Pace};

use super::request::{IDEMPOTENCY_KEY, parse_header, parse_url};
use crate::failure::Failure;

const HEADER_VARIABLE: &str = "VEZ_HEADER";

#[derive(clap::Args)]
#[command(
    after_help = "Prints one JSON result for each line, and a summary on standard error.\nExit status: 0 all sent, 1 some failed or unknown, 2 bad usage, 75 stopped early and resumable."
)]
pub struct Args {
    /// One JSON body to a line; - is standard input
    pub file: PathBuf,
    /// Where to POST each line
    #[arg(long, value_parser = |text: &str| parse_url(None, text), required_unless_present = "requests")]
    pub url: Option<Url>,
    /// Each line is a whole request: {id, method, url, headers, body}
    #[arg(long)]
    pub requests: bool,
    /// "Name: value", for requests to the origin of --url, or for all if there is none. VEZ_HEADER
    /// takes more, one to a line, out of sight of `ps`
    #[arg(long, short = 'H', value_name = "HEADER")]
    header: Vec<String>,

    /// Goes into every Idempotency-Key, so that the same lines can be sent again as a new batch
    #[arg(long, value_name = "TEXT")]
    pub batch_id: Option<String>,

    /// How to space the requests
    #[arg(long, value_enum, default_value = "auto", help_heading = "Pace")]
    pace: PaceName,
    /// A ceiling under every pace, such as 100/s or 600/m; `auto` starts at it
    #[arg(long, value_parser = rate, required_if_eq("pace", "even"), help_heading = "Pace")]
    rate: Option<f64>,
    /// The most requests in flight
    #[arg(long, default_value_t = 4_096, value_parser = clap::value_parser!(u16).range(1..), help_heading = "Pace")]
    concurrency: u16,
    /// Requests between pauses [default: 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), help_heading = "Pace")]
    batch_size: Option<u32>,
    /// The pause between batches [default: 1s]
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "Pace")]
    batch_pause: Option<Duration>,
    /// The ramp's first gap [default: 10ms]
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "Pace")]
    ramp_start: Option<Duration>,
    /// How much each request widens the gap [default: 1ms]
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "Pace")]
    ramp_step: Option<Duration>,
    /// The widest gap [default: 1s]
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "Pace")]
    ramp_cap: Option<Duration>,

    /// Tries of one line, not counting those that were throttled
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..), help_heading = "Retries")]
    max_attempts: u32,
    /// For each try
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = above_zero, help_heading = "Retries")]
    pub timeout: Duration,
    /// How long after its first try a line may still be tried again
    #[arg(long, value_name = "TIME", default_value = "1h", value_parser = duration, help_heading = "Retries")]
    deadline: Duration,
    /// The receiver honours Idempotency-Key, so a line that may have arrived is sent again
    #[arg(long, help_heading = "Retries")]
    pub idempotent: bool,

    /// Records progress here, and resumes from it
    #[arg(long, value_name = "FILE", help_heading = "Stopping and resuming")]
    pub state: Option<PathBuf>,
    /// Writes the unsent lines here, to be the next run's input
    #[arg(long, value_name = "FILE", help_heading = "Stopping and resuming")]
    pub remaining: Option<PathBuf>,
    /// Starts nothing after this long, such as 14m
    #[arg(long, value_name = "TIME", value_parser = above_zero, help_heading = "Stopping and resuming")]
    pub time_budget: Option<Duration>,
    /// Stops once the receiver has accepted nothing for this long
    #[arg(long, value_name = "TIME", default_value = "5m", value_parser = above_zero, help_heading = "Stopping and resuming")]
    give_up_after: Duration,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum PaceName {
    /// Find the limit, and follow it
    Auto,
    /// Evenly, at --rate
    Even,
    /// So many, and then a pause
    Batch,
    /// Start fast, and widen the gap
    Ramp,
}

impl Args {
    pub fn options(&self) -> Result<Options, Failure> {
        let ramp_given = self.ramp_start.or(self.ramp_step).or(self.ramp_cap).is_some();
        if ramp_given && self.pace != PaceName::Ramp {
            return Err(Failure::usage(
                "--ramp-start, --ramp-step and --ramp-cap need --pace ramp",
            ));
        }
        if (self.batch_size.is_some() || self.batch_pause.is_some()) && self.pace != PaceName::Batch
        {
            return Err(Failure::usage("--batch-size and --batch-pause need --pace batch"));
        }
        let or_ms =
            |given: Option<Duration>, default: u64| given.unwrap_or(Duration::from_millis(default));
        let mut options = Options::default();
        options.pace = match self.pace {
            PaceName::Auto => Pace::Auto,
            PaceName::Even => Pace::Even,
            PaceName::Batch => Pace::Batch {
                size: self.batch_size.unwrap_or(100),
                pause: or_ms(self.batch_pause, 1_000),
            },
            PaceName::Ramp => Pace::Ramp {
                start: or_ms(self.ramp_start, 10),
                step: or_ms(self.ramp_step, 1),
                cap: or_ms(self.ramp_cap, 1_000),
            },
        };
        (options.rate, options.concurrency, options.idempotent) =
            (self.rate, self.concurrency.into(), self.idempotent);
        (options.max_attempts, options.deadline, options.give_up_after) =
            (self.max_attempts, self.deadline, self.give_up_after);
        Ok(options)
    }

    /// Parsed here and not by clap, whose error messages would print a secret.
    pub fn headers(&self) -> Result<HeaderMap, Failure> {
        let variable =
            std::env::var_os(HEADER_VARIABLE).unwrap_or_default().to_string_lossy().into_owned();
        let mut headers =
            read_headers(HEADER_VARIABLE, variable.lines().filter(|line| !line.trim().is_empty()))?;
        headers.extend(read_headers("--header", self.header.iter().map(String::as_str))?);
        Ok(headers)
    }
}

fn read_headers<'a>(
    source: &str,
    texts: impl Iterator<Item = &'a str>,
) -> Result<HeaderMap, Failure> {
    let read =
        |text: &str| match text.split_once(':').map(|(name, value)| parse_header(name, value)) {
            Some(Ok((name, _))) if name == IDEMPOTENCY_KEY => {
                Err("one Idempotency-Key for all lines would make them one; see --batch-id"
                    .to_owned())
            }
            Some(header) => header,
            None => Err("write each header as \"Name: value\"".to_owned()),
        };
    texts
        .map(read)
        .collect::<Result<_, _>>()
        .map_err(|cause| Failure::usage(format!("{source}: {cause}")))
}

fn duration(text: &str) -> Result<Duration, String> {
    vez_config::parse_duration(text).map(|span| Duration::from_millis(span.0))
}

fn above_zero(text: &str) -> Result<Duration, String> {
    Some(duration(text)?)
        .filter(|time| !time.is_zero())
        .ok_or_else(|| "must be longer than 0s".to_owned())
}

fn rate(text: &str) -> Result<f64, String> {
    vez_config::parse_rate(text).map(|rate| f64::from(rate.count) * 1_000.0 / rate.per.0 as f64)
}
