use crate::story::*;

#[test]
fn an_outage_gives_back_the_time_that_it_took() {
    let mut story =
        Story::new(&[("42", 2)], |sale| sale.closes_at = Some(START + Span::minutes(11)));
    let (_, hold) = story.newcomer_holds();
    let [chooser, waiting] = story.crowd(2)[..] else { panic!() };
    story.passes(secs(30));
    story.restarts_after(Span::minutes(10));

    assert_eq!(story.time_left(hold), secs(60));
    assert_eq!(story.place(chooser).expires_at, Some(story.now + secs(90)));
    story.does(Command::Leave { place: chooser });
    assert_eq!(story.status(waiting), Choosing, "the outage did not count as silence");
    story.passes(secs(30));
    assert_eq!(story.sale.overview().state, SaleState::Closed, "the schedule does not move");
}

#[test]
fn an_outage_is_accounted_for_once() {
    let mut story = Story::with_stock(1);
    let (_, hold) = story.newcomer_holds();
    story.restarts_after(secs(60));
    story.passes(secs(10));
    story.step(|step| step.account_for(secs(60)));
    assert_eq!(story.time_left(hold), secs(80));
}

#[test]
fn a_sale_opens_and_closes_on_schedule_and_checkouts_finish() {
    let mut story = Story::new(&[("42", 2)], |sale| {
        (sale.opens_at, sale.closes_at) = (Some(START + secs(10)), Some(START + secs(20)));
    });
    assert!(matches!(story.tries(Command::join()), Err(Refusal::NotOpen(_))));
    assert!(matches!(story.shop_holds(&[("42", 1)], &[]), Err(Refusal::NotOpen(_))));
    story.passes(secs(10));
    let (buyer, hold) = story.newcomer_holds();
    let others = story.crowd(3000);
    story.passes(secs(10));

    assert_eq!(
        (story.count(Closed), story.status(others[0]), story.status(buyer)),
        (3000, Closed, Checkout)
    );
    assert!(matches!(story.tries(Command::join()), Err(Refusal::NotOpen(_))));
    assert_eq!(story.pays(hold, "paid"), Confirmation::Sold);
}

#[test]
fn a_new_schedule_reopens_a_sale_unless_the_operator_closed_it() {
    let mut story = Story::new(&[("42", 1)], |sale| sale.closes_at = Some(START));
    story.reconfigures(|sale| sale.closes_at = None).unwrap();
    assert_eq!(story.sale.overview().state, SaleState::Open);
    story.does(Command::Close);
    story.reconfigures(|sale| sale.closes_at = Some(START + secs(99))).unwrap();
    assert_eq!(story.sale.overview().state, SaleState::Closed);
    assert!(matches!(story.tries(Command::Resume), Err(Refusal::NotOpen(_))));
}

#[test]
fn silence_counts_from_the_opening_at_the_earliest() {
    let mut story = Story::with_stock(0);
    let place = story.joins();
    story.reconfigures(|sale| sale.opens_at = Some(START + Span::hours(5))).unwrap();
    story.passes(Span::minutes(5 * 60 + 59));
    assert_eq!(story.status(place), Waiting);
    story.passes(Span::minutes(1));
    assert_eq!(story.place(place).ending, Some(Ending::Silent));
}

#[test]
fn a_poll_is_urgent_only_when_the_place_is_away_or_nearly() {
    let mut story = Story::with_stock(0);
    let place = story.joins();
    for (wait, poll_urgency) in [
        (170, PollUrgency::Soon),
        (9, PollUrgency::Now),
        (60, PollUrgency::Now),
        (3600, PollUrgency::Never),
    ] {
        story.passes(secs(wait));
        assert_eq!(story.sale.poll_urgency(story.now, place, Attention::Looking), poll_urgency);
    }
}

#[test]
fn a_turn_ends_after_choose_time() {
    let mut story = Story::with_stock(1);
    let place = story.joins();
    story.passes_with(secs(1), &[place]);
    story.now = START + Span::minutes(2);
    assert!(matches!(story.tries_holding(place, &[("42", 1)]), Err(Refusal::NotYourTurn(_))));
    assert_eq!(story.place(place).ending, Some(Ending::TurnOver));
}

#[test]
fn old_records_leave_memory_but_sales_and_open_refunds_stay() {
    let mut story = Story::with_stock(2);
    let [(_, sold), (_, released)] = [(); 2].map(|()| story.newcomer_holds());
    story.pays(sold, "paid");
    story.does(Command::Release { hold: released });
    let owed = story.shop_holds(&[("42", 1)], &[]).unwrap();
    story.does(Command::Release { hold: owed });
    story.does(Command::SetStock { item: "42".into(), stock: 1, force: false });
    assert_eq!(story.pays(owed, "late"), Confirmation::RefundRequired);

    story.passes(Span::days(89));
    assert!(story.sale.hold(released).is_some());
    story.passes(Span::days(2));
    assert_eq!(
        [sold, released, owed].map(|hold| story.sale.hold(hold).is_some()),
        [true, false, true]
    );
    assert_eq!([story.count(Done), story.count(Left)], [1, 1]);
    assert_eq!(story.sale.next_deadline(), None);
}

#[test]
fn details_expire_in_a_sale_that_never_closes_but_purchases_last_until_a_closing_time() {
    for closes_at in [None, Some(START + Span::days(400))] {
        let mut story = Story::new(&[("42", 2)], |sale| sale.closes_at = closes_at);
        let [sold, released] =
            [1, 2].map(|buyer| story.shop_holds(&[("42", 1)], &[buyer]).unwrap());
        story.pays(sold, "paid");
        story.does(Command::Release { hold: released });
        let expired = |story: &Story| {
            let mut people = [1, 2].map(|person| PersonId([person; 16])).into();
            story.sale.records(story.now).unwrap().remove_needed(&mut people);
            people.len()
        };
        story.passes(Span::days(89));
        assert_eq!(expired(&story), 0);
        story.passes(Span::days(2));
        assert_eq!(expired(&story), if closes_at.is_some() { 1 } else { 2 });
    }
}
