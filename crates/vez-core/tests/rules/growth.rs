//! Ten times the records must cost at most about ten times the work.
//!
//! The work is the number of instructions that Valgrind counts, so a busy machine changes nothing.
//! Each test builds a sale, and then runs itself again under Valgrind with a snapshot of that sale.

use std::process;

use crate::story::*;
use crate::waiting_story::*;

/// Sorting and indexes add a little to ten.
const IN_PROPORTION: f64 = 14.0;
const FLAT: f64 = 2.0;

/// The size, the time and the snapshot's file, for the run under Valgrind.
const JOB: &str = "VEZ_COUNT_WORK";

fn check(size: u32, most: f64, build: fn(u32) -> Story, work: fn(&mut Sale, Moment, u32)) {
    if let Ok(job) = std::env::var(JOB) {
        let [size, now, file] = Vec::from_iter(job.splitn(3, ' '))[..] else { panic!("{job}") };
        let mut sale = Sale::restore(&std::fs::read(file).unwrap()).unwrap();
        return counted_work(&mut || {
            work(&mut sale, Moment(now.parse().unwrap()), size.parse().unwrap())
        });
    }
    let [small, large] = [size, 10 * size].map(|size| instructions(&build(size), size));
    assert!(small > 1_000.0 && large / small <= most, "{small} and {large} instructions");
    println!("{:.1} times as much", large / small);
}

#[inline(never)]
fn counted_work(work: &mut dyn FnMut()) {
    work()
}

fn instructions(story: &Story, size: u32) -> f64 {
    let snapshot = tempfile::NamedTempFile::new().unwrap();
    story.sale.snapshot().write_to(snapshot.as_file()).unwrap();
    let run = process::Command::new("valgrind")
        .args([
            "--tool=callgrind",
            "--callgrind-out-file=/dev/null",
            "--toggle-collect=*growth::counted_work",
        ])
        .arg(std::env::current_exe().unwrap())
        .args(["--ignored", "--exact", std::thread::current().name().unwrap()])
        .env(JOB, format!("{size} {} {}", story.now.0, snapshot.path().display()))
        .output()
        .expect("this needs Valgrind");
    assert!(run.status.success(), "{run:?}");
    let said = String::from_utf8(run.stderr).unwrap();
    said.lines().find_map(|line| line.split_once("Collected : ")?.1.parse().ok()).unwrap()
}

/// Runs the commands, and all the tasks that they make due.
fn run(sale: &mut Sale, now: Moment, commands: impl IntoIterator<Item = Command>) -> Vec<Event> {
    let mut step = sale.step(now);
    commands.into_iter().for_each(|command| _ = step.run(&command, None).unwrap());
    let mut events = Vec::from_iter(step.finish());
    while sale.next_deadline().is_some_and(|at| at <= now) {
        events.extend(sale.step(now).finish());
    }
    events
}

fn offers(events: &[Event]) -> u32 {
    events.iter().filter(|event| matches!(event, Event::OfferMade { .. })).count() as u32
}

fn person(number: u32) -> PersonId {
    PersonId(u128::from(number).to_le_bytes())
}

fn applying(number: u32, item: u32) -> Application {
    Application { people: vec![person(number)], ..application(0, &[&item.to_string()], 1) }
}

fn import(entries: u32, items: u32) -> Command {
    let applications = (0..entries).map(|number| applying(number, number % items)).collect();
    Command::Import { applications, part: ImportPart::WHOLE, may_offer: false }
}

impl Story {
    /// Its items are "0", "1" and so on.
    fn of_items(count: u32, stock: u32, adjust: impl FnOnce(&mut Settings)) -> Self {
        let ids = Vec::from_iter((0..count).map(|id| id.to_string()));
        Self::new(&Vec::from_iter(ids.iter().map(|id| (id.as_str(), stock))), |sale| {
            sale.waitlist.offer_rate = Rate { count: 100_000, per: secs(1) };
            adjust(sale);
        })
    }

    fn after(mut self, commands: impl IntoIterator<Item = Command>) -> Self {
        self.step(|step| {
            commands.into_iter().for_each(|command| _ = step.run(&command, None).unwrap())
        });
        self
    }
}

fn in_one_quota(sale: &mut Settings) {
    let items = sale.items.iter().map(|item| item.id.clone()).collect();
    sale.quotas = vec![QuotaSettings { id: "floor".into(), size: 100_000, items, lots: vec![] }];
}

fn restock_all(sale: &mut Sale, now: Moment, items: u32) {
    let mut settings = sale.settings();
    settings.items.iter_mut().for_each(|item| item.stock = Some(1));
    assert_eq!(
        offers(&run(sale, now, [Command::Configure { settings: Box::new(settings) }])),
        items
    );
}

fn joins(count: u32) -> impl Iterator<Item = Command> {
    (0..count).map(|_| Command::join())
}

