//! `--html`: a page with the pace and the errors over time.

use std::time::Duration;

use vez_core::Span;
use vez_sim::page::{Chart, Page};

use super::display::{limiters, rate, time};
use super::run::RunState;
use super::samples::Sample;

/// At this many samples, every second one is dropped. So a run of any length fits a chart.
const MAX_SAMPLES: usize = 240;

/// Under this many lines a second, the chart shows lines a minute.
const SLOW: f64 = 10.0;

pub struct Timeline {
    samples: Vec<Sample>,
    every: Duration,
}

/// The time between two samples.
struct Period {
    began: Span,
    pace: u64,
    throttled: u64,
    errors: u64,
}

impl Timeline {
    pub fn new(state: &RunState) -> Self {
        Self { samples: vec![Sample::of(state)], every: Duration::from_secs(1) }
    }

    pub fn note(&mut self, state: &RunState) {
        if self.samples.last().is_some_and(|last| last.at.elapsed() >= self.every) {
            self.samples.push(Sample::of(state));
        }
        if self.samples.len() > MAX_SAMPLES {
            (self.samples, self.every) =
                (self.samples.iter().copied().step_by(2).collect(), 2 * self.every);
        }
    }

    /// It has no line's content, and no header.
    pub fn html(mut self, title: String, state: &RunState) -> String {
        let (first, last, totals) = (self.samples[0], Sample::of(state), state.state_file.totals());
        // The last period would be too short to have a true pace.
        self.samples.truncate((self.samples.len() - 1).max(1));
        self.samples.push(last);
        let (pace, throttled, errors) = last.since(first);
        let (pace_title, seconds) =
            if pace < SLOW { ("Lines a minute", 60.0) } else { ("Lines a second", 1.0) };
        let after = |sample: Sample| Span((sample.at - first.at).as_millis() as u64);
        let periods = Vec::from_iter(self.samples.windows(2).map(|pair| {
            let (pace, throttled, errors) = pair[1].since(pair[0]);
            Period {
                began: after(pair[0]),
                pace: (pace * seconds).round() as u64,
                throttled: throttled.ceil() as u64,
                errors: errors.ceil() as u64,
            }
        }));
        let chart = |title, series: &[_]| {
            Chart::new(
                title,
                series,
                &periods,
                |period: &Period| period.began,
                after(last).max(Span::seconds(1)),
            )
        };
        let origins = Vec::from_iter(state.progress.keys().map(String::as_str)).join(", ");
        let page = Page {
            kind: "Batch",
            title,
            summary: format!(
                "{} sent, {} failed, {} unknown",
                totals.sent, totals.failed, totals.unknown
            ),
            figures: [
                ("Sent to", origins),
                ("Time", time(last.at - first.at)),
                ("Pace", rate(pace)),
                ("Requests", last.tries.to_string()),
                ("Throttled", format!("{} ({throttled:.1}%)", last.throttled)),
                ("Errors", format!("{} ({errors:.1}%)", last.errors)),
                ("Limiter", limiters(state)),
            ]
            .into_iter()
            .chain(state.stopped.clone().map(|reason| ("Stopped", reason)))
            .collect(),
            charts: vec![
                chart(pace_title, &[("Ended", |period| period.pace)]),
                chart(
                    "Share of the requests, in percent",
                    &[("Errors", |period| period.errors), ("Throttled", |period| period.throttled)],
                ),
            ],
            ..Page::default()
        };
        page.html()
    }
}
