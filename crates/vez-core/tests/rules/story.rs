//! A sale with a clock that jumps, and a journal that is checked when the story ends.

pub use vez_core::PlaceStatus::*;
pub use vez_core::*;

pub const START: Moment = Moment(1_800_000_000_000);

pub fn secs(seconds: u64) -> Span {
    Span::seconds(seconds)
}

pub fn per_second(count: u32) -> AdmitRate {
    AdmitRate::Fixed(Rate { count, per: secs(1) })
}

pub fn order(items: &[(&str, u32)]) -> RequestedItems {
    items.iter().map(|&(id, quantity)| (id.to_owned(), quantity)).collect()
}

pub fn key(key: u8, request: u8) -> Option<IdempotencyKey> {
    Some(IdempotencyKey { key: [key; 16], request: [request; 8] })
}

/// The defaults, but with no reveal delay and a rate too high to delay anyone.
pub fn settings(stock: &[(&str, u32)]) -> Settings {
    let mut settings = Settings::default();
    for &(id, stock) in stock {
        settings.items.push(ItemSettings {
            id: id.into(),
            name: id.into(),
            stock: Some(stock),
            ..ItemSettings::default()
        });
    }
    settings.line.reveal_delay = Span::ZERO;
    settings.line.admit_rate = per_second(10_000);
    settings
}

/// A lobby from the start, and the opening ten minutes later.
pub fn with_lobby(sale: &mut Settings) {
    (sale.lobby_opens_at, sale.opens_at) = (Some(START), Some(START + Span::minutes(10)));
}

pub struct Story {
    pub sale: Sale,
    pub now: Moment,
    pub journal: Vec<(Moment, EventBatch)>,
}

impl Story {
    pub fn new(stock: &[(&str, u32)], adjust: impl FnOnce(&mut Settings)) -> Self {
        let mut settings = settings(stock);
        adjust(&mut settings);
        let (sale, events) = Sale::create(START, settings, Span::ZERO, Seed([7; 32]));
        Self { sale, now: START, journal: vec![(START, events)] }
    }

    /// One item, "42".
    pub fn with_stock(stock: u32) -> Self {
        Self::new(&[("42", stock)], |_| {})
    }

    pub fn step<T>(&mut self, act: impl FnOnce(&mut Step) -> T) -> T {
        let mut step = self.sale.step(self.now);
        let result = act(&mut step);
        self.journal.push((self.now, step.finish()));
        result
    }

    pub fn keyed(
        &mut self,
        command: Command,
        key: Option<IdempotencyKey>,
    ) -> Result<Outcome, Refusal> {
        let result = self.step(|step| step.run(&command, key));
        self.passes(Span::ZERO);
        result
    }

    pub fn tries(&mut self, command: Command) -> Result<Outcome, Refusal> {
        self.keyed(command, None)
    }

    #[track_caller]
    pub fn does(&mut self, command: Command) -> Outcome {
        self.tries(command).unwrap()
    }

    /// Wakes the sale at each of its deadlines, as the engine's timer does.
    pub fn passes(&mut self, span: Span) {
        let end = self.now + span;
        while let Some(deadline) = self.sale.next_deadline().filter(|&at| at <= end) {
            self.now = self.now.max(deadline);
            self.step(|_| {});
            assert!(!self.journal.last().unwrap().1.is_empty(), "woken for nothing");
        }
        self.now = end;
    }

    /// Time passes while these places poll every second.
    pub fn passes_with(&mut self, span: Span, polling: &[Number]) {
        for _ in 0..span.0 / 1000 {
            self.passes(secs(1));
            self.hears(polling);
        }
    }

    pub fn hears(&mut self, places: &[Number]) {
        self.step(|step| step.hear(&places.iter().map(|place| place.0).collect()));
    }

    pub fn reconfigures(&mut self, adjust: impl FnOnce(&mut Settings)) -> Result<Outcome, Refusal> {
        let mut settings = self.sale.settings();
        adjust(&mut settings);
        self.tries(Command::Configure { settings: Box::new(settings) })
    }

    #[track_caller]
    pub fn joins(&mut self) -> Number {
        let Outcome::Joined(place) = self.does(Command::join()) else { panic!() };
        place
    }

    pub fn tries_joining(&mut self, credentials: JoinCredentials) -> Result<Outcome, Refusal> {
        self.tries(Command::Join { current: None, credentials: Some(Box::new(credentials)) })
    }

    #[track_caller]
    pub fn joins_with(&mut self, credentials: JoinCredentials) -> Number {
        match self.tries_joining(credentials) {
            Ok(Outcome::Joined(place)) => place,
            other => panic!("{other:?}"),
        }
    }

    pub fn crowd(&mut self, size: usize) -> Vec<Number> {
        (0..size).map(|_| self.joins()).collect()
    }

