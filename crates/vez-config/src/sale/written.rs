//! Converts each kind of written value to the stored setting, and back.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vez_core::{
    AdmitRate, AskedDetails, Currency, IdentitySettings, Moment, Price, Rate, Span, TimeRange,
};

use crate::Invalid;
use crate::values::*;

/// How people write a setting that is stored as `T`.
pub(crate) trait Written<T>: Sized {
    /// Changes `setting` to what is written. A time without an offset is read in `zone`.
    fn apply(&self, setting: &mut T, zone: &TimeZone) -> Result<(), Invalid>;

    /// How `setting` is written, or `None` if its key is left out.
    fn of(setting: &T) -> Option<Self>;
}

/// Implements [`Written`] from two conversions: to the stored type, and back.
macro_rules! converts {
    ($($({$($generic:tt)*})? $written:ty => $stored:ty: $to_stored:expr, $to_written:expr;)*) => {$(
        impl<$($($generic)*)?> Written<$stored> for $written {
            fn apply(&self, setting: &mut $stored, zone: &TimeZone) -> Result<(), Invalid> {
                let to_stored: fn(Self, &TimeZone) -> Result<$stored, String> = $to_stored;
                *setting = to_stored(self.clone(), zone).map_err(|cause| Invalid::new("", cause))?;
                Ok(())
            }

            fn of(setting: &$stored) -> Option<Self> {
                let to_written: fn($stored) -> Option<Self> = $to_written;
                to_written(setting.clone())
            }
        }
    )*};
}

converts! {
    bool => bool: |value, _| Ok(value), Some;
    bool => Option<bool>: |value, _| Ok(Some(value)), |value| value;
    Vec<ItemId> => Vec<String>:
        |ids, _| Ok(ids.into_iter().map(|id| id.0).collect()),
        |ids| Some(ids.into_iter().map(ItemId).collect());
    BTreeMap<ItemId, Money> => BTreeMap<String, Price>:
        |prices, _| Ok(prices.into_iter().map(|(id, money)| (id.0, money.0)).collect()),
        |prices| Some(prices.into_iter().map(|(id, price)| (ItemId(id), Money(price))).collect());
    {const MIN: u32, const MAX: u32} Count<MIN, MAX> => Option<u32>:
        |count, _| Ok(Some(count.0)), |count| count.map(Count);
    Text => String: |text, _| Ok(text.0), |text| Some(Text(text));
    ItemId => String: |id, _| Ok(id.0), |id| Some(ItemId(id));
    WebUrl => String: |url, _| Ok(url.to_string()), |url| url.parse().ok();
    Zone => String: |zone, _| Ok(zone.to_string()), |name| name.parse().ok();
    Duration => Span: |duration, _| Ok(duration.0), |span| Some(Duration(span));
    Pace => AdmitRate: |pace, _| Ok(pace.0), |rate| Some(Pace(rate));
    FixedRate => Rate: |rate, _| Ok(rate.0), |rate| Some(FixedRate(rate));
    {const MIN: u32, const MAX: u32} Count<MIN, MAX> => u32:
        |count, _| Ok(count.0), |count| Some(Count(count));
    {const MIN: u64, const MAX: u64} Within<MIN, MAX> => Span:
        |within, _| within.checked(), |span| Some(Within(Duration(span)));
    Vec<IdentityKind> => IdentitySettings:
        |kinds, _| Ok(IdentityKind::settings(&kinds)), |asked| Some(IdentityKind::list(asked));

    Vec<DetailKind> => AskedDetails:
        |kinds, _| Ok(DetailKind::settings(&kinds)), |asked| Some(DetailKind::list(asked));
    Vec<Text> => Vec<String>:
        |texts, _| Ok(texts.into_iter().map(|text| text.0).collect()),
        |texts| Some(texts.into_iter().map(Text).collect());
    Money => Option<Price>: |money, _| Ok(Some(money.0)), |price| price.map(Money);
    CurrencyCode => Option<Currency>: |code, _| Ok(Some(code.0)), |code| code.map(CurrencyCode);
    Text => Option<String>: |text, _| Ok(Some(text.0)), |text| text.map(Text);
    Image => Option<String>: |image, _| Ok(Some(image.0)), |image| image.map(Image);
    SaleId => Option<String>: |id, _| Ok(Some(id.0)), |id| id.map(SaleId);
    WebUrl => Option<String>: |url, _| Ok(Some(url.to_string())), |url| url?.parse().ok();
    Color => Option<[u8; 3]>: |color, _| Ok(Some(color.0)), |color| color.map(Color);
    Time => Option<Moment>: |time, zone| time.resolve(zone).map(Some), |at| at.map(Time::at);
    Hours => Option<TimeRange>: |hours, _| Ok(hours.0), |hours| Some(Hours(hours));
    DayHours => Vec<TimeRange>: |hours, _| Ok(hours.0), |hours| (!hours.is_empty()).then_some(DayHours(hours));
    {const MIN: u64, const MAX: u64} Within<MIN, MAX> => Option<Span>:
        |within, _| within.checked().map(Some), |span| Some(Within(Duration(span?)));
    Vec<ChannelName> => Option<Vec<String>>:
        |names, _| Ok(Some(names.into_iter().map(|name| name.0).collect())),
        |names| Some(names?.into_iter().map(ChannelName).collect());
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum IdentityKind {
    Cpf,
    Email,
    Account,
}

impl IdentityKind {
    fn settings(kinds: &[Self]) -> IdentitySettings {
        let [cpf, email, account] =
            [Self::Cpf, Self::Email, Self::Account].map(|kind| kinds.contains(&kind));
        IdentitySettings { cpf, email, account }
    }

    fn list(IdentitySettings { cpf, email, account }: IdentitySettings) -> Vec<Self> {
        let kinds = [(Self::Cpf, cpf), (Self::Email, email), (Self::Account, account)];
        kinds.into_iter().filter_map(|(kind, is_asked)| is_asked.then_some(kind)).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum DetailKind {
    Cpf,
    Phone,
    Address,
}

impl DetailKind {
    fn settings(kinds: &[Self]) -> AskedDetails {
        let has = |kind| kinds.contains(&kind);
        AskedDetails { cpf: has(Self::Cpf), phone: has(Self::Phone), address: has(Self::Address) }
    }

    fn list(AskedDetails { cpf, phone, address }: AskedDetails) -> Vec<Self> {
        let kinds = [(Self::Cpf, cpf), (Self::Phone, phone), (Self::Address, address)];
        kinds.into_iter().filter_map(|(kind, is_asked)| is_asked.then_some(kind)).collect()
    }
}
