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
    /// Why the next person has no turn at this moment.
    ///
    /// - `no_line`: The sale has no line.
    /// - `not_open`: The sale has not opened.
    /// - `closed`: The sale has closed.
    /// - `paused`: The sale is paused.
    /// - `nobody`: Nobody who could take a turn is waiting for one.
    /// - `no_invites`: Nobody is waiting, and no invite has a use left.
    /// - `max_active`: Turns and open holds have reached `max_active`.
    /// - `stock`: No unit is free for them.
    /// - `waitlist`: An entry with a better rank is served first.
    /// - `reveal_delay`: The first place is still in its `reveal_delay`.
    /// - `health`: The pace is lowered, because the shop is slow or failing.
    /// - `rate`: The next turn waits for `admit_rate`.
    Brake from Bottleneck: NoLine, NotOpen, Closed, Paused, Nobody, NoInvites, MaxActive, Stock, Waitlist, RevealDelay, Health, Rate
);

mirror!(
    /// Where an entry on the waitlist stands.
    ///
    /// - `waiting`: It has no offer.
    /// - `offered`: It has an offer.
    /// - `checkout`: It accepted an offer, and has an open hold.
    /// - `seated`: Its party is using a reusable unit.
    /// - `done`: It bought, or its party has finished.
    /// - `left`: It left or was removed, its hold was released, or it was a person's second entry
    ///   in a raffle.
    /// - `expired`: It had its last miss, or was not confirmed in time.
    /// - `closed`: The sale closed first.
    EntryState from EntryStatus: Waiting, Offered, Checkout, Seated, Done, Left, Expired, Closed
);

mirror!(
    /// `next`: its units are reserved, and it is called after `call_delay`. `calling`: its message is
    /// on the way. `to_call`: no message reaches it, so the host must call it.
    PartyState from PartyStatus: Waiting, Late, Next, Calling, ToCall, Called, Seated, Done, NoShow, Left, Removed, Closed
);

mirror!(
    /// Where a place in the line stands.
    ///
    /// - `lobby`: It joined before the opening, which is still to come.
    /// - `waiting`: The line has not reached it.
    /// - `standby`: The line has reached it, and it keeps its rank until it can have a turn.
    /// - `choosing`: It has a turn.
    /// - `checkout`: It has an open hold.
    /// - `done`: It bought.
    /// - `waitlisted`: It became an entry.
    /// - `left`: It left, its hold was released, the shop ended it, or its person was erased. Or
    ///   its e-mail address had another place, or had reached `per_person`.
    /// - `expired`: It was silent for `place_ttl`, its turn ran out, or its hold lapsed for good.
    /// - `closed`: The line ended first.
    PlaceState from PlaceStatus: Lobby, Waiting, Standby, Choosing, Checkout, Done, Waitlisted, Left, Expired, Closed
);

mirror!(
    /// Where a hold stands. It is open while it is `held` or `paying`.
    ///
    /// - `held`: Its units are set aside, and payment has not started.
    /// - `paying`: Payment has started.
    /// - `sold`: A payment bought it.
    /// - `lapsed`: Its time ran out. A late payment may still buy it.
    /// - `released`: It was given up, or swapped for other items. A late payment may still buy it.
    /// - `cancelled`: It was sold, and then wholly cancelled.
    HoldState from HoldStatus: Held, Paying, Sold, Lapsed, Released, Cancelled
);

mirror!(
    /// Where a sale stands.
    ///
    /// - `scheduled`: Its lobby or its opening is still to come.
    /// - `lobby`: People may join, and nobody has a turn before `opens_at`.
    /// - `open`: It gives turns and offers.
    /// - `paused`: People may join and checkouts go on, but it gives no turns or offers.
    /// - `closed`: It has ended. Running checkouts may finish.
    SaleState from SaleState: Scheduled, Lobby, Open, Paused, Closed
);

mirror!(
    /// Whether anything can still be bought.
    ///
    /// - `available`: A unit is free.
    /// - `all_held`: The unsold units are all in turns, offers and holds. One comes free if its
    ///   checkout comes to nothing.
    /// - `sold_out`: No unit is left.
    Availability from Availability: Available, AllHeld, SoldOut
);

mirror!(
    /// Why a notice failed.
    ///
    /// - `bad_address`: The address does not exist, or has opted out.
    /// - `rejected`: The receiver kept refusing it, or RabbitMQ had no queue for it.
    /// - `gave_up`: Every attempt failed.
    /// - `unknown`: It may have arrived.
    /// - `stale`: It was owed for three days.
    /// - `flood`: The address has had its share of messages.
    /// - `capped`: A limit of `paid_messages` was reached.
    /// - `abroad`: The phone is outside `paid_messages.countries`.
    Reason from FailureKind: BadAddress, Rejected, GaveUp, Unknown, Stale, Flood, Capped, Abroad
);

mirror!(
    /// What became of a payment.
    ///
    /// - `sold`: It bought the hold.
    /// - `refund_required`: It bought nothing, so give the money back.
    /// - `cancelled`: It bought the hold, which has since been cancelled.
    PaymentResult from Confirmation: Sold, RefundRequired, Cancelled
);

mirror!(
    /// Why money goes back.
    ///
    /// - `already_paid`: Another payment had bought the hold.
    /// - `too_late`: The hold had ended, and the buyer could not have its units again.
    /// - `wrong_amount`: The payment was not the order's total, or was in another currency.
    /// - `cancelled`: The order was cancelled, whole or in part.
    /// - `at_provider`: The shop made this refund at the provider, and not through Vez.
    /// - `chargeback`: A dispute took the money back.
    RefundCause from RefundReason: AlreadyPaid, TooLate, WrongAmount, Cancelled, AtProvider, Chargeback
);
