//! Shared capacity, price lots, mixed entries and tickets.

use crate::story::*;
use crate::waiting_story::*;

fn quota(id: &str, size: u32, items: &[&str]) -> QuotaSettings {
    QuotaSettings {
        id: id.into(),
        size,
        items: items.iter().map(|&id| id.into()).collect(),
        lots: vec![],
    }
}

/// "full" has no stock of its own, and "half" has `halves`.
fn festival(size: u32, halves: u32, adjust: impl FnOnce(&mut Settings)) -> Story {
    Story::new(&[("full", 0), ("half", halves)], |sale| {
        (sale.items[0].stock, sale.per_person) = (None, 4);
        sale.quotas = vec![quota("floor", size, &["full", "half"])];
        adjust(sale);
    })
}

/// Full tickets cost 200, 260 and 320. The first two lots have 3 units, and the second has an hour.
fn with_lots(sale: &mut Settings) {
    let lot = |price: u64, size, until| Lot {
        name: price.to_string(),
        size,
        until,
        prices: [("full".into(), Price(price)), ("half".into(), Price(price / 2))].into(),
    };
    sale.currency = Some(Currency::BRL);
    sale.quotas[0].lots = vec![
        lot(200, Some(3), None),
        lot(260, Some(3), Some(START + mins(60))),
        lot(320, None, None),
    ];
}

fn no_line(sale: &mut Settings) {
    sale.line.enabled = false;
}

fn mix(person: u8, items: &[(&str, u32)]) -> Application {
    Application { wish: Wish::Mix(order(items)), ..application(person, &[], 1) }
}

impl Story {
    fn sells(&mut self, items: &[(&str, u32)]) -> HoldNumber {
        let hold = self.shop_holds(items, &[]).unwrap();
        self.does(Command::ReportTransfer { hold, line: None });
        hold
    }

    fn takes_back(&mut self, hold: HoldNumber, items: &[(&str, u32)]) {
        self.does(Command::Cancel { hold, requested: Some(order(items)), no_show: false });
    }

    fn total(&self, hold: HoldNumber) -> Amount {
        self.hold(hold).order.unwrap().total
    }

    fn admits(&mut self, ticket: Ticket, door: Option<&str>) -> Result<(), Refusal> {
        self.tries(Command::CheckTicket { ticket, door: door.map(Into::into), admitted: true })
            .map(drop)
    }
}

#[test]
fn an_item_is_available_only_if_its_stock_and_its_quota_allow() {
    let mut story = festival(5, 2, no_line);
    let together = story.shop_holds(&[("full", 4), ("half", 2)], &[]);
    assert_eq!(together, Err(Refusal::OutOfStock { item: "half".into(), available: 1 }));
    story.sells(&[("half", 2)]);
    assert_eq!(
        (story.item("half").shortage, story.item("full").available),
        (Some(Shortage::Stock), 3)
    );
    story.sells(&[("full", 3)]);
    assert_eq!(story.item("full").shortage, Some(Shortage::Quota("floor".into())));
    assert_eq!(story.sale.overview().availability, Availability::SoldOut);
    assert!(matches!(
        story.reconfigures(|sale| sale.quotas[0].size = 4),
        Err(Refusal::QuotaCommitted { .. })
    ));
    assert!(story.tries(Command::Restock { item: "full".into(), quantity: 1 }).is_err());
    assert_eq!(story.replayed(), story.sale);
}

#[test]
fn a_pass_takes_a_unit_of_each_day_and_comes_in_once_on_each() {
    let mut story = Story::new(&[("sat", 9), ("sun", 9), ("pass", 9)], |sale| {
        sale.quotas = vec![quota("sat", 2, &["sat", "pass"]), quota("sun", 3, &["sun", "pass"])];
        no_line(sale);
    });
    assert_eq!(story.sale.stats().unsold, 5);
    let (pass, saturday) = (story.sells(&[("pass", 1)]), story.sells(&[("sat", 1)]));
    assert_eq!(["sat", "sun", "pass"].map(|id| story.item(id).available), [0, 2, 0]);

    let [pass, saturday] = [pass, saturday].map(|hold| story.hold(hold).tickets[0].ticket);
    assert_eq!(story.admits(saturday, Some("sun")), Err(Refusal::WrongDoor));
    assert_eq!([Some("sat"), Some("sun")].map(|door| story.admits(pass, door)), [Ok(()), Ok(())]);
    assert_eq!(
        [Some("sat"), None].map(|door| story.admits(pass, door)),
        [const { Err(Refusal::AlreadyAdmitted) }; 2]
    );
}

