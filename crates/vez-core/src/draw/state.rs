//! The seeds of a sale's draws.

use minicbor::{Decode, Encode};
use vez_journal::{Draw, Event, Seed};

use super::order::sha256;

/// If the opening is moved, a sale can have a second lobby. So each draw has its own seed.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub(crate) struct Draws {
    #[n(0)] pub secret: Seed,
    #[n(1)] pub made: u32,
    #[n(2)] pub latest: Option<Draw>,
    /// Once a raffle is drawn: the last entry that has been told the result, and the draw's last.
    #[n(3)] pub raffle: Option<(u32, u32)>,
}

impl Draws {
    pub fn new(secret: Seed) -> Self {
        Self { secret, made: 0, latest: None, raffle: None }
    }

    /// A draw of no entries, such as after a mistyped year, can be set for another time.
    pub fn forget_empty_raffle(&mut self) {
        self.raffle.take_if(|&mut (_, last)| last == 0);
    }

    pub fn next_seed(&self) -> Seed {
        Seed(sha256(&format!("{}:{}", self.secret.text(), self.made)))
    }

    pub fn apply(&mut self, event: &Event) {
        match *event {
            Event::LobbyEnded { draw: Some(draw), .. } => {
                (self.made, self.latest) = (self.made + 1, Some(draw))
            }
            Event::EntriesDrawn { draw } => {
                (self.made, self.latest, self.raffle) =
                    (self.made + 1, Some(draw), Some((0, draw.last.0)))
            }
            Event::DrawAnnounced { through, .. } => {
                self.raffle = self.raffle.map(|(_, last)| (through.0, last))
            }
            Event::Reseeded { secret } => self.secret = secret,
            _ => {}
        }
    }
}
