//! Vez's own checkout. An item costs 100.00, with a fee of 5.00 and shipping of 20.00.

use crate::story::*;
use crate::waiting_story::*;

const TOTAL: Amount = 12_500;

fn shop(stock: u32) -> Story {
    let mut story = Story::new(&[("42", stock)], |sale| {
        (sale.currency, sale.items[0].price) = (Some(Currency::BRL), Some(Price(10_000)));
        (sale.fee, sale.shipping, sale.per_person) = (Some(Price(500)), Some(Price(2_000)), 2);
    });
    story.uses(&[("mail", Medium::Email)]);
    story
}

fn buyer(record: u8, email: u8) -> Option<TypedBuyer> {
    Some(TypedBuyer { record: PersonId([record; 16]), claims: vec![PersonId([email; 16])] })
}

fn said(state: ChargeState) -> ChargeReport {
    ChargeReport {
        id: "c".into(),
        state,
        amount: Some(TOTAL),
        refunded: 0,
        charged_back: false,
        has_failed_refund: false,
        instructions: vec![1],
        outage: Span::ZERO,
    }
}

impl Story {
    fn tries_paying(
        &mut self,
        hold: HoldNumber,
        way: Way,
        buyer: Option<TypedBuyer>,
    ) -> Result<Outcome, Refusal> {
        self.tries(Command::Pay { hold, method: Some((format!("{way:?}"), way)), buyer })
    }

    /// A newcomer's hold, with a charge that can be paid.
    fn orders(&mut self, way: Way) -> HoldNumber {
        let (place, hold) = self.newcomer_holds();
        self.tries_paying(hold, way, buyer(place.0 as u8, 100 + place.0 as u8)).unwrap();
        self.provider_says(hold, 0, said(ChargeState::Open));
        hold
    }

    fn provider_says(&mut self, hold: HoldNumber, charge: ChargeIndex, report: ChargeReport) {
        self.does(Command::ReportCharge { hold, charge, report: Box::new(report) });
    }

    fn bank_shows(&mut self, hold: HoldNumber, line: &str, amount: Amount) {
        self.does(Command::ReportTransfer { hold, line: Some((PaymentRef(line.into()), amount)) });
    }

    /// Revenue, refunds due, and refunded.
    fn money(&self) -> [Amount; 3] {
        let takings = self.sale.takings();
        [takings.revenue, takings.refunds_due, takings.refunded]
    }
}

#[test]
fn a_hold_keeps_its_prices() {
    let mut story = shop(5);
    let hold = story.shop_holds(&[("42", 2)], &[]).unwrap();
    story
        .reconfigures(|sale| (sale.items[0].price, sale.shipping) = (Some(Price(1)), None))
        .unwrap();
    assert_eq!(story.hold(hold).order.unwrap().total, 23_000);
    assert!(story.reconfigures(|sale| sale.currency = Currency::from_code("USD")).is_err());
}

#[test]
fn a_repeated_request_opens_no_second_charge_and_a_repeated_report_sells_once() {
    let mut story = shop(1);
    let hold = story.orders(Way::Pix);
    story.tries_paying(hold, Way::Pix, None).unwrap();
    assert_eq!(story.sale.charges_of(hold).len(), 1);
    for state in [ChargeState::Paid, ChargeState::Open, ChargeState::Paid, ChargeState::Closed] {
        story.provider_says(hold, 0, said(state));
    }
    assert_eq!((story.money(), story.sends("mail")), ([TOTAL, 0, 0], vec!["order.confirmed"]));
    assert_eq!(story.sale.charges_to_follow().count(), 0);
}

#[test]
fn a_hold_lapses_only_when_its_provider_says_that_it_is_not_paid() {
    for (last_word, status) in [
        (ChargeState::Paid, HoldStatus::Sold),
        (ChargeState::Closed, HoldStatus::Lapsed),
        (ChargeState::Open, HoldStatus::Lapsed),
    ] {
        let mut story = shop(1);
        let hold = story.orders(Way::Card);
        story.passes(mins(30));
        assert_eq!(story.hold(hold).status, HoldStatus::Paying);
        story.provider_says(hold, 0, said(last_word));
        assert_eq!((story.hold(hold).status, story.hold(hold).late), (status, false));
    }
}

