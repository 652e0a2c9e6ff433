// The API's resources, with the field names of the API. Times are RFC 3339.

/** One of the known strings, or another one, since a newer server may have more of them. */
type Open<Known extends string> = Known | (string & {});

/** Quantities by item id. */
export type Items = Record<string, number>;

/** A sale's public state. */
export interface Sale {
  /** The sale's id. */
  id: string;
  /** The name that visitors see. */
  title: string;
  /** Where the sale is in its schedule. */
  state: Open<"scheduled" | "lobby" | "open" | "paused" | "closed">;
  /** The number of places in the lobby, or in line and not yet reached. */
  waiting: number;
  /**
   * It is `available` if a unit is free, `all_held` if every unsold unit is in a turn, an offer or a hold, and
   * otherwise `sold_out`.
   */
  availability: Open<"available" | "all_held" | "sold_out">;
  /** When the sale opens, if it has such a time. */
  opens_at?: string | null;
  /** When the sale closes, if it has such a time. */
  closes_at?: string | null;
}

/**
 * Says who is buying. Every field is optional.
 *
 * Buyers with the same account, CPF, e-mail address or phone share one `per_person` limit. So send no placeholders,
 * such as a made-up phone number.
 */
export interface Buyer {
  /** Vez's id for the person. The SDK never sends it. */
  id?: string | null;
  /** Your own id for the customer. */
  account?: string | null;
  /** The person's name. Vez never compares names. */
  name?: string | null;
  /** An e-mail address. Its case does not matter. */
  email?: string | null;
  /** A phone number, best in E.164, such as `+5511987654321`. */
  phone?: string | null;
  /** A CPF, with or without punctuation. Vez refuses wrong check digits. */
  cpf?: string | null;
}

/** A set of units that are kept for one checkout. It is open while it is `held` or `paying`. */
export interface Hold {
  /** The hold's id. Your checkout gets it as `vez_hold`. */
  id: string;
  /** The id of its sale. */
  sale: string;
  /** How far the purchase has come. */
  state: Open<"held" | "paying" | "sold" | "lapsed" | "released" | "cancelled">;
  /** The quantities by item id, as first held. */
  items: Items;
  /** The quantities that were cancelled after the purchase. */
  cancelled_items: Items;
  /** Whether it was sold after it had lapsed or been released. */
  late: boolean;
  /** When it lapses. Only an open hold has this. */
  expires_at?: string | null;
  /** The signed proof of the hold. Only an open hold has this. */
  pass?: string | null;
  /** Where the buyer pays. Only an open hold has this. */
  checkout_url?: string | null;
  /** Where it came from: `line`, `waitlist` or `direct`. */
  source?: Open<"line" | "waitlist" | "direct">;
  /** The reference of the payment that bought it. */
  payment?: string | null;
  /** The person who is buying, if Vez knows. */
  buyer?: (Buyer & { id: string }) | null;
  /** The total to charge, in minor units of `currency`: 89990 is R$ 899,90. A sale without prices has none. */
  amount?: number | null;
  /** The currency's code, such as `BRL`. */
  currency?: string | null;
  /** The hold's tickets, once it is sold in a sale with tickets. */
  tickets?: Ticket[];
}

/** The ticket for one sold unit. */
export interface Ticket {
  /** The ticket's id. */
  id: string;
  /** The text of its QR code. Whoever has it can come in. */
  url: string;
  /** The id of its item. */
  item: string;
}

/** Says what a payment bought. */
export interface Confirmation {
  /**
   * What to do. For `sold`, ship the order if you have not. For `refund_required`, refund this payment if you have not.
   * For `cancelled`, this payment bought an order that was cancelled later, so do not ship.
   */
  result: Open<"sold" | "refund_required" | "cancelled">;
  /** The hold as it is now. */
  hold: Hold;
}

