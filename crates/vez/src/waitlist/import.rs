//! `vez waitlist import`. The server reads the file; this shows its progress and its report.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use bytes::Bytes;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use reqwest::Method;
use reqwest::header::ACCEPT;
use serde::Deserialize;
use vez_sheets::MAX_BYTES;

use crate::failure::Failure;
use crate::process::print;
use crate::server::Server;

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

#[derive(Deserialize)]
struct Problem {
    code: String,
    detail: String,
    report: Option<Box<Report>>,
}

#[derive(Deserialize)]
struct Report {
    imported: bool,
    added: u64,
    skipped: u64,
    offers: u64,
    problem_count: usize,
    problems: Vec<Remark>,
    note_count: usize,
    notes: Vec<Remark>,
}

#[derive(Deserialize)]
struct Remark {
    line: Option<u64>,
    text: String,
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
        Err(Problem { code, detail, report }) => {
            report.iter().try_for_each(|report| report.print_remarks())?;
            Err(Failure::failed(match report {
                _ if code == "would_offer" => format!(
                    "nothing was imported: {detail}. If those units were sold elsewhere, declare them with the item's `sold`; otherwise add --yes"
                ),
                Some(report) => format!(
                    "nothing was imported: the file has {}",
                    count(report.problem_count as u64, "problem", "problems")
                ),
                None => detail,
            }))
        }
    }
}

fn read(path: &Path) -> Result<Bytes, Failure> {
    let unreadable =
        |error: io::Error| Failure::usage(format!("cannot read {}: {error}", path.display()));
    let source: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(unreadable)?)
    };
    let mut bytes = Vec::new();
    source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() > MAX_BYTES {
        return Err(Failure::failed(format!(
            "a file has at most {MAX_BYTES} bytes; split it, and import the parts in order"
        )));
    }
    Ok(bytes.into())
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
    let request = server.request(Method::POST, &args.sale, ["entries", "import"], &query)?;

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

/// Without a terminal there is nobody to ask.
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
    fn print_remarks(&self) -> Result<(), Failure> {
        for (kind, remarks, total) in
            [("note", &self.notes, self.note_count), ("error", &self.problems, self.problem_count)]
        {
            for Remark { line, text } in remarks {
                print(&format!(
                    "{kind}: {}{text}",
                    line.map(|line| format!("line {line}: ")).unwrap_or_default()
                ))?;
            }
            if total > remarks.len() {
                print(&format!("{kind}: and {} more", total - remarks.len()))?;
            }
        }
        Ok(())
    }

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

fn count(count: u64, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
