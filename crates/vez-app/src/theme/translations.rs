//! Words, numbers and times in the visitor's language.

use std::collections::{BTreeMap, HashMap};

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};
use fluent_langneg::{NegotiationStrategy, convert_vec_str_to_langids_lossy, negotiate_languages};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use vez_config::Language;
use vez_core::{Amount, Currency, Moment, Span};

pub struct Translations(HashMap<Language, FluentBundle<FluentResource>>);

impl Translations {
    /// The shop's `own` files need only the messages that they change.
    pub fn new(built_in: &[(&str, &str)], own: &BTreeMap<String, String>) -> Result<Self, String> {
        if let Some(name) = own
            .keys()
            .find(|name| name.ends_with(".ftl") && !built_in.iter().any(|(known, _)| known == name))
        {
            return Err(format!("{name} is not one of pt-BR.ftl, en.ftl and es.ftl"));
        }
        let bundle = |language: Language| {
            let name = format!("{}.ftl", language.code());
            let mut bundle = FluentBundle::new_concurrent(vec![
                language.code().parse().expect("the codes are valid"),
            ]);
            bundle.set_use_isolating(false);
            let ours = built_in.iter().filter(|(known, _)| *known == name).map(|(_, text)| *text);
            for text in ours.chain(own.get(&name).map(String::as_str)) {
                bundle.add_resource_overriding(FluentResource::try_new(text.to_owned()).map_err(
                    |(_, errors)| {
                        let line = text
                            .bytes()
                            .take(errors[0].pos.start)
                            .filter(|&byte| byte == b'\n')
                            .count()
                            + 1;
                        format!("{} (in {name}:{line})", errors[0])
                    },
                )?);
            }
            Ok((language, bundle))
        };
        Language::ALL.into_iter().map(bundle).collect::<Result<_, _>>().map(Self)
    }

    pub fn text(&self, language: Language, id: &str, arguments: &FluentArgs<'_>) -> Option<String> {
        let bundle = &self.0[&language];
        Some(
            bundle
                .format_pattern(bundle.get_message(id)?.value()?, Some(arguments), &mut Vec::new())
                .into_owned(),
        )
    }

    /// A wait in words, rounded up.
    pub fn estimate(&self, language: Language, wait: Span) -> Option<String> {
        let minutes = match wait.0.div_ceil(60_000) {
            minutes @ ..=20 => minutes,
            minutes => minutes.next_multiple_of(5),
        };
        let (id, arguments) = match minutes {
            _ if wait < Span::minutes(1) => ("eta-soon", vec![]),
            ..60 => ("eta-minutes", vec![("minutes", minutes)]),
            _ => ("eta-hours", vec![("hours", minutes / 60), ("minutes", minutes % 60)]),
        };
        self.text(language, id, &arguments.into_iter().collect())
    }
}

/// The best of our languages for an `Accept-Language` header or a single tag.
pub fn negotiate(accepted: &str) -> Option<Language> {
    let ranked = accept_language::parse_with_quality(accepted);
    let wanted = convert_vec_str_to_langids_lossy(
        ranked.iter().filter(|(_, quality)| *quality > 0.0).map(|(tag, _)| tag),
    );
    let ours = convert_vec_str_to_langids_lossy(Language::ALL.map(Language::code));
    let best = negotiate_languages(&wanted, &ours, None, NegotiationStrategy::Filtering)
        .into_iter()
        .next();
    Language::ALL
        .into_iter()
        .zip(&ours)
        .find(|&(_, id)| Some(id) == best)
        .map(|(language, _)| language)
}

pub fn name_of(language: Language) -> &'static str {
    match language {
        Language::Portuguese => "Português",
        Language::English => "English",
        Language::Spanish => "Español",
    }
}

pub fn thousands_separator(language: Language) -> char {
    if language == Language::English { ',' } else { '.' }
}

/// Formats a number with thousands separators.
pub fn number(language: Language, number: u64) -> String {
    let separator = thousands_separator(language);
    match number {
        ..1_000 => number.to_string(),
        _ => format!("{}{separator}{:03}", self::number(language, number / 1_000), number % 1_000),
    }
}

