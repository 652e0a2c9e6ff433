//! A sale's records at one point of its journal, to start from instead of replaying it all.
//!
//! Indexes are left out and rebuilt, so they can be reshaped without touching the encoding.

use std::io;

use minicbor::encode::write::Writer;
use minicbor::{Decode, Encode};

use crate::draw::Draws;
use crate::figures::Figures;
use crate::holds::{HoldRecords, Holds};
use crate::invites::{InviteRecords, Invites};
use crate::keys::{KeyLog, Keys};
use crate::line::{Line, Pace, PlaceRecords};
use crate::outbox::{NoticeRecords, Outbox};
use crate::rules::Owed;
use crate::sale::Status;
use crate::stock::Stock;
use crate::waitlist::{EntryRecords, OfferPace, Waitlist};
use crate::{DecodeError, Sale, Settings, Shared};

/// Snapshots are a cache, so one of another layout is refused and the journal replayed instead.
/// Raise this whenever a record changes its encoding or meaning.
const LAYOUT: u32 = 6;

/// Cheap to take, since it shares the sale's pages; encode it on another thread.
#[derive(Debug, Encode, Decode)]
pub struct Snapshot {
    #[n(0)]
    settings: Shared<Settings>,
    #[n(1)]
    status: Status,
    #[n(2)]
    stock: Stock,
    #[n(3)]
    places: PlaceRecords,
    #[n(4)]
    pace: Pace,
    #[n(5)]
    owed: Owed,
    #[n(6)]
    holds: HoldRecords,
    #[n(7)]
    keys: [KeyLog; 2],
    #[n(8)]
    entries: EntryRecords,
    #[n(9)]
    offer_pace: OfferPace,
    #[n(10)]
    notices: NoticeRecords,
    #[n(11)]
    draws: Draws,
    #[n(12)]
    invites: InviteRecords,
    #[n(13)]
    figures: Figures,
}

impl Snapshot {
    pub fn write_to(&self, writer: impl io::Write) -> io::Result<()> {
        minicbor::encode((LAYOUT, self), Writer::new(writer)).map_err(io::Error::other)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write_to(&mut bytes).expect("writing to a vector cannot fail");
        bytes
    }
}

impl Sale {
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            settings: self.settings.clone(),
            status: self.status.clone(),
            stock: self.stock.clone(),
            places: self.line.records().clone(),
            pace: self.pace.clone(),
            owed: self.owed.clone(),
            holds: self.holds.records().clone(),
            keys: self.keys.logs(),
            entries: self.waitlist.records().clone(),
            offer_pace: self.offer_pace.clone(),
            notices: self.outbox.records().clone(),
            draws: self.draws.clone(),
            invites: self.invites.records().clone(),
            figures: self.figures.clone(),
        }
    }

    /// The sale that [`Snapshot::write_to`] encoded.
    pub fn restore(bytes: &[u8]) -> Result<Self, DecodeError> {
        let mut decoder = minicbor::Decoder::new(bytes);
        decoder.array()?;
        if decoder.u32()? != LAYOUT {
            return Err(DecodeError::message("the snapshot has another version's layout"));
        }
        let Snapshot {
            settings,
            status,
            stock,
            places,
            pace,
            owed,
            holds,
            keys,
            entries,
            offer_pace,
            notices,
            draws,
            invites,
            figures,
        } = decoder.decode()?;
        Ok(Self {
            settings,
            status,
            stock,
            line: Line::restore(places),
            pace,
            owed,
            holds: Holds::restore(holds),
            keys: Keys::restore(keys),
            waitlist: Waitlist::restore(entries),
            offer_pace,
            outbox: Outbox::restore(notices),
            draws,
            invites: Invites::restore(invites),
            figures,
        })
    }
}
