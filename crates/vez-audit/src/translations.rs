//! The sentences of stories and interventions, from `locales/`.

use fluent_bundle::{FluentArgs, FluentBundle, FluentResource};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Language {
    #[default]
    English,
    Portuguese,
    Spanish,
}

impl std::str::FromStr for Language {
    type Err = &'static str;

    fn from_str(code: &str) -> Result<Self, Self::Err> {
        match code.to_ascii_lowercase().as_str() {
            "en" => Ok(Self::English),
            "pt" | "pt-br" => Ok(Self::Portuguese),
            "es" => Ok(Self::Spanish),
            _ => Err("must be en, pt-BR or es"),
        }
    }
}

pub(crate) struct Translations(FluentBundle<FluentResource>);

impl Translations {
    pub fn new(language: Language) -> Self {
        let (code, text) = match language {
            Language::English => ("en", include_str!("../locales/en.ftl")),
            Language::Portuguese => ("pt-BR", include_str!("../locales/pt-BR.ftl")),
            Language::Spanish => ("es", include_str!("../locales/es.ftl")),
        };
        let mut bundle = FluentBundle::new(vec![code.parse().expect("it is a language tag")]);
        bundle.set_use_isolating(false);
        let resource = FluentResource::try_new(text.to_owned()).expect("the built-in texts parse");
        bundle.add_resource(resource).expect("no text is given twice");
        Self(bundle)
    }

    /// Replaces control characters, since text from a journal may be printed on a terminal.
    pub fn say(&self, id: &str, values: &FluentArgs) -> String {
        let pattern = self
            .0
            .get_message(id)
            .and_then(|message| message.value())
            .expect("every id has a text");
        self.0.format_pattern(pattern, Some(values), &mut Vec::new()).replace(char::is_control, " ")
    }
}