/// Such as `R$ 1.234,50`, with a space that does not break.
pub fn money(language: Language, currency: Currency, amount: Amount) -> String {
    let symbol = match currency.code() {
        "BRL" => "R$",
        "USD" => "US$",
        "EUR" => "€",
        "GBP" => "£",
        code => code,
    };
    if !currency.has_cents() {
        return format!("{symbol}\u{a0}{}", number(language, amount));
    }
    let mark = if language == Language::English { '.' } else { ',' };
    format!("{symbol}\u{a0}{}{mark}{:02}", number(language, amount / 100), amount % 100)
}

/// As the page's script shows it: `1:29`, `2:01:29` or `3d 2:01:29`.
pub fn time_left(left: Span) -> String {
    let seconds = left.0.div_ceil(1_000);
    match (seconds / 86_400, seconds / 3_600 % 24, seconds / 60 % 60, seconds % 60) {
        (0, 0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (0, hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
        (days, hours, minutes, seconds) => format!("{days}d {hours}:{minutes:02}:{seconds:02}"),
    }
}

pub fn date_and_time(language: Language, zone: &TimeZone, moment: Moment) -> String {
    local(
        zone,
        moment,
        if language == Language::English { "%-d %b %Y, %H:%M" } else { "%d/%m/%Y %H:%M" },
    )
}

pub fn clock_time(zone: &TimeZone, moment: Moment) -> String {
    local(zone, moment, "%H:%M:%S")
}

/// For a guest who is at the place, and so in its time zone.
pub fn hour_and_minute(zone: &TimeZone, moment: Moment) -> String {
    zone.to_datetime(Timestamp::from_millisecond(moment.0).unwrap_or(Timestamp::MAX))
        .strftime("%H:%M")
        .to_string()
}

/// Always includes the UTC offset, because Brazil alone has four time zones.
fn local(zone: &TimeZone, moment: Moment, format: &str) -> String {
    let time = ZonedDateTime::new(
        Timestamp::from_millisecond(moment.0).unwrap_or(Timestamp::MAX),
        zone.clone(),
    );
    let offset = match (time.offset().seconds() / 3_600, time.offset().seconds().abs() / 60 % 60) {
        (0, 0) => String::new(),
        (hours, 0) => format!("{hours:+}"),
        (hours, minutes) => format!("{hours:+}:{minutes:02}"),
    };
    format!("{} (UTC{offset})", time.strftime(format))
}

/// `None` for a language that Vez lacks. That is not an error: the server's language is used.
pub fn known_locale(tag: &str) -> Option<String> {
    negotiate(tag).map(|language| language.code().to_owned())
}

#[cfg(test)]
mod tests {
    use vez_config::Language::{English, Portuguese, Spanish};

    use super::*;

    #[test]
    fn the_language_is_the_best_one_that_we_have() {
        for (header, language) in [
            ("pt-PT,en;q=0.9", Some(Portuguese)),
            ("fr, en;q=0.5, ES-419;q=0.8", Some(Spanish)),
            ("en-US,es", Some(English)),
            ("en;q=0, de, *;q=0.1, é;q=x", None),
        ] {
            assert_eq!(negotiate(header), language, "{header}");
        }
    }

    #[test]
    fn numbers_and_times_follow_the_language() {
        assert_eq!(
            [number(Portuguese, 1_002_003), number(English, 1_000), number(Spanish, 999)],
            ["1.002.003", "1,000", "999"]
        );
        assert_eq!(
            [88_001, 3_600_000, 90_000_000].map(|ms| time_left(Span(ms))),
            ["1:29", "1:00:00", "1d 1:00:00"]
        );
        let (zone, opening) =
            (TimeZone::get("America/Sao_Paulo").unwrap(), Moment(1_803_906_000_000));
        assert_eq!(date_and_time(Portuguese, &zone, opening), "01/03/2027 10:00 (UTC-3)");
        assert_eq!(date_and_time(English, &zone, opening), "1 Mar 2027, 10:00 (UTC-3)");
    }
}
