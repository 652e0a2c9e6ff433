//! Audits a journal through its export.

use crate::Violation;

/// Exports a journal, given as each batch's time and bytes, and has the auditor check that.
pub fn audit(journal: &[(vez_core::Moment, Vec<u8>)]) -> Result<vez_audit::Report, Violation> {
    let (mut exporter, mut export) = vez_audit::Exporter::begin("sale", [0; 8], None);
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
