// The parts of the API's replies that the dashboard reads. /openapi.json describes them in full.

/**
 * @typedef {object} Sale
 * @property {string} id
 * @property {string} title
 * @property {string} state
 * @property {string} availability
 * @property {number} waiting
 * @property {string | null} opens_at
 * @property {string | null} closes_at
 * @property {string | null} message
 * @property {boolean} [hosted] Its items are tables or rentals.
 * @property {string} [draw_at] Only in a raffle that is still to be drawn.
 * @property {string} [halted] In a list of sales; such a one has nothing else but its id.
 */

/** @typedef {{stock: number, free: number, reserved: number, held: number, sold: number, deficit: number}} Units */
/** @typedef {{code: string, quota: string | null}} Cause */
/** @typedef {{available: number, has_own_stock: boolean, unavailable: Cause | null, entries: number, price: number | null}} Supply */
/** @typedef {{name: string, state: string, size: number | null, until: string | null, taken: number}} LotFigures */
/** @typedef {{units: Units, items: string[], lots: LotFigures[]}} QuotaFigures */
/** @typedef {{count: number, mean: number, p50: number, p90: number, p99: number}} Seconds */
/** @typedef {{code: string, setting: string, channel: string | null, advice: string, since: string | null}} Alert */

/**
 * @typedef {object} Channel
 * @property {number} backlog
 * @property {number | null} backlog_seconds
 * @property {number} sent
 * @property {number} sent_last_minute
 * @property {number | null} error_rate
 * @property {number} bad_addresses
 */

/**
 * @typedef {object} Stats
 * @property {Sale} sale
 * @property {string} held_back_by
 * @property {Record<string, Units>} items
 * @property {Record<string, Supply>} supply
 * @property {Record<string, QuotaFigures>} quotas
 * @property {number} unsold
 * @property {number | null} admissions Null in a sale without tickets.
 * @property {number} unconfirmed
 * @property {Record<string, number>} places
 * @property {Record<string, number>} entries
 * @property {number} joins
 * @property {number} turns
 * @property {number} unreachable
 * @property {{owed: number, failed: number}} notices
 * @property {number} active
 * @property {number} turns_per_minute
 * @property {number} health_percent
 * @property {boolean} unreconciled
 * @property {{share: number | null}} abandonment
 * @property {{whole: Seconds | null, before_payment: Seconds | null, by_position: {first: number, last: number | null, whole: Seconds}[]}} checkout
 * @property {number} oversold
 * @property {{made: number, acceptance: number | null, time_to_decide: Seconds | null, fill_rate: number | null, suggested_offer_seconds: number | null}} offers
 * @property {Record<string, Channel>} channels
 * @property {Alert[]} alerts
 * @property {Takings | null} money
 */

/** @typedef {{currency: string} & Record<"orders" | "revenue" | "refunds_due" | "refunded" | "to_check" | "refunds_to_make" | "without_charge", number>} Takings */
/** @typedef {{currency: string} & Record<"received" | "orders" | "refunded" | "refunds_due" | "sold_by_shop", number>} AuditedMoney */

/** @typedef {"in_line" | "choosing" | "checkout" | "sold" | "waitlist" | "joins" | "turns"} Measure */
/** @typedef {{at: string} & Record<Measure, number>} Sample */
/** @typedef {{id: string, name?: string, stock?: number, sold?: number, price?: string, reusable?: boolean, seats?: number, use_time?: string}} Item */
/** @typedef {"tables" | "rentals"} Hosting */
/** @typedef {{name: string, size?: number, until?: string, prices: Record<string, string>}} Lot */
/** @typedef {{id: string, size: number, items: string[], lots?: Lot[]}} Quota */
/** @typedef {{label: string, options?: string[], optional?: boolean}} Question */

/**
 * @typedef {object} Settings
 * @property {Item[]} items
 * @property {Quota[]} [quotas]
 * @property {false | {admit_rate: string, max_active: number}} line
 * @property {false | {offer_time: string, draw_at?: string}} waitlist
 * @property {string} time_zone
 * @property {string} [currency]
 * @property {string} [checkout_url]
 * @property {boolean} [invite_only]
 */

/** @typedef {Record<"name" | "email" | "phone" | "cpf" | "account", string | null>} Details */

/**
 * @typedef {object} EntryFacts
 * @property {string} id
 * @property {string} sale
 * @property {string} state
 * @property {string[]} wants
 * @property {number} quantity
 * @property {number | null} [size] Of a party, for tables and rentals.
 * @property {Record<string, number>} [items] If it wants all of these together.
 * @property {Cause | null} waits_for
 * @property {number} priority
 * @property {number | null} position
 * @property {string | null} passed_over
 * @property {string} joined_at
 */

/** @typedef {EntryFacts & Details} Entry */
/** @typedef {{id: string, sale: string, state: string, items: Record<string, number>, payment: string | null}} Hold */
/** @typedef {{id: string, type: string, channel: string, timestamp: string, reason: string | null, code: number | null}} Notice */
/** @typedef {{line: number | null, text: string}} Remark */
/** @typedef {{added: number, skipped: number, offers: number, problem_count: number, problems: Remark[], note_count: number, notes: Remark[]}} ImportReport */
/** @typedef {{first: {at: string, text: string}[], count: number}} Sentences */

/** @typedef {Record<"postal_code" | "street" | "number" | "complement" | "district" | "city" | "state", string>} Address */

/**
 * @typedef {object} Refund
 * @property {string} id
 * @property {string} hold
 * @property {string} code
 * @property {string} payment
 * @property {string} required_at
 * @property {number | null} amount
 * @property {string | null} reason
 * @property {boolean} automatic
 * @property {boolean} resolved
 */

/** @typedef {{at: string, door: string | null}} Admission */
/** @typedef {{id: string, item: string, admissions: Admission[]}} Ticket */

/**
 * @typedef {object} OrderFacts
 * @property {string} code
 * @property {number | null} amount
 * @property {string | null} currency
 * @property {Record<string, number>} cancelled_items
 * @property {string | null} expires_at
 * @property {string | null} order_url
 * @property {Ticket[]} [tickets]
 * @property {Details & {address?: Address, answers?: Record<string, string>} | null} buyer
 */

/** @typedef {Hold & OrderFacts} TicketHold */
/** @typedef {{result: string, ticket: string, item: string, hold: TicketHold}} Checked */
/** @typedef {{state: string, made_at: string, paid_at: string | null, method: string | null, refunds: Refund[], hold: Hold & OrderFacts}} Order */
/** @typedef {{id: string, code: string, name: string | null}} Candidate */
/** @typedef {{line: number, text: string, amount: number | null, reference: string, reason: string, orders: Candidate[]}} Doubtful */
/** @typedef {Record<"credits" | "paid" | "to_refund" | "known" | "unrelated" | "doubtful_count", number> & {doubtful: Doubtful[]}} StatementReport */

/**
 * A sale that is on screen, as last read.
 * @typedef {object} Watched
 * @property {string} id
 * @property {string} path Of its routes in the API.
 * @property {Stats} stats
 * @property {Settings} settings
 * @property {() => Promise<void>} refresh Reads it all again, after a change.
 */

/**
 * One tab of a sale. `update` is called with each reading of the figures.
 * @typedef {{element: HTMLElement, update?: () => void | Promise<void>}} Tab
 */

export {};
