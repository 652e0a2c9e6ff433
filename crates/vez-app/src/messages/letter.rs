//! Writes a message to a person, in their language and with the shop's brand.

use std::time::Duration;

use fluent_bundle::FluentArgs;
use serde::Serialize;
use vez_config::Language;
use vez_contact::Person;
use vez_core::{
    Claim, EntryView, HoldView, Label, Moment, RefundView, Settings, Shared, Span, Topic,
};
use vez_notify::Letter;

use crate::Brand;
use crate::Site;
use crate::theme::translations::money;
use crate::theme::{date_and_time, negotiate};

/// How long a provider should keep trying to deliver a message that has no deadline.
const ROUTINE_LIFE: Span = Span::hours(24);

pub struct Draft<'a> {
    pub id: String,
    /// `None` for a test message.
    pub topic: Option<Topic>,
    pub to: Person,
    pub url: String,
    pub thread: String,
    pub settings: &'a Settings,
    pub entry: Option<&'a EntryView>,
    /// The items of the offer that the message is about.
    pub offered: &'a [(Shared<Label>, u32)],
    /// Whether that offer had become a hold.
    pub was_accepted: bool,
    pub order: Option<OrderNews<'a>>,
    pub now: Moment,
}

/// The order that a message is about.
pub struct OrderNews<'a> {
    pub code: String,
    pub hold: &'a HoldView,
    pub refund: Option<&'a RefundView>,
}

impl OrderNews<'_> {
    fn add_to(&self, arguments: &mut FluentArgs<'_>, language: Language) {
        arguments.set("code", self.code.clone());
        arguments.set("items", listed(&self.hold.items));
        let Some(order) = &self.hold.order else { return };
        let written = |amount| money(language, order.currency, amount);
        arguments.set("total", written(order.total));
        arguments.set("rejected", if order.claim == Claim::Rejected { "yes" } else { "no" });
        let Some(refund) = self.refund else { return };
        arguments.set("refund", refund.amount.map_or_else(|| "none".to_owned(), written));
        arguments.set(
            "reason",
            serde_json::json!(refund.reason).as_str().unwrap_or_default().to_owned(),
        );
    }
}

/// The variables of `email.html`.
#[derive(Serialize)]
pub struct Email<'a> {
    lang: &'static str,
    shop: &'a str,
    color: &'a str,
    on_color: &'a str,
    subject: &'a str,
    paragraphs: Vec<&'a str>,
    button: &'a str,
    url: &'a str,
    footer: Option<&'a str>,
    unsubscribe: &'a str,
    unsubscribe_url: Option<&'a str>,
}

