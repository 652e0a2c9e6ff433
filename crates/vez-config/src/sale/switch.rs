//! A group of settings that can be turned off, as in `waitlist: false`.

use std::fmt;
use std::marker::PhantomData;

use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::written::Written;
use crate::Invalid;

/// A part of a sale that can be turned off.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub(crate) enum Switch<T> {
    Enabled(bool),
    Set(T),
}

/// Not derived, since an untagged enum would hide which key inside it is wrong.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for Switch<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(SwitchVisitor(PhantomData))
    }
}

struct SwitchVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for SwitchVisitor<T> {
    type Value = Switch<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("false, or its settings by key")
    }

    fn visit_bool<E: de::Error>(self, enabled: bool) -> Result<Switch<T>, E> {
        Ok(Switch::Enabled(enabled))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Switch<T>, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map)).map(Switch::Set)
    }
}

macro_rules! can_be_turned_off {
    ($($group:ty),*) => {$(
        impl<T: Written<$group>> Written<$group> for Switch<T> {
            fn apply(&self, group: &mut $group, zone: &TimeZone) -> Result<(), Invalid> {
                group.enabled = !matches!(self, Self::Enabled(false));
                match self {
                    Self::Enabled(_) => Ok(()),
                    Self::Set(spec) => spec.apply(group, zone),
                }
            }

            fn of(group: &$group) -> Option<Self> {
                if group.enabled { T::of(group).map(Self::Set) } else { Some(Self::Enabled(false)) }
            }
        }
    )*};
}

can_be_turned_off!(vez_core::BotSettings, vez_core::LineSettings, vez_core::WaitlistSettings);
