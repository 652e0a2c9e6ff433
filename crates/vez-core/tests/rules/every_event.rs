//! One example of every event, in the order of `events.golden`.

use crate::story::*;

pub fn every_event() -> Vec<Event> {
    let mut full = settings(&[("42", 50)]);
    (full.title, full.description, full.image) =
        ("Tênis".into(), Some("d".into()), Some("i".into()));
    (full.opens_at, full.closes_at, full.checkout_url) =
        (Some(START), Some(START + secs(1)), Some("c".into()));
    full.brand = Brand {
        name: Some("n".into()),
        url: Some("u".into()),
        logo: Some("l".into()),
        color: Some([1, 2, 3]),
        background: Some([4, 5, 6]),
    };
    (full.notify, full.time_zone) = (Some(vec!["mail".into()]), "America/Sao_Paulo".into());
    (full.waitlist.quiet_hours, full.waitlist.leftovers) =
        (Some(TimeRange { from: 1, to: 2 }), Leftovers::Door);
    (full.lobby_opens_at, full.alias, full.account_url) =
        (Some(START), Some("a".into()), Some("u".into()));
    (full.identity.cpf, full.invite_only, full.bots.challenge) =
        (true, true, Challenge::ProofOfWork);
    full.line.health = Some(Health { url: "h".into(), every: secs(2), slow_after: secs(1) });
    (full.line.order, full.line.renew) = (LobbyOrder::Arrival, true);
    let line = |reveal, admit_rate, on_lapse| {
        let mut settings = settings(&[]);
        (settings.line.reveal, settings.line.admit_rate, settings.line.on_lapse) =
            (reveal, admit_rate, on_lapse);
        Event::Configured { settings: Shared::new(settings) }
    };
    let (place, rank, hold, item, until) = (Number(1), Rank(2), HoldNumber(3), ItemIndex(4), START);
    let (amount, items) = (ItemQuantity { item, quantity: 5 }, Items::from([(item, 5)]));
    let (places, payment) = (Numbers::from_iter([1, 70_000]), PaymentRef("pix".into()));
    let mut events = vec![
        Event::Created { settings: Shared::new(full), downtime: secs(1), secret: Seed([9; 32]) },
        line(Reveal::Turn, AdmitRate::Auto, OnLapse::Back),
        line(Reveal::Delay, per_second(1), OnLapse::Leave),
        Event::Paused,
        Event::Resumed,
        Event::Closed,
        Event::Outage { gap: secs(6), downtime: secs(7) },
        Event::KeysForgotten { count: 9 },
        Event::BriefKeysForgotten { count: 9 },
        Event::Joined { place, rank, ready_at: until, first_place: None },
        Event::WantsNamed {
            place,
            wants: Some(Wants { items: vec![item], quantity: 5, mix: None, size: None }),
        },
        Event::WantsNamed { place, wants: None },
        Event::Heard { places: places.clone() },
        Event::WentAway { places: places.clone() },
        Event::TurnGiven { place, until, reserved: Some(amount) },
        Event::TurnGiven { place, until, reserved: None },
        Event::Yielded { place, item },
        Event::YieldEnded { item },
        Event::SentBack { place, rank },
        Event::PlacesForgotten { places: places.clone() },
        Event::HoldMade {
            hold,
            source: Source::Line(place),
            items: items.clone(),
            until,
            replaces: Some(HoldNumber(2)),
            bill: None,
        },
        Event::HoldMade {
            hold,
            source: Source::Direct,
            items: items.clone(),
            until,
            replaces: None,
            bill: None,
        },
        Event::BuyerNamed { hold, buyer: vec![PersonId([7; 16])] },
        Event::PaymentStarted { hold, until, grace: secs(30) },
        Event::HoldLapsed { hold },
        Event::HoldReleased { hold },
        Event::HoldSold { hold, payment: payment.clone(), late: true },
        Event::HoldCancelled { hold, items, no_show: true },
        Event::RefundRequired { hold, payment, reason: None, amount: None },
        Event::RefundResolved { hold, index: 1 },
        Event::HoldsForgotten { holds: places },
        Event::Restocked { amount },
        Event::Returned { amount },
        Event::StockSet { item, stock: 8 },
    ];
    events.extend(
        [Phase::Scheduled, Phase::Open, Phase::Closed, Phase::Lobby]
            .map(|phase| Event::PhaseChanged { phase }),
    );
    events.extend(
        [PassReason::Away, PassReason::NoWantFree, PassReason::Delayed, PassReason::Unverified]
            .map(|reason| Event::Passed { place, reason }),
    );
    let endings = [
        Ending::Bought,
        Ending::Left,
        Ending::Silent,
        Ending::TurnOver,
        Ending::HoldLapsed,
        Ending::Closed,
        Ending::Waitlisted,
        Ending::Revoked,
        Ending::Duplicate,
    ];
    events.extend(
        endings.map(|ending| Event::PlacesEnded { places: Numbers::from_iter([1]), ending }),
    );
    let outcomes = [
        Outcome::Sale,
        Outcome::Item(item),
        Outcome::Joined(place),
        Outcome::Place(place),
        Outcome::Held(hold),
        Outcome::Hold(hold),
        Outcome::Entered(EntryNumber(6)),
        Outcome::Entry(EntryNumber(6)),
        Outcome::Counted(7),
    ];
    let confirmed = [Confirmation::Sold, Confirmation::RefundRequired, Confirmation::Cancelled]
        .map(|result| Outcome::Confirmed(hold, result));
    events.extend(
        outcomes
            .into_iter()
            .chain(confirmed)
            .map(|outcome| Event::KeyUsed { key: key(1, 2).unwrap(), outcome }),
    );
    events.extend(every_waitlist_event().into_iter().chain(every_notice_event()));
    events.extend(every_admission_event());
    let queue = Channel { name: "q".into(), medium: Medium::Queue, only: None };
    events.extend([Event::Recovered { skipped: 7 }, Event::ChannelsSet { channels: vec![queue] }]);
    let alerts = [
        Alert::Abandonment,
        Alert::CheckoutTime,
        Alert::Oversold,
        Alert::OfferTime,
        Alert::ChannelErrors(ChannelIndex(2)),
        Alert::ChannelBacklog(ChannelIndex(2)),
    ];
    let actions = [
        Action::PersonErased,
        Action::PersonExported,
        Action::EntriesExported,
        Action::EntriesRetried,
        Action::HoldHandled,
        Action::EntryAdded,
        Action::JournalExported,
    ];
    events.extend(alerts.map(|alert| Event::AlertRaised { alert }).into_iter().chain(actions.map(
        |action| Event::Noted {
            action,
            hold: (action == Action::HoldHandled).then_some(HoldNumber(3)),
        },
    )));
    let news = News { topic: Topic::AlertRaised, about: About::Alert(Alert::Oversold) };
    events.extend([
        Event::AlertCleared { alert: Alert::Oversold },
        Event::MessagePosted { text: Some("Olá".into()) },
        Event::NoticesOwed { first: NoticeNumber(9), news, channels: vec![] },
    ]);
    events.extend([RefundReason::AlreadyPaid, RefundReason::TooLate].map(|reason| {
        Event::RefundRequired {
            hold,
            payment: PaymentRef("a".into()),
            reason: Some(reason),
            amount: None,
        }
    }));
    events.extend(every_fairness_event());
    events.extend(every_order_event());
    events.extend(every_ticket_event());
    events.extend(every_party_event());
    events.push(Event::AlertRaised { alert: Alert::StoreNearlyFull });
    events.extend(every_crowd_event());
    events
}

