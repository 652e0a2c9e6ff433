//! The lobby, and the draw that turns it into the line.

use crate::line::Place;
use crate::time::SaleTime;
use crate::{Draw, Event, LobbyOrder, Number, Phase, Sale};

impl Sale {
    /// What goes with an opening. Even an empty lobby has its draw, since the seed was promised.
    pub(super) fn end_lobby(&self) -> Option<Event> {
        let (lobby, next) = (&self.line.index().lobby, self.line.next_number());
        let draw = (self.settings.line.order == LobbyOrder::Draw).then(|| Draw {
            seed: self.draws.next_seed(),
            first: lobby.min().map_or(next, Number),
            last: Number(next.0 - 1),
        });
        (self.status.phase == Phase::Lobby || !lobby.is_empty())
            .then_some(Event::LobbyEnded { draw })
    }

    /// One e-mail address has one lot, or its owner could verify whichever place drew best. That is
    /// the verified place, or else the first to claim it.
    fn has_lot(&self, number: Number, place: &Place) -> bool {
        let index = self.line.index();
        place.claim().is_none_or(|email| {
            index.verified_as(email).is_none() && index.claiming(email).next() == Some(number)
        })
    }

    pub(crate) fn on_lobby_ended(&mut self, time: SaleTime, draw: Option<Draw>) {
        let mut order: Vec<Number> = self.line.index().lobby.iter().map(Number).collect();
        if let Some(draw) = draw {
            let lot_of = draw.lots();
            // Half a hash is as good as certain to differ, and sorts much faster.
            order.sort_by_cached_key(|&number| match self.has_lot(number, &self.line[number]) {
                true => {
                    u128::from_be_bytes(*lot_of(number).first_chunk().expect("it has 32 bytes"))
                }
                false => u128::MAX,
            });
            self.draws.add(draw);
        }
        self.line.end_lobby(time, order);
    }
}
