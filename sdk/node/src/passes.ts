// Offline checks of passes.
import { decodeProtectedHeader, jwtVerify, type JWK } from "jose";
import { InvalidPassError, VezError } from "./errors.js";
import { Api, baseUrl } from "./http.js";
import type { Pass } from "./models.js";
import { checkOptions } from "./options.js";

/** Keeps made-up key ids from turning into a flood of requests. */
const REFETCH_AFTER_MS = 30_000;
const FETCH_TIMEOUT_MS = 5000;

export interface PassVerifierOptions {
  /** Where this server reaches Vez. */
  url: string;
  /** The passes' issuer, if that is not `url`. */
  publicUrl?: string | undefined;
  /** What `/.well-known/jwks.json` has. With it, nothing is fetched. */
  jwks?: { keys: object[] };
}

/** Checks passes with Vez's public keys. Keep one, since it caches them. */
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

  /** Rejects with an `InvalidPassError`, or a `VezError` if the keys cannot be fetched. */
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
