//! The templates' `entry` variable. `docs/pages.md` lists the names.

use serde::Serialize;
use vez_core::{EntryEnding, EntryView, Medium, Obstacle};

use super::scene::Status;

#[derive(Serialize)]
pub(super) struct Entry<'a> {
    position: Option<String>,
    eta: Option<String>,
    wants: Vec<Want<'a>>,
    quantity: u32,
    min_quantity: u32,
    flagged: bool,
    at_limit: bool,
    missed: bool,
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
struct Offer<'a> {
    id: Option<String>,
    name: &'a str,
    quantity: u32,
    wait_seconds: Option<u64>,
}

impl<'a> Entry<'a> {
    pub fn new(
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
            last_chance: view.last_chance,
            reason: view.ending.and_then(|ending| match ending {
                EntryEnding::Left => Some("left"),
                EntryEnding::Removed => Some("removed"),
                EntryEnding::Misses => Some("misses"),
                EntryEnding::Unconfirmed => Some("unconfirmed"),
                EntryEnding::Bought | EntryEnding::Closed => None,
            }),
            media: media
                .into_iter()
                .filter(|(_, kinds)| kinds.iter().any(|kind| view.media.contains(kind)))
                .map(|(name, _)| name)
                .collect(),
            push_key,
            offer: view.offer.as_ref().map(|offer| Offer {
                id: offer_id,
                name: &offer.item.name,
                quantity: offer.quantity,
                wait_seconds: offer.accept_in.map(|wait| wait.0.div_ceil(1_000).max(1)),
            }),
        }
    }
}
