//! The sale as a whole, for the public and for the operator.

use crate::{
    Choice, Draw, EntryStatus, ItemIndex, Label, LobbyOrder, Medium, Obstacle, Phase, PlaceStatus,
    Reach, Sale, Settings, Shared, Span, Topic, Units,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SaleState {
    Scheduled,
    Lobby,
    Open,
    Paused,
    Closed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Availability {
    Available,
    /// Nothing is free, but a turn or checkout that comes to nothing would free something.
    AllHeld,
    SoldOut,
}

/// What anyone may know.
#[derive(Clone, Debug)]
pub struct SaleView {
    /// As last configured; see [`Sale::settings`] for the live stock figures.
    pub settings: Shared<Settings>,
    pub state: SaleState,
    /// In the lobby, or not yet reached by the line.
    pub waiting: u64,
    pub availability: Availability,
    pub has_waitlist: bool,
    /// What the operator has posted.
    pub message: Option<Shared<String>>,
}

/// The draw that is to come, or else the last that was made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DrawView {
    /// See [`Seed::hash`](crate::Seed::hash).
    pub hash: String,
    pub made: Option<Draw>,
}

/// The operator's figures.
#[derive(Clone, Debug)]
pub struct Stats {
    pub items: Vec<(Shared<Label>, Units)>,
    pub places: [(PlaceStatus, u64); 10],
    pub entries: [(EntryStatus, u64); 7],
    /// Entries that get no offers, since their last could not be delivered.
    pub unreachable: usize,
    pub notices_owed: u64,
    pub notices_failed: u64,
    /// Choosers and open holds: what `max_active` limits.
    pub active: u64,
    /// The `admit_rate` in force.
    pub turns_per_minute: f64,
    pub mean_checkout: Span,
    /// How much of `admit_rate` the shop's health allows.
    pub health_percent: u8,
    pub invites: usize,
    /// See [`Event::Recovered`](crate::Event::Recovered).
    pub unreconciled: bool,
}

impl Sale {
    pub fn overview(&self) -> SaleView {
        let state = match self.status.phase {
            Phase::Scheduled => SaleState::Scheduled,
            Phase::Lobby => SaleState::Lobby,
            Phase::Open if self.status.paused => SaleState::Paused,
            Phase::Open => SaleState::Open,
            Phase::Closed => SaleState::Closed,
        };
        SaleView {
            settings: self.settings.clone(),
            state,
            waiting: self.line.index().count(PlaceStatus::Lobby)
                + self.line.index().count(PlaceStatus::Waiting),
            availability: self.stock.availability(),
            has_waitlist: self.has_waitlist(),
            message: self.status.message.clone(),
        }
    }

    pub fn draw(&self) -> Option<DrawView> {
        let (line, is_early) =
            (&self.settings.line, matches!(self.status.phase, Phase::Scheduled | Phase::Lobby));
        let has_lobby =
            self.settings.lobby_opens_at.is_some() || !self.line.index().lobby.is_empty();
        if is_early && has_lobby && line.enabled && line.order == LobbyOrder::Draw {
            return Some(DrawView { hash: self.draws.next_seed().hash(), made: None });
        }
        self.draws.latest.map(|draw| DrawView { hash: draw.seed.hash(), made: Some(draw) })
    }

    /// The items as a buyer without a place finds them.
    pub fn shelf(&self) -> Vec<Choice> {
        self.choices(|item| self.spare(item))
    }

    /// The channels that would carry an offer to someone with this reach, by name and medium.
    pub fn offer_channels(&self, reach: Reach) -> Vec<(String, Medium)> {
        self.channels_for(Topic::OfferMade, reach)
            .map(|(_, channel)| (channel.name.clone(), channel.medium))
            .collect()
    }

    pub fn item(&self, item: ItemIndex) -> (Shared<Label>, Units) {
        (self.stock.label(item).clone(), *self.stock.units(item))
    }

    pub fn stats(&self) -> Stats {
        Stats {
            items: self.stock.listed().iter().map(|&item| self.item(item)).collect(),
            places: PlaceStatus::ALL.map(|status| (status, self.line.count(status))),
            entries: EntryStatus::ALL.map(|status| (status, self.waitlist.count(status))),
            unreachable: self.waitlist.index().passed_over(Obstacle::Unreachable).count(),
            notices_owed: self.outbox.index().owed.len(),
            notices_failed: self.outbox.index().failed.len(),
            active: self.active(),
            turns_per_minute: self.flow().per_minute(),
            mean_checkout: self.pace.mean_checkout(),
            health_percent: self.pace.percent,
            invites: self.invites.len(),
            unreconciled: self.status.unreconciled,
        }
    }
}
