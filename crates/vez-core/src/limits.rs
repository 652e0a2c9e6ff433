//! Every limit that the rules impose, with its reason.

use vez_journal::{Priority, Span};

/// Every poll lists the items, so their number bounds its cost.
pub const MAX_ITEMS: usize = 1_000;

/// Removed items keep their index, so this limits the growth from renaming items.
pub const MAX_ITEMS_EVER: usize = 4_000;

/// Keeps sums of one item's units far from overflowing.
pub const MAX_STOCK: u32 = 1_000_000_000;

/// The largest `per_person`, which also bounds the index of wants by quantity.
pub const MAX_PER_PERSON: u32 = 1_000;

/// A place is in one index for each item that it wants.
pub const MAX_WANTS: usize = 8;

/// Stops one buyer from swapping items again and again during a hold.
pub const MAX_SWAPS: u8 = 5;

/// Places in memory, ended ones included: about 3 GB.
pub const MAX_PLACES: u64 = 50_000_000;

/// Joins are refused after this rank. Higher ranks are for places and entries that are sent back.
pub const MAX_RANK: u32 = u32::MAX / 2;

/// A checkpoint is one batch. While a room has more places, keys and invites, it is not archived.
pub const MAX_CHECKPOINT_RECORDS: u64 = 2_000_000;

/// More choosers than this for one unit would be a race rather than a line.
pub const MAX_CHOOSERS_PER_UNIT: u32 = 1_000;

/// The largest `bots.work`. It takes minutes on a cheap phone.
pub const MAX_WORK: u32 = 100_000;

/// More frequent health checks would themselves put load on the shop.
pub const FASTEST_PROBE: Span = Span(100);

/// The largest `max_delay`.
pub const MAX_DELAY: Span = Span::hours(1);

/// Limits how much harder a busy network's proofs of work get, as honest people share networks.
pub const MAX_WORK_FACTOR: u32 = 8;

/// How often one place can move to another device.
pub const MAX_MOVES: u8 = 20;

/// How often one place or entry can change, and how often each use of an invite code can be given
/// back. Each change is kept in the journal.
pub const MAX_CHANGES: u8 = 100;

/// How many unseen turns a place gets back. Each one keeps units from others while it runs.
pub const MAX_UNSEEN_TURNS: u8 = 3;
/// How many links one place can have sent, to its first e-mail address or to a corrected one.
pub const MAX_PLACE_LINKS: u8 = 6;
/// Codes and registered details in one sale.
pub const MAX_INVITES: usize = 2_000_000;

/// How long the gate stays open after a purchase, for the shop's last pages.
pub const AFTER_PURCHASE: Span = Span::minutes(5);

/// The lowest percentage of `admit_rate` while health checks fail. Turns never stop completely,
/// because the check itself may be broken.
pub const SLOWEST_PERCENT: u8 = 5;

/// Entries in memory, ended ones included.
pub const MAX_ENTRIES: u64 = 10_000_000;

/// The most units that one entry waits for. Each party size has its own queue.
pub const MAX_PARTY: u32 = 100;

/// The largest `max_misses`. Each miss takes a new rank.
pub const MAX_MISSES: u32 = 100;

/// Priorities range from `-MAX_PRIORITY` to `MAX_PRIORITY`. Too many no-shows give the lowest.
pub const MAX_PRIORITY: Priority = 1_000;

/// How often visitors can have an entry's link sent again within [`RESEND_WINDOW`].
pub const MAX_RESENDS: u32 = 3;

pub const RESEND_WINDOW: Span = Span::hours(24);

/// How often one entry's contacts can change. Each change sends a message.
pub const MAX_CONTACT_CHANGES: u8 = 5;
/// How long an unconfirmed entry keeps its rank, after its link was sent.
pub const CONFIRM_TIME: Span = Span::hours(24);

/// A notice that is still owed after this time fails. This limits a dead channel's backlog.
pub const MAX_NOTICE_AGE: Span = Span::days(3);

/// Failed notices in memory. Above this, the oldest are forgotten first.
pub const MAX_FAILED_NOTICES: u64 = 100_000;

/// Idempotency keys in memory. Above this, only visitors' keys are refused, so that a flood of
/// joins cannot block payments.
pub const MAX_KEYS: usize = 20_000_000;

/// A visitor's request that changes nothing uses up its key only while the sale has fewer keys than
/// these, and so many more for each place and entry.
pub const SPARE_KEYS: u64 = 10_000;
pub const KEYS_PER_VISITOR: u64 = 10;