fn every_crowd_event() -> Vec<Event> {
    let made = every_waitlist_event().into_iter().find_map(|event| match event {
        Event::EntryMade { party, priority, reach, .. } => {
            Some(ImportRow { party, priority, reach })
        }
        _ => None,
    });
    vec![
        Event::PlacesResting { places: Numbers::from_iter([1, 2]), until: START },
        Event::ImportStaged { part: 1, rows: Shared::new(Vec::from_iter(made)), is_last: true },
        Event::ImportDropped,
        Event::ImportPartAdded,
        Event::Checkpoint { room: Shared::new(checkpoint()) },
    ]
}

fn checkpoint() -> Checkpoint {
    let (later, invite) = (START + secs(1), InviteId([8; 16]));
    let details = KeptDetails {
        identity: Identity { people: vec![PersonId([1; 16])], ..Identity::default() },
        unverified: true,
        invite: Some(invite),
        delayed_until: Some(later),
        first_place: Some(Number(1)),
        unseen_turns: 2,
        links_sent: 3,
        address_version: 4,
        to_call: false,
    };
    let stages = [
        KeptStage::Waiting { ready_at: START, first_position: 7 },
        KeptStage::Standby,
        KeptStage::Inside { since: START, until: later },
        KeptStage::Ended { ending: Ending::Left, at: START },
    ];
    let places = (1..).zip(stages).map(|(number, stage)| KeptPlace {
        number: Number(number),
        rank: Rank(number + 1),
        stage,
        heard_at: START,
        away: true,
        moves: 9,
        details: (number == 1).then(|| Box::new(details.clone())),
    });
    let notice = KeptNotice {
        number: NoticeNumber(9),
        news: News { topic: Topic::OfferMade, about: About::Sale },
        channel: ChannelIndex(0),
        first_number: NoticeNumber(8),
        happened_at: START,
        owed_since: later,
        started: true,
        failure: Some(FailureKind::Stale.into()),
        urgent: false,
        tells_person: true,
    };
    let deliveries = KeptDeliveries {
        sent: 1,
        errors: 2,
        bad_addresses: 3,
        recent: [4, 5],
        withheld_at: Some(START),
    };
    Checkpoint {
        settings: Shared::new(settings(&[])),
        secret: Seed([7; 32]),
        draws_made: 1,
        latest_draw: Some(Draw { seed: Seed([6; 32]), first: Number(1), last: Number(2) }),
        downtime: secs(2),
        opened_at: START,
        paused: true,
        message: Some("Olá".into()),
        line: KeptLine {
            last_place: Number(4),
            last_rank: Rank(5),
            places: places.collect(),
            forgotten: [(Ending::TurnOver, 3)].into(),
            reached: 6,
            mean_turn: secs(3),
            percent: 50,
        },
        outbox: KeptOutbox {
            channels: vec![Channel { name: "c".into(), medium: Medium::Email, only: None }],
            listed: vec![ChannelIndex(0)],
            last_notice: NoticeNumber(10),
            notices: vec![notice],
        },
        keys: vec![(key(1, 2).unwrap(), Outcome::Joined(Number(1)), START)],
        invites: vec![(Invite { id: invite, uses: Some(3) }, 2, 1)],
        alerts: [(Alert::StoreNearlyFull, START)].into(),
        joins: 13,
        turns: 12,
        abandoned: 11,
        deliveries: [(ChannelIndex(0), deliveries)].into(),
    }
}

