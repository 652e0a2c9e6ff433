//! Makes the stored types from the rows of `table.rs`.

use crate::{FIRST_FORMAT, Format};

/// What every setting can do, whether it is one value or a group of settings.
pub trait Setting: Clone + PartialEq {
    /// Returns this setting with only the changes from `old` to `new` applied. So an edited file
    /// does not undo changes that were made during the sale.
    fn amended(&self, old: &Self, new: &Self) -> Self {
        if old == new { self } else { new }.clone()
    }

    /// The oldest format that can store this value.
    fn format(&self) -> Format {
        FIRST_FORMAT
    }
}

/// An optional setting is replaced as a whole, even if it contains a group.
impl<T: Setting> Setting for Option<T> {
    fn format(&self) -> Format {
        self.as_ref().map_or(FIRST_FORMAT, T::format)
    }
}

macro_rules! stored_types {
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
        $(
            $(#[doc = $choice_doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq, minicbor::Encode, minicbor::Decode, serde::Serialize)]
            #[cbor(index_only)]
            #[serde(rename_all = "snake_case")]
            pub enum $choice { $(#[n($variant_number)] $variant),* }

            impl Setting for $choice {}
        )*
        $(
            $(#[doc = $group_doc])*
            #[derive(Clone, Debug, PartialEq, Eq)]
            pub struct $group { $($(#[doc = $doc])* pub $field: $type),* }

            impl Default for $group {
                fn default() -> Self {
                    Self { $($field: $default),* }
                }
            }

            impl $group {
                /// Whether this setting was added after the first format and still has its default.
                /// Such a setting is not stored or exported, so the bytes and the JSON are the same
                /// as in older versions.
                fn leaves_out(&self, number: u64) -> bool {
                    match number {
                        $($number => false $(|| ($since > 0 && self.$field == $default))?,)*
                        _ => true,
                    }
                }
            }

            impl Setting for $group {
                fn amended(&self, old: &Self, new: &Self) -> Self {
                    Self { $($field: self.$field.amended(&old.$field, &new.$field)),* }
                }

                fn format(&self) -> $crate::Format {
                    $crate::FIRST_FORMAT $(
                        .max(self.$field.format())
                        $(.max(if self.leaves_out($number) { 0 } else { $since }))?
                    )*
                }
            }

            /// An array in the order of the numbers. It ends with the last value that is stored.
            impl<C> minicbor::Encode<C> for $group {
                fn encode<W: minicbor::encode::Write>(
                    &self,
                    encoder: &mut minicbor::Encoder<W>,
                    _: &mut C,
                ) -> Result<(), minicbor::encode::Error<W::Error>> {
                    let mut length = 0;
                    $(if !self.leaves_out($number) && !minicbor::Encode::<C>::is_nil(&self.$field) {
                        length = u64::max(length, $number + 1);
                    })*
                    encoder.array(length)?;
                    for number in 0..length {
                        match number {
                            $($number if !self.leaves_out(number) => encoder.encode(&self.$field)?,)*
                            _ => encoder.null()?,
                        };
                    }
                    Ok(())
                }
            }

            /// Fails on an unknown setting. If it were skipped, the next edit would lose it.
            impl<C> minicbor::Decode<'_, C> for $group {
                fn decode(decoder: &mut minicbor::Decoder<'_>, _: &mut C) -> Result<Self, $crate::DecodeError> {
                    let mut group = Self::default();
                    let length = decoder.array()?;
                    for number in 0..length.ok_or($crate::DecodeError::message("settings need a length"))? {
                        match number {
                            _ if decoder.datatype()? == minicbor::data::Type::Null => decoder.null()?,
                            $($number => group.$field = decoder.decode()?,)*
                            _ => return Err($crate::DecodeError::message("it has an unknown setting")),
                        }
                    }
                    Ok(group)
                }
            }

            impl serde::Serialize for $group {
                fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    let mut map = serializer.serialize_map(None)?;
                    $(if !self.leaves_out($number) $(&& $exported)? {
                        serde::ser::SerializeMap::serialize_entry(&mut map, stringify!($field), &self.$field)?;
                    })*
                    serde::ser::SerializeMap::end(map)
                }
            }
        )*
    };
}

pub(super) use stored_types;

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    stored_types! {
        choices {}
        Released, written Unused as "", expecting "" {
            0 limit: u32 = 1;
        }
        Later, written Unused as "", expecting "" {
            0 limit: u32 = 1;
            1 tries: u32 = 3, since 5;
        }
    }

    #[test]
    fn a_later_setting_changes_nothing_until_it_is_used() {
        let bytes = minicbor::to_vec(Released { limit: 7 }).unwrap();
        let later: Later = minicbor::decode(&bytes).unwrap();
        assert_eq!((later.limit, later.tries, later.format()), (7, 3, FIRST_FORMAT));
        assert_eq!(minicbor::to_vec(&later).unwrap(), bytes);
        assert_eq!(json!(later), json!({ "limit": 7 }));
    }

    #[test]
    fn once_it_is_used_it_needs_its_format_and_an_older_version_cannot_drop_it() {
        let later = Later { limit: 7, tries: 9 };
        assert_eq!((later.format(), json!(later)), (5, json!({ "limit": 7, "tries": 9 })));
        let bytes = minicbor::to_vec(&later).unwrap();
        assert_eq!(minicbor::decode::<Later>(&bytes).unwrap(), later);
        let refusal = minicbor::decode::<Released>(&bytes).unwrap_err();
        assert!(refusal.to_string().contains("unknown setting"));
    }
}
