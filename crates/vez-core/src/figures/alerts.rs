//! When an alert is raised and cleared. The threshold for clearing differs a little from the one
//! for raising, so that a figure near the threshold does not raise the alert again and again.

use vez_journal::{Alert, Event, Moment, Phase, Span};

use crate::Sale;

/// The smallest samples for which a ratio or a mean is reliable.
const LEAST_PLACES: u64 = 20;
const LEAST_HOLDS: u64 = 10;
const LEAST_DECISIONS: u64 = 20;
const LEAST_ATTEMPTS: u64 = 5;

/// A backlog puts offers at risk once a notice waits the shortest offer time divided by this.
const BACKLOG_FRACTION: u64 = 5;

impl Sale {
    pub(crate) fn alert_changes(&self, now: Moment) -> Vec<Event> {
        let of_channels = self.channels().flat_map(|(channel, _)| {
            [
                Alert::ChannelErrors(channel),
                Alert::ChannelBacklog(channel),
                Alert::PaidMessages(channel),
            ]
        });
        let all = [
            Alert::Abandonment,
            Alert::CheckoutTime,
            Alert::Oversold,
            Alert::OfferTime,
            Alert::OffersWaiting,
        ]
        .into_iter()
        .chain(of_channels);
        let raised = &self.figures.alerts;
        let new = all
            .filter(|alert| !raised.contains_key(alert) && self.should_raise(now, *alert, false));
        let over = raised.keys().copied().filter(|&alert| !self.should_raise(now, alert, true));
        over.map(|alert| Event::AlertCleared { alert })
            .chain(new.map(|alert| Event::AlertRaised { alert }))
            .collect()
    }

    /// For an alert whose cause is outside the sale.
    pub(crate) fn set_alert(&self, alert: Alert, raised: bool) -> Option<Event> {
        match (raised, self.figures.alerts.contains_key(&alert)) {
            (true, false) => Some(Event::AlertRaised { alert }),
            (false, true) => Some(Event::AlertCleared { alert }),
            _ => None,
        }
    }

    /// When the next alert will be raised if no event happens.
    pub(crate) fn next_alert_at(&self) -> Option<Moment> {
        let quiet = self.channels().filter(|(channel, _)| {
            !self.figures.alerts.contains_key(&Alert::ChannelBacklog(*channel))
        });
        let oldest = quiet.filter_map(|(channel, _)| self.outbox.oldest_owed(channel)).min()?;
        Some(self.moment(oldest + self.longest_backlog()))
    }

    fn should_raise(&self, now: Moment, alert: Alert, is_raised: bool) -> bool {
        let figures = &self.figures;
        let limit = |to_raise: f64, to_stay: f64| if is_raised { to_stay } else { to_raise };
        let is_open = self.schedule.phase == Phase::Open;
        let is_used = |channel| self.channels().any(|(used, _)| used == channel);
        match alert {
            // After a sell-out, it is normal for people to leave.
            Alert::Abandonment => {
                is_open
                    && figures.counts.abandoned + figures.counts.went_ahead >= LEAST_PLACES
                    && figures.counts.abandonment() > Some(limit(0.7, 0.65))
                    && (self.stock.is_plain_room() || self.supply().total_unsold() > 0)
            }
            Alert::CheckoutTime => {
                let share = figures
                    .before_payment
                    .mean()
                    .map(|mean| mean.0 as f64 / self.settings.checkout.hold_time.0 as f64);
                is_open
                    && figures.before_payment.count() >= LEAST_HOLDS
                    && share >= Some(limit(0.8, 0.7))
            }
            Alert::Oversold => self.oversold() > 0,
            Alert::OffersWaiting => self.waitlist.index().overdue > 0,
            Alert::PaidMessages(channel) => {
                let withheld_at =
                    figures.channels.get(&channel).and_then(|deliveries| deliveries.withheld_at);
                is_used(channel) && withheld_at.is_some_and(|at| now.since(at) < Span::days(1))
            }
            // Only `set_alert` changes these.
            Alert::FileNotApplied | Alert::StoreNearlyFull => is_raised,
            Alert::OfferTime => self.suggested_offer_time().is_some_and(|suggested| {
                let ratio = suggested.0 as f64 / self.settings.waitlist.offer_time.0 as f64;
                is_open && (ratio > limit(1.2, 1.0) || ratio < limit(0.4, 0.5))
            }),
            Alert::ChannelErrors(channel) => {
                figures.channels.get(&channel).is_some_and(|deliveries| {
                    is_used(channel)
                        && deliveries.attempts() >= LEAST_ATTEMPTS
                        && deliveries.error_rate() > Some(limit(0.2, 0.1))
                })
            }
            Alert::ChannelBacklog(channel) => {
                self.outbox.oldest_owed(channel).is_some_and(|since| {
                    let allowed = Span(self.longest_backlog().0 / if is_raised { 2 } else { 1 });
                    is_used(channel) && since + allowed <= self.time(now)
                })
            }
        }
    }

    /// The oversold units. Counted from the holds, so that an error in the stock counts shows.
    pub(crate) fn oversold(&self) -> u64 {
        let in_use = |item| {
            self.holds.index().units.get(&item).unwrap_or(&0)
                + u64::from(self.stock.units(item).sold_before)
        };
        let items =
            self.stock.listed().iter().map(|&item| (in_use(item), self.stock.units(item).stock));
        let quotas = self
            .stock
            .quotas()
            .map(|(_, quota)| (quota.items.iter().copied().map(in_use).sum(), quota.units.stock));
        items.chain(quotas).map(|(in_use, stock)| in_use.saturating_sub(stock.into())).sum()
    }

    /// 1.5 times the 90th percentile of the time to answer an offer, rounded up to minutes.
    pub(crate) fn suggested_offer_time(&self) -> Option<Span> {
        let decisions = Some(&self.figures.decisions)
            .filter(|decisions| decisions.count() >= LEAST_DECISIONS)?;
        Some(Span(
            (decisions.percentile(90)?.0 * 3 / 2).max(1).next_multiple_of(Span::minutes(1).0),
        ))
    }

    fn longest_backlog(&self) -> Span {
        let waitlist = &self.settings.waitlist;
        Span(waitlist.short_offer_time.min(waitlist.offer_time).0 / BACKLOG_FRACTION)
            .max(Span::seconds(1))
    }
}