fn every_party_event() -> Vec<Event> {
    let (entry, item) = (EntryNumber(3), ItemIndex(4));
    let mut tables = settings(&[("a", 1)]);
    (tables.items[0].reusable, tables.items[0].seats, tables.items[0].use_time) =
        (true, Some(2), Some(secs(3)));
    (tables.waitlist.call_delay, tables.waitlist.late_time) = (secs(4), secs(5));
    tables.hours =
        Some(OpeningHours { tue: vec![TimeRange { from: 6, to: 7 }], ..Default::default() });
    let wants = Wants { items: vec![item], quantity: 1, mix: None, size: Some(5) };
    vec![
        Event::Configured { settings: Shared::new(tables) },
        Event::EntryWantsChanged { entry, wants, min_quantity: 1 },
        Event::OfferAssigned { entry, items: [(item, 2)].into() },
        Event::OfferEnded { entry, ending: OfferEnding::Withdrawn },
        Event::PartySeated { entry },
        Event::PartyLate { entry, until: START },
        Event::PartyQuoted { entry, call_at: START, by_host: true },
        Event::PartyRestored { entry, seated: true },
        Event::entry_ended(entry, EntryEnding::Served),
        Event::entry_ended(entry, EntryEnding::NoShow),
        Event::ServiceEnded,
    ]
}

