//! Runs an audit, over an export or over batches as they are made.

use std::io::BufRead;

use vez_journal::{Event, Moment};

use crate::books::Books;
use crate::export::{Next, Reader, Unreadable};
use crate::report::{Fault, Finding, Report};
use crate::story::{Storyteller, Subject};
use crate::translations::{Language, Translations};

/// Reads a whole export, and tells the story of `subject` on the way. Nothing past a break in the
/// chain can be trusted, so it stops there.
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

/// Checks events against its books, and enters them there.
pub struct Auditor {
    books: Books,
    storyteller: Storyteller,
    report: Report,
}

impl Auditor {
    pub fn new(subject: Option<Subject>, language: Language) -> Self {
        let storyteller = Storyteller::new(subject, Translations::new(language));
        Self { books: Books::default(), storyteller, report: Report::default() }
    }

    /// Reads the next batch. Findings will name it by `line`.
    pub fn read(&mut self, line: u64, at: Moment, events: &[Event]) {
        self.report.batches += 1;
        for event in events {
            self.report.events += 1;
            self.storyteller.before(&self.books, at, event, &mut self.report);
            let results =
                [self.books.check(at, event), self.books.enter(at, event, &mut self.report)];
            results.into_iter().filter_map(Result::err).for_each(|fault| self.note(line, fault));
            self.storyteller.after(&self.books, at, event, &mut self.report);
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
        Report { items: self.books.stock.balances(), ..self.report }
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
