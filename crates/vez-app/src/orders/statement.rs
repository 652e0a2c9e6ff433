//! Matches the lines of a bank statement with the orders that were to be paid to the shop's key.
//!
//! A line with an order's txid is recorded. Any line that needs a guess is left to the operator.

use std::collections::{BTreeMap, BTreeSet};

use ring::digest::{SHA256, digest};
use serde::Serialize;
use tokio::task::spawn_blocking;
use utoipa::ToSchema;
use vez_contact::Person;
use vez_core::{Amount, HoldNumber, HoldView, Way};
use vez_engine::{EngineError, Incarnation, SaleHandle};

use super::codes::{TXID_LENGTH, TXID_PREFIX, txid};
use super::listing::folded;
use super::{OrderFilter, order_code};
use crate::sheets::{Credit, read_statement};
use crate::{App, Code, Error};

/// Past this, doubtful lines are counted and not listed.
const MAX_LISTED: usize = 1_000;
const MAX_CANDIDATES: usize = 5;
const MAX_TEXT_CHARS: usize = 300;
/// The Central Bank's id of a Pix payment: `E`, 20 digits, and 11 letters or digits.
const END_TO_END_LENGTH: usize = 32;

#[derive(Default, Serialize, ToSchema)]
pub struct StatementReport {
    /// The lines of money that came in.
    credits: usize,
    /// Lines that paid an order now.
    paid: usize,
    /// Lines that came late, twice or with a wrong amount. They are on the list of refunds.
    to_refund: usize,
    /// Lines that were recorded earlier, or whose order was marked by hand.
    known: usize,
    /// Lines that have nothing to do with this sale's orders.
    unrelated: usize,
    doubtful_count: usize,
    /// The first thousand. To record one, post its `reference` and `amount` to an order's payments.
    doubtful: Vec<Doubtful>,
}

#[derive(Serialize, ToSchema)]
struct Doubtful {
    line: u64,
    text: String,
    /// Null if it cannot be read.
    amount: Option<Amount>,
    reference: String,
    reason: Doubt,
    /// The orders that it may be for.
    orders: Vec<Candidate>,
}

/// `maybe_known`: the order was paid by a line of another statement, which may be the same payment.
#[derive(Clone, Copy, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Doubt {
    NoTxid,
    UnreadableAmount,
    MaybeKnown,
}

#[derive(Serialize, ToSchema)]
struct Candidate {
    id: String,
    code: String,
    name: Option<String>,
}

/// The orders, under what a line may say about them.
struct Orders<'a> {
    by_txid: BTreeMap<String, &'a Order>,
    /// By their total and the buyer's first name. One that is paid may have been paid twice.
    by_total: BTreeMap<Amount, BTreeMap<String, Vec<&'a Order>>>,
    unpaid_totals: BTreeSet<Amount>,
    known_lines: BTreeSet<&'a str>,
}

impl App {
    /// It is safe to import a statement twice, or two that overlap.
    pub async fn import_statement(
        &self,
        sale: &SaleHandle,
        file: bytes::Bytes,
    ) -> Result<StatementReport, Error> {
        let credits = spawn_blocking(move || read_statement(&file).map(with_references))
            .await
            .map_err(|_| EngineError::Interrupted)?;
        let credits = credits.map_err(|remark| {
            let line = remark.line.map(|line| format!("line {line}: ")).unwrap_or_default();
            Error::new(
                Code::InvalidRequest,
                format!("the statement cannot be read: {line}{}", remark.text),
            )
        })?;
        let (all, _) =
            self.find_orders(sale, &OrderFilter::default(), HoldNumber(0), usize::MAX).await?;
        let (orders, in_file) = (
            Orders::new(sale.incarnation(), &all),
            BTreeSet::from_iter(credits.iter().map(|(_, reference)| reference.as_str())),
        );
        let mut report = StatementReport { credits: credits.len(), ..StatementReport::default() };
        let mut refunds_before = BTreeMap::new();
        for (credit, reference) in &credits {
            let (reason, candidates) = match (orders.named_in(&credit.text), &credit.amount) {
                _ if orders.known_lines.contains(reference.as_str()) => {
                    report.known += 1;
                    continue;
                }
                (Some(order), Err(_)) => (Doubt::UnreadableAmount, vec![order]),
                (Some(order), Ok(_)) if may_be_known(&order.0, reference, &in_file) => {
                    (Doubt::MaybeKnown, vec![order])
                }
                (Some((hold, _)), &Ok(amount)) => {
                    let after =
                        self.record_transfer(sale, hold.number, reference.clone(), amount).await?;
                    let before = refunds_before
                        .insert(hold.number, refund_count(&after))
                        .unwrap_or_else(|| refund_count(hold));
                    match (refund_count(&after) > before, hold.payment.is_some()) {
                        (true, _) => report.to_refund += 1,
                        (false, true) => report.known += 1,
                        (false, false) => report.paid += 1,
                    }
                    continue;
                }
                (None, Ok(amount))
                    if !has_a_txid(&credit.text)
                        && let found = orders.paid_by_name(*amount, &credit.text)
                        && (!found.is_empty() || orders.unpaid_totals.contains(amount)) =>
                {
                    (Doubt::NoTxid, found)
                }
                (None, Err(text)) if text.contains(|c: char| c.is_ascii_digit()) => {
                    (Doubt::UnreadableAmount, Vec::new())
                }
                (None, _) => {
                    report.unrelated += 1;
                    continue;
                }
            };
            report.doubtful_count += 1;
            if report.doubtful.len() < MAX_LISTED {
                let orders = candidates
                    .into_iter()
                    .map(|order| self.candidate(sale.incarnation(), order))
                    .collect();
                let (text, amount) = (
                    credit.text.chars().take(MAX_TEXT_CHARS).collect(),
                    credit.amount.clone().ok(),
                );
                report.doubtful.push(Doubtful {
                    line: credit.line,
                    text,
                    amount,
                    reference: reference.clone(),
                    reason,
                    orders,
                });
            }
        }
        Ok(report)
    }

