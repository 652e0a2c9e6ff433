//! The kinds of value that settings take, each checked as it is read.

/// Makes a type with `FromStr` and `Display` a string in YAML, JSON and their schemas.
///
/// A schema's `x-kind` names one of the kinds that the comment on `FileSpec` explains.
macro_rules! text_value {
    ($type:ty, $example:literal, $schema:tt) => {
        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer
                    .deserialize_string($crate::values::Parser($example, std::marker::PhantomData))
            }
        }

        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl schemars::JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!($schema)
            }
        }
    };
}

mod channel;
mod count;
mod hours;
mod money;
mod text;
mod time;
mod web;

use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;

pub(crate) use channel::ChannelName;
pub use channel::{Secret, TopicName};
pub(crate) use count::Count;
pub(crate) use hours::{DayHours, Hours};
pub(crate) use money::{CurrencyCode, Money};
pub(crate) use text::{ItemId, Text};
pub use text::{Language, SaleId};
pub(crate) use time::{AboveZero, Duration, FixedRate, Pace, Time, Within, Zone};
pub use time::{parse_duration, parse_rate};
pub(crate) use web::{Color, Domain, Image, Network, Origin, WebUrl};

/// Parses a string with `FromStr`. The text says what was expected, if the value is not a string.
struct Parser<T>(&'static str, PhantomData<T>);

impl<T: FromStr<Err = String>> serde::de::Visitor<'_> for Parser<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0)
    }

    fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }
}