impl Draft<'_> {
    pub fn write(self, site: &Site) -> Letter {
        let (mut letter, html) = self.try_writing(site);
        match html {
            Ok(html) => letter.html = html,
            Err(error) => {
                tracing::error!(%error, "email.html failed, so e-mail goes as text alone")
            }
        }
        letter
    }

    /// No message includes the name: a visitor typed it, and the address may be a stranger's.
    pub fn try_writing(self, site: &Site) -> (Letter, Result<String, minijinja::Error>) {
        let Self { id, topic, to, url, thread, settings, entry, offered, was_accepted, order, now } =
            self;
        let language = to.locale.as_deref().and_then(negotiate).unwrap_or(site.config.locale);
        let items = match entry {
            Some(entry) if offered.is_empty() && entry.mix.is_empty() => {
                &[(entry.wants[0].clone(), entry.quantity)]
            }
            Some(entry) if offered.is_empty() => &entry.mix[..],
            _ => offered,
        };
        let (item, quantity) = match items {
            [] => ("Vez".to_owned(), 1),
            [(label, quantity)] => (label.name.clone(), *quantity),
            mix => (listed(mix), mix.iter().map(|(_, quantity)| quantity).sum()),
        };
        let draw_at = entry.and_then(|entry| entry.sale.draw_at);
        let expires_at = entry
            .and_then(|entry| entry.offer.as_ref())
            .filter(|_| topic.is_some_and(Topic::is_urgent))
            .map(|offer| offer.expires_at);
        let sale = if settings.title.is_empty() { "Vez" } else { &settings.title };
        let (shop, position) = (
            settings.brand.name.as_deref().unwrap_or(sale),
            entry.and_then(|entry| entry.position),
        );
        let deadline = expires_at.map(|at| date_and_time(language, &settings.zone(), at));
        let stays = entry.is_some_and(|entry| entry.status.is_live());

        let yes_or_no = |is_so| if is_so { "yes" } else { "no" };
        let mut arguments = FluentArgs::from_iter([
            ("shop", shop),
            ("sale", sale),
            ("item", &item),
            ("tickets", yes_or_no(settings.has_tickets())),
            ("stays", yes_or_no(stays)),
            ("last", yes_or_no(entry.is_some_and(|entry| entry.last_chance))),
            ("accepted", yes_or_no(was_accepted)),
            ("drawn", yes_or_no(entry.is_some_and(|entry| entry.was_drawn))),
        ]);
        let party = entry.and_then(|entry| entry.party.as_ref());
        let quantity = party.map_or(quantity, |party| party.size);
        arguments.set("quantity", quantity);
        arguments.set("size", quantity);
        arguments.set("seats", yes_or_no(settings.has_seats()));
        let minutes = settings.waitlist.offer_time.0.div_ceil(Span::minutes(1).0);
        arguments.set("minutes", minutes);
        arguments.set(
            "draw",
            draw_at.map(|at| date_and_time(language, &settings.zone(), at)).unwrap_or_default(),
        );
        arguments.set("position", position.unwrap_or(0));
        arguments.set("deadline", deadline.clone().unwrap_or_default());
        order.iter().for_each(|order| order.add_to(&mut arguments, language));
        let text =
            |id: &str| site.theme.translations.text(language, id, &arguments).unwrap_or_default();
        let (name, footer) = match party {
            Some(_) => (name_for_party(topic), "message-party-footer"),
            None => (name_of(topic, draw_at.is_some()), "message-footer"),
        };
        let [body, subject, button, short] = ["", "-subject", "-button", "-short"]
            .map(|part| text(&format!("message-{name}{part}")));
        let subject = subject.replace(char::is_control, " ");
        let (footer, unsubscribe) = (entry.map(|_| text(footer)), text("message-unsubscribe"));
        let unsubscribe_url = stays.then(|| format!("{url}/unsubscribe"));

        let brand = Brand::new(site, &settings.brand, None);
        let html = site.theme.render(
            "email.html",
            &Email {
                lang: language.code(),
                shop,
                color: &brand.color,
                on_color: &brand.on_color,
                subject: &subject,
                paragraphs: body.split("\n\n").collect(),
                button: &button,
                url: &url,
                footer: footer.as_deref(),
                unsubscribe: &unsubscribe,
                unsubscribe_url: unsubscribe_url.as_deref(),
            },
        );
        let letter = Letter {
            text: format!(
                "{body}\n\n{button}: {url}\n{}",
                footer.map(|footer| format!("\n{footer}\n")).unwrap_or_default()
            ),
            html: String::new(),
            time_left: Duration::from_millis(expires_at.map_or(ROUTINE_LIFE, |at| at.since(now)).0),
            shop: shop.to_owned(),
            sale: sale.to_owned(),
            item: item.clone(),
            id,
            topic,
            to,
            language,
            subject,
            short,
            url,
            unsubscribe_url,
            thread,
            quantity,
            position,
            deadline,
            minutes,
        };
        (letter, html)
    }
}

/// The topic's name in translation ids, such as `offer` in `message-offer-subject`.
fn name_of(topic: Option<Topic>, awaits_draw: bool) -> &'static str {
    match topic {
        Some(Topic::EntryJoined) if awaits_draw => "entered",
        Some(Topic::EntryUnconfirmed) if awaits_draw => "confirm-draw",
        Some(Topic::EntryDrawn) => "drawn",
        Some(Topic::TurnNear) => "near",
        Some(Topic::EntryJoined) => "joined",
        Some(Topic::EntryUnconfirmed) => "confirm",
        Some(Topic::PlaceUnverified) => "verify",
        Some(Topic::EntryLink) => "link",
        Some(Topic::OfferMade) => "offer",
        Some(Topic::OfferReminder) => "reminder",
        Some(Topic::OfferMissed) => "missed",
        Some(Topic::EntryClosed) => "closed",
        Some(Topic::OrderConfirmed) => "order",
        Some(Topic::OrderClaimed) => "claimed",
        Some(Topic::OrderUnconfirmed) => "unpaid",
        Some(Topic::OrderRefund) => "refund",
        _ => "trial",
    }
}

fn name_for_party(topic: Option<Topic>) -> &'static str {
    match topic {
        Some(Topic::EntryJoined) => "party-joined",
        Some(Topic::OfferMade) => "party-ready",
        Some(Topic::OfferReminder) => "party-reminder",
        Some(Topic::OfferMissed) => "party-missed",
        Some(Topic::EntryClosed) => "party-closed",
        _ => "party-link",
    }
}

fn listed(items: &[(Shared<Label>, u32)]) -> String {
    Vec::from_iter(items.iter().map(|(label, quantity)| format!("{quantity} × {}", label.name)))
        .join(", ")
}
