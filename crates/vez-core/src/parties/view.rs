//! A party, as its guests and the host see it.

use vez_journal::{EntryEnding, Moment, Shared, Span};

use crate::waitlist::{Entry, EntryState, Stage};
use crate::{Label, Sale};

/// If a call's message has not gone after this long, the host is asked to call the party.
const MESSAGE_TIME: Span = Span::seconds(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PartyStatus {
    Waiting,
    Late,
    /// Its units are reserved, and it is called after `call_delay`.
    Next,
    /// Its message is on the way.
    Calling,
    /// No message reaches it, so its time starts when the host calls it.
    ToCall,
    Called,
    Seated,
    Done,
    NoShow,
    Left,
    Removed,
    Closed,
}

#[derive(Clone, Debug)]
pub struct PartyView {
    pub status: PartyStatus,
    pub size: u32,
    /// The item that it has or had. Without seats, else the one that it wants.
    pub item: Option<Shared<Label>>,
    /// The wait that it was promised, from when it joined.
    pub quoted: Option<Span>,
    pub quoted_by_host: bool,
    pub called_until: Option<Moment>,
    pub late_until: Option<Moment>,
    pub can_be_late: bool,
    pub seated_at: Option<Moment>,
    pub ended_at: Option<Moment>,
    pub can_message: bool,
}

impl Sale {
    pub(crate) fn party_view(
        &self,
        now: Moment,
        entry: &Entry,
        ending: Option<EntryEnding>,
    ) -> PartyView {
        let (visit, wants, status) =
            (entry.visit(), &entry.party.wants, self.party_status(now, entry, ending));
        let seated_at = visit.seating.as_ref().and_then(|(_, items)| items.keys().next().copied());
        let item = entry
            .offer()
            .map(|offer| offer.first_item())
            .or(seated_at)
            .or(wants.size.is_none().then(|| wants.items[0]));
        let until =
            |wanted| entry.deadline().filter(|_| status == wanted).map(|until| self.moment(until));
        PartyView {
            status,
            size: entry.size(),
            item: item.map(|item| self.stock.label(item).clone()),
            quoted: visit.quoted_for.map(|at| at.since(entry.joined_at)),
            quoted_by_host: visit.quoted_by_host,
            called_until: until(PartyStatus::Called),
            late_until: until(PartyStatus::Late),
            can_be_late: ending.is_none() && entry.may_be_late(),
            seated_at: visit.seating.as_ref().map(|(at, _)| *at),
            ended_at: visit.ended_at,
            can_message: self.can_message(entry),
        }
    }

    fn party_status(&self, now: Moment, entry: &Entry, ending: Option<EntryEnding>) -> PartyStatus {
        let is_fresh = entry.visit().called_at.is_some_and(|at| now.since(at) < MESSAGE_TIME);
        match (ending, entry.offer().map(|offer| offer.stage)) {
            (Some(EntryEnding::Served), _) => PartyStatus::Done,
            (Some(EntryEnding::NoShow), _) => PartyStatus::NoShow,
            (Some(EntryEnding::Left), _) => PartyStatus::Left,
            (Some(EntryEnding::Closed), _) => PartyStatus::Closed,
            (Some(_), _) => PartyStatus::Removed,
            (_, Some(Stage::Queued { .. })) => PartyStatus::Next,
            (_, Some(Stage::Sent { .. })) if is_fresh && self.can_message(entry) => {
                PartyStatus::Calling
            }
            (_, Some(Stage::Sent { .. })) => PartyStatus::ToCall,
            (_, Some(Stage::Running { .. })) => PartyStatus::Called,
            _ if matches!(entry.state, EntryState::Seated { .. }) => PartyStatus::Seated,
            _ if entry.is_late() => PartyStatus::Late,
            _ => PartyStatus::Waiting,
        }
    }
}
