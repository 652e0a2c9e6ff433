//! The outbox, as a checkpoint keeps it.

use vez_journal::{KeptNotice, KeptOutbox, NoticeNumber};

use super::state::{Notice, NoticeRecords, Outbox};
use crate::clock::Clock;

impl Outbox {
    pub fn kept(&self, clock: Clock) -> KeptOutbox {
        let records = self.records();
        let notices = records.notices.iter_from(0).map(|(number, notice)| KeptNotice {
            number: NoticeNumber(number),
            news: notice.news.clone(),
            channel: notice.channel,
            first_number: notice.first_number,
            happened_at: notice.happened_at,
            owed_since: clock.moment(notice.owed_since),
            started: notice.started,
            failure: notice.failure,
            urgent: notice.urgent,
            tells_person: notice.tells_person,
        });
        KeptOutbox {
            channels: records.channels.clone(),
            listed: records.listed.clone(),
            last_notice: NoticeNumber(records.last_number),
            notices: notices.collect(),
        }
    }

    pub fn from_kept(kept: &KeptOutbox, clock: Clock) -> Self {
        let mut records = NoticeRecords {
            channels: kept.channels.clone(),
            listed: kept.listed.clone(),
            last_number: kept.last_notice.0,
            ..NoticeRecords::default()
        };
        for kept in &kept.notices {
            let notice = Notice {
                news: kept.news.clone(),
                channel: kept.channel,
                first_number: kept.first_number,
                happened_at: kept.happened_at,
                owed_since: clock.time(kept.owed_since),
                started: kept.started,
                failure: kept.failure,
                urgent: kept.urgent,
                tells_person: kept.tells_person,
            };
            records.notices.insert(kept.number.0, notice);
        }
        Self::restore(records)
    }
}
