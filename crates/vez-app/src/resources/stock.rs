//! Items and quotas, as JSON for the operator.

use serde::Serialize;
use utoipa::ToSchema;
use vez_core::{Amount, ItemView, QuotaView, Shortage, WaitReason};

use super::{ItemUnits, Time};

/// What stands between an item and a new buyer, or between an entry and an offer.
#[derive(Serialize, ToSchema)]
pub struct Cause {
    code: CauseCode,
    /// The quota's id, with `quota_full` and `lots_ended`.
    quota: Option<String>,
}

/// Why an item cannot be had, or an entry has no offer. More codes may be added.
///
/// - `no_stock`: The item's own stock is all reserved, held or sold. Restock it.
/// - `quota_full`: The quota that `quota` names is all reserved, held or sold. Raise its `size`.
/// - `lots_ended`: The `until` of that quota's last lot has passed. Move that time, or add a lot.
/// - `draw`: The units are kept for a raffle's draw.
/// - `others_first`: Units are free, but places or entries that are ahead can take them.
/// - `unconfirmed`: The person has not confirmed the entry. Send its link again.
/// - `delayed`: The entry is waiting out a delay for bots.
/// - `unreachable`: None of the entry's addresses could take its last offer. Retry it.
/// - `at_limit`: The person has all that `per_person` allows.
/// - `sending`: The entry has units, and its offer waits for `offer_rate` or for a pause to end.
/// - `missed`: The entry let an offer of these units pass. Retry it.
/// - `too_few_units`: Units are free or saved for the entry, but fewer than it needs.
/// - `not_serving`: The sale is paused or not open, or its waitlist is off.
#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum CauseCode {
    NoStock,
    QuotaFull,
    LotsEnded,
    Draw,
    OthersFirst,
    Unconfirmed,
    Delayed,
    Unreachable,
    AtLimit,
    Sending,
    Missed,
    TooFewUnits,
    NotServing,
}

impl From<Shortage> for Cause {
    fn from(shortage: Shortage) -> Self {
        let (code, quota) = match shortage {
            Shortage::Stock => (CauseCode::NoStock, None),
            Shortage::Quota(id) => (CauseCode::QuotaFull, Some(id)),
            Shortage::LotsEnded(id) => (CauseCode::LotsEnded, Some(id)),
            Shortage::Draw => (CauseCode::Draw, None),
            Shortage::OthersWait => (CauseCode::OthersFirst, None),
        };
        Self { code, quota }
    }
}

impl From<WaitReason> for Cause {
    fn from(reason: WaitReason) -> Self {
        let code = match reason {
            WaitReason::NoUnits(shortage) => return shortage.into(),
            WaitReason::Unconfirmed => CauseCode::Unconfirmed,
            WaitReason::Draw => CauseCode::Draw,
            WaitReason::Delayed => CauseCode::Delayed,
            WaitReason::Unreachable => CauseCode::Unreachable,
            WaitReason::AtLimit => CauseCode::AtLimit,
            WaitReason::Sending => CauseCode::Sending,
            WaitReason::Missed => CauseCode::Missed,
            WaitReason::TooFewUnits => CauseCode::TooFewUnits,
            WaitReason::NotServing => CauseCode::NotServing,
            WaitReason::OthersFirst => CauseCode::OthersFirst,
        };
        Self { code, quota: None }
    }
}

/// What can be had of an item, and who wants it.
#[derive(Serialize, ToSchema)]
pub struct ItemSupply {
    /// The free units that all its quotas allow.
    available: u32,
    /// If not, its `stock` is what its quotas leave for it.
    has_own_stock: bool,
    /// Why someone who came now could not have one.
    unavailable: Option<Cause>,
    /// The entries that can get an offer of it. Unconfirmed ones are not counted.
    entries: u64,
    /// Of the next unit, in minor units.
    price: Option<Amount>,
}

impl From<ItemView> for ItemSupply {
    fn from(ItemView { available, has_own_stock, shortage, entries, price, .. }: ItemView) -> Self {
        Self { available, has_own_stock, unavailable: shortage.map(Into::into), entries, price }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Quota {
    /// `stock` is its size, or what its lots add up to if that is less.
    units: ItemUnits,
    items: Vec<String>,
    lots: Vec<QuotaLot>,
}

#[derive(Serialize, ToSchema)]
struct QuotaLot {
    name: String,
    state: LotState,
    size: Option<u32>,
    until: Option<Time>,
    /// The units that are held or sold at its prices.
    taken: u64,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum LotState {
    Ended,
    Current,
    ToCome,
}

impl From<QuotaView> for Quota {
    fn from(view: QuotaView) -> Self {
        let lots = view.settings.lots.iter().zip(view.taken_in_lots).enumerate().map(
            |(index, (lot, taken))| {
                let state = match index.cmp(&view.lot) {
                    std::cmp::Ordering::Less => LotState::Ended,
                    std::cmp::Ordering::Equal => LotState::Current,
                    std::cmp::Ordering::Greater => LotState::ToCome,
                };
                QuotaLot {
                    name: lot.name.clone(),
                    state,
                    size: lot.size,
                    until: lot.until.map(Time),
                    taken,
                }
            },
        );
        Self { lots: lots.collect(), units: view.units.into(), items: view.settings.items.clone() }
    }
}