    fn candidate(&self, sale: Incarnation, (hold, buyer): &(HoldView, Person)) -> Candidate {
        Candidate {
            id: self.tokens().hold_id(sale, hold.number),
            code: order_code(sale, hold.number),
            name: buyer.name.clone(),
        }
    }
}

impl<'a> Orders<'a> {
    fn new(sale: Incarnation, all: &'a [(HoldView, Person)]) -> Self {
        let mut orders = Self {
            by_txid: BTreeMap::new(),
            by_total: BTreeMap::new(),
            unpaid_totals: BTreeSet::new(),
            known_lines: BTreeSet::new(),
        };
        for found in all {
            let (hold, buyer) = found;
            let Some(order) = &hold.order else { continue };
            orders.known_lines.extend(order.statement_lines.iter().map(|line| line.0.as_str()));
            if order.charges.iter().all(|charge| charge.way != Way::PixKey) {
                continue;
            }
            orders.by_txid.insert(txid(sale, hold.number), found);
            if hold.payment.is_none() {
                orders.unpaid_totals.insert(order.total);
            }
            let first_name = words(buyer.name.as_deref().unwrap_or_default()).into_iter().next();
            orders
                .by_total
                .entry(order.total)
                .or_default()
                .entry(first_name.unwrap_or_default())
                .or_default()
                .push(found);
        }
        orders
    }

    fn named_in(&self, text: &str) -> Option<&'a (HoldView, Person)> {
        let text = text.to_ascii_uppercase();
        text.match_indices(TXID_PREFIX)
            .find_map(|(at, _)| self.by_txid.get(text.get(at..at + TXID_LENGTH)?).copied())
    }

    /// The orders of this amount whose buyer's first name is in the line, the likeliest first.
    fn paid_by_name(&self, amount: Amount, text: &str) -> Vec<&'a (HoldView, Person)> {
        let said = BTreeSet::from_iter(words(text));
        let mut found = Vec::from_iter(
            said.iter().filter_map(|word| self.by_total.get(&amount)?.get(word)).flatten().copied(),
        );
        found.sort_by_cached_key(|(hold, buyer)| {
            let name = words(buyer.name.as_deref().unwrap_or_default());
            (
                std::cmp::Reverse(name.iter().filter(|word| said.contains(*word)).count()),
                hold.payment.is_some(),
            )
        });
        found.truncate(MAX_CANDIDATES);
        found
    }
}

/// Whether the line names an order of some sale.
fn has_a_txid(text: &str) -> bool {
    text.split(|c: char| !c.is_ascii_alphanumeric())
        .any(|word| word.len() == TXID_LENGTH && word.starts_with(TXID_PREFIX))
}

/// One payment has other words in a bank's OFX than in its CSV. Only two ids of the Central Bank,
/// or two lines of one file, are sure to be two payments.
fn may_be_known(hold: &HoldView, reference: &str, in_file: &BTreeSet<&str>) -> bool {
    let earlier =
        hold.order.iter().flat_map(|order| &order.statement_lines).map(|line| line.0.as_str());
    earlier
        .filter(|line| !in_file.contains(line))
        .any(|line| !(is_end_to_end(line) && is_end_to_end(reference)))
}

fn refund_count(hold: &HoldView) -> usize {
    hold.refunds.len()
}

/// Gives each line the id under which the journal keeps it. A line has its payer's name, so the id
/// is the Central Bank's, or else a hash. Equal lines are numbered, because each is a payment.
fn with_references(credits: Vec<Credit>) -> Vec<(Credit, String)> {
    let mut seen = BTreeMap::new();
    let with_reference = |credit: Credit| {
        let bank_id = credit
            .text
            .split(|c: char| !c.is_ascii_alphanumeric())
            .find(|word| is_end_to_end(word));
        let reference = bank_id.map(str::to_owned).unwrap_or_else(|| {
            let hash = digest(
                &SHA256,
                format!("{:?} {}", credit.amount, words(&credit.text).join(" ")).as_bytes(),
            );
            let hash = hex::encode(&hash.as_ref()[..10]);
            format!(
                "bank-{hash}-{}",
                seen.entry(hash.clone()).and_modify(|count| *count += 1).or_insert(1_u32)
            )
        });
        (credit, reference)
    };
    credits.into_iter().map(with_reference).collect()
}

fn is_end_to_end(word: &str) -> bool {
    let bytes = word.as_bytes();
    bytes.len() == END_TO_END_LENGTH
        && bytes[0] == b'E'
        && bytes[1..21].iter().all(u8::is_ascii_digit)
}

fn words(text: &str) -> Vec<String> {
    folded(text)
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// A hold and its buyer.
type Order = (HoldView, Person);