#[test]
fn a_cancelled_ticket_lets_nobody_in() {
    let mut story = festival(5, 2, no_line);
    let hold = story.sells(&[("full", 3)]);
    let tickets = Vec::from_iter(story.hold(hold).tickets.iter().map(|view| view.ticket));
    story.takes_back(hold, &[("full", 1)]);
    assert_eq!(
        [2, 1].map(|unit| story.admits(tickets[unit], None)),
        [Err(Refusal::TicketVoid), Ok(())]
    );
    story.takes_back(hold, &[("full", 1)]);
    assert_eq!(story.admits(tickets[0], None), Err(Refusal::TicketVoid));
    story.does(Command::CheckTicket { ticket: tickets[1], door: None, admitted: false });
    assert_eq!(story.admits(tickets[0], None), Ok(()));
}

#[test]
fn a_buyer_can_swap_within_a_full_quota_and_no_more_choose_than_it_has() {
    let mut story = festival(1, 5, |_| {});
    let places = story.crowd(2);
    assert_eq!(story.choosers(&places), [places[0]]);
    story.holds(places[0], "full");
    story.holds(places[0], "half");
    assert_eq!((story.units("full"), story.units("half")[2]), ([0; 5], 1));
}

#[test]
fn rank_decides_across_the_items_of_a_quota() {
    let mut story = festival(2, 2, no_line);
    let sold = story.sells(&[("full", 2)]);
    let entries = [(1, "half"), (2, "full")]
        .map(|(person, id)| story.enters_with(None, application(person, &[id], 1)));
    assert_eq!(
        story.entry(entries[0]).wait_reason,
        Some(WaitReason::NoUnits(Shortage::Quota("floor".into())))
    );
    story.does(Command::Pause);
    story.takes_back(sold, &[("full", 1)]);
    assert!(story.shop_holds(&[("full", 1)], &[]).is_err());
    assert_eq!(story.entry(entries[0]).wait_reason, Some(WaitReason::NotServing));
    story.does(Command::Resume);
    assert_eq!(story.offered(), [entries[0]]);
}

#[test]
fn a_mix_is_offered_whole_and_is_not_starved_by_single_tickets() {
    let mut story = festival(8, 4, |sale| {
        no_line(sale);
        sale.waitlist.max_skips = 1;
    });
    let sold = story.sells(&[("full", 8)]);
    let family = story.enters_with(None, mix(1, &[("full", 2), ("half", 2)]));
    let singles = [2, 3].map(|person| story.enters_with(None, application(person, &["full"], 1)));
    for _ in 0..4 {
        story.takes_back(sold, &[("full", 1)]);
        assert_eq!(story.offered(), [singles[0]]);
    }
    assert_eq!(story.entry(family).wait_reason, Some(WaitReason::TooFewUnits));
    story.takes_back(sold, &[("full", 1)]);
    let hold = story.accepts(family);
    let items = Vec::from_iter(
        story.hold(hold).items.iter().map(|(label, quantity)| (label.id.clone(), *quantity)),
    );
    assert_eq!(items, [("full".to_owned(), 2), ("half".to_owned(), 2)]);
    assert_eq!(story.replayed(), story.sale);
}

