//! Turning notices into messages.

use async_trait::async_trait;
use vez_config::Invalid;
use vez_contact::Person;
use vez_core::{Contact, EntryView, HoldView, Medium, Moment, NoticeView, Topic};
use vez_engine::{EngineError, SaleHandle, random_bytes};
use vez_notify::{Channel, Composer, Letter, Message};

use super::letter::{Draft, OrderNews};
use crate::App;
use crate::Site;
use crate::orders::order_code;
use crate::resources::WebhookEvent;
use crate::{EntryLink, LinkKind};
use crate::{Subscription, fcm_token};

#[async_trait]
impl Composer for App {
    async fn person_in(&self, notice: &NoticeView) -> Result<Option<Person>, EngineError> {
        match (&notice.hold, notice.person()) {
            (Some(hold), _) => Ok(self.people().buyers(std::slice::from_ref(hold)).await?.pop()),
            (None, Some(_)) if let Some(entry) = &notice.entry => {
                let person = self.people().people_of(std::slice::from_ref(entry)).await?.pop();
                Ok(person.filter(|person| *person != Person::default()))
            }
            (None, Some(id)) => self.people().person(id).await,
            (None, None) => Ok(None),
        }
    }

    fn compose(
        &self,
        sale: &SaleHandle,
        notice: &NoticeView,
        person: Option<Person>,
    ) -> Option<Message> {
        let id = self.tokens().notice_id(sale.incarnation(), notice.first_number);
        let letter =
            person.clone().and_then(|person| self.letter(id.clone(), sale, notice, person));
        if !notice.medium.takes_events() {
            return letter
                .filter(|letter| letter.to.reach().has(notice.medium))
                .map(|letter| Message::Letter(Box::new(letter)));
        }
        if matches!(notice.topic, Topic::PlaceUnverified | Topic::TurnNear)
            && letter.is_none()
            && notice.medium == Medium::Webhook
        {
            return None;
        }
        Some(Message::Event {
            id,
            topic: notice.topic.name(),
            json: WebhookEvent::new(self, sale, notice, person, letter.as_ref()).to_json(),
        })
    }

    async fn forget_address(
        &self,
        sale: &SaleHandle,
        entry: &EntryView,
        forget: for<'a> fn(&'a mut Person),
    ) -> Result<(), EngineError> {
        self.people().update_addresses(sale, entry, forget).await
    }
}

impl App {
    fn letter(
        &self,
        id: String,
        sale: &SaleHandle,
        notice: &NoticeView,
        to: Person,
    ) -> Option<Letter> {
        let (site, entry) =
            (self.site(), notice.entry.as_ref().filter(|_| notice.is_news_to_its_person()));
        // A buyer whose payment has been found since is not told that it is being looked for.
        let is_current = |hold: &&HoldView| match notice.topic {
            Topic::OrderClaimed | Topic::OrderUnconfirmed => hold.payment.is_none(),
            topic => topic.is_about_an_order(),
        };
        let order = notice.hold.as_ref().filter(is_current).map(|hold| OrderNews {
            code: order_code(sale.incarnation(), hold.number),
            hold,
            refund: notice.refund.as_ref(),
        });
        let (url, thread) = match (entry, notice.place) {
            (Some(entry), _) => {
                let link = EntryLink { kind: link_kind(notice, &to), ..EntryLink::to(sale, entry) };
                let token = self.tokens().entry_token(link);
                (site.entry_url(&token), self.tokens().entry_id(sale.incarnation(), entry.number))
            }
            (None, Some((place, version, _))) => {
                let token = self.tokens().verify_token(sale.incarnation(), place, version);
                (format!("{}/s/{}/verify/{token}", site.url(), sale.id()), id.clone())
            }
            (None, None) => {
                (self.order_url(sale.incarnation(), order.as_ref()?.hold.number), id.clone())
            }
        };
        let draft = Draft {
            id,
            topic: Some(notice.topic),
            to,
            url,
            thread,
            settings: &notice.sale.settings,
            entry,
            offered: notice.offer.as_ref().map_or(&[], |(_, items)| items),
            was_accepted: notice
                .offer
                .as_ref()
                .is_some_and(|&(offer, ..)| entry.and_then(|entry| entry.accepted) == Some(offer)),
            order,
            now: self.engine().now(),
        };
        Some(draft.write(&site))
    }
}

/// A link that the person asked for can confirm their entry, and proves the contact that it goes to.
fn link_kind(notice: &NoticeView, to: &Person) -> LinkKind {
    let was_asked_for = notice.topic == Topic::EntryUnconfirmed
        || (notice.topic == Topic::EntryLink && !notice.by_operator);
    // A shop that delivers the link itself may use either contact.
    let only_contact = match (&to.email, &to.phone) {
        (Some(_), None) => Some(Contact::Email),
        (None, Some(_)) => Some(Contact::Phone),
        _ => None,
    };
    match notice.medium {
        _ if !was_asked_for => LinkKind::Plain,
        medium if medium.takes_events() => LinkKind::Confirms(only_contact),
        medium => LinkKind::Confirms(medium.contact()),
    }
}

impl Site {
    /// A test message for `channel`. `to` is an address of the channel's kind.
    pub fn test_message(
        &self,
        channel: &Channel,
        to: Option<&str>,
        now: Moment,
    ) -> Result<Message, Invalid> {
        let id = format!("trial_{}", hex::encode(random_bytes::<8>()));
        let to =
            |what: &str| to.ok_or_else(|| Invalid::new("", format!("this channel needs {what}")));
        let malformed = |cause: vez_contact::Malformed| Invalid::new("", cause.0);
        let mut person = Person::default();
        match channel.medium() {
            Medium::Webhook | Medium::Queue => {
                return Ok(Message::Event {
                    id,
                    topic: "channel.test",
                    json: WebhookEvent::trial(now).to_json(),
                });
            }
            Medium::Email => {
                person.email =
                    Some(vez_contact::email(to("an e-mail address")?).map_err(malformed)?)
            }
            Medium::Sms | Medium::WhatsApp => {
                person.phone = Some(
                    vez_contact::phone(to("a phone number")?, self.config.country)
                        .map_err(malformed)?,
                )
            }
            Medium::Fcm => person.fcm_token = Some(fcm_token(to("a device's token")?)?),
            Medium::WebPush => {
                let subscription: Subscription = serde_json::from_str(to(
                    "a browser's subscription, as JSON",
                )?)
                .map_err(|error| {
                    Invalid::new("", format!("must be a browser's subscription, as JSON: {error}"))
                })?;
                person.web_push = Some(subscription.check(self)?);
            }
        }
        let (url, settings) = (self.entry_url("trial"), self.config.defaults());
        let draft = Draft {
            thread: id.clone(),
            id,
            topic: None,
            to: person,
            url,
            settings,
            entry: None,
            offered: &[],
            was_accepted: false,
            order: None,
            now,
        };
        Ok(Message::Letter(Box::new(draft.write(self))))
    }
}
