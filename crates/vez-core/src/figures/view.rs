//! What an operator sees: the figures, the alerts, and the line's bottleneck.

use vez_journal::{Alert, Medium, Moment, Phase, Span};

use super::apply::FiguresContext;
use super::durations::{Durations, Spread};
use super::history::Sample;
use super::state::{BANDS, Counts};
use crate::line::{PlaceState, PlaceStatus};
use crate::{EntryStatus, Obstacle, Standing};
use crate::{ItemView, QuotaView, Sale};

/// Why the next person has no turn at this moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bottleneck {
    NoLine,
    NotOpen,
    Closed,
    Paused,
    /// Nobody who could take a turn is waiting for one.
    Nobody,
    /// Nobody is waiting, and nobody can join, since no invite has a use left.
    NoInvites,
    MaxActive,
    Stock,
    /// An entry with a better rank is served first.
    Waitlist,
    /// The first place is still in its `reveal_delay`.
    RevealDelay,
    /// The rate is lowered because the shop is unhealthy.
    Health,
    Rate,
}

#[derive(Clone, Debug)]
pub struct Metrics {
    pub bottleneck: Bottleneck,
    pub counts: Counts,
    pub checkouts: Option<Spread>,
    /// The first rank, the last rank and the checkout times of each band.
    pub checkouts_by_band: Vec<(u32, Option<u32>, Spread)>,
    pub before_payment: Option<Spread>,
    pub oversold: u64,
    pub decisions: Option<Spread>,
    pub suggested_offer_time: Option<Span>,
    pub channels: Vec<ChannelView>,
    pub alerts: Vec<AlertView>,
}

#[derive(Clone, Debug)]
pub struct ChannelView {
    pub name: String,
    pub medium: Medium,
    pub backlog: u64,
    /// How long the oldest notice in the backlog has waited.
    pub waited: Option<Span>,
    pub sent: u64,
    pub sent_in_last_minute: u32,
    pub errors: u64,
    /// Over the last hundred attempts.
    pub error_rate: Option<f64>,
    pub bad_addresses: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AlertView {
    pub code: &'static str,
    /// The setting to change.
    pub setting: String,
    pub channel: Option<String>,
    /// Advice in English, with the current figures.
    pub advice: String,
    /// `None` after the alert is cleared.
    pub since: Option<Moment>,
}

#[derive(Clone, Debug)]
pub struct Stats {
    pub items: Vec<ItemView>,
    pub quotas: Vec<QuotaView>,
    /// The units that can still be sold. One that several items share is counted once.
    pub unsold: u64,
    /// How often tickets have been let in.
    pub admissions: u64,
    pub places: [(PlaceStatus, u64); 10],
    pub entries: [(EntryStatus, u64); 8],
    /// Entries that get no offers, because their last offer could not be delivered.
    pub unreachable: usize,
    pub unconfirmed: u64,
    pub notices_owed: u64,
    pub notices_failed: u64,
    /// Choosers and open holds: what `max_active` limits.
    pub active: u64,
    /// The current `admit_rate`.
    pub turns_per_minute: f64,
    pub mean_checkout: Span,
    /// How much of `admit_rate` the shop's health allows.
    pub health_percent: u8,
    pub invites: usize,
    /// See [`Event::Recovered`](crate::Event::Recovered).
    pub unreconciled: bool,
}

impl Sale {
    pub fn stats(&self) -> Stats {
        Stats {
            items: self.stock.listed().iter().map(|&item| self.item(item)).collect(),
            quotas: self.quotas(),
            unsold: self.supply().total_unsold(),
            admissions: self.holds.index().admissions,
            places: PlaceStatus::ALL.map(|status| (status, self.line.count(status))),
            entries: EntryStatus::ALL.map(|status| (status, self.waitlist.count(status))),
            unreachable: self.waitlist.index().passed_over(Obstacle::Unreachable).count(),
            unconfirmed: self.waitlist.index().unconfirmed,
            notices_owed: self.outbox.index().owed.len(),
            notices_failed: self.outbox.index().failed.len(),
            active: self.active(),
            turns_per_minute: self.line.pace().rate(&self.settings.line, &self.stock).per_minute(),
            mean_checkout: self.line.pace().mean_checkout(),
            health_percent: self.line.pace().percent,
            invites: self.invites.len(),
            unreconciled: self.schedule.unreconciled,
        }
    }

