// The shop's calls, and the accounts that it signs.
import { createHash } from "node:crypto";
import { SignJWT } from "jose";
import { InvalidPassError } from "./errors.js";
import { Api, baseUrl, segment } from "./http.js";
import type { Buyer, Confirmation, Entry, Hold, Items, NewEntry, Pass, Place, Sale, Units } from "./models.js";
import { checkOptions, type NoOptions } from "./options.js";
import { requirePass } from "./passes.js";

// Vez refuses an account beyond these.
const MAX_ACCOUNT_BYTES = 254;
const MAX_ACCOUNT_LIFE_SECONDS = 86_400;

const BUYER_FIELDS = ["account", "name", "email", "phone", "cpf", "id"] as const;
const ENTRY_FIELDS = ["wants", "items", "quantity", "min_quantity", "locale", "fcm_token", ...BUYER_FIELDS] as const;

/** The options of `Client`. */
export interface ClientOptions {
  /** Where your server reaches Vez. It may have a path prefix. */
  url: string;
  /** The server's `VEZ_SHOP_KEY`. */
  shopKey: string;
  /** Where visitors reach Vez, if that is not `url`. `pageUrl` starts with it. */
  publicUrl?: string | undefined;
  /** The time limit of each try. The default is 10 seconds. */
  timeoutMs?: number;
  /** The number of tries after the first. The default is 3. */
  retries?: number;
}

/** The options of a call that changes something. */
export interface CallOptions {
  /**
   * The call's `Idempotency-Key`. For a day, a repeat with the same key changes nothing. The default is a random key,
   * which is the same in all the tries of the call.
   */
  idempotencyKey?: string;
}

/**
 * Calls Vez with the shop key.
 *
 * A call is tried again after a timeout, a lost connection, or status 429, 502, 503 or 504. The client first waits for
 * `Retry-After`, and then a short random time that grows with each try. If `Retry-After` is over 30 seconds, the call
 * fails at once.
 *
 * All the tries of one POST have the same `Idempotency-Key`, so they take effect once. The key is random. Give your own
 * as `idempotencyKey` if your program may repeat the call itself.
 *
 * A call that fails rejects with a `VezError`. An unknown option or field is a `TypeError`. The constructor also throws
 * one for a malformed URL or key.
 */
export class Client {
  readonly #api: Api;
  readonly #publicUrl: string;
  readonly #accountKey: Uint8Array;

  constructor(options: ClientOptions) {
    checkOptions(options, ["url", "shopKey", "publicUrl", "timeoutMs", "retries"]);
    const { url, shopKey, publicUrl, timeoutMs = 10_000, retries = 3 } = options;
    if (!shopKey) throw new TypeError("the shop key is empty");
    // With a line break left from a file, calls would work and every signed account would be refused.
    if (/[^!-~]/.test(shopKey)) throw new TypeError("the shop key must be printable ASCII with no spaces");
    this.#api = new Api(url, shopKey, timeoutMs, retries);
    this.#publicUrl = baseUrl(publicUrl || url);
    this.#accountKey = createHash("sha256").update(shopKey).digest();
  }

  /**
   * Reads a sale's public state.
   *
   * It calls `GET /v1/sales/{sale}`.
   */
  async getSale(sale: string, options: NoOptions = {}): Promise<Sale> {
    checkOptions(options, []);
    return this.#api.call("GET", `/v1/sales/${segment(sale)}`);
  }

  /**
   * Holds units for a buyer who has no place in line, as for a sale at the counter.
   *
   * `items` has the quantities by item id. `buyer` is optional. With it, the hold counts towards that person's
   * `per_person`. The hold gets all its units or none, and only units that nobody in the line or on the waitlist could
   * take. With too few, the error's code is `out_of_stock`.
   *
   * It calls `POST /v1/sales/{sale}/holds`. To repeat it safely, give your own idempotency key.
   */
  async createHold(sale: string, items: Items, options: CallOptions & { buyer?: Buyer } = {}): Promise<Hold> {
    checkOptions(options, ["buyer", "idempotencyKey"]);
    return this.#post(`/v1/sales/${segment(sale)}/holds`, { items, buyer: details(options.buyer) }, options);
  }

  /**
   * Reads a hold by its id.
   *
   * Before you fill a cart from it, check that its `sale` is one that you expect, and that its `state` is `held` or
   * `paying`.
   *
   * It calls `GET /v1/holds/{id}`.
   */
  async getHold(hold: string, options: NoOptions = {}): Promise<Hold> {
    checkOptions(options, []);
    return this.#api.call("GET", `/v1/holds/${segment(hold)}`);
  }

