//! Checks a sale's exported journal against two promises: never oversold, and served in order.
//!
//! It shares no code with the rules. It has its own reading of the events' bytes and keeps its own
//! books, so a fault in the rules is not repeated here. `docs/audit.md` gives the format, and says
//! what a clean audit does and does not prove.

mod books;
mod event;
mod export;
mod line;
mod stock;
mod story;
mod waitlist;
mod wording;

use std::io::BufRead;

use serde::Serialize;

pub use export::{Exporter, Unreadable};
pub use stock::Balance;
pub use story::Subject;
pub use wording::Language;

use crate::books::Books;
use crate::export::{Next, Reader};
use crate::story::Teller;
use crate::wording::Wording;

/// Past this, findings, interventions or the lines of a story are only counted.
const MAX_LISTED: usize = 1_000;

#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub sale: String,
    pub batches: u64,
    pub events: u64,
    /// The hash of the last batch that was read.
    pub head: String,
    pub turns: u64,
    pub offers: u64,
    pub draws: Vec<CheckedDraw>,
    /// Each item's units at the end.
    pub items: Vec<Balance>,
    pub findings: Listed<Finding>,
    pub interventions: Listed<Sentence>,
    pub story: Listed<Sentence>,
}

#[derive(Debug, Serialize)]
pub struct CheckedDraw {
    /// What the sale published beforehand.
    pub hash: String,
    pub seed: String,
    pub places: u64,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    pub kind: Kind,
    /// Of the export, from 1.
    pub line: u64,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    AlteredLine,
    RemovedLine,
    Oversell,
    QueueJump,
    /// A turn, hold, offer or place was ended before its time.
    CutShort,
    Draw,
    /// An event that cannot follow from those before it.
    Contradiction,
}

#[derive(Debug, Serialize)]
pub struct Sentence {
    /// In the sale's time zone, with its offset.
    pub at: String,
    pub text: String,
}

/// The first of a list that could be very long.
#[derive(Debug, Serialize)]
pub struct Listed<T> {
    pub first: Vec<T>,
    pub count: u64,
}

impl<T> Default for Listed<T> {
    fn default() -> Self {
        Self { first: Vec::new(), count: 0 }
    }
}

impl<T> Listed<T> {
    fn add(&mut self, make: impl FnOnce() -> T) {
        self.count += 1;
        if self.first.len() < MAX_LISTED {
            self.first.push(make());
        }
    }
}

/// What is wrong with one event or line.
struct Fault(Kind, String);

impl Kind {
    fn because(self, detail: impl Into<String>) -> Fault {
        Fault(self, detail.into())
    }

    /// `Ok` if the promise `holds`.
    fn unless(self, holds: bool, detail: impl FnOnce() -> String) -> Result<(), Fault> {
        if holds { Ok(()) } else { Err(Fault(self, detail())) }
    }
}

/// Reads a whole export, and tells the story of `subject` on the way. Nothing past a break in the
/// chain can be trusted, so it stops there.
pub fn audit(
    export: impl BufRead,
    subject: Option<Subject>,
    language: Language,
) -> Result<Report, Unreadable> {
    let mut reader = Reader::open(export)?;
    let mut report = Report { sale: reader.sale.clone(), ..Report::default() };
    let (mut books, mut teller) = (Books::default(), Teller::new(subject, Wording::new(language)));
    loop {
        let (next, line) = (reader.next()?, reader.line);
        let note = |report: &mut Report, Fault(kind, detail)| {
            report.findings.add(|| Finding { kind, line, detail })
        };
        let (at, events) = match next {
            Next::Batch(at, events) => (at, events),
            Next::End => break,
            Next::Broken(fault) => {
                note(&mut report, fault);
                break;
            }
        };
        report.batches += 1;
        for event in &events {
            report.events += 1;
            teller.before(&books, at, event, &mut report);
            for fault in [books.check(at, event), books.enter(at, event, &mut report)]
                .into_iter()
                .filter_map(Result::err)
            {
                note(&mut report, fault);
            }
            teller.after(&books, at, event, &mut report);
        }
        teller.end_batch(&books, at, &mut report);
    }
    (report.head, report.items) = (hex::encode(reader.hash), books.stock.balances());
    Ok(report)
}