fn every_ticket_event() -> Vec<Event> {
    let (item, entry, numbers) = (ItemIndex(4), EntryNumber(6), Numbers::from_iter([1, 9]));
    let (amount, more) =
        (ItemQuantity { item, quantity: 5 }, Some(Items::from([(ItemIndex(7), 1)])));
    let mut festival = settings(&[("a", 1)]);
    let lot = Lot {
        name: "l".into(),
        size: Some(2),
        until: Some(START),
        prices: [("a".into(), Price(3))].into(),
    };
    festival.quotas =
        vec![QuotaSettings { id: "q".into(), size: 9, items: vec!["a".into()], lots: vec![lot] }];
    (festival.items[0].stock, festival.tickets, festival.waitlist.draw_at) =
        (None, Some(false), Some(START));
    let wants = Wants {
        items: vec![item],
        quantity: 6,
        mix: Some(Box::new(amount.with(&more))),
        size: None,
    };
    let news =
        |topic| News { topic, about: About::offer(entry, OfferNumber(1), &amount.with(&more)) };
    let mut events = Vec::from([Topic::EntryDrawn, Topic::TurnNear].map(|topic| {
        Event::NoticesOwed { first: NoticeNumber(1), news: news(topic), channels: vec![] }
    }));
    events.extend([
        Event::Configured { settings: Shared::new(festival) },
        Event::EntryWantsChanged { entry, wants, min_quantity: 6 },
        Event::UnitsSaved { entry, amount, until: START, more: more.clone() },
        Event::OfferMade { entry, amount, quiet_until: None, more },
        Event::LobbyEnded { draw: None, to_call: Some(numbers.clone()) },
        Event::PlacesCalled { places: numbers.clone() },
        Event::LotChanged { lot: LotId { quota: QuotaIndex(1), index: 2 } },
        Event::EntriesDrawn {
            draw: Draw { seed: Seed([1; 32]), first: Number(1), last: Number(9) },
        },
        Event::DrawAnnounced { entries: numbers, through: entry },
        Event::TicketChecked {
            ticket: Ticket { hold: HoldNumber(3), item, unit: 1 },
            door: Some(QuotaIndex(1)),
            admitted: true,
        },
        Event::entry_ended(entry, EntryEnding::Duplicate),
    ]);
    events
}

fn every_order_event() -> Vec<Event> {
    let (hold, payment, item) = (HoldNumber(3), PaymentRef("pix".into()), ItemIndex(4));
    let mut priced = settings(&[("42", 1)]);
    (priced.currency, priced.items[0].price) = (Some(Currency::BRL), Some(Price(89_990)));
    (priced.fee, priced.shipping, priced.payments) =
        (Some(Price(1)), Some(Price(2)), Some(vec!["pix".into()]));
    (priced.checkout.review_time, priced.checkout.ask.address) = (secs(3), true);
    priced.checkout.questions =
        vec![Question { label: "l".into(), options: vec!["o".into()], optional: true }];
    let bill = Some(Box::new(Bill {
        currency: Currency::BRL,
        lines: vec![BillLine {
            item,
            quantity: 5,
            price: 89_990,
            lot: Some(LotId { quota: QuotaIndex(1), index: 2 }),
        }],
        fee: 1,
        shipping: 2,
    }));
    let only = Some(Topic::ALL[20..24].to_vec());
    let mut events = vec![
        Event::Configured { settings: Shared::new(priced) },
        Event::HoldMade {
            hold,
            source: Source::Direct,
            items: [(item, 5)].into(),
            until: START,
            replaces: None,
            bill,
        },
        Event::OrderPlaced { hold, record: PersonId([1; 16]), claims: vec![PersonId([2; 16])] },
        Event::ChargeCreated { hold, charge: 1, id: "i".into(), instructions: vec![7] },
        Event::ChargeClosed { hold, charge: 1 },
        Event::PaymentReceived { hold, payment: payment.clone(), charge: Some(1), amount: Some(9) },
        Event::PaymentTraced { hold, line: payment.clone() },
        Event::PaymentClaimed { hold },
        Event::ClaimRejected { hold },
        Event::RefundFailed { hold, index: 1 },
        Event::DeliveryMarked { hold, delivered: true },
        Event::Noted { action: Action::OrdersExported, hold: None },
        Event::ChannelsSet {
            channels: vec![Channel { name: "c".into(), medium: Medium::Email, only }],
        },
    ];
    events.extend([Way::PixKey, Way::Pix, Way::Card].map(|way| Event::ChargeOpened {
        hold,
        method: "m".into(),
        way,
    }));
    let reasons = [
        RefundReason::WrongAmount,
        RefundReason::Cancelled,
        RefundReason::AtProvider,
        RefundReason::Chargeback,
    ];
    events.extend(reasons.map(|reason| Event::RefundRequired {
        hold,
        payment: payment.clone(),
        reason: Some(reason),
        amount: Some(9),
    }));
    events
}

