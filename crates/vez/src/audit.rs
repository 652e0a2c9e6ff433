//! `vez journal export` and `vez audit`.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use flate2::bufread::GzDecoder;
use reqwest::Method;
use vez_audit::{Kind, Language, Listed, Numbered, Receipt, Report, Sentence, Subject};

use crate::failure::Failure;
use crate::process::{self, print};
use crate::server::Server;

/// A receipt has about 500 bytes.
const MAX_RECEIPT_BYTES: u64 = 64 * 1024;

#[derive(clap::Subcommand)]
pub enum Journal {
    /// Print a sale's whole history as JSON Lines
    Export {
        /// The sale's id
        sale: String,
        #[command(flatten)]
        server: Server,
    },
}

pub fn export(Journal::Export { sale, server }: Journal) -> Result<(), Failure> {
    process::block_on(async {
        server.print(server.request(Method::GET, &sale, &["journal"], &[])?).await
    })
}

#[derive(clap::Args)]
pub struct Args {
    /// What `vez journal export` wrote, or an archived .gz file, or - for standard input
    file: PathBuf,
    /// Tell what happened to the place with this number
    #[arg(long, value_name = "N", conflicts_with = "entry")]
    number: Option<u32>,
    /// Tell what happened to the waitlist's entry with this number
    #[arg(long, value_name = "N")]
    entry: Option<u32>,
    /// Check that the export agrees with a visitor's receipt, and tell what happened to its number
    #[arg(long, value_name = "FILE", conflicts_with_all = ["number", "entry"])]
    receipt: Option<PathBuf>,
    /// The language of the story and the interventions: en, pt-BR or es
    #[arg(long, value_name = "CODE", default_value = "en")]
    lang: Language,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let unreadable = |cause: &dyn std::error::Error| {
        Failure::failed(format!("cannot audit {}: {cause}", args.file.display()))
    };
    let export: Box<dyn BufRead> = match args.file.to_str() {
        Some("-") => Box::new(io::stdin().lock()),
        _ => open(&args.file).map_err(|error| unreadable(&error))?,
    };
    let receipt = args.receipt.as_deref().map(read_receipt).transpose()?;
    let subject = args
        .number
        .map(Subject::Place)
        .or(args.entry.map(Subject::Entry))
        .or(receipt.as_ref().map(Receipt::subject));
    let report = match &receipt {
        Some(receipt) => vez_audit::audit_receipt(export, receipt, args.lang),
        None => vez_audit::audit(export, subject, args.lang),
    };
    let report = report.map_err(|error| unreadable(&error))?;
    print(&if args.json {
        serde_json::to_string(&report).expect("a report is JSON")
    } else {
        describe(&report, subject).join("\n")
    })?;
    match report.findings.count {
        0 if subject.is_some() && report.story.count == 0 => {
            Err(Failure::failed("the journal has no such number"))
        }
        0 => Ok(()),
        _ => Err(Failure::failed("the journal does not keep the promises")),
    }
}

fn open(path: &Path) -> io::Result<Box<dyn BufRead>> {
    let file = BufReader::with_capacity(1 << 20, File::open(path)?);
    Ok(match path.extension().is_some_and(|ending| ending == "gz") {
        true => Box::new(BufReader::with_capacity(1 << 20, GzDecoder::new(file))),
        false => Box::new(file),
    })
}

fn read_receipt(path: &Path) -> Result<Receipt, Failure> {
    let unreadable = |cause: &dyn std::error::Error| {
        Failure::failed(format!("cannot read {}: {cause}", path.display()))
    };
    let text = File::open(path).and_then(|file| io::read_to_string(file.take(MAX_RECEIPT_BYTES)));
    Receipt::read(&text.map_err(|error| unreadable(&error))?).map_err(|error| unreadable(&error))
}

fn describe(report: &Report, subject: Option<Subject>) -> Vec<String> {
    let Report { sale, batches, events, head, turns, offers, .. } = report;
    let mut lines = vec![
        format!(
            "Sale {sale:?}: {events} events in {batches} batches, with {turns} turns and {offers} offers."
        ),
        format!("The chain ends at {head}."),
    ];
    lines.extend((report.archived > 0).then(|| {
        format!(
            "It begins at a checkpoint, after batch {}. The earlier batches are in archived files.",
            report.archived
        )
    }));
    lines.extend(report.draws.iter().map(|draw| {
        format!(
            "A draw ordered {} {}. The hash to have been published is {}.",
            draw.places,
            if draw.of == Numbered::Place { "places" } else { "entries" },
            draw.hash
        )
    }));
    let quotas = report.quotas.iter().map(|quota| ("Quota", quota));
    for (kind, item) in report.items.iter().map(|item| ("Item", item)).chain(quotas) {
        let free = if item.free() < 0 {
            format!("a deficit of {}", -item.free())
        } else {
            format!("{} free", item.free())
        };
        lines.push(format!(
            "{kind} {:?}: {} in stock, {} sold, {} held, {} reserved, {free}.",
            item.id, item.stock, item.sold, item.held, item.reserved
        ));
    }
    lines.extend(report.money.iter().map(|money| {
 let [received, orders, refunded, due, by_shop] = [money.received, money.orders, money.refunded, money.refunds_due, money.sold_by_shop].map(|amount| money.currency.decimal(amount));
 format!("Money, in {}: {received} received = {orders} in orders + {refunded} refunded + {due} still to refund. The shop's own checkout sold {by_shop}.", money.currency.code())
}));
    let sentence =
        |sentence: &Sentence| format!("{}  {}", sentence.at.replacen('T', " ", 1), sentence.text);
    lines.extend(section("Interventions", &report.interventions, sentence));
    match subject {
        Some(Subject::Place(number)) => {
            lines.extend(section(&format!("Number {number}"), &report.story, sentence))
        }
        Some(Subject::Entry(number)) => {
            lines.extend(section(&format!("Entry {number}"), &report.story, sentence))
        }
        _ => {}
    }
    lines.extend(report.receipt_agrees.then(|| "\nThe export agrees with the receipt: it has the number, and the history that the server signed.".to_owned()));
    if report.findings.count == 0 {
        let stock = match report.items.iter().any(|item| item.free() < 0) {
            true => {
                "no unit was given out that was not free, though the stock was cut below them afterwards"
            }
            false => "nothing was oversold",
        };
        lines.push(format!(
            "\nThe chain is whole, {stock}, and nobody was passed over without a reason on record."
        ));
    } else {
        lines.extend(section("Findings", &report.findings, |finding| {
            format!("line {}: {}: {}", finding.line, name_of(finding.kind), finding.detail)
        }));
    }
    lines
}

fn section<T>(title: &str, list: &Listed<T>, line: impl Fn(&T) -> String) -> Vec<String> {
    let mut lines = vec![format!("\n{title}:{}", if list.count == 0 { " none" } else { "" })];
    lines.extend(list.first.iter().map(|one| format!("  {}", line(one))));
    let left_out = list.count - list.first.len() as u64;
    lines.extend((left_out > 0).then(|| format!("  and {left_out} more")));
    lines
}

fn name_of(kind: Kind) -> &'static str {
    match kind {
        Kind::AlteredLine => "altered line",
        Kind::RemovedLine => "removed line",
        Kind::Oversell => "oversell",
        Kind::QueueJump => "queue jump",
        Kind::CutShort => "cut short",
        Kind::Draw => "wrong draw",
        Kind::Money => "money that does not add up",
        Kind::Receipt => "disagrees with the receipt",
        Kind::Contradiction => "contradiction",
    }
}
