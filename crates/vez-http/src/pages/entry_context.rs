//! The templates' `entry` variable. `docs/develop/pages.md` lists the names.

use serde::Serialize;
use vez_app::theme::translations::money;
use vez_config::Language;
use vez_core::{Amount, EntryEnding, EntryView, Label, LinkStatus, Medium, Obstacle, Shared};

use super::place_context::link_name;
use super::scene::Status;

#[derive(Serialize)]
pub(super) struct Entry<'a> {
    number: u32,
    was_drawn: bool,
    /// Empty unless it wants all of these together.
    mix: Vec<Part<'a>>,
    position: Option<String>,
    eta: Option<String>,
    wants: Vec<Want<'a>>,
    quantity: u32,
    min_quantity: u32,
    flagged: bool,
    at_limit: bool,
    missed: bool,
    missed_free_units: bool,
    gets_offers: bool,
    off_sale: bool,
    bounced: bool,
    link: &'static str,
    link_failed: bool,
    /// Whether the page was opened by a link that proves one of the contacts.
    pub by_own_link: bool,
    last_chance: bool,
    reason: Option<&'static str>,
    media: Vec<&'static str>,
    push_key: Option<String>,
    offer: Option<Offer<'a>>,
}

#[derive(Serialize)]
struct Want<'a> {
    id: &'a str,
    name: &'a str,
}

#[derive(Serialize)]
struct Part<'a> {
    name: &'a str,
    quantity: u32,
}

#[derive(Serialize)]
struct Offer<'a> {
    id: Option<String>,
    /// Of the first item.
    name: &'a str,
    quantity: u32,
    items: Vec<Part<'a>>,
    /// `total` in minor units, for the form that accepts.
    amount: Option<Amount>,
    wait_seconds: Option<u64>,
    needs_proof: bool,
    /// With fees and shipping, for all that is offered.
    total: Option<String>,
}

impl<'a> Entry<'a> {
    pub fn new(
        language: Language,
        view: &'a EntryView,
        status: &Status,
        offer_id: Option<String>,
        push_key: Option<String>,
    ) -> Self {
        let media = [
            ("email", &[Medium::Email][..]),
            ("whatsapp", &[Medium::WhatsApp]),
            ("sms", &[Medium::Sms]),
            ("push", &[Medium::WebPush, Medium::Fcm]),
        ];
        Self {
            number: view.number.0,
            was_drawn: view.was_drawn,
            mix: parts(&view.mix),
            position: status.position.clone(),
            eta: status.eta.clone(),
            wants: view
                .wants
                .iter()
                .map(|label| Want { id: &label.id, name: &label.name })
                .collect(),
            quantity: view.quantity,
            min_quantity: view.min_quantity,
            flagged: view.obstacle == Some(Obstacle::Unreachable),
            at_limit: view.obstacle == Some(Obstacle::AtLimit),
            missed: view.misses > 0,
            missed_free_units: view.missed_free_units,
            gets_offers: view.gets_offers(),
            off_sale: view.off_sale,
            bounced: view.bounced,
            link: link_name(view.link),
            link_failed: view.link == LinkStatus::Failed,
            by_own_link: false,
            last_chance: view.last_chance,
            reason: view.ending.and_then(|ending| match ending {
                EntryEnding::Left => Some("left"),
                EntryEnding::Removed => Some("removed"),
                EntryEnding::Duplicate => Some("duplicate"),
                EntryEnding::Misses => Some("misses"),
                EntryEnding::Unconfirmed => Some("unconfirmed"),
                EntryEnding::Bought
                | EntryEnding::Closed
                | EntryEnding::Served
                | EntryEnding::NoShow => None,
            }),
            media: media
                .into_iter()
                .filter(|(_, kinds)| kinds.iter().any(|kind| view.media.contains(kind)))
                .map(|(name, _)| name)
                .collect(),
            push_key,
            offer: view.offer.as_ref().map(|offer| Offer {
                id: offer_id,
                name: &offer.items[0].0.name,
                items: parts(&offer.items),
                amount: offer.total,
                quantity: offer.quantity,
                needs_proof: offer.needs_proof,
                total: view
                    .sale
                    .settings
                    .currency
                    .zip(offer.total)
                    .map(|(currency, total)| money(language, currency, total)),
                wait_seconds: offer.accept_in.map(|wait| wait.0.div_ceil(1_000).max(1)),
            }),
        }
    }
}

fn parts(items: &[(Shared<Label>, u32)]) -> Vec<Part<'_>> {
    items.iter().map(|(label, quantity)| Part { name: &label.name, quantity: *quantity }).collect()
}
