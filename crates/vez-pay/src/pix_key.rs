//! Pix to the shop's own key: a static BR Code, as the Central Bank's manual describes it.

use async_trait::async_trait;
use crc::{CRC_16_IBM_3740, Crc};
use vez_config::{Invalid, payments};
use vez_contact::Country;
use vez_core::{Amount, ChargeState, Currency};

use crate::{Instructions, NewCharge, PayError, Provider, Reading};

/// The limits of the code's fields.
const MAX_KEY_BYTES: usize = 77;
const MAX_NAME_BYTES: usize = 25;
const MAX_CITY_BYTES: usize = 15;

#[derive(Debug)]
pub(crate) struct PixKey {
    key: String,
    name: String,
    city: String,
}

impl PixKey {
    pub fn new(spec: &payments::PixKey) -> Result<Self, Invalid> {
        let key =
            key_in(spec.key.trim()).filter(|key| key.is_ascii() && key.len() <= MAX_KEY_BYTES);
        let key = key.ok_or_else(|| {
            Invalid::new("key", "must be an e-mail address, a phone that starts with +55, a CPF, a CNPJ or a random key")
        })?;
        Ok(Self {
            key,
            name: plain("name", &spec.name, MAX_NAME_BYTES)?,
            city: plain("city", &spec.city, MAX_CITY_BYTES)?,
        })
    }

    fn code(&self, amount: Amount, txid: &str) -> String {
        let field = |id: &str, value: &str| format!("{id}{:02}{value}", value.len());
        let account = field("00", "br.gov.bcb.pix") + &field("01", &self.key);
        let fields = [
            field("00", "01"),
            field("26", &account),
            field("52", "0000"),
            field("53", "986"),
            field("54", &Currency::BRL.decimal(amount)),
            field("58", "BR"),
            field("59", &self.name),
            field("60", &self.city),
            field("62", &field("05", txid)),
        ];
        // The checksum covers its own id and length.
        let text = fields.concat() + "6304";
        format!("{text}{:04X}", Crc::<u16>::new(&CRC_16_IBM_3740).checksum(text.as_bytes()))
    }
}

#[async_trait]
impl Provider for PixKey {
    async fn create(&self, charge: &NewCharge<'_>) -> Result<Reading, PayError> {
        Ok(Reading {
            id: charge.txid.to_owned(),
            reference: charge.reference.to_owned(),
            state: ChargeState::Open,
            amount: charge.amount,
            currency: Some(Currency::BRL),
            refunded: 0,
            charged_back: false,
            has_failed_refund: false,
            instructions: Some(Instructions::PixCode(self.code(charge.amount, charge.txid))),
        })
    }

    async fn test(&self) -> Result<String, PayError> {
        Ok(format!(
            "only a bank can check a key. Paste this code for R$ 0,01 in your bank's app, and see that it names your account. You need not pay it.\n{}",
            self.code(1, "VEZTESTE")
        ))
    }
}

/// The key in the form in which it is registered. Eleven bare digits could be a phone too, so they
/// are taken only if they are a valid CPF.
fn key_in(text: &str) -> Option<String> {
    let bare = text.replace(['.', '/', '-'], "").to_uppercase();
    if text.contains('@') {
        vez_contact::email(text).ok().map(|email| email.to_lowercase())
    } else if text.starts_with(['+', '(']) {
        vez_contact::phone(text, Some(Country::BRAZIL))
            .ok()
            .filter(|phone| phone.starts_with("+55"))
    } else if let Ok(random) = uuid::Uuid::parse_str(text) {
        Some(random.to_string())
    } else if bare.len() == 14 && bare.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        Some(bare).filter(|cnpj| has_cnpj_check_digits(cnpj.as_bytes()))
    } else {
        vez_contact::cpf(text).ok()
    }
}

fn has_cnpj_check_digits(cnpj: &[u8]) -> bool {
    [12, 13].into_iter().all(|length| {
        let weighted = cnpj[..length].iter().rev().zip((2..=9).cycle());
        let sum: u32 = weighted.map(|(byte, weight)| u32::from(byte - b'0') * weight).sum();
        u32::from(cnpj[length] - b'0') == sum * 10 % 11 % 10
    })
}

/// Some banks refuse a code that has accents, or a field that is too long.
fn plain(field: &str, text: &str, most: usize) -> Result<String, Invalid> {
    let ascii: String = vez_contact::without_accents(text.trim())
        .chars()
        .filter(char::is_ascii)
        .take(most)
        .collect();
    match ascii.trim() {
        "" => Err(Invalid::new(field, "must have letters or digits")),
        text => Ok(text.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_taken_as_people_write_it_unless_it_is_in_doubt() {
        for (written, key) in [
            ("Loja@Loja.example", Some("loja@loja.example")),
            ("(11) 98765-4321", Some("+5511987654321")),
            ("529.982.247-25", Some("52998224725")),
            ("11.222.333/0001-81", Some("11222333000181")),
            ("12.ABC.345/01DE-35", Some("12ABC34501DE35")),
            ("123E4567-E12B-12D1-A456-426655440000", Some("123e4567-e12b-12d1-a456-426655440000")),
            ("11.222.333/0001-80", None),
            ("11987654321", None),
        ] {
            assert_eq!(key_in(written).as_deref(), key, "{written}");
        }
    }
}
