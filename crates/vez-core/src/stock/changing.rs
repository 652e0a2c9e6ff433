//! Changing what is on sale: settings, restocks, returns and cuts.

use vez_journal::{Event, ItemQuantity, Outcome, Settings, Shared};

use super::state::Units;
use crate::Refusal;
use crate::Sale;
use crate::command::Decision;
use crate::limits::{MAX_ITEMS, MAX_ITEMS_EVER, MAX_STOCK};

impl Sale {
    /// The current settings, with each item's live `stock` and `sold`.
    pub fn settings(&self) -> Settings {
        let mut settings = (*self.settings).clone();
        for (item, &index) in settings.items.iter_mut().zip(self.stock.listed()) {
            let units = self.stock.units(index);
            (item.stock, item.sold) = (units.stock, units.sold_before);
        }
        settings
    }

    pub(crate) fn configure(&self, settings: Settings) -> Decision {
        if settings == self.settings() {
            return Ok((Outcome::Sale, Vec::new()));
        }
        if settings.items.len() > MAX_ITEMS {
            return Err(Refusal::limit("the number of items", MAX_ITEMS as u64));
        }
        if settings.currency != self.settings.currency && self.holds.index().orders.count > 0 {
            return Err(Refusal::invalid(
                "currency",
                "cannot change once the sale has holds with a price",
            ));
        }
        let mut delisted = 0;
        for (label, units) in self.stock.ever_listed() {
            if let Some(item) = settings.item(&label.id) {
                let after = Units { stock: item.stock, sold_before: item.sold, ..*units };
                refuse_new_deficit(&label.id, units, &after)?;
            } else {
                // An item with a deficit cannot be removed, because that would hide the deficit.
                let after = Units { stock: 0, sold_before: 0, ..*units };
                refuse_new_deficit(&label.id, &Units::default(), &after)?;
                delisted += 1;
            }
        }
        if delisted + settings.items.len() > MAX_ITEMS_EVER {
            return Err(Refusal::limit(
                "the number of item ids that a sale ever uses",
                MAX_ITEMS_EVER as u64,
            ));
        }
        Ok((Outcome::Sale, vec![Event::Configured { settings: Shared::new(settings) }]))
    }

    pub(crate) fn restock(&self, id: &str, quantity: u32) -> Decision {
        let amount = self.amount(id, quantity)?;
        if self.stock.units(amount.item).stock.saturating_add(quantity) > MAX_STOCK {
            return Err(Refusal::invalid(
                "quantity",
                format!("an item's stock is limited to {MAX_STOCK}"),
            ));
        }
        Ok((Outcome::Item(amount.item), vec![Event::Restocked { amount }]))
    }

    pub(crate) fn return_units(&self, id: &str, quantity: u32) -> Decision {
        let amount = self.amount(id, quantity)?;
        let outstanding = self.stock.units(amount.item).sold_before;
        if quantity > outstanding {
            let cause = format!(
                "only {outstanding} units sold before Vez are still out; units sold through Vez come back by cancelling their hold"
            );
            return Err(Refusal::invalid("quantity", cause));
        }
        Ok((Outcome::Item(amount.item), vec![Event::Returned { amount }]))
    }

    pub(crate) fn set_stock(&self, id: &str, stock: u32, force: bool) -> Decision {
        let item = self.stock.item_named("item", id)?;
        if stock > MAX_STOCK {
            return Err(Refusal::invalid("stock", format!("must be at most {MAX_STOCK}")));
        }
        let units = self.stock.units(item);
        if !force {
            refuse_new_deficit(id, units, &Units { stock, ..*units })?;
        }
        Ok((
            Outcome::Item(item),
            Vec::from_iter((stock != units.stock).then_some(Event::StockSet { item, stock })),
        ))
    }

    fn amount(&self, id: &str, quantity: u32) -> Result<ItemQuantity, Refusal> {
        let item = self.stock.item_named("item", id)?;
        if quantity == 0 {
            return Err(Refusal::invalid("quantity", "must be at least 1"));
        }
        Ok(ItemQuantity { item, quantity })
    }
}

fn refuse_new_deficit(id: &str, before: &Units, after: &Units) -> Result<(), Refusal> {
    if after.deficit() > before.deficit() {
        return Err(Refusal::StockCommitted {
            item: id.to_owned(),
            committed: after.committed(),
            stock: after.stock,
        });
    }
    Ok(())
}
