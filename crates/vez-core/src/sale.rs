//! The state of one sale, and the two doors into it: `decide` and `apply`.

use crate::draw::Draws;
use crate::invites::Invites;
use minicbor::{Decode, Encode};

use crate::figures::Figures;
use crate::holds::Holds;
use crate::keys::{KeyUse, Keys};
use crate::line::{Line, Pace};
use crate::outbox::Outbox;
use crate::rules::Owed;
use crate::stock::Stock;
use crate::time::{Clock, SaleTime};
use crate::waitlist::{EntryState, OfferPace, Waitlist};
use crate::{
    Command, Ending, EntryEnding, EntryNumber, Event, HoldNumber, Moment, NoticeNumber, Number,
    Outcome, Refusal, Seed, Settings, Shared, Span,
};

/// One drop or event: its items, line, waitlist, holds and schedule.
#[derive(Clone, Debug, PartialEq)]
pub struct Sale {
    /// As last configured. The live stock figures are in `stock`.
    pub(crate) settings: Shared<Settings>,
    pub(crate) status: Status,
    pub(crate) stock: Stock,
    pub(crate) line: Line,
    pub(crate) pace: Pace,
    pub(crate) owed: Owed,
    pub(crate) holds: Holds,
    pub(crate) keys: Keys,
    pub(crate) waitlist: Waitlist,
    pub(crate) offer_pace: OfferPace,
    pub(crate) outbox: Outbox,
    pub(crate) draws: Draws,
    pub(crate) invites: Invites,
    pub(crate) figures: Figures,
}

/// Where a sale is in its schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[cbor(index_only)]
pub enum Phase {
    #[n(0)]
    Scheduled,
    #[n(1)]
    Open,
    #[n(2)]
    Closed,
    #[n(3)]
    Lobby,
}

#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub(crate) struct Status {
    #[n(0)]
    pub phase: Phase,
    #[n(1)]
    pub paused: bool,
    #[n(2)]
    pub closed_for_good: bool,
    /// Silence counts from here at the earliest.
    #[n(3)]
    pub opened_at: SaleTime,
    #[n(4)]
    pub last_event_at: Moment,
    #[n(5)]
    pub clock: Clock,
    /// How much of the store's downtime this sale has accounted for.
    #[n(6)]
    pub downtime: Span,
    #[n(7)]
    pub closed_at: Option<Moment>,
    /// From [`Event::Recovered`] until the operator resumes it.
    #[n(8)]
    pub unreconciled: bool,
    #[n(9)]
    pub message: Option<Shared<String>>,
}

impl Sale {
    /// A new sale, and the first events of its journal. `downtime` is the store's total so far, and
    /// `secret` must be random.
    pub fn create(
        now: Moment,
        settings: Settings,
        downtime: Span,
        secret: Seed,
    ) -> (Self, Vec<Event>) {
        let mut events = vec![Event::Created { settings: Shared::new(settings), downtime, secret }];
        let mut sale = Self::begin(now, &events[0]).expect("that event begins a sale");
        events.extend(sale.step(now).finish());
        (sale, events)
    }

    /// The sale that a journal's first event describes, or `None` if no journal starts that way.
    pub fn begin(at: Moment, first: &Event) -> Option<Self> {
        let Event::Created { settings, downtime, secret } = first else { return None };
        let mut stock = Stock::default();
        stock.configure(&settings.items);
        let status = Status {
            phase: Phase::Scheduled,
            paused: false,
            closed_for_good: false,
            opened_at: SaleTime::default(),
            last_event_at: at,
            clock: Clock::default(),
            downtime: *downtime,
            closed_at: None,
            unreconciled: false,
            message: None,
        };
        Some(Self {
            settings: settings.clone(),
            status,
            stock,
            line: Line::default(),
            pace: Pace::default(),
            owed: Owed::default(),
            holds: Holds::default(),
            keys: Keys::default(),
            waitlist: Waitlist::default(),
            offer_pace: OfferPace::default(),
            outbox: Outbox::default(),
            draws: Draws::new(*secret),
            invites: Invites::default(),
            figures: Figures::default(),
        })
    }

