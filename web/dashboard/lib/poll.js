// Keeping a view fresh.
import { isForbidden } from "./api.js";

/**
 * Runs `work` now, and again `everyMs` after each run while the tab is visible. Runs never overlap, so
 * an old reply cannot overwrite a newer one. Gives a function that asks for a run at once.
 * After a refusal of access, it runs again only when asked, or when the tab is shown again.
 * @param {AbortSignal} signal Ends it.
 * @param {number} everyMs
 * @param {() => Promise<void>} work
 * @param {(error: unknown) => void} report Told of each failure, and given null after each success.
 */
export function poll(signal, everyMs, work, report) {
  let last = Promise.resolve();
  let timer = 0;
  const runIfVisible = () => document.hidden || run();

  function run() {
    last = last.then(async () => {
      clearTimeout(timer);
      if (signal.aborted) return;
      const error = await work().then(() => null, (failure) => failure);
      report(error);
      if (!isForbidden(error)) timer = setTimeout(runIfVisible, everyMs);
    });
    return last;
  }

  document.addEventListener("visibilitychange", runIfVisible, { signal });
  void run();
  return run;
}
