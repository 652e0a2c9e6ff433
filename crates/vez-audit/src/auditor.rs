//! Runs an audit, on an export or on batches as they are produced.

use std::io::BufRead;

use vez_journal::{Event, Moment};

use crate::books::Books;
use crate::export::{Next, Reader, Unreadable};
use crate::money::Money;
use crate::report::{Fault, Finding, Report};
use crate::story::{Storyteller, Subject};
use crate::translations::{Language, Translations};

/// Audits a whole export, and builds the story of `subject`. It stops at a break in the hash chain,
/// since nothing after that can be trusted.
pub fn audit(
    export: impl BufRead,
    subject: Option<Subject>,
    language: Language,
) -> Result<Report, Unreadable> {
    let (mut reader, mut auditor) = (Reader::open(export)?, Auditor::new(subject, language));
    loop {
        match reader.next()? {
            Next::Batch(at, events) => auditor.read(reader.line, at, &events),
            Next::End => break,
            Next::Broken(fault) => {
                auditor.note(reader.line, fault);
                break;
            }
        }
    }
    Ok(Report { sale: reader.sale, head: hex::encode(reader.hash), ..auditor.finish() })
}

/// Checks each event against the books, and then records it in the books.
pub struct Auditor {
    books: Books,
    money: Money,
    storyteller: Storyteller,
    report: Report,
}

impl Auditor {
    pub fn new(subject: Option<Subject>, language: Language) -> Self {
        let storyteller = Storyteller::new(subject, Translations::new(language));
        Self {
            books: Books::default(),
            money: Money::default(),
            storyteller,
            report: Report::default(),
        }
    }

    /// Audits the next batch. Findings refer to the batch by `line`.
    pub fn read(&mut self, line: u64, at: Moment, events: &[Event]) {
        self.report.batches += 1;
        for event in events {
            self.report.events += 1;
            self.storyteller.before(&self.books, at, event, &mut self.report);
            let results = [
                self.money.read(&self.books, event),
                self.books.check(at, event),
                self.books.record(at, event, &mut self.report),
            ];
            results.into_iter().filter_map(Result::err).for_each(|fault| self.note(line, fault));
            self.storyteller.after(&self.books, at, event, &mut self.report);
        }
        if let Err(fault) = self.money.end_batch() {
            self.note(line, fault);
        }
        self.storyteller.end_batch(&self.books, at, &mut self.report);
    }

    pub fn books(&self) -> &Books {
        &self.books
    }

    pub fn findings(&self) -> &[Finding] {
        &self.report.findings.first
    }

    pub fn finish(self) -> Report {
        Report { items: self.books.stock.balances(), money: self.money.totals, ..self.report }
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
