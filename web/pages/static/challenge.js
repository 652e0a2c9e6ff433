// @ts-check
// Answers the sale's challenge while the page waits, and holds a form back until the answer is ready.
(() => {
  "use strict";

  /**
   * @typedef {{nonce: string, salt: string, cost: number, keyLength: number, keyPrefix: string}} Parameters
   * @typedef {{kind: string, wait_ms: number, token?: string, site_key?: string,
   *   parameters?: Parameters, signature?: string}} Challenge
   * @typedef {{render: (box: Element, options: object) => string, remove: (id: string) => void}} Turnstile
   */

  // A proof of work lasts ten minutes.
  const FRESH_MS = 8 * 60 * 1000;
  const KEYS_AT_ONCE = 16;
  // Turnstile's flexible widget does not shrink below this.
  const WIDGET_PX = 300;
  const settings = /** @type {HTMLElement} */ (document.currentScript).dataset;
  /** @param {string} id */
  const $ = (id) => document.getElementById(id);

  /** @type {?{since: number, ready: Promise<() => Promise<string>>}} */
  let attempt = null;
  let tried = false;
  let holding = false;
  let releasing = false;
  let widget = "";

  /** @param {string} hex */
  const bytesOf = (hex) => Uint8Array.from(hex.match(/../g) || [], (pair) => parseInt(pair, 16));
  /** @param {ArrayBuffer} bytes */
  const hexOf = (bytes) => Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");

  /** ALTCHA version 2: the counter whose key starts with the prefix. @param {Parameters} parameters */
  async function solve({ nonce, salt, cost, keyLength, keyPrefix }) {
    const algorithm = { name: "PBKDF2", hash: "SHA-256", salt: bytesOf(salt), iterations: cost };
    /** @param {number} counter */
    const derive = async (counter) => {
      const password = bytesOf(nonce + counter.toString(16).padStart(8, "0"));
      const key = await crypto.subtle.importKey("raw", password, "PBKDF2", false, ["deriveBits"]);
      return { counter, derivedKey: hexOf(await crypto.subtle.deriveBits(algorithm, key, keyLength * 8)) };
    };
    for (let first = 0; ; first += KEYS_AT_ONCE) {
      const keys = await Promise.all(Array.from({ length: KEYS_AT_ONCE }, (_, i) => derive(first + i)));
      const solution = keys.find((key) => key.derivedKey.startsWith(keyPrefix));
      if (solution) return solution;
    }
  }

  /** Gives a way to get the widget's token, which it renews by itself. @param {Challenge} challenge */
  async function showTurnstile(challenge) {
    const page = /** @type {{turnstile?: Turnstile}} */ (/** @type {unknown} */ (window));
    if (!page.turnstile) {
      await new Promise((onload, onerror) => {
        document.head.append(Object.assign(document.createElement("script"), { src: settings.turnstile, onload, onerror }));
      });
    }
    const turnstile = /** @type {Turnstile} */ (page.turnstile);
    const [box, holder] = [document.createElement("div"), /** @type {HTMLElement} */ ($("widget"))];
    if (widget) turnstile.remove(widget);
    holder.replaceChildren(box);
    let token = "";
    let failed = false;
    widget = turnstile.render(box, {
      sitekey: challenge.site_key,
      size: holder.clientWidth < WIDGET_PX ? "compact" : "flexible",
      language: document.documentElement.lang.toLowerCase(),
      theme: document.body.classList.contains("dark") ? "dark" : "light",
      appearance: "interaction-only",
      "response-field": false,
      callback: (/** @type {string} */ fresh) => (token = fresh),
      "before-interactive-callback": () => (box.className = "asking"),
      "expired-callback": () => (token = ""),
      "error-callback": () => (failed = true),
    });
    return async () => {
      while (!token && !failed && box.isConnected) {
        if (box.className) say("asking");
        await sleep(100);
      }
      if (!token) throw new Error("Turnstile failed");
      return `${challenge.token}:${token}`;
    };
  }

  /** @param {number} ms */
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

  /** Nobody is delayed as hasty for tapping fast: their form waits here instead. */
  async function prepare() {
    const reply = await fetch(settings.url || "", { cache: "no-store" });
    if (!reply.ok) throw new Error("No challenge");
    /** @type {Challenge} */
    const challenge = await reply.json();
    const { kind, parameters, signature } = challenge;
    const humanTime = sleep(challenge.wait_ms + 20);
    const answer = parameters ? btoa(JSON.stringify({ challenge: { parameters, signature }, solution: await solve(parameters) })) : challenge.token;
    const take = kind === "turnstile" ? await showTurnstile(challenge) : async () => answer || "";
    await humanTime;
    return take;
  }

  function current() {
    const isStale = attempt && settings.kind === "proof_of_work" && Date.now() - attempt.since > FRESH_MS;
    if (!attempt || isStale) {
      const fresh = (attempt = { since: Date.now(), ready: prepare() });
      fresh.ready.catch(() => attempt === fresh && (attempt = null));
    }
    return attempt.ready;
  }

  // Once only, so that a tab that was left open does not drain a battery.
  function startEarly() {
    const countdown = document.querySelector('main[data-scene="scheduled"] #countdown');
    const minutes = /^(\d):\d\d$/.exec((countdown && countdown.textContent) || "");
    const opensSoon = !!minutes && Number(minutes[1]) < 2 && settings.kind !== "turnstile";
    if (tried || !($("challenge") || opensSoon)) return;
    tried = true;
    current();
  }

  /** @param {string} [name] */
  function say(name) {
    const status = $("checking");
    if (!status) return;
    const text = (name && status.dataset[name]) || "";
    status.className = name === "failed" ? "problem" : "hint";
    if (status.textContent !== text) status.textContent = text;
  }

  /** @param {HTMLInputElement} field @param {HTMLElement} button */
  async function sendWhenReady(field, button) {
    button.setAttribute("aria-busy", "true");
    say("working");
    try {
      field.value = await (await current())();
      say();
    } catch {
      // The form's own token will do where nothing has to be solved.
      if (settings.kind !== "form") {
        attempt = null;
        button.removeAttribute("aria-busy");
        return say("failed");
      }
    }
    attempt = null;
    // With the answer ready, the tap's own submit event is still running, and a form ignores a second one.
    await sleep(0);
    releasing = true;
    button.click();
    releasing = false;
  }

  /** @param {SubmitEvent} event */
  function holdBack(event) {
    const form = /** @type {HTMLFormElement} */ (event.target);
    const [field, button] = [form.querySelector("#challenge"), form.querySelector("button")];
    if (releasing || !(field instanceof HTMLInputElement) || !button) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (holding) return;
    holding = true;
    sendWhenReady(field, button).then(() => (holding = false));
  }

  addEventListener("submit", holdBack, true);
  setInterval(startEarly, 500);
  startEarly();
})();
