//! Names and short texts.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::Deserialize;

const MAX_ID_CHARS: usize = 64;
const MAX_TEXT_CHARS: usize = 1_000;

/// A sale's name in URLs and cookies. It has only characters that need no escaping there.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SaleId(pub String);

impl FromStr for SaleId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_plain =
            text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_');
        if !is_plain || !(1..=MAX_ID_CHARS).contains(&text.len()) {
            return Err(format!(
                "a sale's id is 1 to {MAX_ID_CHARS} letters without accents, digits, - or _"
            ));
        }
        Ok(Self(text.to_owned()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ItemId(pub String);

impl FromStr for ItemId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if !(1..=MAX_ID_CHARS).contains(&text.chars().count()) {
            return Err(format!("must be 1 to {MAX_ID_CHARS} characters long"));
        }
        if text.trim() != text || text.contains(char::is_control) || matches!(text, "." | "..") {
            return Err(
                "must not be only dots, start or end with a space, or have control characters"
                    .to_owned(),
            );
        }
        Ok(Self(text.to_owned()))
    }
}

/// Something shown to visitors.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Text(pub String);

impl FromStr for Text {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if !(1..=MAX_TEXT_CHARS).contains(&text.chars().count()) {
            return Err(format!("must be 1 to {MAX_TEXT_CHARS} characters long"));
        }
        if text.contains(|c: char| c.is_control() && !c.is_whitespace()) {
            return Err("must not have control characters".to_owned());
        }
        Ok(Self(text.to_owned()))
    }
}

macro_rules! displays_its_string {
    ($($type:ty),*) => {$(
        impl fmt::Display for $type {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str(&self.0)
            }
        }
    )*};
}

displays_its_string!(SaleId, ItemId, Text, super::Domain, super::Image, super::Origin);

text_value!(SaleId, "a sale's id", { "x-kind": "name", "type": "string", "pattern": "^[A-Za-z0-9_-]{1,64}$" });
text_value!(ItemId, "an item's id", { "x-kind": "item-id", "type": ["string", "number"], "minLength": 1, "maxLength": MAX_ID_CHARS });
text_value!(Text, "text", { "type": ["string", "number"], "minLength": 1, "maxLength": MAX_TEXT_CHARS });

/// A language that visitors' pages come in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
pub enum Language {
    #[default]
    #[serde(rename = "pt-BR")]
    Portuguese,
    #[serde(rename = "en")]
    English,
    #[serde(rename = "es")]
    Spanish,
}

impl Language {
    pub const ALL: [Self; 3] = [Self::Portuguese, Self::English, Self::Spanish];

    pub fn code(self) -> &'static str {
        match self {
            Self::Portuguese => "pt-BR",
            Self::English => "en",
            Self::Spanish => "es",
        }
    }
}
