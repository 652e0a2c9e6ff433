//! Capacity that several items share.

use minicbor::{Decode, Encode};
use vez_journal::{ItemIndex, QuotaIndex, QuotaSettings, Shared};

use super::Units;

/// One bound on the units that can be taken. An item is under its own stock and each of its quotas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Stock(ItemIndex),
    Quota(QuotaIndex),
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Quota {
    #[n(0)] pub settings: Shared<QuotaSettings>,
    /// Empty once the quota is removed.
    #[n(1)] pub items: Vec<ItemIndex>,
    /// The sum of its items' units. `stock` is the quota's [`capacity`].
    #[n(2)] pub units: Units,
    /// See [`Event::LotChanged`](crate::Event::LotChanged).
    #[n(3)] pub lot: u8,
}

impl Quota {
    /// Whether the time of its last lot has passed.
    pub fn has_ended(&self) -> bool {
        (1..=usize::from(self.lot)).contains(&self.settings.lots.len())
    }

    /// The lot to go on from with `new` settings. One that has ended comes back if they extend it.
    pub(super) fn lot_under(&self, new: &QuotaSettings) -> u8 {
        fn is_raised<T: Ord>(old: Option<T>, new: Option<T>) -> bool {
            old.is_some() && (new.is_none() || new > old)
        }
        let mut ended = (0..self.lot).zip(self.settings.lots.iter().zip(&new.lots));
        let extended = ended.find(|(_, (old, new))| {
            is_raised(old.size, new.size) || is_raised(old.until, new.until)
        });
        extended.map_or(self.lot, |(index, _)| index)
    }

    /// The units as the rules count them. A quota that has ended has nothing more to give.
    pub fn on_sale(&self) -> Units {
        Units { stock: if self.has_ended() { 0 } else { self.units.stock }, ..self.units }
    }
}

/// The quota's size, or what its lots add up to if that is less. The last lot also sells what the
/// earlier ones left, and the units that come back.
pub fn capacity(quota: &QuotaSettings) -> u32 {
    let in_lots = quota.lots.iter().map(|lot| lot.size.unwrap_or(u32::MAX));
    in_lots.reduce(u32::saturating_add).map_or(quota.size, |sum| sum.min(quota.size))
}
