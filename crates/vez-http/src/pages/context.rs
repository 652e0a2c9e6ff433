//! The templates' variables. Shops' own templates rely on these names; `docs/develop/pages.md` lists them.

use std::collections::BTreeMap;

use serde::Serialize;
use vez_app::resources::Availability;
use vez_app::theme::translations;
use vez_app::{Brand, image_url};
use vez_config::Language;
use vez_contact::Person;
use vez_core::{LobbyOrder, SaleState};

use super::entry_context::Entry;
use super::fairness_context::Fairness;
use super::form_context::{CredentialFields, Form};
use super::notices::true_notice;
use super::order_context::Order;
use super::party_context::Party;
use super::place_context::{Hold, HoldLinks, Place};
use super::price_context::{Lot, NewPrice, PriceTag};
use super::request::PageRequest;
use super::scene::{PageState, Scene};
use crate::qr::Qr;

/// What the templates get as `link`.
#[derive(Default, Serialize)]
pub(super) struct MoveLink {
    pub url: String,
    #[serde(flatten)]
    pub qr: Qr,
}

/// The addresses that the visitor gave, so that they can see a mistake.
#[derive(Default, Serialize)]
pub(super) struct Contact {
    pub email: Option<String>,
    pub phone: Option<String>,
}

impl From<Person> for Contact {
    fn from(person: Person) -> Self {
        Self { email: person.email, phone: person.phone }
    }
}

/// The names in `urls`, and what each adds to the path of a sale's page or an entry's.
const URLS: [(&str, &str); 24] = [
    ("receipt", "/receipt"),
    ("fairness", "/fairness"),
    ("pay", "/pay"),
    ("paid", "/paid"),
    ("back", ""),
    ("line", ""),
    ("status", "/status"),
    ("join", "/join"),
    ("wants", "/wants"),
    ("hold", "/hold"),
    ("leave", "/leave"),
    ("move", "/move"),
    ("waitlist", "/waitlist"),
    ("enter", "/waitlist"),
    ("accept", "/accept"),
    ("decline", "/decline"),
    ("confirm", "/confirm"),
    ("here", "/here"),
    ("push", "/push"),
    ("address", "/address"),
    ("change", "/change"),
    ("resend", "/resend"),
    ("size", "/size"),
    ("late", "/late"),
];

#[derive(Serialize)]
pub(super) struct Context<'a> {
    pub scene: Scene,
    pub lang: &'static str,
    pub languages: Vec<LanguageLink>,
    pub urls: BTreeMap<&'static str, String>,
    pub brand: Brand,
    pub sale: Option<Sale<'a>>,
    pub place: Option<Place<'a>>,
    pub hold: Option<Hold>,
    pub entry: Option<Entry<'a>>,
    pub entry_url: Option<String>,
    pub order: Option<Order<'a>>,
    pub party: Option<Party>,
    pub new_price: Option<NewPrice>,
    pub fairness: Option<Fairness<'a>>,
    pub form: Option<Form>,
    #[serde(rename = "papers")]
    pub credentials: Option<CredentialFields>,
    pub link: Option<MoveLink>,
    /// On the page of a link to an e-mail address: whether that address is verified already.
    pub is_verified: bool,
    /// A draft's preview runs no script.
    pub is_preview: bool,
    pub contact: Contact,
    pub has_moved: bool,
    pub is_live: bool,
    pub has_turn: bool,
    pub room: u32,
    pub can_join_again: bool,
    pub countdown: Option<Countdown>,
    pub continue_url: Option<String>,
    pub notice: Option<&'static str>,
    pub refresh_seconds: Option<u64>,
    pub poll_after_ms: Option<u64>,
    pub revision: Option<String>,
    /// JSON for the script, while it is to poll `urls.progress`.
    pub follow: Option<String>,
}

/// The parts of a page that need a secret key to compute.
#[derive(Default)]
pub(super) struct Signed {
    pub hold: HoldLinks,
    pub continue_url: Option<String>,
    pub offer_id: Option<String>,
    pub push_key: Option<String>,
}

#[derive(Serialize)]
pub(super) struct LanguageLink {
    code: &'static str,
    name: &'static str,
    url: String,
    current: bool,
}

#[derive(Serialize)]
pub(super) struct Sale<'a> {
    title: &'a str,
    description: Option<&'a str>,
    message: Option<&'a str>,
    image: Option<String>,
    paused: bool,
    availability: Availability,
    has_items: bool,
    has_waitlist: bool,
    per_person: u32,
    waiting: u64,
    waiting_text: String,
    opens_at: Option<String>,
    lobby_opens_at: Option<String>,
    in_lobby: bool,
    takes_people: bool,
    price: Option<PriceTag>,
    /// How long a silent place is kept.
    kept_minutes: u64,
    /// Only if the lobby's order is decided by a draw.
    draw_url: Option<String>,
    /// When the raffle is drawn, until it is.
    draw_at: Option<String>,
    is_raffle: bool,
    lots: Vec<Lot>,
}

#[derive(Serialize)]
pub(super) struct Countdown {
    ms: u64,
    text: String,
    at: String,
}