fn every_fairness_event() -> Vec<Event> {
    let (place, entry, item, rank) = (Number(2), EntryNumber(6), ItemIndex(4), Rank(2));
    let [email, phone, cpf] = [1, 2, 3].map(|person| Some(PersonId([person; 16])));
    let wants = Wants { items: vec![item], quantity: 5, mix: None, size: None };
    let party = Party {
        people: vec![],
        identity: vec![],
        wants: wants.clone(),
        min_quantity: 2,
        origin: Origin::Visitor,
        claims: Some(Box::new(Claims {
            email,
            phone,
            cpf,
            proved: Some(Contact::Phone),
            mailbox: None,
        })),
    };
    let alerts =
        [Alert::OffersWaiting, Alert::PaidMessages(ChannelIndex(2)), Alert::FileNotApplied];
    let failures = [FailureKind::Capped, FailureKind::Abroad].map(|kind| Event::NoticeReported {
        notice: NoticeNumber(9),
        delivery: Delivery::Failed(kind.into()),
    });
    let events = [
        Event::Joined { place, rank, ready_at: START, first_place: Some(Number(1)) },
        Event::Identified { place, identity: Identity { cpf, ..Identity::default() } },
        Event::TurnUnseen { place },
        Event::PlacesEnded { places: Numbers::from_iter([1]), ending: Ending::AtLimit },
        Event::EntrySentBack { entry, rank, missed: Some(item) },
        Event::ItemRenewed { item },
        Event::EntryWantsChanged { entry, wants, min_quantity: 2 },
        Event::EntryContactsChanged {
            entry,
            party,
            reach: Reach::default(),
            confirm_by: Some(START),
        },
        Event::ContactProved { entry, contact: Contact::Email },
        Event::Reseeded { secret: Seed([9; 32]) },
    ];
    events
        .into_iter()
        .chain(alerts.map(|alert| Event::AlertRaised { alert }))
        .chain(failures)
        .collect()
}

fn every_admission_event() -> Vec<Event> {
    let (place, until, invite) = (Number(1), START, InviteId([8; 16]));
    let [own, account, email] = [1, 2, 3].map(|person| PersonId([person; 16]));
    vec![
        Event::LobbyEnded {
            draw: Some(Draw { seed: Seed([9; 32]), first: place, last: Number(2) }),
            to_call: None,
        },
        Event::LobbyEnded { draw: None, to_call: None },
        Event::Delayed { place, delay: secs(30) },
        Event::DelaysServed { places: Numbers::from_iter([1]) },
        Event::Identified {
            place,
            identity: Identity {
                people: vec![own],
                account: Some(account),
                email: Some(email),
                cpf: None,
            },
        },
        Event::Verified { place },
        Event::PlaceMoved { place },
        Event::TurnRenewed { place, until },
        Event::Throttled { percent: 50 },
        Event::InvitesSet {
            invites: [Some(3), None].map(|uses| Invite { id: invite, uses }).to_vec(),
        },
        Event::InviteUsed { invite, place: Some(place) },
        Event::EntryDelayed { entry: EntryNumber(6), until },
    ]
}

