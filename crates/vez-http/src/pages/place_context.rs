//! The templates' `place` and `hold` variables. `docs/develop/pages.md` lists the names.

use serde::Serialize;
use vez_app::orders::OrderState;
use vez_app::resources::{HoldState, Prices};
use vez_app::theme::translations;
use vez_config::Language;
use vez_core::{
    Amount, Ending, HoldStatus, HoldView, Label, LinkStatus, PlaceView, Shared, StandbyReason,
};

use super::request::PageRequest;
use super::scene::Status;
use crate::qr::Qr;

#[derive(Serialize)]
pub(super) struct Place<'a> {
    number: String,
    position: Option<String>,
    eta: Option<String>,
    progress: u64,
    unlikely: bool,
    can_wait: bool,
    unverified: bool,
    will_be_called: bool,
    link: &'static str,
    can_change_address: bool,
    /// The most units that a want has free, if that is some but too few.
    too_few: Option<u32>,
    reason: Option<&'static str>,
    quantity: u32,
    choices: Option<Vec<Choice<'a>>>,
}

#[derive(Serialize)]
struct Choice<'a> {
    id: &'a str,
    name: &'a str,
    available: bool,
    sold_out: bool,
    units: u32,
    /// Only if the items have different prices.
    price: Option<String>,
    /// With the fee, in minor units, for the form that takes a hold.
    amount: Option<Amount>,
    typed: Option<u32>,
    preference: Option<usize>,
    reserved: u32,
}

#[derive(Serialize)]
pub(super) struct Hold {
    #[serde(flatten)]
    links: HoldLinks,
    state: HoldState,
    items: Vec<HeldItem>,
    total: Option<String>,
    refund_required: bool,
    /// Whether the buyer has said that they paid, and waits for the shop.
    is_claimed: bool,
}

#[derive(Serialize)]
struct HeldItem {
    id: String,
    name: String,
    quantity: u32,
}

impl<'a> Place<'a> {
    pub fn new(request: &PageRequest, view: &'a PlaceView, status: &Status) -> Self {
        let was_released =
            view.hold.as_ref().is_some_and(|hold| hold.status == HoldStatus::Released);
        let wanted = view
            .choices
            .iter()
            .flatten()
            .filter(|choice| view.wants.iter().any(|want| want.id == choice.label.id));
        let prices = Prices::of(&view.sale);
        let reason = match (view.standby_reason, view.ending) {
            (Some(StandbyReason::NoWantFree), _) => Some("wants"),
            (Some(StandbyReason::Lapsed), _) => Some("lapsed"),
            (Some(StandbyReason::Next), _) => Some("next"),
            (None, Some(Ending::Silent)) => Some("silence"),
            (None, Some(Ending::TurnOver)) => Some("turn"),
            (None, Some(Ending::HoldLapsed)) => Some("hold"),
            (None, Some(Ending::Revoked)) => Some("removed"),
            (None, Some(Ending::Duplicate)) => Some("duplicate"),
            (None, Some(Ending::AtLimit)) => Some("bought"),
            (None, Some(Ending::Left)) if was_released => Some("released"),
            (None, _) => None,
        };
        let choice = |choice: &'a vez_core::Choice| Choice {
            id: &choice.label.id,
            name: &choice.label.name,
            available: choice.available,
            sold_out: choice.sold_out,
            // A page that follows the line could not keep a count up to date.
            units: if view.far.is_some() && choice.available { view.room } else { choice.units },
            amount: prices.zip(choice.price).map(|(prices, price)| price + prices.fee),
            price: prices
                .filter(|prices| prices.lowest != prices.highest)
                .zip(choice.price)
                .map(|(prices, price)| translations::money(request.language, prices.unit, price)),
            typed: request.quantities.get(&choice.label.id).copied(),
            preference: view
                .wants
                .iter()
                .position(|want| want.id == choice.label.id)
                .map(|index| index + 1),
            reserved: view
                .reserved
                .as_ref()
                .filter(|(label, _)| label.id == choice.label.id)
                .map_or(0, |(_, quantity)| *quantity),
        };
        Self {
            number: translations::number(request.language, view.number.0.into()),
            position: status.position.clone(),
            eta: status.eta.clone(),
            progress: status.progress.unwrap_or(0),
            unlikely: view.unlikely,
            can_wait: view.can_wait,
            unverified: view.unverified,
            will_be_called: view.will_be_called,
            link: link_name(view.link),
            can_change_address: view.can_change_address,
            too_few: wanted
                .map(|choice| choice.units)
                .max()
                .filter(|units| view.far.is_none() && (1..view.quantity).contains(units)),
            reason,
            quantity: view.quantity,
            choices: view.choices.as_ref().map(|choices| choices.iter().map(choice).collect()),
        }
    }
}

/// A hold's names and addresses, which need a secret key to compute.
#[derive(Default, Serialize)]
pub(super) struct HoldLinks {
    pub id: String,
    pub code: String,
    /// Where to pay, while the hold is open.
    pub checkout_url: Option<String>,
    pub order_url: Option<String>,
    pub tickets: Vec<Ticket>,
}

#[derive(Serialize)]
pub(super) struct Ticket {
    pub name: String,
    pub was_used: bool,
    #[serde(flatten)]
    pub qr: Qr,
}

impl Hold {
    pub fn new(language: Language, view: &HoldView, links: HoldLinks) -> Self {
        // A purchase that is partly cancelled shows what is left of it.
        let items =
            if view.status == HoldStatus::Sold { view.remaining() } else { view.items.clone() };
        let item = |(label, quantity): (Shared<Label>, u32)| HeldItem {
            id: label.id.clone(),
            name: label.name.clone(),
            quantity,
        };
        Self {
            links,
            state: view.status.into(),
            items: items.into_iter().map(item).collect(),
            total: view
                .order
                .as_ref()
                .map(|order| translations::money(language, order.currency, order.total)),
            refund_required: view.refund_required,
            is_claimed: OrderState::of(view) == Some(OrderState::ToCheck),
        }
    }
}

pub(super) fn link_name(link: LinkStatus) -> &'static str {
    match link {
        LinkStatus::Sending => "sending",
        LinkStatus::Sent => "sent",
        LinkStatus::NotSent | LinkStatus::Failed => "failed",
    }
}
