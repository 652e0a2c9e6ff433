//! A waitlist's rows as they were read, for the operator to see before an import.

use ring::digest::{Context, SHA256};
use serde_json::{Value, json};
use vez_core::Wish;

use crate::Applicant;
use crate::resources::Time;

const MAX_ROWS: usize = 1_000;

/// The first rows, and a digest of them all.
pub(super) fn shown<'a>(rows: impl Iterator<Item = (u64, &'a Applicant)>) -> (Vec<Value>, String) {
    let (mut first, mut digest) = (Vec::new(), Context::new(&SHA256));
    for (line, applicant) in rows {
        let row = row(line, applicant);
        digest.update(row.to_string().as_bytes());
        first.extend((first.len() < MAX_ROWS).then_some(row));
    }
    (first, hex::encode(digest.finish()))
}

fn row(line: u64, Applicant { person, application, .. }: &Applicant) -> Value {
    let mut row = json!({
        "line": line,
        "name": person.name,
        "email": person.email,
        "phone": person.phone,
        "cpf": person.cpf,
        "account": person.account,
        "locale": person.locale,
        "joined_at": person.consent_at.map(Time),
        "priority": application.priority,
    });
    match &application.wish {
        Wish::Party { size, .. } => row["size"] = json!(size),
        Wish::Mix(items) => row["items"] = json!(items),
        Wish::AnyOf { wants, quantity, min_quantity } => {
            (row["wants"], row["quantity"], row["min_quantity"]) =
                (json!(wants), json!(quantity), json!(min_quantity));
        }
    }
    row
}
