//! Ends the lobby, and shows its draw.

use vez_journal::{Draw, Event, LobbyOrder, Number, Phase};

use super::order::published_hash;
use crate::Sale;

/// The next draw, or the last one if no draw is planned.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DrawView {
    /// The SHA-256 of the seed's text, which is public before the draw.
    pub hash: String,
    pub made: Option<Draw>,
}

impl Sale {
    /// Ends the lobby at the opening. An empty lobby has a draw too, as its seed was promised.
    pub(crate) fn end_lobby(&self) -> Option<Event> {
        let (lobby, next) = (&self.line.index().lobby, self.line.next_number());
        let draw = (self.settings.line.order == LobbyOrder::Draw).then(|| Draw {
            seed: self.draws.next_seed(),
            first: lobby.min().map_or(next, Number),
            last: Number(next.0 - 1),
        });
        (self.schedule.phase == Phase::Lobby || !lobby.is_empty())
            .then(|| Event::LobbyEnded { draw, to_call: self.lobby_to_call() })
    }

    /// Whether a draw is still to come. Its seed must stay secret until then.
    pub fn awaits_draw(&self) -> bool {
        self.awaits_lobby_draw() || (self.awaits_raffle() && self.schedule.phase != Phase::Closed)
    }

    fn awaits_lobby_draw(&self) -> bool {
        let line = &self.settings.line;
        matches!(self.schedule.phase, Phase::Scheduled | Phase::Lobby)
            && line.enabled
            && line.order == LobbyOrder::Draw
            && (self.settings.lobby_opens_at.is_some() || !self.line.index().lobby.is_empty())
    }

    pub fn draw(&self) -> Option<DrawView> {
        if self.awaits_draw() {
            return Some(DrawView { hash: published_hash(self.draws.next_seed()), made: None });
        }
        self.draws.latest.map(|draw| DrawView { hash: published_hash(draw.seed), made: Some(draw) })
    }
}
