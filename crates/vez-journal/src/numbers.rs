//! A compact set of numbers, for events that touch many records at once.

use minicbor::{Decode, Decoder, Encode, Encoder, decode, encode};
use roaring::RoaringBitmap;
use serde::{Serialize, Serializer};

/// More than a sale can have in memory. Without a limit, a few bytes could decode to billions.
const MAX_NUMBERS: u64 = 50_000_000;

/// Stored in the portable format of Roaring bitmaps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Numbers(RoaringBitmap);

impl Numbers {
    pub fn insert(&mut self, number: u32) {
        self.0.insert(number);
    }

    pub fn contains(&self, number: u32) -> bool {
        self.0.contains(number)
    }

    pub fn len(&self) -> usize {
        self.0.len() as usize
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.0.iter()
    }
}

impl IntoIterator for Numbers {
    type Item = u32;
    type IntoIter = roaring::bitmap::IntoIter;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl FromIterator<u32> for Numbers {
    fn from_iter<I: IntoIterator<Item = u32>>(numbers: I) -> Self {
        Self(numbers.into_iter().collect())
    }
}

impl<C> Encode<C> for Numbers {
    fn encode<W: encode::Write>(
        &self,
        encoder: &mut Encoder<W>,
        _: &mut C,
    ) -> Result<(), encode::Error<W::Error>> {
        let mut bytes = Vec::with_capacity(self.0.serialized_size());
        self.0.serialize_into(&mut bytes).map_err(encode::Error::custom)?;
        encoder.bytes(&bytes)?.ok()
    }
}

impl<C> Decode<'_, C> for Numbers {
    fn decode(decoder: &mut Decoder<'_>, _: &mut C) -> Result<Self, decode::Error> {
        let numbers =
            RoaringBitmap::deserialize_from(decoder.bytes()?).map_err(decode::Error::custom)?;
        if numbers.len() > MAX_NUMBERS {
            return Err(decode::Error::message("an event names too many numbers"));
        }
        Ok(Self(numbers))
    }
}

impl Serialize for Numbers {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(&self.0)
    }
}
