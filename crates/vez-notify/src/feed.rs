//! The notices that one channel owes, across all sales: urgent ones first, and each once.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::time::timeout;
use vez_core::NoticeNumber;
use vez_engine::{Engine, Incarnation, SaleHandle};

/// Taken from one sale before the next has its turn, so that a large backlog starves nobody.
const TURN: usize = 32;

/// How soon a sale that could not be read is asked again.
const RETRY_AFTER: Duration = Duration::from_secs(1);

pub(crate) type Owed = (SaleHandle, NoticeNumber);

/// Fills `queue` as fast as it is emptied, until it closes. Memory does not grow with the backlog,
/// which stays in the sales.
pub(crate) async fn feed(engine: Engine, channel: String, queue: mpsc::Sender<Owed>) {
    let mut news = engine.board().watch();
    let (mut urgent, mut routine) = (Source::new(true), Source::new(false));
    while let Ok(room) = queue.reserve().await {
        news.mark_unchanged();
        let next = match urgent.next(&engine, &channel).await {
            None => routine.next(&engine, &channel).await,
            found => found,
        };
        match next {
            Some(owed) => room.send(owed),
            None => drop(timeout(RETRY_AFTER, news.changed()).await),
        }
    }
}

struct Source {
    urgent: bool,
    ready: VecDeque<Owed>,
    /// The newest notice taken from each sale that still owes some.
    taken: BTreeMap<Incarnation, NoticeNumber>,
}

impl Source {
    fn new(urgent: bool) -> Self {
        Self { urgent, ready: VecDeque::new(), taken: BTreeMap::new() }
    }

    async fn next(&mut self, engine: &Engine, channel: &str) -> Option<Owed> {
        if self.ready.is_empty() {
            self.refill(engine, channel).await;
        }
        self.ready.pop_front()
    }

    async fn refill(&mut self, engine: &Engine, channel: &str) {
        // A sale that is reloading posts nothing for a moment, and must not be taken from afresh.
        self.taken.retain(|&sale, _| engine.sale_by_incarnation(sale).is_some());
        for (incarnation, newest) in engine.board().owing(channel, self.urgent) {
            let first = NoticeNumber(self.taken.get(&incarnation).map_or(0, |taken| taken.0 + 1));
            let Some(sale) = engine.sale_by_incarnation(incarnation).filter(|_| first <= newest)
            else {
                continue;
            };
            let (channel, urgent) = (channel.to_owned(), self.urgent);
            let owed = sale.read(move |sale, _| {
                Vec::from_iter(sale.owed_from(&channel, urgent, first).take(TURN))
            });
            for number in owed.await.unwrap_or_default() {
                self.taken.insert(incarnation, number);
                self.ready.push_back((sale.clone(), number));
            }
        }
    }
}
