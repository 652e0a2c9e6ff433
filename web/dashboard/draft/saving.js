// Saving a draft while it is typed.
/** @import { ShownDraft } from "./kinds.js" */
import { call } from "../lib/api.js";
import { draftPath } from "./kinds.js";

/** The pause in typing after which the draft is saved. */
const PAUSE_MS = 500;
const RETRY_MS = 3_000;

/**
 * @param {ShownDraft} draft As it was opened. @param {() => object} changes A merge patch on that.
 * @param {{saved: (draft: ShownDraft) => void, state: (state: "saving" | "saved" | "failed", error?: unknown) => void}} tell
 * @param {AbortSignal} signal
 */
export function autosave({ id, kind, settings }, changes, tell, signal) {
  const typed = () => JSON.stringify(merged(settings, changes()));
  let [stored, timer, isStopped] = [typed(), 0, false];
  /** Saves never overlap, so an old one cannot land after a newer one. */
  let last = Promise.resolve();
  const isUnsaved = () => !isStopped && typed() !== stored;

  async function send() {
    clearTimeout(timer);
    if (signal.aborted) return;
    try {
      while (isUnsaved()) {
        const text = typed();
        // If the answer is lost, nobody knows what the server has.
        stored = "";
        const draft = await call("PUT", draftPath(id), { body: { kind, settings: JSON.parse(text) } });
        stored = text;
        tell.saved(draft);
      }
      tell.state("saved");
    } catch (error) {
      tell.state("failed", error);
      timer = setTimeout(saveQuietly, RETRY_MS);
      throw error;
    }
  }

  const save = () => (last = last.then(send, send));
  const saveQuietly = () => save().catch(() => {});

  return {
    save,
    isUnsaved,
    edited() {
      if (!isUnsaved()) return;
      tell.state("saving");
      clearTimeout(timer);
      timer = setTimeout(saveQuietly, PAUSE_MS);
    },
    /** Runs what removes the draft, which a later save would bring back. @param {() => Promise<unknown>} remove */
    async endWith(remove) {
      isStopped = true;
      await last.catch(() => {});
      await remove().catch((error) => {
        isStopped = false;
        throw error;
      });
    },
  };
}

/** Applies a JSON Merge Patch. @param {any} target @param {any} patch @returns {any} */
function merged(target, patch) {
  const isObject = (/** @type {unknown} */ value) => typeof value === "object" && value !== null && !Array.isArray(value);
  if (!isObject(patch)) return patch;
  const result = { ...(isObject(target) && target) };
  for (const [key, value] of Object.entries(patch)) result[key] = value === null ? undefined : merged(result[key], value);
  return result;
}