#[test]
fn lots_turn_at_their_size_or_their_time_and_never_come_back() {
    let mut story = festival(20, 9, |sale| (with_lots(sale), no_line(sale)).0);
    let first = story.shop_holds(&[("full", 2)], &[]).unwrap();
    let across = story.sells(&[("full", 2), ("half", 1)]);
    assert_eq!([first, across].map(|hold| story.total(hold)), [400, 200 + 260 + 130]);
    story.passes(mins(5));
    assert_eq!(
        (story.hold(first).status, story.item("full").price),
        (HoldStatus::Lapsed, Some(260))
    );
    story.takes_back(across, &[("full", 1)]);
    assert_eq!(story.sale.takings().refunds_due, 260);
    story.passes(mins(55));
    assert_eq!(story.item("full").price, Some(320));
    assert_eq!(story.sale.stats().quotas[0].taken_in_lots, [1, 1, 0]);
    assert!(story.reconfigures(|sale| _ = sale.quotas[0].lots.remove(0)).is_err());
    assert_eq!(story.replayed(), story.sale);
}

#[test]
fn nobody_pays_more_than_they_saw_without_being_asked() {
    let mut story = festival(20, 9, with_lots);
    let places = story.crowd(2);
    story.tries_holding(places[0], &[("full", 3)]).unwrap();
    let mut hold = |most| {
        story.tries(Command::Hold {
            place: places[1],
            requested: order(&[("full", 1)]),
            max_amount: Some(most),
        })
    };
    assert_eq!(hold(200), Err(Refusal::PriceChanged { amount: 260 }));
    assert!(hold(260).is_ok());
}

#[test]
fn whoever_waits_for_one_lot_is_offered_the_next() {
    let mut story =
        festival(20, 9, |sale| (with_lots(sale), no_line(sale), sale.quotas[0].lots.truncate(1)).0);
    story.sells(&[("full", 3)]);
    let entry = story.enters_with(None, application(1, &["full"], 1));
    assert_eq!(story.offered(), []);
    story.reconfigures(with_lots).unwrap();
    assert_eq!(story.entry(entry).offer.unwrap().total, Some(260));
    story.reconfigures(|sale| sale.quotas[0].lots[1].until = Some(START)).unwrap();
    let accept =
        Command::Accept { entry, offer: OfferNumber(1), quantity: None, max_amount: Some(260) };
    assert_eq!(story.tries(accept), Err(Refusal::PriceChanged { amount: 320 }));
}

#[test]
fn nothing_is_sold_after_the_time_of_the_last_lot() {
    let mut story =
        festival(20, 9, |sale| (with_lots(sale), no_line(sale), sale.quotas[0].lots.truncate(2)).0);
    story.sells(&[("full", 4)]);
    story.passes(mins(60));
    assert_eq!(story.item("full").shortage, Some(Shortage::LotsEnded("floor".into())));
    story.reconfigures(|sale| sale.quotas[0].lots[1].until = None).unwrap();
    assert_eq!((story.item("full").available, story.item("full").price), (2, Some(260)));
}

#[test]
fn a_lot_that_is_extended_comes_back() {
    let mut story = festival(20, 8, |sale| {
        no_line(sale);
        with_lots(sale);
    });
    story.sells(&[("full", 3)]);
    story.reconfigures(|sale| sale.quotas[0].lots[0].size = Some(4)).unwrap();
    let hold = story.sells(&[("full", 2)]);
    assert_eq!(story.total(hold), 200 + 260);
    assert_eq!(story.replayed(), story.sale);
}

#[test]
fn no_edit_takes_sold_units_out_of_a_quota_or_starts_its_lots_again() {
    let mut story = festival(20, 8, |sale| {
        no_line(sale);
        with_lots(sale);
    });
    story.sells(&[("half", 4)]);
    assert!(story.reconfigures(|sale| sale.quotas[0].items.retain(|id| id != "half")).is_err());
    assert!(story.reconfigures(|sale| sale.quotas[0].id = "other".into()).is_err());
}

#[test]
fn a_declined_unit_is_not_offered_again_as_another_item() {
    let mut story = festival(1, 1, no_line);
    let hold = story.sells(&[("full", 1)]);
    let entry = story.enters_with(None, application(1, &["full", "half"], 1));
    story.takes_back(hold, &[("full", 1)]);
    assert_eq!(story.offered(), [entry]);
    story.passes(mins(60));
    assert_eq!((story.offered(), story.entry(entry).status), (vec![], EntryStatus::Waiting));
}
