//! Runs an audit, on an export or on batches as they are produced.

use std::io::BufRead;

use vez_journal::{Event, EventBatch, Moment};

use crate::books::Books;
use crate::export::{Next, Reader, Unreadable};
use crate::money::Money;
use crate::receipt::Receipt;
use crate::report::{Fault, Finding, Kind, Numbered, Report, Served};
use crate::story::{Storyteller, Subject};
use crate::translations::{Language, Translations};

/// Audits a whole export, and builds the story of `subject`. It stops at a break in the hash chain,
/// since nothing after that can be trusted.
pub fn audit(
    export: impl BufRead,
    subject: Option<Subject>,
    language: Language,
) -> Result<Report, Unreadable> {
    run(export, Auditor::new(subject, language), None)
}

/// Like [`audit`], for the receipt's number. It is a finding if the export disagrees with the receipt.
pub fn audit_receipt(
    export: impl BufRead,
    receipt: &Receipt,
    language: Language,
) -> Result<Report, Unreadable> {
    run(export, Auditor::new(Some(receipt.subject()), language), Some(receipt))
}

fn run(
    export: impl BufRead,
    mut auditor: Auditor,
    mut receipt: Option<&Receipt>,
) -> Result<Report, Unreadable> {
    let mut reader = Reader::open(export)?;
    (auditor.report.archived, auditor.awaits_checkpoint) = (reader.batches, reader.batches > 0);
    if let Some(own) = receipt {
        own.require_about(&reader.header, reader.batches)?;
    }
    loop {
        match reader.next()? {
            Next::Batch(at, events) => auditor.read(reader.line, at, &events),
            Next::End => break,
            Next::Broken(fault) => {
                auditor.note(reader.line, fault);
                break;
            }
        }
        if let Some(own) = receipt.take_if(|own| own.batch == reader.batches) {
            match own.compare(&reader.header, reader.hash, auditor.books.last(own.of)) {
                Ok(()) => auditor.report.receipt_agrees = true,
                Err(fault) => auditor.note(reader.line, fault),
            }
        }
    }
    if let Some(own) = receipt {
        let detail =
            format!("the receipt is of batch {}, which the export does not reach", own.batch);
        auditor.note(reader.line, Kind::Receipt.because(detail));
    }
    Ok(Report { sale: reader.header.sale, head: hex::encode(reader.hash), ..auditor.finish() })
}

/// Checks each event against the books, and then records it in the books.
pub struct Auditor {
    books: Books,
    money: Money,
    storyteller: Storyteller,
    report: Report,
    /// The events before the first checkpoint are audited with the archive.
    awaits_checkpoint: bool,
}

impl Auditor {
    pub fn new(subject: Option<Subject>, language: Language) -> Self {
        let storyteller = Storyteller::new(subject, Translations::new(language));
        Self {
            books: Books::default(),
            money: Money::default(),
            storyteller,
            report: Report::default(),
            awaits_checkpoint: false,
        }
    }

    /// Audits the next batch. Findings refer to the batch by `line`.
    pub fn read(&mut self, line: u64, at: Moment, events: &EventBatch) {
        self.report.batches += 1;
        let is_archived = std::mem::take(&mut self.awaits_checkpoint);
        let first = events.iter().position(Event::is_beginning).filter(|_| is_archived);
        for (actor, event) in events.with_actors().skip(first.unwrap_or(0)) {
            self.storyteller.actor = actor;
            self.read_event(line, at, event);
        }
        if let Err(fault) = self.money.end_batch() {
            self.note(line, fault);
        }
        self.storyteller.end_batch(&self.books, at, &mut self.report);
    }

    /// Audits one event, without the checks that need the whole batch.
    pub fn read_event(&mut self, line: u64, at: Moment, event: &Event) {
        self.report.events += 1;
        self.storyteller.before(&self.books, at, event, &mut self.report);
        let is_first = self.report.events == 1;
        let is_checkpoint = matches!(event, Event::Checkpoint { .. });
        let results = [
            Kind::Contradiction.unless(
                !is_first || is_checkpoint == (self.report.archived > 0),
                || {
                    "a journal begins with a checkpoint if it follows an archive, and only then"
                        .to_owned()
                },
            ),
            self.money.read(event),
            self.books.check(at, event),
            self.books.record(at, event, &mut self.report),
        ];
        results.into_iter().filter_map(Result::err).for_each(|fault| self.note(line, fault));
        self.storyteller.after(&self.books, at, event, &mut self.report);
    }

    pub fn books(&self) -> &Books {
        &self.books
    }

    pub fn findings(&self) -> &[Finding] {
        &self.report.findings.first
    }

    pub fn finish(self) -> Report {
        Report {
            served: Served {
                last_place: self.books.last(Numbered::Place),
                last_entry: self.books.last(Numbered::Entry),
                ..self.report.served
            },
            quotas: self.books.stock.quota_balances(),
            items: self.books.stock.balances(),
            money: self.money.totals,
            ..self.report
        }
    }

    fn note(&mut self, line: u64, Fault(kind, detail): Fault) {
        self.report.findings.add(|| Finding { kind, line, detail });
    }
}

impl std::fmt::Debug for Auditor {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.report.fmt(formatter)
    }
}
