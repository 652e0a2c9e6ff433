//! `vez rehearse`.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use vez_audit::Exporter;
use vez_config::parse_duration;
use vez_core::{EventBatch, Moment, Settings, Span, Wait};
use vez_sim::evening;
use vez_sim::rehearsal::{Crowd, Report, rehearse};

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
    /// How many people come, or with reusable items, parties in one evening [default: 5000, or 4 parties for each unit]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=5_000_000))]
    crowd: Option<u32>,
    /// Also write the report as a page, with charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write the journal, for `vez audit`
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// The seed of the random choices. Another seed gives another crowd of the same kind
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    behaviour: Behaviour,
}

#[derive(clap::Args)]
#[command(next_help_heading = "How the crowd behaves")]
struct Behaviour {
    /// How long after the opening people come. If there is a lobby, four in five come to that
    /// instead
    #[arg(long, value_name = "TIME", default_value = "1m", value_parser = parse_duration)]
    arrival: Span,
    /// How long they wait before they close the page
    #[arg(long, value_name = "TIME", default_value = "15m", value_parser = parse_duration)]
    patience: Span,
    /// The share who name what they want while they wait
    #[arg(long, value_name = "SHARE", default_value = "80%", value_parser = parse_share)]
    name_wants: f64,
    /// The share who use their turn
    #[arg(long, value_name = "SHARE", default_value = "85%", value_parser = parse_share)]
    take_hold: f64,
    /// The time from the turn to the hold
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse_duration)]
    choosing: Span,
    /// The time from the hold to the start of payment
    #[arg(long, value_name = "TIME", default_value = "45s", value_parser = parse_duration)]
    checkout: Span,
    /// The time from the start of payment until the money arrives
    #[arg(long, value_name = "TIME", default_value = "1m", value_parser = parse_duration)]
    paying: Span,
    /// The share of holds that get paid for
    #[arg(long, value_name = "SHARE", default_value = "80%", value_parser = parse_share)]
    finish: f64,
    /// Of those who give up, the share who join the waitlist
    #[arg(long, value_name = "SHARE", default_value = "30%", value_parser = parse_share)]
    join_waitlist: f64,
    /// The share who would accept an offer
    #[arg(long, value_name = "SHARE", default_value = "60%", value_parser = parse_share)]
    accept: f64,
    /// How long they take to see an offer
    #[arg(long, value_name = "TIME", default_value = "3m", value_parser = parse_duration)]
    answering: Span,
    /// The share of buyers who cancel within a day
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
            size: self.crowd.unwrap_or(5_000),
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

    if settings.is_hosted() {
        return rehearse_evening(args, settings);
    }
    let crowd = args.crowd();
    let measurements =
        recorded(args, |record| rehearse(settings.clone(), &crowd, args.seed, record))?;
    let report = Report::new(&settings, &crowd, &measurements);
    print(&report.text())?;
    args.html.iter().try_for_each(|path| {
        std::fs::write(path, report.html()).map_err(|error| cannot_write(path, error))
    })
}

fn rehearse_evening(args: &Args, settings: Settings) -> Result<(), Failure> {
    let units: u32 = settings.items.iter().filter_map(|item| item.stock).sum();
    let parties = args.crowd.unwrap_or((4 * units).clamp(1, evening::MAX_PARTIES));
    if parties > evening::MAX_PARTIES || args.html.is_some() {
        let most = evening::MAX_PARTIES;
        return Err(Failure::usage(format!(
            "with reusable items, --crowd is at most {most}, and there is no --html"
        )));
    }
    let day = recorded(args, |record| evening::rehearse(settings, parties, args.seed, record))?;
    let minutes = |span: Option<Span>| {
        span.map_or("none".to_owned(), |span| format!("{} min", span.0 / 60_000))
    };
    print(&format!(
        "One evening of 4 hours\n\nParties         {parties}\n\
         Seated          {}\nWalked away     {}\nNo-shows        {}\nHad to wait     {}\n\
         Median wait     {}\nLongest wait    {}\nQuotes off by   {}\n",
        day.seated,
        day.walk_aways,
        day.no_shows,
        day.waits.len(),
        minutes(day.median(|wait| wait.waited)),
        minutes(day.waits.iter().map(|wait| wait.waited).max()),
        minutes(day.median(Wait::error)),
    ))
}

fn cannot_write(path: &Path, error: io::Error) -> Failure {
    Failure::failed(format!("cannot write {}: {error}", path.display()))
}

/// Runs `play`, and writes its batches to `--journal` if that is given.
fn recorded<T>(
    args: &Args,
    play: impl FnOnce(&mut dyn FnMut(Moment, &EventBatch)) -> T,
) -> Result<T, Failure> {
    let Some(path) = &args.journal else { return Ok(play(&mut |_, _| {})) };
    let (mut file, (mut exporter, header)) = (
        BufWriter::new(File::create(path).map_err(|error| cannot_write(path, error))?),
        Exporter::begin(&args.sale, args.seed.to_be_bytes(), None),
    );
    let mut written = file.write_all(&header);
    let measurements = play(&mut |at, events| {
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
        .map_err(|error| cannot_write(path, error))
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
