//! Which notices each channel owes, and how delivery affects an offer.

use crate::story::*;
use crate::waiting_story::*;

/// Two entries with e-mail, of which the first has an offer that is not delivered yet.
fn offer_on(channels: &[(&str, Medium)]) -> (Story, EntryNumber, EntryNumber) {
    let mut story = Story::sold_out(|_| {});
    let [ana, bia] = story.list(2)[..] else { panic!() };
    story.uses(channels);
    story.frees(1);
    (story, ana, bia)
}

const MAIL_AND_SHOP: [(&str, Medium); 3] =
    [("mail", Medium::Email), ("shop", Medium::Webhook), ("sms", Medium::Sms)];

#[test]
fn an_offer_runs_from_the_first_send_to_the_person() {
    let (mut story, ana, _) = offer_on(&MAIL_AND_SHOP);
    assert_eq!((story.sends("shop"), story.sends("sms")), (vec!["offer.made"], vec![]));
    story.passes(mins(10));
    assert_eq!(story.sends("mail"), ["offer.made"]);
    assert_eq!(story.offer_time_left(ana), mins(15));
    story.passes(mins(10));
    assert_eq!(story.sends("mail"), ["offer.reminder"]);
    story.passes(mins(5));
    assert_eq!(story.sends("mail"), ["offer.made", "offer.missed"]);
}

#[test]
fn a_webhook_starts_the_offer_where_it_is_the_only_way() {
    let (mut story, ana, _) = offer_on(&MAIL_AND_SHOP[1..]);
    story.passes(mins(10));
    story.sends("shop");
    assert_eq!(story.offer_time_left(ana), mins(15));
}

#[test]
fn an_offer_to_a_bad_address_is_withdrawn_and_the_entry_keeps_its_rank() {
    let (mut story, ana, bia) = offer_on(&MAIL_AND_SHOP);
    story.reports("mail", Delivery::Failed(FailureKind::BadAddress.into()));
    let caio = story.enters(3);
    story.passes(mins(15));
    let view = story.entry(ana);
    assert_eq!(
        (view.obstacle, view.misses, story.offered()),
        (Some(Obstacle::Unreachable), 0, vec![bia])
    );
    // Both channels were stuck for long enough to raise an alert.
    assert_eq!(
        story.sends("shop").join(" "),
        "offer.made entry.joined alert.raised alert.raised offer.withdrawn"
    );
    story.does(Command::RetryEntry { entry: ana });
    story.frees(1);
    assert_eq!((story.offered(), story.entry(caio).position), (vec![ana, bia], Some(1)));
}

#[test]
fn accepting_drops_a_queued_reminder() {
    let (mut story, ana, _) = offer_on(&MAIL_AND_SHOP[..1]);
    story.sends("mail");
    story.passes(mins(10));
    let reminder = story.owed("mail")[0].number;
    story.accepts(ana);
    assert!(story.owed("mail").is_empty());
    assert!(
        story
            .tries(Command::ReportNotice { notice: reminder, delivery: Delivery::Started })
            .is_err()
    );
}

#[test]
fn no_reminder_leaves_less_than_a_minute() {
    for (offer_time, reminders) in [(secs(177), 0), (secs(180), 1)] {
        let mut story = Story::sold_out(|sale| sale.waitlist.offer_time = offer_time);
        story.enters(1);
        story.frees(1);
        story.passes(secs(170));
        assert_eq!(
            story.events().filter(|event| matches!(event, Event::OfferReminded { .. })).count(),
            reminders
        );
    }
}

#[test]
fn the_shop_hears_of_holds_once_each_and_people_do_not() {
    let mut story = Story::with_stock(1);
    story.uses(&MAIL_AND_SHOP);
    let (_, lapsed) = story.newcomer_holds();
    let bia = story.joins();
    story.passes(secs(90));
    let sold = story.buys(bia, "42");
    for _ in 0..20 {
        story.pays(sold, "paid");
        story.pays(lapsed, "late");
    }
    story.does(Command::Cancel { hold: sold, requested: None, no_show: true });
    story.does(Command::Close);
    assert!(
        story.owed("shop")[7].cancellation.as_ref().unwrap().no_show
            && story.owed("mail").is_empty()
    );
    assert_eq!(
        story.sends("shop").join(" "),
        "hold.created alert.raised hold.lapsed hold.created hold.sold sale.sold_out payment.refund_required hold.cancelled sale.closed"
    );
}

