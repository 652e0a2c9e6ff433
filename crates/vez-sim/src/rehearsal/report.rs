//! The report of a rehearsal, as text for the terminal and as an HTML page.

use vez_core::{Bottleneck, Sample, Settings, Span};

use super::advice::advise;
use super::crowd::Crowd;
use super::measurements::Measurements;
use super::play::LONGEST;
use crate::page::text::{count, counted, length, percent};
use crate::page::{Chart, Page, Series};

const CAVEAT: &str = "The rules and settings are real. How the crowd behaves is assumed, not measured, so compare settings rather than trust a figure.";

#[derive(Debug)]
pub struct Report(Page);

impl Report {
    pub fn new(settings: &Settings, crowd: &Crowd, measurements: &Measurements) -> Self {
        let sells = !settings.items.is_empty();
        Self(Page {
            kind: "Rehearsal",
            title: settings.title.clone(),
            summary: format!(
                "{}{}",
                counted(crowd.size.into(), "visitor"),
                if sells {
                    format!(" for {}", counted(measurements.units, "unit"))
                } else {
                    String::new()
                }
            ),
            caveat: CAVEAT,
            figures: figures(settings, measurements, sells),
            advice: Some(advise(settings, crowd, measurements)),
            assumptions: assumptions(crowd),
            charts: charts(measurements, sells),
        })
    }

    pub fn text(&self) -> String {
        let rows = |rows: &[(&str, String)]| {
            String::from_iter(rows.iter().map(|(name, value)| format!("  {name:<22}{value}\n")))
        };
        let advice = String::from_iter(
            self.0.advice.iter().flatten().map(|advice| format!("  - {advice}\n")),
        );
        let advice = if advice.is_empty() { "  No setting stands out.\n" } else { &advice };
        format!(
            "{}: {}\n{CAVEAT}\n\n{}\nAdvice\n{advice}\nAssumed\n{}",
            self.0.title,
            self.0.summary,
            rows(&self.0.figures),
            rows(&self.0.assumptions).trim_end()
        )
    }

    /// The page is a single file with no scripts.
    pub fn html(&self) -> String {
        self.0.html()
    }
}

fn figures(
    settings: &Settings,
    measurements: &Measurements,
    sells: bool,
) -> Vec<(&'static str, String)> {
    let counts = &measurements.counts;
    let time =
        |span: Option<Span>| span.map_or_else(|| format!("over {}", length(LONGEST)), length);
    let bottlenecks = measurements
        .bottlenecks
        .keys()
        .filter(|&&bottleneck| measurements.share_of(bottleneck) >= 0.01)
        .map(|&bottleneck| {
            let name = match bottleneck {
                Bottleneck::Rate => "admit_rate",
                Bottleneck::MaxActive => "max_active",
                Bottleneck::RevealDelay => "reveal_delay",
                Bottleneck::Waitlist => "the waitlist",
                _ => "stock",
            };
            format!("{name} {}", percent(measurements.share_of(bottleneck)))
        });
    let [half, most, all] = measurements.sold_by;
    let rounds = (counts.filled > 0).then(|| {
        format!(", so {:.1} rounds for each", counts.offers as f64 / counts.filled as f64)
    });
    let lots =
        measurements.lots.iter().map(|(name, after)| format!("{name} after {}", length(*after)));
    let revenue = settings
        .currency
        .map(|currency| format!("{} {}", currency.code(), currency.decimal(measurements.revenue)));
    let rows = [
        (
            measurements.drawn.is_some(),
            "Entries in the draw",
            format!("{}; times count from the draw", count(measurements.drawn.unwrap_or(0).into())),
        ),
        (!measurements.lots.is_empty(), "Lots", Vec::from_iter(lots).join(", ")),
        (revenue.is_some(), "Revenue", revenue.unwrap_or_default()),
        (
            sells,
            "Time to sell out",
            format!("{} (half: {}; nine in ten: {})", time(all), time(half), time(most)),
        ),
        (sells && measurements.unsold > 0, "Unsold at the end", count(measurements.unsold)),
        (
            !measurements.waits.is_empty(),
            "Wait for a turn",
            format!(
                "{} (nine in ten: {}; longest: {})",
                time(measurements.wait(50)),
                time(measurements.wait(90)),
                time(measurements.wait(100))
            ),
        ),
        (
            counts.turns > 0,
            "Turns",
            format!(
                "{}, of which {} went to people who had gone",
                count(counts.turns),
                count(measurements.turns_for_nobody)
            ),
        ),
        (
            counts.joins > 0,
            "Abandonment",
            format!(
                "{} of the places that were reached or lost",
                percent(counts.abandonment().unwrap_or(0.0))
            ),
        ),
        (measurements.shut_out > 0, "Waiting at the close", count(measurements.shut_out)),
        (
            !measurements.bottlenecks.is_empty(),
            "Held back by",
            Vec::from_iter(bottlenecks).join(", "),
        ),
        (
            sells,
            "Peak checkout load",
            format!(
                "{} at once; {} with those choosing",
                counted(measurements.peak_checkouts, "hold"),
                count(measurements.peak_active)
            ),
        ),
        (!sells, "Peak load", format!("{} at once", counted(measurements.peak_active, "visitor"))),
        (
            measurements.checkouts.is_some(),
            "Checkout time",
            format!(
                "{} (nine in ten: {})",
                time(measurements.checkouts.map(|all| all.p50)),
                time(measurements.checkouts.map(|all| all.p90))
            ),
        ),
        (
            counts.offers > 0,
            "Waitlist",
            format!(
                "{} sold {}{}",
                counted(counts.offers, "offer"),
                counted(counts.filled, "unit"),
                rounds.unwrap_or_default()
            ),
        ),
    ];
    rows.into_iter().filter_map(|(applies, name, value)| applies.then_some((name, value))).collect()
}

