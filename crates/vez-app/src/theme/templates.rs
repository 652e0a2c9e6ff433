//! The pages' templates, texts and static files. The shop can replace any of them.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::sync::Arc;

use bytes::Bytes;
use flate2::Compression;
use flate2::write::GzEncoder;
use include_dir::{Dir, include_dir};
use minijinja::value::{Kwargs, Serde};
use minijinja::{Environment, ErrorKind, State};
use serde::Serialize;
use vez_config::{Invalid, Language};

use super::translations::Translations;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../web/pages");

/// The name and text of each built-in file in `folder`.
fn built_in<'a>(folder: &str) -> Vec<(&'a str, &'a str)> {
    let files = BUILT_IN.get_dir(folder).into_iter().flat_map(Dir::files);
    files
        .filter_map(|file| Some((file.path().file_name()?.to_str()?, file.contents_utf8()?)))
        .collect()
}

pub struct Theme {
    templates: Environment<'static>,
    pub translations: Arc<Translations>,
    pub files: BTreeMap<String, StaticFile>,
}

pub struct StaticFile {
    pub media_type: &'static str,
    pub plain: Bytes,
    pub gzipped: Bytes,
}

impl Theme {
    /// `own` has the shop's files by name. `prefix` is the path of `public_url`.
    pub fn new(own: &BTreeMap<String, String>, prefix: &str) -> Result<Self, Invalid> {
        let broken = |cause: String| Invalid::new("templates", cause);
        let translations = Arc::new(Translations::new(&built_in("locales"), own).map_err(broken)?);
        let built_in = ["templates", "static"].into_iter().flat_map(built_in);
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
            // The version in the URL lets browsers cache the file forever.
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
        let texts = translations.clone();
        templates.add_function("t", move |state: &State, id: &str, arguments: Kwargs| {
            translate(&texts, state, id, &arguments)
        });
        Ok(Self { templates, translations, files })
    }

    pub fn render(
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
    translations: &Translations,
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
        // Plural rules work only if a number is passed as a number, not as text.
        match value.as_i64() {
            Some(number) => values.set(name, number),
            None => values.set(name, value.to_string()),
        }
    }
    translations
        .text(language, id, &values)
        .ok_or_else(|| mistake(format!("there is no message {id:?} in {}.ftl", language.code())))
}

fn mistake(detail: String) -> minijinja::Error {
    minijinja::Error::new(ErrorKind::InvalidOperation, detail)
}

/// Short text that changes when `value` does.
pub fn fingerprint(value: impl Hash) -> String {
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
    fn every_language_has_the_same_messages() {
        let ids = |text: &'static str| {
            let messages =
                text.lines().filter(|line| line.starts_with(|c: char| c.is_ascii_lowercase()));
            messages.map(|line| line.split(' ').next().unwrap()).collect::<BTreeSet<_>>()
        };
        let locales = built_in("locales");
        assert!(locales.len() == 3 && ids(locales[0].1).len() > 50);
        assert!(locales.iter().all(|(_, text)| ids(text) == ids(locales[0].1)));
    }
}
