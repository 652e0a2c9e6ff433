//! Text with `{{name}}` in it. Each value is escaped for the place where it goes.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use serde_json::value::RawValue;

const ESCAPED_IN_URL: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// A line's fields by name, as they are written.
pub type Fields<'a> = BTreeMap<String, &'a RawValue>;

#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// A URL's host or path.
    Path,
    /// A URL's query, or a form.
    Query,
    JsonString,
    JsonValue,
    Markup,
    Plain,
}

pub struct Template {
    /// The text before each name.
    parts: Vec<(String, String, Place)>,
    rest: String,
}

impl Template {
    pub fn url(text: &str) -> Result<Self, String> {
        Self::parse(
            text,
            |before| if before.contains(['?', '#']) { Place::Query } else { Place::Path },
        )
    }

    pub fn body(text: &str, media_type: &str) -> Result<Self, String> {
        let place = match media_type.to_ascii_lowercase() {
            media_type if media_type.contains("json") => return Self::json(text),
            media_type if media_type.contains("x-www-form-urlencoded") => Place::Query,
            media_type if media_type.contains("xml") || media_type.contains("html") => {
                Place::Markup
            }
            media_type if media_type.starts_with("text/plain") || !text.contains("{{") => {
                Place::Plain
            }
            _ => {
                return Err(
                    "values can be put only into JSON, a form, XML or text/plain".to_owned()
                );
            }
        };
        Self::parse(if place == Place::Query { text.trim() } else { text }, |_| place)
    }

    fn json(text: &str) -> Result<Self, String> {
        let template = Self::parse(text, |before| {
            let quotes = before.replace("\\\\", "").replace("\\\"", "").matches('"').count();
            if quotes % 2 == 1 { Place::JsonString } else { Place::JsonValue }
        })?;
        let checked = serde_json::from_str::<&RawValue>(&template.sample("null")).map(drop);
        checked.map_err(|error| {
            format!("it is not valid JSON, and no other Content-Type is given: {error}")
        })?;
        Ok(template)
    }

    /// `place_after` is given all the text before a name, without the earlier names.
    fn parse(mut text: &str, place_after: impl Fn(&str) -> Place) -> Result<Self, String> {
        let (mut parts, mut so_far) = (Vec::new(), String::new());
        while let Some((before, after)) = text.split_once("{{") {
            let (name, rest) = after.split_once("}}").ok_or("a {{ has no }}")?;
            so_far.push_str(before);
            parts.push((before.to_owned(), name.trim().to_owned(), place_after(&so_far)));
            text = rest;
        }
        Ok(Self { parts, rest: text.to_owned() })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().map(|(_, name, _)| name.as_str())
    }

    /// The text with the same `value` for every name.
    pub fn sample(&self, value: &str) -> String {
        self.parts
            .iter()
            .flat_map(|(before, ..)| [before, value])
            .chain([self.rest.as_str()])
            .collect()
    }

    pub fn fill(&self, fields: &Fields<'_>) -> Result<String, String> {
        let mut text = String::new();
        for (before, name, place) in &self.parts {
            let value = fields.get(name).ok_or_else(|| format!("the line has no {name:?}"))?;
            text.push_str(before);
            text.push_str(&escaped(value, *place).map_err(|cause| format!("{name:?} {cause}"))?);
        }
        Ok(text + &self.rest)
    }
}

fn escaped(value: &RawValue, place: Place) -> Result<String, &'static str> {
    let written = value.get();
    let text = match written {
        "null" => String::new(),
        _ if written.starts_with('"') => {
            serde_json::from_str(written).map_err(|_| "is not valid text")?
        }
        _ if place == Place::JsonValue => return Ok(written.to_owned()),
        _ => written.to_owned(),
    };
    Ok(match place {
        // These would send the request to another resource, such as the whole collection.
        Place::Path if matches!(text.as_str(), "" | "." | "..") => {
            return Err("is blank or only dots, so it cannot be a part of the URL's path");
        }
        Place::Path | Place::Query => utf8_percent_encode(&text, ESCAPED_IN_URL).to_string(),
        Place::JsonString => {
            let quoted = Value::from(text).to_string();
            quoted[1..quoted.len() - 1].to_owned()
        }
        Place::JsonValue if text.is_empty() => "null".to_owned(),
        Place::JsonValue => match serde_json::from_str(&text) {
            Ok(Value::Number(_) | Value::Bool(_)) => text,
            _ => {
                return Err(
                    "is not a number such as 1.5, or true or false; for text, put the name in quotes in --body",
                );
            }
        },
        Place::Markup => {
            [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;"), ("'", "&#39;")]
                .into_iter()
                .fold(text, |text, (letter, entity)| text.replace(letter, entity))
        }
        Place::Plain => text,
    })
}