fn assumptions(crowd: &Crowd) -> Vec<(&'static str, String)> {
    vec![
        (
            "--arrival",
            format!(
                "they come {} after the opening on average, or four in five to a lobby",
                length(crowd.arrival)
            ),
        ),
        (
            "--patience",
            format!("they close the page after waiting {} on average", length(crowd.patience)),
        ),
        (
            "--name-wants",
            format!("{} name what they want while they wait", percent(crowd.name_wants)),
        ),
        (
            "--take-hold",
            format!(
                "{} use their turn, after {} (--choosing)",
                percent(crowd.take_hold),
                length(crowd.choosing)
            ),
        ),
        (
            "--finish",
            format!(
                "{} of holds get paid for: {} to start (--checkout), {} to pay (--paying)",
                percent(crowd.finish),
                length(crowd.checkout),
                length(crowd.paying)
            ),
        ),
        (
            "--join-waitlist",
            format!("{} of those who give up join the waitlist", percent(crowd.join_waitlist)),
        ),
        (
            "--accept",
            format!(
                "{} would accept an offer, after {} (--answering)",
                percent(crowd.accept),
                length(crowd.answering)
            ),
        ),
        ("--cancel", format!("{} of buyers cancel within a day", percent(crowd.cancel))),
    ]
}

/// The charts show the drop itself, not the day of cancellations after it.
fn charts(measurements: &Measurements, sells: bool) -> Vec<Chart> {
    let last_busy = measurements.samples.iter().rfind(|sample| {
        50 * (sample.choosing + sample.checkout) > measurements.peak_active && sample.in_line > 0
    });
    let busy = measurements.sold_by[2]
        .or(last_busy
            .or(measurements.samples.last())
            .map(|sample| sample.at.since(measurements.opening)))
        .unwrap_or_default();
    let chart = |title, series: &[Series<Sample>]| {
        Chart::new(
            title,
            series,
            &measurements.samples,
            |sample| sample.at.since(measurements.opening),
            Span(busy.0 * 11 / 10).max(Span::minutes(1)),
        )
    };
    let waiting = chart(
        "People waiting",
        &[("In line", |sample| sample.in_line), ("On the waitlist", |sample| sample.waitlist)],
    );
    let load = chart(
        "Load on the shop",
        &[("Choosing", |sample| sample.choosing), ("In checkout", |sample| sample.checkout)],
    );
    let done = if sells {
        chart("Units sold", &[("Sold", |sample| sample.sold)])
    } else {
        chart("Turns given", &[("Turns", |sample| sample.turns)])
    };
    vec![done, waiting, load]
}
