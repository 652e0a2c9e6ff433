//! Giving and checking passes, which prove a turn or a hold.

use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use ring::digest::{SHA256, digest};
use vez_core::{HoldView, Moment, Number, PlaceStatus, Source};
use vez_engine::{EngineError, Incarnation, SaleHandle};

use crate::App;
use crate::Error;
use crate::signer::{Claims, PassKind};

fn subject(sale: Incarnation, place: Number) -> String {
    format!("{}-{}", hex::encode(sale.0), place.0)
}

impl App {
    pub fn turn_pass(&self, sale: &SaleHandle, place: Number, until: Moment) -> String {
        self.sign_pass(&self.claims(
            sale,
            PassKind::Turn,
            subject(sale.incarnation(), place),
            None,
            until,
        ))
    }

    /// `None` unless the hold is open.
    pub fn hold_pass(&self, sale: &SaleHandle, id: &str, hold: &HoldView) -> Option<String> {
        let sub = match hold.source {
            Source::Line(place) => subject(sale.incarnation(), place),
            Source::Waitlist(entry) => self.tokens().entry_id(sale.incarnation(), entry),
            Source::Direct => id.to_owned(),
        };
        let mut claims =
            self.claims(sale, PassKind::Hold, sub, Some(id.to_owned()), hold.expires_at?);
        claims.items = Some(
            hold.items.iter().map(|(label, quantity)| (label.id.clone(), *quantity)).collect(),
        );
        Some(self.sign_pass(&claims))
    }

    /// Returns the claims if the pass is valid and its turn or hold is still running.
    pub async fn verify_pass(&self, pass: &str) -> Result<Option<Claims>, Error> {
        let Some(claims) = self.read_pass(pass) else { return Ok(None) };
        Ok(self.is_running(&claims).await?.then_some(claims))
    }

    async fn is_running(&self, claims: &Claims) -> Result<bool, EngineError> {
        if let Some(id) = &claims.hold {
            let Some((sale, hold)) = self.find_hold(id).await? else { return Ok(false) };
            return sale
                .read(move |sale, _| sale.hold(hold).is_some_and(|hold| hold.expires_at.is_some()))
                .await;
        }
        let Some(sale) = self.engine().find(|engine| engine.sale(&claims.aud)).await? else {
            return Ok(false);
        };
        let place =
            claims.sub.rsplit_once('-').and_then(|(_, number)| number.parse().ok()).map(Number);
        // A sale that was made again under the same id has another incarnation.
        let Some(place) = place.filter(|&place| claims.sub == subject(sale.incarnation(), place))
        else {
            return Ok(false);
        };
        sale.read(move |sale, now| sale.place(now, place).status == PlaceStatus::Choosing).await
    }

    /// The same turn or hold with the same deadline always gives the same pass, so a shop can use
    /// `jti` to accept a pass only once.
    fn claims(
        &self,
        sale: &SaleHandle,
        kind: PassKind,
        sub: String,
        hold: Option<String>,
        until: Moment,
    ) -> Claims {
        let exp = (until.0 + 999).div_euclid(1000);
        let unique = format!("{sub} {} {exp}", hold.as_deref().unwrap_or_default());
        let jti = BASE64.encode(&digest(&SHA256, unique.as_bytes()).as_ref()[..16]);
        Claims {
            iss: self.site().url().to_owned(),
            aud: sale.id().to_owned(),
            sub,
            jti,
            exp,
            kind,
            hold,
            items: None,
        }
    }
}