impl<'a> Context<'a> {
    /// The context of the error scene. Every other scene starts from it.
    pub fn for_error(request: &PageRequest, path: Option<&str>) -> Self {
        let urls = path.into_iter().flat_map(|path| {
            URLS.map(|(name, suffix)| (name, request.link(&format!("{path}{suffix}"), None)))
        });
        let mut context = Self {
            scene: Scene::Error,
            lang: request.language.code(),
            languages: Vec::new(),
            urls: urls.collect(),
            entry: None,
            entry_url: None,
            order: None,
            party: None,
            new_price: None,
            fairness: None,
            form: None,
            credentials: None,
            link: None,
            is_verified: false,
            is_preview: false,
            contact: Contact::default(),
            has_moved: false,
            is_live: false,
            has_turn: false,
            room: 0,
            can_join_again: false,
            brand: Brand::new(
                &request.site,
                &vez_core::Brand::default(),
                request.return_to.as_deref(),
            ),
            sale: None,
            place: None,
            hold: None,
            countdown: None,
            continue_url: None,
            notice: None,
            refresh_seconds: None,
            poll_after_ms: None,
            revision: None,
            follow: None,
        };
        if let Some(path) = path {
            context.set_path(request, path);
        }
        context
    }

    /// Sets this page's path, for the links that reload it or change its language.
    pub fn set_path(&mut self, request: &PageRequest, path: &str) {
        let link = |language: Language| LanguageLink {
            code: language.code(),
            name: translations::name_of(language),
            url: request.link(path, Some(("lang", language.code()))),
            current: language == request.language,
        };
        self.languages = Language::ALL.map(link).into();
        self.urls.insert("page", request.link(path, None));
    }

    pub fn new(
        request: &PageRequest,
        path: &str,
        state: &'a PageState,
        return_to: Option<&str>,
        signed: Signed,
    ) -> Self {
        let status = state.status(request);
        let Signed { hold: links, continue_url, offer_id, push_key } = signed;
        let countdown = state.deadline().map(|deadline| {
            let left = deadline.since(state.now);
            Countdown {
                ms: left.0,
                text: translations::time_left(left),
                at: translations::clock_time(&state.sale.settings.zone(), deadline),
            }
        });
        let mut context = Self {
            scene: state.scene,
            has_moved: state.has_moved,
            brand: Brand::new(&request.site, &state.sale.settings.brand, return_to),
            sale: Some(Sale::new(request, path, state)),
            place: state.place.as_ref().map(|place| Place::new(request, place, &status)),
            hold: state.hold().map(|hold| Hold::new(request.language, hold, links)),
            entry: state
                .entry
                .as_ref()
                .map(|entry| Entry::new(request.language, entry, &status, offer_id, push_key)),
            notice: true_notice(request, state),
            party: Party::of(request, state),
            new_price: NewPrice::of(request, state),
            is_live: state.is_live(),
            has_turn: state.has_turn(),
            room: state.room(),
            can_join_again: state.takes_people() && state.room() > 0,
            countdown,
            continue_url,
            refresh_seconds: state.reload_seconds(),
            poll_after_ms: status.poll_after_ms,
            revision: Some(status.revision),
            follow: status.follow.map(|follow| serde_json::to_string(&follow).expect("it is JSON")),
            ..Self::for_error(request, Some(path))
        };
        context.urls.extend(path.strip_prefix("/s/").map(|sale| {
            let (prefix, language) = (request.site.prefix(), request.language.code());
            ("progress", format!("{prefix}/line/{sale}/{language}"))
        }));
        context
    }
}

impl<'a> Sale<'a> {
    fn new(request: &PageRequest, path: &str, state: &'a PageState) -> Self {
        let (view, settings) = (&state.sale, &state.sale.settings);
        let written = |at| translations::date_and_time(request.language, &settings.zone(), at);
        let draws = settings.lobby_opens_at.is_some() && settings.line.order == LobbyOrder::Draw;
        Self {
            title: &settings.title,
            description: settings.description.as_deref(),
            message: state.sale.message.as_deref().map(String::as_str),
            image: settings.image.as_deref().map(|image| image_url(&request.site, image)),
            paused: view.state == SaleState::Paused,
            availability: view.availability.into(),
            has_items: !settings.items.is_empty(),
            has_waitlist: view.has_waitlist,
            per_person: settings.per_person,
            waiting: view.waiting,
            waiting_text: translations::number(request.language, view.waiting),
            opens_at: settings.opens_at.map(written),
            lobby_opens_at: settings.lobby_opens_at.filter(|_| state.awaits_lobby()).map(written),
            in_lobby: view.state == SaleState::Lobby,
            takes_people: state.takes_people(),
            price: PriceTag::of(request.language, view),
            draw_at: view.draw_at.map(written),
            is_raffle: settings.waitlist.draw_at.is_some(),
            lots: Lot::all(request.language, view),
            kept_minutes: (settings.line.place_ttl.0 / 60_000).max(1),
            draw_url: (draws && path.starts_with("/s/"))
                .then(|| request.link(&format!("{path}/fairness"), None)),
        }
    }
}
