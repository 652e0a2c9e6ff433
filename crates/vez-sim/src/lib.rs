//! Plays seeded crowds against the rules, in virtual time, and checks the promises.
//!
//! A run has visitors who poll, choose, dither and vanish, entries that accept, decline
//! and miss, a shop whose payments come twice and
//! late, an operator who meddles, and crashes that lose the step in flight. A ledger that knows
//! only the journal checks each step as it is stored, and the auditor has the last word.

mod actors;
pub mod contest;
mod ledger;
mod scenario;
mod world;

pub use ledger::Violation;
pub use world::{Planted, Report, run};

/// Exports a journal, given as each batch's time and bytes, and has the auditor check that.
pub fn audit(journal: &[(vez_core::Moment, Vec<u8>)]) -> Result<vez_audit::Report, Violation> {
    let (mut exporter, mut export) = vez_audit::Exporter::begin("sale", [0; 8]);
    for (at, bytes) in journal {
        export.extend(exporter.batch(at.0, bytes).expect("the auditor knows every event"));
    }
    export.extend(exporter.end());
    let report =
        vez_audit::audit(&export[..], None, Default::default()).expect("it reads its own export");
    match report.findings.first.first() {
        Some(finding) => Err(Violation::Audited(format!("{finding:?}"))),
        None => Ok(report),
    }
}
