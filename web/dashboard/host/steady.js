// Keeping a live list from moving under a finger.

/** After a touch or a scroll, news waits this long, since a tap often follows. */
const QUIET_MS = 600;

/** A lifted finger may go unreported, so news never waits longer than this. */
const MAX_HOLD_MS = 5_000;

/** A row that has just moved or changed ignores taps for this long. They were meant for what was there before. */
const SETTLING_MS = 450;

/** After a smaller move, a finger still lands on the same button. */
const MIN_MOVE_PX = 8;

/** Gives a function that calls `draw`: at once, or when the screen has been left alone. @param {() => void} draw @param {AbortSignal} signal */
export function whenStill(draw, signal) {
  let [busyUntil, timer] = [0, 0];
  let isDue = false;

  /** @param {boolean} [atOnce] */
  function request(atOnce) {
    clearTimeout(timer);
    const wait = atOnce ? 0 : busyUntil - performance.now();
    isDue = wait > 0;
    if (isDue) timer = setTimeout(() => request(), wait);
    else if (!signal.aborted) draw();
  }

  for (const [type, holdMs] of Object.entries({ pointerdown: MAX_HOLD_MS, pointerup: QUIET_MS, pointercancel: QUIET_MS, scroll: QUIET_MS })) {
    const hold = () => {
      busyUntil = performance.now() + holdMs;
      if (isDue) request();
    };
    addEventListener(type, hold, { signal, capture: true, passive: true });
  }
  return request;
}

/** Runs `draw`, and then makes the rows in `parent` that it has moved or added ignore taps for a moment. @param {Element} parent @param {() => void} draw */
export function settling(parent, draw) {
  const places = () => new Map([...parent.querySelectorAll("li")].map((row) => [row, row.getBoundingClientRect().top]));
  const before = places();
  draw();
  if (before.size === 0) return;
  for (const [row, top] of places()) if (Math.abs(top - (before.get(row) ?? Infinity)) > MIN_MOVE_PX) ignoreTaps(row);
}

/** For a moment. As an animation, it ends by itself and outlasts the next drawing. @param {Element} element */
export function ignoreTaps(element) {
  element.animate({ pointerEvents: ["none", "none"] }, SETTLING_MS);
}
