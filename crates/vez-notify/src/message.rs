//! What a channel is given to send.

use std::time::Duration;

use async_trait::async_trait;
use vez_config::Language;
use vez_contact::Person;
use vez_core::{EntryView, NoticeView, Topic};
use vez_engine::{EngineError, SaleHandle};

/// What the sender needs from the application: people's details, texts and links.
#[async_trait]
pub trait Composer: Send + Sync {
    /// Returns the hold's buyer, or else the person of the entry or place.
    async fn person_in(&self, notice: &NoticeView) -> Result<Option<Person>, EngineError>;

    /// Makes a notice's message, just before each attempt. `None` if there is nothing left to say.
    fn compose(
        &self,
        sale: &SaleHandle,
        notice: &NoticeView,
        person: Option<Person>,
    ) -> Option<Message>;

    /// Applies `forget` to the entry's person.
    async fn forget_address(
        &self,
        sale: &SaleHandle,
        entry: &EntryView,
        forget: for<'a> fn(&'a mut Person),
    ) -> Result<(), EngineError>;
}

#[derive(Debug)]
pub enum Message {
    /// For a webhook or a broker.
    Event {
        id: String,
        topic: &'static str,
        json: String,
    },
    Letter(Box<Letter>),
}

/// A message to a person, in the forms that the various channels need.
#[derive(Debug)]
pub struct Letter {
    /// The same on every attempt.
    pub id: String,
    /// `None` for a test message from `vez channel test`.
    pub topic: Option<Topic>,
    pub to: Person,
    pub language: Language,
    pub subject: String,
    /// The full text, with the link.
    pub text: String,
    pub html: String,
    /// One sentence, without the link.
    pub short: String,
    pub url: String,
    pub unsubscribe_url: Option<String>,
    /// The same for all of one entry's messages, so that a later one replaces an earlier.
    pub thread: String,
    /// After this time the message is not worth delivering.
    pub time_left: Duration,
    pub shop: String,
    pub sale: String,
    pub item: String,
    pub quantity: u32,
    pub position: Option<u32>,
    pub deadline: Option<String>,
    /// The sale's `offer_time`, which is how long a party has to show up.
    pub minutes: u64,
}
