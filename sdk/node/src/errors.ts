/** Says that a call was refused, or got no usable reply. Branch on `code`. */
export class VezError extends Error {
  override readonly name = "VezError";

  constructor(
    /** The HTTP status, or 0 if no reply came. */
    readonly status: number,
    /**
     * One of the API's error codes, or one of the SDK's two. `unreachable` means that no reply came, so the call may
     * have taken effect. `unexpected_reply` means that the reply was not Vez's, such as a proxy's error page.
     */
    readonly code: string,
    /** An explanation for people. Its wording may change. */
    readonly detail: string,
    /** The request's field that is at fault, if there is one. */
    readonly field?: string,
    options?: ErrorOptions,
  ) {
    super(`${code}: ${detail}`, options);
  }
}

/** Says that a pass is forged, has ended, or is for another sale or of another kind. */
export class InvalidPassError extends Error {
  override readonly name = "InvalidPassError";
}

/** Says that a webhook is forged or malformed, or that its timestamp is too far from now. */
export class InvalidWebhookError extends Error {
  override readonly name = "InvalidWebhookError";
}

/**
 * Says that `vez send` did not send every item. Its `reason` is one of these:
 *
 * - `failed` (exit status 1): some items are `failed` or `unknown`, or the state file could not be written.
 * - `usage` (2): an option is wrong, and nothing was sent.
 * - `stopped` (75): it stopped early. If `args` has `--state`, send the same items again to resume.
 * - `crashed`: any other exit status.
 */
export class SendError extends Error {
  override readonly name = "SendError";
  /** What the exit status means. */
  readonly reason: "failed" | "usage" | "stopped" | "crashed";

  /** `status` is -1 if a signal ended it. */
  constructor(
    /** The command's exit status, or -1 if a signal ended it. */
    readonly status: number,
    /** The end of the command's standard error. */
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

/**
 * Says that `paced` ended before every item had a result. Its `reason` is one of these:
 *
 * - `down`: the receiver accepted nothing for `giveUpAfter`.
 * - `unauthorized`: the receiver keeps refusing the credentials.
 * - `usage`: an option is wrong, and nothing was sent.
 * - `crashed`: the command ended by surprise. Calls that were running may have arrived.
 *
 * For an array, what is left is `[...error.unfinished, ...items.slice(error.taken)]`.
 */
export class PacedError<Item = unknown> extends Error {
  override readonly name = "PacedError";

  constructor(
    /** Why the run ended. */
    readonly reason: "down" | "unauthorized" | "usage" | "crashed",
    /** An explanation for people. */
    readonly detail: string,
    /** The items that were taken and got no result, in their order. Some of them may have been tried. */
    readonly unfinished: Item[],
    /** The number of items that were taken from the input. */
    readonly taken: number,
    options?: ErrorOptions,
  ) {
    super(`paced stopped (${reason}): ${detail}`, options);
    // A log of this error should not print people's data.
    Object.defineProperty(this, "unfinished", { enumerable: false });
  }
}
