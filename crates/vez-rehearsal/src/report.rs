//! A rehearsal in words, for the terminal and as a page.

use minijinja::Environment;
use minijinja::value::Serde;
use serde::Serialize;
use vez_core::{Brake, Settings, Span};

use crate::advice::advise;
use crate::chart::Chart;
use crate::play::LONGEST;
use crate::{Crowd, Tally};

const CAVEAT: &str = "The rules and settings are real. How the crowd behaves is assumed, not measured, so compare settings rather than trust a figure.";

#[derive(Debug, Serialize)]
pub struct Report {
    title: String,
    summary: String,
    caveat: &'static str,
    figures: Vec<(&'static str, String)>,
    advice: Vec<String>,
    assumptions: Vec<(&'static str, String)>,
    charts: Vec<Chart>,
}

impl Report {
    pub fn new(settings: &Settings, crowd: &Crowd, tally: &Tally) -> Self {
        let sells = !settings.items.is_empty();
        Self {
            title: settings.title.clone(),
            summary: format!(
                "{}{}",
                counted(crowd.size.into(), "visitor"),
                if sells {
                    format!(" for {}", counted(tally.units, "unit"))
                } else {
                    String::new()
                }
            ),
            caveat: CAVEAT,
            figures: figures(tally, sells),
            advice: advise(settings, crowd, tally),
            assumptions: assumptions(crowd),
            charts: charts(tally, sells),
        }
    }

    pub fn text(&self) -> String {
        let rows = |rows: &[(&str, String)]| {
            String::from_iter(rows.iter().map(|(name, value)| format!("  {name:<22}{value}\n")))
        };
        let advice = String::from_iter(self.advice.iter().map(|advice| format!("  - {advice}\n")));
        let advice = if advice.is_empty() { "  No setting stands out.\n" } else { &advice };
        format!(
            "{}: {}\n{CAVEAT}\n\n{}\nAdvice\n{advice}\nAssumed\n{}",
            self.title,
            self.summary,
            rows(&self.figures),
            rows(&self.assumptions).trim_end()
        )
    }

    /// One file, with no scripts.
    pub fn html(&self) -> String {
        let page = Environment::new().render_named_str(
            "report.html",
            include_str!("report.html"),
            Serde(self),
        );
        page.expect("the template fits the report")
    }
}

fn figures(tally: &Tally, sells: bool) -> Vec<(&'static str, String)> {
    let counts = &tally.counts;
    let time =
        |span: Option<Span>| span.map_or_else(|| format!("over {}", length(LONGEST)), length);
    let brakes =
        tally.brakes.keys().filter(|&&brake| tally.share_of(brake) >= 0.01).map(|&brake| {
            let name = match brake {
                Brake::Rate => "admit_rate",
                Brake::MaxActive => "max_active",
                Brake::RevealDelay => "reveal_delay",
                Brake::Waitlist => "the waitlist",
                _ => "stock",
            };
            format!("{name} {}", percent(tally.share_of(brake)))
        });
    let [half, most, all] = tally.sold_by;
    let rounds = (counts.filled > 0).then(|| {
        format!(", so {:.1} rounds for each", counts.offers as f64 / counts.filled as f64)
    });
    let rows = [
        (
            sells,
            "Time to sell out",
            format!("{} (half: {}; nine in ten: {})", time(all), time(half), time(most)),
        ),
        (sells && tally.unsold > 0, "Unsold at the end", count(tally.unsold)),
        (
            !tally.waits.is_empty(),
            "Wait for a turn",
            format!(
                "{} (nine in ten: {}; longest: {})",
                time(tally.wait(50)),
                time(tally.wait(90)),
                time(tally.wait(100))
            ),
        ),
        (
            counts.turns > 0,
            "Turns",
            format!(
                "{}, of which {} went to people who had gone",
                count(counts.turns),
                count(tally.turns_for_nobody)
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
        (tally.shut_out > 0, "Waiting at the close", count(tally.shut_out)),
        (!tally.brakes.is_empty(), "Held back by", Vec::from_iter(brakes).join(", ")),
        (
            sells,
            "Peak checkout load",
            format!(
                "{} at once; {} with those choosing",
                counted(tally.peak_checkouts, "hold"),
                count(tally.peak_active)
            ),
        ),
        (!sells, "Peak load", format!("{} at once", counted(tally.peak_active, "visitor"))),
        (
            tally.checkouts.is_some(),
            "Checkout time",
            format!(
                "{} (nine in ten: {})",
                time(tally.checkouts.map(|all| all.p50)),
                time(tally.checkouts.map(|all| all.p90))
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

/// They show the drop itself, and not the day of cancellations after it.
fn charts(tally: &Tally, sells: bool) -> Vec<Chart> {
    let last_busy = tally.samples.iter().rfind(|sample| {
        50 * (sample.choosing + sample.checkout) > tally.peak_active && sample.in_line > 0
    });
    let busy = tally.sold_by[2]
        .or(last_busy.or(tally.samples.last()).map(|sample| sample.at.since(tally.opening)))
        .unwrap_or_default();
    let chart = |title, series: &[_]| {
        Chart::new(
            title,
            series,
            &tally.samples,
            tally.opening,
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

pub(crate) fn length(Span(ms): Span) -> String {
    match (ms + 500) / 1_000 {
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..600 if seconds % 60 > 0 => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds => match (seconds + 30) / 60 {
            minutes @ ..60 => format!("{minutes} min"),
            minutes if minutes % 60 == 0 => format!("{} h", minutes / 60),
            minutes => format!("{} h {} min", minutes / 60, minutes % 60),
        },
    }
}

pub(crate) fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

pub(crate) fn count(figure: u64) -> String {
    if figure < 1_000 {
        figure.to_string()
    } else {
        format!("{},{:03}", count(figure / 1_000), figure % 1_000)
    }
}
