// @ts-check
// Turns on Web Push for a waitlist entry. Nothing is asked or sent until the button is pressed.
(() => {
  "use strict";

  if (!("serviceWorker" in navigator && "PushManager" in window && "Notification" in window)) return;

  // On <html>, since page.js resets whatever is inside <main>.
  const state = document.documentElement.dataset;
  state.push = "ready";

  /** @param {string} text */
  const decode = (text) => Uint8Array.from(atob(text.replace(/-/g, "+").replace(/_/g, "/")), (c) => c.charCodeAt(0));

  /**
   * The worker's scope is its own folder, not this page, so `serviceWorker.ready` would never settle.
   * @param {string} url
   */
  async function activate(url) {
    const registration = await navigator.serviceWorker.register(url);
    const worker = registration.active || registration.installing || registration.waiting;
    while (!registration.active) {
      if (!worker || worker.state === "redundant") throw new Error("The worker did not start");
      await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
    }
    return registration.pushManager;
  }

  /** @param {DOMStringMap} settings */
  async function subscribe({ url = "", key = "", worker = "" }) {
    // Before anything else is awaited, or Safari no longer counts it as the visitor's tap.
    const permission = await Notification.requestPermission();
    if (permission !== "granted") return permission === "denied" ? "denied" : "failed";
    const manager = await activate(worker);
    const applicationServerKey = decode(key);
    const old = await manager.getSubscription();
    const oldKey = old && old.options.applicationServerKey;
    if (old && oldKey && new Uint8Array(oldKey).join() !== applicationServerKey.join()) await old.unsubscribe();
    const subscription = await manager.subscribe({ userVisibleOnly: true, applicationServerKey });
    const headers = { "Content-Type": "application/json" };
    const reply = await fetch(url, { method: "POST", headers, body: JSON.stringify(subscription) });
    return reply.ok ? "on" : "failed";
  }

  addEventListener("click", async ({ target }) => {
    const box = document.getElementById("push");
    if (!box || !(target instanceof Element) || target.id !== "push-button" || target.hasAttribute("aria-busy")) return;
    target.setAttribute("aria-busy", "true");
    state.push = "ready";
    const outcome = subscribe(box.dataset).catch(() => "failed");
    // A browser that cannot reach its push service may never answer.
    const timeout = setTimeout(show, 30000, "failed");
    show(await outcome);

    /** @param {string} result */
    function show(result) {
      clearTimeout(timeout);
      /** @type {Element} */ (target).removeAttribute("aria-busy");
      state.push = result;
      const text = document.getElementById(`push-${result}`);
      if (text) text.focus();
    }
  });
})();
