//! `vez waitlist import`. The server reads the file; this shows its progress and its report.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use bytes::Bytes;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use reqwest::Method;
use reqwest::header::ACCEPT;
use serde::Deserialize;

use crate::failure::Failure;
use crate::process::print;
use crate::server::Server;
use crate::upload::{Problem, Report, count, read};

#[derive(clap::Args)]
pub struct Args {
    /// The sale's id
    sale: String,
    /// The list, or - for standard input
    file: PathBuf,
    /// Only say what would happen
    #[arg(long)]
    dry_run: bool,
    /// The item of rows that name none
    #[arg(long, value_name = "ID")]
    item: Option<String>,
    /// Do not ask first if free units would be offered at once
    #[arg(long)]
    yes: bool,
    #[command(flatten)]
    server: Server,
}

/// A line of the server's reply.
#[derive(Deserialize)]
#[serde(untagged)]
enum Line {
    Progress { stage: String, done: u64, total: u64 },
    Done(Report),
    Refused(Problem),
}

pub async fn run(args: Args) -> Result<(), Failure> {
    let file = read(&args.file)?;
    let mut answer = send(&args, &file, args.yes).await?;
    if let Err(Problem { code, report: Some(report), .. }) = &answer
        && code == "would_offer"
        && agrees(report.offers)
    {
        answer = send(&args, &file, true).await?;
    }
    match answer {
        Ok(report) => {
            report.print_remarks()?;
            print(&report.summary())
        }
        Err(problem) if problem.code == "would_offer" => {
            let cause = problem.into_failure()?.message;
            Err(Failure::failed(format!(
                "nothing was imported: {cause}. If those units were sold elsewhere, declare them with the item's `sold`; otherwise add --yes"
            )))
        }
        Err(problem) => Err(problem.into_failure()?),
    }
}

async fn send(
    args: &Args,
    file: &Bytes,
    allow_offers: bool,
) -> Result<Result<Report, Problem>, Failure> {
    let (dry_run, allow_offers, server) =
        (args.dry_run.to_string(), allow_offers.to_string(), &args.server);
    let mut query = vec![("dry_run", dry_run.as_str()), ("allow_offers", &allow_offers)];
    query.extend(args.item.as_deref().map(|item| ("item", item)));
    let request = server.request(Method::POST, &args.sale, &["entries", "import"], &query)?;

    let style = ProgressStyle::with_template("{msg:9} {wide_bar} {human_pos}/{human_len} rows")
        .expect("the template is valid");
    let bar = ProgressBar::no_length()
        .with_style(style)
        .with_message("reading")
        .with_finish(ProgressFinish::AndClear);
    bar.tick();
    let mut response =
        server.send(request.header(ACCEPT, "application/x-ndjson").body(file.clone())).await?;
    let mut pending = Vec::new();
    while let Some(bytes) = response.chunk().await.map_err(|error| server.unreachable(&error))? {
        pending.extend(bytes);
        while let Some(end) = pending.iter().position(|&byte| byte == b'\n') {
            match serde_json::from_slice(&Vec::from_iter(pending.drain(..=end))) {
                Ok(Line::Progress { stage, done, total }) => {
                    bar.set_message(stage);
                    bar.set_length(total);
                    bar.set_position(done);
                }
                Ok(Line::Done(report)) => return Ok(Ok(report)),
                Ok(Line::Refused(problem)) => return Ok(Err(problem)),
                Err(_) => {}
            }
        }
    }
    Err(Failure::failed(
        "the reply ended without a result; run the import again, which adds nobody twice",
    ))
}

/// Asks the user to confirm. Without a terminal, the answer is no.
fn agrees(offers: u64) -> bool {
    let mut answer = String::new();
    io::stdin().is_terminal()
        && write!(
            io::stderr(),
            "Units are free, so {} would go out at once. Import? [y/N] ",
            count(offers, "offer", "offers")
        )
        .is_ok()
        && io::stdin().read_line(&mut answer).is_ok()
        && matches!(answer.trim().to_lowercase().as_str(), "y" | "yes" | "s" | "sim")
}

impl Report {
    fn summary(&self) -> String {
        let (added, skipped, offers) = (
            count(self.added, "entry", "entries"),
            count(self.skipped, "row", "rows"),
            count(self.offers, "offer", "offers"),
        );
        if self.imported {
            format!("Added {added}, skipped {skipped}, made {offers}.")
        } else {
            format!("Dry run: it would add {added}, skip {skipped} and make {offers}.")
        }
    }
}
