//! Lines over time, laid out for the report's SVG.

use serde::Serialize;
use vez_core::Span;

use super::text::{count, length};

/// The plot's size in the template's `viewBox`.
const WIDTH: f64 = 400.0;
const HEIGHT: f64 = 180.0;

/// A line's name, and the function that reads its value from a sample.
pub type Series<S> = (&'static str, fn(&S) -> u64);

#[derive(Debug, Serialize)]
pub struct Chart {
    title: &'static str,
    /// Each line's name, highest value and points.
    lines: Vec<(&'static str, String, String)>,
    /// The labels of the two axes: each label's position and text.
    across: Vec<(f64, String)>,
    up: Vec<(f64, String)>,
}

impl Chart {
    /// `time` is how long after the start a sample's values begin. The chart ends after `span`.
    pub fn new<S>(
        title: &'static str,
        series: &[Series<S>],
        samples: &[S],
        time: impl Fn(&S) -> Span,
        span: Span,
    ) -> Self {
        let samples = &samples[..samples.partition_point(|sample| time(sample) <= span)];
        let highest = |figure: fn(&S) -> u64| samples.iter().map(figure).max().unwrap_or(0);
        let rise = round_up(
            series.iter().map(|(_, figure)| highest(*figure)).max().unwrap_or(0).div_ceil(4),
            &[1, 2, 3, 5],
            10,
        );
        let y = |figure: u64| HEIGHT - HEIGHT * figure as f64 / (4 * rise) as f64;
        let x = |after: Span| WIDTH * after.0 as f64 / span.0.max(1) as f64;
        let line = |&(name, figure): &Series<S>| {
            let steps = samples
                .iter()
                .map(|sample| format!("H{:.1}V{:.1}", x(time(sample)), y(figure(sample))));
            (
                name,
                count(highest(figure)),
                format!("M0 {HEIGHT}{}H{WIDTH}", String::from_iter(steps)),
            )
        };
        let run = 1_000 * round_up(span.0.div_ceil(4_000), &[1, 2, 5, 10, 15, 30], 60);
        Self {
            title,
            lines: series.iter().map(line).collect(),
            across: (0..=span.0 / run)
                .map(|step| Span(step * run))
                .map(|after| (x(after), length(after)))
                .collect(),
            up: (0..=4).map(|step| (y(step * rise), count(step * rise))).collect(),
        }
    }
}

/// The smallest `step * base^n` that is at least `figure`.
fn round_up(figure: u64, steps: &[u64], base: u64) -> u64 {
    let mut round = (0..).flat_map(|power| steps.iter().map(move |step| step * base.pow(power)));
    round.find(|&round| round >= figure).expect("they grow without end")
}
