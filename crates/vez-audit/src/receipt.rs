//! A visitor's receipt: the server's signature on their number and on the journal up to then.
//!
//! Whoever runs the server could write another history, with a whole chain of its own. But it would
//! not have the hash that a receipt names, and the receipt proves that they signed that hash.

use ring::signature::{ED25519, Ed25519KeyPair, KeyPair, UnparsedPublicKey};
use serde::{Deserialize, Serialize};

use crate::export::{Header, Unreadable};
use crate::report::{Fault, Kind, Numbered};
use crate::story::Subject;

const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Receipt {
    vez_receipt: u32,
    pub sale: String,
    incarnation: String,
    pub of: Numbered,
    pub number: u32,
    /// The journal's last batch when the receipt was made, and its hash.
    pub batch: u64,
    head: String,
    /// Ed25519, in hexadecimal.
    key: String,
    signature: String,
}

#[derive(Debug)]
pub struct ReceiptKey(Ed25519KeyPair);

impl ReceiptKey {
    pub fn new(seed: &[u8; 32]) -> Self {
        Self(Ed25519KeyPair::from_seed_unchecked(seed).expect("any 32 bytes are a seed"))
    }

    pub fn public(&self) -> String {
        hex::encode(self.0.public_key())
    }

    pub fn sign(
        &self,
        (sale, incarnation): (&str, [u8; 8]),
        (of, number): (Numbered, u32),
        (batch, head): (u64, [u8; 32]),
    ) -> Receipt {
        let unsigned = Receipt {
            vez_receipt: VERSION,
            sale: sale.to_owned(),
            incarnation: hex::encode(incarnation),
            of,
            number,
            batch,
            head: hex::encode(head),
            key: self.public(),
            signature: String::new(),
        };
        Receipt {
            signature: hex::encode(self.0.sign(unsigned.signed_text().as_bytes())),
            ..unsigned
        }
    }
}

impl Receipt {
    /// Fails unless the text is a receipt with a true signature.
    pub fn read(text: &str) -> Result<Self, Unreadable> {
        let receipt: Self = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| Unreadable(format!("it is not a receipt as Vez gives it: {error}")))?;
        if receipt.vez_receipt != VERSION {
            return Err(Unreadable(format!(
                "it has version {}, and this Vez reads version {VERSION}",
                receipt.vez_receipt
            )));
        }
        let [key, signature] =
            [&receipt.key, &receipt.signature].map(|text| hex::decode(text).unwrap_or_default());
        match UnparsedPublicKey::new(&ED25519, key)
            .verify(receipt.signed_text().as_bytes(), &signature)
        {
            Ok(()) => Ok(receipt),
            Err(_) => {
                Err(Unreadable("its signature does not match, so it has been altered".to_owned()))
            }
        }
    }

    pub fn subject(&self) -> Subject {
        match self.of {
            Numbered::Place => Subject::Place(self.number),
            Numbered::Entry => Subject::Entry(self.number),
        }
    }

    pub(crate) fn require_about(&self, export: &Header, archived: u64) -> Result<(), Unreadable> {
        if self.sale != export.sale {
            return Err(Unreadable(format!(
                "it is of the sale {:?}, and the receipt is of {:?}",
                export.sale, self.sale
            )));
        }
        if (1..=archived).contains(&self.batch) {
            return Err(Unreadable(format!(
                "it begins after batch {archived}; the receipt is of batch {}, which is in an archived file",
                self.batch
            )));
        }
        Ok(())
    }

    /// `hash` and `last_number` are the export's, after the receipt's batch.
    pub(crate) fn compare(
        &self,
        export: &Header,
        hash: [u8; 32],
        last_number: u32,
    ) -> Result<(), Fault> {
        let Self { batch, number, key, .. } = self;
        Kind::Receipt.unless(export.receipt_key.as_ref() == Some(key), || {
            format!("the receipt is signed by {key}, which is not the key that the export names")
        })?;
        Kind::Receipt.unless(export.incarnation == self.incarnation && hex::encode(hash) == self.head, || {
            format!("the server signed another history: batch {batch} has another hash in the receipt")
        })?;
        Kind::Receipt.unless((1..=last_number).contains(number), || {
            format!("number {number} had not been given by batch {batch}")
        })
    }

    fn signed_text(&self) -> String {
        let Self { vez_receipt, sale, incarnation, of, number, batch, head, .. } = self;
        format!(
            "vez_receipt {vez_receipt} {sale} {incarnation} {} {number} {batch} {head}",
            of.name()
        )
    }
}
