//! Formats the figures in the report.

use vez_core::Span;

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

pub(crate) fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

pub(crate) fn count(figure: u64) -> String {
    if figure < 1_000 {
        figure.to_string()
    } else {
        format!("{},{:03}", count(figure / 1_000), figure % 1_000)
    }
}