#[test]
fn an_outage_is_given_back_up_to_a_limit() {
    let mut story = shop(1);
    let (_, hold) = story.newcomer_holds();
    story.tries_paying(hold, Way::Pix, buyer(1, 2)).unwrap();
    let whole = story.time_left(hold);
    for report in
        [said(ChargeState::Open), ChargeReport { outage: mins(20), ..said(ChargeState::Open) }]
    {
        story.passes(mins(20));
        story.provider_says(hold, 0, report);
        assert_eq!(story.time_left(hold), whole);
    }
    story.passes(whole + mins(21));
    assert_eq!(story.hold(hold).status, HoldStatus::Lapsed);
}

#[test]
fn a_late_a_doubled_and_a_wrong_payment_are_each_refunded() {
    let mut story = shop(1);
    let late = story.orders(Way::Pix);
    story.does(Command::Release { hold: late });
    let doubled = story.orders(Way::Pix);
    story.tries_paying(doubled, Way::Card, None).unwrap();
    assert_eq!(
        story.sale.charges_of(doubled)[0].payable_until,
        None,
        "the first charge is to be cancelled"
    );
    story.provider_says(doubled, 1, ChargeReport { amount: Some(1), ..said(ChargeState::Paid) });
    assert_eq!(story.hold(doubled).status, HoldStatus::Paying);
    story.tries_paying(doubled, Way::Card, None).unwrap();
    story.provider_says(doubled, 0, said(ChargeState::Paid));
    story.provider_says(doubled, 2, ChargeReport { id: "d".into(), ..said(ChargeState::Paid) });
    story.provider_says(late, 0, said(ChargeState::Paid));

    let refunds =
        story.sale.charges_to_follow().map(|charge| charge.refund.unwrap().reason.unwrap());
    assert_eq!(
        Vec::from_iter(refunds),
        [RefundReason::TooLate, RefundReason::WrongAmount, RefundReason::AlreadyPaid]
    );
    assert_eq!(story.money(), [TOTAL, 2 * TOTAL + 1, 0]);
    assert_eq!(
        story.sends("mail"),
        ["order.refund", "order.confirmed", "order.refund", "order.refund"]
    );

    story.does(Command::FailRefund { hold: late, index: 0 });
    assert_eq!(
        (story.sale.takings().refunds_to_make, story.sale.charges_to_follow().count()),
        (1, 2)
    );
    story.provider_says(late, 0, ChargeReport { refunded: TOTAL, ..said(ChargeState::Paid) });
    assert_eq!(story.money(), [TOTAL, TOTAL + 1, TOTAL]);
}

#[test]
fn cancelling_refunds_the_units_and_the_last_one_takes_the_shipping() {
    let mut story = shop(2);
    let hold = story.shop_holds(&[("42", 2)], &[]).unwrap();
    let entry = story.does(Command::EnterFor { application: application(9, &["42"], 1) });
    story.tries_paying(hold, Way::Card, buyer(1, 2)).unwrap();
    story.provider_says(hold, 0, ChargeReport { amount: Some(23_000), ..said(ChargeState::Paid) });
    story.does(Command::Cancel { hold, requested: Some(order(&[("42", 1)])), no_show: false });
    assert_eq!((story.money(), Outcome::Entered(story.offered()[0])), ([TOTAL, 10_500, 0], entry));
    for _ in 0..2 {
        story.does(Command::Cancel { hold, requested: None, no_show: false });
    }
    assert_eq!(story.money(), [0, 23_000, 0]);
}

