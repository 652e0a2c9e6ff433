//! What a channel is given to send.

use std::sync::Arc;
use std::time::Duration;

use vez_config::Language;
use vez_core::{NoticeView, Topic};
use vez_engine::{Person, SaleHandle};

/// Makes a notice's message, just before each attempt, from its entry's person or its hold's buyer.
/// `None` means that there is nothing left to say.
pub type Composer =
    Arc<dyn Fn(&SaleHandle, &NoticeView, Option<Person>) -> Option<Message> + Send + Sync>;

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
    /// `None` for a trial.
    pub topic: Option<Topic>,
    pub to: Person,
    pub language: Language,
    pub subject: String,
    /// Whole, with the link.
    pub text: String,
    pub html: String,
    /// One sentence, without the link.
    pub short: String,
    pub url: String,
    pub unsubscribe_url: Option<String>,
    /// The same for all of one entry's messages, so that a later one replaces an earlier.
    pub thread: String,
    /// After this it is not worth delivering.
    pub time_left: Duration,
    pub shop: String,
    pub sale: String,
    pub item: String,
    pub quantity: u32,
    pub position: Option<u32>,
    pub deadline: Option<String>,
}
