//! The ledger's account of the draw, delays and identities.

use ring::digest::{SHA256, digest};
use vez_core::{Draw, Event, Identity, Moment, Number, PersonId, Rank, Span};

use super::{Ledger, Place, Stage, Violation};

#[derive(Debug, Default)]
pub(super) struct Vetting {
    pub identity: Identity,
    pub unverified: bool,
    /// Until the opening, which makes it `delayed_until`.
    delay: Option<Span>,
    pub delayed_until: Option<Moment>,
}

impl Place {
    pub(super) fn is_present(&self) -> bool {
        let Vetting { unverified, delay, delayed_until, .. } = self.vetting;
        !self.away && !unverified && delay.is_none() && delayed_until.is_none()
    }

    fn proves(&self, person: PersonId) -> bool {
        let Vetting { identity, unverified, .. } = &self.vetting;
        identity.account == Some(person) || (identity.email == Some(person) && !unverified)
    }
}

impl Ledger {
    pub(super) fn enter_vetting_event(&mut self, now: Moment, event: &Event) {
        match event {
            Event::Delayed { place, delay } if self.in_lobby => {
                self.place(*place).vetting.delay = Some(*delay)
            }
            Event::Delayed { place, delay } => {
                self.place(*place).vetting.delayed_until = Some(now + *delay)
            }
            Event::DelaysServed { places } => places
                .iter()
                .for_each(|place| self.place(Number(place)).vetting.delayed_until = None),
            Event::Identified { place, identity } => {
                let vetting = &mut self.place(*place).vetting;
                (vetting.identity, vetting.unverified) =
                    (identity.clone(), identity.email.is_some());
            }
            Event::Verified { place } => self.hear(*place, now).vetting.unverified = false,
            Event::LobbyEnded { draw } => self.end_lobby(now, *draw),
            _ => {}
        }
    }

    /// No verified identity has two places, and no hold takes an identity past `per_person`.
    pub(super) fn check_identities(&self, event: &Event) -> Result<(), Violation> {
        let is_kept = match event {
            Event::Identified { place, .. } | Event::Verified { place } => {
                let Identity { account, email, .. } = self.places[place].vetting.identity;
                account.into_iter().chain(email).all(|person| {
                    self.places.values().filter(|place| place.proves(person)).count() <= 1
                })
            }
            Event::HoldMade { hold, .. } | Event::HoldSold { hold, late: true, .. } => self.holds
                [hold]
                .identity
                .iter()
                .all(|&person| self.owned(person) <= self.settings.per_person),
            _ => true,
        };
        is_kept
            .then_some(())
            .ok_or_else(|| Violation::Oversold(format!("{event:?} gives one person too much")))
    }

    fn end_lobby(&mut self, now: Moment, draw: Option<Draw>) {
        let in_lobby =
            self.places.iter().filter(|(_, place)| matches!(place.stage, Stage::Lobby { .. }));
        let (mut order, ranks): (Vec<Number>, Vec<Rank>) =
            in_lobby.map(|(&number, place)| (number, place.rank)).unzip();
        if let Some(Draw { seed, last, .. }) = draw {
            let lot = |number: Number| {
                digest(
                    &SHA256,
                    format!("{}:{}:{}", hex::encode(seed.0), last.0, number.0).as_bytes(),
                )
            };
            order.sort_by_key(|&number| hex::encode(lot(self.drawn_as(number))));
        }
        for (number, rank) in order.into_iter().zip(ranks) {
            let place = self.place(number);
            let Stage::Lobby { ready_at } = place.stage else { continue };
            (place.rank, place.stage) = (rank, Stage::Waiting { ready_at });
            place.vetting.delayed_until = place.vetting.delay.take().map(|delay| now + delay);
        }
    }

    fn drawn_as(&self, number: Number) -> Number {
        let vetting = &self.places[&number].vetting;
        let Some(email) = vetting.identity.email.filter(|_| vetting.unverified) else {
            return number;
        };
        let same =
            self.places.iter().filter(|(_, place)| place.vetting.identity.email == Some(email));
        same.min_by_key(|&(number, place)| (!place.proves(email), number))
            .map_or(number, |(&first, _)| first)
    }
}