/** Someone to put on the waitlist. It needs `wants` or `items`, and `email` or `phone`. */
export interface NewEntry extends Buyer {
  /** A list of item ids, best first. */
  wants?: string[];
  /**
   * A mix: quantities by item id, which are all offered together. It cannot go with `wants`, `quantity` or
   * `min_quantity`.
   */
  items?: Items;
  /** The number of units wanted. The default is 1. */
  quantity?: number;
  /** The fewest units that would do. The default is `quantity`. */
  min_quantity?: number;
  /** The language of the messages, such as `pt-BR`. The default is the server's. */
  locale?: string;
  /** The device's token, for an `fcm` channel. */
  fcm_token?: string;
}

/** One person's spot on the waitlist. */
export interface Entry {
  /** The entry's id. */
  id: string;
  /** How far the entry has come. */
  state: Open<"waiting" | "offered" | "checkout" | "done" | "left" | "expired" | "closed">;
  /** The ids of the items that it would take, best first. */
  wants: string[];
  /** The number of units wanted. */
  quantity: number;
  /** The fewest units that would do. */
  min_quantity: number;
  /** The quantities by item id, only if it wants a mix of items together. */
  items?: Items;
  /**
   * Its position, from 1, among those who want its first choice. It has one only while it is `waiting`, and not before
   * a raffle's draw.
   */
  position?: number | null;
  /** The entry's credential. Only `createEntry` gives it. */
  token?: string | null;
  /** The address of the entry's page. Only `createEntry` gives it. */
  url?: string | null;
  /** Its offer, if it has one. */
  offer?: Offer | null;
  /** Its latest hold, in any state. */
  hold?: Hold | null;
}

/** A set of units that are reserved for an entry until a deadline. */
export interface Offer {
  /** The offer's id. */
  id: string;
  /** The quantities by item id. */
  items: Items;
  /** When the offer ends. It may move later until a message about the offer is delivered. */
  expires_at?: string | null;
}

/** Says where an item's units are. Always, `stock + deficit = free + reserved + held + sold`. */
export interface Units {
  /** The number of units ever put on sale, sold or not. */
  stock: number;
  /** The number that are not reserved, held or sold. */
  free: number;
  /** The number kept for turns and offers. */
  reserved: number;
  /** The number in open holds. */
  held: number;
  /** The number sold. */
  sold: number;
  /** The number that are missing after a forced cut of the stock. */
  deficit: number;
}

/** One visitor's spot in the line. */
export interface Place {
  /** The place's number. It counts from 1, and never changes. */
  number: number;
  /** The place's state, such as `left`. */
  state: string;
}

/** The claims of a pass, which is signed proof of a turn or a hold. */
export interface Pass {
  /** Vez's `public_url`, with no slash at the end. */
  iss: string;
  /** The sale's id. */
  aud: string;
  /** An opaque id of the place, the entry or the direct hold. */
  sub: string;
  /** An id that stays the same until the turn, the hold or its deadline changes. */
  jti: string;
  /** The deadline of the turn or hold, in seconds since 1970. */
  exp: number;
  /** What the pass proves: a turn or a hold. */
  kind: Open<"turn" | "hold">;
  /** The hold's id, only in a pass for a hold. */
  hold?: string | null;
  /** The hold's quantities by item id, only in a pass for a hold. */
  items?: Items | null;
}

/** A payment that must go back to the buyer. */
export interface Refund {
  /** The refund's id. */
  id: string;
  /** The id of the hold that was paid for. */
  hold: string;
  /** The payment's reference. */
  payment: string;
  /** When the refund became due. */
  required_at: string;
  /** Whether it is marked as done. */
  resolved: boolean;
}

/** What a webhook reports. Webhooks come at least once, and in no fixed order. */
export interface WebhookEvent {
  /** The webhook's id. A repeat has the same one. */
  id: string;
  /** What happened, such as `hold.lapsed`. */
  type: string;
  /** When it happened. */
  timestamp: string;
  /** The event's data. Which fields it has depends on `type`. */
  data: { sale?: string; hold?: Hold; entry?: Entry; offer?: Offer; refund?: Refund; [field: string]: unknown };
}

export {};
