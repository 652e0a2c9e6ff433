//! Reading the input, and giving each destination a dispatcher of its own.

use std::collections::BTreeMap;
use std::io::Read;
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::value::RawValue;
use tokio::runtime::Handle;
use tokio::sync::{mpsc, watch};
use vez_dispatch::{Attempt, Dispatcher, Halt, Options, Outcome, Progress, Verdict};

use super::batch::Batch;
use super::input::lines;
use super::request::{Builder, Request, id_of};
use super::state_file::StateFile;
use super::transport::{Reply, Transport};
use std::time::Duration;

pub const REFRESH: Duration = Duration::from_millis(200);

/// Each destination costs a pacer, a backlog and connections.
const MAX_DESTINATIONS: usize = 256;

/// Lines read ahead for each destination. Reading waits while any one such queue is full.
const READ_AHEAD: usize = 256;

/// The stage of the run's shutdown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shutdown {
    Running,
    /// Start nothing, and wait for what is in flight.
    Stopping,
    /// Do not wait for requests in flight.
    Abandoning,
}

pub enum RunEvent {
    Ended(Ended),
    InputEnded,
    DispatcherStarted,
    DispatcherEnded { has_unsent: bool },
}

/// The final result of one input line.
pub struct Ended {
    pub line: u64,
    pub id: Option<Box<RawValue>>,
    pub outcome: Outcome,
    pub attempts: u32,
    pub reply: Reply,
}

/// The state that the reader, the dispatchers and the display share.
pub struct Run {
    pub options: Options,
    pub transport: Arc<Transport>,
    pub shutdown: watch::Sender<Shutdown>,
    pub news: mpsc::Sender<RunEvent>,
    pub state: Mutex<RunState>,
}

#[derive(Default)]
pub struct RunState {
    pub state_file: StateFile,
    /// The progress of each origin.
    pub progress: BTreeMap<String, Progress>,
    pub last_error: Option<String>,
    /// Why the run is stopping early.
    pub stopped: Option<String>,
}

