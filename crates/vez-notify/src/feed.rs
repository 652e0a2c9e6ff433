//! The notices that one channel owes, across all sales: urgent ones first, and each once.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Mutex, MutexGuard, OnceLock};
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::time::sleep;
use vez_core::NoticeNumber;
use vez_engine::{Engine, Incarnation, SaleHandle};

/// The most notices taken from one sale at a time, so that a large backlog starves no other sale.
const TURN: usize = 32;

/// How soon a sale that could not be read is asked again.
const RETRY_AFTER: Duration = Duration::from_secs(1);

pub(crate) type Owed = (SaleHandle, NoticeNumber);

/// The right to send one notice. The notice is chosen only at the first attempt, so an offer never
/// waits behind routine notices that were queued before it.
pub(crate) type Slot = OnceLock<Owed>;

/// Keeps only a few notices of each sale in memory. The rest of the backlog stays in the sales.
#[derive(Default)]
pub(crate) struct Feed {
    /// The routine notices and the urgent ones that have been fetched. Each has or will get a slot.
    ready: Mutex<[VecDeque<Owed>; 2]>,
}

impl Feed {
    pub fn notice_for(&self, slot: &Slot) -> Owed {
        let best = || {
            self.ready()
                .iter_mut()
                .rev()
                .find_map(VecDeque::pop_front)
                .expect("each slot has a notice")
        };
        slot.get_or_init(best).clone()
    }

    /// Sends slots as fast as the dispatcher takes them, until the future is dropped.
    pub async fn run(&self, engine: &Engine, channel: &str, slots: mpsc::Sender<Slot>) {
        let (mut news, mut newest_taken, mut without_slot) =
            (engine.pending_work().watch(), [BTreeMap::new(), BTreeMap::new()], 0);
        loop {
            news.mark_unchanged();
            for urgent in [true, false] {
                let side = usize::from(urgent);
                if self.ready()[side].len() < TURN {
                    let fetched = fetch(engine, channel, urgent, &mut newest_taken[side]).await;
                    without_slot += fetched.len();
                    self.ready()[side].extend(fetched);
                }
            }
            tokio::select! {
                Ok(room) = slots.reserve(), if without_slot > 0 => {
                    room.send(Slot::new());
                    without_slot -= 1;
                }
                _ = news.changed() => {}
                () = sleep(RETRY_AFTER) => {}
            }
        }
    }

    fn ready(&self) -> MutexGuard<'_, [VecDeque<Owed>; 2]> {
        self.ready.lock().expect("no holder panics")
    }
}

async fn fetch(
    engine: &Engine,
    channel: &str,
    urgent: bool,
    newest_taken: &mut BTreeMap<Incarnation, NoticeNumber>,
) -> Vec<Owed> {
    let mut fetched = Vec::new();
    for (incarnation, newest) in engine.pending_work().owing(channel, urgent) {
        let first = NoticeNumber(newest_taken.get(&incarnation).map_or(0, |taken| taken.0 + 1));
        let Some(sale) = engine.sale_by_incarnation(incarnation).filter(|_| first <= newest) else {
            continue;
        };
        if first.0 == 0 {
            newest_taken.retain(|&sale, _| engine.sale_by_incarnation(sale).is_some());
        }
        let channel = channel.to_owned();
        let owed = sale.read(move |sale, _| {
            Vec::from_iter(sale.owed_from(&channel, urgent, first).take(TURN))
        });
        for number in owed.await.unwrap_or_default() {
            newest_taken.insert(incarnation, number);
            fetched.push((sale.clone(), number));
        }
    }
    fetched
}
