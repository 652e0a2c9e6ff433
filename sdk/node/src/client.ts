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

export interface ClientOptions {
  /** Where this server reaches Vez. */
  url: string;
  shopKey: string;
  /** Where visitors reach Vez, if that is not `url`. */
  publicUrl?: string | undefined;
  /** For each try. The default is 10 seconds. */
  timeoutMs?: number;
  /** Tries after the first. The default is 3. */
  retries?: number;
}

export interface CallOptions {
  /** The default is random, and the same in each of the call's tries. */
  idempotencyKey?: string;
}

/** Calls Vez with the shop key. A call rejects with a `VezError`, or a `TypeError` for an unknown option. */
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

  /** Reads a sale's public state. */
  async getSale(sale: string, options: NoOptions = {}): Promise<Sale> {
    checkOptions(options, []);
    return this.#api.call("GET", `/v1/sales/${segment(sale)}`);
  }

  /** Holds units with no place in line. */
  async createHold(sale: string, items: Items, options: CallOptions & { buyer?: Buyer } = {}): Promise<Hold> {
    checkOptions(options, ["buyer", "idempotencyKey"]);
    return this.#post(`/v1/sales/${segment(sale)}/holds`, { items, buyer: details(options.buyer) }, options);
  }

  /** Reads a hold. Check its `sale` and `state` before you fill a cart from it. */
  async getHold(hold: string, options: NoOptions = {}): Promise<Hold> {
    checkOptions(options, []);
    return this.#api.call("GET", `/v1/holds/${segment(hold)}`);
  }

  /** Extends a hold until its charge expires. Make no charge if this rejects. */
  async startPayment(hold: string, options: CallOptions & { expiresAt?: Date; buyer?: Buyer } = {}): Promise<Hold> {
    checkOptions(options, ["expiresAt", "buyer", "idempotencyKey"]);
    const body = { expires_at: options.expiresAt?.toISOString(), buyer: details(options.buyer) };
    return this.#post(`/v1/holds/${segment(hold)}/start-payment`, body, options);
  }

  /** Reports a payment, however late. Act on the `result`. */
  async confirm(hold: string, payment: string, options: CallOptions = {}): Promise<Confirmation> {
    checkOptions(options, ["idempotencyKey"]);
    return this.#post(`/v1/holds/${segment(hold)}/confirm`, { payment }, options);
  }

  /** Frees an open hold's units. */
  async release(hold: string, options: CallOptions = {}): Promise<Hold> {
    checkOptions(options, ["idempotencyKey"]);
    return this.#post(`/v1/holds/${segment(hold)}/release`, {}, options);
  }

  /** Frees sold units: those in `items`, or all that remain. */
  async cancel(hold: string, options: CallOptions & { items?: Items; noShow?: boolean } = {}): Promise<Hold> {
    checkOptions(options, ["items", "noShow", "idempotencyKey"]);
    return this.#post(`/v1/holds/${segment(hold)}/cancel`, { items: options.items, no_show: options.noShow }, options);
  }

  /** Puts someone on the waitlist. */
  async createEntry(sale: string, entry: NewEntry, options: CallOptions = {}): Promise<Entry> {
    checkOptions(entry, ENTRY_FIELDS, "entry field");
    checkOptions(options, ["idempotencyKey"]);
    return this.#post(`/v1/sales/${segment(sale)}/entries`, { ...entry, id: undefined }, options);
  }

  /** Adds new units. */
  async restock(sale: string, item: string, quantity: number, options: CallOptions = {}): Promise<Units> {
    checkOptions(options, ["idempotencyKey"]);
    return this.#post(`/v1/sales/${segment(sale)}/items/${segment(item)}/restock`, { quantity }, options);
  }

  /** Frees units that were sold before Vez. */
  async returnUnits(sale: string, item: string, quantity: number, options: CallOptions = {}): Promise<Units> {
    checkOptions(options, ["idempotencyKey"]);
    return this.#post(`/v1/sales/${segment(sale)}/items/${segment(item)}/return`, { quantity }, options);
  }

  /** Ends a place, so that the gate no longer admits it. */
  async revokePlace(sale: string, number: number, options: NoOptions = {}): Promise<Place> {
    checkOptions(options, []);
    return this.#api.call("DELETE", `/v1/sales/${segment(sale)}/places/${segment(String(number))}`);
  }

  /** Asks whether the pass's turn or hold is running now. Rejects with an `InvalidPassError` if not. */
  async verifyPass(token: string, sale: string, options: { kind?: "turn" | "hold" } = {}): Promise<Pass> {
    checkOptions(options, ["kind"]);
    const { valid, claims } = await this.#post<{ valid: boolean; claims?: Pass }>("/v1/passes/verify", { pass: token }, {});
    if (!valid || !claims) throw new InvalidPassError("the pass is forged or has ended");
    return requirePass(claims, sale, options.kind);
  }

  /** Vouches for a signed-in customer, in one sale or alias. It makes no request. */
  async signAccount(sale: string, account: string, options: { lifeSeconds?: number } = {}): Promise<string> {
    checkOptions(options, ["lifeSeconds"]);
    const { lifeSeconds = 3600 } = options;
    if (!account || Buffer.byteLength(account) > MAX_ACCOUNT_BYTES) throw new RangeError(`an account has 1 to ${MAX_ACCOUNT_BYTES} bytes`);
    if (!(lifeSeconds >= 1 && lifeSeconds <= MAX_ACCOUNT_LIFE_SECONDS)) throw new RangeError("an account's life is from a second to a day");
    const claims = { sub: account, aud: sale, exp: Math.floor(Date.now() / 1000 + lifeSeconds) };
    return new SignJWT(claims).setProtectedHeader({ alg: "HS256", typ: "JWT" }).sign(this.#accountKey);
  }

  /** The address of a sale's page. `accountToken` comes from `signAccount`. */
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
