//! A sale's records at one point in its journal, so that loading need not replay all of it.
//!
//! Indexes are not stored but rebuilt, so they can change without a change to the encoding.

use std::io;

use minicbor::encode::write::Writer;
use minicbor::{Decode, Encode, Encoder};
use vez_journal::{DecodeError, Settings, Shared};

use crate::Sale;
use crate::admission::{InviteRecords, Invites};
use crate::draw::Draws;
use crate::figures::Figures;
use crate::holds::{HoldRecords, Holds};
use crate::idempotency::{KeyLog, Keys};
use crate::line::{Line, Pace, PlaceRecords, Yields};
use crate::notices::{NoticeRecords, Outbox};
use crate::parties::Services;
use crate::schedule::Schedule;
use crate::stock::{Demand, Stock};
use crate::waitlist::{EntryRecords, OfferPace, Waitlist};

/// A snapshot is a cache. If its layout differs, it is refused and the journal is replayed. Raise
/// this number whenever a record changes its encoding or meaning.
const LAYOUT: u32 = 11;

/// Taking a snapshot is cheap, because it shares the sale's pages. Encode it on another thread.
#[derive(Debug)]
pub struct Snapshot {
    /// Encoded first and separately: each poll writes to a place, which copies a shared page.
    places: PlaceRecords,
    rest: Rest,
}

#[derive(Debug, Encode, Decode)]
#[rustfmt::skip]
struct Rest {
    #[n(0)] settings: Shared<Settings>,
    #[n(1)] schedule: Schedule,
    #[n(2)] stock: Stock,
    #[n(3)] pace: Pace,
    #[n(4)] yields: Yields,
    #[n(5)] holds: HoldRecords,
    #[n(6)] keys: [KeyLog; 2],
    #[n(7)] entries: EntryRecords,
    #[n(8)] offer_pace: OfferPace,
    #[n(9)] notices: NoticeRecords,
    #[n(10)] draws: Draws,
    #[n(11)] invites: InviteRecords,
    #[n(12)] figures: Figures,
    #[n(13)] services: Services,
}

impl Snapshot {
    pub fn write_to(self, writer: impl io::Write) -> io::Result<()> {
        let mut encoder = Encoder::new(Writer::new(writer));
        let encode = || {
            self.places.drain_into(encoder.array(3)?.u32(LAYOUT)?)?;
            encoder.encode(self.rest)?.ok()
        };
        encode().map_err(io::Error::other)
    }

    pub fn into_bytes(self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write_to(&mut bytes).expect("writing to a vector cannot fail");
        bytes
    }

    /// Decodes the records, without checking that they agree with each other.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        let mut decoder = minicbor::Decoder::new(bytes);
        decoder.array()?;
        if decoder.u32()? != LAYOUT {
            return Err(DecodeError::message("the snapshot has another version's layout"));
        }
        Ok(Self { places: decoder.decode()?, rest: decoder.decode()? })
    }
}

impl Sale {
    pub fn snapshot(&self) -> Snapshot {
        let rest = Rest {
            settings: self.settings.clone(),
            schedule: self.schedule.clone(),
            stock: self.stock.clone(),
            pace: self.line.pace().clone(),
            yields: self.line.yields().clone(),
            holds: self.holds.records().clone(),
            keys: self.keys.logs(),
            entries: self.waitlist.records().clone(),
            offer_pace: self.waitlist.pace().clone(),
            notices: self.outbox.records().clone(),
            draws: self.draws.clone(),
            invites: self.invites.records().clone(),
            figures: self.figures.clone(),
            services: self.services.clone(),
        };
        Snapshot { places: self.line.records().clone(), rest }
    }

    /// The sale that [`Snapshot::write_to`] encoded.
    pub fn restore(bytes: &[u8]) -> Result<Self, DecodeError> {
        let Snapshot { places, rest } = Snapshot::from_bytes(bytes)?;
        let sale = Self {
            settings: rest.settings,
            schedule: rest.schedule,
            stock: rest.stock.restore(),
            line: Line::restore(places, rest.pace, rest.yields),
            draws: rest.draws,
            invites: Invites::restore(rest.invites),
            holds: Holds::restore(rest.holds),
            waitlist: Waitlist::restore(rest.entries, rest.offer_pace),
            outbox: Outbox::restore(rest.notices),
            keys: Keys::restore(rest.keys),
            figures: rest.figures,
            services: rest.services,
            demand: Demand::default(),
        };
        Ok(sale.with_demand())
    }
}
