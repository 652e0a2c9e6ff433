//! Encrypts a charge's instructions for the journal. A provider's page shows the buyer's e-mail
//! address, and a journal's export may be given to anyone.

use vez_core::{ChargeView, Way};
use vez_pay::Instructions;

use crate::App;
use crate::encryption::{decrypt, encrypt};

impl App {
    pub(super) fn seal(&self, instructions: Instructions) -> Vec<u8> {
        let (Instructions::PixCode(text) | Instructions::Url(text)) = instructions;
        encrypt(&self.engine().secret("charges"), text.as_bytes())
    }

    /// `None` while the charge cannot be paid.
    pub fn instructions_of(&self, charge: &ChargeView) -> Option<Instructions> {
        let text = decrypt(&self.engine().secret("charges"), &charge.instructions)?;
        let text = String::from_utf8(text).ok()?;
        Some(if charge.way == Way::Card {
            Instructions::Url(text)
        } else {
            Instructions::PixCode(text)
        })
    }
}
