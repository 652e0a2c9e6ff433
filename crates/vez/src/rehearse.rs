//! `vez rehearse`.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use vez_audit::Exporter;
use vez_config::parse_duration;
use vez_core::{Settings, Span};
use vez_sim::rehearsal::{Crowd, Measurements, Report, rehearse};

use crate::check::{self, DEFAULT_FILE};
use crate::failure::Failure;
use crate::process::{DEFAULT_LISTEN, print};

#[derive(clap::Args)]
#[command(
    after_help = "Times are means. The crowd's behaviour is assumed: set it from your own past drops if you can."
)]
pub struct Args {
    /// The id of a sale in the configuration file
    sale: String,
    /// The configuration file
    #[arg(long, env = "VEZ_CONFIG", value_name = "PATH", default_value = DEFAULT_FILE)]
    config: PathBuf,
    /// How many people come
    #[arg(long, value_name = "N", default_value_t = 5_000, value_parser = clap::value_parser!(u32).range(1..=5_000_000))]
    crowd: u32,
    /// Also write the report as a page, with charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write the journal, for `vez audit`
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// Another seed gives another crowd of the same kind
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    behaviour: Behaviour,
}

#[derive(clap::Args)]
#[command(next_help_heading = "How the crowd behaves")]
struct Behaviour {
    /// How long after the opening they come. Four in five come to a lobby, if there is one
    #[arg(long, value_name = "TIME", default_value = "1m", value_parser = parse_duration)]
    arrival: Span,
    /// How long they wait before closing the page
    #[arg(long, value_name = "TIME", default_value = "15m", value_parser = parse_duration)]
    patience: Span,
    /// Who name what they want while they wait
    #[arg(long, value_name = "SHARE", default_value = "80%", value_parser = parse_share)]
    name_wants: f64,
    /// Who use their turn
    #[arg(long, value_name = "SHARE", default_value = "85%", value_parser = parse_share)]
    take_hold: f64,
    /// From the turn to the hold
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse_duration)]
    choosing: Span,
    /// From the hold to the start of payment
    #[arg(long, value_name = "TIME", default_value = "45s", value_parser = parse_duration)]
    checkout: Span,
    /// From there until the money arrives
    #[arg(long, value_name = "TIME", default_value = "1m", value_parser = parse_duration)]
    paying: Span,
    /// Holds that their buyers go on to pay for
    #[arg(long, value_name = "SHARE", default_value = "80%", value_parser = parse_share)]
    finish: f64,
    /// Of those who give up, who join the waitlist
    #[arg(long, value_name = "SHARE", default_value = "30%", value_parser = parse_share)]
    join_waitlist: f64,
    /// Who would accept an offer
    #[arg(long, value_name = "SHARE", default_value = "60%", value_parser = parse_share)]
    accept: f64,
    /// How long they take to see an offer
    #[arg(long, value_name = "TIME", default_value = "3m", value_parser = parse_duration)]
    answering: Span,
    /// Buyers who cancel within a day
    #[arg(long, value_name = "SHARE", default_value = "3%", value_parser = parse_share)]
    cancel: f64,
}

fn parse_share(text: &str) -> Result<f64, &'static str> {
    let percent = text.strip_suffix('%').and_then(|number| number.parse::<f64>().ok());
    percent
        .filter(|percent| (0.0..=100.0).contains(percent))
        .map(|percent| percent / 100.0)
        .ok_or("expected from 0% to 100%, with the sign")
}

impl Args {
    fn crowd(&self) -> Crowd {
        let Behaviour {
            arrival,
            patience,
            name_wants,
            take_hold,
            choosing,
            checkout,
            paying,
            finish,
            join_waitlist,
            accept,
            answering,
            cancel,
        } = self.behaviour;
        Crowd {
            size: self.crowd,
            arrival,
            patience,
            name_wants,
            take_hold,
            choosing,
            checkout,
            paying,
            finish,
            join_waitlist,
            accept,
            answering,
            cancel,
        }
    }
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let site =
        check::read(&args.config, DEFAULT_LISTEN.parse().expect("the default is an address"))?;
    let sales = &site.config.sales;
    let settings = sales.get(&args.sale).cloned().ok_or_else(|| {
        let known = if sales.is_empty() {
            "none".to_owned()
        } else {
            Vec::from_iter(sales.keys().map(String::as_str)).join(", ")
        };
        Failure::usage(format!(
            "{} has no sale {:?}; it has {known}",
            args.config.display(),
            args.sale
        ))
    })?;

    let crowd = args.crowd();
    let cannot_write =
        |path: &Path, error| Failure::failed(format!("cannot write {}: {error}", path.display()));
    let measurements = match &args.journal {
        Some(path) => with_journal(args, &settings, &crowd, path)
            .map_err(|error| cannot_write(path, error))?,
        None => rehearse(settings.clone(), &crowd, args.seed, |_, _| {}),
    };
    let report = Report::new(&settings, &crowd, &measurements);
    print(&report.text())?;
    args.html.iter().try_for_each(|path| {
        std::fs::write(path, report.html()).map_err(|error| cannot_write(path, error))
    })
}

fn with_journal(
    args: &Args,
    settings: &Settings,
    crowd: &Crowd,
    path: &Path,
) -> io::Result<Measurements> {
    let (mut file, (mut exporter, header)) = (
        BufWriter::new(File::create(path)?),
        Exporter::begin(&args.sale, args.seed.to_be_bytes(), None),
    );
    let mut written = file.write_all(&header);
    let measurements = rehearse(settings.clone(), crowd, args.seed, |at, events| {
        if written.is_ok() {
            written = exporter
                .batch(at.0, &events.to_bytes())
                .map_err(io::Error::other)
                .and_then(|line| file.write_all(&line));
        }
    });
    written
        .and_then(|()| file.write_all(&exporter.end()))
        .and_then(|()| file.flush())
        .map(|()| measurements)
}

#[cfg(test)]
mod tests {
    use clap::{Args as _, Command, FromArgMatches};

    use super::*;

    #[test]
    fn the_flags_assume_the_same_crowd_as_the_dashboard() {
        let matches = Args::augment_args(Command::new("vez")).get_matches_from(["vez", "sale"]);
        assert_eq!(Args::from_arg_matches(&matches).unwrap().crowd(), Crowd::typical(5_000));
    }
}
