//! Items, as buyers and the operator see them.

use vez_journal::{Amount, ItemIndex, Shared};

use super::state::{Label, Units};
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

impl Sale {
    /// The items as a buyer without a place sees them.
    pub fn public_choices(&self) -> Vec<Choice> {
        self.choices(|item| self.supply().unclaimed(item))
    }

    pub fn item(&self, item: ItemIndex) -> (Shared<Label>, Units) {
        (self.stock.label(item).clone(), *self.stock.units(item))
    }

    pub(crate) fn price_of(&self, item: ItemIndex) -> Option<Amount> {
        Some(self.settings.currency?.amount(self.stock.label(item).price?))
    }

    pub(crate) fn choices(&self, available: impl Fn(ItemIndex) -> u32) -> Vec<Choice> {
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