#[test]
fn notify_and_only_narrow_what_is_sent() {
    let mut story = Story::sold_out(|sale| sale.notify = Some(vec!["a".into()]));
    let channel = |name: &str| Channel {
        name: name.into(),
        medium: Medium::Email,
        only: Some(vec![Topic::EntryClosed]),
    };
    story.does(Command::UseChannels { channels: vec![channel("a"), channel("b")] });
    story.enters(1);
    story.does(Command::Close);
    assert_eq!((story.sends("a"), story.sends("b")), (vec!["entry.closed"], vec![]));
}

#[test]
fn a_started_notice_stays_started_through_a_crash_and_cannot_start_again() {
    let (mut story, ..) = offer_on(&MAIL_AND_SHOP[..1]);
    story.reports("mail", Delivery::Started);
    story.restarts_after(secs(10));
    let notice = story.owed("mail").remove(0);
    let start = || Command::ReportNotice { notice: notice.number, delivery: Delivery::Started };
    assert!(notice.started && story.tries(start()).is_err());
    story.reports("mail", Delivery::NotArrived);
    story.does(start());
}

#[test]
fn a_failed_notice_is_sent_again_under_its_id_while_its_offer_stands() {
    let (mut story, ana, _) = offer_on(&MAIL_AND_SHOP[..1]);
    let fails = |story: &mut Story| {
        story.reports("mail", Delivery::Failed(FailureKind::Rejected.into()));
        story.sale.failed_from(story.now, NoticeNumber(0)).next().unwrap()
    };
    let failed = fails(&mut story);
    story.does(Command::ResendNotice { notice: failed.number });
    assert_eq!(
        (story.owed("mail")[0].first_number, story.sale.stats().notices_failed),
        (failed.number, 0)
    );
    let failed = fails(&mut story);
    story.accepts(ana);
    assert_eq!(
        story.tries(Command::ResendNotice { notice: failed.number }),
        Err(Refusal::OfferGone)
    );
}

#[test]
fn resending_all_leaves_out_what_may_have_arrived() {
    let mut story = Story::sold_out(|_| {});
    story.uses(&MAIL_AND_SHOP[..1]);
    for (person, kind) in (1..).zip([
        FailureKind::GaveUp,
        FailureKind::Unknown,
        FailureKind::BadAddress,
        FailureKind::Rejected,
    ]) {
        story.enters(person);
        story.reports("mail", Delivery::Failed(kind.into()));
    }
    assert_eq!(story.does(Command::ResendFailed), Outcome::Counted(2));
    assert_eq!(
        Vec::from_iter(story.owed("mail").iter().map(|notice| notice.first_number.0)),
        [1, 4]
    );
}

#[test]
fn a_dead_channels_backlog_fails_and_then_leaves_memory() {
    let mut story = Story::sold_out(|_| {});
    story.uses(&MAIL_AND_SHOP[..1]);
    story.list(3);
    let counts =
        |story: &Story| (story.sale.stats().notices_owed, story.sale.stats().notices_failed);
    assert_eq!(counts(&story), (3, 0));
    story.passes(Span::days(3));
    assert_eq!(counts(&story), (0, 3));
    story.passes(Span::days(28));
    assert_eq!(counts(&story), (0, 0));
}

#[test]
fn one_retry_restores_everyone_who_was_flagged() {
    let (mut story, ana, _) = offer_on(&MAIL_AND_SHOP[..1]);
    for _ in 0..2 {
        story.reports("mail", Delivery::Failed(FailureKind::BadAddress.into()));
        story.passes(mins(15));
    }
    assert_eq!((story.sale.stats().unreachable, story.offered()), (2, vec![]));
    assert_eq!(
        (story.does(Command::RetryEntries), story.offered()),
        (Outcome::Counted(2), vec![ana])
    );
}

#[test]
fn a_person_with_a_new_offer_is_not_then_told_of_the_missed_one() {
    let (mut story, ana, bia) = offer_on(&MAIL_AND_SHOP[..1]);
    story.does(Command::LeaveWaitlist { entry: bia });
    story.sends("mail");
    story.passes(mins(15));
    story.does(Command::RetryEntry { entry: ana });
    let owed =
        story.owed("mail").into_iter().map(|notice| (notice.topic, notice.is_news_to_its_person()));
    assert_eq!(Vec::from_iter(owed), [(Topic::OfferMade, true), (Topic::OfferMissed, false)]);
}