  /**
   * Fixes a hold's items, and extends the hold once, until its charge expires.
   *
   * Call it before you make the charge, and make no charge if it fails. The error's code is then usually `hold_lapsed`,
   * `already_sold` or `limit_reached`.
   *
   * `expiresAt` is when the charge expires. Without it, the hold gets the sale's `payment_time` more. Vez cuts a time
   * beyond `max_payment_time` short with no error, so read `expires_at` in the result. `buyer` says who pays, for
   * `per_person`.
   *
   * It calls `POST /v1/holds/{id}/start-payment`.
   */
  async startPayment(hold: string, options: CallOptions & { expiresAt?: Date; buyer?: Buyer } = {}): Promise<Hold> {
    checkOptions(options, ["expiresAt", "buyer", "idempotencyKey"]);
    const body = { expires_at: options.expiresAt?.toISOString(), buyer: details(options.buyer) };
    return this.#post(`/v1/holds/${segment(hold)}/start-payment`, body, options);
  }

  /**
   * Reports a payment. Call it for every payment, however late.
   *
   * `payment` is your provider's reference. It stays in the journal, so it must not be personal data.
   *
   * A payment that bought nothing is not an error, so act on the `result`. If the call fails, fail your provider's
   * webhook too, so that it comes again. A repeat is safe.
   *
   * It calls `POST /v1/holds/{id}/confirm`.
   */
  async confirm(hold: string, payment: string, options: CallOptions = {}): Promise<Confirmation> {
    checkOptions(options, ["idempotencyKey"]);
    return this.#post(`/v1/holds/${segment(hold)}/confirm`, { payment }, options);
  }

  /**
   * Frees the units of an open hold, and ends its place or entry.
   *
   * On a hold that is not `held` or `paying` it changes nothing, and the result shows the state.
   *
   * It calls `POST /v1/holds/{id}/release`.
   */
  async release(hold: string, options: CallOptions = {}): Promise<Hold> {
    checkOptions(options, ["idempotencyKey"]);
    return this.#post(`/v1/holds/${segment(hold)}/release`, {}, options);
  }

  /**
   * Frees the units of a sold hold: those in `items`, or else all that remain.
   *
   * The hold stays `sold` until nothing remains. `noShow` counts the cancellation against the buyer. For a hold that
   * was never sold, the error's code is `not_sold`.
   *
   * It calls `POST /v1/holds/{id}/cancel`. To repeat a partial cancellation safely, give your own idempotency key.
   */
  async cancel(hold: string, options: CallOptions & { items?: Items; noShow?: boolean } = {}): Promise<Hold> {
    checkOptions(options, ["items", "noShow", "idempotencyKey"]);
    return this.#post(`/v1/holds/${segment(hold)}/cancel`, { items: options.items, no_show: options.noShow }, options);
  }

  /**
   * Puts someone on the waitlist.
   *
   * Keep the result's `token` and `url` if you need them, since only this call gives them.
   *
   * It calls `POST /v1/sales/{sale}/entries`.
   */
  async createEntry(sale: string, entry: NewEntry, options: CallOptions = {}): Promise<Entry> {
    checkOptions(entry, ENTRY_FIELDS, "entry field");
    checkOptions(options, ["idempotencyKey"]);
    return this.#post(`/v1/sales/${segment(sale)}/entries`, { ...entry, id: undefined }, options);
  }

  /**
   * Adds new units to an item's stock. They go to the line and the waitlist at once.
   *
   * It calls `POST /v1/sales/{sale}/items/{item}/restock`. To repeat it safely, give your own idempotency key.
   */
  async restock(sale: string, item: string, quantity: number, options: CallOptions = {}): Promise<Units> {
    checkOptions(options, ["idempotencyKey"]);
    return this.#post(`/v1/sales/${segment(sale)}/items/${segment(item)}/restock`, { quantity }, options);
  }

  /**
   * Frees units that were sold before Vez, as declared in the item's `sold` setting.
   *
   * For units that were sold through Vez, call `cancel` on their hold.
   *
   * It calls `POST /v1/sales/{sale}/items/{item}/return`. To repeat it safely, give your own idempotency key.
   */
  async returnUnits(sale: string, item: string, quantity: number, options: CallOptions = {}): Promise<Units> {
    checkOptions(options, ["idempotencyKey"]);
    return this.#post(`/v1/sales/${segment(sale)}/items/${segment(item)}/return`, { quantity }, options);
  }

