//! The templates' `fairness` variable. `docs/develop/pages.md` lists the names.

use serde::Serialize;
use vez_app::PublicAudit;
use vez_app::theme::translations::number;
use vez_config::Language;

/// What the templates get as `fairness`.
#[derive(Default, Serialize)]
pub(super) struct Fairness<'a> {
    pub draw_hash: Option<String>,
    /// Once the draw is made, as is `last`.
    pub seed: Option<String>,
    pub last: Option<u32>,
    pub receipt_key: String,
    pub is_over: bool,
    pub audit: Option<Audit<'a>>,
    /// `place` or `entry`: the name of the field for a number.
    pub of: &'static str,
    pub number: Option<u32>,
    /// `None` if nobody had that number.
    pub outcome: Option<Outcome>,
    pub has_receipt: bool,
}

#[derive(Serialize)]
pub(super) struct Audit<'a> {
    pub head: &'a str,
    pub events: String,
    pub findings: u64,
    pub interventions: u64,
    /// How many took part in the last draw.
    pub drawn: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Outcome {
    pub position: Option<String>,
    pub was_served: bool,
    pub is_archived: bool,
}

impl<'a> Audit<'a> {
    pub fn new(language: Language, audit: &'a PublicAudit) -> Self {
        let report = &audit.report;
        Self {
            head: &report.head,
            events: number(language, report.events),
            findings: report.findings.count,
            interventions: report.interventions.count,
            drawn: report.draws.last().map(|draw| number(language, draw.places)),
        }
    }
}
