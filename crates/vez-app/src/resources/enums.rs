//! The API's names for the core's enums.

/// Declares an enum of the API that mirrors one of the core, so the wire names stay in this crate.
macro_rules! mirror {
    ($(#[$meta:meta])* $name:ident from $core:ident: $($variant:ident),*) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, utoipa::ToSchema)]
        #[serde(rename_all = "snake_case")]
        pub enum $name { $($variant),* }

        impl From<vez_core::$core> for $name {
            fn from(value: vez_core::$core) -> Self {
                match value { $(vez_core::$core::$variant => Self::$variant),* }
            }
        }
    };
}

mirror!(
    /// Why the next person has no turn at this moment. With `nobody`, nothing is in anyone's way.
    Brake from Bottleneck: NoLine, NotOpen, Closed, Paused, Nobody, NoInvites, MaxActive, Stock, Waitlist, RevealDelay, Health, Rate
);

mirror!(EntryState from EntryStatus: Waiting, Offered, Checkout, Seated, Done, Left, Expired, Closed);

mirror!(
    /// `next`: its units are reserved, and it is called after `call_delay`. `calling`: its message is
    /// on the way. `to_call`: no message reaches it, so the host must call it.
    PartyState from PartyStatus: Waiting, Late, Next, Calling, ToCall, Called, Seated, Done, NoShow, Left, Removed, Closed
);

mirror!(PlaceState from PlaceStatus: Lobby, Waiting, Standby, Choosing, Checkout, Done, Waitlisted, Left, Expired, Closed);

mirror!(HoldState from HoldStatus: Held, Paying, Sold, Lapsed, Released, Cancelled);

mirror!(SaleState from SaleState: Scheduled, Lobby, Open, Paused, Closed);

mirror!(
    /// With `all_held`, a checkout that comes to nothing will free a unit.
    Availability from Availability: Available, AllHeld, SoldOut
);

mirror!(
    /// With `unknown` it may have arrived. With `stale` it was owed for three days.
    Reason from FailureKind: BadAddress, Rejected, GaveUp, Unknown, Stale, Flood, Capped, Abroad
);

mirror!(PaymentResult from Confirmation: Sold, RefundRequired, Cancelled);
mirror!(RefundCause from RefundReason: AlreadyPaid, TooLate, WrongAmount, Cancelled, AtProvider, Chargeback);
