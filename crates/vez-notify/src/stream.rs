//! Sends each sale's events to a broker in order. No event leaves before the earlier ones arrive.
//!
//! After a failure the same events are sent again. A consumer that drops repeated ids gets every
//! event, in order.

use std::time::Duration;

use futures_util::future::try_join_all;
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tracing::Instrument;
use vez_core::{Command, Delivery, FailureKind, NoticeNumber};
use vez_engine::{Engine, EngineError, Lease, SaleHandle};

use crate::{Channel, Composer};

/// The most notices that are taken from one sale before moving to the next sale.
const TURN: usize = 100;

const RETRY_AFTER: Duration = Duration::from_secs(1);

/// Each failure in a row adds a second to the wait, up to this.
const LONGEST_REST: Duration = Duration::from_secs(15);

/// How long a turn has to finish when the stream ends.
const DRAIN_TIME: Duration = Duration::from_secs(5);

pub(crate) struct Stream<'a> {
    pub engine: &'a Engine,
    pub composer: &'a dyn Composer,
    pub channel: &'a Channel,
    pub lease: &'a Lease,
}

enum Turn {
    Sent(usize),
    Failed(&'static str),
}

impl Stream<'_> {
    pub async fn run_until(&self, end: impl Future<Output = ()>) {
        let (mut end, mut news, mut trouble) =
            (std::pin::pin!(end), self.engine.pending_work().watch(), None);
        let mut failures = 0;
        loop {
            news.mark_unchanged();
            let mut is_idle = true;
            for sale in self.engine.pending_work().owing(self.channel.name(), false).into_keys() {
                let Some(sale) = self.engine.sale_by_incarnation(sale) else { continue };
                let span = tracing::info_span!(
                    "delivery",
                    sale = sale.id(),
                    channel = self.channel.name()
                );
                let (began, mut turn) =
                    (Instant::now(), std::pin::pin!(self.take_turn(&sale).instrument(span)));
                let turn = tokio::select! {
                    turn = &mut turn => turn,
                    () = &mut end => return drop(timeout(DRAIN_TIME, turn).await),
                };
                let Ok(turn) = turn else { continue };
                let rest = match turn {
                    Turn::Sent(0) => continue,
                    Turn::Sent(count) => {
                        failures = 0;
                        trouble.take().inspect(|_| {
                            tracing::info!(channel = self.channel.name(), "the channel works again")
                        });
                        sleep_until(
                            began
                                + Duration::from_secs_f64(
                                    self.channel.rate().map_or(0.0, |rate| count as f64 / rate),
                                ),
                        )
                    }
                    Turn::Failed(cause) => {
                        if trouble.replace(cause) != trouble {
                            tracing::warn!(
                                channel = self.channel.name(),
                                cause,
                                "the channel is failing; `vez channel test` says more"
                            );
                        }
                        failures += 1;
                        sleep((RETRY_AFTER * failures).min(LONGEST_REST))
                    }
                };
                is_idle = false;
                tokio::select! {
                    () = rest => {}
                    () = &mut end => return,
                }
            }
            if is_idle {
                tokio::select! {
                    _ = timeout(RETRY_AFTER, news.changed()) => {}
                    () = &mut end => return,
                }
            }
        }
    }

    async fn take_turn(&self, sale: &SaleHandle) -> Result<Turn, EngineError> {
        // If the channel has a rate, take only what it allows in a tenth of a second.
        let most = self.channel.rate().map_or(TURN, |rate| ((rate / 10.0) as usize).clamp(1, TURN));
        let channel = self.channel.name().to_owned();
        let notices = sale.read(move |sale, now| {
            let numbers = sale.owed_from(&channel, false, NoticeNumber(0)).take(most);
            Vec::from_iter(numbers.filter_map(|number| sale.notice(now, number)))
        });
        let (notices, mut messages) = (notices.await?, Vec::new());
        for notice in &notices {
            messages.extend(self.composer.compose(
                sale,
                notice,
                self.composer.person_in(notice).await?,
            ));
        }
        if notices.is_empty() || !self.lease.is_held() {
            return Ok(Turn::Sent(0));
        }
        let unrouted = match self.channel.publish(sale.id(), &messages).await {
            Ok(unrouted) => unrouted,
            Err(tried) => {
                let report = Command::ReportNotice {
                    notice: notices[0].number,
                    delivery: Delivery::NotArrived,
                };
                sale.run(report, None, |_, _, _| ()).await.ok();
                return Ok(Turn::Failed(tried.cause));
            }
        };
        // An event that no queue took is listed as failed, so that it can be sent again.
        let reports = notices.iter().enumerate().map(|(index, notice)| Command::ReportNotice {
            notice: notice.number,
            delivery: if unrouted.contains(&index) {
                Delivery::Failed(FailureKind::Rejected.into())
            } else {
                Delivery::Sent
            },
        });
        try_join_all(Vec::from_iter(reports.map(|report| sale.run(report, None, |_, _, _| ()))))
            .await?;
        Ok(Turn::Sent(notices.len()))
    }
}