impl Run {
    pub fn state(&self) -> MutexGuard<'_, RunState> {
        self.state.lock().expect("no holder panics")
    }

    /// Starts the shutdown. Only the first reason is kept.
    pub fn stop(&self, reason: impl Into<String>) {
        self.state().stopped.get_or_insert(reason.into());
        self.shutdown.send_modify(|shutdown| *shutdown = Shutdown::Stopping.max(*shutdown));
    }

    async fn reaches(&self, shutdown: Shutdown) {
        self.shutdown.subscribe().wait_for(|now| *now >= shutdown).await.ok();
    }

    /// Blocks, so it needs a thread of its own.
    pub fn read(
        self: &Arc<Self>,
        input: impl Read,
        (builder, batch): (&Builder, &Batch),
        runtime: &Handle,
    ) {
        let mut senders = BTreeMap::new();
        let tell = |news: RunEvent| drop(self.news.blocking_send(news));
        for line in lines(input) {
            let line = match line {
                Ok(line) if *self.shutdown.borrow() == Shutdown::Running => line,
                Ok(_) => return,
                Err(error) => return self.stop(format!("cannot read the input: {error}")),
            };
            let ended = |outcome: Outcome, attempts: u32, cause: String| {
                RunEvent::Ended(Ended {
                    line: line.number,
                    id: id_of(&line),
                    outcome,
                    attempts,
                    reply: Reply::error(cause),
                })
            };
            let (has_ended, may_have_arrived) = {
                let state_file = &self.state().state_file;
                (state_file.has_ended(line.number), state_file.in_flight.contains(line.number))
            };
            if line.is_blank() || has_ended {
                continue;
            }
            if may_have_arrived && !self.options.idempotent {
                tell(ended(
                    Outcome::Unknown,
                    1,
                    "an earlier run sent it and saw no reply".to_owned(),
                ));
                continue;
            }
            match builder
                .request(&line, batch)
                .and_then(|request| Ok((self.send_to(&mut senders, &request, runtime)?, request)))
            {
                Ok((send_to, request)) => {
                    if send_to.blocking_send(request).is_err() {
                        return;
                    }
                }
                Err(cause) => tell(ended(Outcome::Failed, 0, cause)),
            }
        }
        tell(RunEvent::InputEnded);
    }

    fn send_to(
        self: &Arc<Self>,
        senders: &mut BTreeMap<String, mpsc::Sender<Request>>,
        request: &Request,
        runtime: &Handle,
    ) -> Result<mpsc::Sender<Request>, String> {
        let origin = request.url.origin().ascii_serialization();
        if senders.len() >= MAX_DESTINATIONS && !senders.contains_key(&origin) {
            return Err(format!("url: one run sends to at most {MAX_DESTINATIONS} origins"));
        }
        let send_to = senders.entry(origin).or_insert_with_key(|origin| {
            let (send_to, requests) = mpsc::channel(READ_AHEAD);
            drop(self.news.blocking_send(RunEvent::DispatcherStarted));
            runtime.spawn(self.clone().drive(origin.clone(), requests));
            send_to
        });
        Ok(send_to.clone())
    }

    async fn drive(self: Arc<Self>, origin: String, requests: mpsc::Receiver<Request>) {
        let mut dispatcher =
            Dispatcher::new(self.options.clone(), requests, |request: &Request| {
                self.try_once(request)
            });
        let (mut stop, mut refresh) =
            (Box::pin(self.reaches(Shutdown::Stopping)), tokio::time::interval(REFRESH));
        loop {
            tokio::select! {
                biased;
                () = &mut stop, if dispatcher.halt().is_none() => dispatcher.stop(),
                _ = refresh.tick() => drop(self.state().progress.insert(origin.clone(), dispatcher.progress())),
                finished = dispatcher.next() => {
                    let Some(finished) = finished else { break };
                    let (line, id) = (finished.item.line, finished.item.id);
                    let ended = Ended { line, id, outcome: finished.outcome, attempts: finished.attempts, reply: finished.reply };
                    self.news.send(RunEvent::Ended(ended)).await.ok();
                }
            }
        }
        self.state().progress.insert(origin.clone(), dispatcher.progress());
        let last_error = self.state().last_error.clone().unwrap_or_default();
        let reason = match dispatcher.halt() {
            Some(Halt::Down) => Some(format!(
                "{origin} has accepted nothing for {:?} ({last_error})",
                self.options.give_up_after
            )),
            Some(Halt::Unauthorized) => {
                Some(format!("{origin} keeps answering 401; check the credentials"))
            }
            _ => None,
        };
        reason.into_iter().for_each(|reason| self.stop(reason));
        let (unsent, unread) = dispatcher.into_unsent();
        self.news
            .send(RunEvent::DispatcherEnded {
                has_unsent: !unsent.is_empty() || !unread.is_empty(),
            })
            .await
            .ok();
    }

    fn try_once(
        self: &Arc<Self>,
        request: &Request,
    ) -> impl Future<Output = Attempt<Reply>> + use<> {
        let (run, line, sending) = (self.clone(), request.line, self.transport.send(request));
        async move {
            if !run.state().state_file.start(line) {
                // The run is about to stop. A throttle uses none of the line's attempts.
                return Attempt::new(Verdict::Throttled, Reply::default());
            }
            let (verdict, hints, reply) = tokio::select! {
                biased;
                answer = sending => answer,
                () = run.reaches(Shutdown::Abandoning) => (Verdict::Unknown, vez_dispatch::Hints::default(), Reply::error("the run was interrupted before the reply")),
            };
            if !matches!(verdict, Verdict::Accepted | Verdict::Rejected) {
                let mut state = run.state();
                state.last_error.clone_from(&reply.error);
                if verdict != Verdict::Unknown {
                    state.state_file.record_no_effect(line);
                }
            }
            Attempt::new(verdict, reply).with_hints(hints)
        }
    }
}
