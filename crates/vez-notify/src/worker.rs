//! The worker of one channel: it takes notices, paces the attempts, and reports each to its sale.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use tokio::sync::{mpsc, watch};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use tracing::Instrument;
use vez_contact::Person;
use vez_core::{
    Command, Contact, Delivery, Failure, FailureKind, Medium, NoticeNumber, NoticeView, Origin,
    Topic,
};
use vez_dispatch::{Attempt, Dispatcher, Outcome, Verdict};
use vez_engine::{Engine, EngineError, Incarnation, Lease, SaleHandle};

use crate::feed::{Feed, Owed, Slot};
use crate::flood::{DailyCount, FloodGate, Share};
use crate::stream::Stream;
use crate::{AttemptResult, Channel, Composer};

/// How long attempts in flight have to finish when a worker stops.
const DRAIN_TIME: Duration = Duration::from_secs(5);

/// The wait before a failed read of a sale, or a failed report to it, is tried again.
const REPORT_AGAIN: Duration = Duration::from_secs(1);

pub(crate) struct Worker {
    sender: Arc<Sender>,
    task: JoinHandle<()>,
}

impl Worker {
    pub fn start(engine: Engine, composer: Arc<dyn Composer>, channel: Arc<Channel>) -> Self {
        let sender = Arc::new(Sender {
            lease: engine.lease(&format!("channel {}", channel.name())),
            engine,
            composer,
            channel,
            stop: watch::Sender::default(),
            memory: Mutex::default(),
        });
        Self { task: tokio::spawn(sender.clone().run()), sender }
    }

    pub fn still_serves(&self, channel: &Channel) -> bool {
        !self.task.is_finished() && self.sender.channel.is_same_as(channel)
    }

    /// The worker starts no more attempts after this call. The future completes when it has ended.
    pub fn stop(self) -> impl Future<Output = ()> {
        self.sender.stop.send_replace(true);
        async { drop(self.task.await) }
    }
}

struct Sender {
    engine: Engine,
    composer: Arc<dyn Composer>,
    channel: Arc<Channel>,
    /// Only the node with the lease sends, so the pace applies to the whole cluster.
    lease: Lease,
    stop: watch::Sender<bool>,
    memory: Mutex<Memory>,
}

#[derive(Default)]
struct Memory {
    flood: FloodGate,
    paid: DailyCount,
    /// The notices in progress that the flood gate has counted.
    admitted: BTreeSet<(Incarnation, NoticeNumber)>,
    /// The last problem that was logged, so that an outage is logged only once.
    trouble: Option<&'static str>,
}

/// The state of a notice after an attempt.
enum Left {
    Reported,
    /// The notice is still owed. If it is not tried again, it fails like this.
    Owed(Failure),
}

impl Sender {
    async fn run(self: Arc<Self>) {
        let (mut stop, mut recoveries) =
            (self.stop.subscribe(), self.engine.pending_work().watch_recoveries());
        while !*stop.borrow() {
            tokio::select! {
                () = self.lease.won() => {}
                _ = stop.changed() => break,
            }
            let end = async {
                tokio::select! {
                    () = self.lease.lost() => {}
                    _ = recoveries.changed() => {}
                    _ = stop.changed() => {}
                }
            };
            if self.channel.medium() == Medium::Queue {
                let Self { engine, composer, channel, lease, .. } = &*self;
                Stream { engine, composer: &**composer, channel, lease }.run_until(end).await;
            } else {
                self.dispatch_until(end).await;
            }
        }
        self.lease.give_up().await;
    }

