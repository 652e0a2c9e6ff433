//! Whole numbers within bounds.

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Count<const MIN: u32, const MAX: u32>(pub u32);

impl<'de, const MIN: u32, const MAX: u32> Deserialize<'de> for Count<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(0))
    }
}

/// `1.000` is a thousand in Brazil and one in YAML, so no number with a point is accepted.
impl<const MIN: u32, const MAX: u32> Visitor<'_> for Count<MIN, MAX> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "a whole number from {MIN} to {MAX}, with no quotes, point or comma")
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self, E> {
        let count = u32::try_from(number).ok().filter(|count| (MIN..=MAX).contains(count));
        count
            .map(Self)
            .ok_or_else(|| E::custom(format!("must be from {MIN} to {MAX}, not {number}")))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Self, E> {
        let number = u64::try_from(number)
            .map_err(|_| E::custom(format!("must be from {MIN} to {MAX}, not {number}")))?;
        self.visit_u64(number)
    }

    fn visit_f64<E: de::Error>(self, _: f64) -> Result<Self, E> {
        Err(E::invalid_type(Unexpected::Other("a number with a point"), &self))
    }
}

impl<const MIN: u32, const MAX: u32> JsonSchema for Count<MIN, MAX> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Count{MIN}To{MAX}").into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "integer", "minimum": MIN, "maximum": MAX })
    }
}
