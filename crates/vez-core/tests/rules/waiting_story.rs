//! The waitlist helpers of `Story`. Each person id is made from one byte.

use crate::story::*;

pub fn mins(minutes: u64) -> Span {
    Span::minutes(minutes)
}

pub fn application(person: u8, wants: &[&str], quantity: u32) -> Application {
    Application {
        people: vec![PersonId([person; 16])],
        wish: Wish::any_of(wants.iter().map(|&id| id.to_owned()).collect(), quantity),
        reach: Reach::from_iter([Medium::Email]),
        ..Application::default()
    }
}

pub fn down_to(fewest: u32, mut application: Application) -> Application {
    if let Wish::AnyOf { min_quantity, .. } = &mut application.wish {
        *min_quantity = Some(fewest);
    }
    application
}

impl Story {
    /// No line, and an item "42" whose units were all sold elsewhere.
    pub fn sold_out(adjust: impl FnOnce(&mut Settings)) -> Self {
        Self::new(&[("42", 1_000)], |sale| {
            (sale.items[0].sold, sale.line.enabled) = (1_000, false);
            adjust(sale);
        })
    }

    pub fn uses(&mut self, channels: &[(&str, Medium)]) {
        let channel =
            |&(name, medium): &(&str, Medium)| Channel { name: name.into(), medium, only: None };
        self.does(Command::UseChannels { channels: channels.iter().map(channel).collect() });
    }

    pub fn tries_entering(
        &mut self,
        place: Option<Number>,
        application: Application,
    ) -> Result<Outcome, Refusal> {
        self.tries(Command::Enter { place, application })
    }

    #[track_caller]
    pub fn enters_with(&mut self, place: Option<Number>, application: Application) -> EntryNumber {
        match self.tries_entering(place, application) {
            Ok(Outcome::Entered(entry)) => entry,
            other => panic!("{other:?}"),
        }
    }

    /// Waits for one "42".
    #[track_caller]
    pub fn enters(&mut self, person: u8) -> EntryNumber {
        self.enters_with(None, application(person, &["42"], 1))
    }

    pub fn list(&mut self, size: u8) -> Vec<EntryNumber> {
        (1..=size).map(|person| self.enters(person)).collect()
    }

    pub fn frees(&mut self, quantity: u32) {
        self.does(Command::Return { item: "42".into(), quantity });
    }

    pub fn entry(&self, entry: EntryNumber) -> EntryView {
        self.sale.entry(self.now, entry).unwrap()
    }

    pub fn offered(&self) -> Vec<EntryNumber> {
        let entries = self.sale.entries_behind(self.now, None);
        entries.filter(|entry| entry.offer.is_some()).map(|entry| entry.number).collect()
    }

    #[track_caller]
    pub fn offer_time_left(&self, entry: EntryNumber) -> Span {
        self.entry(entry).offer.unwrap().expires_at.since(self.now)
    }

    pub fn tries_accepting(&mut self, entry: EntryNumber, offer: u32) -> Result<Outcome, Refusal> {
        self.tries(Command::Accept {
            entry,
            offer: OfferNumber(offer),
            quantity: None,
            max_amount: None,
        })
    }

    #[track_caller]
    pub fn accepts(&mut self, entry: EntryNumber) -> HoldNumber {
        let offer = self.entry(entry).offer.unwrap().number;
        let Ok(Outcome::Held(hold)) = self.tries_accepting(entry, offer.0) else {
            panic!("no hold")
        };
        hold
    }

    #[track_caller]
    pub fn declines(&mut self, entry: EntryNumber, stay: bool) {
        let offer = self.entry(entry).offer.unwrap().number;
        self.does(Command::Decline { entry, offer, stay });
    }

    /// The notices that a channel owes, urgent notices first.
    pub fn owed(&self, channel: &str) -> Vec<NoticeView> {
        let numbers = [true, false]
            .into_iter()
            .flat_map(|urgent| self.sale.owed_from(channel, urgent, NoticeNumber(0)));
        numbers.map(|number| self.sale.notice(self.now, number).unwrap()).collect()
    }

    /// Reports `delivery` for every notice that a channel owes, and returns their topics.
    pub fn reports(&mut self, channel: &str, delivery: Delivery) -> Vec<&'static str> {
        let owed = self.owed(channel);
        for notice in &owed {
            self.does(Command::ReportNotice { notice: notice.number, delivery });
        }
        owed.iter().map(|notice| notice.topic.name()).collect()
    }

    pub fn sends(&mut self, channel: &str) -> Vec<&'static str> {
        self.reports(channel, Delivery::Sent)
    }
}
