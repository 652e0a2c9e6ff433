//! Items, as buyers and the operator see them.

use vez_journal::{Amount, ItemIndex, LotId, QuotaSettings, Shared};

use super::{Label, Units};
use super::{Limit, Taker};
use crate::Sale;

/// An item as offered to one place.
#[derive(Clone, Debug)]
pub struct Choice {
    pub label: Shared<Label>,
    pub available: bool,
    /// Of one unit, without the fee.
    pub price: Option<Amount>,
    /// How many units this buyer could have now, up to `per_person`.
    pub units: u32,
    /// All units are sold, and not only reserved or held by other people.
    pub sold_out: bool,
}

/// An item, for the operator.
#[derive(Clone, Debug)]
pub struct ItemView {
    pub label: Shared<Label>,
    /// Without a stock of its own, `stock` is what its quotas leave for it.
    pub units: Units,
    pub has_own_stock: bool,
    /// The free units that all its quotas allow.
    pub available: u32,
    /// Why someone who came now could not have one.
    pub shortage: Option<Shortage>,
    /// The entries that can get an offer of it.
    pub entries: u64,
    pub price: Option<Amount>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shortage {
    Stock,
    /// The quota with this id is full.
    Quota(String),
    LotsEnded(String),
    /// The units are kept for the raffle's draw.
    Draw,
    /// Units are free, but places or entries come first.
    OthersWait,
}

#[derive(Clone, Debug)]
pub struct QuotaView {
    pub settings: Shared<QuotaSettings>,
    pub units: Units,
    /// See [`Event::LotChanged`](crate::Event::LotChanged).
    pub lot: usize,
    /// The units that are held or sold in each lot.
    pub taken_in_lots: Vec<u64>,
}

impl Sale {
    /// The items as a buyer without a place sees them.
    pub fn public_choices(&self) -> Vec<Choice> {
        self.choices(Taker::Unranked)
    }

    pub fn item(&self, item: ItemIndex) -> ItemView {
        let (mut units, available) = (*self.stock.units(item), self.supply().free(item));
        let has_own_stock = self.stock.has_own_stock(item);
        if !has_own_stock {
            units.stock = units.committed() + available;
        }
        ItemView {
            label: self.stock.label(item).clone(),
            units,
            has_own_stock,
            available,
            shortage: self.shortage_of(item),
            entries: self
                .waitlist
                .index()
                .by_item
                .get(&item)
                .map_or(0, |queue| queue.count_ahead(None)),
            price: self.price_of(item),
        }
    }

    pub(crate) fn quotas(&self) -> Vec<QuotaView> {
        let views = self.stock.quotas().map(|(index, quota)| {
            let lots =
                (0..).take(quota.settings.lots.len()).map(|lot| LotId { quota: index, index: lot });
            QuotaView {
                settings: quota.settings.clone(),
                units: quota.units,
                lot: quota.lot.into(),
                taken_in_lots: lots.map(|lot| self.taken_in_lot(lot)).collect(),
            }
        });
        views.collect()
    }

    /// The limit that has no unit of this item left, if one has none.
    pub(crate) fn full_limit(&self, item: ItemIndex) -> Option<Shortage> {
        Some(
            match self.stock.limits_of(item).find(|&limit| self.stock.under(limit).free() == 0)? {
                Limit::Stock(_) => Shortage::Stock,
                Limit::Quota(quota) => match self.stock.quota(quota) {
                    quota if quota.has_ended() => Shortage::LotsEnded(quota.settings.id.clone()),
                    quota => Shortage::Quota(quota.settings.id.clone()),
                },
            },
        )
    }

    fn shortage_of(&self, item: ItemIndex) -> Option<Shortage> {
        let claimed = if self.awaits_raffle() { Shortage::Draw } else { Shortage::OthersWait };
        self.full_limit(item)
            .or((self.supply().available(Taker::Unranked, item) == 0).then_some(claimed))
    }

    pub(crate) fn choices(&self, taker: Taker<'_>) -> Vec<Choice> {
        let available = self.supply().available_of_each(taker);
        let choice = |&item| {
            let units = available(item).min(self.settings.per_person);
            let available = units > 0;
            let sold_out = !available && self.supply().unsold(item) == 0;
            Choice {
                label: self.stock.label(item).clone(),
                available,
                units,
                sold_out,
                price: self.price_of(item),
            }
        };
        self.stock.listed().iter().map(choice).collect()
    }
}
