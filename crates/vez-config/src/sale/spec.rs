//! A sale's settings as people write them. The types are made from the table in `vez-journal`.

use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vez_core::limits::*;
use vez_core::limits::{MAX_LOTS, MAX_QUOTAS};
use vez_core::{Health, ItemSettings, Lot, OpeningHours, Question, QuotaSettings};

use super::switch::Switch;
use super::written::{DetailKind, IdentityKind, Written};
use crate::Invalid;
use crate::values::*;

/// Joins each row's comment into one value, since a macro cannot repeat it in an optional part.
macro_rules! written_types {
    (
        choices {$(
            $(#[doc = $choice_doc:literal])*
            $choice:ident as $choice_name:literal { $($variant_number:literal $variant:ident),* }
        )*}
        $(
            $(#[doc = $group_doc:literal])*
            $group:ident, written $spec:ident as $name:literal, expecting $expecting:literal {$(
                $(#[doc = $doc:literal])*
                $number:literal $field:ident: $type:ty = $default:expr
                $(, written $(#[$attribute:meta])* $written:ty)? $(, required $required:ty)?
                $(, since $since:literal)? $(, exported $exported:literal)?;
            )*}
        )*
    ) => {
        $(choice!($choice, $choice_name, $($variant),*);)*
        $(group! {
            $(#[doc = $group_doc])* $group, $spec, $name, $expecting;
            $($field, concat!($($doc),*) $(, written $(#[$attribute])* $written)? $(, required $required)?;)*
        })*
    };
}

macro_rules! choice {
    ($choice:ident, $name:literal, $($variant:ident),*) => {
        #[derive(Clone, Copy, Debug, Deserialize, Serialize, JsonSchema)]
        #[serde(rename = $name, rename_all = "snake_case")]
        enum $choice { $($variant),* }

        impl Written<vez_core::$choice> for $choice {
            fn apply(&self, setting: &mut vez_core::$choice, _: &TimeZone) -> Result<(), Invalid> {
                *setting = match self { $(Self::$variant => vez_core::$choice::$variant),* };
                Ok(())
            }

            fn of(setting: &vez_core::$choice) -> Option<Self> {
                Some(match setting { $(vez_core::$choice::$variant => Self::$variant),* })
            }
        }
    };
}

macro_rules! group {
    (
        $(#[doc = $group_doc:literal])* $group:ident, $spec:ident, $name:literal, $expecting:literal;
        $($field:ident, $doc:expr $(, written $(#[$attribute:meta])* $written:ty)? $(, required $required:ty)?;)*
    ) => {
        $(#[doc = $group_doc])*
        #[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
        #[serde(deny_unknown_fields, rename = $name, expecting = $expecting)]
        pub struct $spec {$(
            $(
                #[doc = $doc]
                #[serde(skip_serializing_if = "Option::is_none")]
                $(#[$attribute])*
                $field: Option<$written>,
            )?
            $(#[doc = $doc] $field: $required,)?
        )*}

        impl Written<vez_core::$group> for $spec {
            fn apply(&self, group: &mut vez_core::$group, zone: &TimeZone) -> Result<(), Invalid> {
                $(
                    $(if let Some(value) = &self.$field {
                        <$written>::apply(value, &mut group.$field, zone)
                            .map_err(|invalid| invalid.within(stringify!($field)))?;
                    })?
                    $(<$required>::apply(&self.$field, &mut group.$field, zone)?;)?
                )*
                Ok(())
            }

            fn of(group: &vez_core::$group) -> Option<Self> {
                Some(Self {$(
                    $($field: <$written>::of(&group.$field),)?
                    $($field: <$required>::of(&group.$field)?,)?
                )*})
            }
        }
    };
}

vez_core::settings_table!(written_types);

impl SaleSpec {
    /// Changes each setting that is written here, and leaves the rest.
    pub(crate) fn overlay(&self, settings: &mut vez_core::Settings) -> Result<(), Invalid> {
        let zone = self.time_zone.as_ref().map_or_else(|| settings.zone(), |zone| zone.0.clone());
        self.apply(settings, &zone)
    }
}

impl From<&vez_core::Settings> for SaleSpec {
    fn from(settings: &vez_core::Settings) -> Self {
        Self::of(settings).expect("a sale has no required key")
    }
}

/// A sale's `health` replaces the whole `health` of `defaults`.
impl Written<Option<Health>> for HealthSpec {
    fn apply(&self, setting: &mut Option<Health>, zone: &TimeZone) -> Result<(), Invalid> {
        self.apply(setting.insert(Health::default()), zone)
    }

    fn of(setting: &Option<Health>) -> Option<Self> {
        Self::of(setting.as_ref()?)
    }
}

/// A sale's `hours` replace those of `defaults`. With no day, the sale is always open.
impl Written<Option<OpeningHours>> for OpeningHoursSpec {
    fn apply(&self, setting: &mut Option<OpeningHours>, zone: &TimeZone) -> Result<(), Invalid> {
        self.apply(setting.insert(OpeningHours::default()), zone)?;
        setting.take_if(|hours| *hours == OpeningHours::default());
        Ok(())
    }

    fn of(setting: &Option<OpeningHours>) -> Option<Self> {
        Self::of(setting.as_ref()?)
    }
}

/// A sale's `items` replace all the `items` of `defaults`.
impl Written<Vec<ItemSettings>> for Vec<ItemSpec> {
    fn apply(&self, items: &mut Vec<ItemSettings>, zone: &TimeZone) -> Result<(), Invalid> {
        if self.len() > MAX_ITEMS {
            return Err(Invalid::new("", format!("a sale has at most {MAX_ITEMS} items")));
        }
        items.clear();
        for (index, spec) in self.iter().enumerate() {
            let mut item = ItemSettings { name: spec.id.0.clone(), ..ItemSettings::default() };
            spec.apply(&mut item, zone).map_err(|invalid| invalid.within(&format!("[{index}]")))?;
            if items.iter().any(|earlier| earlier.id == item.id) {
                let cause = format!("{:?} is already the id of an earlier item", item.id);
                return Err(Invalid::new(format!("[{index}].id"), cause));
            }
            if let Some(stock) = item.stock.filter(|&stock| item.sold > stock) {
                let cause = format!("is more than the stock of {stock}, which includes sold units");
                return Err(Invalid::new(format!("[{index}].sold"), cause));
            }
            items.push(item);
        }
        Ok(())
    }

    fn of(items: &Vec<ItemSettings>) -> Option<Self> {
        items.iter().map(ItemSpec::of).collect()
    }
}

/// An answer is stored under its question's label, so two questions cannot share one.
impl Written<Vec<Question>> for Vec<QuestionSpec> {
    fn apply(&self, questions: &mut Vec<Question>, zone: &TimeZone) -> Result<(), Invalid> {
        *questions = read_list(self, zone, MAX_QUESTIONS, ("label", |question| &question.label))?;
        Ok(())
    }

    fn of(questions: &Vec<Question>) -> Option<Self> {
        questions.iter().map(QuestionSpec::of).collect()
    }
}

impl Written<Vec<QuotaSettings>> for Vec<QuotaSpec> {
    fn apply(&self, quotas: &mut Vec<QuotaSettings>, zone: &TimeZone) -> Result<(), Invalid> {
        *quotas = read_list(self, zone, MAX_QUOTAS, ("id", |quota| &quota.id))?;
        Ok(())
    }

    fn of(quotas: &Vec<QuotaSettings>) -> Option<Self> {
        quotas.iter().map(QuotaSpec::of).collect()
    }
}

impl Written<Vec<Lot>> for Vec<LotSpec> {
    fn apply(&self, lots: &mut Vec<Lot>, zone: &TimeZone) -> Result<(), Invalid> {
        *lots = read_list(self, zone, MAX_LOTS, ("name", |lot| &lot.name))?;
        Ok(())
    }

    fn of(lots: &Vec<Lot>) -> Option<Self> {
        lots.iter().map(LotSpec::of).collect()
    }
}

/// Reads a list of at most `most` groups, of which no two have the same value under `key`.
fn read_list<T: Default>(
    specs: &[impl Written<T>],
    zone: &TimeZone,
    most: usize,
    (key, value): (&str, fn(&T) -> &str),
) -> Result<Vec<T>, Invalid> {
    if specs.len() > most {
        return Err(Invalid::new("", format!("may list at most {most}")));
    }
    let mut list: Vec<T> = Vec::new();
    for (index, spec) in specs.iter().enumerate() {
        let mut group = T::default();
        spec.apply(&mut group, zone).map_err(|invalid| invalid.within(&format!("[{index}]")))?;
        if list.iter().any(|earlier| value(earlier) == value(&group)) {
            let cause = format!("{:?} is already the {key} of an earlier one", value(&group));
            return Err(Invalid::new(format!("[{index}].{key}"), cause));
        }
        list.push(group);
    }
    Ok(list)
}
