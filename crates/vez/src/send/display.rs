//! Progress on standard error: a live bar on a terminal, and a line now and then otherwise.

use std::collections::VecDeque;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use vez_dispatch::Limiter;

use super::run::RunState;
use super::samples::Sample;

const PLAIN_EVERY: Duration = Duration::from_secs(5);

/// The pace and the error rate are shown for this most recent period.
const RECENT: Duration = Duration::from_secs(10);

pub struct Display {
    bar: Option<ProgressBar>,
    shares_terminal: bool,
    total: Option<u64>,
    first: Sample,
    recent: VecDeque<Sample>,
    last_line: Instant,
}

impl Display {
    pub fn new(total: Option<u64>, state: &RunState) -> Self {
        let template = if total.is_some() { "{bar:50} {percent:>3}%\n{msg}" } else { "{msg}" };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        let bar = io::stderr()
            .is_terminal()
            .then(|| ProgressBar::new(total.unwrap_or(0)).with_style(style))
            .filter(|bar| !bar.is_hidden());
        let first = Sample::of(state);
        Self {
            bar,
            shares_terminal: io::stdout().is_terminal(),
            total,
            first,
            recent: VecDeque::from([first]),
            last_line: first.at,
        }
    }

    /// Writes to standard output without breaking the progress bar.
    pub fn print(&self, line: &[u8]) -> io::Result<()> {
        let write = || io::stdout().write_all(line);
        self.bar
            .as_ref()
            .filter(|_| self.shares_terminal)
            .map_or_else(write, |bar| bar.suspend(write))
    }

    pub fn say(&self, message: &str) {
        match &self.bar {
            Some(bar) => bar.println(message),
            None => drop(writeln!(io::stderr(), "{message}")),
        }
    }

    pub fn refresh(&mut self, state: &RunState) {
        let now = Sample::of(state);
        self.recent.push_back(now);
        self.recent.pop_front_if(|oldest| now.at - oldest.at > RECENT);
        let (pace, throttled, errors) = now.since(self.recent[0]);
        let of_total =
            self.total.map(|total| format!(" of {}", HumanCount(total))).unwrap_or_default();
        // Under a window, requests go in bursts, so the limit predicts the time left better.
        let guide = state
            .progress
            .values()
            .filter_map(|progress| limit(progress.limiter?))
            .reduce(|a, b| a + b)
            .unwrap_or(pace);
        let left = self.total.and_then(|total| {
            Duration::try_from_secs_f64(total.saturating_sub(now.ended) as f64 / guide).ok()
        });
        let estimate = left.map(|left| format!(", about {} left", time(left))).unwrap_or_default();
        let counts = format!(
            "{}{of_total} done, {}{estimate}, {throttled:.1}% throttled, {errors:.1}% errors",
            HumanCount(now.ended),
            rate(pace)
        );
        let blocked = state
            .last_error
            .as_ref()
            .filter(|_| state.progress.values().any(|progress| progress.is_blocked));
        let limits = format!(
            "limiter: {}{}",
            limiters(state),
            blocked.map(|error| format!("; waiting, as {error}")).unwrap_or_default()
        );
        if let Some(bar) = &self.bar {
            bar.set_position(now.ended);
            bar.set_message(format!("{counts}\n{limits}"));
        } else if now.at - self.last_line >= PLAIN_EVERY {
            self.last_line = now.at;
            self.say(&format!("{counts}; {limits}"));
        }
    }

    /// The counts of lines include earlier runs with the same state file; the rest are of this run.
    pub fn summarise(&mut self, state: &RunState) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
        let (now, totals) = (Sample::of(state), state.state_file.totals());
        let (pace, throttled, _) = now.since(self.first);
        let unsent =
            self.total.map(|total| total.saturating_sub(now.ended)).filter(|&unsent| unsent > 0);
        let unsent = unsent.map(|unsent| format!(", {unsent} not sent yet")).unwrap_or_default();
        let earlier = if self.first.ended > 0 {
            format!(" ({} ended in earlier runs)", self.first.ended)
        } else {
            String::new()
        };
        self.say(&format!(
            "{} sent, {} failed, {} unknown{unsent}{earlier}",
            totals.sent, totals.failed, totals.unknown
        ));
        self.say(&format!(
            "{} requests in {}, {} throttled ({throttled:.1}%); lines ended at {}",
            now.tries,
            time(now.at - self.first.at),
            now.throttled,
            rate(pace)
        ));
        self.say(&format!("limiter: {}", limiters(state)));
    }
}

pub fn limiters(state: &RunState) -> String {
    let prefix = |origin: &str| {
        if state.progress.len() > 1 { format!("{origin} has ") } else { String::new() }
    };
    let found: Vec<String> = state
        .progress
        .iter()
        .filter_map(|(origin, progress)| Some(prefix(origin) + &describe(progress.limiter?)))
        .collect();
    if found.is_empty() { "none found".to_owned() } else { found.join("; ") }
}

pub fn describe(limiter: Limiter) -> String {
    match limiter {
        Limiter::Bucket { rate: limit } => format!("a bucket, about {}", rate(limit)),
        Limiter::Window { rate: limit, length } => {
            format!("a window of {}, about {}", time(length), rate(limit))
        }
        Limiter::Delay { rate: limit } => format!("a delay beyond about {}", rate(limit)),
        Limiter::Unnamed { rate: limit } => format!("a limit of about {}", rate(limit)),
        Limiter::Concurrency { requests } => format!("a cap on concurrency, {requests} at once"),
        _ => format!(
            "a quota advertised in headers{}",
            limit(limiter).map(|limit| format!(", {}", rate(limit))).unwrap_or_default()
        ),
    }
}

fn limit(limiter: Limiter) -> Option<f64> {
    match limiter {
        Limiter::Bucket { rate }
        | Limiter::Window { rate, .. }
        | Limiter::Delay { rate }
        | Limiter::Unnamed { rate } => Some(rate),
        Limiter::Advertised { rate } => rate,
        _ => None,
    }
}

pub fn rate(per_second: f64) -> String {
    match per_second {
        ..1.0 => format!("{:.1}/m", per_second * 60.0),
        ..10.0 => format!("{per_second:.1}/s"),
        _ => format!("{per_second:.0}/s"),
    }
}

pub fn time(duration: Duration) -> String {
    match duration.as_secs() {
        ..100 => format!("{:.1}s", duration.as_secs_f64()),
        seconds @ ..3_600 => format!("{}m{:02}s", seconds / 60, seconds % 60),
        seconds => format!("{}h{:02}m", seconds / 3_600, seconds / 60 % 60),
    }
}
