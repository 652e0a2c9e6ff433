//! Checks that a sale's items, quotas and lots agree with each other.

use vez_core::limits::MAX_QUOTA_ITEMS;
use vez_core::{QuotaSettings, Settings};

use crate::Invalid;
use crate::error::unknown;

pub(crate) fn check_quotas(sale: &Settings) -> Result<(), Invalid> {
    for (index, quota) in sale.quotas.iter().enumerate() {
        let checked = check_items(sale, quota).and_then(|()| check_lots(sale, index, quota));
        checked.map_err(|invalid| invalid.within(&format!("quotas[{index}]")))?;
    }
    let is_in_a_quota = |id| sale.quotas.iter().any(|quota| quota.items.contains(id));
    match sale.items.iter().position(|item| item.stock.is_none() && !is_in_a_quota(&item.id)) {
        Some(index) => Err(Invalid::new(
            format!("items[{index}].stock"),
            "is required, unless the item is in a quota",
        )),
        None => Ok(()),
    }
}

fn check_items(sale: &Settings, quota: &QuotaSettings) -> Result<(), Invalid> {
    if !(1..=MAX_QUOTA_ITEMS).contains(&quota.items.len()) {
        return Err(Invalid::new("items", format!("must list 1 to {MAX_QUOTA_ITEMS} items")));
    }
    let mut sold = 0;
    for (index, id) in quota.items.iter().enumerate() {
        let cause = match sale.item(id) {
            None => {
                unknown("item", id, &Vec::from_iter(sale.items.iter().map(|item| item.id.as_str())))
            }
            Some(_) if quota.items[..index].contains(id) => format!("{id:?} is listed twice"),
            Some(item) => {
                sold += u64::from(item.sold);
                continue;
            }
        };
        return Err(Invalid::new(format!("items[{index}]"), cause));
    }
    if sold > vez_core::capacity(quota).into() {
        return Err(Invalid::new(
            "size",
            format!(
                "is less than the {sold} units that its items have `sold`, or its lots add up to less"
            ),
        ));
    }
    Ok(())
}

fn check_lots(sale: &Settings, position: usize, quota: &QuotaSettings) -> Result<(), Invalid> {
    for (index, lot) in quota.lots.iter().enumerate() {
        let (earlier, is_last) = (&quota.lots[..index], index + 1 == quota.lots.len());
        let stranger = lot.prices.keys().find(|id| !quota.items.contains(id));
        let priced_twice = lot
            .prices
            .keys()
            .find(|id| sale.quotas[..position].iter().any(|other| other.prices(id)));
        let unpriced = sale.items.iter().find(|item| {
            quota.prices(&item.id) && item.price.is_none() && !lot.prices.contains_key(&item.id)
        });
        let (field, cause) = match () {
            () if lot.prices.is_empty() => (".prices", "must give the price of at least one item".to_owned()),
            () if let Some(id) = stranger => (".prices", unknown("item", id, &Vec::from_iter(quota.items.iter().map(String::as_str)))),
            () if let Some(id) = priced_twice => (".prices", format!("{id:?} already has its prices in the lots of an earlier quota")),
            () if let Some(item) = unpriced => (".prices", format!("needs {:?}, which has no price of its own", item.id)),
            () if !is_last && lot.size.is_none() && lot.until.is_none() => ("", "needs a size or an until, or the next lot would never begin".to_owned()),
            () if lot.until.is_some() && earlier.iter().any(|earlier| earlier.until >= lot.until) => (".until", "must be later than that of an earlier lot".to_owned()),
            () if is_last && lot.size.is_some() && earlier.iter().any(|earlier| earlier.size.is_none()) => {
                (".size", "cannot be set after a lot without one, since the last lot sells what the others leave".to_owned())
            }
            () if is_last && lot.size.is_some() && let Some(id) = quota.items.iter().find(|id| !quota.prices(id)) => {
                (".size", format!("cannot be set, since {id:?} takes units of this quota and is in no lot"))
            }
            () => continue,
        };
        return Err(Invalid::new(format!("lots[{index}]{field}"), cause));
    }
    Ok(())
}