    pub fn tries_wanting(
        &mut self,
        place: Number,
        wants: &[&str],
        quantity: u32,
    ) -> Result<Outcome, Refusal> {
        let wants = wants.iter().map(|&id| id.to_owned()).collect();
        self.tries(Command::NameWants { place, wants, quantity })
    }

    #[track_caller]
    pub fn joins_wanting(&mut self, wants: &[&str]) -> Number {
        let place = self.joins();
        self.tries_wanting(place, wants, 1).unwrap();
        place
    }

    pub fn tries_holding(
        &mut self,
        place: Number,
        items: &[(&str, u32)],
    ) -> Result<Outcome, Refusal> {
        self.tries(Command::Hold { place, requested: order(items), max_amount: None })
    }

    #[track_caller]
    pub fn holds(&mut self, place: Number, item: &str) -> HoldNumber {
        let Ok(Outcome::Held(hold)) = self.tries_holding(place, &[(item, 1)]) else {
            panic!("no hold")
        };
        hold
    }

    /// Joins, and holds one "42".
    #[track_caller]
    pub fn newcomer_holds(&mut self) -> (Number, HoldNumber) {
        let place = self.joins();
        (place, self.holds(place, "42"))
    }

    pub fn shop_holds(
        &mut self,
        items: &[(&str, u32)],
        buyer: &[u8],
    ) -> Result<HoldNumber, Refusal> {
        let buyer = buyer.iter().map(|&person| PersonId([person; 16])).collect();
        let Outcome::Held(hold) =
            self.tries(Command::HoldDirect { requested: order(items), buyer })?
        else {
            panic!()
        };
        Ok(hold)
    }

    pub fn starts_payment(
        &mut self,
        hold: HoldNumber,
        expires_at: Option<Moment>,
    ) -> Result<Outcome, Refusal> {
        self.tries(Command::StartPayment { hold, expires_at, buyer: vec![] })
    }

    #[track_caller]
    pub fn pays(&mut self, hold: HoldNumber, payment: &str) -> Confirmation {
        let confirm = Command::Confirm { hold, payment: PaymentRef(payment.into()) };
        let Outcome::Confirmed(_, result) = self.does(confirm) else { panic!() };
        result
    }

    #[track_caller]
    pub fn buys(&mut self, place: Number, item: &str) -> HoldNumber {
        let hold = self.holds(place, item);
        assert_eq!(self.pays(hold, "paid"), Confirmation::Sold);
        hold
    }

    pub fn place(&self, place: Number) -> PlaceView {
        self.sale.place(self.now, place)
    }

    pub fn status(&self, place: Number) -> PlaceStatus {
        self.place(place).status
    }

    pub fn hold(&self, hold: HoldNumber) -> HoldView {
        self.sale.hold(hold).unwrap()
    }

    pub fn time_left(&self, hold: HoldNumber) -> Span {
        self.hold(hold).expires_at.unwrap().since(self.now)
    }

    pub fn count(&self, status: PlaceStatus) -> u64 {
        self.sale.stats().places.iter().find(|(counted, _)| *counted == status).unwrap().1
    }

    pub fn choosers(&self, among: &[Number]) -> Vec<Number> {
        among.iter().copied().filter(|&place| self.status(place) == Choosing).collect()
    }

    pub fn item(&self, id: &str) -> ItemView {
        self.sale.stats().items.into_iter().find(|item| item.label.id == id).unwrap()
    }

    /// Free, reserved, held, sold and deficit.
    pub fn units(&self, id: &str) -> [u32; 5] {
        let units = self.item(id).units;
        [units.free(), units.reserved, units.held, units.sold(), units.deficit()]
    }

    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.journal.iter().flat_map(|(_, events)| events.iter())
    }

    pub fn replayed(&self) -> Sale {
        let mut events = self.journal.iter().flat_map(|(at, events)| {
            let stored = EventBatch::from_bytes(&events.to_bytes()).unwrap();
            stored.into_iter().map(|event| (*at, event))
        });
        let (at, first) = events.next().unwrap();
        let mut sale = Sale::begin(at, &first).unwrap();
        events.for_each(|(at, event)| sale.apply(at, &event));
        sale
    }

    pub fn restarts_after(&mut self, downtime: Span) {
        self.sale = self.replayed();
        self.now = self.now + downtime;
        self.step(|step| step.account_for(downtime));
    }
}

/// Every story also checks that its journal and its snapshot rebuild the same sale.
impl Drop for Story {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert!(self.replayed() == self.sale, "the replay differs");
            let restored = Sale::restore(&self.sale.snapshot().into_bytes()).unwrap();
            assert!(restored == self.sale, "the snapshot differs");
        }
    }
}
