//! The templates' `order` variable. `docs/develop/pages.md` lists the names.

use serde::Serialize;
use vez_app::orders::{Instructions, OrderDetails};
use vez_app::theme::translations::{date_and_time, money};
use vez_core::{
    AskedDetails, ChargeState, Claim, HoldView, OrderView, Question, RefundReason, RefundView,
    Source, Way,
};

use super::request::PageRequest;
use crate::qr::Qr;

#[derive(Serialize)]
pub(super) struct Order<'a> {
    lines: Vec<Line<'a>>,
    fees: Option<String>,
    shipping: Option<String>,
    is_free: bool,
    /// What the form shows: what was typed, or else what is stored.
    pub buyer: OrderDetails,
    /// The form's field that was refused.
    pub wrong: Option<String>,
    asks: AskedDetails,
    questions: &'a [Question],
    ways: Vec<WayToPay>,
    /// The way of the last charge.
    way: Option<Way>,
    pix_code: Option<String>,
    #[serde(flatten)]
    qr: Qr,
    pay_url: Option<String>,
    /// Whether the provider refused the last charge, or it has expired.
    charge_failed: bool,
    /// Whether the buyer can say "I have paid".
    can_claim: bool,
    was_rejected: bool,
    /// While the hold is open.
    kept_until: Option<String>,
    from_line: bool,
    delivered: bool,
    refunds: Vec<Refund>,
}

#[derive(Serialize)]
struct Line<'a> {
    name: &'a str,
    lot: Option<&'a str>,
    quantity: u32,
    amount: String,
}

#[derive(Serialize)]
struct WayToPay {
    /// For the form's `method` field.
    value: String,
    way: Way,
    /// The method's name, if another method has the same way.
    name: Option<String>,
}

#[derive(Serialize)]
struct Refund {
    amount: Option<String>,
    reason: Option<RefundReason>,
    /// `made`, `automatic` or `by_shop`.
    state: &'static str,
}

impl<'a> Order<'a> {
    pub fn new(
        request: &PageRequest,
        hold: &'a HoldView,
        order: &'a OrderView,
        instructions: Option<Instructions>,
    ) -> Self {
        let written = |amount| money(request.language, order.currency, amount);
        let (pix_code, pay_url) = match instructions {
            Some(Instructions::PixCode(code)) => (Some(code), None),
            Some(Instructions::Url(url)) => (None, Some(url)),
            None => (None, None),
        };
        let ways = request.site.config.ways_to_pay(&hold.settings);
        let way_to_pay = |&(name, way): &(&str, Way)| {
            let alike =
                ways.iter().filter(|(_, other)| (*other == Way::Card) == (way == Way::Card));
            let value = format!("{name}{}", if way == Way::Card { CARD_SUFFIX } else { "" });
            WayToPay { value, way, name: (alike.count() > 1).then(|| name.to_owned()) }
        };
        let refund = |refund: &RefundView| Refund {
            amount: refund.amount.map(written),
            reason: refund.reason,
            state: match (refund.resolved, refund.automatic) {
                (true, _) => "made",
                (false, true) => "automatic",
                (false, false) => "by_shop",
            },
        };
        let (last, had_pix_key) =
            (order.charges.last(), order.charges.iter().any(|charge| charge.way == Way::PixKey));
        Self {
            lines: order
                .lines
                .iter()
                .map(|line| Line {
                    name: &line.label.name,
                    lot: line.lot.as_deref(),
                    quantity: line.quantity,
                    amount: written(line.price * u64::from(line.quantity)),
                })
                .collect(),
            fees: (order.fees > 0).then(|| written(order.fees)),
            shipping: (order.shipping > 0).then(|| written(order.shipping)),
            is_free: order.total == 0,
            buyer: OrderDetails::default(),
            wrong: None,
            asks: hold.settings.checkout.ask,
            questions: &hold.settings.checkout.questions,
            ways: ways.iter().map(way_to_pay).collect(),
            way: last.map(|charge| charge.way),
            qr: pix_code.as_deref().map(Qr::of).unwrap_or_default(),
            pix_code,
            pay_url,
            charge_failed: last.is_some_and(|charge| charge.state == ChargeState::Closed),
            can_claim: had_pix_key
                && order.claim == Claim::None
                && (hold.expires_at.is_some() || hold.refunds.is_empty()),
            was_rejected: order.claim == Claim::Rejected,
            kept_until: hold
                .expires_at
                .map(|at| date_and_time(request.language, &hold.settings.zone(), at)),
            from_line: matches!(hold.source, Source::Line(_)),
            delivered: hold.delivered,
            refunds: hold.refunds.iter().map(refund).collect(),
        }
    }
}

/// In the form's `method` field, this follows the method's name to ask for its page for cards.
pub(super) const CARD_SUFFIX: &str = ":card";