#[test]
#[ignore = "needs Valgrind"]
fn the_draw_of_a_lobby() {
    let build = |places| Story::of_items(1, 1, with_lobby).after(joins(places));
    check(200, IN_PROPORTION, build, |sale, now, _| {
        let events = run(sale, now + mins(10), []);
        assert!(
            events.iter().any(|event| matches!(event, Event::LobbyEnded { draw: Some(_), .. }))
        );
    });
}

#[test]
#[ignore = "needs Valgrind"]
fn the_draw_of_a_raffle() {
    fn raffle(sale: &mut Settings) {
        (sale.line.enabled, sale.waitlist.draw_at) = (false, Some(START + mins(1)));
    }
    let build = |entries| Story::of_items(2, entries / 10, raffle).after([import(entries, 2)]);
    check(50, IN_PROPORTION, build, |sale, now, entries| {
        assert_eq!(offers(&run(sale, now + mins(1), [])), entries / 5);
    });
}

#[test]
#[ignore = "needs Valgrind"]
fn a_restock_of_every_item() {
    let build = |items| Story::of_items(items, 0, |_| {}).after([import(3 * items, items)]);
    check(20, IN_PROPORTION, build, restock_all);
}

#[test]
#[ignore = "needs Valgrind"]
fn a_restock_of_every_item_in_a_quota() {
    let build = |items| Story::of_items(items, 0, in_one_quota).after([import(3 * items, items)]);
    check(5, IN_PROPORTION, build, restock_all);
}

#[test]
#[ignore = "needs Valgrind"]
fn one_offer_from_a_long_waitlist() {
    let build = |entries| Story::of_items(2, 0, in_one_quota).after([import(entries, 2)]);
    check(50, FLAT, build, |sale, now, _| {
        assert_eq!(
            offers(&run(sale, now, [Command::Restock { item: "1".into(), quantity: 1 }])),
            1
        );
    });
}

#[test]
#[ignore = "needs Valgrind"]
fn a_choosers_poll_of_many_items() {
    let build = |items| Story::of_items(items, 5, in_one_quota).after(joins(3));
    check(20, IN_PROPORTION, build, |sale, now, items| {
        assert_eq!(sale.place(now, Number(2)).choices.unwrap().len(), items as usize);
    });
}

#[test]
#[ignore = "needs Valgrind"]
fn a_join_and_a_poll_in_a_long_line() {
    let build = |places| Story::of_items(1, 1, |_| {}).after(joins(places));
    check(200, FLAT, build, |sale, now, places| {
        run(sale, now, joins(1));
        assert_eq!(sale.place(now, Number(places + 1)).position, Some(places));
    });
}

#[test]
#[ignore = "needs Valgrind"]
fn an_import() {
    check(
        50,
        IN_PROPORTION,
        |_| Story::of_items(2, 0, |_| {}),
        |sale, now, rows| {
            assert!(run(sale, now, [import(rows, 2)]).len() >= rows as usize);
        },
    );
}

#[test]
#[ignore = "needs Valgrind"]
fn the_erasure_of_many_records() {
    let build = |entries| Story::of_items(1, 0, |_| {}).after([import(entries, 1)]);
    check(50, IN_PROPORTION, build, |sale, now, entries| {
        run(sale, now, [Command::RemovePeople { people: (0..entries).map(person).collect() }]);
        assert!(!sale.entry(now, EntryNumber(entries)).unwrap().status.is_live());
    });
}

#[test]
#[ignore = "needs Valgrind"]
fn a_purchase_after_many_orders() {
    fn purchase(hold: u32) -> [Command; 2] {
        [
            Command::HoldDirect { requested: order(&[("0", 1)]), buyer: vec![person(hold)] },
            Command::Confirm { hold: HoldNumber(hold), payment: PaymentRef("pix".into()) },
        ]
    }
    fn priced(sale: &mut Settings) {
        (sale.currency, sale.items[0].price) = (Some(Currency::BRL), Some(Price(100)));
    }
    let build = |orders| Story::of_items(1, 10_000, priced).after((1..=orders).flat_map(purchase));
    check(50, FLAT, build, |sale, now, orders| {
        run(sale, now, purchase(orders + 1));
        assert_eq!(sale.stats().items[0].units.sold(), orders + 1);
    });
}

#[test]
#[ignore = "needs Valgrind"]
fn a_new_party_and_the_hosts_list() {
    fn tables(sale: &mut Settings) {
        (sale.items[0].reusable, sale.items[0].seats, sale.line.enabled) = (true, Some(4), false);
    }
    fn party(number: u32) -> Command {
        let wish = Wish::Party { size: 2, item: None };
        Command::EnterFor { application: Application { wish, ..applying(number, 0) } }
    }
    let build = |parties| Story::of_items(1, 3, tables).after((0..parties).map(party));
    check(15, IN_PROPORTION, build, |sale, now, parties| {
        run(sale, now, [party(parties)]);
        assert!(sale.host_list(now).is_ok());
    });
}
