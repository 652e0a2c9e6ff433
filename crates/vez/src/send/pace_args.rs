//! The options for pacing and retries, which `vez send` and `vez pace` share.

use std::time::Duration;

use vez_dispatch::{Options, Pace};

use crate::failure::Failure;

#[derive(clap::Args)]
pub struct PaceArgs {
    /// How to space the requests
    #[arg(long, value_enum, default_value = "auto", help_heading = "Pace")]
    pace: PaceName,
    /// A ceiling for every pace, such as 100/s or 600/m. Vez keeps 2% below it. `auto` starts at
    /// it, and `even` needs it
    #[arg(long, value_parser = rate, required_if_eq("pace", "even"), help_heading = "Pace")]
    rate: Option<f64>,
    /// The most requests in flight to one origin
    #[arg(long, default_value_t = 4_096, value_parser = clap::value_parser!(u16).range(1..), help_heading = "Pace")]
    concurrency: u16,
    /// With `--pace batch`, how many requests go between two pauses [default: 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), help_heading = "Pace")]
    batch_size: Option<u32>,
    /// With `--pace batch`, the pause [default: 1s]
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "Pace")]
    batch_pause: Option<Duration>,
    /// With `--pace ramp`, the first gap between requests [default: 10ms]
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "Pace")]
    ramp_start: Option<Duration>,
    /// With `--pace ramp`, how much each request widens the gap [default: 1ms]
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "Pace")]
    ramp_step: Option<Duration>,
    /// With `--pace ramp`, the widest gap [default: 1s]
    #[arg(long, value_name = "TIME", value_parser = duration, help_heading = "Pace")]
    ramp_cap: Option<Duration>,

    /// The most tries of one line in one run, not counting those that were throttled
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..), help_heading = "Retries")]
    max_attempts: u32,
    /// How long after its first try a line may still be tried again
    #[arg(long, value_name = "TIME", default_value = "1h", value_parser = duration, help_heading = "Retries")]
    deadline: Duration,
    /// Say that the receiver honours Idempotency-Key, so a line that may have arrived is sent again
    #[arg(long, help_heading = "Retries")]
    idempotent: bool,
    /// Stop once the receiver has accepted nothing for this long
    #[arg(long, value_name = "TIME", default_value = "5m", value_parser = above_zero, help_heading = "Stopping and resuming")]
    give_up_after: Duration,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum PaceName {
    /// Find the limit, and follow it
    Auto,
    /// Keep the same gap, at --rate
    Even,
    /// Send some requests, and then pause
    Batch,
    /// Start fast, and widen the gap
    Ramp,
}

impl PaceArgs {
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
}

fn duration(text: &str) -> Result<Duration, String> {
    vez_config::parse_duration(text).map(|span| Duration::from_millis(span.0))
}

pub(super) fn above_zero(text: &str) -> Result<Duration, String> {
    Some(duration(text)?)
        .filter(|time| !time.is_zero())
        .ok_or_else(|| "must be longer than 0s".to_owned())
}

fn rate(text: &str) -> Result<f64, String> {
    vez_config::parse_rate(text).map(|rate| f64::from(rate.count) * 1_000.0 / rate.per.0 as f64)
}
