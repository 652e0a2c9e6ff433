//! Prices and currencies.

use std::fmt;
use std::str::FromStr;

use vez_core::limits::MAX_PRICE;
use vez_core::{Currency, Price};

/// It is read as text, so it never becomes a float.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Money(pub Price);

/// `1.000` is a thousand in Brazil and one elsewhere. It has three decimals, so it is refused.
impl FromStr for Money {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let price = Price::from_decimal(&text.trim().replace(',', ".")).ok_or(
            "must be a price such as 899.90 or 1200, with no symbol and no mark between thousands",
        )?;
        if price.0 > MAX_PRICE {
            return Err(format!("must be at most {}", Price(MAX_PRICE)));
        }
        Ok(Self(price))
    }
}

impl fmt::Display for Money {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CurrencyCode(pub Currency);

impl FromStr for CurrencyCode {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let currency = Currency::from_code(text.trim());
        currency.map(Self).ok_or_else(|| format!("must be one of {}", Currency::CODES.join(", ")))
    }
}

impl fmt::Display for CurrencyCode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0.code())
    }
}

text_value!(Money, "a price such as 899.90", { "x-kind": "price", "type": ["string", "number"], "pattern": "^[0-9]+([.,][0-9]{1,2})?$", "minimum": 0 });
text_value!(CurrencyCode, "a currency such as BRL", { "type": "string", "enum": Currency::CODES });
