// The camera's pane at the door. It reports each code once for each time that it is shown.
import { h, redraw } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { watchCamera } from "./camera.js";

/** A code counts as shown anew after this long out of sight. Otherwise a ticket would be refused just after its own admission. */
const GONE_MS = 3_000;

/** @param {AbortSignal} signal @param {(text: string) => boolean} shown Gives false if it cannot take a code now. */
export function scanner(signal, shown) {
  const video = h("video", { playsinline: true, "aria-hidden": "true" });
  video.muted = true;
  const note = h("p", { role: "status" }, t("door.camera_off"));
  /** When each code that was reported was last in sight. @type {Map<string, number>} */
  const inSight = new Map();
  /** @type {AbortController | undefined} */
  let running;
  let isWanted = false;

  /** @param {string} text */
  function seen(text) {
    const now = performance.now();
    if (text && (inSight.has(text) || shown(text))) inSight.set(text, now);
    for (const [known, at] of inSight) if (now - at > GONE_MS) inSight.delete(known);
  }

  async function run() {
    const own = (running = new AbortController());
    let words = "door.camera_off";
    redraw(note);
    await watchCamera(video, own.signal, seen).catch((error) => (words = troubleWith(error)));
    if (running !== own) return;
    running = undefined;
    redraw(note, t(words));
  }

  /** A phone takes the camera from a hidden page, so it starts again when the page is back. */
  function follow() {
    if (isWanted && !document.hidden && !signal.aborted) return void (running || run());
    running?.abort();
    running = undefined;
  }

  document.addEventListener("visibilitychange", follow, { signal });
  signal.addEventListener("abort", follow);
  return {
    element: h("div", { id: "camera" }, video, note),
    /** @param {boolean} isOn */
    turn(isOn) {
      isWanted = isOn;
      inSight.clear();
      follow();
    },
  };
}

/** @param {Error} error */
function troubleWith(error) {
  if (!isSecureContext) return "door.camera_https";
  return error.name === "NotAllowedError" ? "door.camera_denied" : "door.camera_failed";
}

/** Whether the camera would start without a question. Some browsers do not say. */
export async function mayUseCamera() {
  const status = await navigator.permissions?.query({ name: "camera" }).catch(() => undefined);
  return status?.state === "granted";
}
