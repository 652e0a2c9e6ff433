//! The templates' `sale.price`, `sale.lots` and `new_price` variables. `docs/develop/pages.md` lists the names.

use serde::Serialize;
use vez_app::resources::{CurrentLot, Prices, PublicLot};
use vez_app::theme::translations::{date_and_time, money};
use vez_config::Language;
use vez_core::{Amount, SaleView};

use super::request::PageRequest;
use super::scene::PageState;

/// What one unit costs, for the top of every page.
#[derive(Serialize)]
pub(super) struct PriceTag {
    lowest: String,
    /// Whether some item costs more.
    varies: bool,
    is_free: bool,
    fee: Option<String>,
    shipping: Option<String>,
    /// The cheapest order, if the fee or the shipping adds to it.
    total: Option<String>,
    /// In minor units, for the form that takes a hold.
    shipping_amount: Amount,
}

impl PriceTag {
    pub fn of(language: Language, view: &SaleView) -> Option<Self> {
        let Prices { unit, lowest, highest, fee, shipping, .. } = Prices::of(view)?;
        let if_any = |amount| (amount > 0).then(|| money(language, unit, amount));
        Some(Self {
            lowest: money(language, unit, lowest),
            varies: lowest != highest,
            is_free: highest == 0,
            fee: if_any(fee),
            shipping_amount: shipping,
            shipping: if_any(shipping),
            total: if_any(lowest + fee + shipping).filter(|_| fee + shipping > 0),
        })
    }
}

#[derive(Serialize)]
pub(super) struct Lot {
    name: String,
    lowest: String,
    /// Whether some item costs more.
    varies: bool,
    until: Option<String>,
    /// Whether it can also end by selling out.
    is_limited: bool,
    next: Option<Box<Lot>>,
}

impl Lot {
    /// Prices have the fee in them, as the total at the top of the page does.
    pub fn all(language: Language, view: &SaleView) -> Vec<Self> {
        let Some(Prices { unit, fee, shipping, .. }) = Prices::of(view) else { return Vec::new() };
        let written = |lot: PublicLot| Self {
            name: lot.name,
            lowest: money(language, unit, lot.lowest + fee + shipping),
            varies: lot.lowest != lot.highest,
            until: lot.until.map(|at| date_and_time(language, &view.settings.zone(), at.0)),
            is_limited: lot.is_limited,
            next: None,
        };
        let with_next = |lots: CurrentLot| Self {
            next: lots.next.map(written).map(Box::new),
            ..written(lots.lot)
        };
        CurrentLot::all(view).into_iter().map(with_next).collect()
    }
}

/// A choice whose total is higher than the page showed. The buyer is asked again.
#[derive(Serialize)]
pub(super) struct NewPrice {
    items: Vec<ChosenItem>,
    total: String,
    amount: Amount,
}

#[derive(Serialize)]
struct ChosenItem {
    id: String,
    name: String,
    quantity: u32,
}

impl NewPrice {
    pub fn of(request: &PageRequest, state: &PageState) -> Option<Self> {
        let (amount, currency) = request.total.zip(state.sale.settings.currency)?;
        let chosen = |(id, &quantity): (&String, &u32)| {
            let choice = state
                .place
                .as_ref()?
                .choices
                .as_ref()?
                .iter()
                .find(|choice| choice.label.id == *id)?;
            Some(ChosenItem { id: id.clone(), name: choice.label.name.clone(), quantity })
        };
        let items = request.quantities.iter().map(chosen).collect::<Option<_>>()?;
        Some(Self { items, total: money(request.language, currency, amount), amount })
    }
}
