//! Honest journals pass, and each kind of cheating is reported, even with a valid hash chain.

use serde_json::Value;
use vez_audit::{Exporter, Kind, Language, Report, Subject, audit};
use vez_core::*;

const START: Moment = Moment(1_800_000_000_000);
const ONE_UNIT: ItemQuantity = ItemQuantity { item: ItemIndex(0), quantity: 1 };

#[derive(Clone)]
struct Journal {
    sale: Sale,
    now: Moment,
    batches: Vec<(Moment, EventBatch)>,
}

impl Journal {
    /// Six people in a lobby for two units, with one turn at a time.
    fn new() -> Self {
        let mut settings = Settings {
            lobby_opens_at: Some(START),
            opens_at: Some(START + Span::minutes(1)),
            ..Settings::default()
        };
        settings.items.push(ItemSettings {
            id: "42".into(),
            name: "Tamanho 42".into(),
            stock: Some(2),
            sold: 0,
            ..ItemSettings::default()
        });
        (settings.line.max_active, settings.time_zone) = (1, "America/Sao_Paulo".into());
        let (sale, events) = Sale::create(START, settings, Span::ZERO, Seed([7; 32]));
        let mut journal = Self { sale, now: START, batches: vec![(START, events)] };
        (0..6).for_each(|_| journal.does(Command::join()));
        journal.now = START + Span::minutes(1);
        journal.does(Command::Resume);
        journal
    }

    fn does(&mut self, command: Command) {
        let mut step = self.sale.step(self.now);
        step.run(&command, None).unwrap();
        self.batches.push((self.now, step.finish()));
    }

    /// The place at this position. The place whose turn it is has no position.
    fn at(&self, position: Option<u32>) -> Number {
        let is_it = |place: &PlaceView| place.status.is_live() && place.position == position;
        (1..=6).map(|number| self.sale.place(self.now, Number(number))).find(is_it).unwrap().number
    }

    fn chooser_buys(&mut self, hold: u32) {
        self.does(Command::Hold {
            place: self.at(None),
            requested: RequestedItems::from([("42".to_owned(), 1)]),
            max_amount: None,
        });
        self.does(Command::Confirm { hold: HoldNumber(hold), payment: PaymentRef("pix".into()) });
    }

    /// Two have bought, two are on the waitlist and two are still in line.
    fn sold_out() -> Self {
        let mut journal = Self::new();
        (1..=2).for_each(|hold| journal.chooser_buys(hold));
        for person in 1..=2 {
            let application = Application {
                people: vec![PersonId([person; 16])],
                wish: Wish::any_of(vec!["42".into()], 1),
                ..Application::default()
            };
            journal.does(Command::Enter { place: Some(journal.at(Some(1))), application });
        }
        journal
    }

    fn lines(&self) -> Vec<String> {
        let (mut exporter, header) = Exporter::begin("tenis", [1; 8], None);
        let mut lines = vec![header];
        lines.extend(
            self.batches
                .iter()
                .map(|(at, events)| exporter.batch(at.0, &events.to_bytes()).unwrap()),
        );
        lines
            .into_iter()
            .chain([exporter.end()])
            .map(|line| String::from_utf8(line).unwrap())
            .collect()
    }

    fn with(&self, planted: &[Event]) -> Vec<String> {
        let mut journal = self.clone();
        journal.batches.push((self.now, planted.to_vec().into()));
        journal.lines()
    }
}

fn report(lines: &[String]) -> Report {
    audit(lines.concat().as_bytes(), None, Language::English).unwrap()
}

#[track_caller]
fn names(lines: &[String], kind: Kind, detail: &str) {
    let findings = report(lines).findings.first;
    assert!(
        findings.iter().any(|finding| finding.kind == kind && finding.detail.contains(detail)),
        "{findings:?}"
    );
}

#[test]
fn an_honest_journal_passes_however_its_json_is_spaced_and_ordered() {
    let journal = Journal::sold_out();
    let reordered = journal
        .lines()
        .into_iter()
        .map(|line| format!("{}\r\n", line.parse::<serde_json::Value>().unwrap()));
    for lines in [journal.lines(), reordered.collect()] {
        let report = report(&lines);
        assert_eq!((report.findings.count, report.turns, report.items[0].sold), (0, 2, 2));
        assert_eq!(report.draws[0].hash, journal.sale.draw().unwrap().hash);
    }
}

