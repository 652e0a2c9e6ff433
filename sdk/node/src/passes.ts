// Offline checks of passes.
import { decodeProtectedHeader, jwtVerify, type JWK } from "jose";
import { InvalidPassError, VezError } from "./errors.js";
import { Api, baseUrl } from "./http.js";
import type { Pass } from "./models.js";
import { checkOptions } from "./options.js";

/** Keeps made-up key ids from turning into a flood of requests. */
const REFETCH_AFTER_MS = 30_000;
const FETCH_TIMEOUT_MS = 5000;

/** The options of `PassVerifier`. */
export interface PassVerifierOptions {
  /** Where your server reaches Vez. It may have a path prefix. */
  url: string;
  /** Where visitors reach Vez, if that is not `url`. It is the passes' issuer. */
  publicUrl?: string | undefined;
  /** The parsed content of `/.well-known/jwks.json`. With it, nothing is fetched. */
  jwks?: { keys: object[] };
}

/**
 * Checks passes offline, with Vez's public keys.
 *
 * Keep one verifier, since it caches the keys. It fetches them at its first use. It fetches them again when a pass
 * names an unknown key, at most every 30 seconds.
 */
export class PassVerifier {
  readonly #api: Api;
  readonly #issuer: string;
  #keys: Map<string | undefined, JWK>;
  #nextFetch: number;
  #fetching: Promise<void> | undefined;

  constructor(options: PassVerifierOptions) {
    checkOptions(options, ["url", "publicUrl", "jwks"]);
    const { url, publicUrl, jwks } = options;
    this.#api = new Api(url, undefined, FETCH_TIMEOUT_MS, 0);
    this.#issuer = baseUrl(publicUrl || url);
    this.#keys = byId(jwks?.keys ?? []);
    this.#nextFetch = jwks ? Infinity : -Infinity;
  }

  /**
   * Checks a pass's algorithm, signature, issuer, sale and expiry, and gives its claims.
   *
   * `sale` is the sale's id, not an alias. If you give `kind`, the pass must be of that kind.
   *
   * A signature proves only what was true when the pass was made. To learn whether the hold was released or paid since
   * then, use `Client.verifyPass`.
   *
   * It rejects with an `InvalidPassError` for a bad pass, and with a `VezError` if it has no keys and cannot fetch
   * them.
   */
  async verify(token: string, sale: string, options: { kind?: "turn" | "hold" } = {}): Promise<Pass> {
    checkOptions(options, ["kind"]);
    try {
      const key = await this.#key(decodeProtectedHeader(token).kid);
      const expected = { algorithms: ["EdDSA"], issuer: this.#issuer, requiredClaims: ["sub", "jti", "exp", "kind"] };
      return requirePass((await jwtVerify<Pass>(token, key, expected)).payload, sale, options.kind);
    } catch (cause) {
      if (cause instanceof VezError || cause instanceof InvalidPassError) throw cause;
      throw new InvalidPassError((cause as Error).message, { cause });
    }
  }

  async #key(id: string | undefined): Promise<JWK> {
    if (!this.#keys.has(id) && performance.now() >= this.#nextFetch) {
      await (this.#fetching ??= this.#fetch().finally(() => (this.#fetching = undefined)));
    }
    const key = this.#keys.get(id);
    if (!key) throw new InvalidPassError("the pass names an unknown key");
    return key;
  }

  async #fetch(): Promise<void> {
    try {
      const { keys } = await this.#api.call<{ keys?: unknown }>("GET", "/.well-known/jwks.json");
      if (!Array.isArray(keys)) throw new VezError(200, "unexpected_reply", "the reply has no keys");
      this.#keys = byId(keys);
    } catch (error) {
      if (!this.#keys.size) throw error;
    }
    this.#nextFetch = performance.now() + REFETCH_AFTER_MS;
  }
}

export function requirePass(claims: Pass, sale: string, kind: string | undefined): Pass {
  if (!sale || claims.aud !== sale) throw new InvalidPassError("the pass is for another sale");
  if (kind && claims.kind !== kind) throw new InvalidPassError(`the pass is not for a ${kind}`);
  return claims;
}

function byId(keys: JWK[]): Map<string | undefined, JWK> {
  // Copies, since jose freezes a key that it is given.
  return new Map(keys.filter((key) => key.crv === "Ed25519").map((key) => [key.kid, { ...key }]));
}
