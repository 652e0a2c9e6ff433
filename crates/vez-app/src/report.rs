//! What an import did, or would do.

use serde::Serialize;
use utoipa::ToSchema;

use crate::sheets;

/// A report lists at most this many problems, and this many notes. The rest are only counted.
const MAX_REMARKS: usize = 1_000;

#[derive(Debug, Default, Serialize, ToSchema)]
pub struct Report {
    /// False after a dry run or a refusal, when the counts say what would have happened.
    pub(crate) imported: bool,
    pub(crate) added: usize,
    /// Rows that are repeats, are not waiting, or have had an entry in this sale.
    pub(crate) skipped: usize,
    /// How many of the new entries get an offer at once.
    pub(crate) offers: u32,
    pub(crate) problem_count: usize,
    /// The first 1,000, as for `notes`.
    pub(crate) problems: Vec<Remark>,
    pub(crate) note_count: usize,
    pub(crate) notes: Vec<Remark>,
    /// Only with `preview=true`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) preview: Option<Preview>,
}

/// A waitlist's file, as it was read.
#[derive(Debug, Serialize, ToSchema)]
pub struct Preview {
    pub(crate) columns: Vec<sheets::Column>,
    /// The first 1,000 that would be added, in their order.
    #[schema(value_type = Vec<Object>)]
    pub(crate) rows: Vec<serde_json::Value>,
    /// How many of the people would get no message, since no channel reaches them.
    pub(crate) untold: usize,
    /// Send it as `expect`, so that nothing is imported unless it is these rows.
    pub(crate) digest: String,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Remark {
    /// Null if it is about the whole file.
    line: Option<u64>,
    text: String,
}

pub(crate) fn first_of(mut remarks: Vec<sheets::Remark>) -> (usize, Vec<Remark>) {
    remarks.sort();
    (
        remarks.len(),
        remarks
            .into_iter()
            .take(MAX_REMARKS)
            .map(|remark| Remark { line: remark.line, text: vez_config::abridged(remark.text) })
            .collect(),
    )
}

impl Report {
    pub(crate) fn done(added: usize, skipped: usize) -> Self {
        Self { imported: true, added, skipped, ..Self::default() }
    }

    pub(crate) fn of_problems(problems: Vec<sheets::Remark>) -> Self {
        let (problem_count, problems) = first_of(problems);
        Self { problem_count, problems, ..Self::default() }
    }
}
