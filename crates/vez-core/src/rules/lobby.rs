//! The lobby, and the draw that turns it into the line.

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

    /// The number whose lot a place is served by. One e-mail address has one lot, or its owner could
    /// verify whichever place drew best: that of its verified place, or else of its first claim.
    fn drawn_as(&self, number: Number) -> Number {
        let index = self.line.index();
        let first = |email| index.verified_as(email).or_else(|| index.claiming(email).next());
        self.line[number].claim().and_then(first).unwrap_or(number)
    }

    pub(crate) fn on_lobby_ended(&mut self, time: SaleTime, draw: Option<Draw>) {
        let mut order: Vec<Number> = self.line.index().lobby.iter().map(Number).collect();
        if let Some(draw) = draw {
            let lot_of = draw.lots();
            // Half a hash is as good as certain to differ, and sorts much faster.
            order.sort_by_cached_key(|&number| {
                u128::from_be_bytes(
                    *lot_of(self.drawn_as(number)).first_chunk().expect("it has 32 bytes"),
                )
            });
            self.draws.add(draw);
        }
        self.line.end_lobby(time, order);
    }
}
