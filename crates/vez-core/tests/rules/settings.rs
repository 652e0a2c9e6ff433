use crate::story::*;

fn set_stock(stock: u32, force: bool) -> Command {
    Command::SetStock { item: "42".into(), stock, force }
}

#[test]
fn a_forced_cut_makes_a_deficit_that_freed_units_pay_first() {
    let mut story = Story::with_stock(3);
    let holds = [(); 3].map(|()| story.newcomer_holds().1);
    let waiting = story.joins();
    assert!(matches!(
        story.tries(set_stock(2, false)),
        Err(Refusal::StockCommitted { committed: 3, .. })
    ));
    story.does(set_stock(2, true));
    assert_eq!(story.units("42"), [0, 0, 3, 0, 1]);

    assert_eq!(story.pays(holds[0], "paid"), Confirmation::Sold);
    story.does(Command::Release { hold: holds[1] });
    assert_eq!((story.units("42"), story.status(waiting)), ([0, 0, 1, 1, 0], Waiting));
    story.does(Command::Release { hold: holds[2] });
    assert_eq!(story.status(waiting), Choosing);
}

#[test]
fn units_sold_before_vez_come_back_through_return() {
    let mut story = Story::new(&[("42", 3)], |sale| sale.items[0].sold = 3);
    let back = |quantity| Command::Return { item: "42".into(), quantity };
    assert_eq!(story.sale.overview().availability, Availability::SoldOut);
    story.does(back(2));
    assert!(matches!(story.tries(back(2)), Err(Refusal::Invalid { .. })));
    assert_eq!(story.units("42"), [2, 0, 0, 1, 0]);
}

#[test]
fn settings_cannot_cut_or_remove_committed_units() {
    let mut story = Story::new(&[("41", 1), ("42", 1)], |_| {});
    story.newcomer_holds();
    let changes: [fn(&mut Settings); 3] = [
        |sale| sale.items[1].stock = Some(0),
        |sale| sale.items[1].sold = 1,
        |sale| sale.items.truncate(1),
    ];
    for change in changes {
        assert!(matches!(story.reconfigures(change), Err(Refusal::StockCommitted { .. })));
    }
    story.reconfigures(|sale| drop(sale.items.remove(0))).unwrap();
    assert_eq!((story.sale.stats().items.len(), story.units("42")), (1, [0, 0, 1, 0, 0]));
}

#[test]
fn an_amendment_changes_only_what_differs() {
    let old = settings(&[("41", 5), ("42", 5), ("43", 5)]);
    let mut story = Story::new(&[("41", 5), ("42", 5), ("43", 5)], |_| {});
    story.does(Command::Restock { item: "42".into(), quantity: 10 });
    story.does(Command::Pause);
    story
        .reconfigures(|live| {
            live.line.max_active = 7;
            live.items.extend(settings(&[("live", 1)]).items);
        })
        .unwrap();

    let mut new = settings(&[("41", 6), ("42", 5), ("44", 2)]);
    new.line.choose_time = secs(30);
    story.does(Command::Amend { old: Box::new(old), new: Box::new(new) });

    let live = story.sale.settings();
    assert_eq!(live.items, settings(&[("41", 6), ("42", 15), ("44", 2), ("live", 1)]).items);
    assert_eq!((live.line.max_active, live.line.choose_time), (7, secs(30)));
    assert_eq!(story.sale.overview().state, SaleState::Paused);
}

#[test]
fn a_sale_without_a_line_takes_only_direct_holds() {
    let mut story = Story::new(&[("42", 1)], |sale| sale.line.enabled = false);
    assert_eq!(story.tries(Command::join()), Err(Refusal::NotOpen("the sale has no line")));
    assert!(story.shop_holds(&[("42", 1)], &[]).is_ok());
}

#[test]
fn the_head_count_of_a_change_has_the_turns_and_not_the_checkouts() {
    let mut story = Story::new(&[("42", 3)], |_| {});
    story.newcomer_holds();
    (0..5).for_each(|_| _ = story.joins());
    story.passes(secs(10));
    let losses = |change: fn(&mut Settings)| {
        let mut settings = Box::new(story.sale.settings());
        change(&mut settings);
        story.sale.clone().losses_from(story.now, &Command::Configure { settings }).unwrap()
    };
    let all = HeadCount { places: 5, turns: 2, entries: 0 };
    assert_eq!(losses(|sale| sale.line.enabled = false), all);
    assert_eq!(losses(|sale| sale.closes_at = Some(START)), all);
    assert_eq!(losses(|sale| sale.per_person = 2), HeadCount::default());
    assert_eq!(story.sale.clone().losses_from(story.now, &Command::Close), Ok(all));
}