    /// The sale's current figures, as a chart point at time `at`.
    pub fn sample(&self, at: Moment) -> Sample {
        let Self { stock, line, holds, waitlist, outbox, .. } = self;
        let sale = FiguresContext {
            last_event_at: self.last_event_at(),
            stock,
            line,
            holds,
            waitlist,
            outbox,
        };
        sale.sample(at, &self.figures.counts)
    }

    pub fn metrics(&self, now: Moment) -> Metrics {
        let figures = &self.figures;
        let band = |(&first, checkouts): (&u32, &Durations)| {
            Some((first, BANDS.into_iter().find(|&last| last >= first), checkouts.spread()?))
        };
        let channels = self.channels().map(|(index, channel)| {
            let deliveries = figures.channels.get(&index).cloned().unwrap_or_default();
            let owed = self.outbox.index().owed_on.range((index, false)..=(index, true));
            ChannelView {
                name: channel.name.clone(),
                medium: channel.medium,
                backlog: owed.map(|(_, numbers)| numbers.len()).sum(),
                waited: self.outbox.oldest_owed(index).map(|since| self.time(now).since(since)),
                sent: deliveries.sent,
                sent_in_last_minute: deliveries.sent_in_last_minute(now),
                errors: deliveries.errors,
                error_rate: deliveries.error_rate(),
                bad_addresses: deliveries.bad_addresses,
            }
        });
        Metrics {
            bottleneck: self.bottleneck(),
            counts: figures.counts,
            checkouts: figures.checkouts.spread(),
            checkouts_by_band: figures.checkouts_by_band.iter().filter_map(band).collect(),
            before_payment: figures.before_payment.spread(),
            oversold: self.oversold(),
            decisions: figures.decisions.spread(),
            suggested_offer_time: self.suggested_offer_time(),
            channels: channels.collect(),
            alerts: figures.alerts.keys().map(|&alert| self.alert(alert)).collect(),
        }
    }

    /// The samples, oldest first. The last one has the figures at `now`.
    pub fn history(&self, now: Moment) -> Vec<Sample> {
        let latest = [self.schedule.last_event_at, now].map(|at| self.sample(at));
        let mut samples = [self.figures.history.samples(), &latest].concat();
        samples.dedup_by_key(|sample| sample.at);
        samples
    }

    pub fn bottleneck(&self) -> Bottleneck {
        let index = self.line.index();
        let on_standby = !index.standby_for_any.is_empty() || !index.standby_for.is_empty();
        let is_locked = self.settings.invite_only
            && self.invites.usable() == 0
            && index.count(PlaceStatus::Lobby) + index.count(PlaceStatus::Waiting) == 0;
        match self.schedule.phase {
            Phase::Closed => Bottleneck::Closed,
            _ if is_locked && !on_standby => Bottleneck::NoInvites,
            _ if !self.settings.line.enabled => Bottleneck::NoLine,
            Phase::Scheduled | Phase::Lobby => Bottleneck::NotOpen,
            _ if self.schedule.paused => Bottleneck::Paused,
            _ if index.waiting.is_empty() && !on_standby => Bottleneck::Nobody,
            _ if !self.supply().has_room_for(1) => Bottleneck::Stock,
            _ if self.active() >= self.settings.line.max_active.into() => Bottleneck::MaxActive,
            _ => self.bottleneck_of_next_place(),
        }
    }