fn every_waitlist_event() -> Vec<Event> {
    let (entry, rank, until, amount) =
        (EntryNumber(6), Rank(2), START, ItemQuantity { item: ItemIndex(4), quantity: 5 });
    let (entries, reach) =
        (Numbers::from_iter([6]), Reach::from_iter([Medium::Email, Medium::Fcm]));
    let mut events = vec![
        Event::EntryConfirmed { entry },
        Event::EntryPassedOver { entry },
        Event::EntryResumed { entry },
        Event::EntrySkipped { entry },
        Event::UnitsSaved { entry, amount, until, more: None },
        Event::SavingEnded { entry },
        Event::OfferMade { entry, amount, quiet_until: Some(until), more: None },
        Event::OfferSent { entry, length: secs(9), until },
        Event::OfferStarted { entry, until, remind_at: Some(until - secs(1)) },
        Event::OfferReminded { entry },
        Event::AcceptDeferred { entry, slot: until - secs(1), until },
        Event::HoldMade {
            hold: HoldNumber(3),
            source: Source::Waitlist(entry),
            items: Items::new(),
            until,
            replaces: None,
            bill: None,
        },
        Event::EntrySentBack { entry, rank, missed: None },
        Event::EntriesForgotten { entries: entries.clone() },
        Event::PrioritySet { entry, priority: -3, for_no_shows: true },
        Event::ReachChanged { entry, reach },
        Event::LinkResent { entry, by_operator: true },
    ];
    events.extend([Origin::Place(Number(1)), Origin::Visitor, Origin::Shop, Origin::Import].map(
        |origin| {
            let wants = Wants { items: vec![amount.item], quantity: 5, mix: None, size: None };
            let party = Party {
                identity: vec![PersonId([6; 16])],
                people: vec![PersonId([7; 16])],
                wants,
                min_quantity: 2,
                claims: None,
                origin,
            };
            Event::EntryMade { entry, party, rank, priority: 8, reach, confirm_by: Some(until) }
        },
    ));
    events.extend(
        [OfferEnding::Declined, OfferEnding::Missed, OfferEnding::Undelivered]
            .map(|ending| Event::OfferEnded { entry, ending }),
    );
    let endings = [
        EntryEnding::Bought,
        EntryEnding::Left,
        EntryEnding::Removed,
        EntryEnding::Misses,
        EntryEnding::Unconfirmed,
        EntryEnding::Closed,
    ];
    events.extend(endings.map(|ending| Event::EntriesEnded { entries: entries.clone(), ending }));
    events
}

fn every_notice_event() -> Vec<Event> {
    let (entry, hold, notice) = (EntryNumber(6), HoldNumber(3), NoticeNumber(9));
    let media = [
        Medium::Webhook,
        Medium::Email,
        Medium::Sms,
        Medium::WhatsApp,
        Medium::WebPush,
        Medium::Fcm,
    ];
    let only = |medium| (medium == Medium::Webhook).then(|| Topic::ALL[..20].to_vec());
    let mut events = vec![
        Event::ChannelsSet {
            channels: media
                .map(|medium| Channel { name: "c".into(), medium, only: only(medium) })
                .to_vec(),
        },
        Event::NoticeOwedAgain { failed: NoticeNumber(8), notice },
        Event::NoticesForgotten { notices: Numbers::from_iter([9]) },
    ];
    let abouts = [
        About::Sale,
        About::Entry(entry),
        About::Offer {
            entry,
            offer: OfferNumber(1),
            amount: ItemQuantity { item: ItemIndex(4), quantity: 5 },
            more: None,
        },
        About::Hold(hold),
        About::Cancellation { hold, items: Items::from([(ItemIndex(4), 5)]), no_show: true },
        About::Refund { hold, index: 1 },
        About::Resent(entry),
        About::Place(Number(1)),
    ];
    events.extend(abouts.map(|about| Event::NoticesOwed {
        first: notice,
        news: News { topic: Topic::OfferMade, about },
        channels: vec![ChannelIndex(2)],
    }));
    let kinds = [
        FailureKind::BadAddress,
        FailureKind::Rejected,
        FailureKind::GaveUp,
        FailureKind::Unknown,
        FailureKind::Stale,
        FailureKind::Flood,
    ];
    let deliveries = [Delivery::Sent, Delivery::Dropped, Delivery::Started, Delivery::NotArrived]
        .into_iter()
        .chain(kinds.map(|kind| Delivery::Failed(Failure { kind, code: Some(550) })));
    events.extend(deliveries.map(|delivery| Event::NoticeReported { notice, delivery }));
    events
}
