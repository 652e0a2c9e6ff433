//! A place, as JSON.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;
use vez_core::{Amount, PlaceStatus, PlaceView};
use vez_engine::SaleHandle;

use super::enums::{Availability, PlaceState};
use super::hold::Hold;
use super::time::Time;
use crate::App;
use crate::PlaceToken;
use crate::jittered;

/// A visitor's place in the line.
#[derive(Serialize, ToSchema)]
pub struct Place<'a> {
    /// The credential for this place. Only in the reply to a join.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    number: u32,
    state: PlaceState,
    /// One more than the places ahead that the line has not reached. Only while `waiting`.
    position: Option<u32>,
    /// From the measured pace; null without evidence.
    eta_seconds: Option<u64>,
    /// Whether the place is far beyond the remaining stock.
    unlikely: bool,
    /// Whether it gets no turn until the link sent to its `email` is used.
    unverified: bool,
    /// When to read the place again; null once it has ended.
    poll_after_ms: Option<u64>,
    availability: Availability,
    /// What the operator has posted.
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
    /// Null while the items are hidden.
    choices: Option<Vec<Choice<'a>>>,
    wants: Vec<&'a str>,
    /// How many units the wants ask for.
    quantity: u32,
    /// The units set aside for this turn.
    #[schema(value_type = Option<BTreeMap<String, u32>>)]
    reserved: Option<BTreeMap<&'a str, u32>>,
    /// When the turn or the open hold ends.
    expires_at: Option<Time>,
    /// The pass of the turn, or of the open hold.
    pass: Option<String>,
    /// The place's latest hold, in any state.
    hold: Option<Hold<'a>>,
    /// As given at the join.
    #[serde(skip_serializing_if = "Option::is_none")]
    return_to: Option<&'a str>,
}

#[derive(Serialize, ToSchema)]
struct Choice<'a> {
    id: &'a str,
    name: &'a str,
    available: bool,
    /// Of one unit, in minor units, without the fee. Only in a sale with prices.
    #[serde(skip_serializing_if = "Option::is_none")]
    price: Option<Amount>,
}

impl<'a> Place<'a> {
    pub fn new(
        app: &App,
        sale: &'a SaleHandle,
        place_token: &'a PlaceToken,
        view: &'a PlaceView,
    ) -> Self {
        let hold = view.hold.as_ref().map(|hold| Hold::new(app, sale, hold));
        let pass = match view.status {
            PlaceStatus::Choosing => {
                view.expires_at.map(|until| app.turn_pass(sale, view.number, until))
            }
            _ => hold.as_ref().and_then(|hold| hold.pass.clone()),
        };
        let choice = |choice: &'a vez_core::Choice| Choice {
            id: &choice.label.id,
            name: &choice.label.name,
            available: choice.available,
            price: choice.price,
        };
        Self {
            token: None,
            number: view.number.0,
            state: view.status.into(),
            position: view.position,
            eta_seconds: view.estimate.map(|wait| wait.0.div_ceil(1000)),
            unlikely: view.unlikely,
            unverified: view.unverified,
            poll_after_ms: view.poll_after.map(jittered),
            availability: view.sale.availability.into(),
            message: view.sale.message.as_deref().map(String::as_str),
            choices: view.choices.as_ref().map(|choices| choices.iter().map(choice).collect()),
            wants: view.wants.iter().map(|label| label.id.as_str()).collect(),
            quantity: view.quantity,
            reserved: view
                .reserved
                .as_ref()
                .map(|(label, quantity)| BTreeMap::from([(label.id.as_str(), *quantity)])),
            expires_at: view.expires_at.map(Time),
            pass,
            hold,
            return_to: place_token.return_to.as_deref(),
        }
    }
}