    fn bottleneck_of_next_place(&self) -> Bottleneck {
        let Some(rank) = self.next_place() else { return Bottleneck::Stock };
        let Some((time, _)) = self.next_move() else {
            return if self.has_entry_ahead_of(Standing::new(0, rank)) {
                Bottleneck::Waitlist
            } else {
                Bottleneck::Stock
            };
        };
        match self.line[self.line.at_rank(rank.0)].state {
            PlaceState::Waiting { ready_at, .. } if ready_at == time => Bottleneck::RevealDelay,
            _ if self.line.pace().percent < 100 => Bottleneck::Health,
            _ => Bottleneck::Rate,
        }
    }

    pub fn alert(&self, alert: Alert) -> AlertView {
        let (figures, seconds) = (&self.figures, |span: Span| span.0 / 1_000);
        let percent = |share: Option<f64>| (100.0 * share.unwrap_or(0.0)).round();
        let channel = match alert {
            Alert::ChannelErrors(channel)
            | Alert::ChannelBacklog(channel)
            | Alert::PaidMessages(channel) => Some(self.outbox.channel(channel).name.clone()),
            _ => None,
        };
        let name = channel.as_deref().unwrap_or_default();
        let (code, setting, advice) = match alert {
            Alert::Abandonment => (
                "abandonment",
                "line.admit_rate".to_owned(),
                format!(
                    "{}% of places end without going ahead. If they tire of waiting, raise line.admit_rate or line.max_active",
                    percent(figures.counts.abandonment())
                ),
            ),
            Alert::CheckoutTime => (
                "checkout_time",
                "checkout.hold_time".to_owned(),
                format!(
                    "buyers take {} s on average to start paying, and a hold lasts {} s. Raise checkout.hold_time",
                    seconds(figures.before_payment.mean().unwrap_or_default()),
                    seconds(self.settings.checkout.hold_time)
                ),
            ),
            Alert::Oversold => (
                "oversold",
                "items.stock".to_owned(),
                format!(
                    "{} more units are held or sold than there is stock. Raise items.stock, or cancel that many",
                    self.oversold()
                ),
            ),
            Alert::OfferTime => (
                "offer_time",
                "waitlist.offer_time".to_owned(),
                format!(
                    "nine in ten who answer an offer do so within {} s. Set waitlist.offer_time to {}m",
                    seconds(figures.decisions.percentile(90).unwrap_or_default()),
                    seconds(self.suggested_offer_time().unwrap_or_default()) / 60
                ),
            ),
            Alert::ChannelErrors(channel) => (
                "channel_errors",
                format!("channels.{name}"),
                format!(
                    "{}% of the latest attempts on {name} failed. Check channels.{name} with `vez channel test`",
                    percent(
                        figures
                            .channels
                            .get(&channel)
                            .and_then(|deliveries| deliveries.error_rate())
                    )
                ),
            ),
            Alert::OffersWaiting => (
                "offers_waiting",
                "channels".to_owned(),
                format!(
                    "{} offers keep their units until a channel can deliver them. Check the channels with `vez channel test`",
                    self.waitlist.index().overdue
                ),
            ),
            Alert::PaidMessages(_) => (
                "paid_messages",
                "paid_messages".to_owned(),
                format!(
                    "messages on {name} were withheld, because their phones are abroad or a cap was reached. If they are real customers, change paid_messages, and resend the failed notices"
                ),
            ),
            Alert::FileNotApplied => (
                "file_not_applied",
                "sales".to_owned(),
                "the sale keeps its settings, because a node started with a file that is older or that the sale refuses. The log has the cause. Correct the file on every node, and send SIGHUP".to_owned(),
            ),
            Alert::StoreNearlyFull => (
                "store_nearly_full",
                "store".to_owned(),
                "new visitors are refused, because the store is nearly full. Those who have a place, an entry or a hold can finish. Add disk space or raise Redis's maxmemory, or delete old sales".to_owned(),
            ),
            Alert::ChannelBacklog(_) => (
                "channel_backlog",
                format!("channels.{name}.rate"),
                format!(
                    "notices on {name} wait long enough to endanger offers. Unless it is failing, raise channels.{name}.rate or lower waitlist.offer_rate"
                ),
            ),
        };
        AlertView { code, setting, channel, advice, since: figures.alerts.get(&alert).copied() }
    }
}
