//! A dress rehearsal of the templates, so that a mistake in one is found by `vez check` and not by
//! the first buyer to reach it.

use std::sync::Arc;

use vez_config::{Invalid, Language};
use vez_core::{Command, ItemSettings, Moment, Number, Order, Sale, Settings, Span};

use super::context::{Context, Signed};
use super::guest::Reader;
use super::scene::{Scene, Situation};
use super::show::NOTICES;
use crate::Site;

const SCENES: [Scene; 13] = [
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
];

pub(crate) fn try_every_scene(site: &Arc<Site>) -> Result<(), Invalid> {
    let mut situation = sample();
    for language in Language::ALL {
        let reader = Reader {
            site: site.clone(),
            language,
            chose_language: false,
            return_to: None,
            notice: None,
        };
        let render = |context: &Context<'_>| {
            site.theme
                .render(context)
                .map(drop)
                .map_err(|error| Invalid::new("templates", innermost(&error)))
        };
        render(&Context::bare(&reader, None))?;
        for (scene, notice) in SCENES.into_iter().zip(NOTICES.into_iter().cycle()) {
            situation.scene = scene;
            render(&Context {
                notice: Some(notice),
                ..Context::new(&reader, "sample", &situation, None, Signed::default())
            })?;
        }
    }
    Ok(())
}

/// A place in checkout, which has something for nearly every template to show.
fn sample() -> Situation {
    let (now, place) = (Moment(0), Number(1));
    let mut settings = Settings {
        items: vec![ItemSettings { id: "42".to_owned(), name: "42".to_owned(), stock: 1, sold: 0 }],
        ..Settings::default()
    };
    settings.line.reveal_delay = Span::ZERO;
    let (mut sale, _) = Sale::create(now, settings, Span::ZERO);
    let mut step = sale.step(now);
    for command in [
        Command::Join { current: None },
        Command::Hold { place, order: Order::from([("42".to_owned(), 1)]) },
    ] {
        step.run(&command, None).expect("the sample sale accepts this");
    }
    step.finish();
    Situation::new(sale.overview(), Some(sale.place(now, place)), now)
}

/// An error in an included template is wrapped in one for each template around it.
fn innermost(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), innermost)
}
