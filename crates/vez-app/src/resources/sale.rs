//! A sale and an item's units, as JSON.

use serde::Serialize;
use utoipa::ToSchema;
use vez_core::{Amount, Currency, Lot, LotView, QuotaSettings, SaleView, Units};

use super::enums::{Availability, SaleState};
use super::time::Time;

/// A sale's public state.
#[derive(Serialize, ToSchema)]
pub struct Sale {
    id: String,
    title: String,
    state: SaleState,
    lobby_opens_at: Option<Time>,
    opens_at: Option<Time>,
    closes_at: Option<Time>,
    /// Places in the lobby, and those that the line has not reached.
    waiting: u64,
    availability: Availability,
    /// What the operator has posted.
    message: Option<String>,
    /// Only in a sale that has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    prices: Option<Prices>,
    /// Only in a raffle that is still to be drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    draw_at: Option<Time>,
    /// Only in a sale that has lots: one for each quota that is in one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false)]
    lots: Vec<CurrentLot>,
    /// Only in a sale with reusable items.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    hosted: bool,
}

#[derive(Serialize, ToSchema)]
pub struct CurrentLot {
    quota: String,
    #[serde(flatten)]
    pub lot: PublicLot,
    pub next: Option<PublicLot>,
}

/// Prices are for one unit, in minor units, without the fee.
#[derive(Serialize, ToSchema)]
pub struct PublicLot {
    pub name: String,
    pub until: Option<Time>,
    /// Whether it can also end by selling out.
    pub is_limited: bool,
    pub lowest: Amount,
    pub highest: Amount,
}

impl CurrentLot {
    pub fn all(view: &SaleView) -> Vec<Self> {
        let public = |quota: &QuotaSettings, lot: &Lot| {
            let (currency, settings) = (view.settings.currency?, &view.settings);
            let priced = quota.items.iter().filter(|id| quota.prices(id));
            let prices = Vec::from_iter(
                priced
                    .filter_map(|id| lot.prices.get(id).copied().or(settings.item(id)?.price))
                    .map(|price| currency.amount(price)),
            );
            Some(PublicLot {
                name: lot.name.clone(),
                until: lot.until.map(Time),
                is_limited: lot.size.is_some(),
                lowest: *prices.iter().min()?,
                highest: *prices.iter().max()?,
            })
        };
        let current = |lots: &LotView| {
            Some(Self {
                quota: lots.quota.id.clone(),
                lot: public(&lots.quota, lots.current()?)?,
                next: lots.next().and_then(|lot| public(&lots.quota, lot)),
            })
        };
        view.lots.iter().filter_map(current).collect()
    }
}

/// In minor units, such as centavos.
#[derive(Clone, Copy, Serialize, ToSchema)]
pub struct Prices {
    #[serde(skip)]
    pub unit: Currency,
    currency: &'static str,
    /// The lowest and the highest price of one unit.
    pub lowest: Amount,
    pub highest: Amount,
    /// Added to each unit.
    pub fee: Amount,
    /// Added once to each order.
    pub shipping: Amount,
}

impl Prices {
    pub fn of(view: &SaleView) -> Option<Self> {
        let settings = &view.settings;
        let unit = settings.currency?;
        let prices = || {
            settings
                .items
                .iter()
                .filter_map(|item| view.price_of(item))
                .map(|price| unit.amount(price))
        };
        let [fee, shipping] = [settings.fee, settings.shipping]
            .map(|price| price.map_or(0, |price| unit.amount(price)));
        Some(Self {
            unit,
            currency: unit.code(),
            lowest: prices().min()?,
            highest: prices().max()?,
            fee,
            shipping,
        })
    }
}

impl Sale {
    pub fn new(id: &str, view: &SaleView) -> Self {
        Self {
            id: id.to_owned(),
            title: view.settings.title.clone(),
            state: view.state.into(),
            lobby_opens_at: view.settings.lobby_opens_at.map(Time),
            opens_at: view.settings.opens_at.map(Time),
            closes_at: view.settings.closes_at.map(Time),
            waiting: view.waiting,
            availability: view.availability.into(),
            message: view.message.as_deref().cloned(),
            prices: Prices::of(view),
            draw_at: view.draw_at.map(Time),
            lots: CurrentLot::all(view),
            hosted: view.settings.is_hosted(),
        }
    }
}

/// Always `stock + deficit = free + reserved + held + sold`.
#[derive(Serialize, ToSchema)]
pub struct ItemUnits {
    stock: u32,
    free: u32,
    reserved: u32,
    held: u32,
    sold: u32,
    deficit: u32,
}

impl From<Units> for ItemUnits {
    fn from(units: Units) -> Self {
        Self {
            stock: units.stock,
            free: units.free(),
            reserved: units.reserved,
            held: units.held,
            sold: units.sold(),
            deficit: units.deficit(),
        }
    }
}
