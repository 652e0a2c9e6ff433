//! What events say about money. It is always a whole number, and never a float.

use std::fmt;

use minicbor::{Decode, Decoder, Encode, Encoder, decode, encode};
use serde::{Serialize, Serializer};

use crate::{ItemIndex, Items, QuotaIndex};

/// In the currency's minor unit, such as centavos.
pub type Amount = u64;

/// A price as the settings have it: in hundredths, whatever the currency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode, Serialize)]
#[cbor(transparent)]
pub struct Price(pub u64);

/// It is stored and exported as its ISO 4217 code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Currency(&'static str);

impl Currency {
    pub const BRL: Self = Self("BRL");
    /// To add one, raise the format.
    pub const CODES: [&str; 18] = [
        "ARS", "AUD", "BOB", "BRL", "CAD", "CHF", "CLP", "COP", "CRC", "DOP", "EUR", "GBP", "JPY",
        "MXN", "PEN", "PYG", "USD", "UYU",
    ];

    pub fn from_code(code: &str) -> Option<Self> {
        Self::CODES.into_iter().find(|known| known.eq_ignore_ascii_case(code)).map(Self)
    }

    pub fn code(self) -> &'static str {
        self.0
    }

    /// Whether it has hundredths. Otherwise its minor unit is the whole unit.
    pub fn has_cents(self) -> bool {
        !matches!(self.0, "CLP" | "JPY" | "PYG")
    }

    pub fn amount(self, price: Price) -> Amount {
        if self.has_cents() { price.0 } else { price.0 / 100 }
    }

    /// Such as `899.90`.
    pub fn decimal(self, amount: Amount) -> String {
        if self.has_cents() { Price(amount).to_string() } else { amount.to_string() }
    }
}

impl Price {
    /// Reads digits, with one or two more after a point.
    pub fn from_decimal(text: &str) -> Option<Self> {
        let (whole, cents) = text.split_once('.').unwrap_or((text, "0"));
        let are_digits =
            |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        let is_valid =
            are_digits(whole) && are_digits(cents) && whole.len() <= 12 && cents.len() <= 2;
        format!("{whole}{cents:0<2}").parse().ok().filter(|_| is_valid).map(Self)
    }
}

impl fmt::Display for Price {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{:02}", self.0 / 100, self.0 % 100)
    }
}

impl<C> Encode<C> for Currency {
    fn encode<W: encode::Write>(
        &self,
        encoder: &mut Encoder<W>,
        _: &mut C,
    ) -> Result<(), encode::Error<W::Error>> {
        encoder.str(self.0)?.ok()
    }
}

impl<C> Decode<'_, C> for Currency {
    fn decode(decoder: &mut Decoder<'_>, _: &mut C) -> Result<Self, decode::Error> {
        Self::from_code(decoder.str()?).ok_or(decode::Error::message("it has an unknown currency"))
    }
}

impl Serialize for Currency {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0)
    }
}

/// The prices at which a hold was made.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
#[rustfmt::skip]
pub struct Bill {
    #[n(0)] pub currency: Currency,
    /// In the order of the items. An item has two lines if a lot ended within its units.
    #[n(1)] pub lines: Vec<BillLine>,
    /// For each unit.
    #[n(2)] pub fee: Amount,
    /// Once for the order.
    #[n(3)] pub shipping: Amount,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
#[rustfmt::skip]
pub struct BillLine {
    #[n(0)] pub item: ItemIndex,
    #[n(1)] pub quantity: u32,
    /// Of one unit.
    #[n(2)] pub price: Amount,
    #[n(3)] pub lot: Option<LotId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode, Serialize)]
#[rustfmt::skip]
pub struct LotId {
    #[n(0)] pub quota: QuotaIndex,
    /// Its position among the quota's lots, from 0.
    #[n(1)] pub index: u8,
}

impl Bill {
    /// The lines, cut down to these quantities. The first units stay, so a partial cancellation
    /// gives back those of the later lot.
    pub fn lines_of(&self, items: &Items) -> impl Iterator<Item = BillLine> {
        let mut rest = None;
        self.lines.iter().map(move |line| {
            let left = match rest {
                Some((item, left)) if item == line.item => left,
                _ => items.get(&line.item).copied().unwrap_or(0),
            };
            rest = Some((line.item, left.saturating_sub(line.quantity)));
            BillLine { quantity: line.quantity.min(left), ..*line }
        })
    }

    /// These units with their fees, and the shipping if there are any units.
    pub fn total(&self, items: &Items) -> Amount {
        let value = |line: BillLine| {
            line.price.saturating_add(self.fee).saturating_mul(line.quantity.into())
        };
        let shipping = if items.is_empty() { 0 } else { self.shipping };
        self.lines_of(items).map(value).fold(shipping, Amount::saturating_add)
    }
}

/// How a buyer pays one charge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Encode, Decode, Serialize)]
#[serde(rename_all = "snake_case")]
#[cbor(index_only)]
#[rustfmt::skip]
pub enum Way {
    /// To the shop's own key. Only the operator can see that it was paid.
    #[n(0)] PixKey,
    #[n(1)] Pix,
    /// On the provider's page.
    #[n(2)] Card,
}

/// A charge's position among those of its hold, from 0.
pub type ChargeIndex = u8;
