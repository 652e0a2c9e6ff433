//! The events of one step, as they are stored.
//!
//! The bytes begin with a CBOR array of events. From format 4, a second array follows: the format,
//! and who caused which events. Bytes after that are ignored.

use std::ops::Deref;

use minicbor::data::Type;
use minicbor::{Decoder, Encoder};

use crate::{Actor, DecodeError, Event, FIRST_FORMAT, FORMAT, Format};

#[derive(Clone, Debug, PartialEq)]
pub struct EventBatch {
    format: Format,
    events: Vec<Event>,
    /// Each actor with the index of its first event. Its events end where the next actor's begin.
    actors: Vec<(u32, Actor)>,
}

impl EventBatch {
    pub fn new(format: Format) -> Self {
        Self { format, events: Vec::new(), actors: Vec::new() }
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// # Panics
    ///
    /// If the batch's format has no such event. Storing it would stop older nodes.
    pub fn push(&mut self, actor: Actor, event: Event) {
        assert!(event.exists_in(self.format), "an event is too new for the store's format");
        if self.format > FIRST_FORMAT && self.actors.last().is_none_or(|&(_, last)| last != actor) {
            let index = u32::try_from(self.events.len()).expect("a step has a limit");
            self.actors.push((index, actor));
        }
        self.events.push(event);
    }

    pub fn with_actors(&self) -> impl Iterator<Item = (Option<Actor>, &Event)> {
        (0..).zip(&self.events).map(|(index, event)| {
            let begun = self.actors.partition_point(|&(first, _)| first <= index);
            (self.actors[..begun].last().map(|&(_, actor)| actor), event)
        })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        const INFALLIBLE: &str = "writing to a vector cannot fail";
        let mut encoder = Encoder::new(Vec::new());
        encoder.encode(&self.events).expect(INFALLIBLE);
        if self.format > FIRST_FORMAT {
            encoder.encode((self.format, &self.actors)).expect(INFALLIBLE);
        }
        encoder.into_writer()
    }

    /// Fails on a batch of a newer format, even if its events can be decoded. They may have fields
    /// that this version would drop.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        let mut decoder = Decoder::new(bytes);
        let mut batch = Self::from(decoder.decode::<Vec<Event>>()?);
        if matches!(decoder.datatype(), Ok(Type::Array)) {
            decoder.array()?;
            batch.format = decoder.u32()?;
            if batch.format > FORMAT {
                return Err(DecodeError::message(format!("it has format {}", batch.format)));
            }
            batch.actors = decoder.decode()?;
        }
        Ok(batch)
    }
}

/// A batch of the first format, which has no actors.
impl From<Vec<Event>> for EventBatch {
    fn from(events: Vec<Event>) -> Self {
        Self { events, ..Self::new(FIRST_FORMAT) }
    }
}

impl Deref for EventBatch {
    type Target = [Event];

    fn deref(&self) -> &[Event] {
        &self.events
    }
}

impl IntoIterator for EventBatch {
    type Item = Event;
    type IntoIter = std::vec::IntoIter<Event>;

    fn into_iter(self) -> Self::IntoIter {
        self.events.into_iter()
    }
}
