//! The handle that sends requests to one sale's task.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, mpsc, oneshot};
use vez_core::{
    Actor, Attention, Command, EntryNumber, GateAccess, Holder, IdempotencyKey, Moment, Outcome,
    PlaceView, Sale,
};
use vez_store::{Head, Incarnation, SaleEntry};

use crate::EngineError;
use crate::lanes::Lanes;
use crate::limiter::RequestKind;

/// The inbox's size. When it is full, requests are refused as busy.
const INBOX: usize = 16_384;

/// The part of the inbox that the gate may not use, so that payments work during a flood.
const KEPT_FOR_CHECKOUTS: usize = 4_096;

/// What a request's reply callback receives, once its batch is stored.
pub(crate) type Seen<'a> = Result<(&'a Sale, Moment, Outcome, Head), EngineError>;

pub(crate) struct Request {
    pub work: Work,
    pub reply: Box<dyn FnOnce(Seen<'_>) + Send>,
}

#[expect(clippy::large_enum_variant, reason = "a box would cost each join an allocation")]
pub(crate) enum Work {
    Read,
    /// A read that also records that the place's visitor is present.
    Poll(Holder, Caller),
    Run(Command, Option<IdempotencyKey>, Caller),
    /// A read that catches up with the journal, which has changed.
    Follow,
    /// Finish what is in the inbox, and end.
    Stop,
}

/// Cheap to clone. The closures that its methods take run on the sale's task, so they should only
/// copy out a view; rendering and signing belong to the caller.
#[derive(Clone, Debug)]
pub struct SaleHandle(Arc<Inner>, Caller);

/// On whose behalf a handle runs commands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Caller {
    pub actor: Actor,
    pub holder: Option<Holder>,
    /// An entry, and the version of the link to it.
    pub link: Option<(EntryNumber, u8)>,
    pub attention: Attention,
    pub follows_line: bool,
    pub pays_for_messages: bool,
}

#[derive(Debug)]
struct Inner {
    entry: SaleEntry,
    inbox: mpsc::Sender<Request>,
    lanes: Arc<Lanes>,
}

impl SaleHandle {
    pub(crate) fn new(entry: SaleEntry) -> (Self, mpsc::Receiver<Request>) {
        let (inbox, requests) = mpsc::channel(INBOX);
        (
            Self(
                Arc::new(Inner { entry, inbox, lanes: Arc::new(Lanes::new()) }),
                Caller {
                    actor: Actor::System,
                    holder: None,
                    link: None,
                    attention: Attention::Looking,
                    follows_line: false,
                    pays_for_messages: true,
                },
            ),
            requests,
        )
    }

    /// A handle whose commands are refused once this holder's place has moved to another device.
    pub fn held_by(self, holder: Option<Holder>) -> Self {
        Self(self.0, Caller { holder, ..self.1 })
    }

    /// A handle whose commands are refused once this link to an entry has been replaced.
    pub fn opened_by(self, entry: EntryNumber, version: u8) -> Self {
        Self(self.0, Caller { link: Some((entry, version)), ..self.1 })
    }

    /// A handle whose polls come from Vez's own page, with this much of its visitor's attention.
    /// That page follows the line by itself while it is far from its turn.
    pub fn watched_with(self, attention: Attention) -> Self {
        Self(self.0, Caller { attention, follows_line: true, ..self.1 })
    }

    /// With `false`, a handle whose commands send no message that costs money.
    pub fn paying_for_messages(self, allowed: bool) -> Self {
        Self(self.0, Caller { pays_for_messages: allowed, ..self.1 })
    }

    /// A handle whose commands the journal records as this actor's.
    pub fn acting_as(self, actor: Actor) -> Self {
        Self(self.0, Caller { actor, ..self.1 })
    }

    pub fn actor(&self) -> Actor {
        self.1.actor
    }

    pub fn id(&self) -> &str {
        &self.0.entry.id
    }

    pub fn incarnation(&self) -> Incarnation {
        self.0.entry.incarnation
    }

