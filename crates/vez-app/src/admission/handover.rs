//! Gives a place to another browser, by a move link or by a link that verifies an e-mail address.

use vez_core::{Command, Holder, Moment, Number, Outcome, Refusal, Span};
use vez_engine::SaleHandle;

use crate::App;
use crate::Error;
use crate::PlaceToken;
use crate::with_query;

/// Short, because a link may be photographed or left in a chat.
const LINK_LASTS: Span = Span::minutes(10);

/// With a longer address, the QR code would be too dense for a cheap camera.
const MAX_RETURN_TO_BYTES: usize = 200;

impl App {
    /// Returns a link that moves this place, and the link's expiry.
    pub async fn move_link(
        &self,
        sale: &SaleHandle,
        place_token: &PlaceToken,
    ) -> Result<(String, Moment), Error> {
        let (view, now) = sale.poll(place_token.holder).await?;
        if !view.status.is_live() {
            return Err(Refusal::NotYourTurn("the place has ended").into());
        }
        let token =
            self.tokens().move_token(sale.incarnation(), place_token.holder, now + LINK_LASTS);
        let url = format!("{}/s/{}/take/{token}", self.site().url(), sale.id());
        let back =
            place_token.return_to.as_deref().filter(|back| back.len() <= MAX_RETURN_TO_BYTES);
        Ok((
            back.and_then(|back| with_query(&url, [("return_to", back)])).unwrap_or(url),
            now + LINK_LASTS,
        ))
    }

    /// Moves a place to the device that has its link. A form sent twice has the same `attempt`.
    pub async fn take_place(
        &self,
        sale: &SaleHandle,
        holder: Holder,
        attempt: &str,
    ) -> Result<Holder, Error> {
        let (sale, key) =
            (sale.clone().held_by(Some(holder)), self.tokens().form_key("move", attempt));
        sale.run(Command::Move { place: holder.number }, Some(key), |_, _, _| ()).await?;
        Ok(Holder { device: holder.device + 1, ..holder })
    }

    /// Verifies a place's e-mail address. `own` is the place that this browser already has. Returns
    /// the address's place, which has ended if the address has bought all that it may.
    pub async fn verify_place(
        &self,
        sale: &SaleHandle,
        (place, version): (Number, u8),
        own: Option<Number>,
    ) -> Result<Holder, Error> {
        let look = |sale: &vez_core::Sale, now, outcome| match outcome {
            Outcome::Place(place) => Some(sale.place(now, place).holder()),
            _ => None,
        };
        let command = Command::Verify { place, version, own };
        let holder = sale.clone().held_by(None).run(command, None, look).await?;
        holder.ok_or_else(|| Error::not_found("place"))
    }
}
