// The API's resources, with the field names of the API. Times are RFC 3339.

/** A newer server may have more values than these. */
type Open<Known extends string> = Known | (string & {});

/** Quantities by item id. */
export type Items = Record<string, number>;

/** A sale's public state. */
export interface Sale {
  id: string;
  title: string;
  state: Open<"scheduled" | "lobby" | "open" | "paused" | "closed">;
  waiting: number;
  availability: Open<"available" | "all_held" | "sold_out">;
  opens_at?: string | null;
  closes_at?: string | null;
}

/** Who is buying, for `per_person`. */
export interface Buyer {
  /** Vez gives it, and it is never sent. */
  id?: string | null;
  account?: string | null;
  name?: string | null;
  email?: string | null;
  phone?: string | null;
  cpf?: string | null;
}

/** Units set aside. */
export interface Hold {
  id: string;
  sale: string;
  state: Open<"held" | "paying" | "sold" | "lapsed" | "released" | "cancelled">;
  items: Items;
  cancelled_items: Items;
  late: boolean;
  expires_at?: string | null;
  pass?: string | null;
  checkout_url?: string | null;
  source?: Open<"line" | "waitlist" | "direct">;
  payment?: string | null;
  buyer?: (Buyer & { id: string }) | null;
  /** The total to charge, in minor units of `currency`. */
  amount?: number | null;
  currency?: string | null;
  tickets?: Ticket[];
}

/** One sold unit. `url` is the text of its QR code. */
export interface Ticket {
  id: string;
  url: string;
  item: string;
}

/** What a payment bought. */
export interface Confirmation {
  result: Open<"sold" | "refund_required" | "cancelled">;
  hold: Hold;
}

/** Someone to put on the waitlist. It needs `wants` or `items`, and `email` or `phone`. */
export interface NewEntry extends Buyer {
  wants?: string[];
  /** A mix: all of these, offered together. */
  items?: Items;
  quantity?: number;
  min_quantity?: number;
  locale?: string;
  fcm_token?: string;
}

/** Someone on the waitlist. `token` and `url` come only when it is made. */
export interface Entry {
  id: string;
  state: Open<"waiting" | "offered" | "checkout" | "done" | "left" | "expired" | "closed">;
  wants: string[];
  quantity: number;
  min_quantity: number;
  /** Only if it wants a mix. */
  items?: Items;
  position?: number | null;
  token?: string | null;
  url?: string | null;
  offer?: Offer | null;
  hold?: Hold | null;
}

/** Units reserved for an entry. */
export interface Offer {
  id: string;
  items: Items;
  expires_at?: string | null;
}

/** Where an item's stock is. */
export interface Units {
  stock: number;
  free: number;
  reserved: number;
  held: number;
  sold: number;
  deficit: number;
}

/** A place in line. */
export interface Place {
  number: number;
  state: string;
}

/** A pass's claims. `hold` and `items` come with the `kind` hold. */
export interface Pass {
  iss: string;
  aud: string;
  sub: string;
  jti: string;
  exp: number;
  kind: Open<"turn" | "hold">;
  hold?: string | null;
  items?: Items | null;
}

/** A payment that bought nothing. */
export interface Refund {
  id: string;
  hold: string;
  payment: string;
  required_at: string;
  resolved: boolean;
}

/** A webhook. A repeat has the same `id`. */
export interface WebhookEvent {
  id: string;
  type: string;
  timestamp: string;
  data: { sale?: string; hold?: Hold; entry?: Entry; offer?: Offer; refund?: Refund; [field: string]: unknown };
}

export {};