/// In characters. The operator's message is sent with every poll.
pub const MAX_MESSAGE: usize = 280;

/// In bytes. Longer than any payment provider's ids.
pub const MAX_PAYMENT_REF: usize = 256;

/// More extra payments than this for one hold mean a fault in the shop.
pub const MAX_REFUNDS_PER_HOLD: usize = 100;

/// How long a repeated idempotency key has no new effect.
pub const KEEP_KEYS: Span = Span::hours(24);

/// The same as for keys, because a repeated request must still find its place.
pub const KEEP_ENDED_PLACES: Span = KEEP_KEYS;

/// A plain waiting room may run forever, and its ended places show only why they ended.
pub const KEEP_ENDED_VISITS: Span = Span::minutes(5);

/// Longer than the lifetime of a challenge, or of a link that moves a place.
pub const KEEP_BRIEF_KEYS: Span = Span::minutes(12);

/// How long a hold that did not end in a sale stays confirmable. Sold holds are always kept.
pub const KEEP_ENDED_HOLDS: Span = Span::days(90);

/// The same as for holds, because a late payment looks up the hold's entry.
pub const KEEP_ENDED_ENTRIES: Span = KEEP_ENDED_HOLDS;

/// How long a failed notice can be listed and sent again, counted from when it became owed.
pub const KEEP_FAILED_NOTICES: Span = Span::days(30);

/// The most records that timers may change in one step. Keeps a mass expiry from delaying
/// buyers who are checking out.
pub const MAX_TASKS_PER_STEP: usize = 2_048;

/// The rows or invites of an import that one step takes, for the same reason.
pub const IMPORT_PART: usize = MAX_TASKS_PER_STEP / 2;

/// An import whose next part does not come within this time is given up.
pub const KEEP_STAGED_IMPORT: Span = Span::minutes(10);

/// In hundredths: a hundred million. It keeps sums of money far from overflowing.
pub const MAX_PRICE: u64 = 10_000_000_000;

/// The shop's own questions in an order's form, which must stay short.
pub const MAX_QUESTIONS: usize = 10;

/// Each change of method or of details makes a new charge for the hold.
pub const MAX_CHARGES: usize = 10;

/// The largest `review_time`, and so the longest that a false "I have paid" keeps units.
pub const MAX_REVIEW_TIME: Span = Span::days(7);

/// The longest that a hold waits for a provider that does not answer.
pub const MAX_PROVIDER_WAIT: Span = Span::hours(1);

/// With `MAX_QUOTA_ITEMS`, this bounds the cost of finding out whether an item is available.
pub const MAX_QUOTAS: usize = 50;
/// The items that share one quota.
pub const MAX_QUOTA_ITEMS: usize = 50;
/// Removed quotas keep their index, as items do.
pub const MAX_QUOTAS_EVER: usize = 200;
/// The price lots of one quota.
pub const MAX_LOTS: usize = 50;
/// The different mixes of items that live entries want. Each has its own queue.
pub const MAX_MIXES: usize = 500;
/// Only a hold that the shop makes can have more units than this. The rest have no ticket.
pub const MAX_TICKETS: u16 = 1_000;

/// The kinds of reusable item in one sale. The host's screen shows them all, each with a quote.
pub const MAX_REUSABLE_ITEMS: usize = 20;
/// Reusable units in one sale. With `MAX_PARTIES`, this bounds the cost of a quote.
pub const MAX_REUSABLE_UNITS: u32 = 1_000;
/// Parties that wait or are seated. The host's screen lists them all.
pub const MAX_PARTIES: u64 = 500;
/// Guests are refused at this many live parties, so that the host can still add some.
pub const MAX_GUEST_PARTIES: u64 = 400;
/// Guests are refused after this many parties in one service. A summary reads them all.
pub const MAX_PARTIES_PER_SERVICE: u32 = 5_000;
/// The longest `use_time`, and the longest quote. A service lasts about a day at most.
pub const MAX_USE_TIME: Span = Span::hours(24);
/// How often one party can say that it is running late.
pub const MAX_LATES: u8 = 3;
/// How often one party's size can change. A change can cause another call.
pub const MAX_RESIZES: u8 = 10;
/// How long a party's name and phone are kept after it ends, unless `retention` is shorter.
pub const KEEP_GUEST_DETAILS: Span = Span::hours(24);
