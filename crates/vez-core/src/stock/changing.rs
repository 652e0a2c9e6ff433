//! Changing what is on sale: settings, restocks, returns and cuts.

use vez_journal::{Event, ItemIndex, ItemQuantity, Lot, Outcome, QuotaSettings, Settings, Shared};

use super::Units;
use super::quota::{Quota, capacity};
use crate::Refusal;
use crate::Sale;
use crate::command::Decision;
use crate::limits::{MAX_ITEMS, MAX_ITEMS_EVER, MAX_QUOTAS_EVER, MAX_STOCK};

impl Sale {
    /// The current settings, with each item's live `stock` and `sold`.
    pub fn settings(&self) -> Settings {
        let mut settings = (*self.settings).clone();
        for (item, &index) in settings.items.iter_mut().zip(self.stock.listed()) {
            let units = self.stock.units(index);
            (item.stock, item.sold) = (item.stock.and(Some(units.stock)), units.sold_before);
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
        self.require_draw_stays(&settings)?;
        self.require_same_kind(&settings)?;
        if settings.is_hosted() {
            self.require_parties_fit("items", &settings)?;
        }
        self.require_quotas_fit(&settings)?;
        let (items, mut delisted) = (settings.items_by_id(), 0);
        for (label, units) in self.stock.ever_listed() {
            if let Some(item) = items.get(label.id.as_str()) {
                let after = Units {
                    stock: item.stock.unwrap_or(MAX_STOCK),
                    sold_before: item.sold,
                    ..*units
                };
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

    /// A quota cannot be cut below its units in use, and a lot that has begun keeps its position.
    fn require_quotas_fit(&self, settings: &Settings) -> Result<(), Refusal> {
        let (items, mut ever) = (settings.items_by_id(), self.stock.ever_listed_quotas().count());
        for (position, new) in settings.quotas.iter().enumerate() {
            let units = new.items.iter().filter_map(|id| items.get(id.as_str())).map(|item| {
                let known = self.stock.find(&item.id).map(|item| *self.stock.units(item));
                Units { sold_before: item.sold, ..known.unwrap_or_default() }
            });
            let after = Units::sum(capacity(new), units);
            if after.deficit() > 0 {
                let (quota, committed) = (new.id.clone(), after.committed());
                return Err(Refusal::QuotaCommitted { quota, committed, size: after.stock });
            }
            let mut known = self.stock.ever_listed_quotas().map(|(_, quota)| quota);
            match known.find(|quota| quota.settings.id == new.id) {
                Some(old) if !keeps_begun_lots(old, new) => {
                    let cause =
                        "a lot that has begun cannot be removed or moved, though it can be changed";
                    return Err(Refusal::invalid(format!("quotas[{position}].lots"), cause));
                }
                Some(old) if let Some(id) = self.item_taken_out(old, new) => {
                    let cause = format!(
                        "must keep {id:?}, since units of it are in use. To stop selling it, set its stock"
                    );
                    return Err(Refusal::invalid(format!("quotas[{position}].items"), cause));
                }
                Some(_) => {}
                None if self.restarts_lots(new) => {
                    let cause = "cannot change once a lot has been in use, since the lots would start again";
                    return Err(Refusal::invalid(format!("quotas[{position}].id"), cause));
                }
                None => ever += 1,
            }
        }
        if ever > MAX_QUOTAS_EVER {
            return Err(Refusal::limit(
                "the number of quota ids that a sale ever uses",
                MAX_QUOTAS_EVER as u64,
            ));
        }
        Ok(())
    }

    /// An item that would take its units in use out of the quota, so that they could be sold again.
    fn item_taken_out(&self, old: &Quota, new: &QuotaSettings) -> Option<&str> {
        let in_use = old.items.iter().filter(|&&item| self.stock.units(item).committed() > 0);
        in_use
            .map(|&item| self.stock.label(item).id.as_str())
            .find(|&id| new.items.iter().all(|kept| kept != id))
    }

    /// Whether a quota with a new id would price items whose lots are under way.
    fn restarts_lots(&self, new: &QuotaSettings) -> bool {
        self.stock.quotas().any(|(_, old)| {
            old.units.held + old.units.sold_here > 0
                && new.items.iter().any(|id| new.prices(id) && old.settings.prices(id))
        })
    }

    fn require_own_stock(&self, item: ItemIndex) -> Result<(), Refusal> {
        let cause = "has no stock of its own; change the size of its quota in the settings";
        self.stock.has_own_stock(item).then_some(()).ok_or_else(|| Refusal::invalid("item", cause))
    }

    pub(crate) fn restock(&self, id: &str, quantity: u32) -> Decision {
        let amount = self.amount(id, quantity)?;
        self.require_own_stock(amount.item)?;
        if self.stock.units(amount.item).stock.saturating_add(quantity) > MAX_STOCK {
            return Err(Refusal::invalid(
                "quantity",
                format!("an item's stock is limited to {MAX_STOCK}"),
            ));
        }
        self.require_few_reusable("quantity", quantity)?;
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
        self.require_own_stock(item)?;
        if stock > MAX_STOCK {
            return Err(Refusal::invalid("stock", format!("must be at most {MAX_STOCK}")));
        }
        let units = self.stock.units(item);
        self.require_few_reusable("stock", stock.saturating_sub(units.stock))?;
        if self.settings.is_hosted() && !force {
            let mut new = self.settings();
            new.items
                .iter_mut()
                .filter(|item| item.id == id)
                .for_each(|item| item.stock = Some(stock));
            self.require_parties_fit("stock", &new)?;
        }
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

/// Lots are counted by their position. A quota may also stop having lots.
fn keeps_begun_lots(old: &Quota, new: &QuotaSettings) -> bool {
    let begun = old.settings.lots.iter().take(usize::from(old.lot) + 1).enumerate();
    let stays = |(position, lot): (usize, &Lot)| {
        let now_at = new.lots.iter().position(|new| new.name == lot.name);
        position < new.lots.len() && now_at.is_none_or(|now_at| now_at == position)
    };
    let is_unused = old.lot == 0 && old.units.held + old.units.sold_here == 0;
    new.lots.is_empty() || is_unused || begun.into_iter().all(stays)
}
