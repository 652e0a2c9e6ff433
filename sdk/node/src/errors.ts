/**
 * A call was refused, or got no usable reply. Branch on `code`. Besides the API's codes there are
 * `unreachable`, with `status` 0, and `unexpected_reply`.
 */
export class VezError extends Error {
  override readonly name = "VezError";

  constructor(
    readonly status: number,
    readonly code: string,
    readonly detail: string,
    readonly field?: string,
    options?: ErrorOptions,
  ) {
    super(`${code}: ${detail}`, options);
  }
}

/** The pass is forged, has ended, or is for something else. */
export class InvalidPassError extends Error {
  override readonly name = "InvalidPassError";
}

/** The webhook is forged, stale or malformed. */
export class InvalidWebhookError extends Error {
  override readonly name = "InvalidWebhookError";
}

/** `vez send` did not send everything. `detail` is the end of its standard error. */
export class SendError extends Error {
  override readonly name = "SendError";
  /** `failed`: some items were not sent. `usage`: nothing was. `stopped`: it ended early, and can resume. */
  readonly reason: "failed" | "usage" | "stopped" | "crashed";

  /** `status` is -1 if a signal ended it. */
  constructor(
    readonly status: number,
    readonly detail: string,
  ) {
    const reason = REASONS.get(status) ?? "crashed";
    super(`vez send ended with status ${status} (${reason}): ${detail}`);
    this.reason = reason;
  }
}

const REASONS = new Map<number, SendError["reason"]>([
  [1, "failed"],
  [2, "usage"],
  [75, "stopped"],
]);

/** `paced` stopped before every item had a result. */
export class PacedError<Item = unknown> extends Error {
  override readonly name = "PacedError";

  constructor(
    /** `down`: the receiver accepts nothing. `unauthorized`: it refuses the credentials. `usage`: an option is wrong. */
    readonly reason: "down" | "unauthorized" | "usage" | "crashed",
    readonly detail: string,
    /** The items that were taken from the input and have no result, in their order. */
    readonly unfinished: Item[],
    /** How many items were taken from the input. */
    readonly taken: number,
    options?: ErrorOptions,
  ) {
    super(`paced stopped (${reason}): ${detail}`, options);
    // A log of this error should not print people's data.
    Object.defineProperty(this, "unfinished", { enumerable: false });
  }
}