#[test]
fn an_oversell_is_named() {
    let (journal, until) = (Journal::sold_out(), START + Span::hours(1));
    let hold = Event::HoldMade {
        hold: HoldNumber(3),
        source: Source::Direct,
        items: Items::from([(ONE_UNIT.item, 1)]),
        until,
        replaces: None,
        bill: None,
    };
    let lines = journal.with(&[hold]);
    names(&lines, Kind::Oversell, r#"hold 3 took 1 of item "42", of which 0 were free"#);
    assert_eq!(report(&lines).findings.first[0].line, lines.len() as u64 - 1);
    names(
        &journal.with(&[Event::OfferMade {
            entry: EntryNumber(1),
            amount: ONE_UNIT,
            quiet_until: None,
            more: None,
        }]),
        Kind::Oversell,
        "entry 1 took",
    );
    names(&journal.with(&[Event::Returned { amount: ONE_UNIT }]), Kind::Oversell, "came back");
    let mut settings = journal.sale.settings();
    settings.items[0].stock = Some(1);
    names(
        &journal.with(&[Event::Configured { settings: Shared::new(settings) }]),
        Kind::Oversell,
        "new settings",
    );
}

#[test]
fn a_queue_jump_is_named_whatever_its_excuse() {
    let (journal, until) = (Journal::new(), START + Span::hours(1));
    let [first, second] = [1, 2].map(|position| journal.at(Some(position)));
    let turn = |place| Event::TurnGiven { place, until, reserved: None };
    names(
        &journal.with(&[turn(second)]),
        Kind::QueueJump,
        &format!("number {} got a turn ahead of number {}", second.0, first.0),
    );
    for reason in
        [PassReason::Away, PassReason::NoWantFree, PassReason::Delayed, PassReason::Unverified]
    {
        names(
            &journal.with(&[Event::Passed { place: first, reason }, turn(second)]),
            Kind::QueueJump,
            "not true",
        );
    }
    let places = Numbers::from_iter([first.0]);
    names(&journal.with(&[Event::WentAway { places: places.clone() }]), Kind::CutShort, "too soon");
    names(
        &journal.with(&[Event::PlacesEnded { places, ending: Ending::Silent }]),
        Kind::CutShort,
        "too soon",
    );
    names(
        &journal.with(&[Event::Joined {
            place: Number(7),
            rank: Rank(1),
            ready_at: START,
            first_place: None,
        }]),
        Kind::QueueJump,
        "ranked ahead",
    );
    let hold = |source| Event::HoldMade {
        hold: HoldNumber(1),
        source,
        items: Items::from([(ONE_UNIT.item, 1)]),
        until,
        replaces: None,
        bill: None,
    };
    names(&journal.with(&[hold(Source::Line(second))]), Kind::QueueJump, "outside its turn");
    names(&journal.with(&[hold(Source::Direct)]), Kind::QueueJump, "directly");

    let journal = Journal::sold_out();
    let after_restock = |event| journal.with(&[Event::Restocked { amount: ONE_UNIT }, event]);
    names(
        &after_restock(Event::OfferMade {
            entry: EntryNumber(2),
            amount: ONE_UNIT,
            quiet_until: None,
            more: None,
        }),
        Kind::QueueJump,
        "ahead of entry 1",
    );
    names(&after_restock(turn(journal.at(Some(1)))), Kind::QueueJump, "ahead of entry 1");
    names(
        &after_restock(Event::EntryPassedOver { entry: EntryNumber(1) }),
        Kind::QueueJump,
        "had not reached",
    );
}

#[test]
fn a_rigged_draw_is_named() {
    let rigged = |rig: fn(&mut Option<Draw>)| {
        let mut journal = Journal::new();
        for (_, batch) in &mut journal.batches {
            let mut events = batch.to_vec();
            for event in &mut events {
                if let Event::LobbyEnded { draw, .. } = event {
                    rig(draw);
                }
            }
            *batch = events.into();
        }
        journal.lines()
    };
    names(&rigged(|draw| draw.as_mut().unwrap().seed.0[0] ^= 1), Kind::Draw, "its seed");
    names(&rigged(|draw| draw.as_mut().unwrap().last.0 += 1), Kind::Draw, "it ends at number 7");
    names(&rigged(|draw| *draw = None), Kind::Draw, "without its draw");
}

#[test]
fn every_altered_or_removed_line_is_named() {
    let lines = Journal::sold_out().lines();
    for index in 1..lines.len() {
        let mut shorter = lines.clone();
        shorter.remove(index);
        names(&shorter, Kind::RemovedLine, "");
        let digits = lines[index].match_indices(|c: char| c.is_ascii_digit()).step_by(7);
        for (at, digit) in digits {
            let mut altered = lines.clone();
            altered[index].replace_range(at..=at, if digit == "1" { "2" } else { "1" });
            let finding = &report(&altered).findings.first[0];
            let is_named = finding.kind == Kind::AlteredLine || index == lines.len() - 1;
            assert!(is_named && finding.line == index as u64 + 1, "{finding:?}");
        }
    }
    names(&[&lines[..], &lines[1..2]].concat(), Kind::AlteredLine, "more after");
}

#[test]
fn it_tells_a_numbers_story_and_lists_interventions() {
    let mut journal = Journal::new();
    let own = journal.at(Some(2));
    journal = Journal::sold_out();
    journal.does(Command::SetPriority { entry: EntryNumber(2), priority: 5 });
    journal.does(Command::Restock { item: "42".into(), quantity: 2 });
    let told = |language| {
        audit(journal.lines().concat().as_bytes(), Some(Subject::Place(own.0)), language).unwrap()
    };
    let report = told(Language::English);
    let texts = |list: &[vez_audit::Sentence]| {
        Vec::from_iter(list.iter().map(|sentence| sentence.text.clone()))
    };
    assert_eq!(
        texts(&report.story.first[1..]),
        [
            "The draw gave position 3 of 6.",
            "Went on the waitlist as entry 1, for Tamanho 42. Ahead for their first choice: 0.",
            "Was offered 1 × Tamanho 42.",
            "The offer’s time began, to end at 05:06:00."
        ]
    );
    assert_eq!(
        texts(&report.interventions.first),
        ["Entry 2 was given priority 5.", "Stock was added: 2 × Tamanho 42."]
    );
    assert_eq!(
        (report.findings.count, &*report.story.first[0].at),
        (0, "2027-01-15T05:00:00-03:00")
    );
    assert_eq!(told(Language::Spanish).story.first[1].text, "El sorteo dio la posición 3 de 6.");
}

/// Most events are invalid out of order. That must give a finding, and never a panic.
#[test]
fn it_reads_every_event_that_the_rules_can_write() {
    let journal = Journal::sold_out();
    for golden in include_str!("../../vez-core/tests/rules/events.golden").lines() {
        let lines = journal.with(&EventBatch::from_bytes(&hex::decode(golden).unwrap()).unwrap());
        for (language, subject) in [
            (Language::Portuguese, Subject::Place(1)),
            (Language::Spanish, Subject::Hold(3)),
            (Language::English, Subject::Entry(6)),
        ] {
            let report = audit(lines.concat().as_bytes(), Some(subject), language).unwrap();
            assert_eq!(report.batches, lines.len() as u64 - 2);
        }
    }
}

#[test]
fn every_language_has_every_sentence() {
    let ids = |text: &'static str| {
        Vec::from_iter(
            text.lines()
                .filter_map(|line| line.split_once(" = ").or(line.split_once(']')))
                .map(|(id, _)| id),
        )
    };
    let english = ids(include_str!("../locales/en.ftl"));
    assert_eq!(
        [ids(include_str!("../locales/pt-BR.ftl")), ids(include_str!("../locales/es.ftl"))],
        [english.clone(), english.clone()]
    );
    for used in include_str!("../src/story.rs")
        .split("said!(")
        .filter_map(|call| call.trim_start().strip_prefix('"')?.split('"').next())
    {
        assert!(english.contains(&used), "{used}");
    }
}