    /// What `command` would do. Deadlines that have passed must be settled first, as a
    /// [`Step`](crate::Step) does.
    pub fn decide(&self, now: Moment, command: &Command) -> Result<(Outcome, Vec<Event>), Refusal> {
        match command {
            Command::Join { current, papers } => self.join(now, *current, papers.as_deref()),
            Command::Verify { place, own } => self.verify(*place, *own),
            Command::Move { place } => self.move_place(*place),
            Command::Renew { place } => {
                Ok((Outcome::Place(*place), Vec::from_iter(self.renewal(now, *place))))
            }
            Command::Revoke { place } => self.revoke(*place),
            Command::SetInvites { invites } => self.set_invites(invites),
            Command::ReportHealth { healthy } => {
                Ok((Outcome::Sale, Vec::from_iter(self.throttle(*healthy))))
            }
            Command::NameWants { place, wants, quantity } => {
                self.name_wants(now, *place, wants, *quantity)
            }
            Command::Leave { place } => {
                Ok((Outcome::Place(*place), self.end_place(*place, Ending::Left)))
            }
            Command::Hold { place, order } => self.hold_for_place(now, *place, order),
            Command::ReleaseOwn { place } => self.release_own(*place),
            Command::HoldDirect { order, buyer } => self.hold_direct(now, order, buyer),
            Command::StartPayment { hold, expires_at, buyer } => {
                self.start_payment(now, *hold, *expires_at, buyer)
            }
            Command::Confirm { hold, payment } => self.confirm(*hold, payment),
            Command::Release { hold } => self.release(*hold),
            Command::Cancel { hold, order, no_show } => {
                self.cancel(*hold, order.as_ref(), *no_show)
            }
            Command::ResolveRefund { hold, index } => self.resolve_refund(*hold, *index),
            Command::Restock { item, quantity } => self.restock(item, *quantity),
            Command::Return { item, quantity } => self.return_units(item, *quantity),
            Command::SetStock { item, stock, force } => self.set_stock(item, *stock, *force),
            Command::Configure { settings } => self.configure((**settings).clone()),
            Command::Amend { old, new } => self.configure(self.settings().amended(old, new)),
            Command::Pause => self.set_paused(true),
            Command::Resume => self.set_paused(false),
            Command::Close => Ok(self.close()),
            Command::PostMessage { text } => self.post_message(text),
            &Command::Note { action, hold } => {
                Ok((Outcome::Sale, vec![Event::Noted { action, hold }]))
            }

            Command::Enter { place, application } => self.enter(now, *place, application),
            Command::EnterFor { application } => self.enter_for(now, application),
            Command::Import { applications, may_offer } => {
                self.import(now, applications, *may_offer)
            }
            Command::ConfirmEntry { entry } => self.confirm_entry(*entry),
            Command::RetryEntry { entry } => self.retry_entry(*entry),
            Command::SetReach { entry, reach } => self.set_reach(*entry, *reach),
            Command::SetPriority { entry, priority } => self.set_priority(*entry, *priority),
            Command::ResendLink { entry } => self.resend_link(*entry),
            Command::Accept { entry, offer, quantity } => {
                self.accept(now, *entry, *offer, *quantity)
            }
            Command::Decline { entry, offer, stay } => self.decline(*entry, *offer, *stay),
            Command::LeaveWaitlist { entry } => self.end_entry(*entry, EntryEnding::Left, true),
            Command::Unsubscribe { entry } => self.end_entry(*entry, EntryEnding::Left, false),
            Command::RetryEntries => Ok(self.retry_entries()),
            Command::RemoveEntry { entry } => self.end_entry(*entry, EntryEnding::Removed, false),
            Command::RemovePeople { people } => self.remove_people(people),
            Command::CountNoShows { people, no_shows } => {
                self.count_no_shows(now, people, no_shows)
            }

            Command::UseChannels { channels } => self.use_channels(channels),
            Command::ReportNotice { notice, delivery } => self.report(now, *notice, *delivery),
            Command::ResendNotice { notice } => self.resend_notice(*notice),
            Command::ResendFailed => Ok(self.resend_failed()),
        }
    }