#[test]
fn a_refund_at_the_provider_reaches_the_order_and_frees_units_that_are_not_delivered() {
    for (delivered, status) in [(false, HoldStatus::Cancelled), (true, HoldStatus::Sold)] {
        let mut story = shop(1);
        let hold = story.orders(Way::Card);
        story.provider_says(hold, 0, said(ChargeState::Paid));
        story.does(Command::MarkDelivery { hold, delivered });
        for refunded in [2_000, 2_000, 0] {
            story.provider_says(hold, 0, ChargeReport { refunded, ..said(ChargeState::Paid) });
            assert_eq!(
                (story.hold(hold).status, story.money()),
                (HoldStatus::Sold, [10_500, 0, 2_000])
            );
        }
        story.provider_says(
            hold,
            0,
            ChargeReport { refunded: TOTAL, charged_back: true, ..said(ChargeState::Paid) },
        );
        assert_eq!((story.hold(hold).status, story.money()), (status, [0, 0, TOTAL]));
    }
}

#[test]
fn i_have_paid_keeps_the_units_for_a_day_once_and_is_never_dropped_in_silence() {
    let mut story = shop(1);
    let hold = story.orders(Way::PixKey);
    story.does(Command::ClaimPayment { hold });
    assert_eq!((story.time_left(hold), story.sale.stats().active), (Span::hours(24), 0));
    story.passes(Span::hours(23));
    story.does(Command::ClaimPayment { hold });
    assert_eq!(story.tries_paying(hold, Way::Card, None), Err(Refusal::PaymentStarted));
    story.passes(Span::hours(2));
    assert_eq!((story.hold(hold).status, story.sale.takings().to_check), (HoldStatus::Lapsed, 1));
    story.does(Command::ReportTransfer { hold, line: None });
    assert_eq!((story.hold(hold).status, story.sale.takings().to_check), (HoldStatus::Sold, 0));
    assert_eq!(story.sends("mail"), ["order.claimed", "order.unconfirmed", "order.confirmed"]);
}

#[test]
fn a_claim_that_the_operator_rejects_frees_its_units_and_cannot_be_made_again() {
    let mut story = shop(1);
    let hold = story.orders(Way::PixKey);
    for command in [
        Command::ClaimPayment { hold },
        Command::RejectClaim { hold },
        Command::ClaimPayment { hold },
    ] {
        story.does(command);
    }
    assert_eq!((story.units("42")[0], story.sale.takings().to_check), (1, 0));
    assert_eq!(story.sends("mail"), ["order.claimed", "order.unconfirmed"]);
}

#[test]
fn a_statement_line_for_an_order_marked_by_hand_is_the_same_payment_and_a_second_line_is_not() {
    let mut story = shop(1);
    let hold = story.orders(Way::PixKey);
    for _ in 0..2 {
        story.does(Command::ReportTransfer { hold, line: None });
        story.bank_shows(hold, "first", TOTAL);
    }
    assert_eq!(story.money(), [TOTAL, 0, 0]);
    story.bank_shows(hold, "second", TOTAL);
    assert_eq!((story.money(), story.sale.takings().refunds_to_make), ([TOTAL, TOTAL, 0], 1));
}

#[test]
fn per_person_counts_what_the_buyer_types() {
    let mut story = shop(9);
    let holds = [(); 3].map(|()| story.newcomer_holds().1);
    let results = [0, 1, 2].map(|index| {
        story.tries_paying(holds[usize::from(index)], Way::Pix, buyer(index, 50)).is_ok()
    });
    assert_eq!(results, [true, true, false]);
    assert!(
        story.tries_paying(holds[1], Way::Pix, buyer(7, 50)).is_ok(),
        "its own hold does not count twice"
    );
}

#[test]
fn an_order_that_costs_nothing_is_sold_at_once() {
    let mut story = shop(1);
    story
        .reconfigures(|sale| {
            (sale.items[0].price, sale.fee, sale.shipping) = (Some(Price(0)), None, None)
        })
        .unwrap();
    let (_, hold) = story.newcomer_holds();
    story.does(Command::Pay { hold, method: None, buyer: buyer(1, 2) });
    assert_eq!(
        (story.hold(hold).status, story.sends("mail")),
        (HoldStatus::Sold, vec!["order.confirmed"])
    );
}
