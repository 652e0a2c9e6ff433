//! A sale, made of parts that each own their state.

use vez_journal::{Event, Moment, Seed, Settings, Shared, Span};

use crate::admission::Invites;
use crate::clock::{EventTime, SaleTime};
use crate::draw::Draws;
use crate::figures::{Figures, FiguresContext};
use crate::holds::Holds;
use crate::idempotency::Keys;
use crate::line::{Line, LineContext};
use crate::notices::Outbox;
use crate::parties::Services;
use crate::schedule::Schedule;
use crate::stock::{Demand, Stock};
use crate::waitlist::Waitlist;

/// One drop or event: its items, line, waitlist, holds and schedule.
#[derive(Clone, Debug, PartialEq)]
pub struct Sale {
    /// The settings as last configured. The live stock figures are in `stock`.
    pub(crate) settings: Shared<Settings>,
    pub(crate) schedule: Schedule,
    pub(crate) stock: Stock,
    pub(crate) line: Line,
    pub(crate) draws: Draws,
    pub(crate) invites: Invites,
    pub(crate) holds: Holds,
    pub(crate) waitlist: Waitlist,
    pub(crate) services: Services,
    pub(crate) outbox: Outbox,
    pub(crate) keys: Keys,
    pub(crate) figures: Figures,
    pub(crate) demand: Demand,
}

impl Sale {
    /// Creates the sale from its journal's first event. `None` if no journal begins with that.
    pub fn begin(at: Moment, first: &Event) -> Option<Self> {
        let sale = match first {
            Event::Created { settings, downtime, secret } => {
                Self::new(at, settings, *downtime, *secret)
            }
            Event::Checkpoint { room } => Self::from_checkpoint(at, room),
            _ => return None,
        };
        Some(sale.with_demand())
    }

    pub(crate) fn new(
        at: Moment,
        settings: &Shared<Settings>,
        downtime: Span,
        secret: Seed,
    ) -> Self {
        Self {
            settings: settings.clone(),
            schedule: Schedule::new(at, downtime),
            stock: Stock::new(settings),
            line: Line::default(),
            draws: Draws::new(secret),
            invites: Invites::default(),
            holds: Holds::default(),
            waitlist: Waitlist::default(),
            services: Services::default(),
            outbox: Outbox::default(),
            keys: Keys::default(),
            figures: Figures::default(),
            demand: Demand::default(),
        }
    }

    /// Completes a sale that was made from its parts.
    pub(crate) fn with_demand(mut self) -> Self {
        self.demand.update(&mut self.stock, &mut self.line, &mut self.waitlist);
        self
    }

    /// Changes the sale by an event that happened at that `moment`.
    ///
    /// # Panics
    ///
    /// If the event contradicts the state, for example by taking a unit that is not free. That
    /// means a bug or a damaged journal, and the sale must stop.
    pub fn apply(&mut self, moment: Moment, event: &Event) {
        assert!(!matches!(event, Event::Created { .. }), "a sale is created once");
        let Self {
            settings,
            schedule,
            stock,
            line,
            draws,
            invites,
            holds,
            waitlist,
            services,
            outbox,
            keys,
            figures,
            demand,
        } = self;
        let at = EventTime { moment, time: schedule.clock.time(moment), clock: schedule.clock };

        // The order matters: a part that reads a later part sees it as it was before the event.
        let last_event_at = schedule.last_event_at;
        figures.apply(
            at,
            event,
            FiguresContext { last_event_at, stock, line, holds, waitlist, outbox },
        );
        if let Event::Configured { settings: new } = event
            && new.waitlist.draw_at != settings.waitlist.draw_at
        {
            draws.forget_empty_raffle();
        }
        invites.apply(event, line);
        holds.apply(at, event, line, waitlist, stock);
        line.apply(
            at,
            event,
            LineContext { settings, phase: schedule.phase, holds, outbox },
            stock,
        );
        services.apply(moment, event, settings, waitlist);
        waitlist.apply(at, event, &settings.waitlist, stock);
        if settings.is_hosted() {
            waitlist.apply_visit(at, event, stock);
        }
        waitlist.apply_delivery(at.time, event, outbox);
        outbox.apply(at, event);
        draws.apply(event);
        keys.apply(moment, event);
        stock.apply(event);
        if stock.is_plain_room() {
            schedule.count_for_checkpoint(moment, event);
        }
        schedule.apply(at, event);
        demand.update(stock, line, waitlist);
        if let Event::Configured { settings: new } = event {
            *settings = new.clone();
        }
    }

    /// The time of the latest event. No later step may be given an earlier time.
    pub fn last_event_at(&self) -> Moment {
        self.schedule.last_event_at
    }

    pub(crate) fn time(&self, moment: Moment) -> SaleTime {
        self.schedule.clock.time(moment)
    }

    pub(crate) fn moment(&self, time: SaleTime) -> Moment {
        self.schedule.clock.moment(time)
    }
}
