//! The rows of an import, while they are staged in the journal.

use minicbor::{Decode, Encode};

use crate::{Party, Priority, Reach};

/// An entry that an import is about to make.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
#[rustfmt::skip]
pub struct ImportRow {
    #[n(0)] pub party: Party,
    #[n(1)] pub priority: Priority,
    #[n(2)] pub reach: Reach,
}
