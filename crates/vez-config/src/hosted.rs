//! The settings of a sale whose items are reusable.

use vez_core::limits::{MAX_REUSABLE_ITEMS, MAX_REUSABLE_UNITS};
use vez_core::{ItemSettings, OpeningHours, Settings, Span};

use crate::{Config, Invalid};

/// How long a party has to show up. It is near, and others are waiting.
const TIME_TO_SHOW_UP: Span = Span::minutes(5);

const DAY: u16 = 24 * 60;

impl Config {
    /// What the file's `defaults` say about selling does not apply to a hosted sale.
    pub(crate) fn hosted_defaults(&self) -> Settings {
        let mut sale = self.defaults.clone();
        (sale.currency, sale.fee, sale.shipping, sale.payments, sale.checkout_url) =
            Default::default();
        (sale.identity, sale.invite_only, sale.quotas, sale.tickets, sale.lobby_opens_at) =
            Default::default();
        let waitlist = &mut sale.waitlist;
        (waitlist.confirm, waitlist.quiet_hours, waitlist.draw_at) = Default::default();
        (waitlist.enabled, waitlist.offer_time, waitlist.max_skips) = (true, TIME_TO_SHOW_UP, 0);
        sale.line.enabled = false;
        sale
    }
}

pub(crate) fn check_hosting(sale: &Settings) -> Result<(), Invalid> {
    for (index, item) in sale.items.iter().enumerate() {
        check_item(sale, item).map_err(|invalid| invalid.within(&format!("items[{index}]")))?;
    }
    if !sale.is_hosted() {
        return sale.hours.as_ref().map_or(Ok(()), |_| {
            Err(Invalid::new("hours", "is only for a sale with reusable items"))
        });
    }
    let for_selling = [
        ("line", sale.line.enabled),
        ("currency", sale.currency.is_some()),
        ("checkout_url", sale.checkout_url.is_some()),
        ("quotas", !sale.quotas.is_empty()),
        ("tickets", sale.has_tickets()),
        ("identity", sale.identity.is_asked()),
        ("invite_only", sale.invite_only),
        ("waitlist.confirm", sale.waitlist.confirm),
        ("waitlist.quiet_hours", sale.waitlist.quiet_hours.is_some()),
        ("waitlist.draw_at", sale.waitlist.draw_at.is_some()),
    ];
    if let Some((field, _)) = for_selling.into_iter().find(|&(_, is_set)| is_set) {
        return Err(Invalid::new(field, "cannot be used with reusable items"));
    }
    let units: u64 = sale.items.iter().filter_map(|item| item.stock).map(u64::from).sum();
    if sale.items.len() > MAX_REUSABLE_ITEMS || units > MAX_REUSABLE_UNITS.into() {
        let cause = format!(
            "a sale has at most {MAX_REUSABLE_ITEMS} reusable items, with {MAX_REUSABLE_UNITS} units in all"
        );
        return Err(Invalid::new("items", cause));
    }
    if !sale.waitlist.enabled {
        return Err(Invalid::new("waitlist", "cannot be turned off with reusable items"));
    }
    sale.hours.iter().try_for_each(check_hours)
}

fn check_item(sale: &Settings, item: &ItemSettings) -> Result<(), Invalid> {
    let (field, cause) = match () {
        () if item.reusable != sale.is_hosted() => {
            ("reusable", "must be the same for every item of the sale")
        }
        () if !item.reusable && item.seats.is_some() => ("seats", "needs `reusable: true`"),
        () if !item.reusable && item.use_time.is_some() => ("use_time", "needs `reusable: true`"),
        () if item.seats.is_some() != sale.has_seats() => {
            ("seats", "must be given for every item of the sale, or for none")
        }
        () if item.reusable && item.price.is_some() => {
            ("price", "cannot be used with reusable items")
        }
        () if item.reusable && item.sold > 0 => ("sold", "cannot be used with reusable items"),
        () => return Ok(()),
    };
    Err(Invalid::new(field, cause))
}

/// The list is cleared between two openings, so each must end before the next begins.
fn check_hours(hours: &OpeningHours) -> Result<(), Invalid> {
    let days = hours.days();
    let with_next_monday = (0..).zip(days.iter().chain(&days[..1]));
    let openings = Vec::from_iter(with_next_monday.flat_map(|(day, (name, ranges))| {
        ranges.iter().map(move |range| {
            (name, day * DAY + range.from, day * DAY + range.from + range.length())
        })
    }));
    match openings.windows(2).find(|pair| pair[0].2 >= pair[1].1) {
        Some(pair) => Err(Invalid::new(
            format!("hours.{}", pair[0].0),
            "must end before the next opening begins",
        )),
        None => Ok(()),
    }
}
