//! Makes each draw again. Turns or offers in any other order are then reported as queue jumps.

use vez_journal::{Draw, LobbyOrder, Moment, Seed};

use super::Books;
use crate::hash::sha256;
use crate::report::{CheckedDraw, Fault, Kind, Numbered, Report};

impl Books {
    pub(super) fn end_lobby(
        &mut self,
        at: Moment,
        draw: Option<&Draw>,
        report: &mut Report,
    ) -> Result<(), Fault> {
        let order = self.line.end_lobby(draw, self.time(at));
        match draw {
            Some(draw) => self.check_draw(draw, Numbered::Place, order, report),
            None => Kind::Draw.unless(self.settings.line.order != LobbyOrder::Draw, || {
                "the lobby ended without its draw".to_owned()
            }),
        }
    }

    pub(super) fn draw_entries(
        &mut self,
        at: Moment,
        draw: &Draw,
        report: &mut Report,
    ) -> Result<(), Fault> {
        let is_due = self.awaits_raffle() && self.settings.waitlist.draw_at <= Some(at);
        let order = self.waitlist.draw(draw);
        self.drawn_raffle = Some(*draw);
        self.check_draw(draw, Numbered::Entry, order, report)?;
        Kind::Draw.unless(is_due, || "the raffle was drawn early, or a second time".to_owned())
    }

    pub fn awaits_raffle(&self) -> bool {
        self.settings.waitlist.draw_at.is_some() && self.drawn_raffle.is_none()
    }

    fn check_draw(
        &mut self,
        draw: &Draw,
        of: Numbered,
        order: Vec<u32>,
        report: &mut Report,
    ) -> Result<(), Fault> {
        let secret = self.secret.map(Seed::text).unwrap_or_default();
        let (promised, seed) =
            (sha256(&[format!("{secret}:{}", self.draws_made).as_bytes()]), draw.seed.text());
        let hash = hex::encode(sha256(&[seed.as_bytes()]));
        self.draws_made += 1;
        report.draws.push(CheckedDraw { hash, seed, of, places: order.len() as u64, order });
        Kind::Draw.unless(draw.seed.0 == promised, || {
            "its seed is not the one that was fixed beforehand".to_owned()
        })?;
        let last = self.last(of);
        Kind::Draw.unless(draw.last.0 == last, || {
            format!("it ends at number {}, and the last one given is {last}", draw.last)
        })
    }

    /// The last number that was given.
    pub(crate) fn last(&self, of: Numbered) -> u32 {
        match of {
            Numbered::Place => self.last_number,
            Numbered::Entry => self.last_entry,
        }
    }
}
