//! What events say about units and holds.

use std::collections::BTreeMap;

use minicbor::{Decode, Encode};
use serde::Serialize;

use crate::{EntryNumber, HoldNumber, ItemIndex, Number, export};

/// Quantities by item.
pub type Items = BTreeMap<ItemIndex, u32>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
pub struct ItemQuantity {
    #[n(0)]
    pub item: ItemIndex,
    #[n(1)]
    pub quantity: u32,
}

impl ItemQuantity {
    /// Events name an offer's first item by itself, and the other items of a mix as `more`.
    pub fn with(self, more: &Option<Items>) -> Items {
        let mut items = more.clone().unwrap_or_default();
        items.insert(self.item, self.quantity);
        items
    }

    /// The reverse of [`Self::with`].
    ///
    /// # Panics
    ///
    /// If there are no items.
    pub fn split(mut items: Items) -> (Self, Option<Items>) {
        let (item, quantity) = items.pop_first().expect("there is an item");
        (Self { item, quantity }, Some(items).filter(|more| !more.is_empty()))
    }
}

/// One unit of a sold hold, as shown at the door.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
#[rustfmt::skip]
pub struct Ticket {
    #[n(0)] pub hold: HoldNumber,
    #[n(1)] pub item: ItemIndex,
    /// Its position among the hold's units of that item, from 0.
    #[n(2)] pub unit: u16,
}

/// Who asked for a hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[cbor(flat)]
#[rustfmt::skip]
pub enum Source {
    #[n(0)] Line(#[n(0)] #[serde(serialize_with = "export::place")] Number),
    #[n(1)] Direct,
    #[n(2)] Waitlist(#[n(0)] #[serde(serialize_with = "export::entry")] EntryNumber),
}

/// Why money goes back to a buyer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode, Serialize)]
#[serde(rename_all = "snake_case")]
#[cbor(index_only)]
pub enum RefundReason {
    /// Another payment had bought the hold.
    #[n(0)]
    AlreadyPaid,
    /// The hold had ended, and the buyer could not have its units again.
    #[n(1)]
    TooLate,
    #[n(2)]
    WrongAmount,
    /// The order was cancelled, whole or in part.
    #[n(3)]
    Cancelled,
    /// The shop made this refund at the provider, and not through Vez.
    #[n(4)]
    AtProvider,
    #[n(5)]
    Chargeback,
}

impl RefundReason {
    /// Whether the payment had bought its hold. For the other reasons it bought nothing.
    pub fn undoes_a_purchase(self) -> bool {
        matches!(self, Self::Cancelled | Self::AtProvider | Self::Chargeback)
    }
}