/// Rewrites the readable events of each batch, and leaves the bytes and hashes.
fn reworded(lines: &[String], change: impl Fn(&mut serde_json::Map<String, Value>)) -> Vec<String> {
    let reword = |line: &String| {
        let mut line: Value = serde_json::from_str(line).unwrap();
        let events = line.get_mut("events").and_then(Value::as_array_mut).into_iter().flatten();
        events.for_each(|event| change(event.as_object_mut().unwrap()));
        format!("{line}\n")
    };
    lines.iter().map(reword).collect()
}

#[test]
fn an_export_from_before_an_optional_field_was_added_passes() {
    let lines = Journal::sold_out().lines();
    let older = reworded(&lines, |event| event.retain(|_, value| !value.is_null()));
    assert!(older.concat().len() < lines.concat().len());
    assert_eq!(report(&older).findings.count, 0);
}

#[test]
fn a_field_that_has_a_value_cannot_be_left_out_or_changed() {
    let lines = Journal::sold_out().lines();
    for key in ["until", "actor"] {
        names(&reworded(&lines, |event| drop(event.remove(key))), Kind::AlteredLine, "not those");
    }
    let blamed = reworded(&lines, |event| drop(event.insert("actor".into(), "shop".into())));
    names(&blamed, Kind::AlteredLine, "not those");
}
