//! The pages' templates, texts and static files, with the shop's replacements on top.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::sync::Arc;

use axum::body::Bytes;
use flate2::Compression;
use flate2::write::GzEncoder;
use minijinja::value::{Kwargs, Serde};
use minijinja::{Environment, ErrorKind, State};
use serde::Serialize;
use vez_config::{Invalid, Language};

use super::wording::Wording;

macro_rules! embed {
    ($folder:literal: $($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../../../web/pages/", $folder, "/", $name)))),*]
    };
}

const TEMPLATES: &[(&str, &str)] = &embed!("templates":
    "banner.html", "choose.html", "countdown.html",
    "email.html", "enter.html", "entry-wants.html",
    "footer.html", "head.html", "header.html",
    "items.html", "layout.html", "leave.html",
    "news.html", "number.html", "option.html",
    "page.html", "problem.html", "reenter.html",
    "refund.html", "rejoin.html", "scene-admitted.html",
    "scene-checkout.html", "scene-choosing.html", "scene-closed.html",
    "scene-done.html", "scene-entry_closed.html", "scene-entry_confirm.html",
    "scene-entry_expired.html", "scene-entry_left.html", "scene-entry_offer.html",
    "scene-entry_unconfirmed.html", "scene-entry_waiting.html", "scene-error.html",
    "scene-expired.html", "scene-join.html", "scene-left.html",
    "scene-no_line.html", "scene-scheduled.html", "scene-sold_out.html",
    "scene-standby.html", "scene-waiting.html", "scene-waitlist_form.html",
    "scene-waitlisted.html", "shop.html", "to-waitlist.html",
    "wants.html", "join.html", "papers.html", "draw.html",
    "scene-lobby.html", "scene-move.html", "scene-take.html",
    "scene-verify.html", "scene-staff.html", "to-move.html",
);

const STATIC: &[(&str, &str)] = &embed!("static": "icon.svg", "icon-turn.svg", "challenge.js", "page.css", "page.js", "push.js", "sw.js");

const LOCALES: &[(&str, &str)] = &embed!("locales": "pt-BR.ftl", "en.ftl", "es.ftl");

pub(crate) struct Theme {
    templates: Environment<'static>,
    pub(super) wording: Arc<Wording>,
    pub(super) files: BTreeMap<String, StaticFile>,
}

pub(super) struct StaticFile {
    pub media_type: &'static str,
    pub plain: Bytes,
    pub gzipped: Bytes,
}

impl Theme {
    /// `own` has the shop's files by name. `prefix` is the path of `public_url`.
    pub fn new(own: &BTreeMap<String, String>, prefix: &str) -> Result<Self, Invalid> {
        let broken = |cause: String| Invalid::new("templates", cause);
        let wording = Arc::new(Wording::new(LOCALES, own).map_err(broken)?);
        let built_in = TEMPLATES.iter().chain(STATIC).copied();
        let sources: BTreeMap<&str, &str> =
            built_in.chain(own.iter().map(|(name, text)| (name.as_str(), text.as_str()))).collect();

        let (mut templates, mut files, mut urls) =
            (Environment::new(), BTreeMap::new(), BTreeMap::new());
        for (name, text) in sources {
            let media_type = match name.rsplit('.').next() {
                Some("html") => {
                    templates
                        .add_template_owned(name.to_owned(), text.to_owned())
                        .map_err(|error| broken(error.to_string()))?;
                    continue;
                }
                Some("css") => "text/css; charset=utf-8",
                Some("js") => "text/javascript; charset=utf-8",
                Some("svg") => "image/svg+xml",
                _ => continue,
            };
            // The version in the URL lets browsers keep the file for good.
            urls.insert(name.to_owned(), format!("{prefix}/static/{name}?v={}", fingerprint(text)));
            files.insert(
                name.to_owned(),
                StaticFile { media_type, plain: text.to_owned().into(), gzipped: gzip(text) },
            );
        }
        templates.add_function("static", move |name: &str| {
            urls.get(name)
                .cloned()
                .ok_or_else(|| mistake(format!("there is no static file {name:?}")))
        });
        let texts = wording.clone();
        templates.add_function("t", move |state: &State, id: &str, arguments: Kwargs| {
            translate(&texts, state, id, &arguments)
        });
        Ok(Self { templates, wording, files })
    }

    pub(super) fn render(
        &self,
        template: &str,
        context: &impl Serialize,
    ) -> Result<String, minijinja::Error> {
        self.templates.get_template(template)?.render(Serde(context))
    }
}

impl fmt::Debug for Theme {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Theme").finish_non_exhaustive()
    }
}

fn translate(
    wording: &Wording,
    state: &State,
    id: &str,
    arguments: &Kwargs,
) -> Result<String, minijinja::Error> {
    let code = state.lookup("lang").unwrap_or_default();
    let language = Language::ALL
        .into_iter()
        .find(|language| code.as_str() == Some(language.code()))
        .unwrap_or_default();
    let mut values = fluent_bundle::FluentArgs::new();
    for name in arguments.args() {
        let value: minijinja::Value = arguments.get(name)?;
        // Plurals depend on a number being passed as one.
        match value.as_i64() {
            Some(number) => values.set(name, number),
            None => values.set(name, value.to_string()),
        }
    }
    wording
        .text(language, id, &values)
        .ok_or_else(|| mistake(format!("there is no message {id:?} in {}.ftl", language.code())))
}

fn mistake(detail: String) -> minijinja::Error {
    minijinja::Error::new(ErrorKind::InvalidOperation, detail)
}

/// Short text that changes when `value` does.
pub(super) fn fingerprint(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:x}", hasher.finish())
}

fn gzip(text: &str) -> Bytes {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder
        .write_all(text.as_bytes())
        .and_then(|()| encoder.finish())
        .expect("writing to a vector cannot fail")
        .into()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_file_of_the_pages_is_embedded() {
        for (folder, embedded) in
            [("templates", TEMPLATES), ("static", STATIC), ("locales", LOCALES)]
        {
            let files = std::fs::read_dir(format!("{}/../../web/pages/{folder}", env!("CARGO_MANIFEST_DIR")))
                .unwrap();
            let names: BTreeSet<String> =
                files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
            assert_eq!(names, embedded.iter().map(|(name, _)| name.to_string()).collect());
        }
    }

    #[test]
    fn every_language_has_the_same_messages() {
        let ids = |text: &'static str| {
            let messages =
                text.lines().filter(|line| line.starts_with(|c: char| c.is_ascii_lowercase()));
            messages.map(|line| line.split(' ').next().unwrap()).collect::<BTreeSet<_>>()
        };
        assert!(ids(LOCALES[0].1).len() > 50);
        assert!(LOCALES.iter().all(|(_, text)| ids(text) == ids(LOCALES[0].1)));
    }
}