    /// Changes the sale by an event that happened `at` that moment.
    ///
    /// # Panics
    ///
    /// If the event contradicts the state, such as by taking a unit that is not there. That is a
    /// bug or a damaged journal, and the sale must not go on.
    pub fn apply(&mut self, at: Moment, event: &Event) {
        self.count(at, event);
        self.status.last_event_at = at;
        let time = self.time(at);
        match event {
            Event::Created { .. } => panic!("a sale is created once"),
            Event::Configured { settings } => self.on_configured(time, settings),
            Event::PhaseChanged { phase } => self.on_phase_changed(time, *phase),
            Event::Paused => self.on_paused(true),
            Event::Resumed => self.on_paused(false),
            Event::Closed => self.status.closed_for_good = true,
            Event::Outage { gap, downtime } => self.on_outage(*gap, *downtime),
            Event::Recovered { skipped } => self.on_recovered(*skipped),
            Event::MessagePosted { text } => self.status.message = text.clone().map(Shared::new),
            Event::Noted { .. } => {}
            Event::AlertRaised { alert } => drop(self.figures.alerts.insert(*alert, at)),
            Event::AlertCleared { alert } => drop(self.figures.alerts.remove(alert)),
            Event::KeyUsed { key, outcome } => {
                self.keys.remember(KeyUse { key: *key, outcome: *outcome, at })
            }
            Event::KeysForgotten { count } => self.keys.lasting.forget_oldest(*count),
            Event::BriefKeysForgotten { count } => self.keys.brief.forget_oldest(*count),

            Event::Joined { place, rank, ready_at } => {
                self.on_joined(time, *place, *rank, *ready_at)
            }
            Event::LobbyEnded { draw } => self.on_lobby_ended(time, *draw),
            Event::Delayed { place, delay } => self.on_delayed(time, *place, *delay),
            Event::DelaysServed { places } => self.on_delays_served(places),
            Event::Identified { place, identity } => self.on_identified(*place, identity),
            Event::Verified { place } => self.on_verified(time, *place),
            Event::PlaceMoved { place } => self.line.update(*place, |place| place.moves += 1),
            Event::TurnRenewed { place, until } => self.on_turn_renewed(*place, *until),
            Event::Throttled { percent } => self.on_throttled(time, *percent),
            Event::InvitesSet { invites } => {
                invites.iter().for_each(|&invite| self.invites.set(invite))
            }
            Event::InviteUsed { invite, place } => self.on_invite_used(*invite, *place),
            Event::WantsNamed { place, wants } => self.on_wants_named(time, *place, wants.clone()),
            Event::Heard { places } => {
                places.iter().for_each(|place| self.line.hear(Number(place), time))
            }
            Event::WentAway { places } => self.on_went_away(places),
            Event::Passed { place, .. } => self.on_passed(time, *place),
            Event::TurnGiven { place, until, reserved } => {
                self.on_turn_given(time, *place, *until, *reserved)
            }
            Event::Yielded { place, item } => self.on_yielded(*place, *item),
            Event::YieldEnded { item } => self.on_yield_ended(*item),
            Event::SentBack { place, rank } => self.on_sent_back(time, *place, *rank),
            Event::PlacesEnded { places, ending } => {
                places.iter().for_each(|place| self.on_place_ended(time, Number(place), *ending))
            }
            Event::PlacesForgotten { places } => {
                places.iter().for_each(|place| self.line.forget(Number(place)))
            }

            Event::HoldMade { hold, source, items, until, replaces } => {
                self.on_hold_made(time, *hold, *source, items, *until, *replaces)
            }
            Event::BuyerNamed { hold, buyer } => self.on_buyer_named(*hold, buyer),
            Event::PaymentStarted { hold, until, grace } => {
                self.on_payment_started(*hold, *until, *grace)
            }
            Event::HoldLapsed { hold } => self.on_hold_lapsed(time, *hold),
            Event::HoldReleased { hold } => self.on_hold_released(time, *hold),
            Event::HoldSold { hold, payment, late } => {
                self.on_hold_sold(time, *hold, payment, *late)
            }
            Event::HoldCancelled { hold, items, .. } => self.on_hold_cancelled(time, *hold, items),
            Event::RefundRequired { hold, payment } => self.on_refund_required(at, *hold, payment),
            Event::RefundResolved { hold, index } => self.on_refund_resolved(*hold, *index),
            Event::HoldsForgotten { holds } => {
                holds.iter().for_each(|hold| self.holds.forget(HoldNumber(hold)))
            }

            Event::Restocked { lot } => {
                self.stock.set(lot.item, self.stock.units(lot.item).stock + lot.quantity)
            }
            Event::Returned { lot } => self.stock.take_back(*lot),
            Event::StockSet { item, stock } => self.stock.set(*item, *stock),

            Event::EntryMade { entry, party, rank, priority, reach, confirm_by } => {
                self.on_entry_made(at, *entry, party, (*priority, *rank), *reach, *confirm_by)
            }
            Event::EntryConfirmed { entry } | Event::EntryResumed { entry } => {
                self.move_entry(*entry, EntryState::Waiting)
            }
            Event::EntryDelayed { entry, until } => {
                self.move_entry(*entry, EntryState::Delayed { until: self.time(*until) })
            }
            Event::EntryPassedOver { entry } => self.on_entry_passed_over(*entry),
            Event::EntrySkipped { entry } => self.on_entry_skipped(*entry),
            Event::UnitsSaved { entry, lot, until } => self.on_units_saved(*entry, *lot, *until),
            Event::SavingEnded { entry } => self.on_saving_ended(*entry),
            Event::OfferMade { entry, lot, quiet_until } => {
                self.on_offer_made(time, *entry, *lot, quiet_until.is_some())
            }
            Event::OfferSent { entry, length, until } => {
                self.on_offer_sent(time, *entry, *length, *until)
            }
            Event::OfferStarted { entry, until, remind_at } => {
                self.on_offer_started(time, *entry, *until, *remind_at)
            }
            Event::OfferReminded { entry } => self.on_offer_reminded(*entry),
            Event::AcceptDeferred { entry, slot, until } => {
                self.on_accept_deferred(time, *entry, *slot, *until)
            }
            Event::OfferEnded { entry, ending } => self.on_offer_ended(*entry, *ending),
            Event::EntrySentBack { entry, rank } => self.on_entry_sent_back(*entry, *rank),
            Event::EntriesEnded { entries, ending } => {
                self.on_entries_ended(time, entries, *ending)
            }
            Event::EntriesForgotten { entries } => {
                entries.iter().for_each(|entry| self.waitlist.forget(EntryNumber(entry)))
            }
            Event::PrioritySet { entry, priority, .. } => {
                self.waitlist.update(*entry, |entry| entry.priority = *priority)
            }
            Event::ReachChanged { entry, reach } => {
                self.waitlist.update(*entry, |entry| entry.reach = *reach)
            }
            Event::LinkResent { entry, by_operator } => {
                self.on_link_resent(time, *entry, *by_operator)
            }

            Event::ChannelsSet { channels } => self.outbox.list(channels),
            Event::NoticesOwed { first, news, channels } => {
                self.on_notices_owed(at, *first, news, channels)
            }
            Event::NoticeReported { notice, delivery } => {
                self.on_notice_reported(*notice, *delivery)
            }
            Event::NoticeOwedAgain { failed, notice } => {
                self.on_notice_owed_again(time, *failed, *notice)
            }
            Event::NoticesForgotten { notices } => {
                notices.iter().for_each(|notice| drop(self.outbox.remove(NoticeNumber(notice))))
            }
        }
    }

    /// The time of the latest event. No later step may be given an earlier time.
    pub fn last_event_at(&self) -> Moment {
        self.status.last_event_at
    }

    pub(crate) fn time(&self, moment: Moment) -> SaleTime {
        self.status.clock.time(moment)
    }

    pub(crate) fn moment(&self, time: SaleTime) -> Moment {
        self.status.clock.moment(time)
    }
}
