//! The result of an audit.

use roaring::RoaringBitmap;
use serde::{Deserialize, Serialize};
use vez_journal::{Actor, Amount, Currency};

/// Beyond this many, findings, interventions and story lines are counted but not listed.
const MAX_LISTED: usize = 1_000;

#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub sale: String,
    /// How many batches came before those that were read. They are in the archive.
    #[serde(skip_serializing_if = "is_zero")]
    pub archived: u64,
    pub batches: u64,
    pub events: u64,
    /// The hash of the last batch that was read.
    pub head: String,
    pub turns: u64,
    pub offers: u64,
    pub draws: Vec<CheckedDraw>,
    /// Each item's units at the end.
    pub items: Vec<Balance>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub quotas: Vec<Balance>,
    /// Only for a sale with prices.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub money: Option<Totals>,
    pub findings: Listed<Finding>,
    pub interventions: Listed<Sentence>,
    pub story: Listed<Sentence>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub receipt_agrees: bool,
    #[serde(skip)]
    pub served: Served,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// Places and entries each have their own numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Numbered {
    Place,
    Entry,
}

impl Numbered {
    pub fn name(self) -> &'static str {
        match self {
            Self::Place => "place",
            Self::Entry => "entry",
        }
    }
}

/// The numbers that were given, and those that got a turn or an offer.
#[derive(Debug, Default)]
pub struct Served {
    pub last_place: u32,
    pub last_entry: u32,
    pub places: RoaringBitmap,
    pub entries: RoaringBitmap,
    /// The places that had ended before the first batch that was read.
    pub archived: RoaringBitmap,
}

#[derive(Debug, Serialize)]
pub struct CheckedDraw {
    /// The seed's hash, which the sale published before the draw.
    pub hash: String,
    pub seed: String,
    pub of: Numbered,
    /// How many places or entries took part.
    pub places: u64,
    #[serde(skip)]
    pub order: Vec<u32>,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    pub kind: Kind,
    /// The line number in the export, from 1.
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
    /// A turn, hold, offer or place was ended before its deadline.
    CutShort,
    Draw,
    /// A price, a payment or a refund that does not add up.
    Money,
    /// The export is not the history that a visitor's receipt was given for.
    Receipt,
    /// An event that is impossible after the earlier events.
    Contradiction,
}

#[derive(Debug, Serialize)]
pub struct Sentence {
    /// In the sale's time zone, with its offset.
    pub at: String,
    pub text: String,
    /// Who caused it. Journals from before format 4 do not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<Actor>,
}

/// In minor units. Without findings, `received = orders + refunded + refunds_due`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Totals {
    pub currency: Currency,
    /// All that came by Vez's own payment methods.
    pub received: Amount,
    /// What the shop keeps of it.
    pub orders: Amount,
    pub refunded: Amount,
    pub refunds_due: Amount,
    /// The holds that the shop's own checkout sold. Vez did not see that money.
    pub sold_by_shop: Amount,
}

/// The first items of a list that could be very long, and the total count.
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
    pub(crate) fn add(&mut self, make: impl FnOnce() -> T) {
        self.count += 1;
        if self.first.len() < MAX_LISTED {
            self.first.push(make());
        }
    }
}

/// What is wrong with one event or line.
pub(crate) struct Fault(pub Kind, pub String);

impl Kind {
    pub(crate) fn because(self, detail: impl Into<String>) -> Fault {
        Fault(self, detail.into())
    }

    /// Returns `Ok` if the condition `holds`, and otherwise a fault of this kind.
    pub(crate) fn unless(self, holds: bool, detail: impl FnOnce() -> String) -> Result<(), Fault> {
        if holds { Ok(()) } else { Err(Fault(self, detail())) }
    }
}

/// One item's units. `stock + deficit = free + reserved + held + sold`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Balance {
    pub id: String,
    pub stock: i64,
    pub reserved: i64,
    pub held: i64,
    /// Includes the units that were sold before Vez.
    pub sold: i64,
    #[serde(skip)]
    pub(crate) sold_before: i64,
    #[serde(skip)]
    pub(crate) name: String,
}

impl Balance {
    /// A negative result is a deficit.
    pub fn free(&self) -> i64 {
        self.stock - self.reserved - self.held - self.sold
    }
}