  /**
   * Ends a place and releases its open hold, so that the gate no longer admits it.
   *
   * `number` is the `place` of an `Admission`.
   *
   * It calls `DELETE /v1/sales/{sale}/places/{number}`.
   */
  async revokePlace(sale: string, number: number, options: NoOptions = {}): Promise<Place> {
    checkOptions(options, []);
    return this.#api.call("DELETE", `/v1/sales/${segment(sale)}/places/${segment(String(number))}`);
  }

  /**
   * Asks Vez whether a pass's turn or hold is running now, whatever its expiry says.
   *
   * The pass must be for `sale`, which is an id and not an alias. If you give `kind`, the pass must be of that kind.
   * Any other pass is rejected with an `InvalidPassError`. To check passes offline, use `PassVerifier`.
   *
   * It calls `POST /v1/passes/verify`.
   */
  async verifyPass(token: string, sale: string, options: { kind?: "turn" | "hold" } = {}): Promise<Pass> {
    checkOptions(options, ["kind"]);
    const { valid, claims } = await this.#post<{ valid: boolean; claims?: Pass }>("/v1/passes/verify", { pass: token }, {});
    if (!valid || !claims) throw new InvalidPassError("the pass is forged or has ended");
    return requirePass(claims, sale, options.kind);
  }

  /**
   * Makes a token that vouches for a signed-in customer. It makes no request.
   *
   * A sale with `identity: [account]` sends visitors to its `account_url`. Sign the customer in there, and send them
   * back with this token through `pageUrl`. In the API, the token is the `account` of a join.
   *
   * - `sale` is the id or alias of the one sale that accepts the token.
   * - `account` is your own id for the customer. It has 1 to 254 bytes.
   * - `lifeSeconds` is how long the token lasts, from a second to a day. The default is an hour.
   *
   * A value outside these limits is a `RangeError`. The token is an HS256 JWT with the claims `sub`, `aud` and `exp`.
   * Its key is the SHA-256 of the shop key.
   */
  async signAccount(sale: string, account: string, options: { lifeSeconds?: number } = {}): Promise<string> {
    checkOptions(options, ["lifeSeconds"]);
    const { lifeSeconds = 3600 } = options;
    if (!account || Buffer.byteLength(account) > MAX_ACCOUNT_BYTES) throw new RangeError(`an account has 1 to ${MAX_ACCOUNT_BYTES} bytes`);
    if (!(lifeSeconds >= 1 && lifeSeconds <= MAX_ACCOUNT_LIFE_SECONDS)) throw new RangeError("an account's life is from a second to a day");
    const claims = { sub: account, aud: sale, exp: Math.floor(Date.now() / 1000 + lifeSeconds) };
    return new SignJWT(claims).setProtectedHeader({ alg: "HS256", typ: "JWT" }).sign(this.#accountKey);
  }

  /**
   * Gives the address of a sale's page, as visitors reach it. It makes no request.
   *
   * `accountToken` comes from `signAccount`. `returnTo` is where the visitor goes at their turn, and `invite` is an
   * invite code. If those two came in the query of your `account_url`, hand them back here.
   */
  pageUrl(sale: string, options: { accountToken?: string | undefined; returnTo?: string | undefined; invite?: string | undefined } = {}): string {
    checkOptions(options, ["accountToken", "returnTo", "invite"]);
    const fields = Object.entries({ account: options.accountToken, return_to: options.returnTo, invite: options.invite });
    const query = fields.flatMap(([name, value]) => (value ? `${name}=${encodeURIComponent(value)}` : [])).join("&");
    return `${this.#publicUrl}/s/${segment(sale)}${query && "?"}${query}`;
  }

  #post<T>(path: string, body: object, { idempotencyKey }: CallOptions): Promise<T> {
    return this.#api.call("POST", path, body, idempotencyKey);
  }
}

/** Drops the `id` of a buyer that was read from a hold, which Vez would refuse. */
function details(buyer: Buyer | undefined): Buyer | undefined {
  if (buyer) checkOptions(buyer, BUYER_FIELDS, "buyer field");
  return buyer && { account: buyer.account, name: buyer.name, email: buyer.email, phone: buyer.phone, cpf: buyer.cpf };
}
