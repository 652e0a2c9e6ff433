//! Checks the templates, so that `vez check` finds a mistake before a buyer does.

use std::collections::BTreeMap;
use std::sync::Arc;

use vez_app::{Draft, Site};
use vez_config::{Invalid, Language};
use vez_contact::Person;
use vez_core::{
    Application, Command, Currency, EntryNumber, ItemSettings, Moment, Number, Price,
    RequestedItems, Sale, Seed, Settings, Span, Topic, Wish,
};

use super::context::{Context, MoveLink, Signed};
use super::fairness_context::Fairness;
use super::form_context::{CredentialFields, Form};
use super::notices::NOTICES;
use super::order_context::Order;
use super::party_context::Party;
use super::request::PageRequest;
use super::scene::{PageState, Scene};

/// How many of the first scenes are those of a sale with reusable items.
const PARTY_SCENES: usize = 7;

const SCENES: [Scene; 42] = [
    Scene::PartyForm,
    Scene::PartyClosed,
    Scene::PartyWaiting,
    Scene::PartyCalled,
    Scene::PartySeated,
    Scene::PartyEnded,
    Scene::Poster,
    Scene::Fairness,
    Scene::OrderForm,
    Scene::OrderPay,
    Scene::OrderReview,
    Scene::OrderPaid,
    Scene::OrderEnded,
    Scene::Address,
    Scene::EntryChange,
    Scene::Lobby,
    Scene::Move,
    Scene::Take,
    Scene::Verify,
    Scene::Staff,
    Scene::Scheduled,
    Scene::Join,
    Scene::Waiting,
    Scene::Standby,
    Scene::SoldOut,
    Scene::Choosing,
    Scene::Admitted,
    Scene::Checkout,
    Scene::Done,
    Scene::Left,
    Scene::Expired,
    Scene::Closed,
    Scene::NoLine,
    Scene::WaitlistForm,
    Scene::Waitlisted,
    Scene::EntryUnconfirmed,
    Scene::EntryConfirm,
    Scene::EntryWaiting,
    Scene::EntryOffer,
    Scene::EntryLeft,
    Scene::EntryExpired,
    Scene::EntryClosed,
];

/// Renders every scene and a message, in every language.
pub fn check_templates(site: &Arc<Site>) -> Result<(), Invalid> {
    let mut state = sample();
    for language in Language::ALL {
        let request = PageRequest {
            site: site.clone(),
            language,
            chose_language: false,
            return_to: None,
            invite: None,
            account: None,
            notice: None,
            quantities: BTreeMap::new(),
            total: None,
        };
        let broken = |error: minijinja::Error| Invalid::new("templates", innermost(&error));
        let render =
            |context: &Context<'_>| site.theme.render("page.html", context).map_err(broken);
        render(&Context::for_error(&request, None))?;
        for (scene, notice) in SCENES.into_iter().zip(NOTICES.into_iter().cycle()) {
            state.scene = scene;
            let choices =
                state.place.as_ref().and_then(|place| place.choices.as_deref()).unwrap_or_default();
            let form = Some(Form::default().complete((&state, language), choices, false, &[]));
            render(&Context {
                notice: Some(notice),
                form,
                credentials: Some(CredentialFields::default()),
                link: Some(MoveLink::default()),
                party: SCENES[..PARTY_SCENES].contains(&scene).then(Party::default),
                fairness: Some(Fairness::default()),
                order: state
                    .hold()
                    .and_then(|hold| Some(Order::new(&request, hold, hold.order.as_ref()?, None))),
                ..Context::new(&request, "/s/sample", &state, None, Signed::default())
            })?;
        }
        let (id, url, thread) = Default::default();
        let to = Person { locale: Some(language.code().to_owned()), ..Person::default() };
        let (settings, entry) = (&*state.sale.settings, state.entry.as_ref());
        let draft = Draft {
            id,
            topic: Some(Topic::OfferMade),
            to,
            url,
            thread,
            settings,
            entry,
            offered: &[],
            was_accepted: false,
            order: None,
            now: state.now,
        };
        draft.try_writing(site).1.map_err(broken)?;
    }
    Ok(())
}

/// A sample with a place in checkout and an entry with an offer, to fill nearly every template.
fn sample() -> PageState {
    let (now, place) = (Moment(0), Number(1));
    let mut settings = Settings {
        items: vec![ItemSettings {
            id: "42".to_owned(),
            name: "42".to_owned(),
            stock: Some(2),
            sold: 0,
            price: Some(Price(100)),
            ..ItemSettings::default()
        }],
        currency: Some(Currency::BRL),
        ..Settings::default()
    };
    settings.line.reveal_delay = Span::ZERO;
    let (mut sale, _) = Sale::create(now, settings, Span::ZERO, Seed([0; 32]));
    let mut step = sale.step(now);
    for command in [
        Command::join(),
        Command::Hold {
            place,
            requested: RequestedItems::from([("42".to_owned(), 1)]),
            max_amount: None,
        },
        Command::EnterFor {
            application: Application {
                wish: Wish::any_of(vec!["42".to_owned()], 1),
                ..Application::default()
            },
        },
    ] {
        step.run(&command, None).expect("the sample sale accepts this");
    }
    step.finish();
    PageState {
        entry: sale.entry(now, EntryNumber(1)),
        ..PageState::new(sale.overview(), Some(sale.place(now, place)), None, now)
    }
}

/// An error in an included template is wrapped in one for each template around it.
fn innermost(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), innermost)
}
