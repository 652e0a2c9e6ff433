//! Times, as JSON.

use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use utoipa::ToSchema;
use vez_core::Moment;

/// A time in RFC 3339. Vez sends UTC, and needs an offset in the times that it is sent.
#[derive(Clone, Copy, Debug, ToSchema)]
#[schema(value_type = String, format = DateTime)]
pub struct Time(pub Moment);

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&Timestamp::from_millisecond(self.0.0).unwrap_or(Timestamp::MAX))
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let timestamp = String::deserialize(deserializer)?.parse::<Timestamp>();
        let timestamp = timestamp.map_err(|_| {
            de::Error::custom(
                "must be an RFC 3339 time with its offset, such as 2027-03-01T10:30:00-03:00",
            )
        })?;
        Ok(Self(Moment(timestamp.as_millisecond())))
    }
}
