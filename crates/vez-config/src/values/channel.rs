//! The values that channels take.

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use vez_core::Topic;

use crate::SaleId;
use crate::error::unknown;

/// Text that may be a credential, with each `${NAME}` replaced from the environment.
#[derive(Clone, PartialEq)]
pub struct Secret(pub(crate) String);

impl FromStr for Secret {
    type Err = String;

    fn from_str(mut text: &str) -> Result<Self, String> {
        let mut expanded = String::new();
        while let Some((before, rest)) = text.split_once("${") {
            let is_name = |name: &str| {
                !name.is_empty()
                    && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            };
            let (name, after) = rest
                .split_once('}')
                .filter(|(name, _)| is_name(name))
                .ok_or("${ must be followed by a variable's name and }")?;
            let value = std::env::var(name).ok().filter(|value| !value.trim().is_empty());
            expanded.extend([
                before,
                value.ok_or_else(|| format!("the environment variable {name} is not set"))?.trim(),
            ]);
            text = after;
        }
        expanded.push_str(text);
        if expanded.trim().is_empty() || expanded.contains(char::is_control) {
            return Err("must not be empty or have control characters".to_owned());
        }
        Ok(Self(expanded))
    }
}

impl Deref for Secret {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// Shows nothing, so that a stray `{}` cannot put a credential in a log.
impl fmt::Display for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("(hidden)")
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ChannelName(pub String);

impl FromStr for ChannelName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.parse()
            .map(|SaleId(name)| Self(name))
            .map_err(|cause| cause.replace("a sale's id", "a channel's name"))
    }
}

impl fmt::Display for ChannelName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// A type of notice, such as `offer.made`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TopicName(pub Topic);

impl FromStr for TopicName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let topic = Topic::ALL.iter().find(|topic| topic.name() == text);
        topic.map(|&topic| Self(topic)).ok_or_else(|| unknown("type", text, &topic_names()))
    }
}

impl fmt::Display for TopicName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0.name())
    }
}

fn topic_names() -> Vec<&'static str> {
    Topic::ALL.iter().map(|topic| topic.name()).collect()
}

text_value!(Secret, "text", { "x-kind": "text-with-variables", "type": ["string", "number"] });
text_value!(ChannelName, "a channel's name", { "x-kind": "name", "type": "string", "pattern": "^[A-Za-z0-9_-]{1,64}$" });
text_value!(TopicName, "a type of notice, such as offer.made", { "type": "string", "enum": topic_names() });