    async fn dispatch_until(self: &Arc<Self>, end: impl Future<Output = ()>) {
        let mut end = std::pin::pin!(end);
        let (feed, (slots, items)) = (Arc::new(Feed::default()), mpsc::channel(1));
        let (sender, fed) = (self.clone(), feed.clone());
        let feeding =
            tokio::spawn(
                async move { fed.run(&sender.engine, sender.channel.name(), slots).await },
            );
        let attempt = |slot: &Slot| {
            let (sale, notice) = feed.notice_for(slot);
            let span = tracing::info_span!(
                "delivery",
                sale = sale.id(),
                channel = self.channel.name(),
                notice = notice.0
            );
            self.clone().attempt((sale, notice)).instrument(span)
        };
        let mut dispatcher = Dispatcher::new(self.channel.options(), items, attempt);
        loop {
            let finished = tokio::select! {
                Some(finished) = dispatcher.next() => finished,
                () = &mut end => break,
            };
            let (sale, number) = feed.notice_for(&finished.item);
            self.memory().admitted.remove(&(sale.incarnation(), number));
            if let Left::Owed(mut failure) = finished.reply {
                if finished.outcome == Outcome::Unknown {
                    failure.kind = FailureKind::Unknown;
                } else if failure.kind == FailureKind::Unknown {
                    failure.kind = FailureKind::GaveUp;
                }
                let sender = self.clone();
                tokio::spawn(async move {
                    sender.report(&sale, number, Delivery::Failed(failure)).await
                });
            }
        }
        feeding.abort();
        dispatcher.stop();
        timeout(DRAIN_TIME, async { while dispatcher.next().await.is_some() {} }).await.ok();
    }

    async fn attempt(self: Arc<Self>, (sale, number): Owed) -> Attempt<Left> {
        // Retry our own errors here, so that they use no attempt and do not change the pace.
        let tried = loop {
            match self.try_sending(&sale, number).await {
                Ok(tried) => break tried,
                // A halted sale's notices are fetched again once it has been recovered.
                Err(EngineError::Refused(_) | EngineError::Stopped | EngineError::Halted(_)) => {
                    break None;
                }
                Err(_) => sleep(REPORT_AGAIN).await,
            }
        };
        let Some(tried) = tried else { return Attempt::new(Verdict::Rejected, Left::Reported) };
        tracing::debug!(verdict = ?tried.verdict, "tried");
        self.log(&tried);
        let (delivery, left) = match tried.verdict {
            Verdict::Accepted => (Some(Delivery::Sent), Left::Reported),
            Verdict::Rejected => (Some(Delivery::Failed(tried.failure)), Left::Reported),
            // A throttle is not an error: it is how the pacer finds the limit.
            Verdict::Throttled | Verdict::Postponed
                if self.channel.can_repeat() && !tried.is_error =>
            {
                (None, Left::Owed(tried.failure))
            }
            Verdict::Unknown if !self.channel.can_repeat() => {
                (Some(Delivery::Failed(tried.failure)), Left::Reported)
            }
            _ => (Some(Delivery::NotArrived), Left::Owed(tried.failure)),
        };
        if let Some(delivery) = delivery {
            self.report(&sale, number, delivery).await;
        }
        if tried.disables {
            self.stop.send_replace(true);
        }
        Attempt::new(tried.verdict, left).with_hints(*tried.hints)
    }

    /// Reads the notice again, because its offer may have ended while it waited, and sends it.
    /// Returns `None` if the notice was settled without calling the provider.
    async fn try_sending(
        &self,
        sale: &SaleHandle,
        number: NoticeNumber,
    ) -> Result<Option<AttemptResult>, EngineError> {
        let notice = sale.read(move |sale, now| sale.notice(now, number)).await?;
        let Some(notice) = notice.filter(|notice| notice.failure.is_none()) else {
            return Ok(None);
        };
        let person = self.composer.person_in(&notice).await?;
        if !self.lease.is_held() {
            return Err(EngineError::Interrupted);
        }
        let settled = match self.composer.compose(sale, &notice, person.clone()) {
            _ if notice.started => Delivery::Failed(FailureKind::Unknown.into()),
            // The offer would otherwise wait for ever for a message that has nowhere to go.
            None if notice.topic == Topic::OfferMade && notice.is_news_to_its_person() => {
                Delivery::Failed(FailureKind::BadAddress.into())
            }
            None => Delivery::Dropped,
            Some(_) if let Some(kind) = self.reason_to_withhold(sale, &notice, person.as_ref()) => {
                Delivery::Failed(kind.into())
            }
            Some(message) => {
                if !self.channel.can_repeat() {
                    sale.run(
                        Command::ReportNotice { notice: number, delivery: Delivery::Started },
                        None,
                        |_, _, _| (),
                    )
                    .await?;
                }
                let tried = self.channel.send(&message).await;
                if tried.failure.kind == FailureKind::BadAddress
                    && tried.verdict == Verdict::Rejected
                {
                    self.forget_address(sale, &notice).await;
                }
                return Ok(Some(tried));
            }
        };
        self.report(sale, number, settled).await;
        Ok(None)
    }

