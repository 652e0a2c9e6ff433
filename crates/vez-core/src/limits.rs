//! Every limit that the rules impose, with its reason.

use vez_journal::{Priority, Span};

/// Every poll lists the items, so their number bounds its cost.
pub const MAX_ITEMS: usize = 1_000;

/// Items that were taken off a sale keep their index; this bounds what renaming can pile up.
pub const MAX_ITEMS_EVER: usize = 4_000;

/// Keeps sums of one item's units far from overflowing.
pub const MAX_STOCK: u32 = 1_000_000_000;

/// The largest `per_person`, which also bounds the index of wants by quantity.
pub const MAX_PER_PERSON: u32 = 1_000;

/// A place sits in one index for each item that it wants.
pub const MAX_WANTS: usize = 8;

/// Stops one buyer from flipping through the stock for the whole of a hold.
pub const MAX_SWAPS: u8 = 5;

/// Places in memory, ended ones included: about 3 GB.
pub const MAX_PLACES: u64 = 50_000_000;

/// Nobody joins past this rank. The rest are left for places and entries that go to the back.
pub const MAX_RANK: u32 = u32::MAX / 2;

/// More choosers than this for one unit would be a race rather than a line.
pub const MAX_CHOOSERS_PER_UNIT: u32 = 1_000;

/// The largest `bots.work`. It takes minutes on a cheap phone.
pub const MAX_WORK: u32 = 100_000;

/// If a shop's health were probed more often than this, the probe would itself be a load.
pub const FASTEST_PROBE: Span = Span(100);

/// The largest `max_delay`.
pub const MAX_DELAY: Span = Span::hours(1);

/// A busy network's proofs of work are at most this many times harder, since honest people share it.
pub const MAX_WORK_FACTOR: u32 = 8;

/// How often one place can move to another device.
pub const MAX_MOVES: u8 = 20;

/// Codes and registered details in one sale.
pub const MAX_INVITES: usize = 2_000_000;

/// How long the gate stays open after a purchase, for the shop's last pages.
pub const AFTER_PURCHASE: Span = Span::minutes(5);

/// However the shop's probe fails, turns go on at this percentage of `admit_rate`, since the fault
/// may be the probe's.
pub const SLOWEST_PERCENT: u8 = 5;

/// Entries in memory, ended ones included.
pub const MAX_ENTRIES: u64 = 10_000_000;

/// The most units that one entry waits for. Each size of party has a queue of its own.
pub const MAX_PARTY: u32 = 100;

/// The largest `max_misses`. Each miss takes a new rank.
pub const MAX_MISSES: u32 = 100;

/// Priorities run from minus this to this. Too many no-shows give the lowest.
pub const MAX_PRIORITY: Priority = 1_000;

/// How often visitors can have an entry's link sent again within [`RESEND_WINDOW`].
pub const MAX_RESENDS: u32 = 3;

pub const RESEND_WINDOW: Span = Span::hours(24);

/// How long an unconfirmed entry keeps its rank.
pub const CONFIRM_TIME: Span = Span::hours(24);

/// A notice that is still owed after this has failed, which bounds a dead channel's backlog.
pub const MAX_NOTICE_AGE: Span = Span::days(3);

/// Failed notices in memory. Past this the oldest go first.
pub const MAX_FAILED_NOTICES: u64 = 100_000;

/// Visitors' idempotency keys in memory. The shop's are accepted beyond this, so that a flood of
/// joins cannot block payments.
pub const MAX_KEYS: usize = 20_000_000;

/// In characters. A message to the line goes out with every poll.
pub const MAX_MESSAGE: usize = 280;

/// In bytes. Longer than any payment provider's ids.
pub const MAX_PAYMENT_REF: usize = 256;

/// More stray payments than this for one hold mean a fault in the shop.
pub const MAX_REFUNDS_PER_HOLD: usize = 100;

/// How long a repeated idempotency key has no new effect.
pub const KEEP_KEYS: Span = Span::hours(24);

/// As long as a key, whose repeat must find the place.
pub const KEEP_ENDED_PLACES: Span = KEEP_KEYS;

/// A plain waiting room may run for ever, and its ended places have nothing to show but why.
pub const KEEP_ENDED_VISITS: Span = Span::minutes(5);

/// Longer than a challenge or a link that moves a place is good for.
pub const KEEP_BRIEF_KEYS: Span = Span::minutes(12);

/// How long a hold that did not end in a sale stays confirmable. Sold holds are always kept.
pub const KEEP_ENDED_HOLDS: Span = Span::days(90);

/// As long as a hold, whose late payment looks for its entry.
pub const KEEP_ENDED_ENTRIES: Span = KEEP_ENDED_HOLDS;

/// How long a failed notice can be listed and sent again, from when it was owed.
pub const KEEP_FAILED_NOTICES: Span = Span::days(30);

/// The most records that timers may change in one step. Keeps a mass expiry from delaying
/// buyers who are checking out.
pub const MAX_TASKS_PER_STEP: usize = 2_048;
