//! A webhook's body.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;
use vez_contact::Person;
use vez_core::{Moment, NoticeView};
use vez_engine::SaleHandle;
use vez_notify::Letter;

use super::entry::{Offer, ShopEntry};
use super::hold::{ShopHold, by_id};
use super::refund::Refund;
use super::stats::Alert;
use super::time::Time;
use crate::App;

/// The body of a webhook. Holds and entries are as they are when it is sent.
#[derive(Serialize, ToSchema)]
pub struct WebhookEvent<'a> {
    r#type: &'static str,
    /// When it happened.
    timestamp: Time,
    data: EventData<'a>,
}

/// What does not apply is absent.
#[derive(Default, Serialize, ToSchema)]
struct EventData<'a> {
    sale: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    hold: Option<ShopHold<'a>>,
    /// What this cancellation freed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<BTreeMap<String, u32>>)]
    items: Option<BTreeMap<&'a str, u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    no_show: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    refund: Option<Refund>,
    #[serde(skip_serializing_if = "Option::is_none")]
    entry: Option<ShopEntry<'a>>,
    /// The address that `place.unverified` or `place.turn_near` is to go to.
    #[serde(skip_serializing_if = "Option::is_none")]
    email: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    offer: Option<Offer<'a>>,
    /// The person's link. Whoever has it can answer for them.
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<&'a str>,
    /// What Vez would tell the person, for a shop that delivers messages itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<EventMessage<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    alert: Option<Alert>,
}

#[derive(Serialize, ToSchema)]
struct EventMessage<'a> {
    subject: &'a str,
    text: &'a str,
}

impl<'a> WebhookEvent<'a> {
    pub fn new(
        app: &App,
        sale: &'a SaleHandle,
        notice: &'a NoticeView,
        person: Option<Person>,
        letter: Option<&'a Letter>,
    ) -> Self {
        let (entry, cancellation) = (notice.entry.as_ref(), notice.cancellation.as_ref());
        let offer = notice.offer.as_ref().zip(entry).map(|((number, items), entry)| {
            let standing = entry.offer.as_ref().filter(|offer| offer.number == *number);
            Offer::new(app, sale, (entry.number, *number), items, standing)
        });
        let data = EventData {
            sale: sale.id(),
            hold: notice.hold.as_ref().map(|hold| ShopHold::new(app, sale, hold, person.clone())),
            items: cancellation.map(|cancellation| by_id(&cancellation.items)),
            no_show: cancellation.map(|cancellation| cancellation.no_show),
            refund: notice.refund.clone().map(|refund| Refund::new(app, sale, refund)),
            email: notice.place.and_then(|_| person.as_ref()?.email.clone()),
            entry: entry.map(|entry| ShopEntry::new(app, sale, entry, person.unwrap_or_default())),
            offer,
            alert: notice.alert.clone().map(Into::into),
            url: letter.map(|letter| letter.url.as_str()),
            message: letter
                .map(|letter| EventMessage { subject: &letter.subject, text: &letter.text }),
        };
        Self { r#type: notice.topic.name(), timestamp: Time(notice.happened_at), data }
    }

    /// What `vez channel test` sends.
    pub fn trial(now: Moment) -> Self {
        Self { r#type: "channel.test", timestamp: Time(now), data: EventData::default() }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("events are JSON")
    }
}