    /// The caps apply to what a stranger can cause: messages to a contact that a visitor only typed.
    /// They do not count what the operator asked to send.
    fn reason_to_withhold(
        &self,
        sale: &SaleHandle,
        notice: &NoticeView,
        person: Option<&Person>,
    ) -> Option<FailureKind> {
        let contact = self.channel.medium().contact()?;
        let address = match contact {
            Contact::Email => vez_contact::mailbox(person?.email.as_deref()?),
            Contact::Phone => person?.phone.clone()?,
        };
        if self.channel.paid().is_some_and(|paid| !paid.may_go_to(&address)) {
            return Some(FailureKind::Abroad);
        }
        let mut memory = self.memory();
        let claims = notice.entry.as_ref().and_then(|entry| entry.claims);
        if claims.is_some_and(|claims| claims.proved == Some(contact)) {
            memory.flood.forgive(&address);
            return None;
        }
        let was_typed = claims.is_some()
            || notice
                .entry
                .as_ref()
                .is_none_or(|entry| matches!(entry.origin, Origin::Place(_) | Origin::Visitor));
        let share = Share::of(notice).filter(|_| was_typed && !notice.by_operator)?;
        let (now, sale) = (self.engine.now(), sale.incarnation());
        if !memory.admitted.insert((sale, notice.number)) {
            None
        } else if !memory.flood.admits(now, sale, &address, share) {
            Some(FailureKind::Flood)
        } else {
            // No flood of entries multiplies offers, unless their units come back.
            let is_bounded = share == Share::Offers && !notice.sale.settings.is_hosted();
            let paid = self.channel.paid().filter(|_| !is_bounded)?;
            (!memory.paid.admits(now, paid.per_day)).then_some(FailureKind::Capped)
        }
    }

    /// Deletes an expired push address, which never works again. The next notice retries a failure.
    async fn forget_address(&self, sale: &SaleHandle, notice: &NoticeView) {
        let forget: fn(&mut Person) = match self.channel.medium() {
            Medium::WebPush => |person| person.web_push = None,
            Medium::Fcm => |person| person.fcm_token = None,
            _ => return,
        };
        if let Some(entry) = &notice.entry {
            self.composer.forget_address(sale, entry, forget).await.ok();
        }
    }

    /// Retries until the result is stored. Otherwise a restart would send the notice again.
    async fn report(&self, sale: &SaleHandle, notice: NoticeNumber, delivery: Delivery) {
        if let Delivery::Failed(Failure { kind, code }) = delivery {
            tracing::warn!(
                sale = sale.id(),
                channel = self.channel.name(),
                ?kind,
                code,
                "a notice failed"
            );
        }
        while let Err(error) =
            sale.run(Command::ReportNotice { notice, delivery }, None, |_, _, _| ()).await
        {
            if matches!(
                error,
                EngineError::Refused(_) | EngineError::Stopped | EngineError::Halted(_)
            ) {
                return;
            }
            sleep(REPORT_AGAIN).await;
        }
    }

    /// Logs a change in the channel's health, without the provider's text: it may quote an address.
    fn log(&self, tried: &AttemptResult) {
        let trouble = match tried.verdict {
            Verdict::Postponed if tried.is_error => Some(tried.cause),
            Verdict::Rejected | Verdict::Throttled | Verdict::Postponed => return,
            Verdict::Accepted => None,
            _ => Some(tried.cause),
        };
        let channel = self.channel.name();
        match (std::mem::replace(&mut self.memory().trouble, trouble), trouble) {
            (before, now) if before == now => {}
            (_, Some(cause)) => tracing::warn!(
                channel,
                cause,
                code = tried.failure.code,
                "the channel is failing; `vez channel test` says more"
            ),
            (_, None) => tracing::info!(channel, "the channel works again"),
        }
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().expect("no holder panics")
    }
}