    /// Runs a command, waits until it is stored, and then calls `look` on the sale.
    pub async fn run<T: Send + 'static>(
        &self,
        command: Command,
        key: Option<IdempotencyKey>,
        look: impl FnOnce(&Sale, Moment, Outcome) -> T + Send + 'static,
    ) -> Result<T, EngineError> {
        let is_limited = matches!(
            command,
            Command::Join { .. }
                | Command::Enter { .. }
                | Command::NameWants { .. }
                | Command::Leave { .. }
                | Command::Verify { .. }
                | Command::Move { .. }
                | Command::SendPlaceLink { .. }
                | Command::ChangeWants { .. }
                | Command::SetLate { .. }
                | Command::ChangeContacts { .. }
                | Command::ResendOwnLink { .. }
        );
        let permit = if is_limited { Some(self.enter(RequestKind::Write).await?) } else { None };
        self.ask(permit, Work::Run(command, key, self.1), look).await
    }

    /// Reads the sale as it is stored. It skips the limiter, so it is for the shop or the operator.
    pub async fn read<T: Send + 'static>(
        &self,
        look: impl FnOnce(&Sale, Moment) -> T + Send + 'static,
    ) -> Result<T, EngineError> {
        self.ask(None, Work::Read, |sale, now, _| look(sale, now)).await
    }

    /// Like [`Self::read`], for visitors: it passes the limiter, and may be refused as busy.
    pub async fn read_limited<T: Send + 'static>(
        &self,
        look: impl FnOnce(&Sale, Moment) -> T + Send + 'static,
    ) -> Result<T, EngineError> {
        self.read_limited_as(RequestKind::Read, look).await
    }

    pub async fn read_limited_as<T: Send + 'static>(
        &self,
        kind: RequestKind,
        look: impl FnOnce(&Sale, Moment) -> T + Send + 'static,
    ) -> Result<T, EngineError> {
        let permit = self.enter(kind).await?;
        self.ask(Some(permit), Work::Read, |sale, now, _| look(sale, now)).await
    }

    /// Where the stored journal ends. Like [`Self::read_limited`], it may be refused as busy.
    pub async fn head(&self) -> Result<Head, EngineError> {
        let permit = self.enter(RequestKind::Read).await?;
        self.ask_with_head(Some(permit), Work::Read, |_, _, _, head| head).await
    }

    /// Reads a place, and records that its visitor is present.
    pub async fn poll(&self, holder: Holder) -> Result<(PlaceView, Moment), EngineError> {
        let permit = self.enter(RequestKind::Read).await?;
        let (number, follows_line) = (holder.number, self.1.follows_line);
        let look = move |sale: &Sale, now, _| {
            let far = follows_line.then(|| sale.far_place(now, number)).flatten();
            (PlaceView { far, ..sale.place(now, number) }, now)
        };
        let (mut place, now) = self.ask(Some(permit), Work::Poll(holder, self.1), look).await?;
        self.slow_polls(&mut place);
        Ok((place, now))
    }

    /// Reads the sale for the gate. Skips the limiter, since the gate serves people in their turn.
    pub async fn read_for_gate<T: Send + 'static>(
        &self,
        look: impl FnOnce(&Sale, Moment) -> T + Send + 'static,
    ) -> Result<T, EngineError> {
        if self.0.inbox.capacity() <= KEPT_FOR_CHECKOUTS {
            return Err(EngineError::Busy);
        }
        self.read(look).await
    }

    /// Whether a place may pass the gate.
    pub async fn pass_gate(&self, holder: Holder) -> Result<Option<GateAccess>, EngineError> {
        let place = holder.number;
        let entrance = self
            .read_for_gate(move |sale, now| {
                sale.entrance_of_place(now, place).filter(|_| sale.is_held_by(holder))
            })
            .await?;
        if entrance.is_some_and(|entrance| entrance.renews) {
            self.run(Command::Renew { place }, None, |_, _, _| ()).await?;
        }
        Ok(entrance)
    }

    pub(crate) fn entry(&self) -> &SaleEntry {
        &self.0.entry
    }

    pub(crate) fn lanes(&self) -> Arc<Lanes> {
        self.0.lanes.clone()
    }

    /// Asks the task to catch up with the journal. If its inbox is full, it will do so anyway.
    pub(crate) fn wake(&self) {
        self.0.inbox.try_send(Request { work: Work::Follow, reply: Box::new(|_| {}) }).ok();
    }

    /// Like [`Self::wake`], but waits, and returns whether the sale is being served.
    pub(crate) async fn follow(&self) -> bool {
        self.ask(None, Work::Follow, |_, _, _| ()).await.is_ok()
    }

    /// Returns once the task has answered the waiting requests and ended.
    pub(crate) async fn stop(&self) {
        if self.0.inbox.send(Request { work: Work::Stop, reply: Box::new(|_| {}) }).await.is_ok() {
            self.0.inbox.closed().await;
        }
    }

    /// Tells the visitor to poll less often, if the sale is overloaded.
    pub fn slow_polls(&self, place: &mut PlaceView) {
        place.slow_polls(self.0.lanes.crowd.stretch());
    }

    async fn enter(&self, kind: RequestKind) -> Result<OwnedSemaphorePermit, EngineError> {
        let Caller { holder, link, .. } = self.1;
        let lane = self.0.lanes.choose(|served| {
            holder.is_some_and(|holder| served.has_place(holder.number))
                || link.is_some_and(|(entry, _)| served.has_entry(entry))
        });
        lane.enter(kind).await
    }

    async fn ask<T: Send + 'static>(
        &self,
        permit: Option<OwnedSemaphorePermit>,
        work: Work,
        look: impl FnOnce(&Sale, Moment, Outcome) -> T + Send + 'static,
    ) -> Result<T, EngineError> {
        self.ask_with_head(permit, work, |sale, now, outcome, _| look(sale, now, outcome)).await
    }

    async fn ask_with_head<T: Send + 'static>(
        &self,
        permit: Option<OwnedSemaphorePermit>,
        work: Work,
        look: impl FnOnce(&Sale, Moment, Outcome, Head) -> T + Send + 'static,
    ) -> Result<T, EngineError> {
        let (sender, answer) = oneshot::channel();
        // The caller may be gone, but its command still takes effect.
        let reply = Box::new(move |seen: Seen<'_>| {
            drop(
                sender.send(seen.map(|(sale, now, outcome, head)| look(sale, now, outcome, head))),
            );
            drop(permit);
        });
        self.0.inbox.try_send(Request { work, reply }).map_err(|error| match error {
            mpsc::error::TrySendError::Full(_) => EngineError::Busy,
            mpsc::error::TrySendError::Closed(_) => EngineError::Stopped,
        })?;
        answer.await.unwrap_or(Err(EngineError::Interrupted))
    }
}
